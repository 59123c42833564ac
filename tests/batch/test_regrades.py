import os
import shutil

import pytest

from grader.batch.graded import GradedBatch
from tests.batch.course import CENTURY_MISSED, LONG_FEBRUARY, NOT_C, RIGHT, Course
from tests.support import host_sandbox, run_grader

STUDENTS = {"right": RIGHT, "century-missed": CENTURY_MISSED}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("first-run"), STUDENTS)
    course.grade()
    return course.out


@pytest.fixture
def course(tmp_path, first_run):
    course = Course(tmp_path, STUDENTS)
    shutil.copytree(first_run, course.out)
    return course


def written(paths):
    return {path: path.stat().st_mtime_ns for path in paths}


def test_a_change_of_weights_runs_no_student_code_and_tells_who_moved(course):
    outcomes = written(course.stored_outcomes())
    course.edit("points: 4\n", "points: 9\n")
    course.edit("points: 6\n", "points: 1\n")
    run = course.grade()
    assert written(course.stored_outcomes()) == outcomes
    assert course.scores() == {"right": "20", "century-missed": "19"}
    assert course.results("century-missed")["score"] == 19
    assert "century-missed: 14 → 19 (weights changed; ordinary years: 4 → 9)" in run.stdout
    assert course.rows("history/001-grades.csv")["century-missed"]["score"] == "14"
    [change] = course.rows("history/002-changes.csv").values()
    assert (change["before"], change["after"]) == ("14", "19")

    pages = written([*course.out.glob("st*/**/*.*"), *course.out.glob("history/*")])
    assert "moved" not in course.grade().stdout
    assert written([*course.out.glob("st*/**/*.*"), *course.out.glob("history/*")]) == pages
    assert "ordinary years: 4 → 9" in (course.out / "index.html").read_text()


@pytest.mark.slow
def test_a_new_upload_is_graded_alone_and_its_marks_are_flagged(course):
    course.mark("century-missed", manual="3")
    course.mark("right", manual="5")
    course.hand_in("century-missed", LONG_FEBRUARY)
    run = course.grade()
    assert ": 1 to run" in run.stderr
    assert "14 → 10 (the submission changed" in run.stdout
    assert "century-missed: Check. The submission changed after it was marked" in run.stdout
    assert {s: (row["manual"], row["total"]) for s, row in course.rows().items()} == {
        "right": ("5", "25"),
        "century-missed": ("3", ""),
    }
    assert "Every fourth year" not in course.staff_page("century-missed")


@pytest.mark.slow
def test_changed_cases_are_run_again(course):
    course.edit("[7300, 2000, 1900]", "[2000, 2001]")
    run = course.grade()
    assert course.scores() == {"right": "20", "century-missed": "20"}
    assert "the cases, seed or toolchain changed; centuries: 0 → 6" in run.stdout


@pytest.mark.slow
def test_hidden_feedback_is_released_and_withdrawn(course):
    assert ": 0 to run" in course.grade("--published").stderr
    assert "centuries" in course.report("century-missed")
    course.grade()
    assert "centuries" not in course.report("century-missed")


@pytest.mark.slow
def test_no_page_of_a_departed_student_survives(course):
    shutil.rmtree(course.source / "century-missed")
    course.hand_in("newcomer", RIGHT)
    run = course.grade()
    assert list(course.out.rglob("century-missed*")) == []
    assert "century-missed: 14 → not in the class" in run.stdout


