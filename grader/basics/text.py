"""Turning bytes that people and programs wrote into text that is safe to show."""

import codecs
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

WESTERN = "cp1252"
# On a few accented letters many code pages fit about equally well, and this is the usual one.
# It is taken while it fits at least this share as well as the best.
WESTERN_SHARE = 0.6
# What editors and spreadsheets save in. Each rarer one would only be one more wrong answer.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in (*range(1250, 1259), 874, 932, 949, 850, 866)),
    *("gb18030", "big5", "euc-jp", "koi8-r", "iso8859-2", "mac-roman"),
)
_ENCODING_NAMES = {
    "utf-8-sig": "UTF-8 with a byte-order mark",
    WESTERN: "Latin-1",
    "big5hkscs": "Big5",
    "cp932": "Shift-JIS",
}
# Controls but tab and newline, the marks that reorder text, surrogates, and what XML forbids.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class SavedText(NamedTuple):
    text: str
    codec: str

    @property
    def encoding(self) -> str | None:
        """The codec's name for people, unless it is plain UTF-8."""
        name = _ENCODING_NAMES.get(self.codec) or re.sub(
            r"^CP(?=125)", "Windows-", self.codec.upper()
        )
        return None if name == "UTF-8" else name

    @property
    def guessed(self) -> bool:
        return not self.codec.startswith("utf")

    def notes(self, name: str) -> list[str]:
        """What to tell whoever saved the file."""
        note = f"{name} is not UTF-8, and was read as {self.encoding}, which is a guess."
        return [f"{note} To be sure, save it as UTF-8."] if self.guessed else []


def read_saved_text(data: bytes) -> SavedText:
    """A file as an editor or a spreadsheet saved it."""
    with suppress(UnicodeDecodeError):
        # UTF-16 can be valid UTF-8 too, but then every other byte is zero.
        if data[:400].rstrip(b"\0").count(0) * 4 <= len(data[:400]):
            codec = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
            return SavedText(data.decode().lstrip("\ufeff"), codec)
    # Here, as it is slow to load and most files never need it.
    from chardet import detect_all

    # Lines of ASCII say nothing about a code page, and would outweigh the few that do.
    whole = b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    sample = data if whole else b"\n".join(x for x in data.splitlines() if not x.isascii())
    guesses = detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=_ENCODINGS
    )
    fits = {codecs.lookup(g["encoding"] or WESTERN).name: g["confidence"] for g in guesses}
    if WESTERN in fits:
        fits[WESTERN] /= WESTERN_SHARE
    codec = max(fits, key=fits.__getitem__)
    return SavedText(data.decode(codec, "replace").lstrip("\ufeff"), codec)


def decode_saved_text(data: bytes) -> tuple[str, str | None]:
    """The text of `read_saved_text`, and its encoding unless that is plain UTF-8."""
    saved = read_saved_text(data)
    return saved.text, saved.encoding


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
