"""Properties of the wire format, of drawing inputs, and of simplifying them."""

from itertools import islice
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from grader.answers.inputs.simpler import simpler_inputs
from grader.assignment.value_spec import ValueType
from grader.assignment.values.drawing import draw, draw_inputs, within_range
from grader.assignment.values.notation import parse_value, same_value, text_of
from grader.assignment.values.rows import Rows
from grader.assignment.values.shapes import BadValue, shape_of
from grader.assignment.values.wire import END, decode_values, encode_values
from grader.feedback.reproducer import c_string


def shape(declared):
    return shape_of(ValueType.model_validate(declared), {})


SCALARS = st.sampled_from(
    [
        *("int", "uint8", "float", "double", "bool", "char", "string"),
        {"type": "uint64", "max": str(2**64 - 1)},
        {"type": "int64", "min": str(-(2**63))},
        {"type": "string", "nullable": True},
        {"type": "enum", "values": {"low": -1, "high": 500}},
    ]
)
SHAPES = st.recursive(
    SCALARS,
    lambda inner: (
        st.fixed_dictionaries(
            {
                "type": st.just("list"),
                "of": inner,
                "max_length": st.just(3),
                "nullable": st.booleans(),
            },
            optional={"length": st.just(2)},
        )
        | st.fixed_dictionaries(
            {
                "type": st.just("struct"),
                "fields": st.fixed_dictionaries({"x": inner, "y": inner}),
                "nullable": st.booleans(),
            }
        )
    ),
    max_leaves=4,
).map(shape)
SEEDS = st.integers(0, 1000).map(Random)


@given(SHAPES, SEEDS)
def test_a_drawn_value_is_in_range_and_survives_the_wire(drawn_from, random):
    value = draw(drawn_from, random)
    row = encode_values([drawn_from], [value])
    assert within_range(drawn_from, value)
    assert END not in row
    assert decode_values([drawn_from], row) == [value]


@given(st.binary(max_size=12))
@example(b"\xfd\xfe\xff")
def test_any_bytes_survive_as_a_string_and_show_as_printable_text(data):
    string, text = shape("string"), data.decode("utf-8", "surrogateescape")
    row = encode_values([string], [text])
    assert END not in row
    assert decode_values([string], row) == [text]
    assert "\x1b" not in text_of(string, text).encode().decode()


@given(SHAPES, st.lists(st.sampled_from([*b"\x00\x01\x02-9\x80\x81\x82\x83\xfd\xfe"]), max_size=8))
def test_damaged_bytes_are_refused_or_are_a_value(read_as, data):
    try:
        [value] = decode_values([read_as], bytes(data))
    except BadValue:
        return
    assert text_of(read_as, value)


@given(st.lists(st.binary(max_size=900).map(lambda row: row.replace(END, b"")), max_size=30))
def test_rows_agree_with_a_list(listed):
    rows = Rows(Rows.of(listed).data + b"half a row")
    assert list(rows) == [rows[number] for number in range(len(rows))] == listed
    assert list(rows.pick(range(1, len(listed), 3))) == listed[1::3]
    assert rows.span(2, 5) == Rows.of(listed[2:5]).data


RELATED = {
    "count": shape({"type": "int", "min": "1", "max": "6"}),
    "sized": shape({"type": "list", "of": "int", "length_from": "count"}),
    "keys": shape({"type": "list", "of": "int", "distinct": True, "sorted": True}),
    "values": shape({"type": "list", "of": "char", "same_length_as": "keys"}),
    "at": shape({"type": "int", "index_of": "keys"}),
}


@given(SEEDS)
def test_drawn_and_simplified_inputs_keep_their_relations(random):
    drawn = draw_inputs(RELATED, random)
    for count, sized, keys, values, at in (drawn, *islice(simpler_inputs(RELATED, drawn), 30)):
        assert 1 <= count == len(sized)
        assert keys == sorted(set(keys))
        assert 0 <= at < len(keys) == len(values)


@given(SHAPES, SEEDS)
def test_simplifying_ends(drawn_from, random):
    inputs, seen = [draw(drawn_from, random)], []
    while (simpler := next(simpler_inputs({"only": drawn_from}, inputs), None)) is not None:
        assert simpler not in seen
        seen.append(inputs := simpler)
    assert within_range(drawn_from, inputs[0])


@pytest.mark.parametrize(
    ("declared", "typed", "value"),
    [
        ("int", "010", 10),
        ("uint32", "0xFFFFFFFF", 2**32 - 1),
        ("string", "010", "010"),
        ("bool", "No", False),
        ({"type": "list", "of": "int"}, "1, -2  3", [1, -2, 3]),
        ({"type": "struct", "fields": {"x": "int", "y": "char"}}, ["1", "1"], {"x": 1, "y": "1"}),
    ],
)
def test_typed_text_becomes_its_declared_type(declared, typed, value):
    assert parse_value(shape(declared), typed) == value


@pytest.mark.parametrize(
    ("expected", "actual", "same"),
    [
        (1.0, 1 + 1e-12, True),
        (1.0, 1.001, False),
        (1.0, float("nan"), False),
        (float("inf"), 1e308, False),
    ],
)
def test_doubles_are_compared_to_a_tolerance(expected, actual, same):
    assert same_value(shape("double"), expected, actual) is same


def test_a_c_literal_escapes_what_c_would_misread():
    assert c_string('"\\\n??/é1') == r'"\"\\\n\?\?/\303\2511"'
