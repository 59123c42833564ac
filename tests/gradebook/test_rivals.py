import pytest

from grader.gradebook.enrolment import enrol
from grader.intake.download import open_class
from grader.intake.student import Person, Student
from tests.gradebook.classroom import mark
from tests.gradebook.tables import graded, roster_of, totals, uploaded
from tests.gradebook.test_worksheet import exported

ROSTER = "name,login,email\nStudent One,xq17,one@example.edu\nStudent Two,stwo,two@example.edu\n"
CANVAS = (
    "Student,ID,SIS Login ID,Section,Twice (5)\nPoints Possible,,,,90\n"
    '"One, Student",42,xq17,A,\n"Two, Student",43,stwo,A,\n'
)
IN_CANVAS = uploaded("onestudent_42", canvas_id="42")


@pytest.mark.parametrize(
    ("first", "second", "roster"),
    [
        (uploaded("hw3-xq17"), "hw3-xq17-1", None),
        (uploaded("hw3-xq17"), "hw3-xq17-1", ROSTER),
        (uploaded("xq17"), "xq17 (2)", None),
        (uploaded("xq17"), "xq17_fixed", ROSTER),
        (uploaded("xq17"), "Student One", ROSTER),
        (IN_CANVAS, "sone", None),
        (IN_CANVAS, "Student One", None),
        (IN_CANVAS, "xq17", ROSTER),
        (IN_CANVAS, "xq17", CANVAS),
        (uploaded("one@example.edu", email="one@example.edu"), "one", None),
        (uploaded("Student One_7", name="Student One", moodle_id="7"), "xq17", ROSTER),
    ],
)
def test_two_uploads_that_may_be_one_students_have_no_total(tmp_path, first, second, roster):
    book = graded(tmp_path, [first, uploaded(second), uploaded("hw3-stwo")], roster, deadline=None)
    assert totals(book) == {first.id: None, second: None, "hw3-stwo": 80}


def test_alike_names_with_a_row_each_are_two_people(tmp_path):
    book = graded(tmp_path, [uploaded("lee"), uploaded("lee-1")], "login\nlee\nlee-1\n", None)
    assert totals(book) == {"lee": 80, "lee-1": 80}


def test_numbered_students_are_no_rivals():
    students = [uploaded(name) for name in ("student-1", "student-2", "student-11", "s1_1", "s11")]
    assert not any(each.rivals for each in enrol(students, None).students)


def test_a_fix_beside_a_teams_work_holds_only_that_member(tmp_path):
    text = "login,group\none,Team Red\ntwo,Team Red\n"
    team = uploaded("Team Red_5", name="Team Red", moodle_id="5")
    found = totals(graded(tmp_path, [team, uploaded("one")], text, None))
    assert found.pop("two") == 80
    assert list(found.values()) == [None, None]


def test_an_export_that_finds_two_uploads_for_a_row_leaves_it_out(tmp_path):
    graded(tmp_path, [IN_CANVAS, uploaded("xq17")], deadline=None)
    mark(tmp_path, "xq17", override="90", reason="The fix")
    _, export = exported(tmp_path, CANVAS, "canvas")
    assert export.grades == {}
    assert "onestudent_42 and xq17 may both be theirs" in next(iter(export.held))


@pytest.mark.parametrize("roster", [None, ROSTER])
def test_the_upload_that_staff_settle_is_exported(tmp_path, roster):
    uploads = [uploaded(name) for name in ("hw3-xq17", "hw3-xq17-1", "hw3-stwo")]
    graded(tmp_path, uploads, roster, deadline=None)
    mark(tmp_path, "hw3-xq17-1", override="85", reason="The first was abandoned")
    rows, export = exported(tmp_path, CANVAS, "canvas")
    assert ([row[-1] for row in rows[1:]], export.held) == (["85", "80"], {})


def test_two_rows_of_one_name_are_two_people(tmp_path):
    enrolled = enrol(
        [uploaded("Student One")], roster_of(tmp_path, "name\nStudent One\nStudent One\n")
    )
    assert (len(enrolled.unmatched), len(enrolled.missing)) == (1, 2)
    assert "lines 2 and 3" in enrolled.notes[0]


def test_a_name_is_not_given_to_the_namesake_who_is_left_over(tmp_path):
    roster = roster_of(tmp_path, "name,login\nStudent One,a1\nStudent One,b2\n")
    enrolled = enrol([uploaded("a1"), uploaded("Student One")], roster)
    assert [each.person.login for each in enrolled.missing] == ["b2"]


@pytest.mark.parametrize(
    ("listed", "handed_in"),
    [
        ("Søren Bjørn", "bjornsoren"),
        ("Søren Bjørn", "Soeren Bjoern"),
        ("Łukasz Wałęsa", "Walesa, Lukasz"),
        ("Đặng Æsa Þór", "dang aesa thor"),
        ("Işık Groß", "ISIK GROSS"),
    ],
)
def test_names_match_across_letters_that_have_no_accent_to_drop(tmp_path, listed, handed_in):
    enrolled = enrol([uploaded(handed_in)], roster_of(tmp_path, f"name\n{listed}\n"))
    assert enrolled.students == (Student(handed_in, Person(listed), upload=handed_in),)


def test_names_in_other_scripts_that_sound_alike_stay_apart(tmp_path):
    assert enrol([uploaded("王伟")], roster_of(tmp_path, "name\n汪伟\n")).unmatched


def test_a_fix_under_the_very_id_of_an_lms_upload_is_a_second_upload(tmp_path):
    (tmp_path / "sone").mkdir()
    for name in ("sone/fix.c", *(f"HW_{s}_attempt_2030-03-01-21-30-00_a.c" for s in ("sone", "x"))):
        (tmp_path / name).write_text("int x;\n")
    with open_class(None, tmp_path) as download:
        students = enrol(download.students, None).students
    assert {each.id: each.rivals for each in students} == {
        "sone": ("sone (added)",),
        "sone (added)": ("sone",),
        "x": (),
    }


def test_one_canvas_id_under_two_names_is_one_student():
    renamed = uploaded("otherstudent_42", canvas_id="42")
    assert all(each.rivals for each in enrol([IN_CANVAS, renamed], None).students)
