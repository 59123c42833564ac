"""`grader new`, run as its user runs it."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from grader.assignment.loader import load_assignment
from grader.assignment.values.calls import typed_calls
from grader.assignment.values.shapes import signatures_of
from grader.assignment.values.wire import encode_values
from grader.feedback.reproducer import Reproducer
from tests.support import needs, run_grader

pytestmark = needs("gcc")
SAMPLES = Path(__file__).parent / "samples"


def new(folder, solution, header=None):
    return run_grader(
        "new", folder, "--solution", solution, *(["--header", header] if header else [])
    )


def new_from_sample(tmp_path, sample):
    done = new(tmp_path / "made", SAMPLES / f"{sample}.c", SAMPLES / f"{sample}.h")
    assert done.returncode == 0, done.stderr
    return done.stdout


def losing_tags(tmp_path, source, *changes):
    text = (SAMPLES / source).read_text()
    for right, wrong in changes:
        assert right in text
        text = text.replace(right, wrong)
    (tmp_path / source).write_text(text)
    run_grader("check", tmp_path / "made", tmp_path / source, "--out", tmp_path / "out")
    tests = json.loads((tmp_path / "out/results.json").read_text())["tests"]
    return {test["tags"][0] for test in tests if test["score"] < test["max_score"]}


def run_reproducer(folder, function):
    """What the reproducer of the function's first example prints with the solution."""
    assignment = load_assignment(folder)
    [case] = [case for case in assignment.spec.cases if case.name == f"{function}: examples"]
    call = typed_calls(case, signatures_of(assignment.spec))[0]
    answer = encode_values(call.signature.outputs.values(), call.pinned.values())
    [program] = Reproducer(assignment).files(call.row, answer, ())
    work = shutil.copytree(folder / "solution", folder.parent / function)
    shutil.copy(folder / assignment.spec.build.headers[0], work)
    (work / program.name).write_text(program.text)
    command = assignment.spec.reproducer_command
    return subprocess.run(command, shell=True, cwd=work, capture_output=True, text=True).stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sample", "mistakes"),
    [
        (
            "numbers",
            {
                "is_leap": ("year % 400 == 0", "0"),
                "print_stairs": ("row <= height", "row < height"),
                "sum_of_two_read": ("+ second", "- second"),
            },
        ),
        (
            "text",
            {
                "copy_reversed": ("*to = '\\0';", ""),
                "is_palindrome": ("if (s[i] != s[n - 1 - i])", "if (s[0] != s[n - 1])"),
            },
        ),
        (
            "arrays",
            {
                "largest": ("int best = a[0]", "int best = 0"),
                "push": ("*size < capacity", "*size <= capacity"),
                "transpose": ("out[j][i] = m[i][j]", "out[j][i] = m[0][j]"),
            },
        ),
        (
            "records",
            {
                "book_free": ("free(book->title);", ""),
                "list_remove": ("free(head);\n        return rest;", "return rest;"),
            },
        ),
        ("containers", {"stack_destroy": ("free((*stack)->words);", "")}),
    ],
)
def test_a_mistake_costs_the_points_of_its_own_function(tmp_path, sample, mistakes):
    said = new_from_sample(tmp_path, sample)
    assert "TODO" not in said
    assert "your solution" not in said
    assert losing_tags(tmp_path, f"{sample}.c", *mistakes.values()) == set(mistakes)
    if sample == "numbers":
        # Beyond these, the solution overflows, is slow, or never ends.
        functions = load_assignment(tmp_path / "made").spec.functions
        factorial, fib, collatz = (
            functions[name].inputs["n"] for name in ("factorial", "fib", "collatz_steps")
        )
        assert (int(factorial.max), int(fib.max) < 26, int(collatz.min)) == (12, True, 1)
    if sample == "text":
        shown, expected = run_reproducer(tmp_path / "made", "repeat").splitlines()
        assert expected == f"expected {shown}"


