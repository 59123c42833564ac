"""Mutants of a small solution, graded by the real engine."""

from contextlib import closing

import pytest

from grader.answers.solution import model_solution
from grader.assignment.loader import built_in_names, load_assignment
from grader.author_tools.mutation.harmless import harmless_changes
from grader.cli.mutant_report import report_mutants
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.languages.registry import language_for
from grader.sandbox.choose import choose_sandbox
from tests.support import needs

pytestmark = needs("gcc")
FILES = {
    "assignment.yaml": """
format: 1
name: cap
title: Cap
points: 2
submission: {files: [cap.c]}
build: {c: {compiler: gcc, flags: [-Wall, -Wextra, -Werror]}, driver: driver.c}
reference: {solution: [cap.c]}
functions: {cap: {inputs: {x: int, spare: int}, outputs: {result: int}}}
parts:
  - name: cap
    points: 2
    cases:
      - {name: for nothing, points: 0, function: cap, calls: [[8, 1]]}
      - {name: low, points: 1, function: cap, calls: [[3, 1]]}
      - {name: high, points: 1, visibility: hidden, function: cap, calls: [[50, 1]]}
""",
    "driver.c": """#include "grader.h"
int cap(int, int);
GRADER_FUNCTION(cap) { int x = grader_int(); grader_put_int(cap(x, grader_int())); }
""",
    "cap.c": """int cap(int x, int spare) {
    (void)spare;
    _Bool fits[1];
    (void)fits;
    if (x > 9) return 20;
    return x;
}
""",
}


@pytest.fixture
def grader_of(tmp_path):
    with closing(choose_sandbox("auto", allow_unprotected=True)) as sandbox:

        def make(files):
            for name, text in files.items():
                (tmp_path / name).write_text(text)
            return Grader(load_assignment(tmp_path), sandbox)

        yield make


def test_each_mutant_is_counted_where_it_belongs_and_remembered(grader_of, capsys):
    grader = grader_of(FILES)
    assert report_mutants(grader, 2) == 2
    printed = capsys.readouterr().out
    hidden, survivors = printed.split("These survive all cases")
    assert "cap.c:5\n    - if (x > 9) return 20;\n    + if (0) return 20;" in hidden
    assert "+ if (x > 9) return 21;" in hidden
    assert "+ if (x >= 9) return 20;\n    + if (x > 10) return 20;" in survivors
    # Dropping `(void)spare` only warns, so it builds, and to the same code.
    for count, status in [
        (0, "set aside: did not build"),
        (3, "set aside: compiled to the same code as the solution"),
        (2, "set aside: compiled to the same code as another mutant"),
        (2, "caught by a visible case"),
        (3, "caught only by a hidden case"),
    ]:
        assert f" {count}  {status}\n" in survivors

    grader.examine = grader.object_digest = None
    assert report_mutants(grader, 1) == 2
    assert capsys.readouterr().out == printed


HARMLESS_FORMAT_1 = """\
format: 1
changes:
  - {function: cap, was: if (x > 9) return 20;, becomes: if (x >= 9)  return 20;, why: Never 9.}
  - {function: cap, was: if (x > 9) return 20;, becomes: if (0) return 20;, why: It is caught.}
"""


def test_a_marked_survivor_is_set_aside_and_a_needless_mark_is_named(grader_of, capsys):
    assert report_mutants(grader_of(FILES | {"harmless.yaml": HARMLESS_FORMAT_1}), 2) == 1
    printed = capsys.readouterr().out
    assert "x >= 9" not in printed
    assert " 1  set aside: survived, and are marked" in printed
    assert " 3  caught only by a hidden case" in printed
    assert "No survivor is `if (0) return 20;`" in printed


def test_a_solution_that_fails_its_own_cases_is_refused(grader_of):
    spec = FILES["assignment.yaml"].replace("solution: [cap.c]", "solution: [cap.c], python: r.py")
    grader = grader_of(FILES | {"assignment.yaml": spec, "r.py": "def cap(x, spare): return -1"})
    with pytest.raises(AssignmentError, match="does not pass its own cases"):
        report_mutants(grader, 1)


@pytest.mark.parametrize("name", built_in_names())
def test_each_mark_of_a_built_in_is_one_of_its_mutants(name):
    assignment = load_assignment(name)
    [(file, text)] = model_solution(assignment).sources.items()
    mutants = list(language_for(assignment.spec).mutants(file, text, spare_main=False))
    marks = harmless_changes(assignment.folder)
    assert marks
    assert [m for m in marks if not any(m.describes(each, m.function) for each in mutants)] == []
