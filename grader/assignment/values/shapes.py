"""Declared types with their names looked up, and the signatures made of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from grader.assignment.spec import AssignmentSpec
from grader.assignment.value_spec import FunctionSpec, ValueType
from grader.basics.text import did_you_mean

# An int, float, bool, str (a char, a string or an enum's name), None, list, dict or Verbatim.
Value = Any
Kind = Literal[
    "integer", "float", "bool", "char", "string", "enum", "list", "struct", "handle", "any"
]

_INTEGER_RANGES = {
    **{f"int{bits}": (-(1 << bits - 1), (1 << bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, (1 << bits) - 1) for bits in (8, 16, 32, 64)},
    "int": (-(1 << 31), (1 << 31) - 1),
}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(_INTEGER_RANGES, "integer"),
    "float": "float",
    "double": "float",
    "bool": "bool",
    "char": "char",
    "string": "string",
    "enum": "enum",
    "list": "list",
    "struct": "struct",
    "handle": "handle",
}
_PLAIN_KINDS: dict[str, Kind] = {
    **_KINDS,
    **dict.fromkeys(("tuple", "set", "dict"), "list"),
    "str": "string",
    "any": "any",
}
BUILT_IN_TYPES = tuple(_PLAIN_KINDS)
_PLAIN_INTEGERS = (-(10**300), 10**300)
_LENGTH_KEYS = {"length", "length_from", "min_length", "max_length", "nullable"}
_KEYS_OF_KIND: dict[Kind, set[str]] = {
    "integer": {"min", "max", "index_of"},
    "float": {"min", "max", "tolerance"},
    "bool": set(),
    "char": {"alphabet"},
    "string": {"alphabet", "same_length_as", *_LENGTH_KEYS},
    "enum": {"values", "tiles"},
    "list": {"of", "distinct", "distinct_by", "sorted", "same_length_as", *_LENGTH_KEYS},
    "any": {"tolerance"},
    "struct": {"fields", "nullable"},
    "handle": {"nullable"},
}
DEFAULT_MAGNITUDE = 100
DEFAULT_LONGEST = 12


class Unnamed(int):
    """What a function left in an enum or a bool, though it is none of that type's values."""


class BadValue(Exception):
    """A type or a value that makes no sense. The message says why."""


@dataclass(frozen=True)
class Shape:
    kind: Kind
    declared: ValueType
    # The range in which numbers are generated.
    minimum: float = 0
    maximum: float = 0
    item: "Shape | None" = None
    fields: Mapping[str, "Shape"] = field(default_factory=dict)
    number_of: Mapping[str, int] = field(default_factory=dict)
    name_of: Mapping[int, str] = field(default_factory=dict)
    # Whether its values travel with their own types. See plain.py.
    plain: bool = False

    @property
    def representable(self) -> tuple[int, int]:
        return _PLAIN_INTEGERS if self.plain else _INTEGER_RANGES[self.declared.type]

    @property
    def can_change(self) -> bool:
        """Whether a function that is given such a plain value can change it."""
        inner = [self.item] if self.item else self.fields.values()
        is_mutable = self.kind in ("list", "struct", "any") and self.declared.type != "tuple"
        return is_mutable or any(shape.can_change for shape in inner)

    def identity_of(self, item: Value) -> str | None:
        """What no other item of this list may share with the given one."""
        member = "key" if self.declared.type == "dict" else self.declared.distinct_by
        if member is not None:
            return repr(item and item[member])
        return repr(item) if self.declared.distinct or self.declared.type == "set" else None

    @property
    def lengths(self) -> tuple[int, int]:
        """The shortest and longest that a generated list or string is."""
        declared = self.declared
        if declared.length is not None:
            return declared.length, declared.length
        shortest = declared.min_length or 0
        if declared.max_length is None:
            return shortest, shortest + DEFAULT_LONGEST
        return shortest, declared.max_length

    @property
    def carries_length(self) -> bool:
        return self.declared.length is None or self.declared.nullable

    @property
    def length_sources(self) -> list[str]:
        """The inputs that give this list's length, or that of the lists inside it."""
        own = [self.declared.length_from] if self.declared.length_from else []
        return own + (self.item.length_sources if self.item else [])

    def contains(self, kind: Kind) -> bool:
        inner = [self.item] if self.item else self.fields.values()
        return self.kind == kind or any(shape.contains(kind) for shape in inner)


