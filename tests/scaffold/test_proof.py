"""The table that `new` and `validate` open with."""

import pytest

from grader.author_tools.proof.measure import measure
from grader.author_tools.proof.table import closing_line, table_lines
from tests.programs.course import C, grader_for, program
from tests.support import needs

pytestmark = needs("gcc")
TOP = (
    C + "submission: {files: [main.c]}\nreference: {solution: [main.c]}\nstarter: starter\n"
    "limits: {call_cpu_seconds: 0.2}\n"
)
SIGN = program(
    'int n; scanf("%d", &n);\nif (n < 0)\n    puts("negative");\nelse\n    printf("%d\\n", n > 0);'
)


def rows_for(folder, solution, inputs, keys="", starter="", files=None, top=""):
    runs = ", ".join(f'{{stdin: "{text}"}}' for text in inputs)
    files = {"main.c": solution, "starter/main.c": program(starter), **(files or {})}
    return measure(grader_for(folder, {"runs": f"runs: [{runs}], {keys}"}, files, TOP + top))


def test_more_inputs_reach_more_lines_and_catch_more_mutants(tmp_path):
    [few] = rows_for(tmp_path / "few", SIGN, ["5", "0"])
    [many] = rows_for(tmp_path / "many", SIGN, ["5", "0", "1", "-1"])
    assert (few.unreached, many.unreached) == ((("main.c", 6),), ())
    assert few.mutants[0] < many.mutants[0]
    assert "Not reached in main.c: line 6." in table_lines([few])
    assert closing_line(0, [many]) == "All checks passed."


@pytest.mark.parametrize(
    ("inputs", "starter", "gap"),
    [
        (["5", "7"], "", "a constant"),
        (["0", "1"], "", "a copy of the input"),
        (["-5"], 'puts("negative");', "an empty stub"),
    ],
)
def test_cases_that_an_impostor_passes_are_a_gap(tmp_path, inputs, starter, gap):
    rows = rows_for(tmp_path, SIGN, inputs, starter=starter)
    assert f"GAP  program: {gap} passes" in table_lines(rows)[-1]
    assert "All checks passed" not in closing_line(0, rows)


def test_a_checker_decides_what_is_caught_and_a_review_is_no_pass(tmp_path):
    """It takes any number, and raises on the starter's empty output."""
    checker = "def number(given, right, actual):\n    return actual.stdout.split()[0].isdigit()\n"
    options = ("checker: number", "", {"checkers.py": checker}, "checkers: checkers.py\n")
    [lenient] = rows_for(tmp_path / "lenient", SIGN, ["5", "0"], *options)
    [exact] = rows_for(tmp_path / "exact", SIGN, ["5", "0"])
    assert lenient.gap is None
    assert lenient.mutants[0] < exact.mutants[0]


def test_a_guessed_range_is_named_in_the_closing_line(tmp_path):
    rows = rows_for(tmp_path, SIGN, ["5", "0", "-1"], "guessed: true")
    assert "on guessed ranges" in closing_line(0, rows)
