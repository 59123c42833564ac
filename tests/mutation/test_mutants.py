"""Which mutants a source has."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.languages.c.mutants.generate import mutants_of
from grader.languages.c.syntax import parse


def changed_statements(statement, file="a.c"):
    source = f"void f(void) {{\n{statement}\n}}\n"
    return {mutant.after[0] for mutant in mutants_of(file, source)}


@pytest.mark.parametrize(
    ("statement", "mutants"),
    [
        ("int x = a < b;", {"int x = a <= b;", "int x = a > b;"}),
        ("int x = a && b;", {"int x = a || b;", "int x = 1 && b;", "int x = a && 1;"}),
        ("int x = !a;", {"int x = a;"}),
        ("int x = a-0;", {"int x = a+0;", "int x = a-1;", "int x = a-(-1);"}),
        ("int x = 010;", {"int x = 9;", "int x = 7;"}),
        ("int x = 0x1fu;", {"int x = 0x20u;", "int x = 0x1eu;"}),
        ("float x = 1.5f;", {"float x = 2.5f;"}),
        ("char x = 'b';", {"char x = 'a';", "char x = 'c';"}),
        ('char *x = "%d\\né ok";', {'char *x = "%d\\néXok";'}),
        ("int x[4];", {"int x[3];"}),
        ("a += b;", {"a -= b;", "a = b;", ";"}),
        ("if (a) break;", {"if (0) break;", "if (1) break;", "if (a) ;"}),
        ("while (a) {}", {"while (0) {}"}),
        (
            "int x[] = {DIR_UP, DIR_IN};",
            {"int x[] = {DIR_IN, DIR_IN};", "int x[] = {DIR_UP, DIR_UP};"},
        ),
        ("return;", set()),
        ("assert(a > 0);", set()),
        ("/* a < 1 */", set()),
    ],
)
def test_a_statement_gets_exactly_these_mutants(statement, mutants):
    assert changed_statements(statement) == mutants


def test_cpp_output_is_dropped_but_not_turned_into_input():
    assert changed_statements("std::cout << a;", "a.cpp") == {";"}


def test_main_is_spared_only_when_asked():
    source = "int main(void) { return 0; }"
    assert len(mutants_of("a.c", source)) == 2
    assert mutants_of("a.c", source, spare_main=True) == []


def test_a_dropped_statement_is_shown_whole_and_moves_no_line():
    source = "void f(void) {\n  g(é,\n    b);\n}\n"
    [mutant] = mutants_of("a.c", source)
    assert (mutant.line, mutant.before, mutant.after) == (2, ("  g(é,", "    b);"), ("  ;",))
    assert mutant.text == "void f(void) {\n  ;\n\n}\n"


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "0", "7", "0x10", "'c'"]),
    lambda inner: st.builds(
        "({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "<", "==", "&&", ">>"]), inner
    ),
    max_leaves=6,
)


@given(EXPRESSIONS, EXPRESSIONS)
def test_mutants_are_distinct_well_formed_and_change_one_line(condition, value):
    source = f"int f(int a, int b) {{\n  if ({condition})\n    a = {value};\n  return a;\n}}\n"
    mutants = mutants_of("a.c", source)
    assert len({mutant.text for mutant in mutants} | {source}) == len(mutants) + 1
    for mutant in mutants:
        assert not parse("a.c", mutant.text).has_error
        lines = source.split("\n")
        lines[mutant.line - 1] = mutant.after[0]
        assert mutant.text == "\n".join(lines)