@dataclass(frozen=True)
class Signature:
    name: str
    symbol: str
    number: int
    inputs: Mapping[str, Shape]
    outputs: Mapping[str, Shape]
    noun: str
    plain: bool = False
    by_name: tuple[str, ...] = ()
    attribute: bool = False

    @property
    def is_method(self) -> bool:
        """Whether it is looked up on the object that is its first input."""
        kinds = [shape.kind for shape in self.inputs.values()]
        return self.plain and "." in self.symbol and kinds[:1] == ["handle"]

    @property
    def keeps_handle(self) -> bool:
        return any(shape.kind == "handle" for shape in self.outputs.values())

    @property
    def tolerates_other_bytes(self) -> bool:
        """Whether a reply may be right without being the expected one, byte for byte."""
        return self.plain or any(
            s.contains("float") or s.contains("bool") or s.declared.unwritten is not None
            for s in self.outputs.values()
        )

    @property
    def uses_handles(self) -> bool:
        return self.keeps_handle or any(shape.kind == "handle" for shape in self.inputs.values())


def signatures_of(spec: AssignmentSpec) -> dict[str, Signature]:
    return {name: signature_of(spec, name) for name in spec.functions}


def signature_of(spec: AssignmentSpec, name: str) -> Signature:
    function, plain = spec.functions[name], spec.has_plain_values
    inputs, outputs = (
        {key: shape_of(given, spec.types, plain=plain) for key, given in side.items()}
        for side in (function.inputs, function.outputs)
    )
    signature = Signature(
        name=name,
        symbol=spec.symbol_of(name),
        number=list(spec.functions).index(name),
        inputs=inputs,
        outputs=_plain_outputs(function, inputs, outputs) if plain else outputs,
        noun=function.noun,
        plain=plain,
        by_name=function.by_name,
        attribute=function.attribute,
    )
    if not plain and (function.may_change or function.by_name or function.attribute):
        raise BadValue('"may_change", "by_name" and "attribute" are for Python; remove it')
    sequences: list[str] = []
    integers: list[str] = []
    for key, shape in signature.inputs.items():
        other = shape.declared.same_length_as or shape.declared.index_of
        if other is not None and other not in sequences:
            raise BadValue(
                f'input "{key}" refers to "{other}", which is not an earlier list or string'
                + did_you_mean(other, sequences)
            )
        for other in shape.length_sources:
            if other not in integers:
                raise BadValue(
                    f'input "{key}" takes its length from "{other}", which is not an earlier '
                    f"integer with a min of 0 or more{did_you_mean(other, integers)}"
                )
        if shape.kind in ("list", "string"):
            sequences.append(key)
        elif shape.kind == "integer" and shape.minimum >= 0:
            integers.append(key)
    if sum(shape.kind == "handle" for shape in signature.outputs.values()) > 1:
        raise BadValue("a function can have only one handle among its outputs")
    return signature


def _plain_outputs(
    function: FunctionSpec, inputs: Mapping[str, Shape], declared: Mapping[str, Shape]
) -> dict[str, Shape]:
    """What is declared, and then each input that the call must not change in another way."""
    if unknown := declared.keys() - {"result", "printed"}:
        raise BadValue(f'the outputs can be "result" and "printed", but not "{min(unknown)}"')
    for key in (*function.may_change, *function.by_name):
        if key not in inputs:
            raise BadValue(f'unknown input "{key}"{did_you_mean(key, inputs)}')
    if taken := inputs.keys() & {"result", "printed"}:
        raise BadValue(f'an input cannot be called "{min(taken)}"; rename it')

    def compared(tolerance: float | None = None) -> Shape:
        return Shape("any", ValueType(type="any", tolerance=tolerance), plain=True)

    outputs = {
        key: shape if shape.kind == "handle" else compared(shape.declared.tolerance)
        for key, shape in (declared or {"result": compared()}).items()
    }
    watched = (key for key, shape in inputs.items() if shape.can_change)
    return outputs | {key: compared() for key in watched if key not in function.may_change}


