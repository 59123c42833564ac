"""Declared types with their names looked up, and the signatures made of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from grader.assignment.spec import AssignmentSpec
from grader.assignment.value_spec import ValueType
from grader.basics.text import did_you_mean

# An int, float, bool, str (a char, a string or an enum's name), None, list or dict.
Value = Any
Kind = Literal["integer", "float", "bool", "char", "string", "enum", "list", "struct", "handle"]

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
BUILT_IN_TYPES = tuple(_KINDS)
_LENGTH_KEYS = {"length", "length_from", "min_length", "max_length", "nullable"}
_KEYS_OF_KIND: dict[Kind, set[str]] = {
    "integer": {"min", "max", "index_of"},
    "float": {"min", "max", "tolerance"},
    "bool": set(),
    "char": {"alphabet"},
    "string": {"alphabet", "same_length_as", *_LENGTH_KEYS},
    "enum": {"values", "tiles"},
    "list": {"of", "distinct", "sorted", "same_length_as", *_LENGTH_KEYS},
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

    @property
    def representable(self) -> tuple[int, int]:
        return _INTEGER_RANGES[self.declared.type]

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

    @property
    def keeps_handle(self) -> bool:
        return any(shape.kind == "handle" for shape in self.outputs.values())

    @property
    def tolerates_other_bytes(self) -> bool:
        """Whether a reply may be right without being the expected one, byte for byte."""
        return any(
            s.contains("float") or s.contains("bool") or s.declared.unwritten is not None
            for s in self.outputs.values()
        )

    @property
    def uses_handles(self) -> bool:
        return self.keeps_handle or any(shape.kind == "handle" for shape in self.inputs.values())


def signatures_of(spec: AssignmentSpec) -> dict[str, Signature]:
    return {name: signature_of(spec, name) for name in spec.functions}


def signature_of(spec: AssignmentSpec, name: str) -> Signature:
    function = spec.functions[name]
    signature = Signature(
        name=name,
        symbol=spec.symbol_of(name),
        number=list(spec.functions).index(name),
        inputs={key: shape_of(given, spec.types) for key, given in function.inputs.items()},
        outputs={key: shape_of(given, spec.types) for key, given in function.outputs.items()},
        noun=function.noun,
    )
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


def shape_of(
    declared: ValueType, named: Mapping[str, ValueType], within: tuple[str, ...] = ()
) -> Shape:
    if declared.type in within:
        raise BadValue(f'type "{declared.type}" contains itself; use a handle for linked data')
    if declared.type in named and declared.type not in _KINDS:
        changes = {key: getattr(declared, key) for key in declared.model_fields_set - {"type"}}
        refined = named[declared.type].model_copy(update=changes)
        return shape_of(refined, named, (*within, declared.type))
    if declared.type not in _KINDS:
        suggestion = did_you_mean(declared.type, [*_KINDS, *named])
        raise BadValue(f'unknown type "{declared.type}"{suggestion}')
    kind = _KINDS[declared.type]
    if stray := sorted(declared.model_fields_set - _KEYS_OF_KIND[kind] - {"type", "unwritten"}):
        raise BadValue(f'"{stray[0]}" does not apply to the type {declared.type}; remove it')
    if declared.alphabet == "":
        raise BadValue('"alphabet" needs at least one character')
    if kind in ("integer", "float"):
        return Shape(kind, declared, *_bounds(declared))
    if kind == "enum":
        return _enum(declared)
    shape = Shape(
        kind,
        declared,
        item=shape_of(declared.of, named, within) if declared.of else None,
        fields={key: shape_of(of, named, within) for key, of in (declared.fields or {}).items()},
    )
    if kind == "list" and shape.item is None:
        raise BadValue('a list needs "of", the type of its items')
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


def _bounds(declared: ValueType) -> tuple[float, float]:
    whole = declared.type in _INTEGER_RANGES
    lowest, highest = _INTEGER_RANGES.get(declared.type, (-math.inf, math.inf))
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
