"""The calls that an author typed, checked against the signatures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.assignment.case_spec import CallSpec, CaseSpec
from grader.assignment.values.notation import parse_named, parse_value, text_of
from grader.assignment.values.plain import value_of
from grader.assignment.values.shapes import BadValue, Signature, Value
from grader.assignment.values.wire import encode_call
from grader.assignment.values.written_calls import read_call
from grader.basics.text import clip, did_you_mean

MAX_HANDLES = 120


@dataclass(frozen=True)
class TypedCall:
    signature: Signature
    # A handle is given by its name.
    inputs: list[Value]
    keep_as: str | None
    pinned: Mapping[str, Value]
    row: bytes
    throws: str | None = None


def typed_calls(case: CaseSpec, signatures: Mapping[str, Signature]) -> list[TypedCall]:
    handles: list[str] = []
    return [typed_call(case, call, signatures, handles) for call in case.calls]


def typed_call(
    case: CaseSpec, call: CallSpec, signatures: Mapping[str, Signature], handles: list[str]
) -> TypedCall:
    """`handles` holds the names that earlier calls kept, and gains this call's."""
    name = call.call or case.function or ""
    if name not in signatures:
        raise BadValue(f'unknown function "{name}"{did_you_mean(name, signatures)}')
    signature = signatures[name]
    if signature.plain and isinstance(call.inputs, str):
        written = read_call(call.inputs, signatures, name)
        signature, name = written.signature, written.signature.name
        call = call.model_copy(update={"keep_as": written.keep_as or call.keep_as})
        pairs = zip(signature.inputs.values(), written.inputs, strict=True)
        inputs = [value_of(shape, given) if shape.plain else given for shape, given in pairs]
    else:
        inputs = _inputs(signature, call)
    slots = [
        _slot(value, handles) if shape.kind == "handle" and value is not None else value
        for shape, value in zip(signature.inputs.values(), inputs, strict=True)
    ]
    slot = 0
    if call.keep_as is not None:
        if not signature.keeps_handle:
            raise BadValue(f'{name} has no handle among its outputs, so "as" has nothing to name')
        if call.keep_as not in handles:
            handles.append(call.keep_as)
        if len(handles) > MAX_HANDLES:
            raise BadValue(f"a case can name at most {MAX_HANDLES} handles")
        slot = _slot(call.keep_as, handles)
    row = encode_call(signature, slots, slot)
    return TypedCall(signature, inputs, call.keep_as, _pinned(signature, call), row, call.throws)


def call_text(
    signature: Signature, inputs: Sequence[Value], keep_as: str | None = None, most: int = 400
) -> str:
    """As a student would write it, in at most so many characters."""
    arguments, callee, has_gap = [], signature.symbol, False
    for (name, shape), value in zip(signature.inputs.items(), inputs, strict=True):
        text = text_of(shape, value)
        has_gap |= signature.plain and (not text or name in signature.by_name)
        arguments += [f"{name}={text}" if has_gap else text] * bool(text)
    if signature.is_method:
        callee = f"{arguments.pop(0)}.{callee.rpartition('.')[2]}"
    text = callee if signature.attribute else clip(f"{callee}({', '.join(arguments)})", most)
    return f"{keep_as} = {text}" if keep_as else text


def _slot(name: str, handles: list[str]) -> int:
    if name not in handles:
        raise BadValue(f'no earlier call has "as: {name}"{did_you_mean(name, handles)}')
    # Slot 0 takes the handles that get no name.
    return handles.index(name) + 1


def _inputs(signature: Signature, call: CallSpec) -> list[Value]:
    typed = call.inputs
    if not signature.inputs and not typed:
        return []
    if len(signature.inputs) == 1:
        [(name, shape)] = signature.inputs.items()
        by_name = isinstance(typed, dict) and (shape.kind != "struct" or list(typed) == [name])
        in_order = isinstance(typed, list) and shape.kind not in ("list", "struct")
        if not (by_name or in_order):
            return [parse_value(shape, typed)]
    return parse_named(signature.inputs, typed)


def _pinned(signature: Signature, call: CallSpec) -> dict[str, Value]:
    if "expect" not in call.model_fields_set:
        return {}
    if call.throws is not None:
        raise BadValue('give only one of "expect" and "throws"')
    outputs, typed = signature.outputs, call.expect
    if not outputs:
        raise BadValue(f'{signature.name} has no outputs, so there is nothing to "expect"')
    first = next(iter(outputs))
    by_name = isinstance(typed, dict) and (
        outputs[first].kind not in ("struct", "any") or set() < typed.keys() <= outputs.keys()
    )
    pinned = {}
    for name, value in (typed if by_name else {first: typed}).items():
        if name not in outputs:
            raise BadValue(f'unknown output "{name}"{did_you_mean(name, outputs)}')
        may_be_null = value is None and outputs[name].kind == "string"
        pinned[name] = None if may_be_null else parse_value(outputs[name], value)
    return pinned
