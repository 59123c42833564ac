import pytest

from grader.errors import UsageError
from grader.gradebook.book import read_gradebook
from grader.gradebook.export import fill_sheet
from grader.gradebook.lms_sheets import read_sheet
from grader.intake.student import Person
from grader.records.report import Status
from tests.gradebook.classroom import entry, mark, read_csv, write
from tests.support import run_grader

NAMES = ["Marked", "Unmarked", "Review", "Error", "Unchecked", "Absent", "Excused"]
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (554),HW3: Twice (555),Final Score\n"
    ",,,,,,Manual Posting,\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\n"
    + "".join(
        f'"{name}, Student",{number},00{number},{name.lower()},A,9.00,{"EX" * (number == 7)},90\n'
        for number, name in enumerate(NAMES, 1)
    )
    + '"Student, Test",99,,,A,,,\n'
)
MOODLE = (
    "\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
) + "".join(
    f"Participant {number},Student {name},,Submitted,,100,{'No' if number == 7 else 'Yes'},-,-,\n"
    for number, name in enumerate(NAMES, 1)
)


@pytest.fixture
def batch(tmp_path):
    entries = [
        named("marked"),
        named("unmarked"),
        named("review", status=Status.NEEDS_REVIEW),
        named("error", status=Status.ERROR),
        named("unchecked", unchecked_points=5),
        named("excused"),
    ]
    write(tmp_path, entries)
    for student in ("review", "error", "unchecked", "excused"):
        mark(tmp_path, student, manual="10")
    mark(tmp_path, "marked", manual="7,5", comment="Tidy; well named")
    return tmp_path


def named(id, **keys):
    return entry(id, person=Person(name=f"Student {id.title()}"), **keys)


def fill(folder, lms, text, column=None, missing_as_zero=False, scale=False):
    (folder / "download.csv").write_text(text, encoding="utf-8")
    sheet = read_sheet(lms, folder / "download.csv", column, ["twice"])
    export = fill_sheet(read_gradebook(folder), sheet, missing_as_zero=missing_as_zero, scale=scale)
    return {row.line: grade for row, (grade, _) in export.grades.items()}, export


def test_canvas_gets_only_final_grades_and_the_rest_are_named(batch):
    (batch / "download.csv").write_text(CANVAS)
    done = run_grader("export", batch, "--to", "canvas", batch / "download.csv")
    assert (batch / "canvas-import.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW3: Twice (555)",
        "Points Possible,,,,,100.00",
        '"Marked, Student",1,001,marked,A,87.5',
    ]
    assert done.returncode == 1
    for said in (
        "not marked.\n    Student Unmarked",
        "Needs review: The reason.\n    Student Review",
        "fault: The reason.\n    Student Error",
        "not checked.\n    Student Unchecked",
        "gives them 0.\n    Absent, Student",
        "Excused in Canvas.\n    Student Excused",
        "for 1 of 7 students",
        "Settle the rest in",
    ):
        assert said in done.stdout
    assert read_csv(batch / "grades.csv")[0]["total"] == "87.5"


def test_a_moodle_worksheet_keeps_all_but_the_grade_and_the_comment(batch):
    (batch / "download.csv").write_text(MOODLE, encoding="utf-8")
    run_grader("export", batch, batch / "download.csv", "--to", "moodle", "--out", batch / "up.csv")
    expected = read_csv(batch / "download.csv")
    expected[0] |= {"Grade": "87.5", "Feedback comments": "Tidy; well named"}
    assert read_csv(batch / "up.csv") == expected


def test_the_exit_status_is_0_when_nothing_waits_and_2_for_bad_usage(tmp_path):
    write(tmp_path, [entry("marked")])
    mark(tmp_path, "marked", manual="1")
    (tmp_path / "download.csv").write_text(CANVAS)
    command = ("export", tmp_path, "--to", "canvas", tmp_path / "download.csv")
    assert run_grader(*command).returncode == 0
    for arguments, said in (
        ((*command, "--out", tmp_path / "marks.csv"), "must not be written over"),
        (command[:-1], "Name the file to fill in"),
        (("export", tmp_path / "typo", *command[2:]), "has no gradebook.json"),
    ):
        done = run_grader(*arguments)
        assert (done.returncode, said in done.stderr) == (2, True)


def test_missing_as_zero_touches_only_those_who_handed_in_nothing(batch):
    assert fill(batch, "canvas", CANVAS, missing_as_zero=True)[0] == {4: "87.5", 9: "0"}
    graded = CANVAS.replace("absent,A,9.00,", "absent,A,9.00,55")
    assert fill(batch, "canvas", graded, missing_as_zero=True)[0] == {4: "87.5"}
    renamed = CANVAS.replace("Error", "Renamed").replace("error", "renamed")
    grades, export = fill(batch, "canvas", renamed, missing_as_zero=True)
    assert grades == {4: "87.5"}
    assert ["Student Error (error)"] in export.held.values()


def test_the_other_members_of_a_canvas_team_are_not_given_zero(tmp_path):
    for name, rows_filled in (("markedstudent_1", 6), ("teama_1", 1)):
        write(tmp_path / name, [entry(name, person=Person(canvas_id="1"))])
        mark(tmp_path / name, name, manual="1")
        assert len(fill(tmp_path / name, "canvas", CANVAS, missing_as_zero=True)[0]) == rows_filled


def test_another_maximum_needs_scale(batch):
    with pytest.raises(UsageError, match="out of 10, and twice is out of 100"):
        fill(batch, "canvas", CANVAS, column="lab 1")
    grades, export = fill(batch, "canvas", CANVAS, column="554", scale=True)
    assert grades[4] == "8.75"
    assert "Student Marked (marked): 9 to 8.75" in export.remarks["Replaces another grade."]


def test_moodle_gets_no_grade_above_its_maximum(tmp_path):
    write(tmp_path, [entry("x", 99, person=Person("Student Marked", moodle_id="1"))])
    mark(tmp_path, "x", manual="10")
    assert fill(tmp_path, "moodle", MOODLE)[0] == {2: "100"}


def test_a_worksheet_in_another_language(batch):
    text = (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung\n"
        "Teilnehmer/in77;Student Marked;m@example.edu;Abgegeben;;100,00\n"
    )
    assert fill(batch, "moodle", text, column="Bewertung")[0] == {2: "87.5"}


def test_the_worksheet_of_another_assignment_is_refused(tmp_path):
    write(tmp_path, [entry("x", person=Person("Someone Else", moodle_id="1"))])
    with pytest.raises(UsageError, match="No student of the batch"):
        fill(tmp_path, "moodle", MOODLE)


@pytest.mark.parametrize(
    ("lms", "text", "said"),
    [
        ("canvas", MOODLE, "is not the CSV from Canvas"),
        ("moodle", CANVAS, "is not the CSV from Moodle"),
        ("canvas", CANVAS.replace("Twice", "Homework"), r"--column(.|\n)*HW3: Homework \(555\)"),
        ("canvas", "Student,ID,Section\nOne,1,A\n", "Publish the assignment"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale"), "graded on a scale"),
    ],
    ids=["not-canvas", "not-moodle", "which-column", "no-column", "scale"],
)
def test_a_wrong_file_is_refused(batch, lms, text, said):
    with pytest.raises(UsageError, match=said):
        fill(batch, lms, text)
