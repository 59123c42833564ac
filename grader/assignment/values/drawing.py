"""Seeded inputs drawn from declared types, leaning towards the edges where bugs live."""

import struct
from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any

from pydantic import ValidationError

from grader.assignment.value_spec import ValueType
from grader.assignment.values.plain import Verbatim
from grader.assignment.values.shapes import BadValue, Shape, Signature, Value, shape_of
from grader.basics.text import did_you_mean

DEFAULT_ALPHABET = "abcdeABCxyzZ019 .,"
EDGE_SHARE = 0.25
NULL_SHARE = 0.1
REPEAT_SHARE = 0.15
TRIES_FOR_EACH_ITEM = 50
_PIECES = {"string": "char"}


def narrowed(
    signature: Signature, ranges: Mapping[str, Mapping[str, Any]], named: Mapping[str, ValueType]
) -> dict[str, Shape]:
    """The signature's inputs, with a case's own ranges laid over their types."""
    shapes = dict(signature.inputs)
    for name, changes in ranges.items():
        if name not in shapes:
            raise BadValue(f'"{name}" is no input of {signature.name}{did_you_mean(name, shapes)}')
        declared = _overlay(shapes[name].declared, changes)
        shapes[name] = shape_of(declared, named, plain=signature.plain)
    return shapes


def _overlay(declared: ValueType, changes: Any) -> ValueType:
    if not isinstance(changes, Mapping):
        raise BadValue("a range is a mapping, such as {min: 0, max: 9}")
    merged = declared.model_dump(exclude_unset=True)
    for key, change in changes.items():
        if key not in ValueType.model_fields or key == "type":
            raise BadValue(f'unknown key "{key}"{did_you_mean(key, ValueType.model_fields)}')
        if key == "of" and declared.of is not None:
            change = _overlay(declared.of, change)
        elif key == "fields" and declared.fields and isinstance(change, Mapping):
            members = declared.fields
            if unknown := [name for name in change if name not in members]:
                raise BadValue(f'unknown member "{unknown[0]}"{did_you_mean(unknown[0], members)}')
            change = members | {name: _overlay(members[name], of) for name, of in change.items()}
        merged[key] = change
    try:
        return ValueType.model_validate(merged)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadValue(f'"{first["loc"][0]}": {first["msg"].lower()}') from None


def draw_inputs(shapes: Mapping[str, Shape], random: Random) -> list[Value]:
    drawn: dict[str, Value] = {}
    indexed = {shape.declared.index_of for shape in shapes.values()}
    for name, shape in shapes.items():
        declared = shape.declared
        if shape.length_sources:
            value = draw(sized(shape, drawn), random)
        elif declared.index_of is not None:
            value = random.randrange(len(drawn[declared.index_of] or "") or 1)
        elif declared.same_length_as is not None:
            value = _sequence(shape, random, len(drawn[declared.same_length_as] or ""))
        elif name in indexed:
            shortest, longest = shape.lengths
            value = _sequence(shape, random, _between(max(shortest, 1), max(longest, 1), random))
        else:
            value = _related(shape, shapes, drawn, random)
        drawn[name] = value
    return list(drawn.values())


def sized(shape: Shape, inputs: Mapping[str, Value]) -> Shape:
    """The shape with each `length_from` turned into the length that it stands for."""
    declared = shape.declared
    if declared.length_from is not None:
        declared = declared.model_copy(update={"length": inputs[declared.length_from]})
    return replace(shape, declared=declared, item=shape.item and sized(shape.item, inputs))


def _related(
    shape: Shape, shapes: Mapping[str, Shape], drawn: Mapping[str, Value], random: Random
) -> Value:
    """Now and then an earlier input or a piece of one, so that searches find and equals meet."""
    pieces = []
    for name, value in drawn.items():
        other = shapes[name]
        if other.declared == shape.declared:
            pieces.append(value)
        elif value and shape.kind == (other.item.kind if other.item else _PIECES.get(other.kind)):
            pieces += [random.choice(value)] * 2
    pieces = [piece for piece in pieces if within_range(shape, piece)]
    if pieces and random.random() < REPEAT_SHARE * min(len(pieces), 3):
        return random.choice(pieces)
    return draw(shape, random)


