"""What a file's name says: its language, its name before a download changed it, its worth."""

import posixpath
import re
import unicodedata

from grader.assignment.suffixes import SOURCE_SUFFIXES

MAX_STEM_CHARACTERS = 60

_CLUTTER = re.compile(
    r"__macosx|__pycache__|node_modules|site-packages|cmakefiles|cmake-build-.*|.*\.dsym"
    r"|thumbs\.db|desktop\.ini|~\$.*|#.*#|.*~"
)
# What Canvas, browsers and file managers add to the name of a second copy.
_COPY_MARKS = re.compile(
    r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[ _]?\(\d{1,3}\)|\[\d\]| \d{1,2}"
    r"| -? ?copy| \(copy\))+$"
)
_TEST = re.compile(r"(^|/)(unit_?)?tests?([/_.\d-]|$)|[_-]tests?\.[^/]*$", re.IGNORECASE)


def is_clutter(name: str) -> bool:
    """Whether a file or folder of this name is a tool's own, and never a student's work."""
    hidden = name.startswith(".") and name not in (".", "..")
    return hidden or _CLUTTER.fullmatch(name.lower()) is not None


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def split_name(path: str) -> tuple[str, str]:
    """The stem and the suffix, without the `.txt` or second suffix that an editor adds."""
    stem, suffix = posixpath.splitext(posixpath.basename(path).strip())
    inner_stem, inner_suffix = posixpath.splitext(stem)
    inner_suffix = _COPY_MARKS.sub("", inner_suffix)
    if inner_suffix.lower() in SOURCE_SUFFIXES and (
        suffix.lower() in (".txt", inner_suffix.lower())
    ):
        return inner_stem, inner_suffix
    return stem, suffix


def suffix_of(path: str) -> str:
    return split_name(path)[1].lower()


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def could_be(path: str, wanted: str) -> bool:
    """Whether this is the wanted name, but for folders, letter case and the marks of a copy."""
    stem, suffix = split_name(folded(path))
    wanted_stem, wanted_suffix = split_name(folded(wanted))
    return (
        suffix == wanted_suffix
        and stem.startswith(wanted_stem)
        and not _COPY_MARKS.sub("", stem[len(wanted_stem) :])
    )


def safe_name(stem: str, suffix: str) -> str:
    """A name that no compiler takes for an option and no `#include` needs to escape."""
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    plain = re.sub(r"[^\w.+-]+", "_", plain).lstrip("-+._")[:MAX_STEM_CHARACTERS]
    return (plain or "source") + re.sub(r"[^\w.+]", "_", suffix[:8], flags=re.ASCII)
