"""A checker that is a program, called as the Kattis problem format calls an output validator."""

from collections.abc import Callable

from grader.assignment.model import Assignment
from grader.assignment.run_spec import OUTPUT_VALIDATOR
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.languages.author_session import AuthorSession
from grader.languages.program_builds import authors_program
from grader.languages.programs import Launch, encoded
from grader.sandbox.protocol import Command, Ending, Limits

ACCEPTED, REFUSED = 42, 43
# The format's own defaults.
_LIMITS = Limits(cpu_seconds=60, memory_mb=2048, output_bytes=8 << 20)
# The first is meant for students, but few validators write it.
_MESSAGES = ("_feedback/teammessage.txt", "_feedback/judgemessage.txt")


class OutputValidator:
    """It runs in the author's sandbox, where it reads a student's output but meets no student."""

    def __init__(self, assignment: Assignment, session: AuthorSession) -> None:
        self._spec = assignment.spec
        self._files = assignment.files_under(self._spec.output_validator)
        self._session = session

    @once
    def launch(self) -> Launch:
        what = f"The output validator in {self._spec.output_validator}"
        return authors_program(self._files, self._session, what)

    def __call__(
        self, given: ProgramInput, expected: ProgramOutput, actual: ProgramOutput
    ) -> bool | str:
        arguments = ("_input", "_answer", "_feedback/", *self._spec.output_validator_arguments)
        files = {"_input": encoded(given.stdin), "_answer": expected.stdout, "_feedback/.keep": b""}
        ran = self._session.run(
            Command(
                (*self.launch.argv, *arguments),
                _LIMITS,
                {**self.launch.files, **files},
                actual.stdout,
                collect=_MESSAGES,
            )
        )
        texts = (printable(ran.files.get(name, b"")).strip() for name in _MESSAGES)
        message = next(filter(None, texts), "")
        if ran.ending is Ending.EXITED and ran.exit_status in (ACCEPTED, REFUSED):
            return ran.exit_status == ACCEPTED or message or False
        how = ran.ending.value if ran.exit_status is None else f"status {ran.exit_status}"
        said = clip(message or printable(ran.stderr).strip(), 300)
        raise AssignmentError(
            f"the output validator ended with {how}, not {ACCEPTED} or {REFUSED}. {said}".strip()
        )


def program_checkers(
    assignment: Assignment, session: AuthorSession
) -> dict[str, Callable[[], OutputValidator]]:
    """By the name that `checker` gives. Each is built when it is first asked for."""
    if assignment.spec.output_validator is None:
        return {}
    validator = OutputValidator(assignment, session)

    def built() -> OutputValidator:
        _ = validator.launch
        return validator

    return {OUTPUT_VALIDATOR: built}