def within_range(shape: Shape, value: Value) -> bool:
    """Whether the value is one that could have been drawn."""
    if value is None:
        return shape.declared.nullable
    if isinstance(value, Verbatim):
        return False
    if shape.kind in ("integer", "float"):
        return bool(shape.minimum <= value <= shape.maximum)
    if shape.kind == "char":
        return value in (shape.declared.alphabet or DEFAULT_ALPHABET) and ord(value) <= 0xFF
    if shape.kind in ("list", "string") and not shape.lengths[0] <= len(value) <= shape.lengths[1]:
        return False
    if shape.kind == "enum":
        return value in shape.number_of
    if shape.kind == "struct":
        return value.keys() == shape.fields.keys() and all(
            within_range(member, value[key]) for key, member in shape.fields.items()
        )
    return shape.item is None or all(within_range(shape.item, item) for item in value)


def draw(shape: Shape, random: Random) -> Value:
    if shape.declared.nullable and random.random() < NULL_SHARE:
        return None
    if shape.kind == "integer":
        return _between(int(shape.minimum), int(shape.maximum), random)
    if shape.kind == "float":
        return _real(shape, random)
    if shape.kind == "bool":
        return random.random() < 0.5
    if shape.kind == "char":
        return random.choice(shape.declared.alphabet or DEFAULT_ALPHABET)
    if shape.kind == "enum":
        return random.choice(list(shape.name_of.values()))
    if shape.kind == "struct":
        return {name: draw(member, random) for name, member in shape.fields.items()}
    return _sequence(shape, random, _between(*shape.lengths, random))


def order_key(shape: Shape, value: Value) -> Any:
    if shape.kind == "struct":
        return [order_key(member, value[key]) for key, member in shape.fields.items()]
    return shape.number_of[value] if shape.kind == "enum" else value


def _between(low: int, high: int, random: Random) -> int:
    if random.random() < EDGE_SHARE:
        edges = {low, low + 1, -1, 0, 1, 2, high - 1, high}
        return random.choice(sorted(edge for edge in edges if low <= edge <= high))
    return random.randint(low, high)


def _real(shape: Shape, random: Random) -> float:
    low, high = shape.minimum, shape.maximum
    if random.random() < EDGE_SHARE:
        value = random.choice([edge for edge in (low, 0.0, 1.0, high) if low <= edge <= high])
    else:
        value = min(max(float(f"{random.uniform(low, high):.5g}"), low), high)
    if shape.declared.type == "float" and not shape.plain:
        # A Python reference must see the very number that the C function gets.
        [value] = struct.unpack("f", struct.pack("f", value))
    return value


def _sequence(shape: Shape, random: Random, length: int) -> Value:
    item = shape.item
    if item is None:
        alphabet = list(shape.declared.alphabet or DEFAULT_ALPHABET)
        if random.random() < EDGE_SHARE:
            # Few letters make runs, repeats and palindromes likely.
            alphabet = random.choices(alphabet, k=2)
        return "".join(random.choices(alphabet, k=length))
    items: list[Value] = []
    taken: set[str | None] = set()
    for _ in range(length * TRIES_FOR_EACH_ITEM):
        if len(items) == length:
            break
        repeats = None in taken and random.random() < REPEAT_SHARE
        value = random.choice(items) if repeats else draw(item, random)
        if (identity := shape.identity_of(value)) is None or identity not in taken:
            items.append(value)
            taken.add(identity)
    if len(items) < (shape.lengths[0] if shape.plain else length):
        raise BadValue(f"the type has too few values for a list of {length} distinct ones")
    return sorted(items, key=lambda each: order_key(item, each)) if shape.declared.sorted else items
