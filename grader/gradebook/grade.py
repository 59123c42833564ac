"""One student's grade: the autograded score, the marks and lateness, put together."""

from dataclasses import dataclass

from grader.basics.text import format_points, printable
from grader.gradebook.entry import Entry
from grader.gradebook.lateness import LatePolicy, lateness_of
from grader.gradebook.marks import MARKS_FILE, Mark
from grader.gradebook.marks_records import Adjustment, AppliedItem, CaseRuling, LineComment
from grader.intake.student import Student
from grader.records.report import Status

UNMARKED = "The manual points are not marked."
OUTDATED = (
    "The submission changed after it was marked. Check the marks, then empty the version cell "
    f"in {MARKS_FILE}."
)
_STATUS_WORDS = {
    Status.NEEDS_REVIEW: "Needs review",
    Status.MISSING: "Missing",
    Status.ERROR: "Error, not the student's fault",
}


@dataclass(frozen=True)
class Grade:
    entry: Entry
    # GRADED once an override has settled it.
    status: Status
    # The autograded score, or its override. None unless the status is GRADED.
    score: float | None
    manual: float | None
    max_manual: float
    comment: str
    override: float | None
    override_reason: str
    days_late: int | None
    late_penalty: float
    # None while anything in `holds` stands.
    total: float | None
    unmarked: bool
    holds: tuple[str, ...]
    # What a human should see, beyond the status and `unmarked`.
    flags: tuple[str, ...]
    # What gave `manual`. Empty when the points were typed as a number.
    rubric: tuple[AppliedItem, ...] = ()
    line_comments: tuple[LineComment, ...] = ()
    # Already part of `score`.
    rulings: tuple[CaseRuling, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    # The id of the entry whose report and sources are graded, if it is not the student's own.
    chosen_upload: str = ""
    # Why this upload is nobody's grade. It then has no total and no holds.
    set_aside: str = ""

    @property
    def student(self) -> Student:
        return self.entry.student

    @property
    def work_id(self) -> str:
        """The id under which the batch keeps the report and the sources that are graded."""
        return self.chosen_upload or self.student.id

    @property
    def adjustment(self) -> float:
        return round(sum(each.points for each in self.adjustments), 6)

    @property
    def max_score(self) -> float:
        return self.entry.max_score

    @property
    def max_total(self) -> float:
        return self.max_score + self.max_manual


def grade_of(entry: Entry, mark: Mark, manual_points: float, policy: LatePolicy) -> Grade:
    has_points = mark.manual is not None or mark.override is not None
    outdated = mark.outdated and (has_points or mark.days_late is not None)
    # An override of other work than this settles nothing.
    override = None if outdated else mark.override
    status = entry.status if override is None else Status.GRADED
    score = entry.score if override is None else override
    lateness = lateness_of(entry.student, policy, mark.days_late)
    unmarked = manual_points > 0 and mark.manual is None and status is not Status.MISSING

    doubts = [*mark.faults, *([OUTDATED] if outdated else [])]
    holds = list(doubts)
    if status is not Status.GRADED:
        holds.insert(0, f"{_STATUS_WORDS[status]}: {entry.reason}")
    if entry.unchecked_points and override is None:
        holds.append(
            f"{format_points(entry.unchecked_points)} points were not checked. "
            + " ".join(entry.provisional)
        )
    if unmarked and not mark.faults:
        holds.append(UNMARKED)
    if lateness.unknown:
        holds.append(lateness.flag)

    earned = (score or 0) + (mark.manual or 0)
    penalty = round(earned * lateness.share_lost, 2) if score is not None else 0
    return Grade(
        entry=entry,
        status=status,
        score=score,
        manual=mark.manual,
        max_manual=manual_points,
        comment=printable(mark.comment),
        override=override,
        override_reason=printable(mark.reason) if override is not None else "",
        days_late=lateness.days,
        late_penalty=penalty,
        total=None if holds else max(0, round(earned - penalty, 6)),
        unmarked=unmarked,
        holds=tuple(printable(hold.strip()) for hold in holds),
        flags=tuple(printable(flag) for flag in (*doubts, lateness.flag) if flag),
    )