def shape_of(
    declared: ValueType,
    named: Mapping[str, ValueType],
    within: tuple[str, ...] = (),
    *,
    plain: bool = False,
) -> Shape:
    kinds = _PLAIN_KINDS if plain else _KINDS
    if declared.type in within:
        raise BadValue(f'type "{declared.type}" contains itself; use a handle for linked data')
    if declared.type in named and declared.type not in kinds:
        changes = {key: getattr(declared, key) for key in declared.model_fields_set - {"type"}}
        refined = named[declared.type].model_copy(update=changes)
        return shape_of(refined, named, (*within, declared.type), plain=plain)
    if declared.type not in kinds:
        suggestion = did_you_mean(declared.type, [*kinds, *named])
        raise BadValue(f'unknown type "{declared.type}"{suggestion}')
    kind = "struct" if declared.type == "tuple" and declared.fields else kinds[declared.type]
    common = {"type", "nullable" if plain else "unwritten", *["keys"] * (declared.type == "dict")}
    if stray := sorted(declared.model_fields_set - _KEYS_OF_KIND[kind] - common):
        raise BadValue(f'"{stray[0]}" does not apply to the type {declared.type}; remove it')
    if declared.alphabet == "":
        raise BadValue('"alphabet" needs at least one character')
    if kind in ("integer", "float"):
        return Shape(kind, declared, *_bounds(declared, plain), plain=plain)
    if kind == "enum":
        return replace(_enum(declared), plain=plain)
    item, members = declared.of, declared.fields or {}
    if kind == "list" and item is None:
        raise BadValue(f'a {declared.type} needs "of", the type of its items')
    if item and declared.type == "dict":
        if declared.keys is None:
            raise BadValue('a dict needs "keys", the type of its keys')
        item = ValueType(type="tuple", fields={"key": declared.keys, "value": item})
    shape = Shape(
        kind,
        declared,
        item=shape_of(item, named, within, plain=plain) if item else None,
        fields={key: shape_of(of, named, within, plain=plain) for key, of in members.items()},
        plain=plain and kind != "handle",
    )
    if shape.item and declared.distinct_by not in (None, *shape.item.fields):
        raise BadValue(f'the items have no member "{declared.distinct_by}"')
    hashed = shape.item and {"set": shape.item, "dict": shape.item.fields.get("key")}
    if hashed and (key_shape := hashed.get(declared.type)) and key_shape.can_change:
        raise BadValue("a set's items and a dict's keys must be numbers, text or tuples of them")
    if kind == "struct" and not shape.fields:
        raise BadValue('a struct needs "fields"')
    if kind != "handle" and shape.contains("handle"):
        raise BadValue("a handle cannot be inside a list or struct")
    if shape.lengths[0] > shape.lengths[1]:
        raise BadValue('"min_length" is above "max_length"')
    return shape


def parse_number(text: str, *, whole: bool) -> float:
    """Decimal, even with a leading zero, or hexadecimal."""
    try:
        if not whole:
            return float(text)
        return int(text, 16 if text.strip().lstrip("+-").lower().startswith("0x") else 10)
    except ValueError:
        wanted = "a whole number" if whole else "a number with a decimal point, not a comma"
        raise BadValue(f'"{text}" is not {wanted}') from None


def _bounds(declared: ValueType, plain: bool) -> tuple[float, float]:
    whole = declared.type in _INTEGER_RANGES
    lowest, highest = _INTEGER_RANGES.get(declared.type, (-math.inf, math.inf))
    if plain and declared.type == "int":
        lowest, highest = _PLAIN_INTEGERS
    low = None if declared.min is None else parse_number(declared.min, whole=whole)
    high = None if declared.max is None else parse_number(declared.max, whole=whole)
    if low is None:
        low = max(lowest, min(high or 0, 0) - DEFAULT_MAGNITUDE)
    if high is None:
        high = min(highest, max(low, 0) + DEFAULT_MAGNITUDE)
    if not (lowest <= low <= high <= highest and math.isfinite(high - low)):
        raise BadValue(f"min {low} and max {high} are not a range of the type {declared.type}")
    return low, high


def _enum(declared: ValueType) -> Shape:
    if not declared.values:
        raise BadValue('an enum needs "values"')
    if isinstance(declared.values, dict):
        number_of = declared.values
    else:
        number_of = {name: number for number, name in enumerate(declared.values)}
    if len(number_of) < len(declared.values):
        raise BadValue("an enum names a value twice")
    name_of = {number: name for name, number in reversed(number_of.items())}
    return Shape("enum", declared, number_of=number_of, name_of=name_of)
