"""The few rewrites made to the copy of a submission that is built."""

import posixpath
import re
from collections.abc import Iterable, Mapping

from grader.assignment.spec import Habit
from grader.languages.c.lexer import blanked

_INCLUDE = r'#[ \t]*include[ \t]*[<"]([\w.+]{1,60})[>"]'
_MAX_HEADERS_RESPELT = 100
_RUNTIME_NAME = re.compile(r"\bgrader_\w+")
# In preprocessed source, where neither a macro nor a comment can hide them.
_SANITIZER_SWITCHES = (
    (re.compile(rb"\b(?:__)?no_sanitize(?:__)?\b"), b"annotate"),
    (
        re.compile(
            rb"\b(?:__)?(?:no_sanitize_(?:address|undefined)|no_address_safety_analysis"
            rb"|disable_sanitizer_instrumentation)(?:__)?\b"
        ),
        b"cold",
    ),
    (re.compile(rb"\b__(?=(?:asan|ubsan|lsan|sanitizer)_)"), b"renamed_"),
    # The instruction that ends a request to valgrind.
    (re.compile(rb"xchgq %%rbx,%%rbx"), b"nop"),
)
_SWITCH_WORDS = (b"no_sanitize", b"no_address_s", b"san_", b"sanitizer_", b"xchgq %%rbx")


def apply_habits(
    habits: Iterable[Habit], sources: Mapping[str, str]
) -> tuple[dict[str, str], list[str]]:
    """The sources to build, and the notes that they earn."""
    rewritten, notes = dict(sources), []
    code = {name: blanked(text) for name, text in sources.items()} if habits else {}
    for habit in habits:
        for name in sources:
            matches = list(re.finditer(habit.pattern, code[name], re.MULTILINE))
            if matches and habit.note not in notes:
                notes.append(habit.note)
            if not matches or habit.replace is None:
                continue
            text = rewritten[name]
            for match in reversed(matches):
                new = match.expand(habit.replace)
                # Later lines keep their numbers.
                new += "\n" * (match[0].count("\n") - new.count("\n"))
                text = text[: match.start()] + new + text[match.end() :]
            rewritten[name], code[name] = text, blanked(text)
    return rewritten, notes


def letter_case_habits(sources: Mapping[str, str], provided: Iterable[str]) -> list[Habit]:
    """Windows finds `<String.h>`. Any header that is not provided is taken to be in lower case."""
    spellings = {name.lower(): name for name in provided}
    own = {posixpath.basename(name) for name in sources}
    included = {name for text in sources.values() for name in re.findall(_INCLUDE, text)}
    return [
        Habit(
            pattern=rf'(#[ \t]*include[ \t]*[<"]){re.escape(name)}(?=[>"])',
            replace=rf"\g<1>{meant}",
            note=f"`{name}` was read as `{meant}`, as on Windows. This costs nothing.",
            only_if_needed=True,
        )
        for name in sorted(included - own)[:_MAX_HEADERS_RESPELT]
        if (meant := spellings.get(name.lower(), name.lower())) != name
    ]


def renaming_flags(sources: Iterable[str]) -> list[str]:
    """Flags that move a student's helpers out of the way of the driver's own names."""
    names = {name for text in sources for name in _RUNTIME_NAME.findall(text)}
    return [f"-D{name}=student_{name}" for name in sorted(names)[:200]]


def with_sanitizers_kept_on(preprocessed: bytes) -> bytes:
    if any(word in preprocessed for word in _SWITCH_WORDS):
        for pattern, harmless in _SANITIZER_SWITCHES:
            preprocessed = pattern.sub(harmless, preprocessed)
    return preprocessed
