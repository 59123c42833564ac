"""The class in numbers: the spread of scores, and how each case fared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from grader.batch.summary import FAILED, PASSED, Summary
from grader.records.report import Report

MAX_BINS = 24
# A case is suspect when at most this share passes, among enough students to tell.
SUSPECT_PASS_RATE = 0.2
SUSPECT_MIN_STUDENTS = 5


@dataclass(frozen=True)
class Bin:
    """The scores from `low` up to, but not including, `high`."""

    low: float
    high: float
    count: int


@dataclass(frozen=True)
class CaseRate:
    # Its position among the assignment's cases.
    position: int
    part: str
    name: str
    points: float
    visible: bool
    passed: int
    failed: int

    @property
    def judged(self) -> int:
        return self.passed + self.failed

    @property
    def rate(self) -> float | None:
        return self.passed / self.judged if self.judged else None

    @property
    def suspect(self) -> bool:
        """Nearly everyone fails it, so the case or the handout may be at fault."""
        enough = self.judged >= SUSPECT_MIN_STUDENTS
        return enough and self.passed <= SUSPECT_PASS_RATE * self.judged


def histogram(scores: Sequence[float], max_score: float) -> list[Bin]:
    """Bins of a round width, from zero to the one that holds the highest possible score."""
    top = max(max_score, *scores, 1)
    power = 10 ** math.floor(math.log10(top / MAX_BINS))
    width = next(step * power for step in (1, 2, 5, 10, 20) if top / (step * power) < MAX_BINS)

    def bin_of(score: float) -> int:
        return max(0, math.floor(round(score / width, 6)))

    counts = [0] * (bin_of(top) + 1)
    for score in scores:
        counts[bin_of(score)] += 1
    return [
        Bin(round(index * width, 6), round((index + 1) * width, 6), count)
        for index, count in enumerate(counts)
    ]


def case_rates(outline: Report, summaries: Sequence[Summary]) -> list[CaseRate]:
    """Among those whose work was built: a compile error says nothing about a case."""
    results = [summary.results for summary in summaries if summary.ran]
    cases = [(part, case) for part in outline.parts for case in part.cases]
    rates = []
    for position, (part, case) in enumerate(cases):
        letters = [result[position] for result in results]
        counts = letters.count(PASSED), letters.count(FAILED)
        name, visible = case.outcome.name, case.visibility == "visible"
        rates.append(CaseRate(position, part.name, name, case.max_score, visible, *counts))
    return rates
