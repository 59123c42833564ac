"""A suite of any runner that writes TAP or JUnit XML. It is run once, as a whole."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from grader.assignment.spec import LimitsSpec
from grader.assignment.suite_spec import SuiteSpec
from grader.basics.lazy import once
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.languages.endings import describe_run
from grader.languages.suites import FailedCheck, ListedTest, SuiteResult, limits_of_test
from grader.records.outcome import Finding, Verdict
from grader.sandbox.protocol import Execution, Limits

MAX_MESSAGE_CHARACTERS = 1500
# A numbered result may follow what the code under test has printed on the same line. One that
# follows an indent alone belongs to a subtest.
_TAP_RESULT = re.compile(r"(?P<failed>not )?ok(?: (?P<number>\d{1,9})\b|(?=\s|$))")
_TAP_REST = re.compile(
    r"[ \t]*(?:- )?((?:\\#|[^#\n]){0,2000})(?:#[ \t]*(\w*).{0,2000})?((?:\n[# \t].{0,2000}){0,40})"
)
_TAP_PLAN = re.compile(r"^1\.\.(\d{1,9})\b", re.MULTILINE)
_PASSED = SuiteResult(Verdict.PASSED)
_SKIPPED = SuiteResult(Verdict.WRONG_ANSWER, "was skipped", skipped=True)


@dataclass(frozen=True)
class ReportedRun:
    # Goes before the names of its tests.
    prefix: str
    execution: Execution
    # How the submission ended the run early, where the language can tell.
    cut_short: SuiteResult | None = None


class ReportSuite:
    """`start` runs the suite under these limits, and brings back these files."""

    def __init__(
        self,
        suite: SuiteSpec,
        limits: LimitsSpec,
        start: Callable[[Limits, Sequence[str]], Sequence[ReportedRun]],
    ) -> None:
        self._suite = suite
        self._limits = limits
        self._start = start
        self._report = suite.report and posixpath.normpath(f"{suite.directory}/{suite.report}")

    def tests(self) -> list[ListedTest]:
        for run, results in self._runs:
            if not results:
                said = clip(printable(run.execution.stderr + run.execution.stdout), 2000)
                where = self._report or "its output"
                raise AssignmentError(f"The suite reports no test in {where}.\n{said}".strip())
        return [ListedTest(name) for _, results in self._runs for name in results]

    def run_ahead(self, tests: Sequence[str]) -> None:
        """One run reports on all of them anyway."""

    def run(self, test: str, limits: Limits, after: Sequence[str] = ()) -> SuiteResult:
        run, results = next(each for each in self._runs if test.startswith(each[0].prefix))
        ending = describe_run(run.execution, self._limits)
        cut_short = run.cut_short or (ending and SuiteResult(*ending))
        if test not in results:
            return cut_short or SuiteResult(Verdict.WRONG_ANSWER, "is not in the suite's report")
        # Code that prints a report and ends the program looks just like this.
        if cut_short and cut_short.verdict is Verdict.EXITED and not self._report:
            return replace(cut_short, printed="")
        return results[test]

    def memory_findings(
        self, test: str, limits: Limits, after: Sequence[str] = ()
    ) -> tuple[Finding, ...] | None:
        return None

    @once
    def _runs(self) -> list[tuple[ReportedRun, dict[str, SuiteResult]]]:
        read = read_tap if self._suite.framework == "tap" else read_junit
        runs = []
        for run in self._start(
            limits_of_test(self._limits), [self._report] if self._report else []
        ):
            files = run.execution.files
            report = files.get(self._report, b"") if self._report else run.execution.stdout
            runs.append((run, {run.prefix + name: result for name, result in read(report).items()}))
        return runs


def read_tap(report: bytes) -> dict[str, SuiteResult]:
    """By number, since descriptions often hold the values. Of two reports on one, the worse."""
    text = printable(report.replace(b"\r\n", b"\n"))
    marks = list(_tap_marks(text))
    numbered = [mark for mark in marks if mark["number"]]
    results: dict[str, SuiteResult] = {}
    for position, mark in enumerate(numbered or marks, 1):
        failed, rest = mark["failed"], _TAP_REST.match(text, mark.end())
        description, directive, details = rest.groups(default="") if rest else ("", "", "")
        name = f"test {mark['number'] or position}"
        if directive.upper().startswith(("SKIP", "TODO")):
            result = _SKIPPED
        elif failed:
            result = _failure(description + re.sub(r"\n#? *", "\n", details))
        else:
            result = _PASSED
        if results.get(name, _PASSED) is _PASSED:
            results[name] = result
    plan = _TAP_PLAN.search(text)
    is_shifted = plan and not numbered and len(marks) > int(plan[1])
    if is_shifted and any(mark["failed"] for mark in marks):
        words = "cannot be told from the others, as the report has more results than tests"
        return dict.fromkeys(results, SuiteResult(Verdict.NEEDS_REVIEW, words))
    return results


def _tap_marks(text: str) -> Iterator[re.Match[str]]:
    for line in re.finditer(r"(?m)^.+", text):
        first = _TAP_RESULT.search(text, *line.span())
        is_inner = first and text[line.start() : first.start()].isspace()
        for mark in () if is_inner else _TAP_RESULT.finditer(text, *line.span()):
            at_start = mark.start() == line.start()
            if at_start or (mark["number"] and (mark["failed"] or not _is_taps_own(text, line))):
                yield mark


def _is_taps_own(text: str, line: re.Match[str]) -> bool:
    """A comment or a result, whose further words pass no test."""
    return text[line.start()] == "#" or _TAP_RESULT.match(text, *line.span()) is not None


def read_junit(report: bytes) -> dict[str, SuiteResult]:
    """A report that cannot be read holds no test."""
    seen: Counter[str] = Counter()
    results = {}
    for name, result in _junit_cases(report):
        seen[name] += 1
        results[name if seen[name] == 1 else f"{name} ({seen[name]})"] = result
    return results


def _junit_cases(report: bytes) -> Iterator[tuple[str, SuiteResult]]:
    from junitparser import JUnitXml, JUnitXmlError

    # An entity can be made to expand without end, and no runner declares one.
    if b"<!ENTITY" in report.replace(b"\0", b""):
        return
    try:
        suites = list(JUnitXml.fromstring(report[max(report.find(b"<"), 0) :]))
    except (JUnitXmlError, SyntaxError, ValueError, LookupError):
        return
    for case in (case for suite in suites for case in suite):
        name = printable(".".join(filter(None, (case.classname, case.name)))) or "test"
        if case.is_skipped:
            yield name, _SKIPPED
        elif case.result:
            texts = (text for each in case.result for text in (each.message, each.text) if text)
            yield name, _failure("\n".join(dict.fromkeys(map(str.strip, texts))))
        else:
            yield name, _PASSED


def _failure(message: str) -> SuiteResult:
    text = clip(printable(message).strip(), MAX_MESSAGE_CHARACTERS)
    return SuiteResult(Verdict.WRONG_ANSWER, checks=(FailedCheck(text),) if text else ())
