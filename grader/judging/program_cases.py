"""Running program cases, and giving each its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.answers.comparing import Comparison
from grader.answers.tables import ExpectedRun
from grader.assignment.case_spec import CaseSpec
from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.basics.text import printable
from grader.judging.case_kind import CaseKind
from grader.judging.context import Context
from grader.judging.examples import run_example
from grader.languages.endings import describe_run
from grader.languages.programs import Program, output_of
from grader.languages.protocol import BuildResult
from grader.records.outcome import CaseOutcome, Example, Verdict
from grader.sandbox.protocol import Execution


@dataclass(frozen=True)
class RunTrial:
    expected: ExpectedRun
    execution: Execution
    comparison: Comparison
    verdict: Verdict
    # What went wrong, as it reads on from "The program".
    complaint: str = ""
    # A bad ending that cost nothing, in the same form.
    forgiven: str = ""

    @property
    def example(self) -> Example:
        expected = self.expected
        return run_example(expected.given, expected.output.stdout, self.execution, self.comparison)


class ProgramCases(CaseKind):
    """The judge of program cases. It keeps each case's runs for feedback."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.output_judge = context.output_judge
        self.trials: dict[str, list[RunTrial]] = {}
        self._spec = context.spec

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        for case in cases:
            yield self._refusal(case) or self._outcome(
                case, self.context.prepared().runs[case.name]
            )

    @property
    def notes(self) -> list[str]:
        aliases = self._program.aliases if isinstance(self._program, Program) else {}
        return [
            f'The program opens "{printable(alias)}", but the file is called "{name}". That costs '
            "nothing here, though it fails on systems where letter case counts."
            for alias, name in aliases.items()
        ]

    @once
    def _program(self) -> Program | BuildResult:
        return self.context.build.program()

    def _refusal(self, case: CaseSpec) -> CaseOutcome | None:
        if isinstance(self._program, BuildResult):
            summary, findings = "The whole program does not link.", self._program.diagnostics
            return CaseOutcome(case.name, Verdict.NOT_BUILT, summary, findings=findings)
        if findings := self.context.build.banned_in_program:
            summary = f"The program {findings[0].message}."
            return CaseOutcome(case.name, Verdict.BANNED, summary, None, findings, (), summary)
        return None

    def _outcome(self, case: CaseSpec, runs: Sequence[ExpectedRun]) -> CaseOutcome:
        self.trials[case.name] = trials = [self.try_one(case, run) for run in runs]
        failed = [trial for trial in trials if trial.verdict.failed]
        unsure = [trial for trial in trials if trial.verdict is Verdict.NEEDS_REVIEW]
        # One run that is plainly wrong loses the case, whatever the unreadable ones hold.
        if not (worst := failed or unsure):
            forgiven = dict.fromkeys(trial.forgiven for trial in trials if trial.forgiven)
            notes = tuple(f"After printing its answer, the program {words}." for words in forgiven)
            shown = trials[0].example if case.facts else None
            return CaseOutcome(case.name, Verdict.PASSED, example=shown, notes=notes)
        first = worst[0]
        extent = f" ({len(worst)} of {len(trials)} runs went wrong)" if len(trials) > 1 else ""
        behaviour = (
            repr((t.verdict, t.comparison.actual, t.comparison.difference)) for t in trials
        )
        return CaseOutcome(
            name=case.name,
            verdict=first.verdict,
            summary=f"The program {first.complaint}{extent if failed else ''}.",
            example=first.example,
            signature=digest(*behaviour),
        )

    def try_one(self, case: CaseSpec, expected: ExpectedRun) -> RunTrial:
        assert isinstance(self._program, Program)
        execution = self._program.run(expected.given)
        self.output_judge.remember(expected.output.stdout, expected.reading)
        comparison = self.output_judge.compare(case, expected.output, output_of(execution))
        ending = describe_run(execution, self._spec.limits)
        if ending and comparison.right and self._spec.policies.ending == "ignore":
            return RunTrial(expected, execution, comparison, Verdict.PASSED, forgiven=ending[1])
        if ending:
            return RunTrial(expected, execution, comparison, *ending)
        if comparison.right:
            return RunTrial(expected, execution, comparison, Verdict.PASSED)
        verdict = Verdict.NEEDS_REVIEW if comparison.unreadable else Verdict.WRONG_ANSWER
        return RunTrial(expected, execution, comparison, verdict, comparison.complaint)
