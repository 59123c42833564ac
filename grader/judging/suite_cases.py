"""Suite cases, each one test of the course's own, and the memory cases that repeat them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.basics.storage import digest
from grader.basics.text import clip
from grader.judging.case_kind import CaseKind
from grader.judging.context import Context
from grader.judging.suite_runner import SuiteRunner
from grader.languages.suites import FailedCheck, SuiteResult
from grader.records.outcome import CaseOutcome, Example, Finding, Shown, Verdict

MAX_CHECKS_SHOWN = 3
MAX_FINDINGS = 4
MAX_SUMMARY_CHARACTERS = 500
HOLDS_ITS_ANSWERS = (
    "The course's own tests run in one process with the submission and hold their answers, so "
    "code written to deceive them can."
)
# On a passed case, for the memory case that reads it.
_UNWATCHED = "Some tests could not be repeated under the sanitizers."


class SuiteCases(CaseKind):
    """The judge of suite cases."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        order = [case.test for case in context.spec.cases if case.test is not None]
        self._runner = SuiteRunner(context.build.suite(), context.spec, order)
        self._hides_tests = any(c.kind == "suite" and not c.visible for c in context.spec.cases)
        self._has_memory_case = any(case.kind == "suite_memory" for case in context.spec.cases)

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        banned = self.context.build.banned_in_program
        tests = [case.test for case in cases if case.test is not None]
        results = self._runner.results(tests, self.context.start)
        for case in cases:
            if banned:
                summary = f"The submission {banned[0].message}."
                yield CaseOutcome(case.name, Verdict.BANNED, summary, None, banned, (), summary)
                continue
            result = next(results)
            if case.visible and self._hides_tests:
                # The code under test could read the hidden tests out of its own program.
                result = replace(result, printed="")
            outcome = outcome_of(case, result)
            unwatched = self._has_memory_case and case.test not in self._runner.watched
            passed = outcome.verdict is Verdict.PASSED
            yield replace(outcome, notes=(_UNWATCHED,)) if passed and unwatched else outcome

    @property
    def notes(self) -> Sequence[str]:
        return (HOLDS_ITS_ANSWERS,)


class SuiteMemoryCases(CaseKind):
    """The judge of memory cases with `tests`, from what the sanitizers found in those tests."""

    @staticmethod
    def depends_on(case: CaseSpec, spec: AssignmentSpec) -> Sequence[CaseSpec]:
        return spec.repeated_by(case)

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        return map(self._outcome, cases)

    def _outcome(self, case: CaseSpec) -> CaseOutcome:
        context = self.context
        repeated = [context.outcomes[other.name] for other in context.spec.repeated_by(case)]
        kinds = ("memory", "leak") if context.spec.policies.leaks == "fail" else ("memory",)
        # A crash has cost its own test, and one mistake is charged once.
        finished = [each for each in repeated if each.verdict is not Verdict.CRASHED]
        if found := _distinct([f for each in finished for f in each.findings if f.kind in kinds]):
            first = found[0]
            verdict = Verdict.LEAKED if first.kind == "leak" else Verdict.MEMORY_ERROR
            summary = f"{first.place or 'The code'} {first.message}."
            return CaseOutcome(case.name, verdict, summary, None, found, (), first.message)
        passed = [each for each in repeated if each.verdict is Verdict.PASSED]
        if not passed:
            summary = "The submission earns this once it passes a test."
            return CaseOutcome(case.name, Verdict.NOT_REACHED, summary)
        if all(_UNWATCHED in each.notes for each in passed):
            summary = "The tests pass, but under the sanitizers they did not build or finish."
            return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, summary)
        return CaseOutcome(case.name, Verdict.PASSED)


def outcome_of(case: CaseSpec, result: SuiteResult) -> CaseOutcome:
    failed = result.verdict is not Verdict.PASSED
    ignored = () if result.verdict is Verdict.CRASHED else case.ignored_findings
    findings = _distinct([f for f in result.findings if f.kind not in ignored])
    if not failed:
        return CaseOutcome(case.name, Verdict.PASSED, findings=findings)
    if result.verdict is Verdict.CRASHED:
        findings = tuple(replace(finding, kind="crash") for finding in findings)
    return CaseOutcome(
        name=case.name,
        verdict=result.verdict,
        summary=summary_of(result),
        example=_example(result),
        findings=findings,
        notes=tuple(map(_sentence, result.checks[not result.words : MAX_CHECKS_SHOWN])),
        signature=digest(result.verdict.value, result.words, *(c.place for c in result.checks)),
        share=min(max(result.share, 0), 1),
    )


def summary_of(result: SuiteResult) -> str:
    if result.words or not result.checks:
        return f"The test {result.words or 'failed'}."
    return _sentence(result.checks[0])


def _sentence(check: FailedCheck) -> str:
    subject = f"`{check.source.removesuffix(';')}`" if check.source else "The test"
    lines = [" ".join(line.split()) for line in check.message.splitlines() if line.strip()]
    joined = " ".join(line if line[-1] in ":.,;" else f"{line};" for line in lines)
    said = clip(joined.removesuffix(";"), MAX_SUMMARY_CHARACTERS).rstrip(".")
    place = f" at {check.place}" if check.place else ""
    return f"{subject} failed{place}{f': {said}' if said else ''}."


def _example(result: SuiteResult) -> Example | None:
    first = result.checks[0] if result.checks and not result.words else FailedCheck("")
    if first.expected is not None and first.actual is not None:
        expected, actual = Shown("value", first.expected), Shown("value", first.actual, (), True)
        return Example(expected=(expected,), actual=(actual,), printed=result.printed)
    return Example(printed=result.printed) if result.printed else None


def _distinct(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    first: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        first.setdefault((finding.place, finding.kind), finding)
    return tuple(first.values())[:MAX_FINDINGS]
