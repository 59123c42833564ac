"""Reads each seat's cards and points out of a bridge program's output, whatever its layout.

It sees the output alone: neither the input nor the right answer. The stages, in order:

    screen          bytes to lines, as a console would draw them (separators)
    tokens          seats, suits, ranks, numbers and words, with their columns
    seats           whether an S is South or spades
    suit_marks      which ranks a suit's symbol or letter belongs to
    context         each line as headings, holdings and scores (rows, tables)
    layout          whose hand each of them belongs to
    hands, points   one display and one total for each seat, or `Unreadable`
"""

from collections.abc import Mapping

from grader.authoring import Reading

from .facts import NOT_SHOWN, contents, differing, order
from .hands import Unreadable, read_hands
from .layout import lay_out
from .points import read_points
from .screen import screen_lines
from .seats import settle_seats
from .suit_marks import with_fields_joined, with_labels_unglued
from .tokens import count_chunks, tokens_of
from .vocabulary import HAND_SIZE, SEAT_NAMES

__all__ = ["differing", "read"]

_ASPECTS = ("points", "display", "sorted")
# Four hands take about 100 words, or 500 with a line for each card and an echo of the input.
_MAX_WORDS = 3000
_MAX_WORDS_IN_A_LINE = 250
_MAX_BYTES = 65536


def read(output: bytes) -> Reading:
    too_long = "The output is far too long for four hands, so it was not searched."
    if len(output) > _MAX_BYTES:
        return _nothing_read(too_long)
    screen = screen_lines(output)
    if len(output) > _MAX_WORDS and count_chunks("\n".join(screen), _MAX_WORDS) == _MAX_WORDS:
        return _nothing_read(too_long)
    if not any(line.strip() for line in screen):
        return _nothing_read("The program printed nothing on its standard output.")
    lines = [tokens for line in screen if (tokens := tokens_of(line))]
    if any(len(line) > _MAX_WORDS_IN_A_LINE for line in lines):
        return _nothing_read(too_long)
    lines = with_labels_unglued([with_fields_joined(line) for line in lines])
    layout = lay_out(settle_seats(lines))
    facts = {}
    hands = {}
    unreadable = {}
    try:
        hands = read_hands(layout)
        facts["display"] = _by_name({seat: contents(hand) for seat, hand in hands.items()})
        facts["sorted"] = _by_name({seat: order(hand) for seat, hand in hands.items()})
    except Unreadable as reason:
        unreadable["display"] = unreadable["sorted"] = str(reason)
    # That a seat is left out is believed only if the cards that are there can all be placed.
    seats = set(SEAT_NAMES) if unreadable else layout.named
    try:
        facts["points"] = _by_name(read_points(layout, seats))
    except Unreadable as reason:
        unreadable["points"] = str(reason)
        if any(len(hand.cards) > HAND_SIZE for hand in hands.values()):
            return _nothing_read(f"{reason} One may have been taken for a card.")
    return Reading(facts, unreadable)


def _nothing_read(reason: str) -> Reading:
    return Reading(unreadable=dict.fromkeys(_ASPECTS, reason))


def _by_name(by_seat: Mapping[str, str]) -> dict[str, str]:
    return {name: by_seat.get(seat, NOT_SHOWN) for seat, name in SEAT_NAMES.items()}
