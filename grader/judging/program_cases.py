"""Running program cases, and giving each its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.answers.comparing import Comparison, OutputJudge
from grader.answers.tables import ExpectedRun
from grader.assignment.case_spec import CaseSpec
from grader.basics.storage import digest
from grader.basics.text import printable
from grader.judging.examples import run_example
from grader.languages.c.build.build import Build
from grader.languages.c.build.rewriting import string_literals
from grader.languages.c.driver import Tool
from grader.languages.endings import describe_run
from grader.languages.programs import Program, output_of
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


def program_of(build: Build, binary: bytes, tool: Tool = "plain") -> Program:
    spec = build.prebuilt.assignment.spec
    any_case = spec.policies.file_names_ignore_case
    literals = string_literals(build.listing.sources.values()) if any_case else set()
    return Program(spec, build.run, binary, tool, literals)


class ProgramCases:
    def __init__(self, build: Build, binary: bytes, judge: OutputJudge) -> None:
        self.judge = judge
        self.trials: dict[str, list[RunTrial]] = {}
        self._spec = build.prebuilt.assignment.spec
        self._program = program_of(build, binary)

    @property
    def notes(self) -> list[str]:
        return [
            f'The program opens "{printable(alias)}", but the file is called "{name}". That costs '
            "nothing here, though it fails on systems where letter case counts."
            for alias, name in self._program.aliases.items()
        ]

    def run(self, case: CaseSpec, runs: Sequence[ExpectedRun]) -> CaseOutcome:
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
        execution = self._program.run(expected.given)
        self.judge.remember(expected.output.stdout, expected.reading)
        comparison = self.judge.compare(case, expected.output, output_of(execution))
        ending = describe_run(execution, self._spec.limits)
        if ending and comparison.right and self._spec.policies.ending == "ignore":
            return RunTrial(expected, execution, comparison, Verdict.PASSED, forgiven=ending[1])
        if ending:
            return RunTrial(expected, execution, comparison, *ending)
        if comparison.right:
            return RunTrial(expected, execution, comparison, Verdict.PASSED)
        verdict = Verdict.NEEDS_REVIEW if comparison.unreadable else Verdict.WRONG_ANSWER
        return RunTrial(expected, execution, comparison, verdict, comparison.complaint)
