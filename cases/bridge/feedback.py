"""Programs with known mistakes, ways to describe other failures, and simpler deals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from grader.authoring import ProgramInput, ProgramOutput

if TYPE_CHECKING:
    from reference import bridge as reference
else:
    import reference

Hand = Sequence[str]
Deal = Mapping[str, Hand]
Program = Callable[[ProgramInput], ProgramOutput]

_LONG_SUIT = 7


def _suits(hand: Hand) -> list[str]:
    return list(reference.holdings(hand).values())


# Mistakes in the points.


def _scoring(extra: Callable[[list[str]], int]) -> Program:
    """A program that adds `extra` of a hand's suits to its face cards."""
    return lambda given: reference.display(
        reference.deal_of(given),
        points=lambda hand: reference.face_points(hand) + extra(_suits(hand)),
    )


def _shortness(void: int = 2, singletons: str = "23456789T", doubleton: int = 0) -> Program:
    def points(ranks: str) -> int:
        return {0: void, 1: int(ranks in singletons), 2: doubleton}.get(len(ranks), 0)

    return _scoring(lambda suits: sum(map(points, suits)))


def _bonuses(suits: list[str]) -> list[int]:
    return [bonus for ranks in suits if (bonus := reference.shortness_points(ranks))]


def _textbook(suits: list[str]) -> int:
    return sum(max(3 - len(ranks), 0) for ranks in suits)


def _length(suits: list[str]) -> int:
    return sum(max(len(ranks) - 4, 0) for ranks in suits)


def _carried(order: str | None) -> Program:
    def program(given: ProgramInput) -> ProgramOutput:
        deal = reference.deal_of(given)
        hands = [tuple(deal[seat]) for seat in order or deal]
        totals = dict(zip(hands, accumulate(map(reference.hand_points, hands)), strict=True))
        return reference.display(deal, points=lambda hand: totals[tuple(hand)])

    return program


singleton_ace_rewarded = _shortness(singletons="23456789TA")
singleton_jack_rewarded = _shortness(singletons="23456789TJ")
every_singleton_rewarded = _shortness(singletons="23456789TJQKA")
singleton_ten_unrewarded = _shortness(singletons="23456789")
singletons_unrewarded = _shortness(singletons="")
void_worth_three = _shortness(void=3)
void_worth_one = _shortness(void=1)
voids_unrewarded = _shortness(void=0)
face_cards_only = _shortness(void=0, singletons="")
doubleton_rewarded = _shortness(doubleton=1)
textbook_shortness = _scoring(_textbook)
textbook_small_singletons = _scoring(
    lambda suits: _textbook([ranks for ranks in suits if ranks not in tuple("JQKA")])
)
textbook_without_doubletons = _scoring(
    lambda suits: _textbook([ranks for ranks in suits if len(ranks) != 2])
)
long_suits_instead = _scoring(_length)
long_suits_as_well = _scoring(lambda suits: _length(suits) + sum(_bonuses(suits)))
long_suits_and_textbook_shortness = _scoring(lambda suits: _length(suits) + _textbook(suits))
ten_worth_a_point = _scoring(
    lambda suits: "".join(suits).count("T") + sum(_bonuses([r for r in suits if r != "T"]))
)
one_void_and_one_singleton = _scoring(lambda suits: sum(set(_bonuses(suits))))
first_short_suit_only = _scoring(lambda suits: sum(_bonuses(suits)[:1]))
best_short_suit_only = _scoring(lambda suits: max(_bonuses(suits), default=0))
carried_in_file_order = _carried(None)
carried_clockwise = _carried("NESW")
carried_in_handout_order = _carried("NEWS")


# Mistakes in the display and in its order.


def _seated(order: str) -> Program:
    return lambda given: reference.display(
        dict(zip(order, reference.deal_of(given).values(), strict=True))
    )


def _arranged(arrange: Callable[[Hand], Hand]) -> Program:
    return lambda given: reference.display(reference.deal_of(given), arranged=arrange)


def _ranked(highest_first: str) -> Program:
    return _arranged(lambda hand: sorted(hand, key=lambda card: highest_first.index(card[0])))


