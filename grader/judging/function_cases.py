"""Running function cases, and giving each its verdict."""

from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import function_number, thrown_in
from grader.basics.storage import digest
from grader.basics.text import count_of
from grader.judging.case_kind import MAX_FAILURES_NOTED, CaseKind
from grader.judging.context import Context
from grader.judging.examples import trial_example
from grader.judging.split_jobs import run_split
from grader.judging.trials import CallTrial, judge_job
from grader.languages.endings import describe_thrown, undefined_name
from grader.languages.jobs import Job, Leak
from grader.records.outcome import CaseOutcome, Finding, Verdict


class FunctionCases(CaseKind):
    """The judge of function cases. It keeps each case's calls and replies for feedback."""

    independent = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.driver = context.build.driver()
        self.trials: dict[str, CallTrial] = {}
        self._spec = context.spec
        self._numbered = list(context.signatures.values())

    def judge(self, cases: Sequence[CaseSpec]) -> list[CaseOutcome]:
        refusals = {case.name: refusal(self.context, case) for case in cases}
        tables = self.context.prepared().tables
        runnable = [(case, tables[case.name]) for case in cases if refusals[case.name] is None]
        jobs = [Job(t.inputs.data, self._spec.tag_of(case), t.independent) for case, t in runnable]
        results = run_split(self.context, self.driver, jobs)
        for (case, table), result in zip(runnable, results, strict=True):
            self.trials[case.name] = judge_job(self._spec, self._numbered, case, table, result)
        return [refusals[case.name] or self._outcome(self.trials[case.name]) for case in cases]

    @property
    def notes(self) -> list[str]:
        printing = {o.name for o in self.context.outcomes.values() if o.has_debugging_output}
        spec = self._spec
        tags = ", ".join(dict.fromkeys(spec.tag_of(c) for c in spec.cases if c.name in printing))
        return [f"Debugging output (from {tags}) was ignored, and costs nothing."] if tags else []

    def _outcome(self, trial: CallTrial) -> CaseOutcome:
        prints = trial.case.visible and bool(trial.result.printed) and not trial.ending
        return replace(self._verdict_on(trial), has_debugging_output=prints)

    def _verdict_on(self, trial: CallTrial) -> CaseOutcome:
        case, result, number = trial.case, trial.result, trial.failing_call
        memory, leak = self.context.build.memory, result.leak
        findings = memory.leak_findings(self._spec.tag_of(case), leak) if memory and leak else ()
        if trial.verdict is Verdict.MISSING and (name := undefined_name(result)):
            finding = Finding("error", f"uses `{name}`, which is not defined")
            found = self.context.build.listing.at_call(finding, name)
            findings = (found,) if found.file else ()
        if number is None:
            return CaseOutcome(case.name, trial.verdict, findings=findings)
        signature = self._numbered[function_number(trial.table.inputs[number])]
        return CaseOutcome(
            name=case.name,
            verdict=trial.verdict,
            summary=_summary(trial, signature),
            example=trial_example(self.context.signatures, trial, number),
            findings=findings,
            signature=digest(trial.verdict.value, result.replies.data),
            failed_at=tuple(sorted({number, *trial.wrong[: MAX_FAILURES_NOTED - 1]})),
        )


def refusal(context: Context, case: CaseSpec) -> CaseOutcome | None:
    """The outcome of a case about a function, if it is lost before it runs."""
    build, own = context.build, context.spec.tag_of(case)
    for symbol in sorted(context.spec.called_by(case) & build.missing_functions):
        how = "its indentation" if context.spec.has_plain_values else "that it is not static"
        summary = f"{symbol} is not defined. Check its spelling, and {how}."
        return CaseOutcome(case.name, Verdict.MISSING, summary, signature=f"missing {symbol}")
    if build.banned_by_function is None:
        summary = "A banned function is used, and it could not be told by which of yours."
        return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, summary)
    if own in build.banned_by_function:
        banned, finding = build.banned_by_function[own]
        summary = f"{own} uses {banned}, which this assignment does not allow."
        return CaseOutcome(case.name, Verdict.BANNED, summary, None, (finding,), (), banned)
    return None


def _summary(trial: CallTrial, signature: Signature) -> str:
    total, wrong = len(trial.table.inputs), len(trial.wrong)
    if trial.ending:
        return f"{signature.symbol} {trial.ending}."
    if wrong and (wanted := thrown_in(trial.table.answers[trial.wrong[0]])):
        other = thrown_in(trial.result.replies[trial.wrong[0]])
        instead = describe_thrown(other.types[0], raised=signature.plain) if other else "returned"
        verb = "raise" if signature.plain else "throw"
        return f"{signature.symbol} {instead} where it should {verb} `{wanted.types[0]}`."
    if wrong and total == 1:
        return f"{signature.symbol} gave a wrong result."
    if wrong:
        noun = signature.noun if trial.table.independent else "call"
        share = "all" if wrong == total else f"{wrong:,} of"
        return f"{signature.symbol} is wrong for {share} {count_of(total, noun)}."
    leak = trial.result.leak or Leak(0, 0, 0, ())
    lost = f"{count_of(leak.blocks, 'block')} ({count_of(leak.size_bytes, 'byte')})"
    return f"The answers are right, but memory leaks: nothing frees {lost}."
