"""A gradebook's Grade, put as the lines that a student's final report shows."""

from collections.abc import Iterator

from grader.basics.text import count_of, format_points
from grader.gradebook.grade import Grade
from grader.records.final_report import FinalGrade, TotalLine


def final_grade(grade: Grade, concerns: tuple[str, ...] = ()) -> FinalGrade:
    return FinalGrade(
        total=grade.total,
        max_total=grade.max_total,
        lines=tuple(_lines(grade)),
        comment=grade.comment,
        overridden=grade.override is not None,
        lateness=f"{count_of(grade.days_late, 'day')} late." if grade.days_late else "",
        concerns=concerns,
    )


def _lines(grade: Grade) -> Iterator[TotalLine]:
    if grade.override is None:
        yield TotalLine("Autograded", grade.score, grade.max_score)
    else:
        was = grade.entry.score
        label = "Set by staff" + ("" if was is None else f", in place of {format_points(was)}")
        yield TotalLine(label, grade.score, grade.max_score, grade.override_reason)
    if grade.max_manual:
        yield TotalLine("Marked by hand", grade.manual, grade.max_manual)
    if grade.late_penalty:
        yield TotalLine("Late penalty", -grade.late_penalty, signed=True)
