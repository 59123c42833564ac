"""What the gradebook keeps of one student's report."""

from dataclasses import dataclass

from grader.intake.student import Student
from grader.records.outcome import Verdict
from grader.records.report import Report, Status


@dataclass(frozen=True)
class OpenCase:
    """A case that was not passed, on which a marker may rule."""

    name: str
    # What it cost.
    points: float
    # It needs review, or was not run.
    undecided: bool
    # It lost points on inputs that are a guess, which nobody has confirmed.
    unconfirmed: bool = False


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
    open_cases: tuple[OpenCase, ...] = ()
    # The points of the cases less any penalty, before that is stopped at zero.
    net_points: float = 0
    # A penalty takes the whole score, whatever the cases give.
    forfeited: bool = False


def entry_of(student: Student, report: Report, submission_digest: str) -> Entry:
    """`report` is the full one, with its hidden cases."""
    graded = report.status is Status.GRADED
    ran = any(case.outcome.verdict is not Verdict.NOT_RUN for case in report.cases)
    penalty = report.penalty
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
        open_cases=tuple(
            OpenCase(
                case.outcome.name,
                round(case.max_score - case.score, 6),
                undecided=not case.outcome.verdict.failed,
                unconfirmed=case.unconfirmed,
            )
            for case in report.cases
            if ran and case.outcome.verdict is not Verdict.PASSED
        ),
        net_points=report.score_before_penalty - ((penalty.points or 0) if penalty else 0),
        forfeited=penalty is not None and penalty.points is None,
    )
