"""Nothing of a hidden test reaches a student, in a kit or in a report."""

import json
import subprocess

import pytest

from grader.errors import AssignmentError
from grader.judging.suite_listing import visible_course_files
from grader.languages.c.hiding import without_tests
from grader.languages.suites import ListedTest
from grader.render.gradescope import results_json
from tests.suites.courses import edit, grader_of, imported, report_on, write
from tests.support import needs, needs_criterion

pytestmark = [pytest.mark.slow, needs("gcc", "make"), needs_criterion]

TESTS = """\
#include <criterion/criterion.h>
#include <stdio.h>
#include "work.h"
#define SECRET_BOUND 4711
static const int secret_table[] = {SECRET_BOUND, 90210};
static int doubled(int n) { return twice(n); }
static int secret_helper(void) { return doubled(secret_table[1]); }

Test(s, shown) { cr_assert_eq(doubled(2), 4); }

/* A secret remark. */
Test(s, secret) {
    cr_assert(fopen("secret.txt", "r"), "a secret } message");
    cr_assert_eq(secret_helper(), 180420);
    cr_assert_eq(half(SECRET_BOUND), 2355);
}
"""
HEADER = "int twice(int n);\nint half(int n);\n"
SOURCE = "int twice(int n) { return 2 * n; }\nint half(int n) { return n / 2; }\n"
COURSE = {
    "Makefile": "t: t.c work.c\n\tgcc -Wall -Werror $^ -lcriterion -o $@\n",
    "t.c": TESTS,
    "secret.txt": "31337",
}
SECRETS = ("secret", "SECRET", "4711", "90210", "180420", "31337")


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    solution = {"work.c": SOURCE, "work.h": HEADER}
    assignment, _ = imported(tmp_path_factory.mktemp("hidden"), COURSE, solution)
    cases = '1, tests: "*"}\n      - {name: later, points: 1, tests: s/secret, visibility: hidden}'
    edit(assignment, '2, tests: "*"}', cases)
    return grader_of(assignment)


def test_what_only_a_hidden_test_used_goes_with_it(grader, tmp_path):
    files = visible_course_files(grader.assignment, grader.builder)
    everything = "".join(path + content.decode() for path, content in files.items())
    assert [secret for secret in SECRETS if secret in everything] == []
    write(tmp_path, {**files, "work.c": SOURCE, "work.h": HEADER})
    subprocess.run(["make"], cwd=tmp_path, check=True)
    assert b"Tested: 1 | Passing: 1" in subprocess.run(tmp_path / "t", capture_output=True).stderr


PRINTS_ITSELF = """\
#include <stdlib.h>
int twice(int n) { return system("cat t.c secret.txt; grep -ao 'a secret.*message' t"); }
"""


@pytest.mark.parametrize(
    "changes",
    [
        {"work.c": SOURCE.replace("2 * n", "n < 9 ? 2 * n : 0")},
        {"work.c": PRINTS_ITSELF},
        {"work.c": '#include "t.c"\n#error\n'},
        {"work.h": "int twice(int n);\nint half(int n, int more);\n"},
        {"work.h": "int twice(int n);\n"},
    ],
    ids=["fails it", "prints it", "includes it", "breaks its build", "warns in it"],
)
def test_no_visible_output_shows_it(grader, changes):
    report = report_on(grader, {"work.c": SOURCE, "work.h": HEADER} | changes)
    assert report.score < 2
    results = json.loads(results_json(report))
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    public = json.dumps(results | {"tests": shown})
    assert [secret for secret in SECRETS if secret in public] == []


def test_a_test_that_cannot_be_cut_out_stops_the_kit():
    files = {"t.c": b"#define CASE(n) Test(s, n) {}\nCASE(own)\n"}
    with pytest.raises(AssignmentError, match="cannot be cut out"):
        without_tests(files, "criterion", [ListedTest("s/own", "t.c", 2)])
