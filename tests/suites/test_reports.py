"""Runners without an adapter, which are read through their TAP or JUnit report."""

import pytest

from grader.languages.suite_reports import read_junit, read_tap
from grader.records.outcome import Verdict
from tests.suites.courses import grader_of, imported, report_on, write
from tests.support import needs

PASSED, WRONG = Verdict.PASSED, Verdict.WRONG_ANSWER
RIGHT = "int twice(int n) { return 2 * n; }\n"
TAP = """\
#include <stdio.h>
int twice(int);
int main(void) {
    puts("1..3");
    for (int n = 1; n <= 3; n++) {
        int got = twice(n);
        printf(got == 2 * n ? "ok %d - gave %d\\n" : "not ok %d - gave %d\\n", n, got);
    }
}
"""
JUNIT = {
    "course/Makefile": "calc: calc.c work.c\n",
    "course/calc.c": "#include <stdio.h>\nint twice(int);\n"
    'int main(int argc, char **argv) { printf("%d", twice(argc)); }\n',
    "course/run.sh": """\
try() { [ "$2" = "$3" ] || failure="<failure message='got $2'/>"
    echo "<testcase classname='calc' name='$1'>$failure</testcase>"; failure=; }
{ echo '<testsuite>'; try one "$(./calc)" 2; try two "$(./calc x)" 4; echo '</testsuite>'; } >r.xml
""",
    "work.c": RIGHT,
    "assignment.yaml": """\
format: 1
name: calc
title: Calc
points: 2
submission: {files: [work.c]}
course_files: course
reference: {solution: [work.c]}
build: {c: {compiler: gcc}, project: {tool: make}}
suite: {framework: junit, command: [sh, run.sh], report: r.xml}
parts: [{name: All, points: 2, cases: [{name: all, points: 2, tests: "*"}]}]
""",
}


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("1..2\nok 1 - a\nnot ok 2 - b\n# got 3\n", [PASSED, WRONG]),
        ("ok\r\nnot ok\r\n", [PASSED, WRONG]),
        ("debugok 1 - a\nx = 3not ok 2 - b\n", [PASSED, WRONG]),
        ("ok\nok 1\nok 2\nnot ok 2\nok 2\n", [PASSED, WRONG]),
        ("not ok 1 - printed ok 2\n# ok 3\n", [WRONG]),
        ("    ok 1 - inner\n    ok 2 - inner\nnot ok 1 - outer\n", [WRONG]),
        ("ok 1 # SKIP no network\nnot ok 2 # TODO\n", [WRONG, WRONG]),
        ("1..2\nok\nok\nnot ok\n", [Verdict.NEEDS_REVIEW] * 3),
    ],
)
def test_tap_is_read_among_what_the_submission_prints(report, expected):
    assert [result.verdict for result in read_tap(report.encode()).values()] == expected


def test_junit_is_read_with_twins_errors_and_skips():
    report = b"""<testsuites><testsuite><testcase classname="a" name="b"/>
        <testcase classname="a" name="b"><error message="boom"/></testcase>
        <testcase name="c"><skipped/></testcase></testsuite></testsuites>"""
    found = {name: (r.verdict, r.skipped) for name, r in read_junit(report).items()}
    assert found == {"a.b": (PASSED, False), "a.b (2)": (WRONG, False), "c": (WRONG, True)}
    assert read_junit(report[:-20]) == read_junit(b"") == {}


@pytest.fixture(scope="module")
def tap(tmp_path_factory):
    assignment, said = imported(tmp_path_factory.mktemp("tap"), {"test.c": TAP}, {"work.c": RIGHT})
    assert "3 tests (tap)" in said
    return grader_of(assignment)


@pytest.mark.slow
@needs("gcc", "make")
@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ('printf("debug")', [PASSED] * 3),
        ('if (n == 2) return puts("ok 2")', [PASSED, WRONG, PASSED]),
        ("if (n == 2) abort()", [PASSED, Verdict.CRASHED, Verdict.CRASHED]),
        ('puts("ok 1\\nok 2\\nok 3"); exit(0)', [Verdict.EXITED] * 3),
    ],
)
def test_a_tap_program_is_graded(tap, fault, expected):
    work = "#include <stdio.h>\n#include <stdlib.h>\n" + RIGHT.replace("{", f"{{ {fault};")
    assert [case.outcome.verdict for case in report_on(tap, {"work.c": work}).cases] == expected


@pytest.mark.slow
@needs("gcc", "make")
def test_a_script_that_writes_junit_is_graded(tmp_path):
    report = report_on(grader_of(write(tmp_path, JUNIT)), {"work.c": RIGHT.replace("2 *", "1 +")})
    one, two = (case.outcome for case in report.cases)
    assert (one.name, one.verdict, two.name, two.verdict) == ("calc.one", PASSED, "calc.two", WRONG)
    assert "got 3" in two.summary
