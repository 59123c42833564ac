"""One student's grade: the autograded score, the marks and lateness, put together."""

from dataclasses import dataclass, field, replace

from grader.basics.text import format_points, printable
from grader.gradebook.entry import Entry
from grader.gradebook.lateness import Lateness, LatePolicy, lateness_of
from grader.gradebook.marks import MARKS_FILE
from grader.gradebook.marks_records import (
    Adjustment,
    AppliedItem,
    CaseRuling,
    LineComment,
    Mark,
    notice_key,
)
from grader.intake.student import Student
from grader.records.report import Status

UNMARKED = "The manual points are not marked."
OUTDATED = (
    "The submission changed after it was marked. Check the marks, then keep them in `grader mark` "
    f"or, for those typed in {MARKS_FILE}, empty the version cell."
)
SET_ASIDE = "Set aside by a marker: this upload is nobody's grade."
_STATUS_WORDS = {
    Status.NEEDS_REVIEW: "Needs review",
    Status.MISSING: "Missing",
    Status.ERROR: "Error, not the student's fault",
}


@dataclass(frozen=True)
class Grade:
    entry: Entry
    # GRADED once an override, or a ruling on each undecided case, has settled it.
    status: Status
    # The autograded score with any rulings, or its override. None unless the status is GRADED.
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
    # Why this upload is nobody's grade. It then has no total and no holds.
    set_aside: str = ""
    lateness: Lateness = field(default_factory=Lateness)
    # The `notice_key` of each notice that a marker has read and dismissed, in order.
    dismissed: tuple[str, ...] = ()
    # The cases with guessed inputs that cost points, and wait for a ruling.
    unconfirmed: tuple[str, ...] = ()

    @property
    def student(self) -> Student:
        return self.entry.student

    @property
    def adjustment(self) -> float:
        return round(sum(each.points for each in self.adjustments), 6)

    @property
    def max_score(self) -> float:
        return self.entry.max_score

    @property
    def max_total(self) -> float:
        return self.max_score + self.max_manual

    def has_dismissed(self, notice: str) -> bool:
        return notice_key(notice) in self.dismissed


def grade_of(entry: Entry, mark: Mark, manual_points: float, policy: LatePolicy) -> Grade:
    student = entry.student
    # An override or a ruling on other work than this settles nothing.
    override = None if mark.outdated else mark.override
    rulings = () if mark.outdated or override is not None else mark.rulings
    score = _ruled_score(entry, rulings) if override is None else override
    status = entry.status if score is None else Status.GRADED
    lateness = lateness_of(student, policy, mark.days_late)
    unmarked = manual_points > 0 and mark.manual is None and status is not Status.MISSING

    doubts = [*mark.faults, *([OUTDATED] if mark.outdated else [])]
    unconfirmed = []
    if override is None:
        doubts += () if mark.upload_counts else student.doubts
        ruled = {ruling.case for ruling in rulings}
        unconfirmed = [c.name for c in entry.open_cases if c.unconfirmed and c.name not in ruled]
    holds = [
        *doubts,
        *(f'It lost points on "{name}", whose inputs are a guess.' for name in unconfirmed),
    ]
    if status is not Status.GRADED:
        holds.insert(0, f"{_STATUS_WORDS[status]}: {entry.reason}")
    if entry.unchecked_points and override is None and not _all_decided(entry, rulings):
        holds.append(
            f"{format_points(entry.unchecked_points)} points were not checked. "
            + " ".join(entry.provisional)
        )
    if unmarked and not mark.faults:
        holds.append(UNMARKED)
    if lateness.unknown:
        holds.append(lateness.flag)
    remarks = map(printable, filter(None, (*mark.flags, lateness.flag)))
    remarks_left = [r for r in remarks if r in holds or notice_key(r) not in mark.dismissed]

    earned = (score or 0) + (mark.manual or 0)
    penalty = round(earned * lateness.share_lost, 2) if score is not None else 0
    total = earned - penalty + sum(each.points for each in mark.adjustments)
    grade = Grade(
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
        total=None if holds else max(0, round(total, 6)),
        unmarked=unmarked,
        holds=tuple(printable(hold.strip()) for hold in holds),
        flags=(*map(printable, doubts), *remarks_left),
        rubric=mark.rubric,
        line_comments=mark.line_comments,
        rulings=rulings,
        adjustments=tuple(replace(a, reason=printable(a.reason)) for a in mark.adjustments),
        lateness=lateness,
        dismissed=tuple(sorted(mark.dismissed)),
        unconfirmed=tuple(unconfirmed),
    )
    set_aside = SET_ASIDE if mark.upload_counts is False and not mark.faults else ""
    if set_aside or student.excused:
        return replace(
            grade,
            total=None,
            unmarked=False,
            holds=(),
            flags=(),
            unconfirmed=(),
            set_aside=set_aside,
        )
    return grade


def _ruled_score(entry: Entry, rulings: tuple[CaseRuling, ...]) -> float | None:
    if not rulings:
        return entry.score
    reviewed = entry.status is Status.NEEDS_REVIEW and _all_decided(entry, rulings)
    if entry.status is not Status.GRADED and not reviewed:
        return None
    points = entry.net_points + sum(ruling.points for ruling in rulings)
    return 0 if entry.forfeited else max(0, round(points, 6))


def _all_decided(entry: Entry, rulings: tuple[CaseRuling, ...]) -> bool:
    """Whether cases were left undecided, and each has a ruling."""
    undecided = {case.name for case in entry.open_cases if case.undecided}
    return bool(undecided) and undecided <= {ruling.case for ruling in rulings}
