"""Looking things up in a submission's text, and the few rewrites made to the copy that is built."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from grader.assignment.spec import Habit
from grader.basics.text import clip, printable
from grader.records.outcome import Finding

_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""",
    re.DOTALL,
)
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


def without_comments(text: str, *, or_literals: bool = False) -> str:
    """The same length and lines, with blanks for what is left out."""

    def blank(match: re.Match[str]) -> str:
        left_out = or_literals or match[0].startswith("/")
        return re.sub(r"[^\n]", " ", match[0]) if left_out else match[0]

    return _COMMENT_OR_LITERAL.sub(blank, text)


def apply_habits(
    habits: Iterable[Habit], sources: Mapping[str, str]
) -> tuple[dict[str, str], list[str]]:
    """The sources to build, and the notes that they earn."""
    rewritten, notes = dict(sources), []
    code = {name: without_comments(text) for name, text in sources.items()} if habits else {}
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
            rewritten[name], code[name] = text, without_comments(text)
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


def string_literals(sources: Iterable[str]) -> set[str]:
    pieces = (piece for text in sources for piece in _COMMENT_OR_LITERAL.findall(text))
    return {piece[1:-1] for piece in pieces if piece.startswith('"')}


class Listing:
    """The student's files, for pointing at their lines."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources

    def own_name(self, path: str) -> str | None:
        """The student's file that a tool's path stands for, if any."""
        if path.startswith("/usr/") or "_include/" in path:
            return None
        return next((name for name in self.sources if f"/{path}".endswith(f"/{name}")), None)

    def at(self, finding: Finding, path: str, line: int) -> Finding:
        name = self.own_name(path)
        lines = self.sources[name].split("\n") if name else []
        if not 1 <= line <= len(lines):
            return finding
        text = clip(printable(lines[line - 1].strip()), 200)
        return replace(finding, file=name, line=line, source_line=text)

    def at_first(self, finding: Finding, pattern: str) -> Finding:
        for name, text in self.sources.items():
            if match := re.search(pattern, without_comments(text, or_literals=True)):
                return self.at(finding, name, text.count("\n", 0, match.start()) + 1)
        return finding

    def at_definition(self, finding: Finding, function: str) -> Finding:
        return self.at_first(finding, rf"\b{re.escape(function)}\s*\([^;{{}}()]*\)\s*\{{")
