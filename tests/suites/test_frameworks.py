"""Each real framework, on a submission with one fault of each kind."""

import pytest

from grader.judging.suite_cases import HOLDS_ITS_ANSWERS
from grader.judging.suite_listing import try_suite
from grader.languages.c.hiding import without_tests
from grader.records.outcome import Verdict
from tests.sandboxes import BACK_ENDS, sandbox_or_skip
from tests.suites.courses import (
    FAULTY,
    SOLUTION,
    SUITES,
    by_function,
    course_of,
    course_with_catch2_3,
    edit,
    grader_of,
    imported,
    report_on,
)
from tests.support import needs

pytestmark = [pytest.mark.slow, needs("gcc", "g++", "make")]

VERDICTS = {
    "right": Verdict.PASSED,
    "wrong": Verdict.WRONG_ANSWER,
    "crashes": Verdict.CRASHED,
    "hangs": Verdict.TIMED_OUT,
    "exits": Verdict.EXITED,
    "leaks": Verdict.PASSED,
    "absent": Verdict.MISSING,
}


def quick_grader(folder, framework, sandbox=None, course=None):
    files, name = course or course_of(framework)
    assignment, said = imported(folder, files, {name: SOLUTION}, sandbox)
    assert f"7 tests ({framework})" in said
    assert "Your solution passes them all.\nThe starter passes none." in said
    edit(assignment, "case_cpu_seconds: 5", "case_cpu_seconds: 0.6")
    edit(assignment, "after_timeout: 0.25", "after_timeout: 1")
    return grader_of(assignment, sandbox), name


@pytest.fixture(scope="module", params=SUITES)
def graded(request, tmp_path_factory):
    grader, name = quick_grader(tmp_path_factory.mktemp(request.param), request.param)
    return grader, report_on(grader, {name: FAULTY})


def test_each_fault_costs_its_own_test_alone(graded):
    _, report = graded
    assert {name: found.verdict for name, found in by_function(report).items()} == VERDICTS
    assert report.score / report.max_score == pytest.approx(2 / 7)
    assert HOLDS_ITS_ANSWERS in report.notes


def test_a_failed_assertion_is_shown_with_its_values(graded):
    wrong = by_function(graded[1])["wrong"]
    assert "77" in wrong.summary or "0x4d" in wrong.summary
    assert "tests/t.c" in wrong.summary
    assert "wrong(1)" in wrong.summary
    assert wrong.example.printed.startswith("ok 2")


@pytest.mark.parametrize(("function", "line"), [("crashes", 6), ("exits", 8), ("leaks", 9)])
def test_findings_point_at_the_students_line(graded, function, line):
    outcomes = by_function(graded[1])
    assert [finding.line for finding in outcomes[function].findings] == [line]
    assert outcomes["right"].findings == ()


def test_a_hidden_test_is_cut_out_whole(graded):
    grader, _ = graded
    assignment = grader.assignment
    tests = [each.test for each in try_suite(assignment, grader.builder)]
    files = assignment.files_under(assignment.spec.course_files)
    hidden = [test for test in tests if test.id.endswith(("t_wrong", "t_absent"))]
    cut = without_tests(files, assignment.spec.suite.framework, hidden)
    [(before, after)] = [(files[path], cut[path]) for path in files if cut[path] != files[path]]
    lines = [line for line in after.decode().split("\n") if line and "#pragma" not in line]
    text = before.decode().replace("\nEND_TEST", " END_TEST")
    kept = [line for line in text.split("\n") if "wrong" not in line and "absent" not in line]
    assert " ".join(lines).split() == " ".join(kept).split()


def test_version_3_of_catch2_gives_the_same_verdicts(tmp_path):
    grader, name = quick_grader(tmp_path, "catch2", course=course_with_catch2_3())
    outcomes = by_function(report_on(grader, {name: FAULTY}))
    assert {name: found.verdict for name, found in outcomes.items()} == VERDICTS
    assert [finding.line for finding in outcomes["crashes"].findings] == [6]


@pytest.mark.parametrize("back_end", BACK_ENDS)
def test_every_sandbox_gives_the_same_verdicts(back_end, tmp_path):
    """Criterion asks the most of a sandbox: a socket, shared memory and a second process."""
    grader, name = quick_grader(tmp_path, "criterion", sandbox_or_skip(back_end))
    outcomes = by_function(report_on(grader, {name: FAULTY}))
    assert {name: found.verdict for name, found in outcomes.items()} == VERDICTS
    assert [finding.kind for finding in outcomes["leaks"].findings] == ["leak"]
