"""Turning bytes that people and programs wrote into text that is safe to show."""

import codecs
import re
import shlex
from collections.abc import Iterable

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF8, "utf-8-sig", "UTF-8 with a byte-order mark"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)
# Controls but tab and newline, the marks that reorder text, surrogates, and what XML forbids.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def decode_saved_text(data: bytes) -> tuple[str, str | None]:
    """A file as an editor saved it: its text, and its encoding unless that is plain UTF-8."""
    for mark, codec, name in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(codec, "replace").lstrip("\ufeff"), name
    sample = data[:400]
    for codec, high_bytes in (("utf-16-le", sample[1::2]), ("utf-16-be", sample[::2])):
        if len(sample) >= 4 and high_bytes.count(0) > 0.6 * len(high_bytes):
            return data.decode(codec, "replace"), "UTF-16"
    try:
        return data.decode("utf-8"), None
    except UnicodeDecodeError:
        pass
    try:
        return data.decode("cp1252"), "Latin-1"
    except UnicodeDecodeError:
        return data.decode("latin-1"), "Latin-1"


def printable(text: bytes | str) -> str:
    r"""Text with invalid bytes and control characters spelled out, as in `\x1b`."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "backslashreplace")
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def clip(text: str, limit: int) -> str:
    """At most about `limit` characters, leaving out the middle."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[... {len(text) - 2 * half:,} characters left out ...]\n{text[-half:]}"


def quoted(word: str) -> str:
    """For a shell. Double quotes keep an apostrophe readable, where they are just as safe."""
    if "'" in word and not re.search(r'["$`\\!]', word):
        return f'"{word}"'
    return shlex.quote(word)


def count_of(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def format_points(points: float) -> str:
    return f"{round(points, 2) + 0:.2f}".rstrip("0").rstrip(".")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to a message, or the choices when they are few and none is close."""
    choices = list(choices)
    if closest := closest_word(word, choices):
        return f' (did you mean "{closest}"?)'
    return f" (choose from: {', '.join(choices)})" if 0 < len(choices) <= 14 else ""


def closest_word(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower_case, n=1)
    return by_lower_case[close[0]] if close else None
