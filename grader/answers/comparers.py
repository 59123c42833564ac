"""The ways in which a program's output is compared with the reference's.

Each comparer takes the expected bytes, the actual bytes and a tolerance, and returns the first
mismatch that matters to it, or None.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal
from itertools import zip_longest

from grader.basics.text import printable
from grader.records.outcome import Difference

_WORD = re.compile(rb"\S+")
_DECIMAL = rb"[-+]?(?:\d+\.\d+|\.\d+|\d+)(?:[eE][-+]?\d{1,4}(?!\d))?"
_NUMBER = re.compile(_DECIMAL)
# A number is a token even where it touches text, as in `mean=2.50,`.
_NUMBER_OR_WORD = re.compile(rb"%b|(?:(?!%b)\S)+" % (_DECIMAL, _DECIMAL))
_EXACT = Context(prec=100, Emax=10**9, Emin=-(10**9))
_CHARACTERS_BEFORE = 30
_CHARACTERS_AFTER = 40
_VISIBLE_BLANKS = str.maketrans({" ": "·", "\t": "→", "\r": "␍", "\n": "↵"})


@dataclass(frozen=True)
class Mismatch:
    """Where two texts first differ, in bytes from the start of each."""

    expected_at: int
    actual_at: int
    # Words for a difference that is hard to see. One that says "only" is true of the whole text.
    remark: str = ""


def compare_exact(expected: bytes, actual: bytes, tolerance: float) -> Mismatch | None:
    if expected == actual:
        return None
    pairs = enumerate(zip_longest(expected, actual))
    position = next(index for index, (wanted, got) in pairs if wanted != got)
    # Two characters of several bytes may share their first ones.
    while position and (_continues(expected, position) or _continues(actual, position)):
        position -= 1
    remark = _remark_on_bytes(expected, actual, position)
    return Mismatch(position, position, remark)


def compare_tokens(expected: bytes, actual: bytes, tolerance: float) -> Mismatch | None:
    return _compare_words(expected, actual, _WORD, bytes.__eq__)


def compare_numbers(expected: bytes, actual: bytes, tolerance: float) -> Mismatch | None:
    def close(wanted: bytes, got: bytes) -> bool:
        if wanted == got:
            return True
        if not (_NUMBER.fullmatch(wanted) and _NUMBER.fullmatch(got)):
            return False
        return is_close(Decimal(wanted.decode()), Decimal(got.decode()), tolerance)

    return _compare_words(expected, actual, _NUMBER_OR_WORD, close)


def is_close(target: Decimal, value: Decimal, tolerance: float) -> bool:
    """In decimals, because floats would call two long integers equal and overflow on 1e999."""
    error = _EXACT.subtract(value, target).copy_abs()
    return error <= _EXACT.multiply(Decimal(repr(tolerance)), max(Decimal(1), target.copy_abs()))


COMPARERS: dict[str, Callable[[bytes, bytes, float], Mismatch | None]] = {
    "exact": compare_exact,
    "tokens": compare_tokens,
    "numbers": compare_numbers,
}


def _compare_words(
    expected: bytes, actual: bytes, word: re.Pattern[bytes], same: Callable[[bytes, bytes], bool]
) -> Mismatch | None:
    for wanted, got in zip_longest(word.finditer(expected), word.finditer(actual)):
        if wanted is None:
            remark = "yours goes on after the expected end"
        elif got is None:
            remark = "yours ends here" if actual.strip() else "yours is empty"
        elif same(wanted[0], got[0]):
            continue
        elif word.findall(expected.lower()) == word.findall(actual.lower()):
            remark = "only the letter case differs"
        else:
            remark = ""
        expected_at = wanted.start() if wanted else len(expected.rstrip())
        actual_at = got.start() if got else len(actual.rstrip())
        return Mismatch(expected_at, actual_at, remark)
    return None


def _continues(text: bytes, position: int) -> bool:
    return position < len(text) and text[position] & 0xC0 == 0x80


def _remark_on_bytes(expected: bytes, actual: bytes, position: int) -> str:
    """Words for a difference that is hard to see."""
    wanted, got = expected[position:], actual[position:]
    wanted_line, got_line = wanted.partition(b"\n")[0], got.partition(b"\n")[0]
    if not actual:
        return "yours is empty"
    if not got:
        return "yours lacks the final newline" if wanted == b"\n" else "yours ends here"
    if not wanted and not got.strip(b"\n"):
        return "yours has an extra newline at the end"
    if got_line == b"\r" and not wanted_line:
        return "yours ends the line with a carriage return (\\r\\n)"
    if wanted_line == b"\r" and not got_line:
        return "yours lacks the carriage return (\\r\\n) at the end of the line"
    if got_line.isspace() and not wanted_line:
        return f"yours has {_blank_name(got_line)} at the end of the line"
    if wanted_line.isspace() and not got_line:
        return f"yours lacks {_blank_name(wanted_line)} at the end of the line"
    if not wanted:
        return "yours goes on after the expected end"
    if {wanted[:1], got[:1]} == {b" ", b"\t"}:
        return f"yours has {_blank_name(got)} in place of {_blank_name(wanted)}"
    if wanted.lower() == got.lower():
        return "only the letter case differs"
    if wanted.split() == got.split():
        return "only the spacing differs"
    return ""


def _blank_name(text: bytes) -> str:
    return "a tab" if text.startswith(b"\t") else "a space"


def difference_at(mismatch: Mismatch, expected: bytes, actual: bytes, where: str) -> Difference:
    """The mismatch as a student is shown it."""
    expected_at, actual_at = mismatch.expected_at, mismatch.actual_at
    expected_before, expected_after = _excerpt(expected, expected_at)
    actual_before, actual_after = _excerpt(actual, actual_at)
    offset = max(len(expected_before), len(actual_before))
    line_start = actual.rfind(b"\n", 0, actual_at) + 1
    return Difference(
        where=where,
        line=actual.count(b"\n", 0, actual_at) + 1,
        column=len(actual[line_start:actual_at].decode("utf-8", "replace")) + 1,
        expected=expected_before.rjust(offset) + expected_after,
        actual=actual_before.rjust(offset) + actual_after,
        offset=offset,
        remark=mismatch.remark,
    )


def _excerpt(text: bytes, position: int) -> tuple[str, str]:
    """The line around a position, as what comes before it and what comes from it on."""
    start = text.rfind(b"\n", 0, position) + 1
    end = text.find(b"\n", position) + 1 or len(text)
    # A character takes at most four bytes, so this much is enough however long the line is.
    before = _visible(text[max(start, position - 5 * _CHARACTERS_BEFORE) : position])
    after = _visible(text[position : min(end, position + 5 * _CHARACTERS_AFTER)])
    if len(before) > _CHARACTERS_BEFORE:
        before = "…" + before[-_CHARACTERS_BEFORE:]
    if len(after) > _CHARACTERS_AFTER:
        after = after[:_CHARACTERS_AFTER] + "…"
    return before, after


def _visible(text: bytes) -> str:
    shown = printable(text.decode("utf-8", "backslashreplace").translate(_VISIBLE_BLANKS))
    # A no-break space or a zero-width mark would look like no difference at all.
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in shown)
