import pytest

from grader.intake.canvas import canvas_files
from grader.intake.dates import parse_date, parse_lms_date
from grader.intake.download import open_class
from grader.intake.lms import moodle_folder
from grader.intake.student import Person, Student


def read(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text("int x;\n")
    with open_class(None, folder) as download:
        return {student: sorted(download.files(student)) for student in download.students}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["group_1_42_9001_a.c"], {"42": ["a.c"]}),
        (["group_1_LATE_42_9001_a.c"], {"42": ["a.c"]}),
        (["lab_1_42_9001_a.c", "lab_1_42_9002_a.h"], {"42": ["a.c", "a.h"]}),
        (["lab_1_42_9001_a.c", "lab_2_57_9002_a.c"], {"42": ["a.c"], "57": ["a.c"]}),
        (["cs_101_42_9001_a.c", "other_57_9002_a.c"], {"42": ["a.c"], "57": ["a.c"]}),
        (["lab_1_42_text.html", "lab_1_42_9001_a.c"], {"42": ["a.c", "text.html"]}),
        # Here the third number is the student's own.
        (["one_42_9001_3_a.c"], {"42": ["3_a.c"]}),
        (["one_42_9001_1_a.c", "one_42_9002_2_b.c"], {"42": ["1_a.c", "2_b.c"]}),
        (["one_42_9001_20301234_a.c", "two_57_9002_a.c"], {"42": ["20301234_a.c"], "57": ["a.c"]}),
    ],
)
def test_a_canvas_name_that_ends_in_a_number_is_told_from_a_file_that_starts_with_one(
    tmp_path, names, expected
):
    found = read(tmp_path, *names)
    assert {student.person.canvas_id: files for student, files in found.items()} == expected


def test_an_upload_keeps_the_names_by_which_its_lms_takes_feedback(tmp_path):
    (tmp_path / "canvas").mkdir()
    [team] = read(tmp_path / "canvas", "group_1_42_9001_a.c", "group_1_42_9002_a.h")
    assert [(f.user_id, f.attachment_id, f.name) for f in canvas_files(team)] == [
        ("42", "9001", "a.c"),
        ("42", "9002", "a.h"),
    ]
    (tmp_path / "moodle").mkdir()
    names = ("One_7_assignsubmission_file_/a.c", "Two_8_assignsubmission_file_a.c")
    assert list(map(moodle_folder, read(tmp_path / "moodle", *names))) == [
        "One_7_assignsubmission_file_",
        "Two_8_assignsubmission_file",
    ]


def test_a_batch_that_kept_only_the_first_name_still_has_one():
    student = Student("one_42", Person(canvas_id="42"), upload="one_LATE_42_9001_a.c")
    assert [file.attachment_id for file in canvas_files(student)] == ["9001"]
    assert canvas_files(Student("lab_1_2_a", upload="other_1_2_a")) == []


def test_a_class_in_another_language_needs_no_assignment(tmp_path):
    found = read(tmp_path, "one.py", "two/pkg.py", "notes.txt")
    assert {student.id: files for student, files in found.items()} == {
        "one": ["one.py"],
        "two": ["pkg.py"],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "Friday, 1 November 2030, 9:30 PM",
        "Freitag, 1. November 2030, 21:30",
        "vendredi 1 novembre 2030, 21:30",
        "1 marraskuuta 2030, 21:30",
        "2030年 11月 1日(金曜日) 21:30",
    ],
)
def test_a_date_is_read_in_the_language_of_the_lms(text):
    assert str(parse_lms_date(text)) == "2030-11-01 21:30:00"


@pytest.mark.parametrize("text", ["03/04/2030", "30/03/04", "26-03-27", "03/04/2030 9:30 PM"])
def test_a_date_whose_order_is_unclear_is_refused(text):
    with pytest.raises(ValueError, match="could have the day or the"):
        parse_date(text)
    assert parse_lms_date(text) is None
