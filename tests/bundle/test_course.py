"""A course's own Makefile, suite, supplied object and answer files, in both kinds of bundle."""

import json
import subprocess
import sys

import pytest

from grader.assignment.loader import load_assignment
from grader.bundle.gradescope import gradescope_bundle
from grader.bundle.kit import student_kit
from grader.errors import AssignmentError
from tests.support import host_sandbox, needs, needs_criterion

pytestmark = [pytest.mark.slow, needs("gcc", "make"), needs_criterion]

SOLUTION = "int base(void);\nint scale(int n) { int factor = base(); return n * factor; }\n"
WRONG = "int scale(int n) { return n < 100 ? 3 * n : 0; }\n"
FILES = {
    "solution/scale.c": SOLUTION,
    "starter/scale.c": "int scale(int n) { (void)n; return 0; }\n",
    "course/Makefile": "all: check calc\n"
    "check: check.o scale.o lib/base.o\n\t$(CC) -o $@ $^ -lcriterion\n"
    "calc: calc.o scale.o lib/base.o\n",
    "course/calc.c": "#include <stdio.h>\nint scale(int);\n"
    'int main(void) { int n; scanf("%d", &n); printf("%d\\n", scale(n)); }\n',
    "course/check.c": "#include <criterion/criterion.h>\nint scale(int);\n"
    "Test(scale, small) { cr_assert_eq(scale(2), 6); }\n"
    "Test(scale, large) { cr_assert_eq(scale(90210), 270630); }\n",
    "answers/shown.in": "5\n",
    "answers/shown.out": "15\n",
    "answers/kept.in": "31337\n",
    "answers/kept.out": "94011\n",
    "assignment.yaml": """\
format: 1
name: scale
title: Scaling
points: 15
submission: {files: [scale.c]}
starter: starter
course_files: course
build: {c: {compiler: gcc}, project: {tool: make, program: calc}, packages: [libcriterion-dev]}
suite: {framework: criterion, files: [check], sanitizers: false}
reference: {solution: [solution/scale.c]}
parts:
  - name: All
    points: 15
    cases:
      - {name: small, points: 1, tests: "*small"}
      - {name: large, points: 2, tests: "*large", visibility: hidden}
      - name: shown
        points: 4
        runs: [{stdin_file: answers/shown.in, stdout_file: answers/shown.out}]
      - name: kept
        points: 8
        visibility: hidden
        runs: [{stdin_file: answers/kept.in, stdout_file: answers/kept.out}]
""",
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def compiled(text, folder):
    command = ["gcc", "-c", "-fPIC", "-x", "c", "-", "-o", folder / "out.o"]
    subprocess.run(command, input=text.encode(), check=True)
    return (folder / "out.o").read_bytes()


def run_harness(harness, *arguments):
    """The bundle's own copy of the package, which lacks what only staff run."""
    command = [sys.executable, "-B", "-m", *map(str, arguments)]
    return subprocess.run(command, cwd=harness, capture_output=True, text=True)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    supplied = compiled("int base(void) { return 3; }", tmp_path_factory.mktemp("object"))
    return FILES | {"course/lib/base.o": supplied}


def test_the_gradescope_zip_grades_every_case(files, tmp_path):
    write(tmp_path / "source", gradescope_bundle(load_assignment(write(tmp_path / "a", files))))
    write(tmp_path, {"submission/scale.c": WRONG})
    for step in ("prepare", "grade"):
        done = run_harness(tmp_path / "source/harness", "grader.bundle.autograder", step, tmp_path)
        assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert (results["score"], results["extra_data"]["status"]) == (5, "graded")


def test_the_kit_grades_the_visible_cases_and_holds_no_hidden_one(files, tmp_path):
    kit = student_kit(load_assignment(write(tmp_path / "a", files)), host_sandbox())
    assert (kit.cases, kit.unsearched) == (2, ["lib/base.o"])
    own = b"\n".join(data for name, data in kit.files.items() if "/harness/" not in name)
    assert [secret for secret in (b"90210", b"31337", b"94011", b"factor") if secret in own] == []

    folder = write(tmp_path / "kit", {**kit.files, "scale.c": WRONG})
    subprocess.run(["make"], cwd=folder, check=True)
    check = ("grader", "check", "../assignment", folder, "--sandbox", "process", "--out", tmp_path)
    done = run_harness(folder / ".grader/harness", *check)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads((tmp_path / "results.json").read_text())["score"] == 5


def test_a_built_solution_among_the_courses_files_stops_the_kit(files, tmp_path):
    left_over = {"course/old/scale.o": compiled(SOLUTION, tmp_path)}
    assignment = load_assignment(write(tmp_path / "a", files | left_over))
    with pytest.raises(AssignmentError, match=r"old/scale\.o is compiled code"):
        student_kit(assignment, host_sandbox())
