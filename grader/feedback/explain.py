"""The whole of the feedback on one examination."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.answers.reference import Reference
from grader.answers.variants import Variants
from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.assignment.modules import Modules
from grader.feedback.advisor import Advisor
from grader.feedback.counterexamples import CallCounterexamples, improve_runs
from grader.feedback.probing import Prober
from grader.feedback.reproducer import Reproducer
from grader.judging.examination import Examination
from grader.languages.registry import language_for
from grader.records.outcome import Advice, CaseOutcome, SuspectLine, Verdict


@dataclass(frozen=True)
class Feedback:
    """What feedback found. It changes no verdict."""

    # Every judged case, by name, with the best example and findings that there are.
    outcomes: Mapping[str, CaseOutcome]
    advice: Sequence[Advice]
    # The same, drawn from visible cases alone.
    visible_advice: Sequence[Advice]


@dataclass(frozen=True)
class Explainer:
    """One assignment's means of explaining failures."""

    assignment: Assignment
    modules: Modules
    reference: Reference
    variants: Variants

    @cached_property
    def reproducer(self) -> Reproducer:
        return Reproducer(self.assignment)

    def locate(
        self, examination: Examination, cases: Sequence[CaseSpec], told: Feedback
    ) -> list[SuspectLine]:
        """The lines to look at, the likeliest first."""
        from grader.feedback.locating.locator import Locator

        spec = self.assignment.spec
        files = self.assignment.by_base_name(spec.reference.solution)
        solution = {name: data.decode(errors="replace") for name, data in files.items()}
        locator = Locator(
            replace(examination, outcomes=told.outcomes), language_for(spec), solution
        )
        return locator.suspects(cases, told.visible_advice)

    def explain(self, examination: Examination, cases: Sequence[CaseSpec]) -> Feedback:
        outcomes, prober = dict(examination.outcomes), None
        leaking: Mapping[str, str] = {}
        if functions := examination.functions:
            prober = Prober(functions.driver, self.reference)
            counterexamples = CallCounterexamples(examination, prober, self.reproducer)
            trials = [
                functions.trials[case.name] for case in cases if case.name in functions.trials
            ]
            for shown in (True, False):
                counterexamples.improve([trial for trial in trials if trial.case.visible is shown])
            outcomes |= counterexamples.improved
            leaking = counterexamples.leaking
            outcomes |= _without_unreliable_reproductions(
                replace(examination, outcomes=outcomes), cases
            )
        if examination.programs:
            outcomes |= improve_runs(
                examination, examination.programs, self.modules, self.reference
            )
        examination = replace(examination, outcomes=outcomes)
        advisor = Advisor(examination, self.modules, self.reference, self.variants, prober, leaking)
        advice = advisor.advise(cases)
        visible = [case for case in cases if case.visible]
        told = advice if len(visible) == len(cases) else advisor.advise(visible, advice)
        return Feedback(outcomes, advice, told)


def _without_unreliable_reproductions(
    examination: Examination, cases: Sequence[CaseSpec]
) -> dict[str, CaseOutcome]:
    """What a memory error makes wrong here may come out right on the student's machine."""
    outcomes, spec = examination.outcomes, examination.spec
    faulty = [case for case in cases if outcomes[case.name].verdict is Verdict.MEMORY_ERROR]
    changed = {}
    for case in cases if faulty else ():
        outcome, tag = outcomes[case.name], spec.tag_of(case)
        involved = {tag, *examination.build.callees.get(tag, ())}
        tainted = any(spec.tag_of(f) in involved and case.may_show(f) for f in faulty)
        if tainted and outcome.verdict is Verdict.WRONG_ANSWER and outcome.example:
            example = replace(outcome.example, reproduction=(), reproduction_command="")
            changed[case.name] = replace(outcome, example=example)
    return changed
