import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.gradebook import marks_file
from grader.gradebook.book import read_gradebook
from grader.gradebook.table import csv_text, guarded, parse_table
from grader.intake.student import Person
from grader.records.report import Status
from tests.gradebook.classroom import entry, mark, read_csv, write


def totals(book):
    return {grade.student.id: grade.total for grade in book.grades}


def test_unmarked_is_not_zero_and_only_graded_has_a_score(tmp_path):
    others = [entry(status.value, status=status) for status in list(Status)[1:]]
    write(tmp_path, [entry("unmarked"), entry("zero"), *others])
    mark(tmp_path, "zero", manual="0")
    write(tmp_path, [entry("unmarked"), entry("zero"), *others])
    keys = ("student", "status", "score", "max_score", "manual", "total")
    assert [tuple(map(row.get, keys)) for row in read_csv(tmp_path / "grades.csv")] == [
        ("unmarked", "graded", "80", "90", "", ""),
        ("zero", "graded", "80", "90", "0", "80"),
        ("needs_review", "needs_review", "", "90", "", ""),
        ("missing", "missing", "", "90", "", ""),
        ("error", "error", "", "90", "", ""),
    ]


def test_without_manual_points_nothing_waits_for_a_mark(tmp_path):
    assert totals(write(tmp_path, [entry("one")], manual_points=0)) == {"one": 80}


def test_an_override_settles_a_review_once_it_has_a_reason(tmp_path):
    write(tmp_path, [entry("one", status=Status.NEEDS_REVIEW)])
    mark(tmp_path, "one", manual="9", override="70")
    [grade] = read_gradebook(tmp_path).grades
    assert (grade.status, grade.total) == (Status.NEEDS_REVIEW, None)
    assert "needs a reason" in grade.flags[0]
    mark(tmp_path, "one", reason="read by eye")
    [grade] = read_gradebook(tmp_path).grades
    assert (grade.status, grade.score, grade.total) == (Status.GRADED, 70, 79)


def test_unchecked_points_hold_the_total_back(tmp_path):
    partly = entry("one", unchecked_points=5, provisional=("valgrind is absent.",))
    [grade] = write(tmp_path, [partly], manual_points=0).grades
    assert (grade.total, grade.holds) == (None, ("5 points were not checked. valgrind is absent.",))


def test_marks_survive_a_regrade_and_are_doubted_when_the_work_changes(tmp_path):
    write(tmp_path, [entry("one"), entry("two")])
    mark(tmp_path, "one", manual="8")
    assert totals(write(tmp_path, [entry("one", 85), entry("two")]))["one"] == 93
    changed = [entry("one", digest="second"), entry("two", digest="second")]
    for _ in range(2):
        grade = write(tmp_path, changed).grades[0]
        assert (grade.manual, grade.total) == (8, None)
        assert "changed after it was marked" in grade.flags[0]
    mark(tmp_path, "one", version="")
    mark(tmp_path, "two", manual="5")
    assert totals(read_gradebook(tmp_path)) == {"one": 88, "two": 85}
    # The emptied cell vouched for the second version, not for whatever comes next.
    assert totals(write(tmp_path, [entry("one", digest="third"), changed[1]]))["one"] is None


def test_a_student_who_drops_out_and_returns_keeps_the_marks(tmp_path):
    write(tmp_path, [entry("one"), entry("two")])
    mark(tmp_path, "two", manual="7", comment='Good, "tidy"\nwork', marker="TA 2")
    book = write(tmp_path, [entry("one"), entry("three")])
    assert "two (line 3)" in book.warnings[1]
    book = write(tmp_path, [entry("one"), entry("two"), entry("three")])
    assert (book.grades[1].total, book.grades[1].comment) == (87, 'Good, "tidy"\nwork')
    assert read_csv(tmp_path / "marks.csv")[1]["marker"] == "TA 2"


