"""The second step of a run: scoring each student's outcome, and storing the report."""

import os
from dataclasses import dataclass, replace

from grader.assignment.model import Assignment
from grader.batch.record import ReportStore
from grader.batch.store import OutcomeStore, unpack
from grader.batch.summary import Summary, summarise
from grader.batch.suspects import Classmates
from grader.gradebook.book import entry_of
from grader.intake.student import Student
from grader.records.outcome import Outcome, Problem
from grader.records.report import Report
from grader.scoring import for_the_record, score


@dataclass(frozen=True)
class StudentSubmission:
    """What intake knows of one student's work. The sources are in the stored outcome."""

    student: Student
    digest: str
    notes: tuple[str, ...]
    # Why there is no stored outcome.
    problem: Problem | None


class Scorer:
    """Called with a StudentSubmission, it stores that student's report and summarises it."""

    def __init__(
        self, assignment: Assignment, outcomes: OutcomeStore, reports: ReportStore, blank: Outcome
    ) -> None:
        """`blank` holds the seed and the toolchain, for work that was never run."""
        self._assignment = assignment
        self._outcomes = outcomes
        self._reports = reports
        self._blank = blank
        self._command = os.environ.get("GRADER_COMMAND")
        self.classmates = Classmates(assignment.spec, outcomes, ())

    def __call__(self, work: StudentSubmission) -> Summary:
        if work.problem is not None:
            outcome = replace(self._blank, problem=work.problem)
        else:
            outcome = self.classmates.compared(unpack(self._outcomes.read(work.digest)))
        report = self._scored(replace(outcome, notes=work.notes + outcome.notes))
        entry = entry_of(work.student, report, work.digest)
        return summarise(report, entry, self._reports.add(report))

    @property
    def outline(self) -> Report:
        return self._scored(replace(self._blank, problem=Problem("missing", "")))

    def _scored(self, outcome: Outcome) -> Report:
        return for_the_record(score(self._assignment, outcome, self._command))
