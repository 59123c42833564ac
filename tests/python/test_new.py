"""`grader new --solution` on Python."""

import pytest

from tests.python.course import SOLUTION, WEATHER, grader_of, report_on, write
from tests.support import run_grader

pytestmark = pytest.mark.slow

SEARCH = """\
def search(x, seq):
    for at, each in enumerate(seq):
        if x <= each:
            return at
    return len(seq)
"""
CALLS = ("search(5, (1, 5, 10))", "search(0, (-3, 2, 4, 9))", "search(42, (1, 2, 3))")
LARGER = "a = int(input('First: '))\nb = int(input('Second: '))\nprint('Larger:', max(a, b))\n"


def new(folder, solution, *options):
    write(folder, {"work.py": solution})
    arguments = ("hw", "--solution", "work.py", "--sandbox", "process", *options)
    return run_grader("new", *arguments, cwd=folder)


def share(folder, text):
    grader = grader_of(folder / "hw")
    return report_on(grader, {"work.py": text}).score / grader.assignment.spec.points


def test_hints_and_doctests_give_cases_that_catch_the_examples_mistakes(tmp_path):
    done = new(tmp_path, SOLUTION)
    assert done.returncode == 0, done.stderr
    for path in WEATHER.glob("submissions/*/weather.py"):
        assert (share(tmp_path, path.read_text()) == 1) == (path.parent.name == "debug-prints")
    assert share(tmp_path, SOLUTION.replace("pop(0)", "pop()")) < 1
    assert share(tmp_path, (tmp_path / "hw/starter/work.py").read_text()) == 0
    parts = grader_of(tmp_path / "hw").assignment.spec.parts
    assert [part.name for part in parts] == ["median", "longest_dry_spell", "MovingAverage"]


def test_without_hints_it_says_what_it_needs(tmp_path):
    done = new(tmp_path, SEARCH)
    assert done.returncode == 2
    assert "--samples" in done.stderr
    assert not (tmp_path / "hw").exists()


def test_sample_calls_teach_that_a_list_is_sorted(tmp_path):
    write(tmp_path, {f"samples/{number}.in": call for number, call in enumerate(CALLS)})
    done = new(tmp_path, SEARCH, "--samples", "samples")
    assert done.returncode == 0, done.stderr
    assert share(tmp_path, "from bisect import *\nsearch = lambda x, s: bisect_left(s, x)\n") == 1
    assert share(tmp_path, SEARCH.replace("<=", "<")) < 1


def test_a_program_is_told_from_a_library(tmp_path):
    done = new(tmp_path, LARGER)
    assert done.returncode == 0, done.stderr
    assert share(tmp_path, LARGER) == 1
    assert 0.5 < share(tmp_path, LARGER.replace("Larger", "Largest")) < 1
    assert share(tmp_path, LARGER.replace("max(a, b)", "a")) < 0.5


def test_a_member_that_no_sample_repeats_gets_no_ties(tmp_path):
    """The solution merely happens to put equal weights in some order."""
    parcels = [("air", 40), ("sea", 12), ("air", 25), ("sea", 13), ("air", 31), ("air", 11)]
    samples = {f"samples/{n}.in": f"heaviest_first({parcels[n:]})" for n in (0, 1, 2, 3, 5)}
    write(tmp_path, samples)
    solution = (
        "def heaviest_first(parcels):\n    return sorted(parcels, key=lambda p: p[1])[::-1]\n"
    )
    assert new(tmp_path, solution, "--samples", "samples").returncode == 0
    assert 'distinct_by: "1"' in (tmp_path / "hw/assignment.yaml").read_text()
    assert share(tmp_path, solution.replace("p[1])[::-1]", "-p[1])")) == 1
    assert share(tmp_path, solution.replace("[::-1]", "")) < 1
