"""Reading headers and solutions, without a compiler."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from grader.author_tools.scaffold.draft import DraftPart
from grader.author_tools.scaffold.yaml_out import block
from grader.errors import UsageError
from grader.languages.c.scaffold.reading.c_types import declare
from grader.languages.c.scaffold.reading.declarations import read_header
from grader.languages.c.scaffold.reading.solution import Solution
from grader.languages.c.scaffold.reading.sources import gather
from grader.languages.plans import DraftCase


def prototype(text, **names):
    return read_header("a.c", text, text, names).prototypes[-1]


@pytest.mark.parametrize(
    ("spelling", "kind"),
    [
        ("char", "char"),
        ("signed char", "int8"),
        ("unsigned char", "uint8"),
        ("short int", "int16"),
        ("unsigned", "uint32"),
        ("long long", "int64"),
        ("long unsigned int", "uint64"),
        ("size_t", "uint64"),
        ("uint_least16_t", "uint16"),
        ("_Bool", "bool"),
        ("long double", "double"),
    ],
)
def test_a_scalar_keeps_its_width_through_typedefs(spelling, kind):
    found = prototype(f"typedef {spelling} a_t; typedef a_t b_t; const b_t f({spelling} x);")
    assert (found.returns.kind, found.parameters[0].type.kind) == (kind, kind)


@pytest.mark.parametrize(
    "declaration", ["int *x", "char **x", "int x[3][4]", "int (*x)[4]", "char *x[2]"]
)
def test_a_declarator_is_spelled_as_it_was_read(declaration):
    assert declare(prototype(f"void f({declaration});").parameters[0].type, "x") == declaration


def test_enum_values_follow_from_expressions_and_aliases_are_left_out():
    found = prototype("enum e { A = -2, B, C = (1 << 3) | 1, D = C, E, F = 'a' }; enum e f(void);")
    assert dict(found.returns.values) == {"A": -2, "B": -1, "C": 9, "E": 10, "F": 97}


@given(st.integers(-50, 50), st.integers(-9, 9).filter(bool))
def test_constants_divide_as_c_does(a, b):
    text = f"enum {{ Q = ({a}) / ({b}), R = ({a}) % ({b}) }};"
    constants = read_header("a.c", text, text, {}).constants
    assert constants["Q"] == int(a / b)
    assert constants["Q"] * b + constants["R"] == a


def test_unnamed_parameters_take_the_solutions_names():
    found = prototype("extern int f(const char *, int [3], int (*)(int));", f=["s", "a", "g"])
    assert found.text == "int f(const char *s, int a[3], int (*g)(int))"


def test_a_comment_belongs_to_its_own_declaration():
    text = "int f(void); // about f\n/* about\n * g */\nint g(void);\n"
    found = read_header("a.c", text, text, {}).prototypes
    assert [each.comment for each in found] == ["about f", "about g"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return *p;", {"reads", "reads_first"}),
        ("*p = 1; return *p;", {"reads", "writes"}),
        ("*p = *p + 1;", {"reads", "reads_first", "writes"}),
        ("int *q = p + 1; *q = 0;", {"writes", "walks"}),
        ("set(&p[2]);", {"writes", "walks"}),
        ("free(p);", {"frees"}),
        ("saved = p;", {"kept"}),
        ("return sizeof *p;", set()),
    ],
)
def test_what_is_done_through_a_pointer(body, expected):
    source = f"int *saved; void set(int *x) {{ *x = 0; }} int f(int *p) {{ {body} }}"
    use = Solution({"a.c": source}).facts_of("f").uses["p"]
    aspects = ("reads", "reads_first", "writes", "walks", "frees", "kept")
    assert {aspect for aspect in aspects if getattr(use, aspect)} == expected


@pytest.mark.parametrize("include", ["stack.h", "../include/stack.h", "Stack.h", "my_stack.h"])
def test_the_solution_includes_the_header_under_the_assignments_name(tmp_path, include):
    (tmp_path / "stack.h").write_text("int f(void);\n")
    (tmp_path / "hw3_solution.c").write_text(f'#include <stdio.h>\n#include "{include}"\n')
    sources = gather([tmp_path / "hw3_solution.c"], tmp_path / "stack.h")
    assert sources.solutions == {"stack.c": '#include <stdio.h>\n#include "stack.h"\n'}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_source_reads_the_same_in_any_encoding(tmp_path, encoding):
    (tmp_path / "a.c").write_bytes("/* café */\r\nint x;".encode(encoding))
    assert gather([tmp_path / "a.c"], None).solutions == {"a.c": "/* café */\nint x;\n"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.h", b"", "A header goes after --header"),
        ("a.c", None, "No such file"),
        ("a.c", b"\x7fELF\x02\x01\x01\0abcdefgh", "not a text file"),
        ("a.c", b" " * (2 << 20), "larger than 1 MB"),
    ],
    ids=["header", "absent", "binary", "huge"],
)
def test_what_is_no_source_is_refused(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=message):
        gather([tmp_path / name], None)


@given(
    st.recursive(
        st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=9), inner),
        max_leaves=8,
    )
)
def test_written_yaml_reads_back_as_it_was(value):
    assert yaml.load(block({"key": value}), yaml.BaseLoader) == {"key": value}


@given(st.integers(0, 100), st.lists(st.integers(1, 5), min_size=1, max_size=8))
def test_the_points_of_cases_add_up(points, weights):
    part = DraftPart("part", points, [DraftCase("case", weight, {}) for weight in weights])
    assert sum(part.points_of_cases()) == points
