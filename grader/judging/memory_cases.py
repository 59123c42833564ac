"""The verdict on a memory case, from what the tools found in the cases that it repeats."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from grader.answers.tables import CallTable
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.rows import Rows
from grader.judging.case_kind import CaseKind
from grader.judging.context import Context
from grader.judging.function_cases import refusal
from grader.languages.memory_tools import CallSample, MemoryFault, MemoryTools, RunSample, ToolRun
from grader.records.outcome import CaseOutcome, Finding, Verdict

MAX_FINDINGS = 4
_CUT_SHORT = "One memory tool ran out of time. That costs nothing: the other found no fault."
# Repeating such a case would only cost another time-out, or end the tool's run.
NOT_WORTH_REPEATING = frozenset(Verdict) - {
    Verdict.PASSED,
    Verdict.WRONG_ANSWER,
    Verdict.LEAKED,
    Verdict.CRASHED,
}


class MemoryCases(CaseKind):
    """The judge of memory cases, which repeats other cases' inputs under the memory tools."""

    independent = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        assert context.build.memory is not None
        self._tools = context.build.memory
        self._begun: list[Callable[[], ToolRun]] | None = None

    @staticmethod
    def depends_on(case: CaseSpec, spec: AssignmentSpec) -> Sequence[CaseSpec]:
        return spec.repeated_by(case)

    def begin(self, cases: Sequence[CaseSpec]) -> None:
        self._begun = self._start_calls(self._repeated([c for c in cases if c.function]))

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        if self._begun is None:
            self.begin(cases)
        runs, self._begun = [result() for result in self._begun or ()], None
        runs += self._repeat_runs(self._repeated([case for case in cases if not case.function]))
        for case in cases:
            refused = refusal(self.context, case) if case.function else None
            yield refused or _outcome(self.context, self._tools, case, runs)

    def _repeated(self, cases: Sequence[CaseSpec]) -> list[CaseSpec]:
        """The cases that these repeat, visible ones first."""
        spec = self.context.spec
        names = {other.name for case in cases for other in spec.repeated_by(case)}
        return sorted((c for c in spec.cases if c.name in names), key=lambda c: not c.visible)

    def _is_worth_repeating(self, case: CaseSpec) -> bool:
        return self.context.outcomes[case.name].verdict not in NOT_WORTH_REPEATING

    def _start_calls(self, cases: Sequence[CaseSpec]) -> list[Callable[[], ToolRun]]:
        """What is repeated depends on visible cases alone: the others may still be running."""
        context, tag_of = self.context, self.context.spec.tag_of
        cases = [case for case in cases if refusal(context, case) is None]
        troubled = {tag_of(c) for c in cases if c.visible and not self._is_worth_repeating(c)}
        chosen = [
            case
            for case in cases
            if (self._is_worth_repeating(case) if case.visible else tag_of(case) not in troubled)
        ]
        if not chosen:
            return []
        tables = [(case, context.prepared().tables[case.name]) for case in chosen]

        def start(tool: str) -> Callable[[], ToolRun]:
            samples = [CallSample(c, self._sample(c, t, tool), t.independent) for c, t in tables]
            return context.start(partial(self._tools.repeat_calls, tool, samples))

        # The last tool is the slowest to start, so it goes first.
        return [start(tool) for tool in reversed(self._tools.present)][::-1]

    def _sample(self, case: CaseSpec, table: CallTable, tool: str) -> Rows:
        """With the generated calls that went wrong, which an even sample may pass over."""
        failed_at = self.context.outcomes[case.name].failed_at if case.visible else ()
        missed = [number for number in failed_at if number >= table.typed and table.independent]
        return Rows(table.samples[tool].data + Rows.of(table.inputs.pick(missed)).data)

    def _repeat_runs(self, cases: Sequence[CaseSpec]) -> list[ToolRun]:
        """A tool stops at its first fault, so the runs that went wrong come first."""
        outcomes = self.context.outcomes
        inputs = [
            RunSample(case, run.given, number in outcomes[case.name].failed_at)
            for case in filter(self._is_worth_repeating, cases)
            for number, run in enumerate(self.context.prepared().runs[case.name])
        ]
        inputs.sort(key=lambda each: (not each.case.visible, not each.failed))
        return [self._tools.repeat_runs(tool, inputs) for tool in self._tools.present if inputs]


