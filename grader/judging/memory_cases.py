"""The verdict on a memory case, from what the tools found in the cases that it repeats."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.assignment.case_spec import CaseSpec
from grader.judging.tool_runs import ToolRun
from grader.languages.c.build.build import Build
from grader.languages.c.memory.logs import MemoryFault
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


def judge_memory(
    build: Build, case: CaseSpec, runs: Sequence[ToolRun], outcomes: Mapping[str, CaseOutcome]
) -> CaseOutcome:
    spec = build.prebuilt.assignment.spec
    repeated = [other.name for other in spec.repeated_by(case)]
    subject = spec.tag_of(case) if case.function else "The program"
    if findings := _findings(build, case, repeated, runs):
        first = findings[0]
        summary = f"{first.place or ('' if case.function else subject)} {first.message}.".strip()
        return CaseOutcome(
            case.name, Verdict.MEMORY_ERROR, summary, None, findings, (), first.message
        )
    passed = [name for name in repeated if outcomes[name].verdict is Verdict.PASSED]
    if any(outcomes[name].verdict is Verdict.NEEDS_REVIEW for name in repeated) and not passed:
        return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, "It depends on cases under review.")
    if not passed:
        summary = f"{subject} earns this once it passes another case."
        return CaseOutcome(case.name, Verdict.NOT_REACHED, summary)
    if absent := build.prebuilt.tools.absent_memory_tools:
        summary = f"Not run with {' or '.join(absent)}: not installed here."
        return CaseOutcome(case.name, Verdict.NOT_RUN, summary)
    # A fault that is charged to another function shows that the tool was at work here too.
    watched = [n for n in repeated if any(n in r.finished or r.faults.get(n) for r in runs)]
    if watched:
        cut_short = any(name in run.cut_short for run in runs for name in passed)
        return CaseOutcome(case.name, Verdict.PASSED, notes=(_CUT_SHORT,) if cut_short else ())
    if len(passed) < len(repeated):
        summary = f"{subject} earns this once it runs to its end in the other cases."
        return CaseOutcome(case.name, Verdict.NOT_REACHED, summary)
    summary = f"{subject} works, but under the memory tools it did not build or did not finish."
    return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, summary)


def _findings(
    build: Build, case: CaseSpec, repeated: Sequence[str], runs: Sequence[ToolRun]
) -> tuple[Finding, ...]:
    spec = build.prebuilt.assignment.spec
    cases = {other.name: other for other in spec.cases}
    symbol = spec.tag_of(case)
    by_place: dict[object, Finding] = {}
    for name, fault in _faults(runs, repeated):
        finding = fault.finding
        if case.function is not None:
            if _charged_to(build, cases[name], fault, runs) not in (symbol, None):
                continue
            if finding.file is None:
                message = f"{symbol} {finding.message}"
                finding = build.listing.at_definition(replace(finding, message=message), symbol)
        by_place.setdefault((finding.file, finding.line), finding)
    return tuple(by_place.values())[:MAX_FINDINGS]


def _faults(runs: Sequence[ToolRun], names: Sequence[str]) -> Iterator[tuple[str, MemoryFault]]:
    return ((name, fault) for run in runs for name in names for fault in run.faults.get(name, ()))


def _charged_to(
    build: Build, case: CaseSpec, fault: MemoryFault, runs: Sequence[ToolRun]
) -> str | None:
    """The function that pays. None when it has no memory case, so that any other one does.

    A function that calls a faulty one does not pay again. One that makes a sound function fail,
    by what it passes, does: the callee is then clean in its own cases.
    """
    spec = build.prebuilt.assignment.spec
    checked = {spec.tag_of(other): other for other in spec.cases if other.memory}
    called = spec.called_by(case)
    entry = next((name for name in reversed(fault.functions) if name in called), spec.tag_of(case))
    for inner in fault.functions:
        if inner in checked and inner != entry:
            own = [c.name for c in spec.cases if c.kind == "function" and spec.tag_of(c) == inner]
            if any(_faults(runs, own)):
                return inner
    return entry if entry in checked else None
