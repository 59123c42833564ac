"""Putting together the hand that each seat is shown to hold."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from . import vocabulary
from .layout import Layout, Placed
from .phrases import Card, Holding
from .vocabulary import HAND_SIZE, SEAT_NAMES

NO_SEATS = "No seat names (North, East, South, West, or N, E, S, W) were found."
_HALF_A_HAND = 7
_RANKS_WITHOUT_SUITS = "It shows ranks without suits. Give each card or each row its suit."
_DECK = [rank + suit for rank in vocabulary.RANKS_HIGHEST_FIRST for suit in vocabulary.SUIT_SYMBOLS]


class Unreadable(Exception):
    """Its message says what could not be found."""


@dataclass
class Listing:
    """One showing of a hand. An echo of the input and the display proper are two."""

    cards: list[Card] = field(default_factory=list)
    labelled: bool = False
    spelled_as_input: bool = True
    in_columns: bool = False
    # Why cards that seem wrong may have been misread.
    doubt: str = ""

    @property
    def by_suit(self) -> bool:
        suits = [suit for suit, _ in groupby(card[1] for card in self.cards)]
        return self.in_columns or len(suits) == len(set(suits))

    @property
    def descends(self) -> bool:
        return all(
            is_descending("".join(card[0] for card in self.cards if card[1] == suit))
            for suit in vocabulary.SUIT_SYMBOLS
        )


@dataclass(slots=True)
class _Run:
    cards: list[Card]
    holding: Holding
    placed: Placed
    labelled: bool


def is_descending(ranks: str) -> bool:
    order = vocabulary.RANKS_HIGHEST_FIRST
    return all(order.index(high) <= order.index(low) for high, low in pairwise(ranks))


def read_hands(layout: Layout) -> dict[str, Listing]:
    """By seat letter. A seat that the output never names is left out."""
    if layout.garbled:
        raise Unreadable(f"The cards could not be read: {layout.garbled}.")
    runs, stray = _runs(layout)
    bare = sum(len(p.item.cards) for p in layout.placed if isinstance(p.item, Holding))
    if not runs and bare + len(layout.spare_ranks) >= 2 * HAND_SIZE:
        raise Unreadable(_RANKS_WITHOUT_SUITS)
    if not runs:
        raise Unreadable("No cards were found in the output.")
    if not layout.named:
        raise Unreadable(NO_SEATS)
    by_seat = _by_seat(runs)
    unowned = by_seat.pop(None, [])
    hands = {seat: _display_among(_listings(own), seat) for seat, own in by_seat.items() if seat}
    if not hands:
        raise Unreadable("It could not be found out which seat holds which cards.")

    counts = Counter(card for hand in hands.values() for card in hand.cards)
    whole_deck = len(counts) == len(_DECK) == counts.total()
    if whole_deck and all(len(hand.cards) == HAND_SIZE for hand in hands.values()):
        if all(hand.by_suit for hand in hands.values()):
            return hands
    elif whole_deck:
        raise Unreadable("It could not be found out where one hand ends and the next begins.")
    for placed in layout.placed:
        if placed.seat and not unowned and isinstance(placed.item, Holding) and placed.item.label:
            hands.setdefault(placed.seat, Listing())  # its suits may be there, and all empty
    # The output seems wrong. That is believed only if nothing in it is left unexplained.
    if empty_handed := [SEAT_NAMES[seat] for seat in sorted(layout.named - hands.keys())]:
        raise Unreadable(f"No cards were found for {', '.join(empty_handed)}.")
    if any(not run.holding.spelled_as_input for run in unowned):
        raise Unreadable("Some cards were found that stand under no seat's name.")
    if stray or layout.stray:
        raise Unreadable(f"The cards could not be read: {stray or layout.stray}.")
    missing = Counter(card[0] for card in _DECK if card not in counts)
    if missing and counts.total() < len(_DECK) and missing <= Counter(layout.spare_ranks):
        raise Unreadable("It could not be found out whether some numbers are cards or points.")
    ranks = Counter(card[0] for card in counts.elements())
    only_suits_are_amiss = not whole_deck and ranks == Counter(card[0] for card in _DECK)
    if only_suits_are_amiss and any(run.placed.is_tabular for run in runs):
        raise Unreadable("It could not be found out which suit's column some cards stand in.")
    for seat, hand in hands.items():
        if hand.doubt and (len(hand.cards) > HAND_SIZE or missing.total() > len(SEAT_NAMES)):
            raise Unreadable(f"{SEAT_NAMES[seat]}'s cards could not be read: {hand.doubt}.")
    return hands


def _runs(layout: Layout) -> tuple[list[_Run], str]:
    """The holdings with cards, bare ranks taking the label above them; and ranks without any."""
    runs = []
    stray = ""
    own_label: dict[str | None, str] = {}
    labels: list[str] = []
    label_row = -1
    for placed in layout.placed:
        holding = placed.item
        if not isinstance(holding, Holding):
            continue
        if holding.label:
            labels = [*labels, holding.label] if placed.row == label_row else [holding.label]
            label_row, own_label[placed.seat] = placed.row, holding.label
        cards = holding.cards
        if not cards:
            continue
        bare = any(len(card) == 1 for card in cards)
        suit = labels[0] if len(set(labels)) == 1 else own_label.get(placed.seat, "")
        if bare and not suit:
            stray = stray or f"there are ranks without suits, such as {cards[0][0]}"
            continue
        cards = [card if len(card) == 2 else card + suit for card in cards]
        runs.append(_Run(cards, holding, placed, bool(holding.label) or bare))
    return runs, stray


def _by_seat(runs: list[_Run]) -> dict[str | None, list[_Run]]:
    def grouped(seats: list[str | None]) -> dict[str | None, list[_Run]]:
        groups: dict[str | None, list[_Run]] = {}
        for seat, run in zip(seats, runs, strict=True):
            groups.setdefault(seat, []).append(run)
        return groups

    def displayed(groups: dict[str | None, list[_Run]]) -> set[str | None]:
        return {
            seat
            for seat, own in groups.items()
            if any(not run.holding.spelled_as_input for run in own)
        }

    named_first = grouped([run.placed.seat for run in runs])
    shown = displayed(named_first)
    if None in shown and len(shown) <= len(SEAT_NAMES):
        named_last = grouped([run.placed.next_seat for run in runs])
        if displayed(named_last) == SEAT_NAMES.keys():
            return named_last
    return named_first


def _listings(runs: list[_Run]) -> list[Listing]:
    groups: list[list[_Run]] = []
    remaining = sum(len(run.cards) for run in runs)
    count = 0
    for run in runs:
        if not groups or (remaining >= _HALF_A_HAND and _starts_anew(run, groups[-1], count)):
            groups.append([])
            count = 0
        groups[-1].append(run)
        count += len(run.cards)
        remaining -= len(run.cards)
    return [_listing(group) for group in groups]


def _starts_anew(run: _Run, group: list[_Run], count: int) -> bool:
    last = group[-1]
    if count < _HALF_A_HAND or (
        run.placed.row == last.placed.row and run.labelled == last.labelled
    ):
        return False
    suit = run.cards[0][1]
    if all(card[1] != suit for other in group for card in other.cards):
        return count >= HAND_SIZE and not (run.labelled and last.labelled)
    if count >= HAND_SIZE or run.labelled != last.labelled:
        return True
    if run.placed.is_tabular or (len(last.cards) == 1 and not run.holding.label):
        return False
    return run.placed.block != last.placed.block or bool(run.holding.label)


def _listing(runs: list[_Run]) -> Listing:
    listing = Listing([card for run in runs for card in run.cards])
    listing.labelled = any(run.labelled for run in runs)
    listing.spelled_as_input = all(run.holding.spelled_as_input for run in runs)
    starts = {(run.cards[0][1], run.holding.start) for run in runs}
    one_suit_each = all(len({card[1] for card in run.cards}) == 1 for run in runs)
    own_columns = len({start for _, start in starts}) == len(starts) <= len(vocabulary.SUIT_SYMBOLS)
    listing.in_columns = any(run.placed.is_tabular for run in runs) or (
        one_suit_each and own_columns
    )
    labels = [run.holding.label for run in runs if run.holding.label]
    if any(sum(bool(cell.cards) for cell in run.holding.cells) > 1 for run in runs):
        listing.doubt = "a number stands apart from the others in its row"
    elif len(labels) > len(set(labels)) and not listing.in_columns:
        listing.doubt = "a suit is listed more than once"
    elif labels and any(not run.holding.label for run in runs):
        listing.doubt = "some stand outside the rows of the suits"
    return listing


def _display_among(listings: list[Listing], seat: str) -> Listing:
    """The display proper, as opposed to an echo. Which cards are right plays no part."""
    restyled = [listing for listing in listings if not listing.spelled_as_input]
    by_suit = [listing for listing in listings if listing.by_suit]
    candidates = (
        [listing for listing in listings if listing.labelled and listing.by_suit]
        or [listing for listing in restyled if listing.by_suit]
        or by_suit
        or listings[-1:]
    )
    # An echo in the file's own spelling is by suit only by chance, so it settles nothing.
    rivals = candidates if not candidates[0].spelled_as_input else [*candidates, *restyled]
    if len({tuple(sorted(listing.cards)) for listing in rivals}) > 1:
        raise Unreadable(f"{SEAT_NAMES[seat]} is shown more than once, with different cards.")
    if len(candidates) == 1:
        return candidates[0]
    # A hand may be shown before and after it is sorted.
    return next((listing for listing in candidates if listing.descends), candidates[-1])
