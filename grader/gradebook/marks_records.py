"""The parts of a grade that staff decide. All text is as typed, and not escaped for any format."""

from dataclasses import dataclass

from grader.basics.storage import digest


@dataclass(frozen=True)
class AppliedItem:
    """A rubric item that a student was given."""

    id: str
    section: str
    text: str
    # Negative for a deduction.
    points: float
    # Who applied it. Markers' names are for staff only.
    marker: str = ""


@dataclass(frozen=True)
class LineComment:
    id: str
    file: str
    # None when the submission has changed, and no longer has the line.
    line: int | None
    text: str
    # The line as the marker saw it.
    code: str = ""
    marker: str = ""


@dataclass(frozen=True)
class Adjustment:
    """Points added to the total, or taken from it, after any late penalty."""

    id: str
    points: float
    reason: str
    marker: str = ""


@dataclass(frozen=True)
class CaseRuling:
    """A marker's decision on one student's case: waived, or confirmed as failed."""

    # The name of a case that the student may not be allowed to see.
    case: str
    waived: bool
    # What the ruling gives back.
    points: float
    reason: str
    marker: str = ""


@dataclass(frozen=True)
class Mark:
    """All that staff have decided about one student, on the marking page or in marks.csv."""

    manual: float | None = None
    rubric: tuple[AppliedItem, ...] = ()
    comment: str = ""
    line_comments: tuple[LineComment, ...] = ()
    override: float | None = None
    reason: str = ""
    rulings: tuple[CaseRuling, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    days_late: int | None = None
    # Whether this upload is the student's, where that was in doubt. None until someone says.
    upload_counts: bool | None = None
    # The submission is not the one that was marked.
    outdated: bool = False
    # What holds the total: a bad cell, or two markers who disagree.
    faults: tuple[str, ...] = ()
    # What staff should see, and holds nothing.
    flags: tuple[str, ...] = ()
    # The `notice_key` of each notice that a marker has read and dismissed.
    dismissed: frozenset[str] = frozenset()


def notice_key(notice: str) -> str:
    return digest(notice)[:12]
