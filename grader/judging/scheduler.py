"""The order in which one submission's cases are judged."""

from collections.abc import Iterator, Mapping, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.judging.case_kind import CaseKind
from grader.judging.context import Context
from grader.judging.dialogue_cases import DialogueCases
from grader.judging.examination import Examination
from grader.judging.function_cases import FunctionCases
from grader.judging.memory_cases import MemoryCases
from grader.judging.program_cases import ProgramCases
from grader.judging.rule_cases import RuleCases
from grader.judging.suite_cases import SuiteCases, SuiteMemoryCases
from grader.records.outcome import CaseOutcome, Verdict

# By `CaseSpec.kind`, in the order of judging. A kind comes after those that it depends on.
KINDS: Mapping[str, type[CaseKind]] = {
    "function": FunctionCases,
    "program": ProgramCases,
    "dialogue": DialogueCases,
    "suite": SuiteCases,
    "rule": RuleCases,
    "memory": MemoryCases,
    "suite_memory": SuiteMemoryCases,
}


def dependencies(case: CaseSpec, spec: AssignmentSpec) -> Sequence[CaseSpec]:
    return KINDS[case.kind].depends_on(case, spec)


def judge_cases(
    context: Context,
    cases: Sequence[CaseSpec],
    *,
    first_failure: bool = False,
    all_must_pass: bool = False,
) -> Examination:
    """Judges these cases and those that they depend on, unless the context has their outcomes.

    `first_failure` stops at the first case that loses points, and `all_must_pass` at the first
    that is not passed.
    """
    spec, build, outcomes = context.spec, context.build, context.outcomes
    for preparation in build.preparations(cases):
        context.start(preparation)
    if not build.result.built:
        summary = "The submission does not build."
        outcomes |= {c.name: CaseOutcome(c.name, Verdict.NOT_BUILT, summary) for c in cases}
        return Examination(spec, context.signatures, build, outcomes, {})
    wanted = {
        each.name for case in cases for each in (case, *dependencies(case, spec))
    } - outcomes.keys()
    chosen = [case for case in spec.cases if case.name in wanted]
    kinds = {n: kind(context) for n, kind in KINDS.items() if any(c.kind == n for c in chosen)}
    worth_points = {case.name for case in chosen if case.points}
    in_order = _visible_first if first_failure else _dependent_last
    for outcome in in_order(context, kinds, chosen):
        outcomes[outcome.name] = outcome
        if first_failure and outcome.verdict.failed and outcome.name in worth_points:
            break
        if all_must_pass and outcome.verdict is not Verdict.PASSED:
            break
    return Examination(spec, context.signatures, build, outcomes, kinds)


def _visible_first(
    context: Context, kinds: Mapping[str, CaseKind], cases: Sequence[CaseSpec]
) -> Iterator[CaseOutcome]:
    """Visible cases end before hidden ones start, so no hidden input can show in their output."""
    for visible in (True, False):
        for name, kind in kinds.items():
            if batch := [case for case in cases if case.kind == name and case.visible is visible]:
                yield from kind.judge(batch)


def _dependent_last(
    context: Context, kinds: Mapping[str, CaseKind], cases: Sequence[CaseSpec]
) -> Iterator[CaseOutcome]:
    """Dependent cases begin as early as they may, and are judged together at the end."""
    needs = {case.name: dependencies(case, context.spec) for case in cases}
    batches = {name: [c for c in cases if c.kind == name and needs[c.name]] for name in kinds}
    awaited = {
        name: {other.name for case in batch for other in needs[case.name] if other.visible}
        - context.outcomes.keys()
        for name, batch in batches.items()
        if batch
    }
    for outcome in _visible_first(context, kinds, [c for c in cases if not needs[c.name]]):
        yield outcome
        for name in list(awaited):
            awaited[name].discard(outcome.name)
            if not awaited[name]:
                del awaited[name]
                kinds[name].begin(batches[name])
    for name, batch in batches.items():
        if batch:
            yield from kinds[name].judge(batch)
