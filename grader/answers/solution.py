"""The kind of reference that is the instructor's own C or C++ solution."""

from collections.abc import Sequence

from grader.answers.reference import NoAnswer
from grader.assignment.model import Assignment
from grader.assignment.values.rows import Rows
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.errors import AssignmentError
from grader.languages.c.build.build import Build, Built
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.toolchain import SANITIZER_EXIT_STATUS
from grader.languages.c.driver import Driver, Job, JobEnding, JobResult, Tool
from grader.languages.c.select.selection import select_submission
from grader.languages.endings import describe_job, describe_run
from grader.languages.programs import Program, output_of
from grader.records.submission import Submission

_UNDEFINED = b": runtime error: "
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
    """Gives no answer where the solution crashes, hangs, is slow, or upsets the sanitizers."""

    def __init__(self, prebuilt: Prebuilt) -> None:
        self._prebuilt = prebuilt
        self._spec = prebuilt.assignment.spec

    def answer_calls(self, rows: Sequence[bytes], *, independent: bool) -> list[bytes | NoAnswer]:
        answers = self._call_each(rows, independent, self._binary(self._build.module), "plain")
        if self._prebuilt.tools.has_sanitizers and (module := self._build.sanitized_module):
            answered = [n for n, answer in enumerate(answers) if isinstance(answer, bytes)]
            again = self._call_each([rows[n] for n in answered], independent, module, "sanitizers")
            for number, answer in zip(answered, again, strict=True):
                if isinstance(answer, NoAnswer):
                    answers[number] = answer
        return answers

    def answer_run(self, given: ProgramInput) -> ProgramOutput | NoAnswer:
        run = self._prebuilt.author_session.run
        execution = Program(self._spec, run, self._binary(self._build.program)).run(given)
        if ending := describe_run(execution, self._spec.limits):
            return NoAnswer(f"the solution {ending[1]}")
        if self._prebuilt.tools.has_sanitizers and (binary := self._build.sanitized_program):
            log = Program(self._spec, run, binary, "sanitizers").run(given).stderr
            if _UNDEFINED in log or b"ERROR: AddressSanitizer" in log:
                return _MEMORY_FAULT
        return output_of(execution)

    @once
    def _build(self) -> Build:
        solution = model_solution(self._prebuilt.assignment)
        build = Build(
            self._prebuilt, self._prebuilt.author_session.make, solution.sources, solution.units
        )
        if solution.units:
            self._binary(build.objects)
        return build

    @staticmethod
    def _binary(built: Built) -> bytes:
        if built.binary is None:
            raise AssignmentError(f"The model solution does not build:\n{built.output}")
        return built.binary

    def _call_each(
        self, rows: Sequence[bytes], independent: bool, module: bytes, tool: Tool
    ) -> list[bytes | NoAnswer]:
        driver = Driver(self._prebuilt, self._prebuilt.author_session.run, module, tool, halts=True)
        if independent and tool == "plain":
            # An input must leave room for a slower student, so it gets the short limit at once.
            driver.timed_out_groups.add("solution")
        answers: list[bytes | NoAnswer] = []
        failures_in_a_row = 0
        while len(answers) < len(rows):
            replies, failure = self._until_failure(driver, rows[len(answers) :], independent, tool)
            answers += replies
            failures_in_a_row = 1 if replies else failures_in_a_row + 1
            if failure is not None:
                goes_on = independent and failures_in_a_row < MAX_FAILURES_IN_A_ROW
                answers += [failure] * (1 if goes_on else len(rows) - len(answers))
        return answers

    def _until_failure(
        self, driver: Driver, rows: Sequence[bytes], independent: bool, tool: Tool
    ) -> tuple[list[bytes], NoAnswer | None]:
        [result] = driver.run([Job(Rows.of(rows).data, "solution", independent)])
        replies = list(result.replies)
        if result.ending is JobEnding.FINISHED:
            return replies, None
        return replies, self._refusal(result, tool)

    def _refusal(self, result: JobResult, tool: Tool) -> NoAnswer:
        if tool == "sanitizers" and result.exit_status == SANITIZER_EXIT_STATUS:
            return _MEMORY_FAULT
        _, words = describe_job(result, self._spec.limits) or (None, "")
        if result.ending is JobEnding.TIMED_OUT:
            words = "is too slow there: speed it up, or raise `limits.call_cpu_seconds`"
        return NoAnswer(f"the solution {words}")
