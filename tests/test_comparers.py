"""What each comparer accepts, and how it shows a difference."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.answers.comparers import COMPARERS, difference_at
from grader.basics.text import printable


def compare(name, expected, actual, tolerance=1e-6):
    mismatch = COMPARERS[name](expected, actual, tolerance)
    return mismatch and difference_at(mismatch, expected, actual, "output")


@pytest.mark.parametrize(
    ("expected", "actual", "shown", "remark"),
    [
        (b"a b\n", b"a b \n", "a·b·↵", "yours has a space at the end of the line"),
        (b"a \n", b"a\n", "a↵", "yours lacks a space at the end of the line"),
        (b"a\n", b"a\r\n", "a␍↵", "yours ends the line with a carriage return (\\r\\n)"),
        (b"a\r\n", b"a\n", "a↵", "yours lacks the carriage return (\\r\\n) at the end of the line"),
        (b"a\n", b"a", "a", "yours lacks the final newline"),
        (b"a\n", b"a\n\n", "↵", "yours has an extra newline at the end"),
        (b"a b", b"a\tb", "a→b", "yours has a tab in place of a space"),
        (b"a b", b"a  b", "a··b", "only the spacing differs"),
        (b"Yes", b"yes", "yes", "only the letter case differs"),
        (b"a\nb\n", b"a\n", "", "yours ends here"),
        (b"a\n", b"a\nb", "b", "yours goes on after the expected end"),
        (b"a", b"", "", "yours is empty"),
        (b"a b", "a\xa0b".encode(), "a\\xa0b", ""),
        (b"ab", b"a\x1b\xff", "a\\x1b\\xff", ""),
    ],
)
def test_an_exact_difference_is_made_visible(expected, actual, shown, remark):
    difference = compare("exact", expected, actual)
    assert (difference.actual, difference.remark) == (shown, remark)


def test_a_long_line_is_clipped_around_the_difference():
    before = b"first\n" + "é".encode() * 199
    difference = compare("exact", before + "♠".encode() * 300, before + "♥".encode() * 300)
    assert (difference.line, difference.column) == (2, 200)
    assert difference.expected == "…" + "é" * 30 + "♠" * 40 + "…"
    assert difference.actual[difference.offset - 1 :].startswith("é♥")


def test_tokens_ignore_blanks_and_nothing_else():
    assert compare("tokens", b"a b\nc\n", b" a\tb c\r\n\n") is None
    difference = compare("tokens", b"a b c", b"a\n   bc")
    assert (difference.line, difference.column) == (2, 4)
    assert difference.expected[difference.offset :] == "b·c"
    assert difference.actual[difference.offset :] == "bc"
    assert compare("tokens", b"a", b"a b").remark == "yours goes on after the expected end"
    assert compare("tokens", b"a b", b"a").remark == "yours ends here"
    assert compare("tokens", b"1.0", b"1") is not None


@pytest.mark.parametrize(
    ("expected", "actual", "tolerance", "same"),
    [
        (b"mean=2.50, n=3", b"mean= 2.5000001, n=3", 1e-6, True),
        (b"0", b"-0.0000001", 1e-6, True),
        (b"1e9", b"1000000100", 1e-6, True),
        (b"0.1", b"0.11", 0.01, True),
        (b"2.5", b"2.6", 1e-6, False),
        (b"2.5", b"-2.5", 1e-6, False),
        (b"2.5", b"nan", 1e9, False),
        (b"1e999", b"5", 1e-6, False),
        (b"9007199254740993", b"9007199254740992", 0, False),
        (b"mean 2", b"median 2", 1e-6, False),
        (b"1", b"9" * 100_000, 1e-6, False),
    ],
    ids=lambda value: str(value)[:20],
)
def test_numbers_may_be_off_by_the_tolerance(expected, actual, tolerance, same):
    assert (compare("numbers", expected, actual, tolerance) is None) is same


@given(st.binary(), st.binary(), st.sampled_from(sorted(COMPARERS)))
def test_any_difference_is_safe_to_show(expected, actual, name):
    assert compare(name, expected, expected) is None
    difference = compare(name, expected, actual)
    assert difference is not None or name != "exact" or expected == actual
    if difference is not None:
        assert printable(difference.actual) == difference.actual
        assert difference.offset <= min(len(difference.expected), len(difference.actual))
