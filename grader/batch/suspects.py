"""What a batch adds to suspect lines: the classmates' code, and a search after the scores."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from grader.assignment.spec import AssignmentSpec
from grader.batch.store import OutcomeStore, pack, unpack
from grader.languages.registry import language_for
from grader.records.outcome import Outcome, Verdict

if TYPE_CHECKING:
    from grader.feedback.locating.models import Outline

# So that the time for each student, and the memory, do not grow with the class.
MAX_CLASSMATES = 100
MAX_LOOKED_AT = 400


class Classmates:
    """Those of a class who pass every visible case. Their code is read when first needed."""

    def __init__(self, spec: AssignmentSpec, store: OutcomeStore, digests: Iterable[str]) -> None:
        self._spec = spec
        self._store = store
        self._digests = sorted(set(digests))[:MAX_LOOKED_AT]

    def compared(self, outcome: Outcome) -> Outcome:
        if len(outcome.suspects) < 2:
            return outcome
        from grader.feedback.locating.classmates import reranked

        suspects = reranked(outcome.suspects, self._outline(outcome), self._outlines)
        return replace(outcome, suspects=suspects)

    @cached_property
    def _outlines(self) -> list["Outline"]:
        visible = {case.name for case in self._spec.cases if case.visible}
        right = (
            outcome
            for outcome in map(unpack, map(self._store.read, self._digests))
            if outcome.cases
            and all(c.verdict is Verdict.PASSED for c in outcome.cases if c.name in visible)
        )
        return list(map(self._outline, islice(right, MAX_CLASSMATES)))

    def _outline(self, outcome: Outcome) -> "Outline":
        from grader.feedback.locating.models import Outline

        return Outline(language_for(self._spec), {each.name: each.text for each in outcome.sources})


class SuspectStore:
    """Takes outcomes as a store does, but keeps only their suspect lines. No verdict changes."""

    def __init__(self, store: OutcomeStore) -> None:
        self._store = store

    def awaits(self, key: str) -> bool:
        return self._store.holds(key, mentioning=b'"unlocated":true')

    def write(self, key: str, packed: bytes) -> None:
        scored, found = unpack(self._store.read(key)), unpack(packed)
        self._store.write(key, pack(replace(scored, suspects=found.suspects, unlocated=False)))

    def forget(self, key: str) -> None:
        """The scored outcome stays, whatever becomes of the search."""
