"""The calls of one function that its declared types allow."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from grader.answers.inputs.fields import texts_among, varied_text
from grader.answers.inputs.simpler import in_contract, simpler_inputs
from grader.answers.inputs.space import Constant
from grader.assignment.values.drawing import (
    DEFAULT_ALPHABET,
    draw,
    draw_inputs,
    order_key,
    sized,
)
from grader.assignment.values.shapes import BadValue, Shape, Signature, Value
from grader.assignment.values.wire import decode_values, encode_call, encode_integer

_TRIES = 8


class CallSpace:
    """An `InputSpace` of rows. `shapes` are a case's own ranges, from `narrowed`."""

    def __init__(self, signature: Signature, shapes: Mapping[str, Shape] | None = None) -> None:
        self._signature = signature
        self._shapes = dict(shapes or signature.inputs)

    def draw(self, random: Random) -> bytes:
        return encode_call(self._signature, draw_inputs(self._shapes, random))

    def vary(self, given: bytes, random: Random, constants: Sequence[Constant] = ()) -> bytes:
        values = self.values_of(given)
        peers = list(_numbers(list(values.values())))
        for name in random.choices(list(values), k=_TRIES) if values else ():
            shape = sized(self._shapes[name], values)
            changed = values | {name: _varied(shape, values[name], peers, constants, random)}
            if changed != values and in_contract(self._shapes, changed):
                return encode_call(self._signature, list(changed.values()))
        return self.draw(random)

    def simpler(self, given: bytes) -> Iterator[bytes]:
        for inputs in simpler_inputs(self._shapes, list(self.values_of(given).values())):
            yield encode_call(self._signature, inputs)

    def allows(self, given: bytes) -> bool:
        try:
            return in_contract(self._shapes, self.values_of(given))
        except BadValue:
            return False

    def values_of(self, row: bytes) -> dict[str, Value]:
        inputs = row.removeprefix(encode_integer(self._signature.number))
        return dict(zip(self._shapes, decode_values(self._shapes.values(), inputs), strict=True))


def _numbers(value: Value) -> Iterator[float]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield value


def _varied(
    shape: Shape, value: Value, peers: list[float], constants: Sequence[Constant], random: Random
) -> Value:
    if value is None or random.random() < 0.15:
        return draw(shape, random)
    if shape.kind in ("integer", "float"):
        constant = random.choice([each for each in constants if not isinstance(each, str)] or [0])
        multiple = round(value / constant) * constant if constant else 0
        near = random.choice((random.choice(peers), constant, multiple, value, -value))
        found = near + random.choice((0, 0, 1, -1))
        return int(found) if shape.kind == "integer" else round(found * 4) / 4
    if shape.kind == "string":
        return varied_text(value, shape.declared.alphabet or DEFAULT_ALPHABET, constants, random)
    if shape.kind == "char":
        return random.choice([*texts_among(constants), draw(shape, random)])[0]
    if shape.kind == "struct":
        key = random.choice(list(shape.fields))
        return value | {key: _varied(shape.fields[key], value[key], peers, constants, random)}
    if shape.item is None or not value:
        return draw(shape, random)
    item, at = shape.item, random.randrange(len(value))
    head, own, tail = value[:at], value[at], value[at + 1 :]
    changed = [*head, _varied(item, own, peers, constants, random), *tail]
    found = random.choice((changed, changed, changed, head + tail, [*head, own, own, *tail]))
    return sorted(found, key=lambda each: order_key(item, each)) if shape.declared.sorted else found
