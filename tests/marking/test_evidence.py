"""Evidence on style, and when two functions are identical but for names and layout."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.rubric_spec import RubricSpec
from grader.intake.student import Person, Student
from grader.marking.anonymity import HIDDEN, NameMask
from grader.marking.shapes import SourceFile
from grader.marking.style import style_notes
from grader.records.outcome import TextFile

TIDY = """\
int sign(int n) {
    int result = 0;
    if (n > 0 &&
            n < 100) {
        result = 1;
    } else if (n < 0)
        result = -1;
#ifdef DEBUG
    show(n);
#endif
    switch (n) {
    case 1:
        break;
    }
    return result;
}
"""
LOOP = "int f(int n) { int s = 0; while (n--) { if (n == MAX) break; s += abs(f(n)); } return s; }"


def source(text, name="work.c"):
    return SourceFile(TextFile(name, text))


def lines_with(kind, text, starter="", **limits):
    notes = style_notes([source(text)], [source(starter, "given.h")], RubricSpec(**limits))
    return [note.line for note in notes if note.kind == kind]


@pytest.mark.parametrize(
    "text",
    [
        TIDY,
        TIDY.replace("    ", "\t"),
        TIDY.replace("    ", "  "),
        TIDY.replace(" " * 8, "\t"),
        "int f(int n)\n{\n  if (n)\n    {\n      n++;\n    }\n  return n;\n}\n",
    ],
)
def test_any_even_indentation_is_left_alone(text):
    assert lines_with("uneven_indentation", text) == []


@pytest.mark.parametrize(
    ("before", "after", "line"),
    [("    return", "  return", 15), ("        result = 1", "    result = 1", 5)],
)
def test_a_line_out_of_step_is_pointed_out(before, after, line):
    assert lines_with("uneven_indentation", TIDY.replace(before, after)) == [line]


def test_long_functions_are_measured_in_lines_of_code():
    spaced = TIDY.replace("\n", "\n\n// Why.\n")
    assert lines_with("long_function", spaced, max_function_lines=16) == []
    assert lines_with("long_function", spaced, max_function_lines=15) == [1]


def test_a_comment_above_inside_or_at_the_declaration_counts():
    assert lines_with("uncommented_function", TIDY) == [1]
    assert lines_with("uncommented_function", f"/* The\n sign. */\n{TIDY}") == []
    assert lines_with("uncommented_function", TIDY.replace("break;", "break; // Why.")) == []
    assert lines_with("uncommented_function", TIDY, "// The sign.\nint sign(int n);\n") == []


def test_the_starters_long_lines_are_not_the_students():
    assert lines_with("long_line", LOOP, max_line_length=80) == [1]
    assert lines_with("long_line", LOOP, starter=LOOP, max_line_length=80) == []


@pytest.mark.parametrize(
    ("before", "after", "same"),
    [
        (r"\bs\b", "sum", True),
        (r"\bf\b", "total", True),
        ("; ", "; // Why.\n\n\t", True),
        ("break", "continue", False),
        ("abs", "labs", False),
        ("MAX", "MIN", False),
        ("= 0", "= 1", False),
        ("return s", "return n", False),
    ],
)
def test_only_names_and_layout_leave_a_shape_as_it_is(before, after, same):
    [one], [other] = (source(text).functions for text in (LOOP, re.sub(before, after, LOOP)))
    assert (one.shape == other.shape) is same


def test_a_hidden_name_leaves_the_code_as_it_is():
    mask = NameMask([Student("long_7", Person(name="Student Long", email="sl@example.edu"))])
    text = '// LONG, Student (sl@example.edu)\nlong longest = f("long_7");\n'
    assert mask.source(source(text)).text.replace(HIDDEN, "*") == (
        '// *, * (*)\nlong longest = f("*");\n'
    )


@given(
    st.lists(st.sampled_from([*"{}();:#\\\n\t\"'\f", "int f", "/*", "case 1", " "])).map("".join)
)
def test_evidence_is_at_real_lines_of_any_text(text):
    file = source(f"int g(void) {{\n{text}\n}}\n")
    notes = style_notes([file], [], RubricSpec(max_line_length=5, max_function_lines=1))
    assert notes
    assert all(1 <= note.line <= len(file.lines) for note in notes)
