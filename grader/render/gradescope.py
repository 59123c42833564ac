"""Gradescope's `results.json`.

The top level is taken to be public, so all of it but `score` comes from the student's view.
"""

import json
from typing import Any

from grader import __version__
from grader.basics.text import clip, printable
from grader.records.outcome import Verdict
from grader.records.report import CaseReport, Report
from grader.render import focus, wording
from grader.render.lines import BRIEF, as_text, case_text, step_lines
from grader.render.overview import overview_text, step_text
from grader.scoring import student_view

FORMAT_VERSION = 1
MAX_BYTES = 900_000
MAX_OVERVIEW = 20_000
# Each is tried in turn, until the file is small enough.
OUTPUT_LIMITS = (16_000, 4_000, 1_000, 250, 60, 20)
PENALTY_TAG = "warnings"
# From the first to be released to the last.
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")

Json = dict[str, Any]


def results_json(report: Report) -> str:
    """Takes the full report: each test carries its visibility, and Gradescope withholds it."""
    view = student_view(report)
    last_released = max(
        (case.visibility for case in report.cases), key=VISIBILITIES.index, default="visible"
    )
    tests = _penalty_tests(report, view, last_released)
    for case in report.cases:
        # The full advice draws on every case, so it waits until all of them are released.
        tests.append(_test(case, report if case.visibility == last_released else view))
    results: Json = {
        "score": report.score,
        "output": clip(overview_text(view), MAX_OVERVIEW),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": _extra_data(view),
    }
    for limit in OUTPUT_LIMITS:
        results["tests"] = [test | {"output": clip(test["output"], limit)} for test in tests]
        text = json.dumps(results, separators=(",", ":"), allow_nan=False) + "\n"
        if len(text) <= MAX_BYTES:
            break
    return text


def _test(case: CaseReport, audience: Report) -> Json:
    verdict = case.outcome.verdict
    output = case_text(case, focus.advice_on(case, audience.advice))
    if verdict is Verdict.NOT_BUILT and (step := focus.compiler_step(audience)):
        output += "\n" + as_text(step_lines(step, BRIEF))
    return {
        "name": printable(case.outcome.name),
        "number": case.number,
        # Gradescope knows no third status, and would show a test without one as passed.
        "status": "passed" if verdict is Verdict.PASSED else "failed",
        "score": case.score,
        "max_score": case.max_score,
        "tags": [case.tag],
        "visibility": case.visibility,
        "output": output,
        "extra_data": {"verdict": verdict.value},
    }


def _penalty_tests(report: Report, view: Report, last_released: str) -> list[Json]:
    """Tests with negative scores, so that the tests still add up to the score.

    There are two when cases are withheld: one would give away what those earned.
    """
    if report.penalty is None:
        return []
    step = focus.compiler_step(report)

    def test(name: str, score: float, visibility: str, audience: Report) -> Json:
        awaiting = wording.score_notices(audience)[0].text
        return {
            "name": name,
            "number": "0.1" if visibility == "visible" else "0.2",
            "status": "failed",
            "score": round(score, 6),
            "max_score": 0,
            "tags": [PENALTY_TAG],
            "visibility": visibility,
            "output": f"{awaiting}\n\n{step_text(step)}" if step else awaiting,
            "extra_data": {"verdict": "penalty"},
        }

    shown = view.score - view.score_before_penalty
    tests = [test("Compiler warnings", shown, "visible", view)]
    if last_released != "visible":
        rest = report.score - report.score_before_penalty - shown
        tests.append(test("Compiler warnings, hidden cases", rest, last_released, report))
    return tests


def _extra_data(view: Report) -> Json:
    return {
        "format": FORMAT_VERSION,
        "grader": __version__,
        "assignment": view.assignment,
        "status": view.status.value,
        "provisional": [printable(reason) for reason in view.provisional],
        "partial": view.partial,
        "visible_score": view.score,
        "visible_max_score": view.max_score,
        "seed": view.seed,
        "toolchain": {tool: printable(version) for tool, version in view.toolchain.versions},
        "sandbox": view.sandbox,
        "protections": list(view.protections),
        "suspect_lines": [{"file": at.file, "line": at.line} for at in view.suspects],
    }
