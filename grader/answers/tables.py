"""The inputs of each case, with their expected answers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.answers.comparison import MAX_EXPLAINED_BYTES
from grader.answers.wording import Wording, learn_wording
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec, LimitsSpec
from grader.assignment.values.rows import Rows, spread
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import decode_call, decode_values, thrown_in
from grader.authoring import ProgramInput, ProgramOutput, Reading
from grader.languages.programs import key_of, text_of


@dataclass(frozen=True)
class CaseValues:
    """A call's values by name, or a run's ProgramInput and ProgramOutput with no function."""

    function: str
    inputs: Any
    outputs: Any


@dataclass(frozen=True)
class CallTable:
    inputs: Rows
    answers: Rows
    # The calls that the author typed come first.
    typed: int
    # Whether each call stands alone, as it does without handles.
    independent: bool
    # The calls that are repeated under each memory tool.
    samples: Mapping[str, Rows]

    @classmethod
    def of(
        cls, inputs: Rows, answers: Rows, typed: int, independent: bool, limits: LimitsSpec
    ) -> "CallTable":
        sizes = {"sanitizers": limits.sanitizer_calls, "valgrind": limits.valgrind_calls}
        samples = {
            tool: Rows.of(inputs.pick(_sample(typed, len(inputs), most)))
            for tool, most in sizes.items()
        }
        return cls(inputs, answers, typed, independent, samples)

    def sample(self, most_generated: int) -> list[int]:
        return _sample(self.typed, len(self.inputs), most_generated)

    def answered(self, signatures: Sequence[Signature]) -> Iterator[CaseValues]:
        for row, answer in zip(self.inputs, self.answers, strict=True):
            signature, inputs = decode_call(signatures, row)
            thrown = thrown_in(answer)
            names = ["throws"] if thrown else signature.outputs
            outputs = (
                thrown.types[:1] if thrown else decode_values(signature.outputs.values(), answer)
            )
            yield CaseValues(
                signature.name,
                dict(zip(signature.inputs, inputs, strict=True)),
                dict(zip(names, outputs, strict=True)),
            )


def _sample(typed: int, count: int, most_generated: int) -> list[int]:
    return [*range(typed), *(typed + step for step in spread(count - typed, most_generated))]


@dataclass(frozen=True)
class ExpectedRun:
    given: ProgramInput
    output: ProgramOutput
    # What the assignment's reader finds in that output.
    reading: Reading | None
    generated: bool


@dataclass(frozen=True)
class Prepared:
    """By the name of the case."""

    tables: Mapping[str, CallTable]
    runs: Mapping[str, tuple[ExpectedRun, ...]]
    # How many generated inputs the reference gave no answer for.
    dropped: Mapping[str, int]
    # What the expected outputs of all program cases have in common.
    wording: Wording = field(default_factory=Wording)


def has_whole_answers(case: CaseSpec) -> bool:
    """Whether a case's expected outputs are texts that a right program prints in full."""
    partial = case.compare in ("contains", "regex", "exit_status")
    return case.kind == "program" and not (partial or case.facts or case.checker)


def wording_of(spec: AssignmentSpec, runs: Mapping[str, Sequence[ExpectedRun]]) -> Wording:
    by_input = {
        key_of(run.given): run
        for case in filter(has_whole_answers, spec.cases)
        for run in runs[case.name]
        if case.compare == "results" or len(run.output.stdout) <= MAX_EXPLAINED_BYTES
    }
    return learn_wording(
        [run.output.stdout for run in by_input.values()],
        inputs_have_words=any(
            re.search("[A-Za-z]{2}", text_of(r.given)) for r in by_input.values()
        ),
    )
