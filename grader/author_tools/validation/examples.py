"""Example submissions, each with the verdict that it must get."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from grader.assignment.model import Assignment
from grader.assignment.record import Record, about
from grader.assignment.yaml_text import load_record
from grader.basics.text import format_points
from grader.records.report import Report, Status

VERDICT_FILE = "verdict.yaml"


class StatedVerdict(Record):
    format: int = about("The version of this format: 1.", ge=1, le=1)
    status: Literal["graded", "needs_review", "missing"] = about("The status.", "graded")
    score: float | None = about("The exact score.", None)
    at_least: float | None = about("The lowest acceptable score.", None)
    at_most: float | None = about("The highest acceptable score.", None)
    loses: tuple[str, ...] = about("Exactly the functions or tags that lose points.", ())
    mistakes: tuple[str, ...] = about("Exactly the known mistakes that are named.", ())
    says: tuple[str, ...] = about("Texts that the advice, findings or notes must hold.", ())


def example_folders(assignment: Assignment) -> list[Path]:
    if assignment.spec.examples is None:
        return []
    verdicts = (assignment.folder / assignment.spec.examples).resolve().glob(f"*/{VERDICT_FILE}")
    return sorted(path.parent for path in verdicts)


def departures(folder: Path, report: Report) -> Iterator[str]:
    """Each way in which the report is not what the example's verdict states."""
    stated = load_record(folder / VERDICT_FILE, StatedVerdict)
    score = format_points(report.score)
    if report.status.value != stated.status:
        yield f"its status is {report.status.value}, not {stated.status}. {report.status_reason}"
    if stated.score is not None and abs(report.score - stated.score) > 1e-6:
        yield f"it scores {score}, not {format_points(stated.score)}"
    if stated.at_least is not None and report.score < stated.at_least:
        yield f"it scores {score}, below {format_points(stated.at_least)}"
    if stated.at_most is not None and report.score > stated.at_most:
        yield f"it scores {score}, above {format_points(stated.at_most)}"
    losing = {case.tag for case in report.cases if case.outcome.verdict.failed and case.max_score}
    if losing != set(stated.loses):
        yield f"it loses points on {_listed(losing)}, not on {_listed(set(stated.loses))}"
    named = {advice.name for advice in report.advice if advice.kind == "mistake"}
    if named != set(stated.mistakes):
        yield f"the mistakes named are {_listed(named)}, not {_listed(set(stated.mistakes))}"
    if report.status is Status.GRADED and report.built and bool(losing) != bool(report.advice):
        yield "it loses points and gets no advice" if losing else "it is right and gets advice"
    said = "\n".join(_everything_said(report))
    yield from (f'the feedback never says "{text}"' for text in stated.says if text not in said)


def _everything_said(report: Report) -> Iterator[str]:
    yield report.status_reason
    yield from report.notes
    yield from (f"{advice.text} {advice.hint}" for advice in report.advice)
    findings = list(report.diagnostics)
    for case in report.cases:
        yield from (case.outcome.summary, *case.outcome.notes)
        findings += case.outcome.findings
    yield from (f"{finding.place} {finding.message}" for finding in findings)


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names)) or "nothing"
