"""JUnit XML, as GitLab and most other CI services read it."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.basics.text import clip, format_points, printable
from grader.records.outcome import Verdict
from grader.records.report import CaseReport, Report
from grader.render import focus, wording
from grader.render.lines import case_text
from grader.render.overview import step_text

MAX_MESSAGE = 300
MAX_BODY = 16_000
_COUNTED = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(report: Report) -> str:
    root = Element("testsuites", name=printable(report.title), time=f"{report.seconds:.3f}")
    _submission_suite(root, report)
    for part in report.parts:
        suite = SubElement(root, "testsuite", name=printable(part.name))
        properties = SubElement(suite, "properties")
        for name, points in (("score", part.score), ("max_score", part.max_score)):
            SubElement(properties, "property", name=name, value=format_points(points))
        for case in part.cases:
            _case(suite, case, report)
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for attribute, tag in _COUNTED.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    # In ASCII, the file is right whichever encoding it is written in.
    body = tostring(root, encoding="us-ascii").decode()
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}\n'


def _submission_suite(root: Element, report: Report) -> None:
    """What fails a check without failing any case, so that the file never looks all green."""
    problems = []
    if notice := wording.status_notice(report):
        problems.append(("is graded", "error", notice.title, f"{notice.title}. {notice.text}"))
    if step := focus.compiler_step(report):
        name = "builds without warnings" if report.built else "builds"
        problems.append((name, "failure", step.heading, step_text(step)))
    elif report.penalty is not None:
        reason = report.penalty.reason
        problems.append(("builds without warnings", "failure", reason, reason))
    if not problems:
        return
    suite = SubElement(root, "testsuite", name="Submission")
    for name, tag, message, body in problems:
        test = SubElement(suite, "testcase", classname=report.assignment, name=f"submission {name}")
        _result(test, tag, message, body)


def _case(suite: Element, case: CaseReport, report: Report) -> None:
    outcome = case.outcome
    classname = printable(f"{report.assignment}.{case.tag}")
    test = SubElement(suite, "testcase", classname=classname, name=printable(outcome.name))
    if outcome.verdict is Verdict.PASSED:
        return
    tags = {Verdict.NOT_RUN: "skipped", Verdict.NEEDS_REVIEW: "error"}
    body = case_text(case, focus.advice_on(case, report.advice))
    result = _result(
        test, tags.get(outcome.verdict, "failure"), wording.verdict_sentence(case), body
    )
    result.set("type", outcome.verdict.value)


def _result(test: Element, tag: str, message: str, body: str) -> Element:
    result = SubElement(test, tag, message=printable(message[:MAX_MESSAGE]))
    result.text = printable(clip(body, MAX_BODY))
    return result
