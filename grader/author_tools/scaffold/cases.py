"""The cases that a function starts with."""

import math
import struct
from collections.abc import Iterator, Sequence
from typing import Any

from grader.assignment.values.shapes import Unnamed, Value
from grader.author_tools.scaffold.calling.binding import Binding
from grader.author_tools.scaffold.calling.ranges import LONGEST, Declared, small_ranges
from grader.author_tools.scaffold.draft import Case
from grader.author_tools.scaffold.reading.c_types import Array

EXAMPLES = 4
# A call's inputs and its outputs, each by name; or a program's input and output.
Call = tuple[Value, Value]


def first_case(binding: Binding) -> Case:
    """The case on which the ranges are tried."""
    keys: dict[str, Any] = {"generate": {"count": 30}} if binding.inputs else {"calls": [{}]}
    title = "generated" if binding.inputs else "result"
    return Case(f"{binding.name}: {title}", 2, {"function": binding.name, **keys})


def hidden_cases(binding: Binding, longest: int) -> Iterator[Case]:
    def case(title: str, weight: int, count: int, ranges: dict[str, Declared]) -> Case:
        generate = {"count": count} | ({"ranges": ranges} if ranges else {})
        keys = {"function": binding.name, "generate": generate}
        return Case(f"{binding.name}: {title}", weight, keys, visible=False)

    if not binding.inputs:
        return
    inputs, alphabet = binding.inputs, binding.ranges.small_alphabet
    small = {label: small_ranges(of, alphabet) for label, of in inputs.items() if label != "stdin"}
    if small := {label: narrow for label, narrow in small.items() if narrow}:
        yield case("small inputs", 2, 150, small)
    yield case("more generated", 3, 200, _longer(binding, longest))


def _longer(binding: Binding, longest: int) -> dict[str, Declared]:
    """Longer lists and strings, where nothing suggests a bound."""
    if binding.facts.grows or binding.facts.recursive or longest <= LONGEST:
        return {}
    return {
        argument.label: {"max_length": longest}
        for argument in binding.arguments
        if binding.inputs.get(argument.label, {}).get("max_length") == LONGEST
        and not (isinstance(argument.type, Array) and argument.type.length)
    }


def memory_case(function: str) -> Case:
    return Case(f"{function}: memory", 1, {"function": function, "memory": True})


def examples_case(binding: Binding, calls: Sequence[Call]) -> Case | None:
    """A few short calls with different answers, typed out and pinned."""
    usable = [call for call in calls if is_typable(call)]
    by_answer: dict[str, list[Call]] = {}
    for call in sorted(usable, key=lambda call: abs(len(repr(call[0])) - _cosy_size(usable))):
        by_answer.setdefault(repr(call[1]), []).append(call)
    # Round by round, so that every answer is shown before any is shown twice.
    rounds = [same[n] for n in range(EXAMPLES) for same in by_answer.values() if n < len(same)]
    chosen = list({repr(inputs): (inputs, outputs) for inputs, outputs in rounds}.values())
    if not chosen or not binding.inputs:
        return None
    typed = [_typed(*call) for call in chosen[:EXAMPLES]]
    return Case(f"{binding.name}: examples", 2, {"function": binding.name, "calls": typed})


def _cosy_size(calls: Sequence[Call]) -> int:
    """Of the inputs that make the best examples: neither empty nor long."""
    sizes = sorted(len(repr(inputs)) for inputs, _ in calls)
    return sizes[len(sizes) * 2 // 5]


def _typed(inputs: dict[str, Value], outputs: dict[str, Value]) -> dict[str, Any]:
    def shortest(values: dict[str, Value]) -> Value:
        [first, *others] = values.values()
        return _rounded(values if others or isinstance(first, dict) else first)

    return {"with": shortest(inputs)} | ({"expect": shortest(outputs)} if outputs else {})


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


def is_typable(value: Value) -> bool:
    """Whether it is fit to be shown: no NaN or infinity, and no bytes that are not text."""
    if isinstance(value, Unnamed):
        return False
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, str):
        return value.isascii()
    if isinstance(value, dict):
        return all(map(is_typable, value.values()))
    return all(map(is_typable, value)) if isinstance(value, list | tuple) else True
