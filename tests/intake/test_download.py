import base64
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.gradebook.enrolment import enrol
from grader.gradebook.roster import read_roster
from grader.intake.download import open_class
from grader.intake.student import Person, assign_ids
from tests.intake.assignments import HEADER, OTHER_WORK, PROGRAM, WORK, library, make_assignment
from tests.intake.layouts import LAYOUTS, lay_out, write_files, write_roster, zip_bytes

LIBRARY = library()
CLASS = {
    "Student One": {"twice.c": WORK},
    "Stüdent Twö": {"hw3/Twice.c": OTHER_WORK, "hw3/twice.h": HEADER},
    "Student Three": {"a/twice.c": WORK, "b/twice.c": OTHER_WORK},
    "Student Four": {"notes.txt": b"sorry", "report.pdf": b"%PDF-"},
    "Student Five": {"work.zip": b"PK broken", "notes.txt": b""},
}
EXPECTED = {
    "00001": WORK,
    "00002": OTHER_WORK,
    "00003": "ambiguous",
    "00004": "missing",
    "00005": "refused",
    "00006": "missing",
}


def gist(submission):
    if submission.problem:
        return submission.problem.kind
    return submission.sources[submission.units[0]].encode()


def read(source, assignment=LIBRARY, **options):
    with open_class(assignment, source, **options) as download:
        work = {each.id: gist(download.submission(each)) for each in download.students}
        return download, work


def read_zip(tmp_path, files, assignment=LIBRARY):
    return read(write_files(tmp_path, {"class.zip": zip_bytes(files)}) / "class.zip", assignment)


