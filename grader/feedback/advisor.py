"""What a teaching assistant would say about a set of cases, the thing to fix next first."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.answers.reference import Reference
from grader.answers.variants import Variants
from grader.assignment.case_spec import CaseSpec
from grader.assignment.modules import Modules
from grader.assignment.spec import Mistake
from grader.basics.text import count_of
from grader.feedback.call_patterns import CallPatterns
from grader.feedback.diagnosis import (
    follows_from_base,
    mistakes_in_calls,
    mistakes_in_runs,
    mistakes_in_some_calls,
)
from grader.feedback.evidence import CallEvidence, gather
from grader.feedback.kinds.describing import MAX_OBSERVATIONS
from grader.feedback.kinds.input_traits import shared_trait
from grader.feedback.kinds.observations import of_run
from grader.feedback.probing import AnsweredCall, Prober
from grader.feedback.root_causes import trace_root_causes
from grader.feedback.run_patterns import describe_runs
from grader.judging.examination import Examination
from grader.judging.program_cases import WORDING_ONLY
from grader.judging.trials import CallTrial
from grader.languages.programs import key_of
from grader.records.outcome import Advice, CaseOutcome, Verdict

_FAULT_NAMES = {
    Verdict.MISSING: "not defined",
    Verdict.BANNED: "banned function",
    Verdict.NOT_BUILT: "does not link",
    Verdict.CRASHED: "crashes",
    Verdict.EXITED: "exits",
    Verdict.TIMED_OUT: "runs out of time",
    Verdict.OUT_OF_MEMORY: "runs out of memory",
    Verdict.OVER_LIMIT: "passes a limit",
    Verdict.MEMORY_ERROR: "memory error",
    Verdict.LEAKED: "leaks memory",
    Verdict.RULE_BROKEN: "requirement not met",
}
_HINTS = {
    Verdict.TIMED_OUT: "For this input, follow each loop by hand: what is meant to end it?",
    Verdict.LEAKED: "For each allocation, find the free that matches it on every path.",
    Verdict.MEMORY_ERROR: "Such a fault can give right answers on one machine and wrong ones on "
    "the next, so fix it first.",
}


class Advisor:
    def __init__(
        self,
        examination: Examination,
        modules: Modules,
        reference: Reference,
        variants: Variants,
        prober: Prober | None,
        leaking: Mapping[str, str],
    ) -> None:
        """`leaking` has, by case, the function that should have freed what the case leaks."""
        self._leaking = leaking
        self._examination = examination
        self._spec = examination.spec
        self._signatures = list(examination.signatures.values())
        self._modules = modules
        self._reference = reference
        self._variants = variants
        self._prober = prober
        # A student kit has no feedback module, and so none of the patterns that live there.
        self._patterns = self._spec.patterns if self._spec.feedback else ()
        memory = examination.build.memory
        self._unset = memory.unset_values if memory else frozenset()

    def advise(
        self, cases: Sequence[CaseSpec], ruled_in: Sequence[Advice] | None = None
    ) -> list[Advice]:
        """With `ruled_in`, a mistake is named only if that wider evidence names it too."""
        outcomes = self._examination.outcomes
        counted = [c for c in cases if c.name in outcomes and (c.points or c.required)]
        advice: list[Advice] = []
        for tag in dict.fromkeys(
            self._spec.tag_of(c) for c in counted if outcomes[c.name].verdict.failed
        ):
            own = [case for case in counted if self._spec.tag_of(case) == tag]
            allowed = None if ruled_in is None else {a.name for a in ruled_in if a.tag == tag}
            found = list(self._faults(tag, own))
            if any(outcomes[case.name].verdict is Verdict.WRONG_ANSWER for case in own):
                found += self._on_calls(tag, own, allowed) or self._on_runs(tag, own, allowed)
            # The cases of several functions may show one function's leak.
            told = {(each.tag, each.kind, each.name) for each in advice}
            advice += [each for each in found if (each.tag, each.kind, each.name) not in told]
        traced = trace_root_causes(self._examination, advice)
        return sorted(traced, key=lambda each: each.kind == "consequence")

    def _faults(self, tag: str, cases: Sequence[CaseSpec]) -> Iterator[Advice]:
        outcomes = [self._examination.outcomes[case.name] for case in cases]
        for verdict, name in _FAULT_NAMES.items():
            alike = [outcome for outcome in outcomes if outcome.verdict is verdict]
            if not alike:
                continue
            best = min(alike, key=lambda outcome: (not outcome.findings, _size(outcome)))
            text = best.summary
            if verdict is Verdict.CRASHED and best.findings and best.findings[0].kind == "crash":
                text = f"{best.findings[0].place} {best.findings[0].message}."
            if verdict is Verdict.LEAKED:
                yield from self._leak(tag, best)
            else:
                text += self._only_when(cases, verdict)
                yield Advice(tag, "fault", name, text, _HINTS.get(verdict, ""), best.name)

    def _leak(self, tag: str, best: CaseOutcome) -> Iterator[Advice]:
        owner, name = self._leaking.get(best.name, tag), _FAULT_NAMES[Verdict.LEAKED]
        yield Advice(owner, "fault", name, best.summary, _HINTS[Verdict.LEAKED], best.name)
        if owner != tag:
            text = f"The cases of {tag} fail for a leak in {owner}. Fix {owner} first."
            yield Advice(tag, "consequence", f"follows from {owner}", text, case=best.name)

    def _only_when(self, cases: Sequence[CaseSpec], verdict: Verdict) -> str:
        """A sentence on the inputs of all the runs that end so, after a space. It may be empty."""
        programs = self._examination.programs
        trials = [
            t for c in cases if programs and not c.facts for t in programs.trials.get(c.name, ())
        ]
        if len(trials) > MAX_OBSERVATIONS:
            return ""
        failing, others = (
            [of_run(t, is_whole_answer=False) for t in trials if (t.verdict is verdict) is alike]
            for alike in (True, False)
        )
        trait = shared_trait(failing, others)
        return f" This happens only when {trait}." if trait else ""

    def _on_calls(
        self, tag: str, cases: Sequence[CaseSpec], allowed: set[str] | None
    ) -> list[Advice]:
        functions, prober = self._examination.functions, self._prober
        trials = [
            functions.trials[c.name] for c in cases if functions and c.name in functions.trials
        ]
        if prober is None or not any(trial.wrong for trial in trials):
            return []
        sweeps = [case for case in self._spec.cases if case.generate and case.generate.exhaustive]
        entries = [e for e in gather(self._signatures, trials, sweeps).values() if e.wrong]
        named = [a for e in entries if (a := self._explained(e, prober, cases, allowed))]
        if named:
            return named
        patterns = CallPatterns(
            self._signatures, self._patterns, self._modules, prober, self._unset
        )
        if not entries:
            return self._plainly(tag, cases, patterns.kind_of(_wrong_in_scripts(trials), ()))
        evidence = entries[0]
        best = self._best_case(cases, evidence.signature.name)
        if several := self._several(evidence, patterns, trials, allowed):
            return several
        example = self._examination.outcomes[best].example
        # An example has earlier calls only if it was seen not to fail in this way without them.
        if example and example.earlier_calls and not evidence.signature.uses_handles:
            says = f"The answer of {tag} depends on the calls that were made before it"
        else:
            says = patterns.describe(evidence)
        return [Advice(tag, "pattern", says, f"{says}{evidence.extent}.", case=best)]

    def _several(
        self,
        evidence: CallEvidence,
        patterns: CallPatterns,
        trials: Sequence[CallTrial],
        allowed: set[str] | None,
    ) -> list[Advice]:
        """Each of two bugs in one function, where at least one is a known mistake."""
        found = mistakes_in_some_calls(self._spec, self._variants, evidence)
        found = [pair for pair in found if allowed is None or pair[0].name in allowed]
        tag, explained = evidence.signature.symbol, [c for _, calls in found for c in calls]
        rest = set(evidence.wrong) - set(explained)
        # One mistake that explains all was refused already, for a doubt.
        if not found or (len(found) == 1 and not rest):
            return []

        def showing(calls: Collection[AnsweredCall]) -> str:
            """The case with the greatest share of such calls among its wrong ones."""
            rows = {call.row for call in calls}

            def share(trial: CallTrial) -> float:
                own = list(trial.table.inputs.pick(trial.wrong[:20]))
                return sum(row in rows for row in own) / len(own) + (own[0] in rows)

            wrong = [t for t in trials if t.verdict is Verdict.WRONG_ANSWER]
            return max(wrong, key=share).case.name

        advice = [
            Advice(tag, "mistake", mistake.name, f"{mistake.says}.", mistake.hint, showing(calls))
            for mistake, calls in found
        ]
        if len(found) == 1 or len(rest) > len(explained) / 4:
            says = patterns.describe_rest(evidence, explained)
            advice.append(Advice(tag, "pattern", says, f"{says}.", case=showing(rest)))
        return advice

    def _explained(
        self,
        evidence: CallEvidence,
        prober: Prober,
        cases: Sequence[CaseSpec],
        allowed: set[str] | None,
    ) -> Advice | None:
        signature = evidence.signature
        best = self._best_case(cases, signature.name)
        if builds_on := self._spec.functions[signature.name].builds_on:
            base = self._examination.signatures[builds_on.function]
            if follows_from_base(self._spec, self._signatures, prober, evidence, base):
                text = (
                    f"{signature.symbol} fails only on {base.noun}s that {base.symbol} gets wrong. "
                    f"Fix {base.symbol} first."
                )
                return Advice(
                    signature.symbol, "consequence", f"follows from {base.symbol}", text, case=best
                )
        if mistake := _the_one(mistakes_in_calls(self._spec, self._variants, evidence), allowed):
            text = f"{mistake.says}{evidence.extent}."
            return Advice(signature.symbol, "mistake", mistake.name, text, mistake.hint, best)
        return None

    def _on_runs(
        self, tag: str, cases: Sequence[CaseSpec], allowed: set[str] | None
    ) -> list[Advice]:
        programs = self._examination.programs
        if programs is None:
            return []
        judged = [
            (case, trial)
            for case in cases
            for trial in programs.trials.get(case.name, ())
            if trial.verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER)
        ]
        if not any(trial.verdict.failed for _, trial in judged):
            return self._plainly(tag, cases)
        # Of several cases that judge one run, the one that finds most fault speaks for it.
        judged.sort(key=lambda pair: (pair[1].verdict.failed, pair[1].has_wrong_results))
        trials = list({key_of(t.expected.given): (case, t) for case, t in judged}.values())
        wrong = sum(trial.has_wrong_results for _, trial in trials)
        worded = sum(trial.verdict.failed for _, trial in trials) - wrong
        extent = f" (wrong in {wrong or worded:,} of {count_of(len(trials), 'run')}"
        extent += f"; in {worded:,} more only the wording differs)" if wrong and worded else ")"
        extent = extent if len(trials) > 1 else ""
        best = self._best_case(cases)
        matching = mistakes_in_runs(self._spec, self._variants, programs.output_judge, tag, trials)
        if mistake := _the_one(matching, allowed):
            return [
                Advice(tag, "mistake", mistake.name, f"{mistake.says}{extent}.", mistake.hint, best)
            ]
        patterns = [pattern for pattern in self._patterns if pattern.tag == tag]
        says = describe_runs(
            programs, self._modules, self._reference, patterns, trials, self._unset
        )
        return [Advice(tag, "pattern", says, f"{says}{extent}.", case=best)]

    def _plainly(
        self, tag: str, cases: Sequence[CaseSpec], kind: str | None = None
    ) -> list[Advice]:
        best = self._best_case(cases)
        summary = self._examination.outcomes[best].summary
        if kind:
            return [Advice(tag, "pattern", kind, f"{summary} {kind}.", case=best)]
        return [Advice(tag, "pattern", "wrong results", summary, case=best)]

    def _best_case(self, cases: Sequence[CaseSpec], entry: str | None = None) -> str:
        """The wrong answer that is quickest to read."""
        outcomes = self._examination.outcomes
        wrong = [case for case in cases if outcomes[case.name].verdict is Verdict.WRONG_ANSWER]
        wrong = [c for c in wrong if outcomes[c.name].signature != WORDING_ONLY] or wrong
        chosen = [case for case in wrong if case.function == entry] or wrong
        return min((outcomes[case.name] for case in chosen), key=_size).name


def _wrong_in_scripts(trials: Sequence[CallTrial]) -> list[AnsweredCall]:
    return [
        AnsweredCall(trial.table.inputs[n], trial.table.answers[n], trial.result.replies[n])
        for trial in trials
        for n in trial.wrong
    ]


def _the_one(matching: Sequence[Mistake], allowed: set[str] | None) -> Mistake | None:
    names = {mistake.name for mistake in matching}
    return matching[0] if len(names) == 1 and (allowed is None or names <= allowed) else None


def _size(outcome: CaseOutcome) -> int:
    example = outcome.example
    if example is None:
        return 0
    words = sum(len(shown.text.split()) for shown in example.inputs)
    return words + 10 * len(example.earlier_calls)
