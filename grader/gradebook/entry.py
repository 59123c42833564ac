"""What the gradebook keeps of one student's report."""

from dataclasses import dataclass

from grader.intake.student import Student
from grader.records.report import Report, Status


@dataclass(frozen=True)
class Entry:
    student: Student
    submission_digest: str
    status: Status
    # Why the status is not GRADED.
    reason: str
    # None unless the status is GRADED.
    score: float | None
    max_score: float
    extra_credit: float = 0
    provisional: tuple[str, ...] = ()
    unchecked_points: float = 0
    # Why the total must wait, whatever the status. Only an override lifts these.
    holds: tuple[str, ...] = ()


def entry_of(student: Student, report: Report, submission_digest: str) -> Entry:
    """`report` is the full one, with its hidden cases."""
    graded = report.status is Status.GRADED
    return Entry(
        student=student,
        submission_digest=submission_digest,
        status=report.status,
        reason=report.status_reason,
        score=report.score if graded else None,
        max_score=report.max_score,
        extra_credit=sum(part.max_score for part in report.parts if part.extra_credit),
        provisional=report.provisional,
        unchecked_points=report.unchecked_points if graded else 0,
    )
