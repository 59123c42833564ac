"""Recognising one piece of code inside another, whatever its layout, comments and encoding."""

import re

from grader.languages.protocol import Language
from grader.languages.registry import LANGUAGES, language_named, language_of_file

PHRASE_LENGTH = 6
Phrases = frozenset[tuple[str, ...]]

_MARGIN_OF_STARS = re.compile(r"^[ \t]*\*(?=[ \t]|$)", re.MULTILINE)


def phrases(file: str, text: str) -> Phrases:
    """Every run of a few tokens of the code. Code under `#if 0` counts, and comments do not."""
    return _phrases_in(_language_of(file), file, text)


def phrases_of_any_code(text: str) -> Phrases:
    """The phrases in every language, as a copy may have any name, and those inside comments."""
    found: Phrases = frozenset()
    for language in map(language_named, LANGUAGES):
        comments = (token.text for token in language.tokens("", text) if token.kind == "comment")
        uncommented = "\n".join(map(_without_marks, comments))
        found |= _phrases_in(language, "", text) | _phrases_in(language, "", uncommented)
    return found


def function_bodies(file: str, text: str) -> list[tuple[str, Phrases]]:
    """By name. Declarations are left out, since a starter rightly shares them with a solution."""
    definitions = _language_of(file).definitions(file, text)
    return [(each.name, phrases(file, each.body)) for each in definitions]


def share_found(wanted: Phrases, among: Phrases) -> float:
    return len(wanted & among) / len(wanted) if wanted else 0


def _without_marks(comment: str) -> str:
    if comment.startswith("/*"):
        return _MARGIN_OF_STARS.sub("", comment[2:].removesuffix("*/"))
    return comment.removeprefix("//").removeprefix("#")


def _language_of(file: str) -> Language:
    """Any language will do for other text, since a kit's files are read in all of them."""
    return language_of_file(file) or language_named(next(iter(LANGUAGES)))


def _phrases_in(language: Language, file: str, text: str) -> Phrases:
    tokens = language.tokens(file, text)
    words = [token.text for token in tokens if token.kind not in ("comment", "conditional")]
    return frozenset(zip(*(words[start:] for start in range(PHRASE_LENGTH)), strict=False))
