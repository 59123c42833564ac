"""Where right answers come from, and the kind of reference that is a Python module."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from grader.assignment.modules import Modules
from grader.assignment.values.plain import plain_of
from grader.assignment.values.plain_json import OPAQUE_MARK
from grader.assignment.values.shapes import BadValue, Signature, Value
from grader.assignment.values.wire import decode_call, encode_thrown, encode_values, thrown_in
from grader.authoring import OutsideContract, ProgramInput, ProgramOutput, Throws


@dataclass(frozen=True)
class NoAnswer:
    """The input is outside the contract, or the reference cannot say."""

    reason: str


_OPAQUE = OPAQUE_MARK.encode()
_NOT_PLAIN = NoAnswer("the reference gives an object that is not plain data; declare it a handle")


def as_answer(reply: bytes | NoAnswer, declared: Collection[str]) -> bytes | NoAnswer:
    """An exception is an answer only under a name that is declared, or where "any" is."""
    if isinstance(reply, NoAnswer):
        return reply
    if (thrown := thrown_in(reply)) is None:
        return _NOT_PLAIN if _OPAQUE in reply else reply
    names = [name for name in thrown.types if name in declared or "any" in declared]
    if not names:
        return NoAnswer(f"the reference throws {thrown.types[0]}, which `throws` does not name")
    return encode_thrown(thrown.types[thrown.types.index(names[0]) :])


class Reference(Protocol):
    def answer_calls(self, rows: Sequence[bytes], *, independent: bool) -> list[bytes | NoAnswer]:
        """Calls that are not independent share their handles."""

    def answer_run(self, given: ProgramInput) -> ProgramOutput | NoAnswer: ...


class PythonReference:
    def __init__(self, modules: Modules, signatures: Mapping[str, Signature]) -> None:
        self._modules = modules
        self._signatures = list(signatures.values())

    def answer_calls(self, rows: Sequence[bytes], *, independent: bool) -> list[bytes | NoAnswer]:
        handles: dict[int, Any] = {}
        functions: dict[str, Callable[..., Any]] = {}
        answers: list[bytes | NoAnswer] = []
        with self._modules.blamed("the reference"):
            for row in rows:
                signature, inputs = decode_call(self._signatures, row)
                if signature.name not in functions:
                    functions[signature.name] = self._modules.function("reference", signature.name)
                try:
                    answers.append(call(functions[signature.name], signature, inputs, handles, row))
                except OutsideContract as refusal:
                    answers.append(NoAnswer(f"it is outside the contract: {refusal}"))
        return answers

    def answer_run(self, given: ProgramInput) -> ProgramOutput | NoAnswer:
        run_program = self._modules.function("reference", "run_program")
        with self._modules.blamed("the reference"):
            try:
                return checked_output(run_program(given))
            except OutsideContract as refusal:
                return NoAnswer(f"it is outside the contract: {refusal}")


def call(
    function: Callable[..., Any],
    signature: Signature,
    inputs: list[Value],
    handles: dict[int, Any],
    row: bytes,
) -> bytes:
    """The reply that a driver would give for a C function that does what `function` does."""
    shapes = list(signature.outputs.values())
    if signature.plain:
        inputs = list(map(plain_of, signature.inputs.values(), inputs))
    if signature.uses_handles:
        kinds = (shape.kind for shape in signature.inputs.values())
        inputs = [
            handles.get(v) if k == "handle" else v for k, v in zip(kinds, inputs, strict=True)
        ]
    try:
        returned = function(*inputs)
    except Throws as thrown:
        return encode_thrown([str(thrown)])
    if signature.plain and len(shapes) > 1:
        after = dict(zip(signature.inputs, inputs, strict=True))
        returned = [after.get(name, returned) for name in signature.outputs]
    if len(shapes) > 1 and not isinstance(returned, tuple | list):
        raise BadValue(f"{signature.name} must return a tuple of: {', '.join(signature.outputs)}")
    outputs = list(returned) if len(shapes) > 1 else [returned][: len(shapes)]
    for position, shape in enumerate(shapes[: len(outputs)]):
        if shape.kind == "handle":
            # The slot is the last byte of the call.
            handles[row[-1]] = outputs[position]
            outputs[position] = None if outputs[position] is None else 1
    return encode_values(shapes, outputs)


def checked_output(output: object) -> ProgramOutput:
    if not isinstance(output, ProgramOutput) or not isinstance(output.stdout, bytes):
        raise BadValue(f"expected a ProgramOutput whose stdout is bytes, not {output!r:.100}")
    return output
