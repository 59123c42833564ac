"""Recognising one piece of code inside another, whatever its layout, comments and encoding."""

import re

from grader.languages.c.lexer import tokens
from grader.languages.c.syntax import definitions

PHRASE_LENGTH = 6
Phrases = frozenset[tuple[str, ...]]

_MARGIN_OF_STARS = re.compile(r"^[ \t]*\*(?=[ \t]|$)", re.MULTILINE)


def phrases(text: str) -> Phrases:
    """Every run of a few tokens of the code. Code under `#if 0` counts, and comments do not."""
    words = [token.text for token in tokens(text) if token.kind not in ("comment", "conditional")]
    return frozenset(zip(*(words[start:] for start in range(PHRASE_LENGTH)), strict=False))


def phrases_with_comments(text: str) -> Phrases:
    """The phrases of the code, and of any code that was commented out."""
    comments = (
        t.text[2:]
        if t.text.startswith("//")
        else _MARGIN_OF_STARS.sub("", t.text[2:].removesuffix("*/"))
        for t in tokens(text)
        if t.kind == "comment"
    )
    return phrases(text) | phrases("\n".join(comments))


def function_bodies(file: str, text: str) -> list[tuple[str, Phrases]]:
    """By name. Declarations are left out, since a starter rightly shares them with a solution."""
    return [(each.name, phrases(each.body)) for each in definitions(file, text)]


def share_found(wanted: Phrases, among: Phrases) -> float:
    return len(wanted & among) / len(wanted) if wanted else 0
