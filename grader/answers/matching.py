"""Comparing two texts as a case asks: by one of the comparers, or by a search."""

import re
from dataclasses import replace

from grader.answers.comparers import COMPARERS, Mismatch
from grader.assignment.run_spec import MatchSpec

# Comparisons that need more than the two texts fall back on these, for files and for pins.
_PLAIN_COMPARER = {"results": "numbers", "wording": "exact", "exit_status": "exact"}
SEARCHES = ("contains", "regex")


def first_mismatch(match: MatchSpec, expected: bytes, actual: bytes) -> Mismatch | None:
    """Its offsets are in the texts as they were given, whatever `ignore` leaves out."""
    if match.compare in SEARCHES:
        is_regex = match.compare == "regex"
        sought = expected.rstrip(b"\n") if is_regex else expected.strip()
        found = search(match, sought, actual, regex=is_regex) is not None
        return None if found else Mismatch(0, 0, "")
    comparer = COMPARERS[_PLAIN_COMPARER.get(match.compare, match.compare)]
    wanted, got = _Normalised(match, expected), _Normalised(match, actual)
    if mismatch := comparer(wanted.text, got.text, match.tolerance):
        return replace(
            mismatch,
            expected_at=wanted.original_offset(mismatch.expected_at),
            actual_at=got.original_offset(mismatch.actual_at),
        )
    return None


def search(match: MatchSpec, sought: bytes, output: bytes, *, regex: bool) -> int | None:
    """The offset at which the first occurrence ends."""
    within = _Normalised(match, output, keep_case=True)
    text = _decoded(within.text)
    if regex:
        pattern = _decoded(sought)
    else:
        literal = _decoded(_Normalised(match, sought, keep_case=True).text)
        pattern = _edge_before(literal) + re.escape(literal) + _edge_after(literal)
    flags = re.MULTILINE | (re.IGNORECASE if "case" in match.ignore else 0)
    if found := re.search(pattern, text, flags):
        return within.original_offset(len(text[: found.end()].encode("utf-8", "surrogateescape")))
    return None


def _edge_before(literal: str) -> str:
    """So that 4 is not found in 14, -4 or 0.4, nor "valid" in "invalid"."""
    if literal[:1].isdigit():
        return r"(?<!\d)(?<!\d\.)(?<!(?<![\d-])-)"
    return r"(?<![^\W\d])" if literal[:1].isalpha() else ""


def _edge_after(literal: str) -> str:
    if literal[-1:].isdigit():
        return r"(?!\.?\d)"
    return r"(?![^\W\d])" if literal[-1:].isalpha() else ""


class _Normalised:
    """A text without what a case ignores. Each line that is kept keeps its columns."""

    def __init__(self, match: MatchSpec, original: bytes, *, keep_case: bool = False) -> None:
        self.text = original
        self._starts: list[int] = []
        if "case" in match.ignore and not keep_case:
            lowered = _decoded(original).lower().encode("utf-8", "surrogateescape")
            self.text = lowered if len(lowered) == len(original) else original.lower()
        if set(match.ignore) - {"case"}:
            trim, drop = "trailing_blanks" in match.ignore, "blank_lines" in match.ignore
            lines = [
                line
                for line in re.finditer(rb"(?m)^.*", self.text.rstrip() if trim else self.text)
                if line[0].strip() or not drop
            ]
            self._starts = [line.start() for line in lines]
            self.text = b"\n".join(line[0].rstrip() if trim else line[0] for line in lines)

    def original_offset(self, offset: int) -> int:
        if not self._starts:
            return offset
        column = offset - (self.text.rfind(b"\n", 0, offset) + 1)
        return self._starts[self.text.count(b"\n", 0, offset)] + column


def _decoded(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")
