"""The whole of the feedback on one examination."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.answers.reference import Reference
from grader.answers.variants import Variants
from grader.assignment.case_spec import CaseSpec
from grader.assignment.modules import Modules
from grader.feedback.advisor import Advisor
from grader.feedback.counterexamples import CallCounterexamples, improve_runs
from grader.feedback.probing import Prober
from grader.feedback.reproducer import Reproducer
from grader.judging.examination import Examination
from grader.records.outcome import Advice, Verdict


@dataclass(frozen=True)
class Explainer:
    modules: Modules
    reference: Reference
    variants: Variants
    reproducer: Reproducer

    def explain(
        self, examination: Examination, cases: Sequence[CaseSpec]
    ) -> tuple[list[Advice], list[Advice]]:
        """Improves the examples in place. Returns advice from all cases, and from visible ones."""
        prober = None
        if functions := examination.functions:
            prober = Prober(functions.driver, self.reference)
            counterexamples = CallCounterexamples(examination, prober, self.reproducer)
            trials = [
                functions.trials[case.name] for case in cases if case.name in functions.trials
            ]
            for shown in (True, False):
                counterexamples.improve([trial for trial in trials if trial.case.visible is shown])
            _withdraw_unreliable_reproductions(examination, cases)
        if examination.programs:
            improve_runs(examination, examination.programs, self.modules, self.reference)
        advisor = Advisor(examination, self.modules, self.reference, self.variants, prober)
        advice = advisor.advise(cases)
        visible = [case for case in cases if case.visible]
        return advice, advice if len(visible) == len(cases) else advisor.advise(visible, advice)


def _withdraw_unreliable_reproductions(examination: Examination, cases: Sequence[CaseSpec]) -> None:
    """What a memory error makes wrong here may come out right on the student's machine."""
    outcomes, spec = examination.outcomes, examination.spec
    faulty = [case for case in cases if outcomes[case.name].verdict is Verdict.MEMORY_ERROR]
    if not faulty or examination.functions is None:
        return
    for case in cases:
        outcome, tag = outcomes[case.name], spec.tag_of(case)
        involved = {tag, *examination.functions.uses.get(tag, ())}
        tainted = any(spec.tag_of(f) in involved and case.may_show(f) for f in faulty)
        if tainted and outcome.verdict is Verdict.WRONG_ANSWER and outcome.example:
            example = replace(outcome.example, reproduction=(), reproduction_command="")
            outcomes[case.name] = replace(outcome, example=example)