@pytest.mark.slow
def test_what_cannot_be_worked_out_is_named_and_the_rest_validates(tmp_path):
    said = new_from_sample(tmp_path, "awkward")
    folder = tmp_path / "made"
    for function, reason in {
        "apply": "function pointer",
        "sum_all": "varying number",
        "as_number": "union",
        "roll": "chance",
        "never_written": "does not define it",
        "always_crashes": "crashed",
    }.items():
        [line] = [line for line in said.splitlines() if line.startswith(f"  {function}: ")]
        assert reason in line
        assert f"TODO({function})" in (folder / "driver.c").read_text()
        assert f"TODO({function})" in (folder / "assignment.yaml").read_text()
    assert "is_the_secret: an empty stub passes" in said
    # `share` aborts on a tenth of its inputs, which the table counts as dropped.
    assert re.search(r"(?m)^share +2/2 +\d+/\d+ +[1-9]\d* ", said)
    assert run_grader("validate", folder).returncode == 0
    strict = ["gcc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "starter/awkward.c"]
    assert subprocess.run(strict, cwd=folder).returncode == 0


@pytest.mark.slow
def test_without_a_header_the_program_is_run_on_inputs_of_its_own_form(tmp_path):
    assert new(tmp_path / "made", SAMPLES / "mean.c").returncode == 0
    for run in load_assignment(tmp_path / "made").spec.cases[0].runs:
        count, *marks = run.stdin.split()
        assert int(count) == len(marks)
        assert run.expect.startswith(f"{count} marks")
    assert losing_tags(tmp_path, "mean.c", ("(double)sum / count", "1.0 * (sum / count)")) == {
        "program"
    }


@pytest.mark.slow
@needs("g++")
def test_a_cpp_program_gets_its_arguments_and_its_file(tmp_path):
    assert new(tmp_path / "made", SAMPLES / "roster.cpp").returncode == 0
    for run in load_assignment(tmp_path / "made").spec.cases[0].runs:
        assert run.args[0].isdigit()
        assert run.expect.count(" join\n") == run.files["roster.txt"].count("\n") > 0


@pytest.mark.parametrize(
    ("solution", "header", "message"),
    [
        ("int f(int x) { return x }", "int f(int);", "does not compile"),
        ("int f(int x) { return x; }", "int f(int) oops", "does not compile on its own"),
        ("int f(int x) { return x; }", "#define N 3", "declares no function"),
        ("int f(int x) { return x; }", "int g(int);", "g: the solution does not define it"),
        ("int f(int x) { return x; }", None, "add --header"),
    ],
)
def test_a_refusal_says_why_and_leaves_nothing(tmp_path, solution, header, message):
    (tmp_path / "a.c").write_text(solution)
    (tmp_path / "a.h").write_text(header or "")
    done = new(tmp_path / "made", tmp_path / "a.c", header and tmp_path / "a.h")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("name", ["assignment.yaml", "driver.c"])
def test_nothing_is_overwritten(tmp_path, name):
    (tmp_path / "a.c").write_text("int f(int x) { return x; }")
    (tmp_path / "a.h").write_text("int f(int);")
    (tmp_path / name).write_text("mine")
    done = new(tmp_path, tmp_path / "a.c", tmp_path / "a.h")
    assert (done.returncode, "never overwritten" in done.stderr) == (2, True)
    assert {path.name for path in tmp_path.iterdir()} == {"a.c", "a.h", name}
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.slow
def test_an_enum_that_is_left_unwritten_is_not_compared(tmp_path):
    (tmp_path / "day.h").write_text(
        "typedef enum { MONDAY = 1, TUESDAY } day;\nint day_after(day today, day *out);\n"
    )
    (tmp_path / "day.c").write_text(
        '#include "day.h"\nint day_after(day today, day *out) {\n'
        "    if (today == TUESDAY) return 0;\n    *out = TUESDAY;\n    return 1;\n}\n"
    )
    done = new(tmp_path / "made", tmp_path / "day.c", tmp_path / "day.h")
    assert done.returncode == 0, done.stderr
    [examples] = [c for c in load_assignment(tmp_path / "made").spec.cases if c.calls]
    assert [set(call.expect) for call in examples.calls] == [{"result", "out"}, {"result"}]
    right = (tmp_path / "day.c").read_text()
    for student, status in (
        (right.replace("    if (today", "    *out = MONDAY;\n    if (today"), 0),
        (right.replace("*out = TUESDAY;", ""), 1),
    ):
        (tmp_path / "day.c").write_text(student)
        assert run_grader("check", tmp_path / "made", tmp_path / "day.c").returncode == status
