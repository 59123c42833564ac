"""Proving a bundle on the one submission whose grade is known."""

from grader.answers.solution import model_solution
from grader.assignment.model import Assignment
from grader.basics.text import clip, format_points
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.records.outcome import Verdict
from grader.records.report import Report
from grader.scoring import score

LISTED_CASES = 10
SHOWN_COMPILER_CHARACTERS = 2000


def require_model_to_pass(original: Assignment, grader: Grader) -> None:
    """Grade the model solution of `original`, if it has one, as `grader` grades a student's."""
    if not original.spec.reference.solution:
        return
    submission = model_solution(original)
    report = score(grader.assignment, grader.examine(submission, overlap=False, feedback=False))
    excused = (Verdict.PASSED, Verdict.NOT_RUN)
    if not report.passed or any(case.outcome.verdict not in excused for case in report.cases):
        raise AssignmentError(
            f"The model solution gets {format_points(report.score)} of "
            f"{format_points(report.max_score)} from this bundle, which would misjudge students "
            f"too.\n{_reasons(report)}\nMend what `grader validate` shows, and bundle again."
        )


def _reasons(report: Report) -> str:
    failures = [
        f"{case.outcome.name}: {case.outcome.summary}"
        for case in report.cases
        if case.outcome.verdict is not Verdict.PASSED
    ]
    lines = [
        report.status_reason,
        report.penalty.reason if report.penalty else "",
        clip(report.compiler_output, SHOWN_COMPILER_CHARACTERS),
        *failures[:LISTED_CASES],
    ]
    return "\n".join(f"  {line}" for line in lines if line)
