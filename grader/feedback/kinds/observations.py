"""A run or a call as plain numbers and words, whatever its language and types."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite

from grader.answers.comparison import MAX_EXPLAINED_BYTES
from grader.answers.output_tokens import OutputToken, tokens_of
from grader.assignment.values.notation import text_of as value_text
from grader.assignment.values.shapes import BadValue, Shape, Signature
from grader.assignment.values.wire import decode_call, decode_values, thrown_in
from grader.judging.program_cases import RunTrial
from grader.judging.trials import differing_outputs
from grader.languages.programs import encoded, text_of

Item = Decimal | str
MAX_DIGITS = 60


@dataclass(frozen=True)
class Content:
    """An input or an answer."""

    # Its numbers and words in order. For an output, those that are results.
    items: tuple[Item, ...] = ()
    # All of it, where it is text.
    text: str | None = None
    # The length of each list or string that a call is given.
    lengths: tuple[int, ...] = ()

    @property
    def numbers(self) -> list[Decimal]:
        return [item for item in self.items if isinstance(item, Decimal)]


@dataclass(frozen=True)
class Observation:
    given: Content
    # None when the two cannot be set side by side, as for a crash or a wrong file.
    expected: Content | None = None
    actual: Content | None = None


def of_run(trial: RunTrial, *, is_whole_answer: bool) -> Observation:
    """`is_whole_answer` says whether the expected output is the one right text."""
    text = text_of(trial.expected.given)
    tokens = tokens_of(encoded(text[:MAX_EXPLAINED_BYTES]))
    given = Content(_items(tokens), text)
    outputs = trial.expected.output.stdout, trial.execution.stdout
    difference, results = trial.comparison.difference, trial.comparison.results
    is_elsewhere = trial.verdict.failed and (difference is None or difference.where != "output")
    if not is_whole_answer or is_elsewhere or max(map(len, outputs)) > MAX_EXPLAINED_BYTES:
        return Observation(given)
    found = (results.expected, results.actual) if results else map(tokens_of, outputs)
    expected, actual = (
        Content(_items(each), output.decode(errors="surrogateescape"))
        for each, output in zip(found, outputs, strict=True)
    )
    return Observation(given, expected, actual)


def of_call(
    signatures: Sequence[Signature], row: bytes, answer: bytes, reply: bytes
) -> Observation:
    signature, inputs = decode_call(signatures, row)
    given = _content(list(signature.inputs.values()), inputs)
    if thrown_in(answer) or thrown_in(reply):
        return Observation(given)
    shapes, names = list(signature.outputs.values()), list(signature.outputs)
    kept = [names.index(n) for n in differing_outputs(signature, answer, reply) if n in names]
    try:
        expected, actual = (
            _content([shapes[n] for n in kept], [values[n] for n in kept])
            for values in (decode_values(shapes, answer), decode_values(shapes, reply))
        )
    except BadValue:
        return Observation(given)
    return Observation(given, expected, actual)


def _items(tokens: Sequence[OutputToken]) -> tuple[Item, ...]:
    return tuple(
        Decimal(t.text) if t.kind == "number" and len(t.text) <= MAX_DIGITS else t.spelling
        for t in tokens
    )


def _content(shapes: Sequence[Shape], values: Sequence[object]) -> Content:
    # The length that comes with an array is no item of the input.
    counts = {len(value) for value in values if isinstance(value, list)}
    has_count = any(shape.length_sources for shape in shapes)
    pairs = list(zip(shapes, values, strict=True))
    count = next((p for p in pairs if has_count and type(p[1]) is int and p[1] in counts), None)
    texts = [value for value in values if isinstance(value, str)]
    is_text = bool(texts) and all(shape.kind != "enum" for shape in shapes)
    return Content(
        tuple(item for pair in pairs if pair is not count for item in _flattened(*pair)),
        "\n".join(texts) if is_text else None,
        tuple(len(v) for s, v in pairs if isinstance(v, str | list | tuple) and s.kind != "enum"),
    )


def _flattened(shape: Shape | None, value: object) -> Iterator[Item]:
    if shape is not None and shape.kind in ("enum", "bool", "char", "handle"):
        yield value_text(shape, value)
    elif isinstance(value, Mapping):
        for name, member in value.items():
            yield from _flattened(shape.fields.get(name) if shape else None, member)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _flattened(shape.item if shape else None, item)
    elif isinstance(value, bool) or not isinstance(value, int | float):
        yield str(value)
    elif isinstance(value, float):
        yield Decimal(repr(value)) if isfinite(value) else repr(value)
    else:
        yield Decimal(value) if value.bit_length() < 3 * MAX_DIGITS else hex(value)
