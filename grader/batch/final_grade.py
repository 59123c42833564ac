"""A gradebook's Grade, put as the lines that a final report shows. Markers' names stay out."""

from collections.abc import Iterator

from grader.basics.text import format_points
from grader.gradebook.grade import Grade
from grader.records.final_report import FinalGrade, SourceComment, TotalLine


def final_grade(grade: Grade, concerns: tuple[str, ...] = ()) -> FinalGrade:
    if grade.set_aside or grade.student.excused:
        remark = "This upload is not the one that counts." if grade.set_aside else "Excused."
        return FinalGrade(None, grade.max_total, remark=remark)
    return FinalGrade(
        total=grade.total,
        max_total=grade.max_total,
        lines=(*_autograded_lines(grade), *_further_lines(grade)),
        comment=grade.comment,
        line_comments=tuple(SourceComment(c.file, c.line, c.text) for c in grade.line_comments),
        lateness=grade.lateness.summary,
        concerns=concerns,
    )


def _autograded_lines(grade: Grade) -> Iterator[TotalLine]:
    if grade.override is not None:
        own = grade.entry.score
        label = "Set by staff"
        if own is not None:
            label += f", in place of the autograder's {format_points(own)}"
        yield TotalLine(label, grade.score, grade.max_score, grade.override_reason)
        return
    items = tuple(
        TotalLine(
            "Waived" if ruling.waived else "Confirmed by staff as failed",
            ruling.points if ruling.waived else None,
            detail=ruling.reason,
            signed=True,
            case=ruling.case,
        )
        for ruling in grade.rulings
    )
    label = "Autograded, with staff's rulings" if items else "Autograded"
    yield TotalLine(label, grade.score, grade.max_score, items=items)


def _further_lines(grade: Grade) -> Iterator[TotalLine]:
    if grade.max_manual:
        items = tuple(
            TotalLine(f"{item.section}: {item.text}".removeprefix(": "), item.points, signed=True)
            for item in grade.rubric
        )
        yield TotalLine("Marked by hand", grade.manual, grade.max_manual, items=items)
    if grade.late_penalty:
        yield TotalLine("Late penalty", -grade.late_penalty, signed=True)
    for adjustment in grade.adjustments:
        yield TotalLine("Adjustment", adjustment.points, detail=adjustment.reason, signed=True)
