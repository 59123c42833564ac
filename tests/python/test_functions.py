"""What counts as the same answer from a Python function."""

import pytest

from grader.records.outcome import Verdict
from tests.python.course import failed, passes, small, weather

FUNCTION = "{f: {inputs: {x: any}}}"


def returning(expression):
    return f"import collections\n\n\ndef f(x):\n    return {expression}\n"


@pytest.mark.parametrize(
    ("right", "same", "different"),
    [
        ("10**5000", ["10**5000"], ["10**5000 + 1", "float('inf')"]),
        ("0.3", ["0.1 + 0.2"], ["0.31", "'0.3'", "float('nan')"]),
        ("2", ["2.0"], ["'2'", "[2]", "None"]),
        ("[1, (2, 3)]", ["[1, (2, 3)]"], ["(1, (2, 3))", "[1, [2, 3]]", "[(2, 3), 1]"]),
        ("{'a': 1, 'b': 2}", ["{'b': 2, 'a': 1}", "collections.Counter('abb')"], ["{'a': 1}"]),
        ("{1, 'é', None}", ["{None, 'é', 1}"], ["[1, 'é', None]", "{1, 'e', None}"]),
        ("None", ["None"], ["0", "''", "False", "'None'"]),
        ("b'\\xff'", ["bytes([255])"], ["'\\xff'"]),
    ],
)
def test_values_are_compared_as_python_would(tmp_path, right, same, different):
    grader = small(tmp_path, returning(right), FUNCTION, ["function: f, calls: ['f(0)']"])
    verdicts = [passes(grader, returning(each))[0] for each in (*same, *different)]
    assert verdicts == [True] * len(same) + [False] * len(different)


def test_an_exception_is_an_answer(tmp_path):
    def raising(name):
        return f"class Own(ValueError): pass\n\n\ndef f(x):\n    raise {name}('any words')\n"

    case = "function: f, throws: [ValueError], calls: ['f(0)']"
    grader = small(tmp_path, raising("ValueError"), FUNCTION, [case])
    tried = (raising("ValueError"), raising("Own"), raising("KeyError"), returning("None"))
    assert [passes(grader, text)[0] for text in tried] == [True, True, False, False]


@pytest.mark.parametrize(("key", "is_allowed"), [("", False), (", may_change: [x]", True)])
def test_a_change_to_an_argument_counts_unless_it_is_allowed(tmp_path, key, is_allowed):
    functions = "{f: {inputs: {x: {type: list, of: int}}" + key + "}}"
    grader = small(tmp_path, returning("max(x)"), functions, ["function: f, calls: ['f([2, 1])']"])
    assert passes(grader, returning("x.sort() or x[-1]")) == [is_allowed]


def test_printed_text_is_judged_where_it_is_an_output(tmp_path):
    functions = "{f: {inputs: {x: int}, outputs: {printed: str}}}"
    grader = small(tmp_path, returning("print(x)"), functions, ["function: f, calls: ['f(7)']"])
    assert passes(grader, returning("print(f'{x}')")) == [True]
    assert passes(grader, returning("x")) == [False]


def test_hash_order_and_random_numbers_repeat(tmp_path):
    text = "import random\n" + returning("[*set('abcdefgh')], random.Random().random()")
    grader = small(tmp_path, text, FUNCTION, ["function: f, calls: ['f(0)', 'f(1)']"])
    assert passes(grader, text) == [True]


def test_a_hang_costs_only_its_function(tmp_path):
    text = "def f(x):\n    return x\n\n\ndef g(x):\n    return x\n"
    cases = [f"function: {name}, calls: ['{name}(1)']" for name in "fg"]
    functions = "{f: {inputs: {x: int}}, g: {inputs: {x: int}}}"
    grader = small(tmp_path, text, functions, cases, "limits: {call_cpu_seconds: 0.2}")
    assert passes(grader, text.replace("return x", "while True: pass", 1)) == [False, True]


def test_a_missing_function_costs_only_its_own_cases():
    report = weather("def longest_dry_spell", "def longest_dryspell")
    assert report.score == 20
    assert {case.verdict for case in failed(report).values()} == {Verdict.MISSING}


def test_state_that_objects_share_is_found():
    report = weather("self._readings: list[int] = []", "self._readings = ALL", "\nALL = []\n")
    assert set(failed(report)) == {"two objects share nothing"}


def test_debug_prints_cost_nothing():
    noise = '    print("x" * 100_000)\n    import sys; print(1, file=sys.stderr)\n    longest = cur'
    assert weather("    longest = cur", noise, "\nprint(median([1]))\n").score == 30


def test_a_banned_module_costs_the_function_that_uses_it():
    use = "    import statistics\n    return statistics.median(readings)\n    ordered = sorted"
    report = weather("    ordered = sorted", use)
    assert (report.score, {each.verdict for each in failed(report).values()}) == (
        20,
        {Verdict.BANNED},
    )
