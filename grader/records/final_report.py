"""A report together with the grade that staff made of it."""

from dataclasses import dataclass

from grader.records.report import Report


@dataclass(frozen=True)
class TotalLine:
    """One term of a total, such as the autograded score, a rubric item or a late penalty."""

    label: str
    # None for a line that only explains, or whose points are not known yet.
    points: float | None
    out_of: float | None = None
    detail: str = ""
    # Shown with its sign, because it adds to the lines above or takes from them.
    signed: bool = False
    # The case that the line is about, which the student may not be allowed to see.
    case: str = ""
    # What makes up `points`, such as the rubric's items.
    items: tuple["TotalLine", ...] = ()


@dataclass(frozen=True)
class SourceComment:
    """A marker's comment on a line of the student's source."""

    file: str
    # None when the submission no longer has the line.
    line: int | None
    text: str


@dataclass(frozen=True)
class FinalGrade:
    """What a page says of the grade. The points of `lines` add up to `total`."""

    # None while the total waits for a person.
    total: float | None
    max_total: float
    lines: tuple[TotalLine, ...] = ()
    comment: str = ""
    line_comments: tuple[SourceComment, ...] = ()
    # Why there will be no total, as for excused work.
    remark: str = ""
    # Days late and late days left, in a sentence or two.
    lateness: str = ""
    # For staff only: why the total waits, and why the student is in "Needs a human".
    concerns: tuple[str, ...] = ()


@dataclass(frozen=True)
class FinalReport:
    report: Report
    grade: FinalGrade