def test_marks_follow_a_student_whose_id_changes(tmp_path):
    write(tmp_path, [entry("before_42", person=Person(canvas_id="42"))])
    mark(tmp_path, "before_42", manual="7")
    book = write(tmp_path, [entry("after_42", person=Person(canvas_id="42"))])
    assert (totals(book), book.warnings) == ({"after_42": 87}, ())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_may_save_the_file_its_own_way(tmp_path, encoding):
    entries = [entry(id) for id in ("007", "7", "0042", "123456789012345", "3-1", "=1+1")]
    write(tmp_path, entries)
    versions = [row["version"] for row in read_csv(tmp_path / "marks.csv")]
    shown = ["7", "7", "42", "1,23457E+14", "01.Mär", "=1+1"]
    rows = [
        f"{v};{s};{n},5;très bien" for n, (s, v) in enumerate(zip(shown, versions, strict=True))
    ]
    text = "\r\n".join(["Homework 3;;;", ";;;", " VERSION ;Student;Manual;Comment", *rows, ";;;"])
    (tmp_path / "marks.csv").write_text(text, encoding=encoding)
    for _ in range(2):
        book = write(tmp_path, [*entries, entry("new")])
        assert list(totals(book).values()) == [80.5, 81.5, 82.5, 83.5, 84.5, 85.5, None]
        assert book.grades[0].comment == "très bien"


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("eight,,,,,", 'manual "eight" must be a number from 0 to 10'),
        ("11,,,,,", "from 0 to 10"),
        ("-1,,,,,", "from 0 to 10"),
        ("8/20,,,,,", "from 0 to 10"),
        ("inf,,,,,", "from 0 to 10"),
        ("8,,91,why,,", "from 0 to 90"),
        ("8,,,,1.5,", "whole number"),
        ("7,5,,,,,v000000-00000000", "more cells than the header"),
        ("8,,,,,\none,,9,,,,,", "lines 2 and 3: they disagree"),
    ],
)
def test_a_bad_cell_holds_back_only_its_student(tmp_path, cells, said):
    header = "student,name,manual,comment,override,reason,days_late,version"
    (tmp_path / "marks.csv").write_text(f"{header}\none,,{cells}\ntwo,,8/10\n")
    book = write(tmp_path, [entry("one"), entry("two")])
    assert totals(book) == {"one": None, "two": 88}
    assert said in book.grades[0].flags[0]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "is empty"),
        (b"PK\3\4workbook", "save it as CSV"),
        (b"who,points\none,8\n", "needs its header row"),
        (b'student,manual,comment\none,8,"open\ntwo,9,\n', "line 2: a cell opens"),
        (b"student,manual,manual\none,8,9\n", "two columns"),
    ],
)
def test_an_unreadable_file_is_left_alone_and_gives_no_total(tmp_path, data, said):
    (tmp_path / "marks.csv").write_bytes(data)
    book = write(tmp_path, [entry("one")], manual_points=0)
    assert (tmp_path / "marks.csv").read_bytes() == data
    assert totals(book) == {"one": None}
    assert said in book.warnings[0]
    with pytest.raises(UsageError, match=said):
        read_gradebook(tmp_path)


def test_a_save_during_the_update_wins(tmp_path, monkeypatch):
    write(tmp_path, [entry("one")])
    real_write = marks_file.write_atomically

    def write_while_the_instructor_saves(path, content, **options):
        mark(tmp_path, "one", manual="6")
        real_write(path, content, **options)

    monkeypatch.setattr(marks_file, "write_atomically", write_while_the_instructor_saves)
    book = write(tmp_path, [entry("one"), entry("two")])
    assert totals(book) == {"one": 86, "two": None}
    assert "saved just now" in book.warnings[0]


def test_an_unchanged_file_is_not_rewritten_and_a_lost_one_has_a_copy(tmp_path):
    write(tmp_path, [entry("one")])
    mark(tmp_path, "one", manual="6")
    saved, inode = (tmp_path / "marks.csv").read_bytes(), (tmp_path / "marks.csv").stat().st_ino
    write(tmp_path, [entry("one")])
    assert (tmp_path / "marks.csv").stat().st_ino == inode
    (tmp_path / "marks.csv").unlink()
    assert "marks-history" in write(tmp_path, [entry("one")]).warnings[1]
    assert [path.read_bytes() for path in (tmp_path / "marks-history").iterdir()] == [saved]


def test_a_newer_format_is_refused_and_a_damaged_one_is_written_anew(tmp_path):
    (tmp_path / "gradebook.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UsageError, match="Upgrade grader"):
        write(tmp_path, [entry("one")])
    (tmp_path / "gradebook.json").write_text("{")
    with pytest.raises(UsageError, match="damaged"):
        read_gradebook(tmp_path)
    assert write(tmp_path, [entry("one")]) == read_gradebook(tmp_path)


def test_no_cell_of_ours_is_a_formula(tmp_path):
    write(tmp_path, [entry("=1+1", person=Person(name="@SUM(A1)"))])
    mark(tmp_path, "'=1+1", manual="1", comment="+1 for style")
    write(tmp_path, [entry("=1+1", person=Person(name="@SUM(A1)"))])
    [row] = read_csv(tmp_path / "grades.csv")
    assert (row["student"], row["name"]) == ("'=1+1", "'@SUM(A1)")
    assert (row["comment"], row["total"]) == ("'+1 for style", "81")


@given(st.text("=+-@'\",;\t\n a1é").map(str.strip), st.sampled_from(",;\t"))
def test_guarded_text_comes_back_as_it_was(text, delimiter):
    data = csv_text([["key", "text"], ["x", guarded(text)]], delimiter).encode()
    table = parse_table("t.csv", data, lambda cells: cells == ("key", "text"), "")
    assert table.rows[0].cell(1) == text
    assert not table.rows[0].cells[1].startswith(("=", "@"))


@given(st.binary() | st.text('student,manual;"\n\r 1\0').map(str.encode))
def test_any_table_is_read_or_refused(data):
    try:
        table = parse_table("t.csv", b"student,manual\n" + data, lambda c: "student" in c, "")
    except UsageError as error:
        assert str(error).startswith("t.csv")
    else:
        assert all(any(cell.strip() for cell in row.cells) for row in table.rows)
