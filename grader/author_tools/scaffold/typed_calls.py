"""Choosing calls to type out, and writing them as the YAML does."""

import math
import struct
from collections.abc import Sequence
from typing import Any

from grader.answers.tables import CaseValues
from grader.assignment.values.calls import call_text
from grader.assignment.values.notation import is_unwritten
from grader.assignment.values.plain import Verbatim
from grader.assignment.values.shapes import Signature, Unnamed, Value
from grader.assignment.values.written_calls import read_literal

EXAMPLES = 4


def examples_among(calls: Sequence[CaseValues]) -> list[CaseValues]:
    """A few calls with different answers, whose inputs are neither empty nor long."""
    usable = list({repr(call.inputs): call for call in calls if is_typable(call.inputs)}.values())
    sizes = sorted(len(repr(call.inputs)) for call in usable)
    by_answer: dict[str, list[CaseValues]] = {}
    for call in sorted(usable, key=lambda c: abs(len(repr(c.inputs)) - sizes[len(sizes) * 2 // 5])):
        by_answer.setdefault(repr(call.outputs), []).append(call)
    # Round by round, so that every answer is shown before any is shown twice.
    rounds = [same[n] for n in range(EXAMPLES) for same in by_answer.values() if n < len(same)]
    return rounds[:EXAMPLES]


def typed(signature: Signature, call: CaseValues) -> dict[str, Any]:
    """With the outputs that can be pinned."""
    if signature.plain:
        return _written(signature, call)

    def shortest(values: dict[str, Value], names: int) -> Value:
        first = next(iter(values.values()))
        return _rounded(values if names > 1 or isinstance(first, dict) or first is None else first)

    pinned = {
        name: value
        for (name, shape), value in zip(
            signature.outputs.items(), call.outputs.values(), strict=True
        )
        if (fill := shape.declared.unwritten) is None or not is_unwritten(shape, value, fill)
        if is_typable(value)
    }
    expect = {"expect": shortest(pinned, len(call.outputs))} if pinned else {}
    return {"with": shortest(call.inputs, len(call.inputs))} | expect


def _written(signature: Signature, call: CaseValues) -> dict[str, Any]:
    found = {"with": call_text(signature, list(call.inputs.values()), most=10**6)}
    name, value = next(iter(call.outputs.items()))
    if name == "throws":
        return found | {"throws": value}
    is_literal = isinstance(value, Verbatim) and read_literal(repr(value)) == value.plain
    return found | ({"expect": repr(value)} if is_literal and name == "result" else {})


def _rounded(value: Value) -> Value:
    """Without the digits that only binary fractions add, which are far below any tolerance."""
    if isinstance(value, float):
        short = float(f"{value:.6g}")
        is_that_float = abs(short) < 1e38 and struct.unpack("f", struct.pack("f", short)) == (
            value,
        )
        return short if is_that_float else float(f"{value:.13g}")
    if isinstance(value, dict):
        return {key: _rounded(inner) for key, inner in value.items()}
    return [_rounded(item) for item in value] if isinstance(value, list) else value


def is_finite(value: Value) -> bool:
    """A NaN or an infinity is a sign of inputs that the function was not meant for."""
    return all(not isinstance(each, float) or math.isfinite(each) for each in _leaves(value))


def is_typable(value: Value) -> bool:
    """Whether it is fit to be shown: no NaN or infinity, and no bytes that are not text."""
    odd = (
        isinstance(e, Unnamed) or (isinstance(e, str) and not e.isascii()) for e in _leaves(value)
    )
    return is_finite(value) and not any(odd)


def _leaves(value: Value) -> list[Value]:
    if isinstance(value, Verbatim):
        return _leaves(value.plain)
    if not isinstance(value, dict | list | tuple):
        return [value]
    return [
        leaf
        for item in (value.values() if isinstance(value, dict) else value)
        for leaf in _leaves(item)
    ]
