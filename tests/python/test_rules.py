"""Rules about the structure of Python."""

import pytest

from grader.assignment.rule_spec import SourceRule
from grader.languages.python.language import LANGUAGE

SORTS = {"forbids": "call", "names": ["sorted", "sort"]}
IMPORTS = {"forbids": "import", "names": ["math"]}


@pytest.mark.parametrize(
    ("rule", "text", "is_met"),
    [
        (SORTS, "def f(x): return sorted(x)", False),
        (SORTS, "def f(x): x.sort()", False),
        (SORTS, "order = sorted\ndef f(x): return order(x)", False),
        (SORTS, "def f(x):\n    # sorted(x)\n    return 'sorted(x)'", True),
        (SORTS, "def f(x):\n    sorted = []\n    return sorted", True),
        (SORTS, "def sort(x): return x\ndef f(x): return sort(x)", True),
        (SORTS, "def f(x): return eval('sor' + 'ted')(x)", None),
        (IMPORTS, "import math as m", False),
        (IMPORTS, "def f():\n    from math import sqrt", False),
        (IMPORTS, "import cmath", True),
        ({"requires": "import", "names": ["math"]}, "import os", False),
        ({"forbids": "loop"}, "def f(x): return [y for y in x]", False),
        ({"forbids": "loop", "within": "f"}, "def f(): pass\ndef g():\n    while 1: pass", True),
        ({"forbids": "loop", "within": "f"}, "def f(): g()\ndef g():\n    while 1: pass", False),
        ({"requires": "recursion"}, "def f(n): return g(n)\ndef g(n): return f(n)", True),
        ({"requires": "recursion"}, "class T:\n    def f(self): return self.f()", True),
        ({"requires": "recursion"}, "def f(n): return n\nf(1)", False),
    ],
)
def test_a_rule_is_answered_from_the_syntax_tree(rule, text, is_met):
    result = LANGUAGE.check_rule(SourceRule.model_validate(rule), {"work.py": f"{text}\n"})
    assert result.met is is_met
