"""Everything in a graded class that needs a human."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from grader.batch.summary import Summary
from grader.gradebook.grade import Grade
from grader.intake.student import Student
from grader.records.report import Status

CONFIRM_REMEDY = (
    "If your handout allows such an input, set `guesses_confirmed: true` in assignment.yaml, or "
    "delete that case's `guessed: true`. If not, narrow its ranges. Then run `grader regrade`."
)


class Concern(Enum):
    """The most urgent first."""

    ERROR = "Error"
    REVIEW = "Needs review"
    UNCONFIRMED = "Guessed case"
    FLAG = "Check"
    ZERO = "Zero"
    UNMATCHED = "Not on the roster"
    MISSING = "Missing"


# These hold no total, so a marker who has read one may take it out of the queue.
_DISMISSIBLE = (Concern.ZERO, Concern.MISSING, Concern.UNMATCHED)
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


@dataclass(frozen=True)
class UnconfirmedCase:
    """A case of guessed inputs that cost points, for which totals wait."""

    name: str
    smallest_input: str
    # Positions in the class list.
    members: tuple[int, ...]


def unconfirmed_cases(
    summaries: Sequence[Summary], grades: Sequence[Grade]
) -> list[UnconfirmedCase]:
    """Those that hit the most students first."""
    inputs: dict[str, dict[int, str]] = defaultdict(dict)
    for position, (summary, grade) in enumerate(zip(summaries, grades, strict=True)):
        for name, given in summary.unconfirmed:
            if name in grade.unconfirmed:
                inputs[name][position] = given
    cases = (
        UnconfirmedCase(name, min(filter(None, of.values()), key=len, default=""), tuple(of))
        for name, of in inputs.items()
    )
    return sorted(cases, key=lambda case: -len(case.members))


def attention_queue(
    summaries: Sequence[Summary], grades: Sequence[Grade], unmatched_ids: Collection[str]
) -> list[Item]:
    items = [
        Item(concern, grade.student, reason)
        for summary, grade in zip(summaries, grades, strict=True)
        for concern, reason in _concerns(summary, grade, grade.student.id in unmatched_ids)
        if concern not in _DISMISSIBLE or not grade.has_dismissed(reason)
    ]
    return sorted(items, key=lambda item: list(Concern).index(item.concern))


def _concerns(summary: Summary, grade: Grade, unmatched: bool) -> Iterator[tuple[Concern, str]]:
    if grade.set_aside or grade.student.excused:
        return
    if grade.status is not Status.GRADED:
        yield _CONCERN_OF_STATUS[grade.status], grade.entry.reason
    elif grade.score == 0 and grade.override is None:
        yield Concern.ZERO, summary.zero_reason
    for name in grade.unconfirmed:
        yield Concern.UNCONFIRMED, f'It lost points on "{name}", whose inputs are a guess.'
    for flag in grade.flags:
        yield Concern.FLAG, flag
    if unmatched:
        yield Concern.UNMATCHED, "This upload matches no row of the roster."
