"""Recognising one piece of code inside another, whatever its layout, comments and encoding."""

import re

from grader.languages.c.syntax import declared_name, parse, text_of, walk

PHRASE_LENGTH = 6
Phrases = frozenset[tuple[str, ...]]

_TOKEN = re.compile(
    r"""
      //(?P<line>[^\n]*) | /\*(?P<block>.*?)(?:\*/|\Z)
    | (?P<switch>\#[ \t]*(?:ifdef|ifndef|if|elif|else|endif)\b[^\n]*)
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n]){1,4}' | \w+ | \S
    """,
    re.VERBOSE | re.DOTALL,
)
_MARGIN_OF_STARS = re.compile(r"^[ \t]*\*(?=[ \t]|$)", re.MULTILINE)


def phrases(text: str) -> Phrases:
    """Every run of a few tokens of the code. Code under `#if 0` counts, and comments do not."""
    tokens = [match[0] for match in _TOKEN.finditer(text) if match.lastgroup is None]
    return frozenset(zip(*(tokens[start:] for start in range(PHRASE_LENGTH)), strict=False))


def phrases_with_comments(text: str) -> Phrases:
    """The phrases of the code, and of any code that was commented out."""
    comments = (
        match["line"] or _MARGIN_OF_STARS.sub("", match["block"] or "")
        for match in _TOKEN.finditer(text)
        if match.lastgroup in ("line", "block")
    )
    return phrases(text) | phrases("\n".join(comments))


def function_bodies(file: str, text: str) -> list[tuple[str, Phrases]]:
    """By name. Declarations are left out, since a starter rightly shares them with a solution."""
    return [
        (declared_name(node), phrases(text_of(node.child_by_field_name("body"))))
        for node in walk(parse(file, text))
        if node.type == "function_definition"
    ]


def share_found(wanted: Phrases, among: Phrases) -> float:
    return len(wanted & among) / len(wanted) if wanted else 0
