"""Running a suite's tests one by one, under the assignment's limits."""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.spec import AssignmentSpec
from grader.languages.suites import Suite, SuiteResult, limits_of_test
from grader.records.outcome import Verdict

_RAN_TO_ITS_END = (Verdict.PASSED, Verdict.WRONG_ANSWER)


class SuiteRunner:
    """One submission's results, each worked out once. `order` holds the ids of all tests."""

    def __init__(self, suite: Suite, spec: AssignmentSpec, order: Sequence[str]) -> None:
        assert spec.suite is not None
        self._suite = suite
        self._limits = spec.limits
        self._order = list(order) if spec.suite.in_order else []
        self._checks_memory = spec.suite.sanitizers
        self._results: dict[str, SuiteResult] = {}
        self._has_timed_out = False
        # The tests that the memory tools saw to their end, or to a fault.
        self.watched: set[str] = set()

    def expect(self, tests: Sequence[str]) -> None:
        if not self._order:
            self._suite.run_ahead([test for test in tests if test not in self._results])

    def result(self, test: str) -> SuiteResult:
        if test not in self._results:
            self._results[test] = self._run(test)
        return self._results[test]

    def _run(self, test: str) -> SuiteResult:
        earlier = self._order[: self._order.index(test)] if self._order else []
        after = [other for other in earlier if self.result(other).verdict in _RAN_TO_ITS_END]
        limits = limits_of_test(self._limits, after_timeout=self._has_timed_out)
        result = self._suite.run(test, limits, after)
        self._has_timed_out |= result.verdict is Verdict.TIMED_OUT
        if not self._checks_memory or result.verdict not in (*_RAN_TO_ITS_END, Verdict.CRASHED):
            return result
        found = self._suite.memory_findings(test, limits_of_test(self._limits), after)
        if found is None:
            return result
        self.watched.add(test)
        # A test that stops at a failed assertion never reaches its own clean-up.
        found = tuple(f for f in found if f.kind != "leak" or result.verdict is Verdict.PASSED)
        if result.verdict is Verdict.CRASHED and any(finding.file for finding in found):
            return replace(result, findings=found)
        return replace(result, findings=(*result.findings, *found))
