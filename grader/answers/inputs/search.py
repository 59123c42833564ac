"""Searching for inputs that take new ways through some code. Budgets are counted in runs."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic

from grader.answers.inputs.space import Constant, Input, InputSpace
from grader.languages.tracing import Trace

RUNS_IN_A_ROUND = 60
# The search ends early when so many rounds in a row find nothing.
MAX_IDLE_ROUNDS = 3
_DRAWN_SHARE = 0.4


@dataclass(frozen=True)
class Tried(Generic[Input]):
    given: Input
    trace: Trace


def search(
    space: InputSpace[Input],
    trace: Callable[[Sequence[Input]], Sequence[Trace]],
    random: Random,
    runs: int,
    *,
    seeds: Iterable[Input] = (),
    constants: Iterable[Constant] = (),
    size: int = RUNS_IN_A_ROUND,
) -> list[Tried[Input]]:
    """All that was tried, in order and without repeats, starting with the seeds.

    `trace` is `Tracer.runs`, or `trace_each` on a tracer. An input that reaches a new branch is
    varied further, with the constants given and those that the code compares values with.
    A round of `size` inputs is traced at once.
    """
    tried: dict[str, Tried[Input]] = {}
    parents: list[Input] = []
    reached: set[int] = set()
    known, idle = set(constants), 0
    wanted = list(seeds)
    while idle < MAX_IDLE_ROUNDS and len(tried) < runs:
        listed = sorted(known, key=repr)
        while len(wanted) < size:
            if parents and random.random() > _DRAWN_SHARE:
                wanted.append(space.vary(random.choice(parents), random, listed))
            else:
                wanted.append(space.draw(random))
        new = [each for key, each in {repr(w): w for w in wanted}.items() if key not in tried]
        new, wanted, idle = new[: runs - len(tried)], [], idle + 1
        traces = trace(new)
        for given, found in zip(new, traces, strict=True):
            tried[repr(given)] = Tried(given, found)
            if found.answer is not None and not found.branches <= reached:
                parents.append(given)
                reached |= found.branches
                known |= found.constants
                idle = 0
        if all(found.answer is None for found in traces) and not parents:
            break
    return list(tried.values())


def fewest_covering(
    features: Sequence[Collection[Hashable]], known: Iterable[Hashable] = (), most: int = 1000
) -> list[int]:
    """The positions of a few entries that hold all that is not known. Earlier ones win a tie."""
    left = [set(each).difference(seen) for seen in [set(known)] for each in features]
    chosen: list[int] = []
    while len(chosen) < most and any(left):
        chosen.append(best := max(range(len(left)), key=lambda at: len(left[at])))
        left = [each - left[best] for each in left]
    return sorted(chosen)


def shrunk(
    space: InputSpace[Input], given: Input, holds: Callable[[Input], bool], runs: int
) -> Input:
    """The simplest input of the space that was found, in so many tries, to have the property."""
    candidates = space.simpler(given)
    for _ in range(runs):
        if (candidate := next(candidates, None)) is None:
            break
        if holds(candidate):
            given, candidates = candidate, space.simpler(candidate)
    return given
