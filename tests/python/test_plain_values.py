"""Plain values survive the way out of the sandbox, and no text can upset their readers."""

from contextlib import suppress

from hypothesis import example, given, settings
from hypothesis import strategies as st

from grader.assignment.values.plain import literal_of
from grader.assignment.values.plain_json import dumps, loads
from grader.assignment.values.shapes import BadValue
from grader.assignment.values.written_calls import read_literal
from grader.languages.python.language import LANGUAGE
from tests.python.course import SOLUTION

ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5)
VALUES = st.recursive(
    ATOMS | st.binary(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.sets(ATOMS, max_size=3)
        | st.dictionaries(ATOMS | st.tuples(ATOMS), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(VALUES)
@example([float("inf"), {"low": float("-inf")}])
def test_a_value_comes_back_from_its_json_and_from_its_literal(value):
    for back in (loads(dumps(value)), read_literal(literal_of(value))):
        assert (back, type(back)) == (value, type(value))


@given(st.text("[](){},:'1e-.xN ", max_size=12))
def test_any_text_is_a_literal_or_is_refused(text):
    with suppress(BadValue):
        value = read_literal(text)
        assert read_literal(literal_of(value)) == value


@settings(max_examples=40)
@given(st.integers(0, len(SOLUTION)), st.integers(0, 40))
def test_a_damaged_file_has_tokens_and_only_mutants_that_differ(start, length):
    text = SOLUTION[:start] + SOLUTION[start + length :]
    assert list(LANGUAGE.tokens("work.py", text))
    assert all(mutant.text != text for mutant in LANGUAGE.mutants("work.py", text))
