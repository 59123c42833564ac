"""Pairing what was expected of an example with what came back."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from grader.records.outcome import Example, Shown

# Values up to this long stand side by side; longer ones are easier to compare one above the other.
CELL_WIDTH = 18


@dataclass(frozen=True)
class Pair:
    """One output or fact. A side is None when it has no value of that label."""

    label: str
    expected: Shown | None
    actual: Shown | None

    @property
    def texts(self) -> tuple[str, ...]:
        """What was expected, and what came back."""
        sides = (self.expected, self.actual)
        return tuple("(nothing)" if side is None else side.text or "(empty)" for side in sides)

    @property
    def differs(self) -> bool:
        # Only the judge knows: unequal texts may be equal within a tolerance.
        return any(side is not None and side.differs for side in (self.expected, self.actual))

    @property
    def differing_tiles(self) -> frozenset[int]:
        """Positions at which two rows of tiles disagree."""
        if not self.differs or self.expected is None or self.actual is None:
            return frozenset()
        both = zip_longest(self.expected.tiles, self.actual.tiles)
        return frozenset(at for at, (expected, actual) in enumerate(both) if expected != actual)

    @property
    def marked_texts(self) -> list[tuple[str, str, str]]:
        """Each text as the words that both start with, the rest, and those that both end with."""
        if not self.differs:
            return [(text, "", "") for text in self.texts]
        expected, actual = (re.findall(r"\s+|\S+", text) for text in self.texts)
        start = _shared_length(expected, actual)
        end = _shared_length(expected[start:][::-1], actual[start:][::-1])
        cuts = ((words, len(words) - end) for words in (expected, actual))
        return [("".join(w[:start]), "".join(w[start:cut]), "".join(w[cut:])) for w, cut in cuts]


@dataclass(frozen=True)
class SideBySide:
    pairs: tuple[Pair, ...]
    # Whether the values are facts that were read from what the program printed.
    read_from_output: bool

    @property
    def wrong(self) -> tuple[Pair, ...]:
        """All of them, if none is marked."""
        return tuple(pair for pair in self.pairs if pair.differs) or self.pairs

    @property
    def right_labels(self) -> list[str]:
        wrong = {pair.label for pair in self.wrong}
        return [pair.label for pair in self.pairs if pair.label not in wrong]

    @property
    def fits_in_columns(self) -> bool:
        texts = (text for pair in self.pairs for text in (pair.label, *pair.texts))
        return all(len(text) <= CELL_WIDTH and "\n" not in text for text in texts)


def comparison_of(example: Example) -> SideBySide:
    expected = {shown.label: shown for shown in example.expected}
    actual = {shown.label: shown for shown in example.actual}
    pairs = (Pair(label, expected.get(label), actual.get(label)) for label in expected | actual)
    return SideBySide(tuple(pairs), example.read_from_output)


def _shared_length(first: list[str], second: list[str]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
