"""Python assignments and submissions for the tests."""

import functools
import json

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.languages.registry import select_submission
from grader.records.outcome import Verdict
from grader.render.gradescope import results_json
from grader.scoring import score
from tests.support import EXAMPLES, host_sandbox

WEATHER = EXAMPLES / "weather"
SOLUTION = (WEATHER / "solution" / "weather.py").read_text()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@functools.cache
def grader_of(folder, sandbox=None):
    return Grader(load_assignment(folder), sandbox or host_sandbox(), strict=True)


def report_on(grader, files, feedback=False):
    encoded = {n: text.encode() if isinstance(text, str) else text for n, text in files.items()}
    submission = select_submission(grader.assignment, encoded)
    return score(grader.assignment, grader.examine(submission, feedback=feedback))


def weather(old="", new="", end="", feedback=False, **more):
    """The report on the example's solution, with a change."""
    assert old in SOLUTION
    text = SOLUTION.replace(old, new, 1) + end
    return report_on(grader_of(WEATHER), {"weather.py": text, **more}, feedback)


def failed(report):
    outcomes = (case.outcome for case in report.cases)
    return {each.name: each for each in outcomes if each.verdict is not Verdict.PASSED}


def said(report):
    """All that the student reads."""
    results = json.loads(results_json(report))
    visible = [test for test in results["tests"] if test.get("visibility", "visible") == "visible"]
    texts = [results.get("output", ""), *(test.get("output", "") for test in visible)]
    return " ".join(" ".join(texts).split())


def small(folder, solution, functions, cases, more=""):
    """An assignment whose cases, given as YAML's flow mappings, are worth a point each."""
    listed = "".join(f"      - {{name: case {n}, points: 1, {c}}}\n" for n, c in enumerate(cases))
    spec = (
        f"format: 1\nname: small\ntitle: Small\npoints: {len(cases)}\n"
        "submission: {files: [work.py]}\nreference: {solution: [work.py]}\n"
        + ("" if "build:" in more else "build: {python: {}}\n")
        + (f"functions: {functions}\n" if functions else "")
        + f"{more}\nparts:\n  - name: All\n    points: {len(cases)}\n    cases:\n{listed}"
    )
    return grader_of(write(folder, {"assignment.yaml": spec, "work.py": solution}))


def passes(grader, text):
    """Whether each case passes."""
    cases = report_on(grader, {"work.py": text}).cases
    return [case.outcome.verdict is Verdict.PASSED for case in cases]
