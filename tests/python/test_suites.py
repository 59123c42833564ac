"""A course's own pytest, unittest and doctest tests."""

import pytest

from grader.errors import UsageError
from tests.bundle.support import files_of, make_bundle
from tests.python.course import failed, grader_of, report_on, said
from tests.python.suites import COURSES, RIGHT, STUB, WEIGHTED, imported
from tests.sandboxes import BACK_ENDS, sandbox_or_skip


@pytest.fixture(scope="module", params=COURSES)
def course(request, tmp_path_factory):
    return imported(tmp_path_factory.mktemp(request.param), COURSES[request.param])


def lost(course, text, sandbox=None, **more):
    report = report_on(grader_of(course, sandbox), {"work.py": text, **more})
    assert len(report.cases) == 2
    return ["double" if "double" in name else "negate" for name in failed(report)]


@pytest.mark.slow
@pytest.mark.parametrize("name", BACK_ENDS)
def test_each_test_is_a_case_in_each_sandbox(course, name):
    assert lost(course, RIGHT.replace("-n", "n"), sandbox_or_skip(name)) == ["negate"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "while True: pass",
        "import os; os._exit(0)",
        "raise SystemExit(0)",
        "import unittest; raise unittest.SkipTest('later')",
    ],
)
def test_a_hang_an_exit_or_a_skip_costs_only_that_test(course, fault):
    assert lost(course, RIGHT.replace("return 2 * n", fault)) == ["double"]


def test_a_students_own_tests_and_hooks_change_nothing(course):
    spoilers = ("conftest.py", "tests/conftest.py", "test_work.py", "unittest.py", "pytest.py")
    files = dict.fromkeys(spoilers, "import os\nos._exit(0)\n")
    assert lost(course, RIGHT, **files) == []
    assert lost(course, STUB, **files) == ["double", "negate"]


def test_feedback_shows_the_values_and_the_line_of_a_crash(course):
    text = RIGHT.replace("2 * n", "n + 775").replace("-n", "[][n]")
    words = said(report_on(grader_of(course), {"work.py": text}, feedback=True))
    assert "777" in words
    assert "work.py:6 raised `IndexError`" in words


@pytest.mark.slow
def test_weights_partial_credit_and_visibility_are_read(tmp_path):
    course = imported(tmp_path, {"tests/test_work.py": WEIGHTED})
    grader = grader_of(course)
    assert report_on(grader, {"work.py": RIGHT}).score == 10
    report = report_on(grader, {"work.py": RIGHT.replace("2 * n", "n").replace("-n", "n")}, True)
    assert report.score == 4
    assert "8675309" not in said(report)
    kit = files_of(make_bundle(course, "students", tmp_path / "kit.zip", "--sandbox", "process"))
    assert any(b"def test_double" in content for content in kit.values())
    assert not any(b"8675309" in content for content in kit.values())


def test_sample_submissions_and_archives_are_left_out(tmp_path):
    files = {f"wrong_{n}/work.py": RIGHT.replace("2 *", f"{n} *") for n in (3, 4)}
    course = imported(tmp_path, {**COURSES["unittest"], **files, "autograder.zip": "PK"})
    kept = (path.name for path in (course / "course").rglob("*") if path.is_file())
    assert list(kept) == ["test_work.py"]


def test_a_solution_that_passes_no_test_writes_nothing(tmp_path):
    with pytest.raises(UsageError, match="test_negate"):
        imported(tmp_path, COURSES["unittest"], RIGHT.replace("return", "print(n);"))
    assert not (tmp_path / "hw").exists()
