"""How hands are written down as facts, and when two sets of facts agree."""

from collections.abc import Mapping
from itertools import permutations

from .hands import Listing, is_descending
from .vocabulary import RANKS_HIGHEST_FIRST, SUIT_SYMBOLS

NOT_SHOWN = "not shown"
_NOT_BY_SUIT = " (not grouped by suit)"
# A printed hand with this many cards too many or too few is still recognisably a dealt one.
_MAX_SLIPS = 4


def contents(hand: Listing) -> str:
    """The cards of a hand, whatever their order within each suit."""
    cards = sorted(hand.cards, key=lambda card: RANKS_HIGHEST_FIRST.index(card[0]))
    return _written(cards) + ("" if hand.by_suit else _NOT_BY_SUIT)


def order(hand: Listing) -> str:
    return _written(hand.cards)


def differing(aspect: str, expected: Mapping[str, str], actual: Mapping[str, str]) -> list[str]:
    """The labels whose facts are wrong.

    For `sorted`, any descending order is right, so that a fault of the display is not charged
    twice. But one of the hands must come from the deal: a sample printed from memory sorts nothing.
    """
    unequal = [label for label in expected if actual.get(label) != expected[label]]
    if aspect != "sorted" or not unequal:
        return unequal
    printed = {label: _suits(text) for label, text in actual.items() if text != NOT_SHOWN}
    unsorted = [label for label, suits in printed.items() if not all(map(is_descending, suits))]
    if unsorted:
        return unsorted
    dealt = [_suits(text) for text in expected.values()]
    recognised = any(_resembles(hand, other) for hand in printed.values() for other in dealt)
    return [] if recognised else unequal


def _written(cards: list[str]) -> str:
    return "  ".join(
        f"{symbol} {' '.join(card[0] for card in cards if card[1] == suit) or '-'}"
        for suit, symbol in SUIT_SYMBOLS.items()
    )


def _suits(written: str) -> list[str]:
    return ["".join(c for c in suit if c in RANKS_HIGHEST_FIRST) for suit in written.split("  ")]


def _resembles(printed: list[str], dealt: list[str]) -> bool:
    """Whether two hands are nearly the same, even if the suits are mislabelled."""
    return any(
        sum(len(set(ours) ^ set(theirs)) for ours, theirs in zip(suits, dealt, strict=True))
        <= _MAX_SLIPS
        for suits in permutations(printed)
    )
