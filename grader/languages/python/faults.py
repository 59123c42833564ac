"""Python's exceptions in a beginner's words, at the student's lines."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from grader.basics.text import clip, printable
from grader.languages.endings import LAST_OF_TRACEBACK, TRACEBACK
from grader.languages.listing import Listing
from grader.records.outcome import Finding

MAX_CALLERS = 3
_PYTHON_2 = "This is Python 2, and the assignment is in Python 3: "
# By a pattern for the message, a line break and the line of source.
_ADVICE = {
    r"Missing parentheses in call|\n\s*print +[^\s(=]": f"{_PYTHON_2}write `print(...)`.",
    r"name 'raw_input'": f"{_PYTHON_2}`raw_input` is now `input`.",
    r"name 'xrange'": f"{_PYTHON_2}`xrange` is now `range`.",
    r"attribute '(has_key|iteritems)'": f"{_PYTHON_2}dicts have `in` and `.items()` instead.",
    r"\n\s*except [\w.]+, *\w+ *:": f"{_PYTHON_2}write `except Error as name:`.",
    r"syntax.*\n.*<>": f"{_PYTHON_2}`<>` is now `!=`.",
    r"inconsistent use of tabs": "Tabs and spaces are mixed. Indent with spaces alone.",
    r"expected an indented block": "The line before ends in a colon, so this one must be indented.",
    r"unexpected indent|unindent does not": "It must line up with the other lines of its block.",
    r"was never closed|unexpected EOF|unmatched|does not match opening": "Count its brackets.",
    r"unterminated .*string|EOL while": "A string lacks its closing quote.",
    r"invalid (non-printable )?character": "Retype it: a word processor may have changed a sign.",
    r"syntax.*\n\s*(el)?if [^=]*[^=<>!]=[^=]": "Compare with `==`; a single `=` assigns.",
    r"No module named": "Only the standard library and the assignment's packages can be imported.",
    r"maximum recursion depth": "The recursion never reaches a case that ends it.",
    r"'NoneType' object": "A value is None, as from a function that ends without `return`.",
    r"local variable .* (referenced before|where it is not)": "No line has set it on this path.",
}
_AT_IMPORT = (
    "This line runs as soon as the file is imported, before any function is called. Remove it, or "
    'put it under `if __name__ == "__main__":`.'
)


@dataclass(frozen=True)
class Fault:
    """An exception as the runtime describes it."""

    types: tuple[str, ...]
    message: str
    # The file, line and function of each frame in the folder, the outermost first.
    frames: tuple[tuple[str, int, str], ...]

    @classmethod
    def of(cls, facts: Mapping[str, Any]) -> "Fault":
        frames = tuple((str(file), int(line), str(name)) for file, line, name in facts["frames"])
        return cls(tuple(facts["types"]), printable(facts["message"]), frames)

    @classmethod
    def printed_in(cls, stderr: bytes) -> "Fault | None":
        """The exception that ended a program."""
        _, found, rest = printable(stderr).rpartition(TRACEBACK)
        last = LAST_OF_TRACEBACK.search(rest)
        if not (found and last):
            return None
        frames = re.findall(r'^  File "(.*)", line (\d{1,9})(?:, in (.*))?$', rest, re.MULTILINE)
        return cls((last[1],), last[2] or "", tuple((f, int(n), name) for f, n, name in frames))

    @property
    def words(self) -> str:
        """They read on from a subject."""
        message = " ".join(clip(self.message, 300).split())
        return f"raised `{printable(self.types[0])[:100]}`" + (f" ({message})" if message else "")

    def findings(
        self, listing: Listing, kind: Literal["crash", "error"] = "crash"
    ) -> tuple[Finding, ...]:
        """The student's innermost line, and then the lines that led to it."""
        own = [(f, n) for f, n, _ in reversed(self.frames) if listing.own_name(f)]
        places = list(dict.fromkeys(own))[: 1 + MAX_CALLERS]
        if not places:
            return ()
        first = listing.at(Finding(kind, ""), *places[0])
        words = f"is not valid Python ({self.message})" if self.is_syntax else self.words
        advice = self._advice(first.source_line).removesuffix(".")
        first = listing.at(Finding(kind, f"{words}. {advice}" if advice else words), *places[0])
        callers = (listing.at(Finding("evidence", "led to that line"), *at) for at in places[1:])
        return (first, *callers)

    def at_import(self, listing: Listing) -> tuple[Finding, ...]:
        """For an exception that ended the import of a submission."""
        outer = [(f, n) for f, n, name in self.frames if listing.own_name(f) and name == "<module>"]
        if self.is_syntax or "ImportError" in self.types or not outer:
            return self.findings(listing, "error") or (Finding("error", self.words),)
        does = {"EOFError": "waits for input", "SystemExit": "ends the program"}
        message = f"{does.get(self.types[0], self.words)}. {_AT_IMPORT.removesuffix('.')}"
        return (listing.at(Finding("error", message), *outer[-1]),)

    @property
    def is_syntax(self) -> bool:
        return "SyntaxError" in self.types

    def _advice(self, source_line: str) -> str:
        kind = " syntax" if self.is_syntax else ""
        text = f"{' '.join(self.message.split())}{kind}\n{source_line * self.is_syntax}"
        return next((says for pattern, says in _ADVICE.items() if re.search(pattern, text)), "")
