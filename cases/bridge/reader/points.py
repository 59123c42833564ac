"""Picking each seat's total out of all the numbers that an output gives for it.

A program words the totals of all four hands alike. So numbers are grouped by what their words
say, and only a group that gives one number for each seat can be the totals.
"""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

from . import vocabulary
from .hands import NO_SEATS, Unreadable
from .layout import Layout, Placed
from .phrases import Holding, Score
from .vocabulary import SEAT_NAMES

# The face cards of a deck are worth this much, and no hand is.
_POINTS_IN_A_DECK = 40
_MAX_FOR_SHORT_SUITS = 6
# Numbers without words that count the players or their cards.
_NOT_POINTS = ({"1", "2", "3", "4"}, {"0", "1", "2", "3"}, {"13"})


class _Meaning(Enum):
    TOTAL = auto()
    POINTS = auto()
    BARE = auto()
    PART = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class _Number:
    value: str
    words: tuple[str, ...]
    placed: Placed


_Totals = dict[str, str]


def read_points(layout: Layout, seats: set[str]) -> _Totals:
    """The total of each of these seats, by its letter."""
    totals, plain, bare, parts, _ = _by_meaning(layout).values()
    if not (totals or plain or bare or parts):
        raise Unreadable('No points were found in the output, such as "Points = 9".')
    if not layout.named:
        raise Unreadable(NO_SEATS)
    by_total = _one_for_each(totals, seats)
    by_plain = _one_for_each(plain, seats, strict=by_total is None)
    by_bare = _one_for_each(bare, seats, strict=False)
    if by_bare is not None and set(by_bare.values()) in _NOT_POINTS:
        by_bare = None

    if by_total is None and by_plain is not None:
        _check_for_occasional_totals(by_plain, totals)
    elif by_plain not in (None, by_total) and not (parts or _adds_short_suits(plain, totals)):
        raise Unreadable('A hand has both "points" and a "total", and they differ.')
    found = by_total or by_plain or by_bare
    if found is None and (totals or plain):
        # A part that is worded like the other hands' totals may be a total, so no bare one will do.
        wordings = {number.words for number in totals + plain}
        if not any(part.words in wordings for part in parts):
            found = _one_for_each(totals + plain + bare, seats, strict=False)
    elif found is None and not bare and len({part.words for part in parts}) == 1:
        # The only number of each hand is its total, even if it is called `HCP`.
        found = _one_for_each(parts, seats, strict=False)
    if found is None:
        raise Unreadable(_what_is_missing(totals + plain, seats))
    if by_bare is not None and 0 < _disagreements(found, by_bare) < len(seats) - 1 and not parts:
        raise Unreadable("The output gives two different numbers of points for one hand.")
    return found


def _by_meaning(layout: Layout) -> dict[_Meaning, list[_Number]]:
    """In the order of the meanings."""
    groups: dict[_Meaning, list[_Number]] = {meaning: [] for meaning in _Meaning}
    per_suit = _rows_with_points_per_suit(layout)
    for placed in layout.placed:
        score = placed.item
        if isinstance(score, Score):
            meaning = _meaning(score)
            if placed.after_cards and per_suit and meaning in (_Meaning.POINTS, _Meaning.BARE):
                meaning = _Meaning.OTHER
            words = tuple(word.rstrip("s") for word in score.words)
            groups[meaning].append(_Number(score.value, words, placed))
    return groups


def _rows_with_points_per_suit(layout: Layout) -> bool:
    """Whether the numbers that follow cards are those of single suits, as in `♠ A K (7 points)`."""
    scores = [placed for placed in layout.placed if isinstance(placed.item, Score)]
    following = [placed for placed in scores if placed.after_cards and placed.seat]
    if not following:
        return False
    rows = Counter(seat for seat, _ in {(placed.seat, placed.row) for placed in following})
    repeats = Counter((p.seat, p.item.words) for p in following if isinstance(p.item, Score))
    if max(rows.values()) > 1 or max(repeats.values()) > 2:
        return True
    # With thirteen cards of one suit, a hand's only row looks the same either way.
    holdings = [placed.item for placed in layout.placed if isinstance(placed.item, Holding)]
    suits = [{card[1:] for card in holding.cards} for holding in holdings if holding.cards]
    if (
        any(len(h.cards) not in (0, vocabulary.HAND_SIZE) for h in holdings)
        or max(map(len, suits), default=0) > 1
    ):
        return False
    elsewhere = {
        placed.seat
        for placed in scores
        if isinstance(placed.item, Score) and not placed.after_cards
        if _meaning(placed.item) in (_Meaning.TOTAL, _Meaning.POINTS)
    }
    return elsewhere >= layout.named