@pytest.mark.parametrize("zipped", [True, False], ids=["zip", "folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_class(layout, zipped, tmp_path):
    roster = read_roster(write_roster(tmp_path / "roster.csv", [*CLASS, "Student Six"]))
    with open_class(LIBRARY, lay_out(layout, tmp_path, CLASS, zipped)) as download:
        enrolled = enrol(download.students, roster)
        with ThreadPoolExecutor(4) as pool:
            submissions = list(pool.map(download.submission, enrolled.students))
    sids = [student.person.sid for student in enrolled.students]
    assert dict(zip(sids, map(gist, submissions), strict=True)) == EXPECTED
    assert [student.name for student in enrolled.missing] == ["Student Six"]
    assert (enrolled.unmatched, enrolled.notes, download.notes) == ((), (), ())
    assert {each.id for each in download.students} < {each.id for each in enrolled.students}


@pytest.mark.parametrize("zipped", [True, False], ids=["zip", "folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_class_of_one_is_still_a_class(layout, zipped, tmp_path):
    _, work = read(lay_out(layout, tmp_path, {"Student One": {"twice.c": WORK}}, zipped))
    assert list(work.values()) == [WORK]
    assert "one" in next(iter(work)).lower()


GRADESCOPE = f"""---
submission_1:
  :submitters:
  - :name: !binary |-
      {base64.b64encode("Stüdent One".encode()).decode()}
    :sid: '00123'
    :email: One@example.edu
  - :name: Student Two
    :sid: 0777
  :created_at: 2030-03-02 07:15:09.123456000 Z
  :results:
    output: |
      \x1b[31m
      ...
    tests:
    - name: =
  :history:
  - :submitters: []
    :created_at: 2030-03-09 01:00:00.000000000 Z
    :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {{}}
...
submission_2:
  :submitters:
  - :name: No
    :sid:
    :email: three@example.edu
  :created_at: 2030-03-01 23:00:00.000000000 -06:00
...
""".encode()


def test_gradescope_groups_stray_marks_and_ruby_tags(tmp_path):
    files = {"submission_1/twice.c": WORK, "submission_2/twice.c": OTHER_WORK}
    download, work = read_zip(tmp_path, files | {"submission_metadata.yml": GRADESCOPE})
    assert work == {"0777": WORK, "one@example.edu": WORK, "three@example.edu": OTHER_WORK}
    two, one, three = download.students
    assert one.person == Person("Stüdent One", "One@example.edu", "00123")
    assert (one.partners, two.partners, three.name) == (("0777",), ("one@example.edu",), "No")
    assert one.submitted_at == datetime(2030, 3, 2, 7, 15, 9, tzinfo=timezone.utc)
    assert three.submitted_at == datetime(2030, 3, 2, 5, tzinfo=timezone.utc)


def test_a_damaged_gradescope_entry_costs_only_its_name(tmp_path):
    metadata = GRADESCOPE.replace(b":name: No", b":name: [")
    files = {"submission_2/twice.c": WORK, "submission_metadata.yml": metadata}
    download, work = read_zip(tmp_path, files)
    assert work == {"0777": "missing", "one@example.edu": "missing", "submission_2": WORK}
    assert "submission_2" in download.notes[0]
    with pytest.raises(UsageError, match="names no student"):
        read_zip(tmp_path, files | {"submission_metadata.yml": b"[ nonsense"})


def test_canvas_names(tmp_path):
    download, work = read_zip(
        tmp_path,
        {
            "onestudent_LATE_42_9001_twice-1.c": WORK,
            "onestudent_LATE_42_9002_twice-1.h": HEADER,
            "onestudent_43_9003_2_3_twice.c": OTHER_WORK,
            "o_neill2_late_44_text.html": b"<p>",
            "LATE_anon_Ab3xZ_9004_twice.c": WORK,
            "by-email/twice.c": WORK,
        },
    )
    assert work == {
        "anon_Ab3xZ": WORK,
        "by-email": WORK,
        "o_neill2_44": "missing",
        "onestudent_42": WORK,
        "onestudent_43": OTHER_WORK,
    }
    assert [each.marked_late for each in download.students] == [True, None, True, True, False]


def test_moodle_names(tmp_path):
    _, work = read_zip(
        tmp_path,
        {
            "Student One_77_assignsubmission_file/twice.c": WORK,
            "Student One_77_assignsubmission_onlinetext/onlinetext.html": b"<p>",
            "Student One_78_assignsubmission_file_twice.c": OTHER_WORK,
            "Participant_79_assignsubmission_file_/twice.c": WORK,
            "Default group_assignsubmission_file/twice.c": WORK,
        },
    )
    assert work == {
        "Default group": WORK,
        "Participant_79": WORK,
        "Student One_77": WORK,
        "Student One_78": OTHER_WORK,
    }


def test_blackboard_grades_the_last_attempt_with_work_and_trusts_the_receipt(tmp_path):
    first, second, third = (f"HW_3_s_one_poging_2030-03-0{day}-10-00-00" for day in (1, 2, 3))
    receipt = f"Naam: Student One (s_one)\r\n\tOrigineel: twice.c\r\n\tNaam: {second}_tw3ce.c_\r\n"
    download, work = read_zip(
        tmp_path,
        {
            f"{first}_twice.c": OTHER_WORK,
            f"{second}.txt": receipt.encode(),
            f"{second}_tw3ce.c_": WORK,
            f"{third}.txt": b"Naam: Student One (s_one)\nOpmerking: only a comment",
            "HW_3_t_one_poging_2030-03-01-10-00-00_twice.c": OTHER_WORK,
        },
    )
    assert work == {"s_one": WORK, "t_one": OTHER_WORK}
    student = download.students[0]
    assert (student.name, student.submitted_at) == ("Student One", datetime(2030, 3, 2, 10))
    assert "Of 3 attempts, the last that holds the work" in student.notes[0]


def test_brightspace_orders_attempts_by_time_and_never_guesses_the_order(tmp_path):
    download, work = read_zip(
        tmp_path,
        {
            "hw/111-222 - Student One-Two - Mar 1, 2030 1159 PM/twice.c": WORK,
            "hw/111-222 - Student One-Two - Mar 1, 2030 1201 AM/twice.c": OTHER_WORK,
            "hw/111-222 - Student One-Two - Feb 28, 2030 900 PM/twice.c": OTHER_WORK,
            "hw/112-222 - 00123 - Student Two- Mar 1, 2030 905 AM - twice.c": WORK,
            "hw/113-222 - Student Three - 1 mrt 2030 1000/twice.c": WORK,
            "hw/113-222 - Student Three - 2 mrt 2030 1000/twice.c": OTHER_WORK,
            "hw/index.html": b"",
        },
    )
    assert list(work.values()) == [WORK, "ambiguous", WORK]
    assert download.students[0].submitted_at == datetime(2030, 3, 1, 23, 59)
    assert (download.students[2].person.sid, download.notes) == ("00123", ())


def test_a_plain_folder_mixes_folders_archives_and_files(tmp_path):
    files = {
        "A Folder/twice.c": WORK,
        "=1+1/twice.c": WORK,
        "zipped.zip": zip_bytes({"twice.c": WORK}),
        "zipped/twice.c": WORK,
        "student-1.c": b"not even C",
        "student-2.c": WORK,
        "prefixed_twice.c": WORK,
        "prefixed_twice.h": HEADER,
        "prefixed_main.c": PROGRAM,
        "twice-suffixed.c": WORK,
        "twice.h": HEADER,
        "roster.csv": b"",
        "results/students/x/twice.c": WORK,
    }
    (write_files(tmp_path, files) / "empty").mkdir()
    (tmp_path / "linked").symlink_to(tmp_path / "zipped")
    download, work = read(tmp_path, skip=tmp_path / "results")
    same = ["A Folder", "=1+1", "zipped", "student-2", "prefixed", "suffixed"]
    others = {"student-1": b"not even C", "empty": "missing", "linked": "refused"}
    assert work == dict.fromkeys(same, WORK) | others
    assert download.notes == ("Not taken for anyone's submission: roster.csv and twice.h.",)


def test_flat_programs_are_joined_only_when_they_are_one_program(tmp_path):
    files = {
        "one_main.c": b'#include "hand.h"\nint main(void) {}',
        "one_hand.h": b"int x;",
        "student_two.c": PROGRAM,
        "student_three_twice.c": PROGRAM,
    }
    _, work = read(write_files(tmp_path, files), make_assignment())
    assert list(work) == ["one", "student_three", "student_two"]


def test_wrappers_are_looked_through_but_one_students_project_is_not(tmp_path):
    files = {"a/b/one/twice.c": WORK, "a/b/two/twice.c": WORK, "a/b/twice.h": HEADER}
    assert list(read_zip(tmp_path, files)[1]) == ["one", "two"]
    assert list(read_zip(tmp_path, {"inner.zip": zip_bytes(files)})[1]) == ["one", "two"]
    assert read_zip(tmp_path, {"one.zip": b"PK broken"})[1] == {"one": "refused"}
    files = {"one/src/twice.c": WORK, "one/tests/t.c": PROGRAM, "one/try.c": PROGRAM}
    assert read(write_files(tmp_path / "class", files))[1] == {"one": WORK}


def test_a_path_that_leaves_the_archive_costs_only_its_student(tmp_path):
    files = {"one/twice.c": WORK, "two/../one/twice.c": OTHER_WORK, "../x.c": b"", "/y.c": b""}
    download, work = read_zip(tmp_path, files)
    assert work == {"one": WORK, "two": "refused"}
    assert "lead outside" in download.notes[0]


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("absent.zip", None, "does not exist"),
        ("class.zip", b"PK\3\4 cut short", "damaged"),
        ("class.zip", b"<html>Please log in", "damaged"),
        ("class.zip", zip_bytes({"notes.pdf": b""}), "no submissions: found notes.pdf"),
        ("twice.c", WORK, "not a zip or a folder"),
    ],
    ids=["absent", "cut", "web-page", "no-work", "source"],
)
def test_a_source_that_is_no_class_is_a_usage_error(tmp_path, name, data, said):
    write_files(tmp_path, {} if data is None else {name: data})
    with pytest.raises(UsageError, match=said):
        read(tmp_path / name)


@given(st.lists(st.text() | st.sampled_from(["a", "A", "a/", "a_", ".", "..", "", "é" * 300])))
def test_ids_are_safe_and_distinct(names):
    ids = assign_ids(names)
    assert len({each.casefold() for each in ids}) == len(names)
    for each in ids:
        assert 0 < len(each.encode()) < 255
        assert not each.startswith(".")
        assert not set(each) & set("/\0\n\x1b")


NAME_PARTS = [
    *("one", "two", "/", "/", "..", "\\", " - ", "_", "twice.c", ".zip", ".txt", ".h", "é", "src"),
    *("_42_9001_", "_7_assignsubmission_file", "_x_attempt_2030-03-01-10-00-00", "1-2 - "),
    "Mar 1, 2030 930 PM",
]


@given(st.lists(st.lists(st.sampled_from(NAME_PARTS), min_size=1).map("".join), max_size=6))
def test_any_names_give_students_or_a_usage_error(tmp_path_factory, names):
    folder = tmp_path_factory.getbasetemp() / "any-names"
    try:
        download, work = read_zip(folder, dict.fromkeys(names, WORK))
    except UsageError as error:
        assert "holds no submissions" in str(error)
    else:
        assert len(work) == len(download.students) > 0
        assert set(work.values()) <= {WORK, "missing", "refused"}
