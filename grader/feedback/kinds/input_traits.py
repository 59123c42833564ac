"""What the failing inputs share, and the passing ones lack."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from grader.basics.text import printable
from grader.feedback.kinds.answer_traits import MAX_QUOTED_CHARACTERS
from grader.feedback.kinds.observations import Content, Observation

# A trait that some passing inputs have too is told only if chance would seldom give it.
MAX_CHANCE = 0.01
# Traits that hold of any few inputs by chance need this many on each side.
LEAST_FOR_SUBTLE = 2
Test = Callable[[Content], object]


def _is_empty(given: Content) -> bool:
    return 0 in given.lengths or not (given.items or (given.text or "").strip())


def _has_tie(given: Content) -> bool:
    return len(set(given.numbers)) < len(given.numbers)


def _has(pattern: str) -> Test:
    return lambda given: re.search(pattern, given.text or "")


def _is_extreme(pick: Callable[..., object], place: int) -> Test:
    return lambda given: len(given.numbers) > 2 and given.numbers[place] == pick(given.numbers)


_PLAIN: dict[str, Test] = {
    "is empty": _is_empty,
    "has a negative number": lambda given: any(n < 0 for n in given.numbers),
    "has a number with a fraction": lambda given: any(n != int(n) for n in given.numbers),
    "has just one item": lambda given: 1 in given.lengths,
    "is 1": lambda given: len(given.items) == 1 and given.numbers == [1],
}
# A long input has these by chance, so one passing input that lacks them shows nothing.
_COMMON: dict[str, Test] = {
    "has a zero": lambda given: 0 in given.numbers,
    "has two equal numbers": _has_tie,
    "has a space between words": _has(r"[^\W\d] +[^\W\d]"),
    "has a capital letter": _has("[A-Z]"),
}
_SUBTLE: dict[str, Test] = {
    "has only negative numbers": lambda given: given.numbers and max(given.numbers) < 0,
    "has its largest number last": _is_extreme(max, -1),
    "has its smallest number last": _is_extreme(min, -1),
    "has its largest number first": _is_extreme(max, 0),
    "has its smallest number first": _is_extreme(min, 0),
    "has the same letter twice in a row": _has(r"([A-Za-z])\1"),
    "has a digit": lambda given: given.lengths and re.search(r"\d", given.text or ""),
    "has an odd length": lambda given: given.lengths and given.lengths[0] % 2,
    "has an even length": lambda given: given.lengths and not given.lengths[0] % 2,
    "starts with an odd number": lambda given: given.numbers and abs(int(given.numbers[0])) % 2,
    "starts with an even number": lambda given: given.numbers and not int(given.numbers[0]) % 2,
}


def shared_trait(failing: Sequence[Observation], passing: Sequence[Observation]) -> str | None:
    """A clause that is true of every failing input, as in "the input has a zero"."""
    return next(_traits(failing, passing), None) if failing and passing else None


def _traits(failing: Sequence[Observation], passing: Sequence[Observation]) -> Iterator[str]:
    bad, good = [each.given for each in failing], [each.given for each in passing]
    is_enough = min(len(bad), len(good)) >= LEAST_FOR_SUBTLE
    plain = _PLAIN | _COMMON if len(good) >= LEAST_FOR_SUBTLE else _PLAIN
    absent = {words: test for words, test in plain.items() if not any(map(test, good))}
    yield from (f"the input {words}" for words, test in absent.items() if all(map(test, bad)))
    answers = {_answer_of(each) for each in failing}
    answer = answers.pop() if len(answers) == 1 and len(failing) >= LEAST_FOR_SUBTLE else ""
    if answer and answer not in map(_answer_of, passing):
        yield f"the right answer is `{printable(answer)}`"
    if not is_enough:
        return
    for (one, first), (other, second) in combinations(absent.items(), 2):
        if all(first(given) or second(given) for given in bad):
            yield f"the input {one} or {other}"
    yield from _beyond(bad, good)
    for words, test in (plain | _SUBTLE).items():
        if all(map(test, bad)):
            others = sum(bool(test(given)) for given in good)
            share = (others + len(bad)) / (len(good) + len(bad))
            if not others or (others * 2 < len(good) and share ** len(bad) < MAX_CHANCE):
                yield f"the input {words}"


def _beyond(bad: Sequence[Content], good: Sequence[Content]) -> Iterator[str]:
    if all(given.numbers for given in (*bad, *good)):
        failing, passing = ([max(map(abs, g.numbers)) for g in each] for each in (bad, good))
        if min(failing) > max(passing):
            yield f"the input has a large number, of size {min(failing):,f} or more"
        if max(failing) < min(passing):
            yield f"the input is small, with no number above {max(failing):,f}"
    sizes = [[max(g.lengths, default=len(g.items)) for g in each] for each in (bad, good)]
    if min(sizes[0]) > max(sizes[1]):
        yield f"the input is long, with {min(sizes[0]):,} items or more"


def _answer_of(seen: Observation) -> str:
    text = ((seen.expected and seen.expected.text) or "").strip()
    return text if len(text) <= MAX_QUOTED_CHARACTERS and "\n" not in text else ""
