"""One CMake course with each kind of case that it can have, in every sandbox and both bundles."""

import json

import pytest

from grader.assignment.loader import load_assignment
from grader.bundle.gradescope import gradescope_bundle
from grader.bundle.kit import student_kit
from grader.records.outcome import Verdict
from tests.bundle.test_course import run_harness
from tests.sandboxes import BACK_ENDS, sandbox_or_skip
from tests.suites.courses import grader_of, report_on, write
from tests.support import host_sandbox, needs

pytestmark = [pytest.mark.slow, needs("gcc", "make", "cmake")]

FILES = {
    "course/CMakeLists.txt": """\
cmake_minimum_required(VERSION 3.13)
project(scale C)
add_library(scale STATIC src/scale.c)
target_compile_definitions(scale PRIVATE FACTOR=3)
add_executable(calc calc.c)
target_link_libraries(calc scale)
add_executable(unit unit.c)
target_link_libraries(unit scale cmocka)
""",
    "course/calc.c": "#include <stdio.h>\nint scale(int);\nint main(void) {\n"
    'int n;\nprintf("Number: ");\nfflush(stdout);\n'
    'return scanf("%d", &n) != 1 || printf("%d\\n", scale(n)) < 0;\n}\n',
    "course/unit.c": """\
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
int scale(int);
static void small(void **state) { assert_int_equal(scale(2), 6); }
static void negative(void **state) { assert_int_equal(scale(-2), -6); }
static void large(void **state) { assert_int_equal(scale(90210), 270630); }
int main(void) {
    const struct CMUnitTest all[] = {
        cmocka_unit_test(small), cmocka_unit_test(negative), cmocka_unit_test(large),
    };
    return cmocka_run_group_tests(all, NULL, NULL);
}
""",
    "solution/scale.c": "int scale(int n) { int product = n * FACTOR; return product; }\n",
    "answers/five.in": "5\n",
    "answers/five.out": "Number: 15\n",
    "answers/minus.in": "-5\n",
    "answers/minus.out": "Number: -15\n",
    "checkers.py": "def triple(given, expected, actual):\n"
    "    return actual.stdout.split()[-1:] == [str(3 * int(given.stdin)).encode()]\n",
    "assignment.yaml": """\
format: 1
name: scale
title: Scaling
points: 11
submission: {files: [src/scale.c]}
course_files: course
build:
  c: {compiler: gcc}
  project: {tool: cmake, program: build/calc}
  packages: [cmake, libcmocka-dev]
suite: {framework: cmocka, files: [build/unit]}
reference: {solution: [solution/scale.c]}
checkers: checkers.py
limits: {idle_seconds: 1}
parts:
  - name: All
    points: 11
    answer_files: [answers]
    cases:
      - {name: shown, points: 2, tests: "*"}
      - {name: kept, points: 1, tests: large, visibility: hidden}
      - {name: no leaks, points: 1, tests: "*", memory: true}
      - {name: checked, points: 1, runs: [{stdin: "7"}], checker: triple}
      - {name: asks, points: 1, dialogue: [{expect: "Number:"}, {send: "4"}, {expect: "12"}, exit]}
      - {name: asks again, points: 1, dialogue: [{send: "-4"}, {expect: "-12"}]}
      - {name: no loop, points: 1, rule: {forbids: loop}}
      - {name: no goto, points: 1, rule: {forbids: goto}}
""",
}
# It leaks, loops, and gives 0 for a negative number.
STUDENT = """\
#include <stdlib.h>
int scale(int n) {
    int *sum = calloc(1, sizeof *sum);
    while (n-- > 0) *sum += FACTOR;
    return *sum;
}
"""
FAILURES = {
    "negative": Verdict.WRONG_ANSWER,
    "answers/minus": Verdict.WRONG_ANSWER,
    "asks again": Verdict.WRONG_ANSWER,
    "no leaks": Verdict.LEAKED,
    "no loop": Verdict.RULE_BROKEN,
}


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return write(tmp_path_factory.mktemp("scale"), FILES)


def failures_in(results):
    tests = json.loads(results.read_text())["tests"]
    assert len(tests) >= 10
    return sorted(test["extra_data"]["verdict"] for test in tests if test["status"] == "failed")


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_each_sandbox_gives_the_same_verdicts(assignment, back_end):
    report = report_on(grader_of(assignment, sandbox_or_skip(back_end)), {"scale.c": STUDENT})
    outcomes = [case.outcome for case in report.cases]
    assert {each.name: each.verdict for each in outcomes if each.verdict.failed} == FAILURES
    assert (report.score, report.max_score) == (6, 11)


def test_the_gradescope_zip_gives_them_too(assignment, tmp_path):
    bundle = gradescope_bundle(load_assignment(assignment))
    assert {b"cmake", b"libcmocka-dev"} <= set(bundle["install-tools.sh"].split())
    write(tmp_path / "source", bundle)
    write(tmp_path, {"submission/hw/src/scale.c": STUDENT})
    for step in ("prepare", "grade"):
        done = run_harness(tmp_path / "source/harness", "grader.bundle.autograder", step, tmp_path)
        assert done.returncode == 0, done.stderr
    results = tmp_path / "results/results.json"
    assert failures_in(results) == sorted(verdict.value for verdict in FAILURES.values())
    assert json.loads(results.read_text())["score"] == 6


def test_the_kit_gives_them_without_the_hidden_test(assignment, tmp_path):
    kit = student_kit(load_assignment(assignment), host_sandbox())
    own = b"\n".join(data for name, data in kit.files.items() if "/harness/" not in name)
    assert [secret for secret in (b"90210", b"270630", b"(large)") if secret in own] == []

    folder = write(tmp_path / "kit", {**kit.files, "src/scale.c": STUDENT})
    check = ("grader", "check", "../assignment", folder, "--sandbox", "process", "--out", tmp_path)
    done = run_harness(folder / ".grader/harness", *check)
    assert done.returncode == 1, done.stdout + done.stderr
    results = tmp_path / "results.json"
    assert failures_in(results) == sorted(verdict.value for verdict in FAILURES.values())
    assert json.loads(results.read_text())["score"] == 5
