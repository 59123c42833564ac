"""A course's pytest, unittest or doctest tests, joined with one Python submission."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from grader.assignment.case_spec import Visibility
from grader.basics.lazy import once
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.languages.endings import describe_job
from grader.languages.jobs import JobEnding
from grader.languages.python.environment import Environment
from grader.languages.python.faults import Fault
from grader.languages.python.host import Host, Served
from grader.languages.python.listing import PythonListing
from grader.languages.python.outline import imported_modules
from grader.languages.python.selection import provided_files
from grader.languages.suites import FailedCheck, ListedTest, SuiteResult
from grader.records.outcome import Finding, Verdict
from grader.records.submission import Submission
from grader.sandbox.protocol import Limits, Run

_RUNNERS = {"pytest": "pytest_suite", "unittest": "unittest_suite", "doctest": "unittest_suite"}
_ASSERTIONS = {"AssertionError", "Failed"}
_MAX_SHOWN = 600
_GROUP = "tests"


class PythonSuite:
    def __init__(
        self, environment: Environment, submission: Submission, listing: PythonListing, run: Run
    ) -> None:
        spec = environment.assignment.spec
        assert spec.suite is not None
        if spec.suite.framework not in _RUNNERS:
            raise AssignmentError(f'For Python, "framework" is one of: {", ".join(_RUNNERS)}.')
        self._limits, self._suite = spec.limits, spec.suite
        self._listing = listing
        self._files = provided_files(environment.assignment)
        texts = [self._text_of(name) for name in self._suite.files if name.endswith(".py")]
        settings = {
            "framework": self._suite.framework,
            "test_files": list(self._suite.files),
            "arguments": list(self._suite.arguments),
            "directory": self._suite.directory,
            "import_folders": sorted({"", *map(posixpath.dirname, submission.units)}),
        }
        imported = [name for text in texts for name in imported_modules(text)]
        runner = _RUNNERS[self._suite.framework]
        self._host = Host(environment, run, submission.sources, runner, settings, imported)
        self._slow: set[str] = set()
        self._ahead: dict[str, SuiteResult] = {}

    def tests(self) -> Sequence[ListedTest]:
        [served] = self._host.serve([{"group": "list"}], set())
        if failure := self._uncollected(served, None):
            said = " ".join(f"{each.place} {each.message}." for each in failure.findings)
            raise AssignmentError(
                f"The tests cannot be listed: one {failure.words}. {said}".strip()
            )
        listed = [test for tests in served.facts(b"l") for test in tests]
        # Where some tests have a weight, gradescope-utils gives the others none.
        default = float(all(test["weight"] is None for test in listed))
        return [
            ListedTest(
                self._id_of(test["key"]),
                test["file"],
                test["line"],
                default if test["weight"] is None else float(test["weight"]),
                test["visibility"] if test["visibility"] in get_args(Visibility) else "hidden",
                tuple(test["tags"]),
            )
            for test in listed
        ]

    def run_ahead(self, tests: Sequence[str]) -> None:
        served = self._host.serve([self._job([test]) for test in tests], self._slow)
        self._ahead |= {t: self._result(t, each) for t, each in zip(tests, served, strict=True)}

    def run(self, test: str, limits: Limits, after: Sequence[str] = ()) -> SuiteResult:
        """The host applies the assignment's limits itself."""
        if test in self._ahead and not after:
            return self._ahead.pop(test)
        [served] = self._host.serve([self._job([*after, test])], self._slow)
        return self._result(test, served)

    def memory_findings(
        self, test: str, limits: Limits, after: Sequence[str] = ()
    ) -> tuple[Finding, ...] | None:
        return ()

    @once
    def _prefixes(self) -> dict[str, str]:
        """What stands for each file in the ids of its tests."""
        files = self._suite.files
        stems = [posixpath.splitext(posixpath.basename(file))[0] for file in files]
        names = stems if len(set(stems)) == len(stems) else files
        is_alone = len(files) == 1 and self._suite.framework != "doctest"
        return {file: "" if is_alone else name for file, name in zip(files, names, strict=True)}

    def _id_of(self, key: str) -> str:
        file, _, name = key.partition("::")
        return ": ".join(filter(None, (self._prefixes.get(file, file), name)))

    def _key_of(self, test: str) -> str:
        for file, prefix in self._prefixes.items():
            if not prefix or test == prefix or test.startswith(f"{prefix}: "):
                return f"{file}::{test[len(prefix) + 2 * bool(prefix) :]}"
        return test

    def _job(self, tests: Sequence[str]) -> dict[str, Any]:
        return {"group": _GROUP, "tests": list(map(self._key_of, tests))}

    def _result(self, test: str, served: Served) -> SuiteResult:
        result = self._verdict(test, served)
        printed = clip(printable(served.result.printed), 2000)
        return replace(result, printed=printed, cpu_seconds=served.result.cpu_seconds)

    def _verdict(self, test: str, served: Served) -> SuiteResult:
        verdicts = served.facts(b"v")
        if served.result.ending is not JobEnding.FINISHED or len(verdicts) != 1:
            file = self._key_of(test).partition("::")[0]
            absent = SuiteResult(Verdict.MISSING, "was not found among the tests")
            return self._uncollected(served, file) or absent
        [facts] = verdicts
        share = facts.get("share")
        if facts["passed"] and (share is None or share >= 1):
            return SuiteResult(Verdict.PASSED)
        if facts["skipped"]:
            return SuiteResult(Verdict.WRONG_ANSWER, "was skipped", skipped=True)
        if facts.get("hidden") or not facts["faults"]:
            words = f"gave {share:.0%} of its points" if share is not None else "failed"
            words += (
                f": {printable(str(facts['hidden'])).rstrip('.')}" if facts.get("hidden") else ""
            )
            return SuiteResult(Verdict.WRONG_ANSWER, words, share=share or 0)
        first = Fault.of(facts["faults"][0])
        checks = tuple(map(self._check, facts["faults"]))
        if _ASSERTIONS.intersection(first.types) and not first.findings(self._listing):
            return SuiteResult(Verdict.WRONG_ANSWER, checks=checks, share=share or 0)
        verdict = Verdict.EXITED if "SystemExit" in first.types else Verdict.CRASHED
        findings = first.findings(self._listing)
        return SuiteResult(verdict, first.words, checks[:1], findings, share=share or 0)

    def _uncollected(self, served: Served, file: str | None) -> SuiteResult | None:
        """Why the job ended early, or why the tests of this file, or of any, could not start."""
        if ending := describe_job(served.result, self._limits):
            return SuiteResult(*ending)
        for facts in (json.loads(content) for kind, content in served.opening if kind == b"c"):
            if file is None or facts["file"] in (file, ""):
                fault = Fault.of(facts)
                own = fault.findings(self._listing) and fault.at_import(self._listing)
                verdict = Verdict.MISSING if "ImportError" in fault.types else Verdict.NOT_BUILT
                return SuiteResult(verdict, f"could not start, as it {fault.words}", (), own)
        return None

    def _check(self, facts: Mapping[str, Any]) -> FailedCheck:
        fault = Fault.of(facts)
        message = fault.message if _ASSERTIONS.intersection(fault.types) else ""
        if "source" in facts:
            texts = (facts.get(side) for side in ("expected", "actual"))
            shown = [t and clip(printable(t.rstrip("\n")), _MAX_SHOWN) for t in texts]
            return FailedCheck(message, "", printable(facts["source"].strip()), *shown)
        for file, line, _ in reversed(fault.frames):
            if file in self._files:
                source = "".join(self._text_of(file).split("\n")[line - 1 : line]).strip()
                is_whole = source.count("(") == source.count(")")
                return FailedCheck(message, f"{file}:{line}", printable(source[:200]) * is_whole)
        return FailedCheck(message)

    def _text_of(self, name: str) -> str:
        return self._files.get(name, b"").decode(errors="replace")
