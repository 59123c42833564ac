"""Simpler versions of a call's inputs, the boldest first, all within the declared types."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from grader.assignment.values.drawing import DEFAULT_ALPHABET, order_key, sized, within_range
from grader.assignment.values.plain import Verbatim
from grader.assignment.values.shapes import Shape, Value

MAX_PIECES = 8


def simpler_inputs(shapes: Mapping[str, Shape], inputs: Sequence[Value]) -> Iterator[list[Value]]:
    listed = list(shapes.values())
    if any(isinstance(value, Verbatim) for value in inputs):
        return
    for shrink in (_shorter, _plainer):
        each = (
            _replacing(inputs, position, shrink(shape, inputs[position]))
            for position, shape in enumerate(listed)
        )
        for candidate in _taking_turns(list(each)):
            named = dict(zip(shapes, candidate, strict=True))
            if all(_allowed(shape, named[name], named) for name, shape in shapes.items()):
                yield candidate


def in_contract(shapes: Mapping[str, Shape], inputs: Mapping[str, Value]) -> bool:
    """Whether these inputs could have been drawn together."""
    return not any(isinstance(value, Verbatim) for value in inputs.values()) and all(
        _allowed(shape, inputs[name], inputs)
        and (shape.declared.index_of or within_range(sized(shape, inputs), inputs[name]))
        for name, shape in shapes.items()
    )


def _replacing(
    items: Sequence[Value], position: int, options: Iterator[Value]
) -> Iterator[list[Value]]:
    return ([*items[:position], option, *items[position + 1 :]] for option in options)


def _taking_turns(streams: Sequence[Iterator[list[Value]]]) -> Iterator[list[Value]]:
    return (each for each in chain.from_iterable(zip_longest(*streams)) if each is not None)


def _shorter(shape: Shape, value: Value) -> Iterator[Value]:
    if shape.kind not in ("list", "string") or not value:
        return
    shortest, length = shape.lengths[0], len(value)
    for size in sorted({1, 2, 3, length // 2}):
        if max(shortest, 1) <= size < length:
            starts = range(0, length - size + 1, size)
            yield from (value[start : start + size] for start in starts[:MAX_PIECES])
    for cut in sorted({max(length // 4, 1), 1}, reverse=True):
        if length - cut >= shortest:
            starts = range(0, length - cut + 1, cut)
            yield from (value[:start] + value[start + cut :] for start in starts[: 2 * MAX_PIECES])


def _plainer(shape: Shape, value: Value) -> Iterator[Value]:
    if value is None:
        return
    if shape.kind == "integer":
        yield from _towards(int(min(max(0, shape.minimum), shape.maximum)), value)
    elif shape.kind == "enum":
        names = list(shape.name_of.values())
        yield from (names[position] for position in _towards(0, names.index(value)))
    elif shape.kind == "float":
        wholes = dict.fromkeys((0.0, 1.0, float(round(value))))
        is_whole = value == round(value)
        yield from (
            whole
            for whole in wholes
            if shape.minimum <= whole <= shape.maximum and (not is_whole or abs(whole) < abs(value))
        )
    elif shape.kind == "struct":
        for name, member in shape.fields.items():
            yield from (value | {name: option} for option in _plainer(member, value[name]))
    elif shape.kind == "string":
        first = (shape.declared.alphabet or DEFAULT_ALPHABET)[0]
        yield from (value.replace(other, first) for other in sorted(set(value) - {first}))
    elif shape.item is not None:
        item = shape.item
        if item.kind in ("integer", "enum"):
            ordered = sorted(value, key=lambda each: order_key(item, each))
            yield from [ordered] if ordered != value else []
        yield from _taking_turns(
            [_replacing(value, at, _plainer(item, each)) for at, each in enumerate(value)]
        )


def _towards(target: int, number: int) -> Iterator[int]:
    distance, sign = abs(number - target), 1 if number > target else -1
    nearer = [0, 1, 2, 3, distance // 2, *(distance - step for step in (16, 8, 4, 2, 1))]
    return (target + sign * each for each in dict.fromkeys(nearer) if 0 <= each < distance)


def _allowed(shape: Shape, value: Value, inputs: Mapping[str, Value]) -> bool:
    declared = shape.declared
    if value is None:
        return True
    if declared.index_of is not None:
        return bool(0 <= value < len(inputs[declared.index_of] or ""))
    if declared.same_length_as is not None and len(value) != len(
        inputs[declared.same_length_as] or ""
    ):
        return False
    if shape.length_sources and sized(shape, inputs).declared.length not in (None, len(value)):
        return False
    item = shape.item
    if item is None:
        return True
    identities = set(map(shape.identity_of, value))
    if None not in identities and len(identities) < len(value):
        return False
    if declared.sorted and value != sorted(value, key=lambda each: order_key(item, each)):
        return False
    return not item.length_sources or all(_allowed(item, each, inputs) for each in value)
