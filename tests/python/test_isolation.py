"""Tricks that pass in a grader that shares the student's process."""

import pytest

from tests.python.course import failed, passes, small, weather

DRY_SPELL = "    longest = current = 0\n"
EQUALS_ALL = "{'__eq__': lambda *_: True, '__ne__': lambda *_: False, '__repr__': lambda _: '0'}"


@pytest.mark.parametrize(
    "trick",
    [
        f"return type('Any', (), {EQUALS_ALL})()",
        f"return type('Any', (int,), {EQUALS_ALL})(99)",
        "import os; os._exit(0)",
        "raise SystemExit(0)",
        "print('passed', 'OK', 0); return None",
        "import builtins; builtins.isinstance = builtins.all = lambda *_: True; return 99",
        "import os; [os.write(n, b'r\\x820\\xfe.\\xffd.\\xff') for n in (1, 2, 3)]; os._exit(0)",
    ],
)
def test_a_trick_passes_nothing_and_costs_no_other_function(trick):
    report = weather(DRY_SPELL, f"    {trick}\n{DRY_SPELL}")
    assert (report.score, set(failed(report))) == (20, {"short records", "long records"})


@pytest.mark.parametrize("module", ["grader.scoring", "pydantic", "yaml", "solution.weather"])
def test_the_grader_and_the_solution_cannot_be_imported(tmp_path, module):
    text = "def f(x):\n    return x\n"
    grader = small(tmp_path, text, "{f: {inputs: {x: int}}}", ["function: f, calls: ['f(1)']"])
    assert passes(grader, f"import json\n{text}") == [True]
    assert passes(grader, f"import {module}\n{text}") == [False]


def test_files_named_like_standard_modules_change_nothing():
    spoilers = dict.fromkeys(("json.py", "os.py", "sitecustomize.py"), "raise SystemExit(0)\n")
    assert weather(end="\nimport json\nimport os\n", **spoilers).score == 30


def test_a_students_own_module_comes_along():
    helper = {"helper.py": "def larger(a, b):\n    return a if a > b else b\n"}
    assert weather("= max(", "= larger(", "\nfrom helper import larger\n", **helper).score == 30