@pytest.mark.slow
def test_what_is_damaged_or_deleted_is_made_again(course):
    course.grade()
    damaged = course.stored_outcomes()[0]
    damaged.write_bytes(damaged.read_bytes()[:-9])
    made = [
        *course.out.glob("st*/**/*.*"),
        *course.out.glob("records/**/*.gz"),
        *(course.out / name for name in ("index.html", "batch.json", "records/command.json")),
    ]
    pages = {path: path.read_bytes() for path in made if "records" not in path.parts}
    for path in made:
        os.truncate(path, path.stat().st_size // 2)
    (course.out / "staff/century-missed.html").unlink()
    (course.out / ".state/standings.json").write_text("{")
    assert ": 1 to run" in course.grade().stderr
    assert course.scores() == {"right": "20", "century-missed": "14"}
    assert {path: path.read_bytes() for path in pages} == pages

    for name in ("gradebook.json", ".state/stamps.json", "students/right/results.json"):
        (course.out / name).write_bytes(b"\0" * (course.out / name).stat().st_size)
    run_grader("regrade", course.out).check_returncode()
    assert {path: path.read_bytes() for path in pages} == pages
    assert GradedBatch(course.out).final_report("right").report.score == 20


@pytest.mark.slow
def test_no_cache_runs_everything_again(course):
    assert ": 2 to run" in course.grade("--no-cache").stderr
    assert course.scores() == {"right": "20", "century-missed": "14"}


@pytest.mark.slow
def test_an_override_takes_a_zero_out_of_the_queue(course):
    course.hand_in("typo", NOT_C)
    assert "typo: Zero." in course.grade().stdout
    course.mark("typo", override="12", reason="one typo, mended by staff")
    run = course.grade()
    assert "Needs a human" not in run.stdout
    assert "typo: 0 → 12 (an override)" in run.stdout


@pytest.mark.slow
def test_regrade_repeats_the_options_from_anywhere_and_takes_new_ones(course, tmp_path):
    (tmp_path / "roster.csv").write_text("login,submitted\nright,2030-03-02 12:00\n")
    options = ("--roster", "roster.csv", "--due", "2030-03-01 23:59", "--timezone", "UTC")
    options += ("--sandbox", host_sandbox().name)
    run_grader("batch", "dates", "class", "--out", "out", "--published", *options, cwd=tmp_path)
    course.edit("points: 4\n", "points: 9\n")
    course.edit("points: 6\n", "points: 1\n")

    run = run_grader("regrade", ".", cwd=course.out)
    assert "14 → 19" in run.stdout and "--timezone UTC --published" in run.stderr
    assert course.rows()["right"]["days_late"] == "1"
    assert "grader check dates --only centuries" in course.report("century-missed")

    run_grader("regrade", course.out, "--no-published", "--due", "2030-02-28 23:59")
    run_grader("regrade", course.out).check_returncode()
    assert course.rows()["right"]["days_late"] == "2"
    assert "centuries" not in course.report("century-missed")


@pytest.mark.slow
def test_regrade_of_a_copied_course_reads_the_copy(course):
    course.hand_in("right", LONG_FEBRUARY)
    run_grader("regrade", course.out).check_returncode()
    assert course.scores()["right"] == "10"


@pytest.mark.parametrize(
    ("content", "message"), [("{", "once more"), ('{"format": 2}', "Upgrade grader")]
)
def test_regrade_refuses_what_it_cannot_repeat(course, content, message):
    (course.out / "records/command.json").write_text(content)
    run = run_grader("regrade", course.out)
    assert (run.returncode, message in run.stderr) == (2, True)
    assert "is not a batch" in run_grader("regrade", course.source).stderr


@pytest.mark.slow
def test_totals_wait_for_a_guessed_case_until_it_is_confirmed(course):
    course.edit("points: 7\n", "points: 7\n        guessed: true\n")
    course.edit("manual_points: 5", "manual_points: 0")
    course.hand_in("long-february", LONG_FEBRUARY)
    course.hand_in("typo", NOT_C)
    run = course.grade()
    assert 'The guessed case "any month" took points from 1 student' in run.stdout
    assert "smallest failing input is month: 2" in run.stdout
    assert "“any month” took points from 1 student" in (course.out / "index.html").read_text()
    assert "whose inputs are a guess" in course.staff_page("long-february")
    totals = {"right": "20", "century-missed": "14", "typo": "0", "long-february": ""}
    assert {student: row["total"] for student, row in course.rows().items()} == totals

    course.edit("format: 1", "format: 1\nguesses_confirmed: true")
    run = course.grade()
    assert ": 0 to run" in run.stderr and "guessed case" not in run.stdout
    assert course.rows()["long-february"]["total"] == "10"


@pytest.mark.slow
def test_a_renamed_case_runs_nothing_and_old_outcomes_do_not_pile_up(course):
    for old, new in (("centuries", "hundreds"), ("hundreds", "turns of centuries")):
        course.edit(f"name: {old}", f"name: {new}")
        assert ": 0 to run" in course.grade().stderr
    assert len(list(course.out.glob(".state/outcomes/*"))) == 2
    assert course.scores() == {"right": "20", "century-missed": "14"}
    assert "turns of centuries" in course.staff_page("century-missed")
