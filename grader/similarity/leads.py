"""Which pairs stand out from their class enough for a person to read them."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt
from statistics import median

from grader.basics.text import count_of
from grader.similarity.comparison import ClassComparison, ScoredPair

# Below either of these, in the median submission, independent solutions often coincide.
MIN_STATEMENTS = 20
MIN_UNCOMMON_WEIGHT = 45
# If a quarter of the class has this much, the task is long, however alike the rest are.
WEIGHT_OF_A_LONG_PROGRAM = 120
# With fewer statements beyond the starter, a submission says nothing about the task's length.
MIN_STATEMENTS_OF_AN_ATTEMPT = 3
# About six statements that nobody else wrote.
MIN_EVIDENCE = 30
LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.5, 0.85
# A smaller class cannot show what chance looks like, so figures from larger ones stand in.
MIN_CLASS_FOR_CHANCE = 8
CHANCE_IN_A_SMALL_CLASS, CHANCE_BETWEEN_TWO = 0.35, 0.6


@dataclass(frozen=True)
class Leads:
    # Why likeness means nothing in this class, if that is so. There are no pairs then.
    withheld: str
    threshold: float
    pairs: tuple[ScoredPair, ...]
    # Three or more source sets that leads connect, the largest cluster first.
    clusters: tuple[tuple[int, ...], ...]


def find_leads(comparison: ClassComparison) -> Leads:
    statements = comparison.own_statements[: comparison.class_size]
    attempts = [i for i, count in enumerate(statements) if count >= MIN_STATEMENTS_OF_AN_ATTEMPT]
    length = int(median([statements[i] for i in attempts] or [0]))
    weights = sorted(float(comparison.structure.totals[i]) for i in attempts) or [0]
    if withheld := _why_withheld(length, weights):
        return Leads(withheld, 1, (), ())
    # The less uncommon code a program has, the further chance carries its scores.
    threshold = _chance_score(comparison, attempts) + 0.1 + 3 / sqrt(1 + median(weights))
    threshold = round(min(max(threshold, LOWEST_THRESHOLD), HIGHEST_THRESHOLD), 2)
    pairs = [p for p in comparison.pairs if p.score >= threshold and p.evidence >= MIN_EVIDENCE]
    return Leads("", threshold, tuple(pairs), _clusters(pairs))


def _why_withheld(statements: int, weights: list[float]) -> str:
    if statements < MIN_STATEMENTS:
        return (
            "The task is too short for likeness to mean anything: a typical submission has "
            f"{count_of(statements, 'statement')} of its own, and it takes {MIN_STATEMENTS}."
        )
    upper_quartile = weights[len(weights) * 3 // 4]
    if median(weights) < MIN_UNCOMMON_WEIGHT and upper_quartile < WEIGHT_OF_A_LONG_PROGRAM:
        return (
            "Without the code that most of the class has, a typical submission is too short for "
            "likeness to mean anything. The task may leave little choice, or most may have drawn "
            "on one source."
        )
    return ""


def _chance_score(comparison: ClassComparison, attempts: list[int]) -> float:
    """A typical student's third-highest score, which copying in twos and threes does not raise."""
    if len(comparison.sets) <= 2:
        return CHANCE_BETWEEN_TWO
    if len(attempts) < MIN_CLASS_FOR_CHANCE:
        return CHANCE_IN_A_SMALL_CLASS
    return median(float(comparison.nearest[i, 2]) for i in attempts)


def _clusters(pairs: list[ScoredPair]) -> tuple[tuple[int, ...], ...]:
    cluster_of: dict[int, set[int]] = {}
    for pair in pairs:
        ends = (cluster_of.setdefault(place, {place}) for place in (pair.a, pair.b))
        smaller, larger = sorted(ends, key=len)
        if smaller is not larger:
            larger |= smaller
            cluster_of.update(dict.fromkeys(smaller, larger))
    sizes = Counter(min(members) for members in cluster_of.values())
    return tuple(
        tuple(sorted(cluster_of[first])) for first, size in sizes.most_common() if size > 2
    )
