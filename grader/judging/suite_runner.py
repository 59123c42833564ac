"""Running a suite's tests one by one, under the assignment's limits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from grader.assignment.spec import AssignmentSpec
from grader.languages.suites import Suite, SuiteResult, limits_of_test
from grader.records.outcome import Verdict

Start = Callable[[Callable[[], SuiteResult]], Callable[[], SuiteResult]]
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
        self._plain: dict[str, tuple[SuiteResult, list[str]]] = {}
        self._has_timed_out = False
        # The tests that the memory tools saw to their end, or to a fault.
        self.watched: set[str] = set()

    def expect(self, tests: Sequence[str]) -> None:
        if not self._order:
            self._suite.run_ahead([test for test in tests if test not in self._results])

    def results(self, tests: Sequence[str], start: Start) -> Iterator[SuiteResult]:
        """In their order. `start` may repeat several under the sanitizers at once."""
        self.expect(tests)
        started: list[Callable[[], SuiteResult]] = []
        for test in tests:
            # This need not wait for the build with the sanitizers.
            verdict = self._run_plainly(test)[0].verdict
            started.append(start(partial(self.result, test)))
            # Whoever asks may want to stop at the first failure.
            if verdict is not Verdict.PASSED:
                yield from (wait() for wait in started)
                started.clear()
        yield from (wait() for wait in started)

    def result(self, test: str) -> SuiteResult:
        if test not in self._results:
            self._results[test] = self._run(test)
        return self._results[test]

    def _run_plainly(self, test: str) -> tuple[SuiteResult, list[str]]:
        """The result, and the tests that ran before it in its process."""
        if test not in self._plain:
            earlier = self._order[: self._order.index(test)] if self._order else []
            after = [e for e in earlier if self._run_plainly(e)[0].verdict in _RAN_TO_ITS_END]
            limits = limits_of_test(self._limits, after_timeout=self._has_timed_out)
            self._plain[test] = self._suite.run(test, limits, after), after
            self._has_timed_out |= self._plain[test][0].verdict is Verdict.TIMED_OUT
        return self._plain[test]

    def _run(self, test: str) -> SuiteResult:
        result, after = self._run_plainly(test)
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
