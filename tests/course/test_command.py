import json
import shutil

import jsonschema
import pytest
import yaml

from grader.assignment.schema import schema_of
from grader.course.manifest import RunOptions, read_manifest
from grader.course.spec import CourseSpec, load_course
from grader.errors import AssignmentError, UsageError
from tests.batch.course import DATES, LONG_FEBRUARY, RIGHT
from tests.gradebook.classroom import mark, read_csv
from tests.support import run_grader

COURSE = """\
format: 1
title: Systems <programming>
timezone: America/Chicago
roster: roster.csv
late: {days: 3, most_per_assignment: 2, grace_minutes: 5, penalty_percent: 10}
assignments:
  - {name: hw2, assignment: dates, source: hw2, due: "2030-03-08 23:59"}
  - {name: hw1, assignment: dates, source: hw1, due: "2030-03-01 23:59", extensions: hw1.csv}
  - {name: hw3, assignment: later, due: "2030-03-15 23:59"}
"""
FILES = {
    "course.yaml": COURSE,
    "roster.csv": "name,login\nStudent One,sone\nStudent Two,stwo\nStudent Three,sthree\n",
    "hw1.csv": "login,submitted,due\nsone,2030-03-03 10:00,\nstwo,2030-03-02 00:04,\nsthree,,EX\n",
    "hw1/hw1-sone/dates.c": RIGHT,
    "hw1/hw1-stwo/dates.c": RIGHT,
    "hw2/1-9 - Student One - Mar 10, 2030 900 AM/dates.c": RIGHT,
    "hw2/2-9 - Student Two - Mar 8, 2030 900 AM/dates.c": LONG_FEBRUARY,
}


@pytest.fixture
def folder(tmp_path):
    spec = shutil.copytree(DATES, tmp_path / "dates") / "assignment.yaml"
    spec.write_text(spec.read_text().replace("manual_points: 5\n", ""))
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run(*arguments):
    done = run_grader(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_a_term_stays_right_through_marks_exports_and_regrades(folder):
    out = folder / "term"
    report = out / "hw2/students/Student One_1/report.html"

    def rows():
        return {row["student"]: list(row.values())[1:] for row in read_csv(out / "term.csv")}

    said = run("course", folder / "course.yaml", "--out", out, "--jobs", "1")
    assert (
        (out / "term.csv").read_text().startswith("student,hw1,hw2,late_days_used,late_days_left")
    )
    assert rows() == {
        "sone": ["20", "18", "3", "0"],
        "sthree": ["EX", "", "0", "3"],
        "stwo": ["20", "10", "0", "3"],
    }
    assert "0 late days left" in report.read_text()
    page = (out / "index.html").read_text()
    assert "Systems &lt;programming&gt;" in page
    for sign in ("Missing hw2", "Fell from 100% to 50% in hw2", "Late penalty in hw2"):
        assert sign in page
        assert sign in said

    (folder / "hw1.csv").write_text(FILES["hw1.csv"].replace("10:00,", "10:00,2"))
    run("regrade", out / "hw1")
    assert rows()["sone"] == ["20", "20", "2", "1"]
    assert "1 late day left" in report.read_text()

    mark(out / "hw1", "hw1-sone", days_late="2")
    canvas = folder / "canvas.csv"
    canvas.write_text(
        "Student,ID,SIS Login ID,Section,Dates (5)\nPoints Possible,,,,20\n"
        "Student One,1,sone,A,\nStudent Two,2,stwo,A,\nStudent Three,3,sthree,A,\n"
    )
    for name, grades in (("hw2", ["18", "10"]), ("hw1", ["20", "20", "EX"])):
        run("export", out / name, "--to", "canvas", canvas)
        assert [
            row["Dates (5)"] for row in read_csv(out / name / "canvas-import.csv")[1:]
        ] == grades
        assert rows()["sone"] == ["20", "18", "3", "0"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("days: 3", "dyas: 3", ':5: unknown key "dyas" .did you mean "days"'),
        ("America/Chicago", "Chicago", ":3: .*Name one like America/Chicago"),
        ("name: hw1", "name: HW2", ':8: the name "HW2" is taken'),
        ("name: hw1", "name: ../hw1", ":8: .*cannot name a folder"),
        ("name: hw1", "name: student", ":8: .*is taken"),
        ("2030-03-08 23:59", "03/08/2030", ":7: .*day or the month first"),
        ("source: hw1", "source: hw9", ':8: "hw9" does not exist'),
        ("format: 1", "format: 2", "upgrade grader"),
    ],
)
def test_a_mistake_in_the_course_file_is_named_with_its_line(folder, old, new, said):
    (folder / "course.yaml").write_text(COURSE.replace(old, new))
    with pytest.raises(AssignmentError, match=said):
        load_course(folder / "course.yaml")


@pytest.mark.parametrize(
    ("items", "said"),
    [("[{name: a, assignment: poker}]", '"due" is missing'), ("[]", "needs at least 1 item")],
)
def test_a_list_is_called_too_short_only_if_it_is(tmp_path, items, said):
    (tmp_path / "course.yaml").write_text(
        f"format: 1\ntitle: T\ntimezone: UTC\nassignments: {items}"
    )
    with pytest.raises(AssignmentError, match=said) as raised:
        load_course(tmp_path / "course.yaml")
    assert len(str(raised.value).splitlines()) == 1


def test_a_folder_with_other_files_is_not_written_into(folder):
    done = run_grader("course", folder / "course.yaml", "--out", folder)
    assert (done.returncode, "is not an earlier term" in done.stderr) == (2, True)


def test_the_schema_takes_a_course_file_and_no_unknown_key():
    jsonschema.validate(yaml.safe_load(COURSE), schema_of(CourseSpec))
    with pytest.raises(jsonschema.ValidationError, match="dyas"):
        jsonschema.validate(yaml.safe_load(COURSE.replace("days", "dyas")), schema_of(CourseSpec))


def test_format_1_of_the_manifest_opens_and_a_newer_one_is_refused(tmp_path):
    options = {"sandbox": "docker", "jobs": 2, "scheduler": None, "seed": 7, "published": True}
    sample = {
        "format": 1,
        "title": "T",
        "course_file": "../c.yaml",
        "assignments": {"hw1": options},
    }
    (tmp_path / "course.json").write_text(json.dumps(sample))
    assert read_manifest(tmp_path).assignments == {"hw1": RunOptions("docker", 2, None, 7, True)}
    (tmp_path / "course.json").write_text(json.dumps(sample | {"format": 2}))
    with pytest.raises(UsageError, match="Upgrade"):
        read_manifest(tmp_path)
