"""Grading mutants, and remembering what became of each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from enum import Enum
from threading import Event
from typing import TypeVar

from grader.basics.storage import cached, digest
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.languages.source_records import Mutant
from grader.records.outcome import Outcome, Verdict
from grader.records.submission import Submission

Result = TypeVar("Result")
# Called with the stage's name, how many mutants it is done with, and how many it has.
OnProgress = Callable[[str, int, int], None]


class MutantStatus(Enum):
    NOT_BUILT = "not_built"
    SAME_CODE = "same_code"
    DUPLICATE = "duplicate"
    CAUGHT_BY_VISIBLE = "caught_by_visible"
    CAUGHT_BY_HIDDEN = "caught_by_hidden"
    NEEDS_REVIEW = "needs_review"
    SURVIVED = "survived"
    # A survivor that the author has marked.
    HARMLESS = "harmless"


class MutantGrader:
    """Tries mutants of one model solution. Whatever it learns is cached, so a run can resume."""

    def __init__(
        self, grader: Grader, model: Submission, jobs: int, on_progress: OnProgress
    ) -> None:
        self._grader = grader
        self._model = model
        self._jobs = jobs
        self._on_progress = on_progress
        self._scored = {case.name: case for case in grader.assignment.spec.cases if case.points > 0}
        self._stopping = Event()

    def statuses_of(self, mutants: Sequence[Mutant]) -> dict[Mutant, MutantStatus]:
        original = self._object_digest(None)
        self._require_full_marks()
        statuses: dict[Mutant, MutantStatus] = {}
        distinct: dict[str, Mutant] = {}
        for mutant, code in self._for_each("Building", self._object_digest, mutants).items():
            if not code:
                statuses[mutant] = MutantStatus.NOT_BUILT
            elif code == original:
                statuses[mutant] = MutantStatus.SAME_CODE
            elif distinct.setdefault(code, mutant) is not mutant:
                statuses[mutant] = MutantStatus.DUPLICATE
        statuses |= self._for_each("Grading", self._status, list(distinct.values()))
        return {mutant: statuses[mutant] for mutant in mutants}

    def _require_full_marks(self) -> None:
        if self._status(None) is not MutantStatus.SURVIVED:
            raise AssignmentError(
                "The model solution does not pass its own cases, so every mutant would seem to "
                "be caught. Run `grader validate` without --mutate to see which it fails."
            )

    def _for_each(
        self, stage: str, work: Callable[[Mutant], Result], mutants: Sequence[Mutant]
    ) -> dict[Mutant, Result]:
        self._on_progress(stage, 0, len(mutants))
        with ThreadPoolExecutor(self._jobs) as pool:
            try:
                futures = {mutant: pool.submit(work, mutant) for mutant in mutants}
                for done, future in enumerate(as_completed(futures.values()), 1):
                    future.result()
                    self._on_progress(stage, done, len(mutants))
            except BaseException:
                self._stopping.set()
                pool.shutdown(cancel_futures=True)
                raise
        return {mutant: future.result() for mutant, future in futures.items()}

    def _object_digest(self, mutant: Mutant | None) -> str:
        return self._remember("code", mutant, lambda work: self._grader.object_digest(work) or "")

    def _status(self, mutant: Mutant | None) -> MutantStatus:
        return MutantStatus(self._remember("status", mutant, lambda work: self._grade(work).value))

    def _remember(
        self, question: str, mutant: Mutant | None, ask: Callable[[Submission], str]
    ) -> str:
        changed = {mutant.file: mutant.text} if mutant else {}
        submission = replace(self._model, sources={**self._model.sources, **changed})

        def answer() -> bytes:
            found = ask(submission)
            # The interrupt may have hit the mutant's own process, and would pass for a crash.
            if self._stopping.is_set():
                raise KeyboardInterrupt
            return found.encode()

        key = digest(question, self._grader.fingerprint, submission.digest, *self._scored)
        return cached("mutants", key, answer).decode()

    def _grade(self, submission: Submission) -> MutantStatus:
        def examine(first_failure: bool) -> Outcome:
            return self._grader.examine(
                submission, overlap=False, feedback=False, first_failure=first_failure
            )

        outcome = examine(first_failure=True)
        status = self._read_status(outcome)
        unrun = self._scored.keys() - {case.name for case in outcome.cases}
        if unrun and status in (MutantStatus.SURVIVED, MutantStatus.NEEDS_REVIEW):
            # It stopped at something that costs no points.
            return self._read_status(examine(first_failure=False))
        return status

    def _read_status(self, outcome: Outcome) -> MutantStatus:
        if not outcome.built:
            return MutantStatus.NOT_BUILT
        scored = [case for case in outcome.cases if case.name in self._scored]
        failed = [self._scored[case.name] for case in scored if case.verdict.failed]
        if any(case.visible for case in failed):
            return MutantStatus.CAUGHT_BY_VISIBLE
        if failed:
            return MutantStatus.CAUGHT_BY_HIDDEN
        if any(case.verdict is Verdict.NEEDS_REVIEW for case in scored):
            return MutantStatus.NEEDS_REVIEW
        return MutantStatus.SURVIVED
