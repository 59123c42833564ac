"""The tokens of Python text, whether or not it parses."""

import keyword
import re
from collections.abc import Iterator
from typing import cast

from grader.languages.source_records import Token, TokenKind

KEYWORDS = frozenset(keyword.kwlist)
_TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\n]*)
    | (?P<string>(?i:[rbuft]{0,2})
        (?:(?P<long>'{3}|"{3})(?:\\.|[^\\])*?(?:(?P=long)|\\?\Z)
          |(?P<short>['"])(?:\\.|(?!(?P=short))[^\n\\])*(?P=short)?))
    | (?P<number>0[xX]\w+|\.?\d(?:[eE][+-]\d|[\w.])*)
    | (?P<name>\w+)
    | (?P<symbol>(?:\*\*|//|<<|>>)=?|->|\.\.\.|[-+*/%@&|^<>=!:]=|\S)
    """,
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> Iterator[Token]:
    line, position = 1, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield Token(cast(TokenKind, match.lastgroup), match[0], position, line)


def code_of(text: str) -> str:
    """The text with its comments and strings blanked. Every line keeps its number."""

    def blanked(match: re.Match[str]) -> str:
        is_code = match.lastgroup not in ("comment", "string")
        return match[0] if is_code else re.sub(r"[^\n]", " ", match[0])

    return _TOKEN.sub(blanked, text)


def string_literals(text: str) -> set[str]:
    """What stands between the quotes, with no escape undone."""
    strings = (token.text for token in tokens(text) if token.kind == "string")
    return {re.sub(r"^\w*", "", each).strip("'\"") for each in strings}