def _relabelled(labels: str) -> Program:
    label_of = dict(zip(reference.SUITS, labels, strict=True))
    return _arranged(lambda hand: [card[0] + label_of[card[1]] for card in hand])


seated_clockwise = _seated("NESW")
seated_by_partnership = _seated("NSEW")
seated_as_in_the_sample = _seated("NEWS")
last_card_hidden = _arranged(lambda hand: hand[:-1])
lowest_card_hidden = _arranged(lambda hand: reference.highest_first(hand)[:-1])
last_by_suit_hidden = _arranged(
    lambda hand: sorted(reference.highest_first(hand), key=lambda card: card[1])[:-1]
)
tens_hidden = _arranged(lambda hand: [card for card in hand if card[0] != "T"])
# Bytes 3 to 6 are hearts, diamonds, clubs and spades.
symbols_in_alphabetical_order = _relabelled("HDCS")
red_suits_exchanged = _relabelled("CHDS")
black_suits_exchanged = _relabelled("SDHC")
in_file_order = _arranged(lambda hand: hand)
lowest_first = _ranked("23456789TJQKA")
by_character = _ranked("TQKJA98765432")
by_text_with_10 = _ranked("QKJA98765432T")
ten_above_the_ace = _ranked("TAKQJ98765432")
ten_below_the_two = _ranked("AKQJ98765432T")
ace_low = _ranked("KQJT98765432A")


# Patterns.


def _lengths(given: ProgramInput) -> set[int]:
    return {len(ranks) for hand in reference.deal_of(given).values() for ranks in _suits(hand)}


def has_void(given: ProgramInput) -> bool:
    return 0 in _lengths(given)


def has_singleton(given: ProgramInput) -> bool:
    return 1 in _lengths(given)


def has_short_suit(given: ProgramInput) -> bool:
    return min(_lengths(given)) <= 1


def has_long_suit(given: ProgramInput) -> bool:
    return max(_lengths(given)) >= _LONG_SUIT


def other_line_orders(given: ProgramInput) -> Iterator[ProgramInput]:
    deal = reference.deal_of(given)
    for order in ("NESW", "NSEW", "NEWS", "WSEN"):
        if list(order) != list(deal):
            yield reference.input_of({seat: deal[seat] for seat in order})


def other_card_orders(given: ProgramInput) -> Iterator[ProgramInput]:
    deal = reference.deal_of(given)
    yield reference.input_of({seat: hand[::-1] for seat, hand in deal.items()})
    yield reference.input_of({seat: _tidied(hand) for seat, hand in deal.items()})


# Shrinking. A deal always has 52 cards, so a simpler one is tidier and has fewer short suits.


def simpler(given: ProgramInput) -> Iterator[ProgramInput]:
    deal = reference.deal_of(given)
    candidates = [
        {seat: deal[seat] for seat in reference.SEATS},
        {seat: _tidied(hand) for seat, hand in deal.items()},
        *({**deal, seat: _tidied(hand)} for seat, hand in deal.items()),
        *_evened(deal),
    ]
    for candidate in candidates:
        if _complexity(candidate) < _complexity(deal):
            yield reference.input_of(candidate)


def _tidied(hand: Hand) -> Hand:
    return sorted(reference.highest_first(hand), key=lambda card: card[1])


def _evened(deal: Deal) -> Iterator[Deal]:
    """Deals in which one hand stays as it is, and the others share the rest evenly."""
    for kept in deal:
        others = [seat for seat in deal if seat != kept]
        rest = _tidied([card for seat in others for card in deal[seat]])
        yield {**deal, **{seat: rest[turn :: len(others)] for turn, seat in enumerate(others)}}


def _complexity(deal: Deal) -> tuple[int, int, bool]:
    short_suits = sum(len(ranks) <= 1 for hand in deal.values() for ranks in _suits(hand))
    untidy_hands = sum(list(hand) != _tidied(hand) for hand in deal.values())
    return short_suits, untidy_hands, list(deal) != list(reference.SEATS)
