"""Values as authors type them and as students read them."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from grader.assignment.values.plain import literal_of, plain_of, same_plain, value_of
from grader.assignment.values.shapes import BadValue, Shape, Value, parse_number
from grader.assignment.values.written_calls import read_literal
from grader.basics.text import clip, did_you_mean, printable
from grader.records.outcome import Shown, Tile

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_DEFAULT_TOLERANCES = {"float": 1e-4, "double": 1e-9}
MAX_TILES = 120
MAX_CHARACTERS = 600


def parse_value(shape: Shape, typed: Any) -> Value:
    """`typed` is what the YAML holds: text, None, or lists and mappings of them."""
    if shape.plain:
        return value_of(shape, read_literal(typed))
    if typed is None:
        if shape.declared.nullable or shape.kind == "handle":
            return None
        raise BadValue('a value is missing or NULL; quote it, or declare the type "nullable"')
    if shape.item is not None:
        return _parse_list(shape, shape.item, typed)
    if shape.kind == "struct":
        return dict(zip(shape.fields, parse_named(shape.fields, typed), strict=True))
    if not isinstance(typed, str):
        raise BadValue(f"expected one {shape.declared.type}, not a list or mapping")
    return _parse_scalar(shape, typed)


def parse_named(shapes: Mapping[str, Shape], typed: Any) -> list[Value]:
    """Values for all of `shapes`, from a mapping by name or a list in order."""
    wanted = ", ".join(shapes) or "nothing"
    if isinstance(typed, dict):
        for key in typed:
            if key not in shapes:
                raise BadValue(f'unknown name "{key}"{did_you_mean(key, shapes)}')
        if absent := [key for key in shapes if key not in typed]:
            raise BadValue(f'no value for "{absent[0]}"')
        typed = [typed[key] for key in shapes]
    if not isinstance(typed, list) or len(typed) != len(shapes):
        raise BadValue(f"expected a list or mapping with a value for each of: {wanted}")
    return [parse_value(shape, item) for shape, item in zip(shapes.values(), typed, strict=True)]


def _parse_list(shape: Shape, item: Shape, typed: Any) -> list[Value]:
    if isinstance(typed, str):
        typed = re.findall(r"[^\s,]+", typed)
    if not isinstance(typed, list):
        raise BadValue("expected a list")
    items = [parse_value(item, each) for each in typed]
    if shape.declared.length not in (None, len(items)):
        raise BadValue(f"expected {shape.declared.length} items, found {len(items)}")
    if shape.declared.distinct and len(set(map(repr, items))) < len(items):
        raise BadValue(f"an item is repeated in {text_of(shape, items)}")
    return items


def _parse_scalar(shape: Shape, text: str) -> Value:
    if shape.kind == "float":
        return parse_number(text, whole=False)
    if shape.kind == "integer":
        number, (lowest, highest) = parse_number(text, whole=True), shape.representable
        if not lowest <= number <= highest:
            raise BadValue(f"{text} is outside the range of {shape.declared.type}")
        return number
    if shape.kind == "bool":
        if text.lower() not in _BOOLEANS:
            raise BadValue(f'"{text}" is neither true nor false')
        return _BOOLEANS[text.lower()]
    if shape.kind == "char" and (len(text) != 1 or ord(text) > 0xFF):
        raise BadValue(f'"{text}" is not a single one-byte character')
    if shape.kind == "enum":
        if text not in shape.number_of:
            raise BadValue(f'unknown value "{text}"{did_you_mean(text, shape.number_of)}')
        return shape.name_of[shape.number_of[text]]
    return text


def text_of(shape: Shape, value: Value) -> str:
    if shape.plain:
        return printable(literal_of(plain_of(shape, value)))
    if value is None:
        return "NULL"
    if shape.item is not None:
        items = [text_of(shape.item, item) for item in value]
        if shape.item.declared.tiles:
            return " ".join(items) or "(none)"
        return f"[{', '.join(items)}]"
    if shape.kind == "struct":
        members = (f"{key}: {text_of(member, value[key])}" for key, member in shape.fields.items())
        return f"{{{', '.join(members)}}}"
    if shape.kind == "string":
        quoted = json.dumps(value, ensure_ascii=False)
        return printable(quoted.encode("utf-8", "surrogateescape"))
    if shape.kind == "char":
        return ascii(value)
    if shape.kind == "handle":
        return value if isinstance(value, str) else "a pointer"
    if shape.kind == "enum" and isinstance(value, int):
        return f"<invalid: {value}>"
    return str(value).lower() if isinstance(value, bool) else str(value)


def show(label: str, shape: Shape, value: Value, *, differs: bool = False) -> Shown:
    text = clip(text_of(shape, value), MAX_CHARACTERS)
    return Shown(label.replace("_", " "), text, _tiles(shape, value), differs)


def _tiles(shape: Shape, value: Value) -> tuple[Tile, ...]:
    styles = (shape.item or shape).declared.tiles
    names = value if isinstance(value, list) else [value]
    if not styles or value is None or len(names) > MAX_TILES:
        return ()

    def tile(name: str | int) -> Tile:
        for style in styles:
            if isinstance(name, str) and name.endswith(style.ending):
                return Tile(name.removesuffix(style.ending), style.symbol, style.colour)
        return Tile(name if isinstance(name, str) else "?", "", "black")

    return tuple(map(tile, names))


def is_unwritten(shape: Shape, value: Value, fill: int) -> bool:
    """Whether an output still holds nothing but what the driver filled it with."""
    if not (value and shape.kind in ("list", "struct")):
        number = shape.number_of.get(value, value) if shape.kind == "enum" else value or 0
        return bool((ord(value) if shape.kind == "char" else number) == fill)
    if shape.item is not None:
        return all(is_unwritten(shape.item, item, fill) for item in value)
    return all(is_unwritten(of, value[key], fill) for key, of in shape.fields.items())


def same_value(shape: Shape, expected: Value, actual: Value) -> bool:
    if shape.plain:
        tolerance = shape.declared.tolerance
        tolerance = _DEFAULT_TOLERANCES["double"] if tolerance is None else tolerance
        return same_plain(plain_of(shape, expected), plain_of(shape, actual), tolerance)
    if (fill := shape.declared.unwritten) is not None and is_unwritten(shape, expected, fill):
        return True
    if expected is None or actual is None:
        return expected is actual
    if shape.item is not None:
        return len(expected) == len(actual) and all(
            same_value(shape.item, *pair) for pair in zip(expected, actual, strict=True)
        )
    if shape.kind == "struct":
        return all(same_value(of, expected[key], actual[key]) for key, of in shape.fields.items())
    if shape.kind == "float":
        tolerance = shape.declared.tolerance
        if tolerance is None:
            tolerance = _DEFAULT_TOLERANCES[shape.declared.type]
        if math.isnan(expected):
            return math.isnan(actual)
        return math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    if shape.kind == "bool":
        return bool(expected) == bool(actual)
    return bool(expected == actual)
