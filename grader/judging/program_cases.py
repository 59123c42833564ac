"""Running program cases, and giving each its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from grader.answers.comparison import MAX_EXPLAINED_BYTES, Comparison
from grader.answers.results import ResultJudge, Results, Sample
from grader.answers.tables import ExpectedRun, has_whole_answers
from grader.assignment.case_spec import CaseSpec
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.basics.text import printable
from grader.judging.case_kind import MAX_FAILURES_NOTED, CaseKind
from grader.judging.context import Context
from grader.judging.examples import run_example
from grader.languages.endings import describe_run
from grader.languages.programs import Program, encoded, output_of, text_of
from grader.languages.protocol import BuildResult
from grader.records.outcome import CaseOutcome, Example, Verdict
from grader.sandbox.protocol import Ending, Execution

# The signature of a case that fails for its wording alone.
WORDING_ONLY = "wording"
# How many runs are looked at to tell what a program always prints.
MAX_SAMPLES = 8
_ASKS_AGAIN = "asks for more input, and never ends if there is none"


@dataclass(frozen=True)
class RunTrial:
    """One run, judged."""

    expected: ExpectedRun
    execution: Execution
    comparison: Comparison
    verdict: Verdict
    # What went wrong, as it reads on from "The program".
    complaint: str = ""
    # A bad ending that cost nothing, in the same form.
    forgiven: str = ""

    @property
    def has_wrong_results(self) -> bool:
        """Whether it failed for more than its wording."""
        wording_only = self.verdict is Verdict.WRONG_ANSWER and self.comparison.wording_only
        return self.verdict.failed and not wording_only

    @property
    def behaviour(self) -> str:
        """Equal for two programs that go wrong here in the same way, whatever their wording."""
        found = self.comparison
        if self.verdict is Verdict.PASSED or (self.verdict.failed and not self.has_wrong_results):
            return ""
        if self.verdict not in (Verdict.WRONG_ANSWER, Verdict.NEEDS_REVIEW):
            return self.verdict.name
        if found.results is not None:
            return repr(found.results.behaviour)
        return repr((found.complaint, found.actual, found.difference))

    @property
    def example(self) -> Example:
        expected = self.expected
        return run_example(expected.given, expected.output.stdout, self.execution, self.comparison)


class WholeProgramCases(CaseKind):
    """What program cases and dialogues share: the program, and the reasons not to run it."""

    @property
    def program(self) -> Program:
        """Only for a case that `refusal` lets run."""
        assert isinstance(self._program, Program)
        return self._program

    def refusal(self, case: CaseSpec) -> CaseOutcome | None:
        if isinstance(self._program, BuildResult):
            summary, findings = "The whole program does not link.", self._program.diagnostics
            return CaseOutcome(case.name, Verdict.NOT_BUILT, summary, findings=findings)
        if findings := self.context.build.banned_in_program:
            summary = f"The program {findings[0].message}."
            return CaseOutcome(case.name, Verdict.BANNED, summary, None, findings, (), summary)
        return None

    @once
    def _program(self) -> Program | BuildResult:
        return self.context.build.program()

    @property
    def notes(self) -> list[str]:
        aliases = self._program.aliases if isinstance(self._program, Program) else {}
        return [
            f'The program opens "{printable(alias)}", but the file is called "{name}". That costs '
            "nothing here, though it fails on systems where letter case counts."
            for alias, name in aliases.items()
        ]


class ProgramCases(WholeProgramCases):
    """The judge of program cases. It keeps each case's runs for feedback."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.output_judge = context.output_judge
        self.trials: dict[str, list[RunTrial]] = {}
        self._spec = context.spec
        self._result_judges: dict[str, ResultJudge] = {}
        # Whether the program was seen to sleep before it waits for input. None until it waits.
        self._sleeps: bool | None = None

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        runs = self.context.prepared().runs
        if cases and not self.refusal(cases[0]):
            self.program.expect(run.given for case in cases for run in runs[case.name])
        for case in cases:
            yield self.refusal(case) or self._outcome(case, runs[case.name])

    def _outcome(self, case: CaseSpec, runs: Sequence[ExpectedRun]) -> CaseOutcome:
        trials = [self.try_one(case, run) for run in runs]
        failed_at = [number for number, trial in enumerate(trials) if trial.has_wrong_results]
        if case.compare == "wording":
            # Wrong results are another case's to charge. With no right run, nothing is earned.
            trials = [trial for trial in trials if not trial.has_wrong_results] or trials
        self.trials[case.name] = trials
        failed = [trial for trial in trials if trial.verdict.failed]
        unsure = [trial for trial in trials if trial.verdict is Verdict.NEEDS_REVIEW]
        by_run = case.credit == "each_run"
        # One run that is plainly wrong loses the case, whatever the unreadable ones hold.
        first = None if by_run and unsure else worst_failure(trials)
        if (first := first or next(iter(unsure), None)) is None:
            forgiven = dict.fromkeys(trial.forgiven for trial in trials if trial.forgiven)
            notes = tuple(f"After printing its answer, the program {words}." for words in forgiven)
            shown = trials[0].example if case.facts else None
            return CaseOutcome(case.name, Verdict.PASSED, example=shown, notes=notes)
        several = len(trials) > 1 and first.verdict.failed
        extent = f" ({len(failed)} of {len(trials)} runs went wrong)" if several else ""
        only_wording = first.verdict.failed and not first.has_wrong_results
        return CaseOutcome(
            name=case.name,
            verdict=first.verdict,
            summary=f"The program {first.complaint}{extent}.",
            example=first.example,
            signature=WORDING_ONLY if only_wording else digest(*(t.behaviour for t in trials)),
            share=1 - (len(failed) + len(unsure)) / len(trials) if by_run else 0,
            failed_at=tuple(failed_at[:MAX_FAILURES_NOTED]),
        )

    def try_one(self, case: CaseSpec, expected: ExpectedRun) -> RunTrial:
        execution = self.program.run(expected.given)
        comparison = self._compare(case, expected, execution)
        ending = describe_run(execution, self._spec.limits)
        forgiven = ""
        if ending and self._spec.policies.ending == "ignore" and case.compare != "exit_status":
            if comparison.right:
                forgiven, ending = ending[1], None
            elif waiting := self._waiting_run(expected.given, execution):
                judged = self._compare(case, expected, waiting)
                if not judged.unreadable:
                    execution, comparison, ending, forgiven = waiting, judged, None, _ASKS_AGAIN
        if ending:
            return RunTrial(expected, execution, comparison, *ending)
        if comparison.right:
            return RunTrial(expected, execution, comparison, Verdict.PASSED, forgiven=forgiven)
        verdict = Verdict.NEEDS_REVIEW if comparison.unreadable else Verdict.WRONG_ANSWER
        return RunTrial(expected, execution, comparison, verdict, comparison.complaint)

    def judge_output(
        self, case: CaseSpec, expected: ExpectedRun, output: ProgramOutput, by_results: bool
    ) -> Comparison:
        """For an output that is not the graded program's own, and that has no standard error."""
        expected = replace(expected, output=replace(expected.output, stderr=None))
        if not by_results:
            return self.output_judge.compare(case, expected.output, output, expected.given)
        ended = Execution(
            Ending.EXITED, output.exit_status, None, output.stdout, b"", 0, output.files
        )
        return self._compare(case, expected, ended)

    def _compare(self, case: CaseSpec, expected: ExpectedRun, execution: Execution) -> Comparison:
        def results() -> Results:
            tolerance = case.tolerance if case.compare in ("numbers", "results") else 0
            return self._result_judge(case).compare(_sample(expected, execution), tolerance)

        self.output_judge.remember(expected.output.stdout, expected.reading)
        # A flood of output has no results to look for, unless its ending may be forgiven.
        exited = execution.ending is Ending.EXITED
        worth_it = exited or (case.compare == "results" and self._spec.policies.ending == "ignore")
        # A run that was ended has no exit status.
        answer = expected.output if exited else replace(expected.output, exit_status=None)
        return self.output_judge.compare(
            case, answer, output_of(execution), expected.given, results if worth_it else None
        )

    def _result_judge(self, case: CaseSpec) -> ResultJudge:
        """Knows the program's output on a few runs that students see no later than this case."""
        if case.visibility not in self._result_judges:
            prepared = self.context.prepared()
            by_answer: dict[bytes, ExpectedRun] = {}
            for other in sorted(self._spec.cases, key=lambda each: not each.visible):
                if has_whole_answers(other) and case.may_show(other):
                    for run in prepared.runs[other.name]:
                        by_answer.setdefault(run.output.stdout, run)
            runs = [(r, self.program.run(r.given)) for r in islice(by_answer.values(), MAX_SAMPLES)]
            samples = [_sample(*pair) for pair in runs if pair[1].ending is Ending.EXITED]
            self._result_judges[case.visibility] = ResultJudge(prepared.wording, samples)
        return self._result_judges[case.visibility]

    def _waiting_run(self, given: ProgramInput, execution: Execution) -> Execution | None:
        """The run as at a keyboard, if it is only the end of the input that made it endless."""
        if execution.ending not in (Ending.OUTPUT_LIMIT, Ending.TIMED_OUT):
            return None
        waiting = self.program.run_until_waiting(given)
        if waiting.ending is Ending.STALLED and self._sleeps is not False:
            patient = self.program.run_until_waiting(given, patient=True)
            self._sleeps = self._sleeps or patient.stdout != waiting.stdout
            waiting = patient
        return waiting if waiting.ending is Ending.STALLED and waiting.stdout else None


def worst_failure(trials: Sequence[RunTrial]) -> RunTrial | None:
    """The first run that failed for more than its wording, or else the first that failed."""
    failed = [trial for trial in trials if trial.verdict.failed]
    return min(failed, key=lambda trial: not trial.has_wrong_results, default=None)


def _sample(expected: ExpectedRun, execution: Execution) -> Sample:
    given = encoded(text_of(expected.given)[:MAX_EXPLAINED_BYTES])
    return Sample(given, expected.output.stdout, execution.stdout)
