"""Scoring the pairs of a class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.batch.progress import Meter
from grader.similarity.features import Fingerprint, fingerprint_of
from grader.similarity.index import FeatureIndex, Floats
from grader.similarity.source_set import SourceSet, Starter

# In a class or an archive of up to this size, every pair is kept.
MAX_SIZE_FOR_ALL_PAIRS = 300
NEAREST_KEPT = 20
SCORE_STEPS = 1000
# Added to each denominator, so that having all of very little in common is not a high score.
STRUCTURE_PRIOR, SPELLING_PRIOR = 6, 3
# Shared names and comments can close at most this much of the gap to a score of 1.
SPELLING_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class ScoredPair:
    # Places in the list of source sets, with `a < b`. Only `b` can be archived.
    a: int
    b: int
    score: float
    # The weight of the structure that they share.
    evidence: float


class ClassComparison:
    """`sets` are those of the class, then those of the archives."""

    def __init__(self, sets: Sequence[SourceSet], starter: Starter, meter: Meter) -> None:
        self.sets = sets
        self.starter = starter
        self.class_size = sum(not each.archived for each in sets)
        self.files_with_syntax_errors: list[list[str]] = []
        prints = []
        for each in sets:
            form = starter.normal_form(each)
            self.files_with_syntax_errors.append(form.files_with_syntax_errors)
            prints.append(fingerprint_of(form))
            meter.advance()
            meter.refresh()
        self.given = given = _starter_fingerprint(starter)
        self.own_statements = [
            int(np.isin(p.statements, given.statements, invert=True).sum()) for p in prints
        ]
        self.structure = FeatureIndex(
            [p.structure for p in prints], self.class_size, given.structure
        )
        self.spelling = FeatureIndex([p.spelling for p in prints], self.class_size, given.spelling)
        self._partners = _partners(sets)
        # How many pairs of the class have each score, in `SCORE_STEPS` steps.
        self.histogram = np.zeros(SCORE_STEPS, np.int64)
        # Each student's three highest scores within the class, the highest first.
        self.nearest = np.zeros((self.class_size, 3))
        # The highest score first.
        self.pairs: list[ScoredPair] = []

    def score_pairs(self, meter: Meter) -> None:
        kept: dict[tuple[int, int], ScoredPair] = {}
        for a in range(self.class_size):
            kept.update(((pair.a, pair.b), pair) for pair in self._pairs_of(a))
            meter.advance()
            meter.refresh()
        self.pairs = sorted(kept.values(), key=lambda pair: (-pair.score, pair.a, pair.b))

    @property
    def class_pairs(self) -> int:
        return int(self.histogram.sum())

    def pairs_at_or_above(self, pair: ScoredPair) -> int:
        """How many other pairs of the class score as high, to the nearest step."""
        itself = pair.b < self.class_size
        return (
            int(self.histogram[min(int(pair.score * SCORE_STEPS), SCORE_STEPS - 1) :].sum())
            - itself
        )

    def median_score(self) -> float:
        running = np.cumsum(self.histogram)
        return float(np.searchsorted(running, running[-1] / 2) / SCORE_STEPS)

    def _pairs_of(self, a: int) -> Iterator[ScoredPair]:
        evidence = self.structure.shared_with(a)
        structure = _containment(evidence, self.structure.totals, a, STRUCTURE_PRIOR)
        spelling = _containment(
            self.spelling.shared_with(a), self.spelling.totals, a, SPELLING_PRIOR
        )
        scores = np.round(structure + (1 - structure) * SPELLING_SHARE * spelling, 4)
        is_pair = np.ones(len(self.sets), bool)
        is_pair[[a, *self._partners[a]]] = False
        others = np.flatnonzero(is_pair)
        classmates, archived = others[others < self.class_size], others[others >= self.class_size]
        steps = (scores[classmates[classmates > a]] * SCORE_STEPS).astype(int)
        self.histogram += np.bincount(steps.clip(max=SCORE_STEPS - 1), minlength=SCORE_STEPS)
        highest = np.sort(scores[classmates])[::-1][:3]
        self.nearest[a, : len(highest)] = highest
        for places in (classmates, archived):
            if max(self.class_size, len(places)) > MAX_SIZE_FOR_ALL_PAIRS:
                places = places[np.argsort(-scores[places], kind="stable")[:NEAREST_KEPT]]
            for b, score, shared in zip(
                places.tolist(), scores[places].tolist(), evidence[places].tolist(), strict=True
            ):
                yield ScoredPair(min(a, b), max(a, b), score, shared)


def _partners(sets: Sequence[SourceSet]) -> list[set[int]]:
    """Both ways round: one who handed in again alone is named only by the others."""
    place_of = {id_: place for place, each in enumerate(sets) for id_ in each.ids}
    partners: list[set[int]] = [set() for _ in sets]
    for place, each in enumerate(sets):
        for other in (place_of[id_] for id_ in each.partners if id_ in place_of):
            partners[place].add(other)
            partners[other].add(place)
    return partners


def _containment(shared: Floats, totals: Floats, a: int, prior: float) -> Floats:
    """The share of the smaller one that is in the other. Adding code to a copy cannot lower it."""
    shares: Floats = shared / (np.minimum(totals, totals[a]) + prior)
    return shares


def _starter_fingerprint(starter: Starter) -> Fingerprint:
    """With and without its dead code, which a student's own code may bring to life."""
    live, whole = fingerprint_of(starter.form), fingerprint_of(starter.form, keep_dead=True)
    return Fingerprint(
        np.union1d(live.structure, whole.structure),
        whole.spelling,
        np.union1d(live.statements, whole.statements),
    )
