"""The one lexer for C and C++ text.

An unclosed comment or literal runs to its natural end, so that nothing is scanned twice.
"""

import re
from collections.abc import Callable, Collection, Iterator
from typing import cast

from grader.languages.source_records import Token, TokenKind

_QUOTED = (
    r"(?P<comment>//(?:\\\n|[^\n])*|/\*(?s:.*?)(?:\*/|\Z))"
    r'|(?P<raw_string>\b(?:u8|[uUL])?R"(?P<fence>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z))'
    r'|(?P<string>"(?:\\[\s\S]|[^"\\\n])*"?)'
    r"|(?P<character>'(?:\\[\s\S]|[^'\\\n])*'?)"
)
# A number is passed over whole, so that the mark in 1'000 opens no literal.
_COMMENT_OR_LITERAL = re.compile(rf"\b\d\w*(?:'\w+)+|{_QUOTED}")
_TOKEN = re.compile(
    rf"{_QUOTED}|(?P<conditional>#[ \t]*(?:ifdef|ifndef|if|elif|else|endif)\b[^\n]*)"
    r"|(?P<number>\d\w*(?:'\w+)*)|(?P<name>\w+)|(?P<symbol>\S)"
)
_KEYWORDS = """
    auto bool break case catch char class const constexpr continue default delete do double else
    enum extern false float for goto if inline int long namespace new nullptr operator private
    protected public register return short signed sizeof static struct switch template this throw
    true try typedef typename union unsigned using virtual void volatile while
"""
KEYWORDS = frozenset(_KEYWORDS.split())
COMMENTS: tuple[TokenKind, ...] = ("comment",)
COMMENTS_AND_LITERALS: tuple[TokenKind, ...] = ("comment", "raw_string", "string", "character")


def tokens(text: str) -> Iterator[Token]:
    """Every token, with an operator of several characters as several symbols."""
    line, position = 1, 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield Token(cast(TokenKind, match.lastgroup), match[0], position, line)


def replaced(text: str, replacement: Callable[[TokenKind, str], str]) -> str:
    """The text with each comment and literal replaced."""
    return _COMMENT_OR_LITERAL.sub(
        lambda m: replacement(cast(TokenKind, m.lastgroup), m[0]) if m.lastgroup else m[0], text
    )


def blanked(text: str, kinds: Collection[TokenKind] = COMMENTS) -> str:
    """The text at the same length and lines, with blanks for the tokens of these kinds."""

    def blank(kind: TokenKind, token: str) -> str:
        return "\n".join(" " * len(line) for line in token.split("\n")) if kind in kinds else token

    return replaced(text, blank)


def string_literals(text: str) -> set[str]:
    """What stands between the quotes of each plain string."""
    return {m[0][1:-1] for m in _COMMENT_OR_LITERAL.finditer(text) if m.lastgroup == "string"}
