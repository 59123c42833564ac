"""Generating each case's inputs from the seed, and asking the reference for their answers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, repeat
from random import Random
from typing import Any

from grader.answers.comparing import OutputJudge
from grader.answers.input_ids import call_id, run_id
from grader.answers.reference import NoAnswer, Reference, as_answer
from grader.answers.stated import stated_input, stated_output
from grader.answers.tables import CallTable, ExpectedRun, Prepared, wording_of
from grader.assignment.case_spec import CaseSpec, GenerateSpec
from grader.assignment.model import Assignment
from grader.assignment.modules import Modules
from grader.assignment.run_spec import OUTPUT_VALIDATOR, RunSpec
from grader.assignment.values.calls import TypedCall, typed_calls
from grader.assignment.values.drawing import draw_inputs, narrowed
from grader.assignment.values.notation import same_value, text_of
from grader.assignment.values.rows import Rows
from grader.assignment.values.shapes import BadValue, Shape, Signature, signatures_of
from grader.assignment.values.wire import END, decode_values, encode_call, encode_integer, thrown_in
from grader.authoring import Alike, ProgramInput, ProgramOutput
from grader.basics.text import did_you_mean
from grader.errors import AssignmentError

MAX_INPUT_BYTES = 64 << 20
MAX_ANSWER_BYTES = 16 << 20
MAX_GENERATED = 1_000_000
MAX_RUNS = 10_000


@dataclass(frozen=True)
class _Block:
    """Calls with one answer: the first of them, all of them with their ENDs, and how many."""

    first: bytes
    data: bytes
    count: int = 1


class Preparer:
    def __init__(
        self, assignment: Assignment, seed: int, modules: Modules, reference: Reference
    ) -> None:
        self._assignment = assignment
        self._spec = assignment.spec
        self._seed = seed
        self._modules = modules
        self._reference = reference
        self._signatures = signatures_of(assignment.spec)
        self._judge = OutputJudge(assignment.spec, modules)
        self._own_runs: dict[str, tuple[ExpectedRun, ...]] = {}
        self.dropped: dict[str, int] = {}

    def everything(self, known: Mapping[str, tuple[CallTable, int]] | None = None) -> Prepared:
        """`known` has function cases that are worked out already, and how many inputs each lost."""
        tables, runs, mistakes = {}, {}, []
        for case in self._spec.cases:
            try:
                if known and case.name in known:
                    tables[case.name], dropped = known[case.name]
                    self.dropped |= {case.name: dropped} if dropped else {}
                elif case.kind == "function":
                    tables[case.name] = self.table(case)
                elif case.kind == "program":
                    runs[case.name] = self.runs(case)
            except _CaseError as error:
                mistakes.append(str(error))
        if mistakes:
            raise AssignmentError("\n".join(dict.fromkeys(mistakes)))
        return Prepared(tables, runs, self.dropped, wording_of(self._spec, runs))

    def table(self, case: CaseSpec) -> CallTable:
        typed = typed_calls(case, self._signatures)
        independent = not any(call.signature.uses_handles for call in typed)
        blocks = [_Block(call.row, call.row + END) for call in typed]
        with self._modules.blamed(self._place(case)):
            blocks += self._generated_calls(case, case.generate) if case.generate else []
        answers = self._reference.answer_calls([b.first for b in blocks], independent=independent)
        pins = [(call.throws,) if call.throws else case.throws for call in typed]
        declared = chain(pins, repeat(case.throws))
        answers = list(map(as_answer, answers, declared))
        for number, (call, answer) in enumerate(zip(typed, answers, strict=False), 1):
            self._check_call(case, number, call, answer)
        kept = [(b, a) for b, a in zip(blocks, answers, strict=True) if isinstance(a, bytes)]
        self._note_dropped(case, answers)
        inputs = Rows(b"".join(block.data for block, _ in kept))
        expected = Rows(b"".join((answer + END) * block.count for block, answer in kept))
        if len(inputs.data) > MAX_INPUT_BYTES or len(expected.data) > MAX_ANSWER_BYTES:
            raise self._error(case, "its inputs pass 64 MB or its answers 16 MB; split it")
        count = len(typed)
        if independent and self._spec.retired.inputs:
            numbered = list(self._signatures.values())
            used = self._in_use(case, (call_id(numbered, row) for row in inputs))
            inputs, expected = Rows.of(inputs.pick(used)), Rows.of(expected.pick(used))
            count = sum(number < count for number in used)
        return CallTable.of(inputs, expected, count, independent, self._spec.limits)

    def runs(self, case: CaseSpec) -> tuple[ExpectedRun, ...]:
        runs = tuple(
            run for owner in (*self._lenders(case), case) for run in self._runs_typed_in(owner)
        )
        if self._spec.retired.inputs:
            runs = tuple(runs[n] for n in self._in_use(case, (run_id(r.given) for r in runs)))
        for run in runs:
            if case.facts is not None and run.reading and case.facts not in run.reading.facts:
                why = run.reading.unreadable.get(case.facts) or (
                    f"it has no such aspect{did_you_mean(case.facts, run.reading.facts)}"
                )
                raise self._error(
                    case, f'the reader finds no "{case.facts}" in the reference: {why}'
                )
            self._check_answer(case, run)
            absent = [name for name in case.output_files if name not in run.output.files]
            if absent and not case.checker:
                raise self._error(case, f'the reference writes no file "{absent[0]}"')
        return runs

    def _in_use(self, case: CaseSpec, ids: Iterator[str]) -> list[int]:
        used = [number for number, each in enumerate(ids) if each not in self._spec.retired.inputs]
        if not used:
            raise self._error(case, "all its inputs are retired; add it to `retired.cases`")
        return used

    def _check_answer(self, case: CaseSpec, run: ExpectedRun) -> None:
        """Refuses an answer that no program could match, or that every one would."""
        answer = run.output
        if len(answer.stdout) > self._spec.limits.output_kb << 10:
            raise self._error(case, "an answer is longer than `limits.output_kb`; raise that")
        if case.compare in ("contains", "regex") and not answer.stdout.strip():
            raise self._error(case, "any output holds an empty text; give one to look for")
        if case.compare == "regex":
            try:
                re.compile(answer.stdout.decode("utf-8", "surrogateescape"))
            except re.error as error:
                raise self._error(case, f"an answer is no regular expression: {error}") from None
        if case.checker is not None:
            self._modules.function("checkers", case.checker)
            # A checker may work from the input alone, and then has no answer to be tried on.
            # An output validator's answer file may be in a form of its own.
            is_an_output = case.checker != OUTPUT_VALIDATOR and (answer.stdout or answer.files)
            if is_an_output and (
                reason := self._judge.checker_says(case.checker, run.given, answer, answer)
            ):
                raise self._error(case, f"the checker refuses a right answer: {reason}")

    def _generated_calls(self, case: CaseSpec, generate: GenerateSpec) -> list[_Block]:
        signature = self._signatures[case.function or ""]
        if generate.generator is None:
            random = self._random(case)
            shapes = narrowed(signature, generate.ranges, self._spec.types)
            items: Iterator[Any] = (draw_inputs(shapes, random) for _ in range(generate.count))
        else:
            items = self._generator_items(case, generate, MAX_GENERATED)
        blocks = []
        for item in items:
            if isinstance(item, Alike):
                blocks.append(_unpack(signature, item))
            else:
                row = encode_call(signature, item)
                blocks.append(_Block(row, row + END))
        return blocks

    def _generator_items(self, case: CaseSpec, generate: GenerateSpec, most: int) -> Iterator[Any]:
        generator = self._modules.function("generators", generate.generator or "")
        for count, item in enumerate(generator(self._random(case), **generate.options)):
            if count == most:
                raise BadValue(f"its generator yields more than {most:,} items; make it stop")
            yield item

    def _generated_runs(
        self, case: CaseSpec, generate: GenerateSpec, typed: list[ProgramInput]
    ) -> list[Any]:
        if generate.generator is not None:
            return list(self._generator_items(case, generate, MAX_RUNS))
        from grader.answers.inputs.contract import generated_runs

        lent = [run.given for lender in self._lenders(case) for run in self._runs_typed_in(lender)]
        return list(generated_runs(generate, [*lent, *typed], self._random(case)))

    def _lenders(self, case: CaseSpec) -> list[CaseSpec]:
        return [other for other in self._spec.cases if other.name == case.runs_of]

    def _runs_typed_in(self, case: CaseSpec) -> tuple[ExpectedRun, ...]:
        if case.name in self._own_runs:
            return self._own_runs[case.name]
        inputs = [stated_input(self._assignment, run) for run in case.runs]
        with self._modules.blamed(self._place(case)):
            inputs += self._generated_runs(case, case.generate, inputs) if case.generate else []
            if not all(isinstance(given, ProgramInput) for given in inputs):
                raise BadValue("the generator of a program case must yield ProgramInput")
        stated = {n: run for n, run in enumerate(case.runs) if run.states_answer}
        answers = [
            stated_output(self._assignment, stated[n])
            if n in stated
            else self._reference.answer_run(given)
            for n, given in enumerate(inputs)
        ]
        for number, (run, answer) in enumerate(zip(case.runs, answers, strict=False), 1):
            self._check_run(case, number, run, answer)
        if inputs or case.runs_of is None:
            self._note_dropped(case, answers)
        self._own_runs[case.name] = tuple(
            ExpectedRun(given, answer, self._judge.read(answer.stdout), number >= len(case.runs))
            for number, (given, answer) in enumerate(zip(inputs, answers, strict=True))
            if isinstance(answer, ProgramOutput)
        )
        return self._own_runs[case.name]

    def _check_call(
        self, case: CaseSpec, number: int, call: TypedCall, answer: bytes | NoAnswer
    ) -> None:
        if isinstance(answer, NoAnswer):
            raise self._error(case, f"call {number} has no answer: {answer.reason}")
        thrown = thrown_in(answer)
        if (call.throws and not thrown) or (call.pinned and thrown):
            says = f"throws {thrown.types[0]}" if thrown else "returns"
            expects = call.throws or "a value"
            raise self._error(
                case,
                f"call {number} expects {expects}, but the reference {says}; correct one of them",
            )
        if thrown:
            return
        outputs: Mapping[str, Shape] = call.signature.outputs
        try:
            values = dict(zip(outputs, decode_values(outputs.values(), answer), strict=True))
        except BadValue as error:
            raise self._error(case, f'the driver does not put the "outputs": {error}') from None
        for name, pinned in call.pinned.items():
            shape = outputs[name]
            if shape.kind != "handle" and not same_value(shape, values[name], pinned):
                raise self._error(
                    case,
                    f"call {number} expects {name} to be {text_of(shape, pinned)}, but the "
                    f"reference says {text_of(shape, values[name])}; correct one of them",
                )

    def _check_run(
        self, case: CaseSpec, number: int, run: RunSpec, answer: ProgramOutput | NoAnswer
    ) -> None:
        if isinstance(answer, NoAnswer):
            raise self._error(case, f"run {number} has no answer: {answer.reason}")
        if disagreement := self._judge.against_pin(case, run.expect, answer.stdout):
            raise self._error(case, f"run {number} {disagreement}; correct one of them")

    def _note_dropped(self, case: CaseSpec, answers: list[Any]) -> None:
        refusals = [answer for answer in answers if isinstance(answer, NoAnswer)]
        if len(refusals) == len(answers):
            why = refusals[0].reason if refusals else "its generator yields nothing"
            raise self._error(case, f"no input is left to check: {why}")
        if refusals:
            self.dropped[case.name] = len(refusals)

    def _random(self, case: CaseSpec) -> Random:
        """By name, so that adding a case leaves the inputs of the others as they were."""
        return Random(f"{self._seed}:{case.name}")

    def _place(self, case: CaseSpec) -> str:
        return f'{self._assignment.places[case.name]}: case "{case.name}"'

    def _error(self, case: CaseSpec, message: str) -> AssignmentError:
        return _CaseError(f"{self._place(case)}: {message}")


class _CaseError(AssignmentError):
    """A mistake that concerns one case, so that the others can still be looked at."""


def _unpack(signature: Signature, block: Alike) -> _Block:
    width = sum(map(_width, signature.inputs.values()))
    rows = bytes(block.rows)
    if not rows or not width or len(rows) % width or not rows.isascii():
        raise BadValue(f"an Alike block must hold rows of {width} bytes, each below 128")
    count, prefix = len(rows) // width, encode_integer(signature.number)
    stride = len(prefix) + width + 1
    data = bytearray(prefix + bytes(width) + END) * count
    for column in range(width):
        data[len(prefix) + column :: stride] = rows[column::width]
    return _Block(prefix + rows[:width], bytes(data), count)


def _width(shape: Shape) -> int:
    if shape.item is not None and not shape.carries_length:
        return (shape.declared.length or 0) * _width(shape.item)
    if shape.kind not in ("integer", "enum", "bool", "char"):
        raise BadValue("Alike needs inputs that are integers, enums or fixed-length lists of them")
    return 1