def _meaning(score: Score) -> _Meaning:
    words = set(score.words)
    if words & vocabulary.FOREIGN_WORDS:
        return _Meaning.OTHER
    if score.is_addend:
        return _Meaning.PART
    about_points = words & vocabulary.POINT_WORDS
    if words & vocabulary.PART_WORDS:
        covers_both = words & vocabulary.HONOUR_WORDS and words & vocabulary.SHAPE_WORDS
        includes = words & vocabulary.INCLUDING_WORDS and words & vocabulary.SHAPE_WORDS
        return _Meaning.TOTAL if covers_both or includes else _Meaning.PART
    if words & vocabulary.CARD_WORDS:
        return _Meaning.PART if about_points else _Meaning.OTHER
    if words & vocabulary.TOTAL_WORDS or score.is_sum:
        return _Meaning.TOTAL
    if about_points:
        return _Meaning.POINTS
    return _Meaning.BARE if words <= vocabulary.FILLER_WORDS else _Meaning.OTHER


def _one_for_each(numbers: list[_Number], seats: set[str], strict: bool = True) -> _Totals | None:
    """The one value that these numbers give for each seat. If `strict`, two are unreadable."""
    values = _values(numbers, seats)
    if values is None:
        return None
    if any(len(own) > 1 for own in values.values()):
        # A closing line, such as the sum of all hands, is worded like no other.
        wordings = {number.words for number in numbers}
        alike = [[number for number in numbers if number.words == words] for words in wordings]
        kept = [number for group in alike if _values(group, seats) for number in group]
        values = _values([n for n in kept if not _exceeds_any_hand(n)], seats) or values
    for seat, own in values.items():
        if len(own) > 1 and strict:
            listed = ", ".join(sorted(own, key=lambda value: (len(value), value))[:5])
            raise Unreadable(
                f"Several numbers of points were found for {SEAT_NAMES[seat]}: {listed}."
            )
        if len(own) > 1:
            return None
    return {seat: own.pop() for seat, own in values.items()}


def _values(numbers: list[_Number], seats: set[str]) -> dict[str, set[str]] | None:
    named_first = [number.placed.seat for number in numbers]
    named_last = [number.placed.next_seat for number in numbers]
    for owners in (named_first, named_last) if None in named_first else (named_first,):
        values: dict[str, set[str]] = {}
        for seat, number in zip(owners, numbers, strict=True):
            if seat is not None:
                values.setdefault(seat, set()).add(number.value)
        if values.keys() == seats:
            return values
    return None


def _exceeds_any_hand(number: _Number) -> bool:
    return number.value.isdigit() and _POINTS_IN_A_DECK <= int(number.value[:4]) < 100


def _adds_short_suits(points: list[_Number], totals: list[_Number]) -> bool:
    """True of `Points: 7` above `Total points: 9`, and not of `Points: 9` above `Total: 13`."""
    return len(points) == len(totals) and all(
        part.placed.block == total.placed.block
        and not vocabulary.POINT_WORDS.isdisjoint(total.words)
        and 0 <= float(total.value[:9]) - float(part.value[:9]) <= _MAX_FOR_SHORT_SUITS
        for part, total in zip(points, totals, strict=True)
    )


def _check_for_occasional_totals(points: _Totals, totals: list[_Number]) -> None:
    for number in totals:
        seat = number.placed.seat
        if seat is not None and number.value != points[seat] and not _exceeds_any_hand(number):
            raise Unreadable(
                f'{SEAT_NAMES[seat]} has both "points" and a "total", and they differ.'
            )


def _disagreements(first: _Totals, second: _Totals) -> int:
    return sum(first[seat] != second[seat] for seat in first)


def _what_is_missing(numbers: list[_Number], seats: set[str]) -> str:
    covered = {number.placed.seat for number in numbers}
    missing = [name for seat, name in SEAT_NAMES.items() if seat in seats - covered]
    return f"No total of points was found for {', '.join(missing) or 'each hand'}."
