"""The reader on the handout's deal: in many layouts, with faults, and beyond reading."""

import re

import pytest

from tests.bridge.handout_layouts import FILE, HANDS, LAYOUTS, POINTS, each_seat
from tests.bridge.reading import differing, facts_of, read

RIGHT = facts_of(
    {seat[0]: hand for seat, hand in HANDS.items()},
    {seat[0]: total for seat, total in POINTS.items()},
)
PLAIN = each_seat()
CARDS_ONLY = each_seat("{seat}\n{rows}")
SYMBOLS = each_seat(row="{symbol} {ranks}\n")


def with_points(wording):
    return each_seat("{seat}\n{rows}" + wording + "\n")


def reading_of(text):
    return read(text.encode())


def wrong_labels(text):
    """By aspect, for an output that is wholly readable."""
    reading = reading_of(text)
    assert reading.unreadable == {}
    found = {aspect: differing(aspect, RIGHT[aspect], reading.facts[aspect]) for aspect in RIGHT}
    return {aspect: labels for aspect, labels in found.items() if labels}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read(name):
    reading = reading_of(LAYOUTS[name])
    assert (reading.facts, reading.unreadable) == (RIGHT, {})


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_wrong_total_never_passes_in_any_layout(name):
    reading = reading_of(re.sub(r"16(?!;)", "17", LAYOUTS[name]))
    assert reading.facts["points"] == RIGHT["points"] | {"South": "17"}


@pytest.mark.parametrize(
    "output",
    [
        SYMBOLS.translate({ord("♥"): 3, ord("♦"): 4, ord("♣"): 5, ord("♠"): 6}).encode(),
        SYMBOLS.replace("♥", "♥\ufe0f").encode("utf-8-sig"),
        SYMBOLS.encode("utf-16"),
        SYMBOLS.encode() + b"caf\xe9",
        each_seat("╔══ {seat} ══╗\n{rows}║ Points: {total} ║\n").encode("cp437"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace(" \n", "\0\n").encode(),
        PLAIN.replace("Spades: 5", "🂥").encode(),
    ],
    ids=["bytes 3-6", "emoji", "UTF-16", "stray byte", "CP437", "CRLF", "CR", "NUL", "card glyph"],
)
def test_an_encoding_is_read(output):
    assert read(output).facts == RIGHT


EVERYONE = list(HANDS)


@pytest.mark.parametrize(
    ("output", "wrong"),
    [
        (PLAIN.replace("= 16", "= 1"), {"points": ["South"]}),
        (PLAIN.replace("= 9", "= -9"), {"points": ["North"]}),
        (PLAIN.replace("= 9", "= 32767"), {"points": ["North"]}),
        (with_points("HCP: {total}\nExtra: 0\nTotal: {high}"), {"points": ["North", "East"]}),
        (with_points("HCP: {high}"), {"points": ["North", "East"]}),
        (PLAIN.replace("= 16", "= 15") + "Winner: South, 16 points", {"points": ["South"]}),
        (PLAIN.replace("K 9 3", "K 9"), {"display": ["North"]}),
        (PLAIN.replace("K 9 3", "K 9 9 3"), {"display": ["North"]}),
        (FILE + PLAIN.replace("K 9 3", "K 9 2") + FILE, {"display": ["North"]}),
        (PLAIN.replace("Hearts: \n", "Hearts: 8 7 6 3\n"), {"display": ["North"]}),
        (PLAIN.replace("T ", ""), {"display": ["North", "East", "South"]}),
        (SYMBOLS.translate({ord("♥"): "♣", ord("♣"): "♥"}), {"display": EVERYONE}),
        (PLAIN.replace("K 9 3", "3 9 K"), {"sorted": ["North"]}),
        (
            PLAIN.replace("East", "@").replace("West", "East").replace("@", "West"),
            {"points": ["East", "West"], "display": ["East", "West"]},
        ),
        (re.sub(r"K J |J 9 5 2 |J 6 3 |Q 7 6 4 ", "", PLAIN), {"display": ["West"]}),
        (PLAIN.partition("West")[0], {"points": ["West"], "display": ["West"]}),
        (each_seat("{line}\nPoints = {total}\n"), {"display": EVERYONE, "sorted": EVERYONE}),
    ],
    ids=range(17),
)
def test_a_plain_fault_is_read_as_what_it_says_and_costs_only_its_aspect(output, wrong):
    assert wrong_labels(output) == wrong


def test_a_sorted_display_of_another_deal_is_not_sorted():
    suits = [tuple("AKQJT98765432" * (n == seat) for n in range(4)) for seat in range(4)]
    other = facts_of(dict(zip("NESW", suits, strict=True)), dict.fromkeys("NESW", 16))
    assert differing("sorted", other["sorted"], RIGHT["sorted"]) == EVERYONE


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (CARDS_ONLY, "No points were found"),
        (with_points("Points: " + " ".join(map(str, range(38)))), "Several numbers"),
        (with_points("Points: {total} or {high}"), "Several numbers"),
        (with_points("HCP: {high}\nDistribution: {short}"), "No total of points"),
        (with_points("Points: {total}\nTotal: 13"), 'both "points" and a "total"'),
        (with_points("Puntos: {total}"), "No points were found"),
        (PLAIN.replace("Points = 10", ""), "No total of points was found for East"),
        (PLAIN + each_seat("{seat}: {high} points\n"), "Several numbers"),
        (each_seat("{seat} ({number})\n{rows}"), "No total of points"),
    ],
    ids=range(9),
)
def test_doubtful_points_leave_the_cards_readable(output, reason):
    reading = reading_of(output)
    assert reason in reading.unreadable["points"]
    assert reading.facts == {"display": RIGHT["display"], "sorted": RIGHT["sorted"]}


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (each_seat("{seat}: {total} points\n"), "No cards were found in the output"),
        (each_seat(row="{ranks}\n"), "ranks without suits"),
        (PLAIN.replace("K 9 3", "13 9 3"), "13 stands among the cards"),
        (PLAIN.replace("K 9 3", "K 9 3 X"), "X stands among the cards"),
        (PLAIN.replace("Spades", "Picas"), "no suit or seat was found for K"),
        (each_seat(card="{rank}♥ "), "differs from the label"),
        (each_seat(row="{suit} ♥ {ranks}\n"), "labelled both"),
        (PLAIN.replace("K 9 3", "K 9 2") + PLAIN, "North is shown more than once"),
        (each_seat(row="{suit}  {count}     {ranks}\n").replace("  1 ", "  2 "), "stands apart"),
        (PLAIN.replace("Spades: 5", "").replace("K 9 3", "K 9 5 3"), "where one hand ends"),
    ],
    ids=range(10),
)
def test_doubtful_cards_leave_the_points_readable(output, reason):
    reading = reading_of(output)
    assert reason in reading.unreadable["display"]
    assert reading.facts == {"points": RIGHT["points"]}


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (" \n", "printed nothing"),
        (each_seat("Hand {number}\n{rows}Points = {total}\n"), "No seat names"),
        ("A " * 5000, "far too long"),
        ("-" * 256 * 1024, "far too long"),
    ],
    ids=["empty", "no seats", "many words", "many bytes"],
)
def test_nothing_is_guessed(output, reason):
    reading = reading_of(output)
    assert reading.facts == {}
    assert all(reason in message for message in reading.unreadable.values())
