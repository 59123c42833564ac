"""Rewrites that must leave a program's features as they were, and changes that must not."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.lowerings import normal_form_of
from grader.similarity.features import fingerprint_of


def features(files):
    found = set(fingerprint_of(normal_form_of(files)).structure.tolist())
    assert found
    return found


def of_c(body, name="a.cpp"):
    return features({name: f"int f(int a, int b, int *v) {{\n{body}\nreturn g(a, b);\n}}\n"})


def of_python(body):
    return features({"a.py": f"def f(a, b, v):\n{textwrap.indent(body, '    ')}\n    g(a, b)\n"})


C_REWRITES = {
    "names": ("int s = a; s *= b; put(s);", "int total = a; total *= b; put(total);"),
    "comments": ("put(a + b, 2);", "put(a /* x */ +\n b, // y\n 2);"),
    "for to while": (
        "for (int i = 0; i < a; i++) put(v[i]);",
        "int k; k = 0; while (a > k) { put(v[k]); k = k + 1; }",
    ),
    "endless loops": ("for (;;) { put(a); }", "while (true) put(a);"),
    "increments": ("a++; b -= 2;", "a = 1 + a; b = b - 2;"),
    "comparisons": ("if (a >= b) put(a);", "if (!(a < b)) { put(a); }"),
    "tests for zero": ("if (v != NULL) put(a);", "if (v) put(a);"),
    "de Morgan": ("while (a || b) put(a);", "while (!(!b && !a)) put(a);"),
    "conditional": ("a = b < 2 ? 3 : v[0];", "if (b < 2) a = 3; else a = v[0];"),
    "switch": (
        "switch (a) { case 1: put(b); break; case 2: get(v); break; default: stop(); }",
        "if (a == 1) put(b); else if (2 == a) get(v); else stop();",
    ),
    "casts and numbers": ("put(a * 16);", "put((long) (0x10u) * static_cast<int>(a));"),
    "members": ("put(p->x);", "put((*p).x);"),
    "subscripts": ("put(v[a], s[b]);", "put(*(v + a), s.at(b));"),
    "emptiness": ("while (!s.empty()) put(a);", "while (s.length() != 0) put(a);"),
    "order of tests": ("if (a && b < 2 && v[0]) put(a);", "if (v[0] && a && b < 2) put(a);"),
    "streams": ("std::cout << a << b * 2;", "cout << a; cout << 2 * b;"),
    "temporary": ("put(v[a] + b);", "int t = v[a]; put(t + b);"),
    "constant": ("put(7); get(7);", "const int n = 7; put(n); get(n);"),
    "initialisers": ("int s = 1; s += a; put(s);", "int s{1}; s += a; put(s);"),
    "dead declarations": ("put(a);", "int x, y = 3; void h(int); put(a); double z(0);"),
    "prototypes": ("put(a);", "int put(int x); put(a);"),
    "construction": ("P p{a, b}; put(p, p);", "P p(a, b); put(p, p);"),
    "dead chain": ("put(a);", "int x = a; int y = x * 2; if (y > b) { x++; } (void) y; put(a);"),
    "dead loop": ("put(a);", "for (int i = 0; i < 9; ++i) { int q = i * i; } put(a);"),
    "dead try": ("put(a);", "try { int q = 1; } catch (...) {} put(a);"),
    "never run": ("put(a);", "if (0) get(b); while (false) get(a); put(a);\n#if 0\nx();\n#endif"),
    "always run": ("put(a); get(b);", "if (1) put(a); do { get(b); } while (0);"),
    "no change": ("put(a);", "a = a; b += 0; put(a * 1);"),
    "unused result": ("get(a);", "int status = get(a);"),
}
PYTHON_REWRITES = {
    "names": ("s = a\ns *= b\nprint(s)", "total = a\ntotal = b * total\nprint(total)"),
    "comments": ("print(a, b)", '"""What it does."""\nprint(a,  # first\n      b)'),
    "for to while": (
        "for i in range(len(v)):\n    print(v[i])",
        "k = 0\nwhile k < len(v):\n    print(v[k])\n    k += 1",
    ),
    "counting down": (
        "for i in range(a, 0, -1):\n    print(i)",
        "k = a\nwhile k > 0:\n    print(k)\n    k -= 1",
    ),
    "elif": (
        "if a < b:\n    print(a)\nelif b:\n    stop()",
        "if b > a:\n    print(a)\nelse:\n    if b != 0:\n        stop()",
    ),
    "membership": ("print(a not in v)", "print(not (a in v))"),
    "chained comparison": ("print(0 < a < b)", "print(a < b and a > 0)"),
    "conditional": ("a = 3 if b else v[0]", "if b:\n    a = 3\nelse:\n    a = v[0]"),
    "several at once": ("a, b = v[0], 2", "a = v[0]\nb = 2"),
    "empty list": ("s = []\ns.append(a)\nprint(s)", "s = list()\ns.append(a)\nprint(s)"),
    "imports": ("from math import sqrt\nprint(sqrt(a))", "import math as m\nprint(m.sqrt(a))"),
    "dead code": ("print(a)", "x = len(v)\nfor i in range(3):\n    x += i\npass\nprint(a)"),
    "never run": ("print(a)", "if False:\n    print(b)\nprint(a)"),
}


@pytest.mark.parametrize("rewrite", C_REWRITES)
def test_a_rewrite_of_c_changes_no_feature(rewrite):
    before, after = C_REWRITES[rewrite]
    assert of_c(before) == of_c(after)


@pytest.mark.parametrize("rewrite", PYTHON_REWRITES)
def test_a_rewrite_of_python_changes_no_feature(rewrite):
    before, after = PYTHON_REWRITES[rewrite]
    assert of_python(before) == of_python(after)


@pytest.mark.parametrize(
    "other", ["put(a - 2);", "put(a + 3);", "get(a + 2);", "put(b + 2);", "while (b) put(a + 2);"]
)
def test_other_work_has_other_features(other):
    assert of_c("put(a + 2);") != of_c(other)
    assert of_python("put(a + 2)") != of_python(other.replace("(b) ", "b: ").rstrip(";"))


def test_a_write_through_a_reference_or_to_a_global_is_not_dead():
    assert features({"a.cpp": "void f(int &out) { out = 3; }"})
    assert features({"a.c": "int count; void f(void) { count = 3; }"})
    assert features({"a.py": "def f(self):\n    self.count = 3\n"})


def test_a_variable_is_read_alike_whether_or_not_its_header_is_handed_in():
    source = {"a.c": "int f(void) { count += LIMIT; return count; }"}
    assert features(source) == features(source | {"a.h": "extern int count, LIMIT;"})


def test_the_suffix_does_not_matter():
    plain = "for (int i = 0; i < a; i++) if (v[i] > b) put(v[i]);"
    assert of_c(plain, "a.c") == of_c(plain, "a.cpp")
    cpp = "for (auto &x : items) std::cout << x;"
    assert of_c(cpp, "a.c") == of_c(cpp, "a.h") == of_c(cpp, "a.cpp")


def test_functions_may_be_reordered_and_moved_to_other_files():
    area = "int area(int w) { return w * SIDE + count; }\n"
    show = 'void show(int w) { count++; printf("%d", area(w)); }\n'
    head = "#define SIDE 4\nint count;\n"
    split = {"a.c": f'#include "z.h"\n{show}', "b.c": area, "z.h": f"{head}int area(int);\n"}
    assert features({"one.c": head + area + show}) == features(split)

    area, show = "def area(w):\n    return w * w\n", "def show(w):\n    print(area(w))\n"
    split = {"a.py": "import z\n" + show.replace("area", "z.area"), "z.py": area}
    assert features({"one.py": area + show}) == features(split)


def test_the_fields_and_methods_of_a_python_class_may_be_renamed():
    text = "class A:\n  {0}: int\n  def {1}(s):\n    s.{2} = s.{0}\n    return s.{1}()\n"
    assert features({"a.py": text.format(*"xyz")}) == features({"a.py": text.format(*"uvw")})


def test_methods_may_be_defined_outside_their_class():
    inside = "class A { int n; public: A(int k) : n(k) {} int twice() { return this->n * 2; } };"
    outside = "class B { int m; public: B(int); int f(); };\n"
    outside += "B::B(int j) { m = j; } int B::f() { return 2 * m; }"
    assert features({"a.cpp": inside}) == features({"a.cpp": outside})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", "int f() { return " + "(" * 3000 + "g(1)" + ")" * 3000 + "; }"),
        ("a.c", "int f(int a) { return " + " + ".join(["a"] * 3000) + "; }"),
        ("a.c", "void f(int a) { " + "if (a) g(); else " * 1000 + "h(); }"),
        ("a.cpp", "void f() { " + "[]() { " * 300 + "g();" + " }();" * 300 + " }"),
        ("a.c", "void f() { " + "a[" * 39 + "0" + "]++" * 39 + "; }"),
        ("a.cpp", "void f() { " + "[]() { " * 15 + "g();" + " }() << 1 << 2 << 3 << 4;" * 15 + "}"),
        ("a.py", "print(" + "[" * 3000 + "]" * 3000 + ")"),
        ("a.py", "a0 = g()\n" + "".join(f"a{i + 1} = a{i} + 1\n" for i in range(2000))),
    ],
    ids=["brackets", "sum", "else if", "lambdas", "increments", "streams", "lists", "temporaries"],
)
def test_any_depth_of_nesting_is_read(name, text):
    assert features({name: text})


VOCABULARY = """( ) { } [ ] ; : , . = += < << * & - ? :: -> ++ @ " ' # a b 1 int struct class def
if else elif for while in range switch case return try catch except with as lambda import enum
operator template #define #if global not é"""
WORDS = st.sampled_from([*VOCABULARY.split(), "\n", "\n    ", "\0"])
PROGRAM_STARTS = {"a.c": "int f() { ", "a.cpp": "struct A { A() ", "a.py": "def f(a):\n    "}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(PROGRAM_STARTS)), st.booleans(), st.lists(WORDS, max_size=25))
def test_any_text_is_read_and_its_statements_lie_in_it(name, started, words):
    text = PROGRAM_STARTS[name] * started + " ".join(words)
    form = normal_form_of({name: text})
    fingerprint_of(form)
    for statement in form.statements:
        assert 1 <= statement.first_line <= statement.last_line <= text.count("\n") + 1
