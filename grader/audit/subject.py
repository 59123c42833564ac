"""What the audit needs of one kind of input, whether calls, scripts or runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol

from grader.answers.inputs.space import Input, InputSpace
from grader.assignment.case_spec import CaseSpec
from grader.judging.context import Context
from grader.languages.tracing import Trace, Tracer
from grader.records.outcome import Example, Verdict

# How an answer differs, which a smaller input must keep.
ENDED, WRONG, ROUNDED = "ended", "wrong", "rounded"


@dataclass(frozen=True)
class AnsweredInput(Generic[Input]):
    given: Input
    # A reply, several joined by END, or a ProgramOutput.
    answer: Any


@dataclass(frozen=True)
class Failure:
    """One submission on one input, as a case would judge it."""

    verdict: Verdict
    # Equal for submissions that go wrong here in the same way.
    behaviour: str
    summary: str
    example: Example
    # Whether only the last digits of numbers differ.
    rounded: bool = False


class Subject(Protocol[Input]):
    """Inputs that are searched together, and judged by the same rules."""

    # The cases with points that it stands for, and what their inputs could have been.
    cases: Sequence[CaseSpec]
    space: InputSpace[Input]
    # A few of their inputs.
    known: Sequence[AnsweredInput[Input]]
    # How many inputs each submission is tried on.
    budget: int

    def tag_of(self, given: Input) -> str: ...

    def id_of(self, given: Input) -> str: ...

    def size_of(self, given: Input) -> tuple[int, str]:
        """An order in which simpler inputs come first."""

    def is_guessed(self, given: Input) -> bool:
        """Whether no range or generator that the author stands behind covers it."""

    def trace(self, tracer: Tracer, inputs: Sequence[Input]) -> Sequence[Trace]: ...

    def answer_in(self, given: Input, trace: Trace) -> Any:
        """The answer that the model solution's trace gives, or None."""

    def answers(self, inputs: Sequence[Input]) -> list[Any]:
        """The reference's own, under all its checks. None where it has none."""

    def screen(
        self, context: Context, known: Sequence[Trace]
    ) -> Callable[[AnsweredInput[Input], Trace], str | None]:
        """A quick test of how a trace's answer differs, given the traces of the known inputs."""

    def judge(
        self, context: Context, inputs: Sequence[AnsweredInput[Input]]
    ) -> list[Failure | None]:
        """Runs the build that is graded."""

    def case_keys(self, given: Input, stem: str) -> tuple[dict[str, Any], Mapping[str, bytes]]:
        """A case of this input alone, and its files, whose paths start with `stem`."""
