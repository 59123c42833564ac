"""Classroom 50's `result.json`, whose scores are whole numbers that never pass their maximum."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from itertools import accumulate, pairwise
from typing import Any

from grader.basics.text import clip, printable
from grader.errors import UsageError
from grader.records.outcome import Verdict
from grader.records.report import Report
from grader.render import focus, wording
from grader.render.lines import case_text

SCHEMA = "classroom50/result/v1"
MAX_OUTPUT = 2_000
REQUIRED_VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def result_json(report: Report, environment: Mapping[str, str]) -> str:
    """`environment` holds the variables that Classroom 50's runner sets."""
    tests = _notice_tests(report) + _case_tests(report)
    result = {
        "schema": SCHEMA,
        **identity(environment),
        # Required of us, though the runner stamps the time of the commit here.
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }
    return json.dumps(result, indent=1) + "\n"


def identity(environment: Mapping[str, str]) -> dict[str, str]:
    """Whose result it is. Call this before grading, to refuse a wrong setting at once."""
    if absent := [name for name in REQUIRED_VARIABLES.values() if not environment.get(name)]:
        raise UsageError(
            f"Classroom 50's result needs {', '.join(absent)} in the environment. Its runner sets "
            "them: run this from the assignment's autograder.py, or leave out --classroom50."
        )
    fields = {key: environment[name] for key, name in REQUIRED_VARIABLES.items()}
    fields["review"] = environment.get("REVIEW_URL") or fields["commit"]
    for key, name in (("owner", "OWNER"), ("assignment_type", "ASSIGNMENT_TYPE")):
        if environment.get(name):
            fields[key] = environment[name]
    return fields


def _notice_tests(report: Report) -> list[dict[str, Any]]:
    """The top level takes no further keys, so what qualifies the score goes in tests."""
    status = wording.status_notice(report)
    notices = [status] if status else []
    notices += [notice for notice in wording.score_notices(report) if notice.tone == "bad"]
    return [_test(notice.title, False, 0, 0, notice.text) for notice in notices]


def _case_tests(report: Report) -> list[dict[str, Any]]:
    cases = report.cases
    kept = report.score / report.score_before_penalty if report.score else 0
    # Rounding down keeps full marks for work that earned them.
    score = math.floor(report.score)
    max_score = math.ceil(round(sum(case.max_score for case in cases), 6))
    earned = _shares(score, [case.score for case in cases])
    missed = [case.max_score - case.score * kept for case in cases]
    if not any(missed):
        max_score = score
    tests = []
    for case, points, lost in zip(cases, earned, _shares(max_score - score, missed), strict=True):
        passed = case.outcome.verdict is Verdict.PASSED
        output = case_text(case, focus.advice_on(case, report.advice))
        test = _test(case.outcome.name, passed, points, points + lost, output)
        tests.append(test | {"exact-score": case.score, "exact-max-score": case.max_score})
    return tests


def _test(name: str, passed: bool, score: int, max_score: int, output: str) -> dict[str, Any]:
    return {
        "test-name": printable(name),
        "passed": passed,
        "score": score,
        "max-score": max_score,
        "output": clip(printable(output), MAX_OUTPUT),
    }


def _shares(total: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers that add up to `total`, in proportion to the weights."""
    running = list(accumulate(weights, initial=0.0))
    marks = [round(total * weight / running[-1]) if running[-1] else 0 for weight in running]
    return [after - before for before, after in pairwise(marks)]
