"""Gathering the instructor's files under the names that they get in the assignment."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.suffixes import UNIT_SUFFIXES, is_cpp
from grader.basics.text import decode_saved_text
from grader.errors import UsageError

MAX_SOURCE_BYTES = 1 << 20
_INCLUDE = re.compile(r'^([ \t]*#[ \t]*include[ \t]*)(["<])([^">\n]+)[">]', re.MULTILINE)
_SOLUTION_WORD = re.compile(
    r"(?:^|[-_. ])(?:sol|soln|solution|solved|ref|reference|model|answers?|key|example|instructor)"
    r"(?=$|[-_. \d])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sources:
    # By the name under which a student hands the file in.
    solutions: dict[str, str]
    # The assignment's header, and all others of the instructor's that are included.
    headers: dict[str, str]
    header: str | None

    @property
    def cpp(self) -> bool:
        return any(is_cpp(name) for name in self.solutions)

    @property
    def system_includes(self) -> list[str]:
        text = "\n".join(self.solutions.values())
        return [found[3] for found in _INCLUDE.finditer(text) if found[2] == "<"]


def gather(solutions: Sequence[Path], header: Path | None) -> Sources:
    for path in solutions:
        if path.suffix.lower() not in UNIT_SUFFIXES and not path.is_dir():
            raise UsageError(
                f"--solution takes a C or C++ source file ({', '.join(UNIT_SUFFIXES)}), "
                f"and {path} is not one. A header goes after --header."
            )
    if header is not None and header.suffix.lower() in UNIT_SUFFIXES:
        raise UsageError(f"--header takes the .h file that students get, and {header} is a source.")
    gatherer = _Gatherer(header)
    texts = {}
    for path in solutions:
        name = _handed_in_as(path, header) if len(solutions) == 1 else _plain_name(path.name)
        if name in texts:
            raise UsageError(f"Two solution files are named {name}. Give each file once.")
        texts[name] = gatherer.with_includes(path)
    if len({is_cpp(name) for name in texts}) > 1:
        raise UsageError("The solution mixes C and C++ files. Give files of one language.")
    return Sources(texts, gatherer.headers, _plain_name(header.name) if header else None)


def _handed_in_as(solution: Path, header: Path | None) -> str:
    stem = _SOLUTION_WORD.sub("", solution.stem).strip("-_. ")
    if stem != solution.stem and header is not None:
        stem = header.stem
    suffix = ".cpp" if solution.suffix == ".C" else solution.suffix.lower()
    return _plain_name((stem or "main") + suffix)


def _plain_name(name: str) -> str:
    """A name that is safe in an `#include` and on a compiler's command line."""
    return re.sub(r"[^\w.+-]+", "_", name).lstrip("-.")


class _Gatherer:
    """Follows `#include` lines, and rewrites them for one flat folder of headers."""

    def __init__(self, header: Path | None) -> None:
        self.headers: dict[str, str] = {}
        self._header = header
        self._origins: dict[str, Path] = {}
        if header is not None:
            self._add(header)

    def with_includes(self, path: Path) -> str:
        text = _read(path)
        mentions_header = self._header is not None and any(
            Path(found[3]).name == self._header.name for found in _INCLUDE.finditer(text)
        )

        def rewritten(found: re.Match[str]) -> str:
            included = self._resolve(path, found[3], found[2] == '"', mentions_header)
            return found[0] if included is None else f'{found[1]}"{self._add(included)}"'

        return _INCLUDE.sub(rewritten, text)

    def _resolve(self, source: Path, name: str, quoted: bool, mentions_header: bool) -> Path | None:
        header = self._header
        folders = [source.parent, *([header.parent] if header else [])]
        found = next((folder / name for folder in folders if (folder / name).is_file()), None)
        if header is None or source == header:
            return found if quoted else None
        same_name = Path(name).name.lower() == header.name.lower()
        # `<string.h>` stays the system's even when the assignment's header has that name.
        if same_name and (quoted or not (Path("/usr/include") / name).exists()):
            return header
        if not quoted:
            return None
        if found is not None:
            return header if _read(found) == _read(header) else found
        # The solution knows the header by another name.
        is_system = (Path("/usr/include") / name).exists() or name.startswith("std")
        return None if mentions_header or is_system else header

    def _add(self, path: Path) -> str:
        name = _plain_name(path.name)
        if name not in self._origins:
            self._origins[name] = path
            self.headers[name] = self.with_includes(path)
        elif _read(self._origins[name]) != _read(path):
            raise UsageError(
                f"{self._origins[name]} and {path} are different headers of one name. Rename one."
            )
        return name


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_SOURCE_BYTES:
        raise UsageError(f"{path} is larger than 1 MB, the most that a source file may have.")
    text, _ = decode_saved_text(data)
    if "\0" in text:
        raise UsageError(f"{path} is not a text file. Give the source, not a compiled program.")
    return re.sub(r"\r\n?", "\n", text).rstrip("\x1a\n") + "\n"
