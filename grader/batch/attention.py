"""Everything in a graded class that needs a human."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from grader.batch.summary import Summary
from grader.gradebook.grade import Grade
from grader.intake.student import Student
from grader.records.report import Status


class Concern(Enum):
    """The most urgent first."""

    ERROR = "Error"
    REVIEW = "Needs review"
    FLAG = "Check"
    ZERO = "Zero"
    UNMATCHED = "Not on the roster"
    MISSING = "Missing"


_CONCERN_OF_STATUS = {
    Status.ERROR: Concern.ERROR,
    Status.NEEDS_REVIEW: Concern.REVIEW,
    Status.MISSING: Concern.MISSING,
}


@dataclass(frozen=True)
class Item:
    concern: Concern
    student: Student
    reason: str


def attention_queue(
    summaries: Sequence[Summary], grades: Sequence[Grade], unmatched_ids: Collection[str]
) -> list[Item]:
    items = [
        Item(concern, grade.student, reason)
        for summary, grade in zip(summaries, grades, strict=True)
        for concern, reason in _concerns(summary, grade, grade.student.id in unmatched_ids)
    ]
    return sorted(items, key=lambda item: list(Concern).index(item.concern))


def _concerns(summary: Summary, grade: Grade, unmatched: bool) -> Iterator[tuple[Concern, str]]:
    if grade.status is not Status.GRADED:
        yield _CONCERN_OF_STATUS[grade.status], grade.entry.reason
    elif grade.score == 0 and grade.override is None:
        yield Concern.ZERO, summary.zero_reason
    for flag in grade.flags:
        yield Concern.FLAG, flag
    if unmatched:
        yield Concern.UNMATCHED, "This upload matches no row of the roster."
