"""A final report as plain text, for where a web page would not open."""

from collections.abc import Iterator

from grader.basics.text import printable
from grader.records.final_report import FinalGrade, FinalReport, TotalLine
from grader.records.report import Report
from grader.render import focus, wording
from grader.render.lines import as_text, case_text, suspect_lines
from grader.render.overview import step_text

WIDTH = 78


def final_text(report: Report, grade: FinalGrade | None, student: str = "") -> str:
    """Shows all that it is given, so a student's copy takes `final_student_view`."""
    blocks = ["\n".join(filter(None, (f"{report.title}: feedback", student)))]
    if grade is not None and grade.total is not None:
        blocks += _grade_blocks(FinalReport(report, grade), grade.total)
    if not wording.nothing_ran(report):
        blocks += _autograder_blocks(report)
    if notes := focus.general_notes(report):
        blocks += [_heading("Notes"), *notes]
    return printable("\n\n".join(filter(None, blocks))) + "\n"


def _grade_blocks(final: FinalReport, total: float) -> Iterator[str]:
    grade = final.grade
    yield _heading(f"Total: {wording.out_of(total, grade.max_total)}")
    yield "\n".join(row for line in grade.lines for row in _rows(line))
    yield grade.lateness
    if grade.comment or grade.line_comments:
        yield _heading("Comments from staff")
    yield grade.comment
    sources = {source.name: source.text.split("\n") for source in final.report.sources}
    for comment in grade.line_comments:
        if comment.line is None:
            yield f"{comment.file}\n{comment.text}"
        else:
            code = "".join(sources.get(comment.file, [])[comment.line - 1 : comment.line])
            yield f"{comment.file}:{comment.line} | {code.strip()}\n{comment.text}"


def _rows(line: TotalLine, indent: str = "") -> Iterator[str]:
    yield f"{wording.line_points(line):>11}  {indent}{wording.line_label(line)}"
    if line.detail:
        yield from (f"{'':11}    {indent}{row}" for row in line.detail.split("\n"))
    for item in line.items:
        yield from _rows(item, "  ")


def _autograder_blocks(report: Report) -> Iterator[str]:
    yield _heading(f"Autograder's result: {wording.out_of(report.score, report.max_score)}")
    yield "\n".join(
        f"{wording.out_of(part.score, part.max_score):>11}  {wording.part_name(part)}"
        for part in report.parts
    )
    yield " ".join([f"{wording.tally(report)}.", *wording.scope_remarks(report, marked=True)])
    for notice in wording.score_notices(report):
        yield f"{notice.title}. {notice.text}"
    if step := focus.compiler_step(report):
        yield step_text(step)
    yield as_text(suspect_lines(focus.suspects_of(report)))
    for case in focus.open_cases(report) if report.built else ():
        points = wording.out_of(case.score, case.max_score)
        yield _heading(f"{case.number} {case.outcome.name}: {points}", "-")
        yield case_text(case, focus.advice_on(case, report.advice))


def _heading(text: str, rule: str = "=") -> str:
    return f"{text}\n{rule * min(len(text), WIDTH)}"
