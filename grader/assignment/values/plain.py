"""Values that carry their own types, for languages whose functions are called with no driver.

A declared type then only says what is generated. Generating works on lists and structs, so a tuple,
a set or a dict is held as one of those until it is sent.
"""

import math
from dataclasses import dataclass
from typing import Any

from grader.assignment.values.plain_json import ABSENT, MAX_DEPTH, OPAQUE, Described
from grader.assignment.values.shapes import Shape, Value

_SCALARS = {"integer": int, "float": float, "bool": bool, "char": str, "string": str, "enum": str}
_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "dict": dict}
_MAX_DIGITS_BITS = 2000


@dataclass(frozen=True)
class Verbatim:
    """A plain value that its declared type does not describe, or of the type `any`."""

    plain: Any

    def __repr__(self) -> str:
        return literal_of(self.plain)


def plain_of(shape: Shape, value: Value) -> Any:
    """What the function is given. A value that is plain already stays as it is."""
    if isinstance(value, Verbatim):
        return value.plain
    if shape.item is not None and isinstance(value, list):
        return _CONTAINERS[shape.declared.type](plain_of(shape.item, item) for item in value)
    if shape.fields and isinstance(value, dict):
        members = {key: plain_of(member, value[key]) for key, member in shape.fields.items()}
        return tuple(members.values()) if shape.declared.type == "tuple" else members
    return value


def value_of(shape: Shape, plain: Any) -> Value:
    """The reverse of `plain_of`."""
    try:
        return _fitted(shape, plain)
    except LookupError:
        return Verbatim(plain)


def _fitted(shape: Shape, plain: Any) -> Value:
    kind, declared = type(plain), shape.declared.type
    if plain is None and shape.declared.nullable:
        return None
    if shape.item is not None and kind is _CONTAINERS[declared]:
        items = plain.items() if kind is dict else sorted(plain, key=repr) if kind is set else plain
        return [_fitted(shape.item, item) for item in items]
    if shape.fields and kind is (tuple if declared == "tuple" else dict):
        members = dict(zip(shape.fields, plain, strict=False)) if kind is tuple else plain
        if len(plain) == len(shape.fields):
            return {key: _fitted(member, members[key]) for key, member in shape.fields.items()}
    if kind is _SCALARS.get(shape.kind) and (shape.kind != "char" or len(plain) == 1):
        return shape.name_of[shape.number_of[plain]] if shape.kind == "enum" else plain
    raise LookupError


def literal_of(plain: Any, depth: int = MAX_DEPTH) -> str:
    """As it would be typed."""
    kind = type(plain)
    if plain is OPAQUE or not depth:
        return "..."
    if kind is Described:
        if plain.content is OPAQUE:
            return f"<an object of the class {plain.name}>"
        return "" if plain == ABSENT else f"{plain.name}({literal_of(plain.content, depth - 1)})"
    if kind is int and plain.bit_length() > _MAX_DIGITS_BITS:
        return hex(plain)
    if kind is float and not math.isfinite(plain):
        return f"float('{plain}')"
    if kind is dict:
        pairs = (": ".join(literal_of(each, depth - 1) for each in pair) for pair in plain.items())
        return f"{{{', '.join(pairs)}}}"
    if kind not in (list, tuple, set, frozenset) or not plain:
        return repr(plain)
    items = [literal_of(item, depth - 1) for item in plain]
    if kind is tuple:
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    return f"[{', '.join(items)}]" if kind is list else f"{{{', '.join(sorted(items))}}}"


def same_plain(expected: Any, actual: Any, tolerance: float) -> bool:
    """Equal as `==` has it, but with floats to a tolerance. The depth is that of `expected`."""
    kind = type(expected)
    if kind is float and type(actual) in (int, float):
        if math.isnan(expected):
            return type(actual) is float and math.isnan(actual)
        is_in_range = abs(actual) < 1e308 or type(actual) is float
        return is_in_range and math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    if kind in (list, tuple, Described):
        return (
            type(actual) is kind
            and len(expected) == len(actual)
            and all(same_plain(*pair, tolerance) for pair in zip(expected, actual, strict=True))
        )
    if kind is dict:
        return (
            type(actual) is dict
            and expected.keys() == actual.keys()
            and all(same_plain(item, actual[key], tolerance) for key, item in expected.items())
        )
    return expected is not OPAQUE and bool(expected == actual)
