"""The kind of reference that is the instructor's own solution."""

from collections.abc import Sequence

from grader.answers.reference import NoAnswer, as_answer
from grader.assignment.model import Assignment
from grader.assignment.values.rows import Rows
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.errors import AssignmentError
from grader.languages.endings import describe_job, describe_run
from grader.languages.jobs import Driver, Job, JobEnding, JobResult
from grader.languages.programs import output_of
from grader.languages.protocol import Builder, BuildResult, Runnable
from grader.languages.registry import select_submission
from grader.records.submission import Submission

_MEMORY_FAULT = NoAnswer("the solution has a memory error or undefined behaviour there")
# Calls are given up on when so many in a row fail.
MAX_FAILURES_IN_A_ROW = 60


def model_solution(assignment: Assignment) -> Submission:
    """The solution as if a student had handed it in."""
    spec = assignment.spec
    files = assignment.by_base_name(spec.reference.solution)
    if len(files) == len(spec.submission.files) == 1:
        files = dict(zip(spec.submission.files, files.values(), strict=True))
    submission = select_submission(assignment, files)
    if submission.problem is not None:
        raise AssignmentError(f'The files under "solution" do not do: {submission.problem.message}')
    return submission


class SolutionReference:
    """The model solution as a reference: no answer where it crashes, is slow or has a fault."""

    def __init__(self, assignment: Assignment, builder: Builder) -> None:
        self._assignment = assignment
        self._builder = builder
        self._spec = assignment.spec

    def answer_calls(self, rows: Sequence[bytes], *, independent: bool) -> list[bytes | NoAnswer]:
        driver, memory = self._build.driver(), self._build.memory
        if independent:
            # An input must leave room for a slower student, so it gets the short limit at once.
            driver.timed_out_groups.add("solution")
        cases = self._spec.cases
        declared = {n for c in cases for n in (*c.throws, *(call.throws for call in c.calls)) if n}
        replies = self._call_each(driver, rows, independent, strict=False)
        answers = [as_answer(reply, declared) for reply in replies]
        if memory and (checked := memory.strict_driver()):
            answered = [n for n, answer in enumerate(answers) if isinstance(answer, bytes)]
            again = self._call_each(checked, [rows[n] for n in answered], independent, strict=True)
            for number, answer in zip(answered, again, strict=True):
                if isinstance(answer, NoAnswer):
                    answers[number] = answer
        return answers

    def answer_run(self, given: ProgramInput) -> ProgramOutput | NoAnswer:
        program, memory = self._build.program(), self._build.memory
        if isinstance(program, BuildResult):
            raise _not_built(program)
        execution = program.run(given)
        if ending := describe_run(execution, self._spec.limits):
            return NoAnswer(f"the solution {ending[1]}")
        return _MEMORY_FAULT if memory and memory.finds_fault(given) else output_of(execution)

    @once
    def _build(self) -> Runnable:
        session = self._builder.author_session
        build = self._builder.build(model_solution(self._assignment), session.run, session.make)
        if not build.result.built:
            raise _not_built(build.result)
        return build

    def _call_each(
        self, driver: Driver, rows: Sequence[bytes], independent: bool, strict: bool
    ) -> list[bytes | NoAnswer]:
        answers: list[bytes | NoAnswer] = []
        failures_in_a_row = 0
        while len(answers) < len(rows):
            replies, failure = self._until_failure(
                driver, rows[len(answers) :], independent, strict
            )
            answers += replies
            failures_in_a_row = 1 if replies else failures_in_a_row + 1
            if failure is not None:
                goes_on = independent and failures_in_a_row < MAX_FAILURES_IN_A_ROW
                answers += [failure] * (1 if goes_on else len(rows) - len(answers))
        return answers

    def _until_failure(
        self, driver: Driver, rows: Sequence[bytes], independent: bool, strict: bool
    ) -> tuple[list[bytes], NoAnswer | None]:
        [result] = driver.run([Job(Rows.of(rows).data, "solution", independent)])
        replies = list(result.replies)
        if result.ending is JobEnding.FINISHED:
            return replies, None
        return replies, self._refusal(result, strict)

    def _refusal(self, result: JobResult, strict: bool) -> NoAnswer:
        if strict and result.ending is JobEnding.EXITED:
            return _MEMORY_FAULT
        _, words = describe_job(result, self._spec.limits) or (None, "")
        if result.ending is JobEnding.TIMED_OUT:
            words = "is too slow there: speed it up, or raise `limits.call_cpu_seconds`"
        return NoAnswer(f"the solution {words}")


def _not_built(result: BuildResult) -> AssignmentError:
    return AssignmentError(f"The model solution does not build:\n{result.output}")
