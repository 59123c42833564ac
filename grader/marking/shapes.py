"""Source files as tokens and functions, with digests that ignore names, comments and layout."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.basics.storage import digest
from grader.languages.registry import language_of_file
from grader.languages.source_records import Definition, Token
from grader.records.outcome import TextFile

# Beyond this a file is only shown. Nobody marks that much, and the page must stay quick.
MAX_ANALYSED_CHARACTERS = 200_000
# Shorter lines, such as `return 0;`, look alike without being the same code.
MIN_LINE_TOKENS = 7


@dataclass(frozen=True)
class ShapedFunction:
    definition: Definition
    shape: str
    # Without comments.
    tokens: Sequence[Token]


class SourceFile:
    def __init__(self, source: TextFile) -> None:
        self.source = source
        self.name = source.name
        self.lines = source.text.removesuffix("\n").split("\n")
        small = len(source.text) <= MAX_ANALYSED_CHARACTERS
        language = language_of_file(source.name) if small else None
        self.tokens = list(language.tokens(source.name, source.text)) if language else []
        self.definitions = language.definitions(source.name, source.text) if language else []
        self.code = [token for token in self.tokens if token.kind != "comment"]
        self._keywords = language.keywords if language else frozenset()
        self._token_lines = [token.line for token in self.code]
        self._own = {definition.name for definition in self.definitions}

    @cached_property
    def functions(self) -> list[ShapedFunction]:
        spans = ((d, self.code_between(d.first_line, d.last_line)) for d in self.definitions)
        return [ShapedFunction(d, self._shape(tokens), tokens) for d, tokens in spans]

    def code_between(self, first_line: int, last_line: int) -> list[Token]:
        lines = self._token_lines
        return self.code[bisect_left(lines, first_line) : bisect_right(lines, last_line)]

    def line_shape(self, line: int) -> str:
        """Empty for a line that says too little."""
        tokens = self.code_between(line, line)
        return self._shape(tokens) if len(tokens) >= MIN_LINE_TOKENS else ""

    def place_of(self, line: int) -> tuple[str, int]:
        """The shape of the innermost function at a line, and how many of its tokens come before."""
        for function in reversed(self.functions):
            if function.definition.first_line <= line <= function.definition.last_line:
                return function.shape, sum(token.line < line for token in function.tokens)
        return "", 0

    def line_like(self, code: str, near: int) -> int:
        """The nearest line that reads as `code` does, or 0."""
        alike = (n for n, text in enumerate(self.lines, 1) if unspaced(text) == unspaced(code))
        return min(alike, key=lambda n: abs(n - near), default=0)

    def _shape(self, tokens: Sequence[Token]) -> str:
        return shape_of(tokens, self._keywords, self._own)


def shape_of(tokens: Sequence[Token], keywords: Collection[str], own: Collection[str]) -> str:
    """Names are numbered in the order of their first use, but for those that carry the meaning:
    keywords, constants in capitals, and calls of functions that are not among the file's `own`."""
    numbers: dict[str, str] = {}
    words = []
    for place, token in enumerate(tokens):
        text = token.text
        called = place + 1 < len(tokens) and tokens[place + 1].text == "("
        constant = text.isupper() and len(text) > 1
        fixed = token.kind != "name" or text in keywords or constant or (called and text not in own)
        words.append(text if fixed else numbers.setdefault(text, f"\0{len(numbers)}"))
    return digest(" ".join(words))[:12]


def unspaced(line: str) -> str:
    return "".join(line.split())
