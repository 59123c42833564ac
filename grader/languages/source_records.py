"""What a language reads out of source text, in terms that hold for every language."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# A `conditional` is a whole line that switches code on or off, as `#ifdef` does.
TokenKind = Literal[
    "name", "number", "symbol", "string", "raw_string", "character", "comment", "conditional"
]


class Token(NamedTuple):
    kind: TokenKind
    text: str
    offset: int
    line: int


@dataclass(frozen=True)
class Definition:
    """A function or method, from its heading to the end of its body."""

    name: str
    first_line: int
    last_line: int
    body: str


@dataclass(frozen=True)
class Mutant:
    """A copy of a source file that differs from it by one small change."""

    file: str
    kind: str
    # The whole file.
    text: str
    # The lines that differ, from `line` on.
    line: int
    before: tuple[str, ...]
    after: tuple[str, ...]
