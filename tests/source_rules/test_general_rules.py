"""Rules that any assignment can declare."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from grader.assignment.rule_spec import SourceRule
from grader.languages.c.rules import check_rule
from grader.languages.c.rules.preprocess import preprocess

PROGRAM = """\
#include <stdlib.h>
#define FOREVER for (;;)
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
static const int LIMIT = 3;
int calls;
int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); }
int odd(int n) { return n != 0 && even(n - 1); }
static void spin(void) { FOREVER {} }
void waits(void) { spin(); }
void order(int *a) { SWAP(a[0], a[1]); /* goto, while (1) */ puts("for (;;) qsort()"); }
void sorts(int *a) { qsort(a, 2, sizeof *a, 0); }
void jumps(int n) { switch (n) { default: goto end; } end: ; }
void points(void) { void *(*get)(size_t) = malloc; }
"""


@pytest.mark.parametrize(
    ("keys", "met", "lines"),
    [
        ({"requires": "recursion"}, True, [7]),
        ({"requires": "recursion", "within": "waits"}, False, []),
        ({"forbids": "recursion"}, False, [7, 8]),
        ({"forbids": "loop"}, False, [9]),
        ({"forbids": "loop", "within": "waits"}, False, [9]),
        ({"forbids": "loop", "within": "order"}, True, []),
        ({"forbids": "loop", "within": "absent"}, False, []),
        ({"forbids": "goto"}, False, [13]),
        ({"requires": "switch"}, True, [13]),
        ({"forbids": "global_variable"}, False, [5]),
        ({"forbids": "call", "names": ["bsearch", "qsort"]}, False, [12]),
        ({"forbids": "call", "names": ["qsort"], "within": "order"}, True, []),
        ({"forbids": "call", "names": ["malloc"]}, None, [14]),
        ({"requires": "function", "names": ["odd"]}, True, [8]),
        ({"requires": "function", "names": ["qsort"]}, False, []),
        ({"forbids": "array"}, True, []),
        ({"requires": "struct"}, False, []),
    ],
)
@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_a_rule_is_answered_with_its_lines(keys, met, lines, name):
    result = check_rule(SourceRule(**keys), {name: PROGRAM})
    assert (result.met, [finding.line for finding in result.findings]) == (met, lines)


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("int f(int a) { return f(a, 0); }\nint f(int a, int b) { return a; }", False),
        ("int size(V v) { return v.size(); }", False),
        ("void sort(V v) { std::sort(v); }", False),
        ("int sum(int n) { int sum = n; return sum; }", False),
        ("struct T { int h() { return this->h(); } };", True),
        ("struct T { T *next; int h() { return next->h(); } };", None),
        ("int f(int a) { return f(1.0); }\nint f(double a) { return 0; }", None),
    ],
)
def test_recursion_is_not_confused_with_a_namesake(text, met):
    assert check_rule(SourceRule(requires="recursion"), {"a.cpp": text}).met is met


@pytest.mark.parametrize(
    "text",
    [
        "int main( { ]] @",
        "".join(f"#define M{n} M{n + 1} M{n + 1} M{n + 1}\n" for n in range(19)) + "M0",
        "#define F(x) x\n" + "F(" * 20_000,
        "a<" * 1000 + "int" + ">" * 1000 + " x;",
        "int x;\n" * 100_000,
    ],
    ids=["syntax error", "macro bomb", "open brackets", "deep type", "huge"],
)
def test_a_source_that_cannot_be_examined_goes_to_review(text):
    assert check_rule(SourceRule(forbids="goto"), {"a.cpp": text}).met is None


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({}, "exactly one of"),
        ({"requires": "loop", "forbids": "goto"}, "exactly one of"),
        ({"forbids": "call"}, "needs `names`"),
        ({"forbids": "goto", "names": ["x"]}, "`names` goes with call, function, import, not goto"),
        ({"requires": "array", "or_named": "("}, "not a regular expression"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(keys, complaint):
    with pytest.raises(ValidationError, match=complaint):
        SourceRule(**keys)


FRAGMENTS = st.sampled_from(
    [
        *"\n\n\n  ;;(){}[]*&<>,=\"'\\#",
        *("#define A ", "#define F(x, y) x##y ", "#if 0", "#else", "#endif", "/*", "*/", "//"),
        *('R"(', ')"', "A ", "F", "struct ", "typedef ", "using ", "int ", "new ", "malloc", "::"),
        *("sizeof ", "operator", "for", "goto ", "x ", "é"),
    ]
)
SOURCES = st.lists(FRAGMENTS, max_size=60).map("".join)


@given(SOURCES)
def test_preprocessing_keeps_the_number_of_lines(text):
    assert preprocess({"a.c": text})["a.c"].count("\n") == text.count("\n")


@given(SOURCES, st.sampled_from(["a.c", "a.cpp"]))
def test_any_text_gets_an_answer_that_cites_real_lines(text, name):
    for construct in ("struct", "array", "struct_argument", "recursion", "global_variable"):
        for finding in check_rule(SourceRule(requires=construct), {name: text}).findings:
            assert finding.source_line == text.split("\n")[finding.line - 1].rstrip()[:200]
