"""Who is in the class, and the distinct submissions among them."""

from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.model import Assignment
from grader.batch.scorer import StudentSubmission
from grader.errors import UsageError
from grader.gradebook.enrolment import enrol
from grader.gradebook.roster import Roster
from grader.intake.download import open_class
from grader.records.submission import Submission


@dataclass(frozen=True)
class ClassList:
    layout: str
    # For staff, about the download as a whole.
    notes: tuple[str, ...]
    works: tuple[StudentSubmission, ...]
    unmatched_ids: frozenset[str]
    # By digest, without anything that is one student's own: identical work runs once.
    submissions: dict[str, Submission]


def read_class(assignment: Assignment, source: Path, out: Path, roster: Roster | None) -> ClassList:
    _check_apart(source.resolve(), out.resolve())
    works = []
    submissions: dict[str, Submission] = {}
    with open_class(assignment, source, skip=out) as download:
        enrolled = enrol(download.students, roster)
        for student in enrolled.students:
            submission = download.submission(student)
            digest = submission.digest
            works.append(StudentSubmission(student, digest, submission.notes, submission.problem))
            if submission.problem is None:
                submissions.setdefault(digest, replace(submission, notes=(), origins={}))
        return ClassList(
            layout=download.layout,
            notes=(*download.notes, *enrolled.notes),
            works=_without_idle_doubts(works),
            unmatched_ids=frozenset(student.id for student in enrolled.unmatched),
            submissions=submissions,
        )


def _without_idle_doubts(works: list[StudentSubmission]) -> tuple[StudentSubmission, ...]:
    """Between two uploads with the same code and the same time, there is nothing to choose."""
    facts = {work.student.id: (work.digest, work.student.submitted_at) for work in works}
    return tuple(
        replace(work, student=replace(work.student, doubts=(), rivals=()))
        if work.problem is None
        and {facts[rival] for rival in work.student.rivals} == {facts[work.student.id]}
        else work
        for work in works
    )


def _check_apart(source: Path, out: Path) -> None:
    if source == out or any(source.is_relative_to(out / name) for name in ("students", "staff")):
        raise UsageError(
            "The submissions lie where the results would be written. "
            "Choose another folder for --out."
        )
