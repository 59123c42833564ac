"""The poker assignment, its modules, and the calls of its cases."""

import shutil
from functools import cache
from random import Random

from grader.assignment.loader import load_assignment
from grader.assignment.modules import Modules
from grader.assignment.values.calls import typed_calls
from grader.assignment.values.shapes import signatures_of
from grader.authoring import Alike
from tests.support import EXAMPLES, ROOT

ASSIGNMENT = load_assignment("poker")
SPEC = ASSIGNMENT.spec
MODULES = Modules(ASSIGNMENT)
MODEL = ROOT / "reference" / "poker.c"
STARTER = ROOT / "cases" / "poker" / "starter"
POKER_EXAMPLES = EXAMPLES / "poker"
CARDS = SPEC.types["card"].values
HANDS_BY_CATEGORY = {
    "High Card": 1_302_540,
    "Pair": 1_098_240,
    "Two Pair": 123_552,
    "Three of a Kind": 54_912,
    "Straight": 10_200,
    "Flush": 5_108,
    "Full House": 3_744,
    "Four of a Kind": 624,
    "Straight Flush": 40,
}


def reference(name):
    return MODULES.function("reference", name)


def cases_of(function):
    return [case for case in SPEC.cases if case.function == function and not case.memory]


def generated(case, seed=1):
    if case.generate is None:
        return []
    generator = MODULES.function("generators", case.generate.generator)
    return list(generator(Random(seed), **case.generate.options))


def inputs_in(block, function):
    """The calls of an Alike block, each as a tuple of hands."""
    count = len(SPEC.functions[function].inputs)
    for start in range(0, len(block.rows), 5 * count):
        cards = [CARDS[number] for number in block.rows[start : start + 5 * count]]
        yield tuple(cards[5 * n : 5 * n + 5] for n in range(count))


@cache
def _sample_calls(name):
    [case] = [case for case in SPEC.cases if case.name == name]
    calls = [(call.signature.name, call.inputs) for call in typed_calls(case, signatures_of(SPEC))]
    for item in generated(case):
        inputs = next(inputs_in(item, case.function)) if isinstance(item, Alike) else item
        calls.append((case.function, inputs))
    return calls


def sample_calls(case):
    """(entry, inputs) for the typed and the generated calls, with one call of each block."""
    return _sample_calls(case.name)


def copy_of_starter(folder, poker_c=None):
    shutil.copytree(STARTER, folder)
    if poker_c is not None:
        shutil.copy(poker_c, folder / "poker.c")
    return folder
