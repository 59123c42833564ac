"""The report as a whole in plain text, for formats that list the cases elsewhere."""

from collections.abc import Iterator
from dataclasses import replace

from grader.records.report import Report
from grader.render import focus, wording
from grader.render.lines import (
    BRIEF,
    FULL,
    Line,
    as_text,
    findings_lines,
    step_lines,
    suspect_lines,
)


def overview_text(report: Report) -> str:
    return "\n\n".join(filter(None, map(as_text, _paragraphs(report))))


def step_text(step: focus.Step) -> str:
    return as_text(step_lines(step, FULL))


def _paragraphs(report: Report) -> Iterator[list[Line]]:
    if status := wording.status_notice(report):
        yield [Line(status.title), Line(status.text)]
    if not wording.nothing_ran(report):
        parts = [
            Line(f"  {wording.part_name(part)}: {wording.out_of(part.score, part.max_score)}")
            for part in report.parts
        ]
        yield [Line(wording.score_line(report)), *parts, Line(wording.tally(report))]
        yield [Line(remark) for remark in wording.scope_remarks(report)]
        for notice in wording.score_notices(report):
            yield [Line(f"{notice.title}. {notice.text}")]
        yield _next_step(report)
        for suspect in focus.other_suspects(report, focus.next_step(report)):
            yield [Line(wording.suspect_heading(suspect.at)), *suspect_lines([suspect])]
    yield [Line(f"Note: {note}") for note in focus.general_notes(report)]
    if findings := [*focus.free_findings(report), *focus.free_diagnostics(report)]:
        yield [Line(f"{wording.WORTH_FIXING}:"), *findings_lines(findings, BRIEF)]


def _next_step(report: Report) -> list[Line]:
    step = focus.next_step(report)
    if step is None:
        return []
    lines = [Line(step.heading), *step_lines(replace(step, case=None), FULL)]
    if step.case is not None:
        lines.append(Line(f"See case {step.case.number}, {step.case.outcome.name}."))
    return lines
