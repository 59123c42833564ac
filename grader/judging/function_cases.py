"""Running function cases, and giving each its verdict."""

import re
from collections.abc import Mapping, Sequence

from grader.answers.tables import CallTable
from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import function_number
from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.basics.text import count_of
from grader.judging.examples import trial_example
from grader.judging.trials import CallTrial, judge_job
from grader.languages.c.build.build import Build
from grader.languages.c.build.symbols import locate, reached_by
from grader.languages.c.driver import Driver, Job, Leak
from grader.records.outcome import CaseOutcome, Finding, Verdict


class FunctionCases:
    def __init__(self, build: Build, module: bytes, signatures: Mapping[str, Signature]) -> None:
        self.driver = Driver(build.prebuilt, build.run, module)
        self.trials: dict[str, CallTrial] = {}
        self._build = build
        self._spec = build.prebuilt.assignment.spec
        self._signatures = signatures
        self._numbered = list(signatures.values())
        self._leak_findings: dict[tuple[str, tuple[int, ...]], tuple[Finding, ...]] = {}

    def run(self, cases: Sequence[CaseSpec], tables: Mapping[str, CallTable]) -> list[CaseOutcome]:
        """All in one start of the host, so do not mix visible cases with hidden ones."""
        runnable = [case for case in cases if self.refusal(case) is None]
        jobs = [
            Job(
                tables[case.name].inputs.data,
                self._spec.tag_of(case),
                tables[case.name].independent,
            )
            for case in runnable
        ]
        for case, result in zip(runnable, self.driver.run(jobs), strict=True):
            table = tables[case.name]
            self.trials[case.name] = judge_job(self._spec, self._numbered, case, table, result)
        return [self.refusal(case) or self._outcome(self.trials[case.name]) for case in cases]

    def refusal(self, case: CaseSpec) -> CaseOutcome | None:
        """The outcome of a case that is lost before it runs."""
        own = self._spec.tag_of(case)
        for symbol in sorted(self._spec.called_by(case) & self._missing):
            summary = f"{symbol} is not defined. Check its spelling, and that it is not static."
            return CaseOutcome(case.name, Verdict.MISSING, summary, signature=f"missing {symbol}")
        if self._banned_uses is None:
            summary = "A banned function is used, and it could not be told by which of yours."
            return CaseOutcome(case.name, Verdict.NEEDS_REVIEW, summary)
        if banned := self._banned_uses.get(own):
            finding = banned_finding(self._build, banned)
            summary = f"{own} uses {banned}, which this assignment does not allow."
            return CaseOutcome(case.name, Verdict.BANNED, summary, None, (finding,), (), banned)
        return None

    @once
    def uses(self) -> Mapping[str, set[str]]:
        """What each graded function calls, other than through another graded function."""
        build = self._build
        if build.prebuilt.host_linker.for_macos:
            return {}
        graded = {signature.symbol for signature in self._numbered}
        return reached_by(build.run, build.objects.products, graded)

    @once
    def _missing(self) -> frozenset[str]:
        """Asked beforehand, since the C library would answer for a missing `strlen`."""
        graded = {signature.symbol for signature in self._numbered}
        return (
            self._build.prebuilt.driver_symbols.undefined & graded
        ) - self._build.symbols.defined

    @once
    def _banned_uses(self) -> Mapping[str, str] | None:
        build = self._build
        banned = build.symbols.undefined.intersection(self._spec.policies.banned_symbols)
        if not banned:
            return {}
        if build.prebuilt.host_linker.for_macos:
            return None
        return {name: min(used & banned) for name, used in self.uses.items() if used & banned}

    def _outcome(self, trial: CallTrial) -> CaseOutcome:
        case, result, number = trial.case, trial.result, trial.failing_call
        findings = self._leaks(self._spec.tag_of(case), result.leak) if result.leak else ()
        if number is None:
            return CaseOutcome(case.name, trial.verdict, findings=findings)
        signature = self._numbered[function_number(trial.table.inputs[number])]
        return CaseOutcome(
            name=case.name,
            verdict=trial.verdict,
            summary=_summary(trial, signature),
            example=trial_example(self._signatures, trial, number),
            findings=findings,
            signature=digest(trial.verdict.value, result.replies.data),
        )

    def _leaks(self, symbol: str, leak: Leak) -> tuple[Finding, ...]:
        if (symbol, leak.sites) not in self._leak_findings:
            listing = self._build.listing
            # A return address lies just after its call.
            frames = locate(self._build.run, self.driver.module, (at - 1 for at in leak.sites))
            allocated = Finding("leak", "allocated memory that is never freed")
            findings = [
                listing.at(allocated, frame.file, frame.line)
                for frame in frames.values()
                if listing.own_name(frame.file)
            ]
            left = Finding("leak", f"{symbol} leaves memory allocated that nothing frees")
            unique = tuple(dict.fromkeys(findings)) or (listing.at_definition(left, symbol),)
            self._leak_findings[symbol, leak.sites] = unique
        return self._leak_findings[symbol, leak.sites]


def banned_finding(build: Build, symbol: str) -> Finding:
    finding = Finding("banned", f"uses `{symbol}`, which is not allowed")
    return build.listing.at_first(finding, rf"\b{re.escape(symbol)}\b")


def _summary(trial: CallTrial, signature: Signature) -> str:
    total, wrong = len(trial.table.inputs), len(trial.wrong)
    if trial.ending:
        return f"{signature.symbol} {trial.ending}."
    if wrong and total == 1:
        return f"{signature.symbol} gave a wrong result."
    if wrong:
        noun = signature.noun if trial.table.independent else "call"
        share = "all" if wrong == total else f"{wrong:,} of"
        return f"{signature.symbol} is wrong for {share} {count_of(total, noun)}."
    leak = trial.result.leak or Leak(0, 0, 0, ())
    lost = f"{count_of(leak.blocks, 'block')} ({count_of(leak.size_bytes, 'byte')})"
    return f"The answers are right, but nothing frees {lost}."
