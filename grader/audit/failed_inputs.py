"""Which inputs of its failed cases a submission gets wrong. A report keeps only one of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.answers.input_ids import call_id, run_id
from grader.answers.tables import CallTable, Prepared
from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.rows import Rows
from grader.audit.call_subjects import failure_of_calls
from grader.audit.run_subject import failure_of_run
from grader.audit.subject import Failure
from grader.judging.context import Context
from grader.judging.function_cases import refusal
from grader.judging.program_cases import ProgramCases
from grader.judging.trials import CallTrial, judge_job
from grader.languages.jobs import Job
from grader.records.outcome import Verdict

# Code that fails more than this is not otherwise right, or not worth the wait.
MAX_FAILED_INPUTS = 1000
MAX_TIMEOUTS = 12
CALLS_IN_A_TRIP = 60
EXAMPLES = 3


@dataclass
class FailedInputs:
    """One submission's. Inputs go by their ids."""

    # By case. One that was given up on is absent.
    by_case: dict[str, frozenset[str]] = field(default_factory=dict)
    # By tag, for the shortest few of each case.
    examples: dict[str, dict[str, Failure]] = field(default_factory=dict)
    runs: int = 0


def has_inputs(case: CaseSpec, prepared: Prepared) -> bool:
    """Whether its inputs can be retired one by one."""
    if case.kind == "function":
        return prepared.tables[case.name].independent
    return case.kind == "program"


def failed_inputs(context: Context, cases: Sequence[CaseSpec]) -> FailedInputs:
    found, programs = FailedInputs(), ProgramCases(context)
    for case in cases:
        examples = found.examples.setdefault(context.spec.tag_of(case), {})
        if case.kind == "function" and not refusal(context, case):
            _add_calls(context, case, found)
        elif case.kind == "program" and not programs.refusal(case):
            runs = context.prepared().runs[case.name]
            found.runs += len(runs)
            trials = [programs.try_one(case, run) for run in runs]
            failed = [trial for trial in trials if trial.verdict is not Verdict.PASSED]
            found.by_case[case.name] = frozenset(run_id(each.expected.given) for each in failed)
            for trial in sorted(failed, key=lambda each: len(repr(each.expected.given)))[:EXAMPLES]:
                if failure := failure_of_run(trial):
                    examples[run_id(trial.expected.given)] = failure
    return found


def _add_calls(context: Context, case: CaseSpec, found: FailedInputs) -> None:
    table, signatures = context.prepared().tables[case.name], list(context.signatures.values())
    driver = context.build.driver()

    def trials(parts: Sequence[CallTable]) -> Iterator[CallTrial]:
        found.runs += sum(len(part.inputs) for part in parts)
        results = driver.run([Job(part.inputs.data, case.name) for part in parts])
        for part, result in zip(parts, results, strict=True):
            yield judge_job(context.spec, signatures, case, part, result)

    def alone(numbers: Sequence[int]) -> dict[int, CallTrial]:
        pairs = ((Rows.of([table.inputs[n]]), Rows.of([table.answers[n]])) for n in numbers)
        parts = [CallTable(*pair, 1, True, {}) for pair in pairs]
        return dict(zip(numbers, trials(parts), strict=True))

    [whole] = trials([table])
    wrong, tried, timeouts = list(whole.wrong), dict[int, CallTrial](), 0
    # A crash ends a job and a leak is told once, so from there on each call is made alone.
    rest = range(0 if whole.result.leak else len(whole.result.replies), len(table.inputs))
    if len(wrong) + len(rest) > MAX_FAILED_INPUTS:
        return
    for start in range(0, len(rest), CALLS_IN_A_TRIP):
        tried |= alone(rest[start : start + CALLS_IN_A_TRIP])
        timeouts = sum(trial.verdict is Verdict.TIMED_OUT for trial in tried.values())
        if timeouts > MAX_TIMEOUTS and rest[start + CALLS_IN_A_TRIP :]:
            return
    wrong = sorted({*wrong, *(n for n, trial in tried.items() if trial.verdict.failed)})
    shortest = sorted(wrong, key=lambda n: (len(table.inputs[n]), n))[:EXAMPLES]
    tried |= alone([number for number in shortest if number not in tried])
    examples = found.examples[context.spec.tag_of(case)]
    for number in shortest:
        if failure := failure_of_calls(signatures, tried[number]):
            examples[call_id(signatures, table.inputs[number])] = failure
    if wrong:
        found.by_case[case.name] = frozenset(call_id(signatures, table.inputs[n]) for n in wrong)