def _outcome(
    context: Context, tools: MemoryTools, case: CaseSpec, runs: Sequence[ToolRun]
) -> CaseOutcome:
    spec, outcomes = context.spec, context.outcomes
    repeated = [other.name for other in spec.repeated_by(case)]
    subject = spec.tag_of(case) if case.function else "The program"
    if findings := _findings(context, case, repeated, runs):
        first = findings[0]
        summary = f"{first.place or ('' if case.function else subject)} {first.message}.".strip()
        verdict = Verdict.LEAKED if first.kind == "leak" else Verdict.MEMORY_ERROR
        return CaseOutcome(case.name, verdict, summary, None, findings, (), first.message)
    passed = [name for name in repeated if outcomes[name].verdict is Verdict.PASSED]
    if any(outcomes[name].verdict is Verdict.NEEDS_REVIEW for name in repeated) and not passed:
        return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, "It depends on cases under review.")
    if not passed:
        summary = f"{subject} earns this once it passes another case."
        return CaseOutcome(case.name, Verdict.NOT_REACHED, summary)
    if absent := tools.absent:
        summary = f"Not run with {' or '.join(absent)}: not installed here."
        return CaseOutcome(case.name, Verdict.NOT_RUN, summary)
    # A fault that is charged to another function shows that the tool was at work here too.
    watched = [n for n in repeated if any(n in r.finished or r.faults.get(n) for r in runs)]
    if watched:
        cut_short = any(name in run.cut_short for run in runs for name in passed)
        return CaseOutcome(
            case.name,
            Verdict.PASSED,
            notes=(_CUT_SHORT,) if cut_short else (),
            has_uncharged_fault=any(_faults(runs, repeated)),
        )
    if len(passed) < len(repeated):
        summary = f"{subject} earns this once it runs to its end in the other cases."
        return CaseOutcome(case.name, Verdict.NOT_REACHED, summary)
    summary = f"{subject} works, but under the memory tools it did not build or did not finish."
    return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, summary)


def _findings(
    context: Context, case: CaseSpec, repeated: Sequence[str], runs: Sequence[ToolRun]
) -> tuple[Finding, ...]:
    spec = context.spec
    cases = {other.name: other for other in spec.cases}
    symbol = spec.tag_of(case)
    by_place: dict[object, Finding] = {}
    for name, fault in _faults(runs, repeated):
        finding = fault.finding
        if case.function is not None:
            if _charged_to(spec, cases[name], fault, runs) not in (symbol, None):
                continue
            if finding.file is None:
                message = f"{symbol} {finding.message}"
                finding = context.build.listing.at_definition(
                    replace(finding, message=message), symbol
                )
        by_place.setdefault((finding.file, finding.line), finding)
    return tuple(sorted(by_place.values(), key=lambda each: each.kind == "leak"))[:MAX_FINDINGS]


def _faults(runs: Sequence[ToolRun], names: Sequence[str]) -> Iterator[tuple[str, MemoryFault]]:
    return ((name, fault) for run in runs for name in names for fault in run.faults.get(name, ()))


def _charged_to(
    spec: AssignmentSpec, case: CaseSpec, fault: MemoryFault, runs: Sequence[ToolRun]
) -> str | None:
    """The function that pays. None when it has no memory case, so that any other one does.

    A function that calls a faulty one does not pay again. One that makes a sound function fail,
    by what it passes, does: the callee is then clean in its own cases.
    """
    checked = {spec.tag_of(other): other for other in spec.cases if other.memory}
    called = spec.called_by(case)
    entry = next((name for name in reversed(fault.functions) if name in called), spec.tag_of(case))
    for inner in fault.functions:
        if inner in checked and inner != entry:
            own = [c.name for c in spec.cases if c.kind == "function" and spec.tag_of(c) == inner]
            if any(_faults(runs, own)):
                return inner
    return entry if entry in checked else None
