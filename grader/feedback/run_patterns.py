"""Describing how a program's output goes wrong, without naming a cause."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from grader.answers.reference import Reference
from grader.answers.tables import has_whole_answers
from grader.assignment.case_spec import CaseSpec
from grader.assignment.modules import Modules
from grader.assignment.spec import Pattern
from grader.authoring import ProgramOutput
from grader.feedback.kinds.describing import MAX_OBSERVATIONS, describe_kind
from grader.feedback.kinds.observations import of_run
from grader.judging.program_cases import ProgramCases, RunTrial

RUNS_VARIED = 3
VARIATIONS_OF_A_RUN = 4
MAX_RIGHT_RUNS_READ = 200


def describe_runs(
    programs: ProgramCases,
    modules: Modules,
    reference: Reference,
    patterns: Sequence[Pattern],
    trials: Sequence[tuple[CaseSpec, RunTrial]],
    unset: Collection[int],
) -> str:
    """A sentence without its full stop."""
    wrong = [(case, trial) for case, trial in trials if trial.verdict.failed]
    right = [trial for _, trial in trials if not trial.verdict.failed]
    if all(trial.comparison.wording_only for _, trial in wrong):
        remarks = {t.comparison.difference and t.comparison.difference.remark for _, t in wrong}
        remark = remarks.pop() if len(remarks) == 1 else ""
        return "The results are right, but the wording differs" + (f": {remark}" if remark else "")
    wrong = [(case, trial) for case, trial in wrong if not trial.comparison.wording_only]
    kind = _kind_of(trials, unset)
    expected = {trial.expected.output.stdout for _, trial in trials}
    if len({trial.execution.stdout for _, trial in trials}) == 1 < len(expected):
        if not trials[0][1].execution.stdout.strip():
            return "The program prints nothing"
        said = "The program prints the same thing whatever its input"
        return f"{said}. {kind}" if kind and "never set" in kind else said

    def varies(case: CaseSpec, trial: RunTrial, pattern: str) -> bool:
        others = modules.function("feedback", pattern)(trial.expected.given)
        for given in islice(others, VARIATIONS_OF_A_RUN):
            if isinstance(output := reference.answer_run(given), ProgramOutput):
                run = replace(trial.expected, given=given, output=output, reading=None)
                if programs.try_one(case, run).comparison.right:
                    return True
        return False

    for pattern in patterns:
        if not (pattern.only_when or pattern.varies_with):
            return pattern.says
        with modules.blamed(f"the pattern {pattern.only_when or pattern.varies_with}"):
            if pattern.varies_with:
                holds = any(varies(*pair, pattern.varies_with) for pair in wrong[:RUNS_VARIED])
            else:
                test = modules.function("feedback", pattern.only_when or "")
                # True of every input, it would tell nothing.
                holds = all(test(trial.expected.given) for _, trial in wrong) and not all(
                    test(trial.expected.given) for trial in right
                )
        if holds:
            return pattern.says
    if kind:
        return kind
    remarks = {t.comparison.difference and t.comparison.difference.remark for _, t in wrong}
    if len(remarks) == 1 and (remark := remarks.pop()):
        return f"Wherever the output differs, {remark}"
    aspect = wrong[0][0].facts
    return f'The output is wrong under "{aspect}"' if aspect else "The program's results are wrong"


def _kind_of(trials: Sequence[tuple[CaseSpec, RunTrial]], unset: Collection[int]) -> str | None:
    wrong = [pair for pair in trials if pair[1].has_wrong_results]
    right = [pair for pair in trials if not pair[1].has_wrong_results][:MAX_RIGHT_RUNS_READ]
    # Where a reader finds the facts, the numbers and words of the text mean something else.
    if len(wrong) > MAX_OBSERVATIONS or any(case.facts for case, _ in wrong):
        return None
    failing, passing = (
        [of_run(trial, is_whole_answer=has_whole_answers(case)) for case, trial in pairs]
        for pairs in (wrong, right)
    )
    return describe_kind(failing, passing, unset, is_output=True)
