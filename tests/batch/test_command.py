"""`grader batch` on one class that holds every kind of student."""

import pytest

from grader.batch.graded import GradedBatch
from tests.batch.course import CENTURY_MISSED, HIDDEN_INPUT, NOT_C, RIGHT, Course
from tests.intake.layouts import lay_out, write_roster
from tests.support import run_grader

MARKUP_ID = '=1+1 <img src=x onerror="y">'


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {
        "right": RIGHT,
        "right-with-bom": "\ufeff" + RIGHT,
        "century-missed": CENTURY_MISSED,
        "does-not-compile": NOT_C,
        MARKUP_ID: RIGHT,
    }
    course = Course(tmp_path_factory.mktemp("graded"), students)
    course.hand_in("only-an-essay", "Dear staff", "essay.txt")
    course.hand_in("two-versions", RIGHT, "dates_old.c")
    course.hand_in("two-versions", CENTURY_MISSED, "dates_new.c")
    course.run = course.grade("--sandbox", "auto")
    return course


def test_only_graded_work_has_a_score(graded):
    found = {s: (row["status"], row["score"], row["max_score"]) for s, row in graded.rows().items()}
    assert found == {
        "right": ("graded", "20", "20"),
        "right-with-bom": ("graded", "20", "20"),
        "century-missed": ("graded", "14", "20"),
        "does-not-compile": ("graded", "0", "20"),
        "'" + MARKUP_ID: ("graded", "20", "20"),
        "only-an-essay": ("missing", "", "20"),
        "two-versions": ("needs_review", "", "20"),
    }
    assert graded.results("century-missed")["score"] == 14


def test_the_terminal_says_what_needs_a_human_and_where_the_dashboard_is(graded):
    assert f"Dashboard  {graded.out / 'index.html'}" in graded.run.stdout
    assert "Needs a human (needs review: 1, zero: 1, missing: 1)" in graded.run.stdout
    assert "does-not-compile: Zero. It does not compile" in graded.run.stdout


def test_identical_work_runs_once_and_keeps_its_own_notes(graded):
    assert len(graded.stored_outcomes()) == 3
    assert "byte-order mark" in graded.report("right-with-bom")
    assert "byte-order mark" not in graded.report("right")


def test_a_students_text_issues_no_workflow_command(tmp_path):
    forged = {"::error::forged": f"#error ##[error]forged\n{RIGHT}"}
    run = Course(tmp_path, forged).grade()
    assert "forged" in run.stdout
    assert "##[" not in run.stdout + run.stderr
    assert not [row for row in run.stdout.splitlines() if row.strip().startswith("::")]


def test_identical_work_is_named_on_the_dashboard(graded):
    batch = GradedBatch(graded.out)
    [positions] = batch.record.identical
    assert {batch.students[n].id for n in positions} == {"right", "right-with-bom", MARKUP_ID}
    assert "3 students handed in the same code" in graded.run.stdout


def test_a_students_report_holds_no_hidden_input_and_nobody_else(graded):
    report = graded.report("century-missed")
    for secret in (HIDDEN_INPUT, "1900", "centuries", "does-not-compile", "index.html"):
        assert secret not in report
    assert "centuries" in graded.staff_page("century-missed")
    assert "Every fourth year" in graded.staff_page("century-missed")


def test_results_may_lie_inside_the_source(tmp_path):
    course = Course(tmp_path, {"one": RIGHT, "two": RIGHT})
    course.out = course.source / "results"
    course.grade()
    course.grade()
    assert course.scores() == {"one": "20", "two": "20"}


def test_two_students_of_one_name_are_told_apart(tmp_path):
    course = Course(tmp_path, {"one-a": NOT_C, "one-b": NOT_C})
    (tmp_path / "roster.csv").write_text("name,login\nStudent One,one-a\nStudent One,one-b\n")
    course.grade("--roster", tmp_path / "roster.csv")
    assert ">Student One (one-b)</a>" in (course.out / "index.html").read_text()
    assert "one-b" in course.staff_page("one-b")


def test_an_export_with_a_roster_and_a_deadline(tmp_path):
    course = Course(tmp_path, {})
    work = {"Student One": {"dates.c": RIGHT.encode()}}
    course.source = lay_out("gradescope", tmp_path, work)
    write_roster(tmp_path / "roster.csv", ["Student One", "Student Two"])
    due = ("--due", "2030-02-27 23:59", "--timezone", "UTC")
    run = course.grade("--roster", tmp_path / "roster.csv", *due)
    found = {row["name"]: (row["status"], row["days_late"]) for row in course.rows().values()}
    assert found == {"Student One": ("graded", "2"), "Student Two": ("missing", "")}
    assert "Missing. Nothing was handed in." in run.stdout


@pytest.mark.parametrize(
    ("source", "out", "options", "message"),
    [
        ("nowhere", "out", (), "does not exist"),
        ("class", "class", (), "lie where the results would be written"),
        ("class", "out", ("--timezone", "UTC"), "without --due"),
        ("class", "out", ("--roster", "nobody.csv"), "nobody.csv"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(tmp_path, source, out, options, message):
    course = Course(tmp_path, {"one": RIGHT})
    before = sorted(tmp_path.rglob("*"))
    run = run_grader("batch", course.assignment, source, "--out", out, *options, cwd=tmp_path)
    assert (run.returncode, message in run.stderr) == (2, True), run.stderr
    assert sorted(tmp_path.rglob("*")) == before
