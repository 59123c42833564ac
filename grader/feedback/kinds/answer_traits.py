"""The ways in which one answer is off. Each is a clause that is true of it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from grader.basics.text import printable
from grader.feedback.kinds.observations import Content, Item, Observation

MAX_QUOTED_CHARACTERS = 45
_WORD_LIMIT = 1 << 31


class Trait(NamedTuple):
    clause: str
    # Whether it says little unless it is true of every failure.
    is_vague: bool = False


def _is_rounded(wanted: Decimal, found: Decimal) -> bool:
    places = max(int(each.as_tuple().exponent) for each in (wanted, found))
    has_fraction = wanted != wanted.to_integral_value() or found != found.to_integral_value()
    return has_fraction and abs(wanted - found) <= Decimal(10) ** min(places, 0)


_OF_NUMBERS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "has the wrong sign": lambda wanted, found: found == -wanted,
    "is one too high": lambda wanted, found: found == wanted + 1,
    "is one too low": lambda wanted, found: found == wanted - 1,
    "is off by one": lambda wanted, found: abs(found - wanted) == 1,
    "comes out as 0": lambda _, found: found == 0,
    "loses its fraction": lambda wanted, found: found == int(wanted),
    "is rounded differently": _is_rounded,
    "is twice what it should be": lambda wanted, found: found == 2 * wanted,
    "is half of what it should be": lambda wanted, found: 2 * found == wanted,
    "has the right digits in the wrong decimal place": lambda wanted, found: (
        wanted.normalize().as_tuple()[:2] == found.normalize().as_tuple()[:2]
    ),
    "is wrong where it needs more than 32 bits": lambda wanted, _: abs(wanted) >= _WORD_LIMIT,
    "is far out of range": lambda wanted, found: abs(found) > 10_000 * (abs(wanted) + 1),
}


def answer_traits(seen: Observation, unset: Collection[int], is_output: bool) -> list[Trait]:
    """The most telling first. `unset` holds the numbers that an unset variable has."""
    if seen.expected is None or seen.actual is None:
        return []
    wanted, found = seen.expected, seen.actual
    traits = list(_oddities(wanted, found, unset, is_output))
    if len(wanted.items) == len(found.items):
        traits += _side_by_side(wanted.items, found.items)
    if wanted.text is not None and found.text is not None and is_output:
        traits += _sequence(_lines(wanted.text), _lines(found.text), "line")
    traits += _sequence(wanted.items, found.items, "value")
    traits += _of_texts(wanted, found, seen.given, is_output)
    return sorted(traits, key=lambda trait: trait.is_vague)


def _oddities(
    wanted: Content, found: Content, unset: Collection[int], is_output: bool
) -> Iterator[Trait]:
    if is_output and not (found.text or "").strip():
        yield Trait("nothing is printed")
    new = set(found.items) - set(wanted.items)
    if filler := next((int(n) for n in found.numbers if n in new and n in unset), None):
        yield Trait(
            f"the result holds {filler}, which is the value of a variable that was never set"
        )
    if {str(item).lower().lstrip("-") for item in new} & {"nan", "inf"}:
        yield Trait("the result is `nan` or `inf`, as after a division by zero")
    stray = re.compile("[\x00-\x08\x0e-\x1a\udc80-\udcff\ufffd]")
    if stray.search(found.text or "") and not stray.search(wanted.text or ""):
        yield Trait("the result holds stray bytes that are no text")
    if wanted.text and found.text and wanted.text.split() != found.text.split():
        if "".join(wanted.text.split()) == "".join(found.text.split()):
            is_joined = len(found.text.split()) < len(wanted.text.split())
            yield Trait(
                "values run together with no space between them"
                if is_joined
                else "only the spacing is wrong"
            )
    elif wanted.text and found.text and wanted.text != found.text:
        yield Trait("only the spacing or the line breaks are wrong")
    if is_output and wanted.items and not found.items:
        yield Trait("no result is printed")


def _side_by_side(wanted: Sequence[Item], found: Sequence[Item]) -> Iterator[Trait]:
    places = [n for n in range(len(wanted)) if wanted[n] != found[n]]
    pairs = [(wanted[n], found[n]) for n in places]
    numbers = [(a, b) for a, b in pairs if isinstance(a, Decimal) and isinstance(b, Decimal)]
    if not places or (len(wanted) > 1 and Counter(wanted) == Counter(found)):
        return
    if len(numbers) == len(pairs):
        subject = "the result" if len(pairs) == len(wanted) == 1 else "each wrong number"
        for words, holds in _OF_NUMBERS.items():
            if all(holds(*pair) for pair in numbers):
                yield from (Trait(f"{each} {words}") for each in (subject, "each wrong number"))
        for words, sign in (("too high", 1), ("too low", -1)):
            if all((b - a) * sign > 0 for a, b in numbers):
                yield from (
                    Trait(f"{each} is {words}", True) for each in (subject, "each wrong number")
                )
    if len(wanted) > 2 and places in ([0], [len(wanted) - 1]):
        yield Trait(f"only the {'last' if places[0] else 'first'} value is wrong")
    if len(wanted) > 1 and places[0] > 0:
        yield Trait("the first value is right, and a later one is wrong", True)


def _sequence(wanted: Sequence[object], found: Sequence[object], noun: str) -> Iterator[Trait]:
    wanted, found = list(wanted), list(found)
    if wanted == found:
        return
    if found == wanted[::-1]:
        yield Trait(f"the {noun}s come in reverse order")
    if Counter(found) == Counter(wanted):
        yield Trait(f"the {noun}s are right, but in the wrong order")
    if found and found == wanted[:-1]:
        yield Trait(f"the last {noun} is missing")
    if found and found == wanted[1:]:
        yield Trait(f"the first {noun} is missing")
    if wanted and wanted == found[:-1]:
        yield Trait(f"there is one {noun} too many at the end")
    if wanted and wanted == found[1:]:
        yield Trait(f"there is one {noun} too many at the start")
    is_part = _is_within(found, wanted), _is_within(wanted, found)
    if found and found == wanted[: len(found)]:
        yield Trait(f"the {noun}s stop too early")
    if found and is_part[0]:
        yield Trait(f"some {noun}s are missing")
    if wanted and is_part[1]:
        yield Trait(f"there are extra {noun}s beside the right ones")
    if len(found) != len(wanted):
        yield Trait(f"there are too {'few' if len(found) < len(wanted) else 'many'} {noun}s", True)


def _of_texts(wanted: Content, found: Content, given: Content, is_output: bool) -> Iterator[Trait]:
    texts = [
        " ".join(map(str, each.items)) if each.text is None else each.text.strip()
        for each in (wanted, found)
    ]
    is_word = bool(wanted.items) and not any(isinstance(n, Decimal) for n in wanted.items)
    if texts[0] != texts[1] and texts[0].lower() == texts[1].lower():
        yield Trait("only the letter case is wrong")
    if given.text and given.text.strip() == texts[1] != texts[0]:
        yield Trait("the input comes back unchanged")
    is_short = all(0 < len(t) <= MAX_QUOTED_CHARACTERS and "\n" not in t for t in texts)
    if is_word and is_short and texts[0] != texts[1]:
        yield Trait(
            f"the answer is `{printable(texts[1])}` where it should be `{printable(texts[0])}`"
        )
    if wanted.text is not None and found.text is not None and not wanted.numbers:
        for trait in _sequence(texts[0], texts[1], "character"):
            yield from [trait] * (not trait.is_vague or not is_output)


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.strip().splitlines()]


def _is_within(part: Sequence[object], whole: Sequence[object]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)
