"""Nothing that staff type, wherever they type it, is lost or ignored without a word."""

import csv
import shutil

import pytest

from grader.gradebook.book import read_gradebook, write_grades
from tests.gradebook.classroom import entry, mark, read_csv, write

CLASS = [entry("one"), entry("two")]
HEADER = "student,name,manual,comment,override,reason,days_late,version"


def totals(book):
    return [grade.total for grade in book.grades]


def export(folder):
    book = read_gradebook(folder)
    write_grades(folder, book)
    return book


def save_grades(folder, student="one", delimiter=",", encoding="utf-8", **cells):
    rows = read_csv(folder / "grades.csv")
    next(row for row in rows if row["student"] == student).update(cells)
    with (folder / "grades.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0] | cells), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize("typed", ["+2", "-2", "−2", "'+2", " + 2", "＋2", "=+2", "+2 pts", "-0"])
def test_a_signed_override_is_refused(tmp_path, typed):
    write(tmp_path, CLASS, manual_points=0)
    mark(tmp_path, "one", override=typed, reason="regrade")
    grade = read_gradebook(tmp_path).grades[0]
    assert (grade.score, grade.total) == (80, None)
    assert "use adjust" in grade.holds[0]


def test_an_override_whose_sign_a_spreadsheet_took_is_flagged(tmp_path):
    write(tmp_path, CLASS, manual_points=0)
    mark(tmp_path, "one", override="2", reason="regrade")
    assert "lowers 80 to 2" in read_gradebook(tmp_path).grades[0].flags[0]


@pytest.mark.parametrize(
    ("typed", "total"), [("+2", 79), ("2", 79), ("-1,5", 75.5), ("−3", 74), ("-100", 0)]
)
def test_an_adjustment_moves_the_total_by_just_its_points(tmp_path, typed, total):
    write(tmp_path, CLASS, late_penalty_percent=12.5)
    mark(tmp_path, "one", manual="8", days_late="1", adjust=typed)
    assert "the adjustment needs a reason" in read_gradebook(tmp_path).grades[0].holds[0]
    mark(tmp_path, "one", reason="Found a typo")
    assert export(tmp_path).grades[0].total == total
    assert "Found a typo" in read_csv(tmp_path / "grades.csv")[0]["notes"]


def test_an_older_file_gains_the_adjust_column(tmp_path):
    (tmp_path / "marks.csv").write_text(f"{HEADER}\none,,8,,,,,\n")
    assert totals(write(tmp_path, CLASS)) == [88, None]
    assert list(read_csv(tmp_path / "marks.csv")[0]) == [*HEADER.split(","), "adjust"]


def test_a_stray_comma_that_shifts_the_version_holds_the_total(tmp_path):
    write(tmp_path, CLASS)
    path = tmp_path / "marks.csv"
    path.write_text(path.read_text().replace("one,,,", "one,,7,5,"))
    grade = write(tmp_path, CLASS).grades[0]
    assert grade.total is None
    assert "more cells than the header" in grade.holds[0]


def test_a_reason_alone_is_flagged(tmp_path):
    write(tmp_path, CLASS)
    mark(tmp_path, "one", manual="8", reason="give two more")
    assert "the reason is not used" in read_gradebook(tmp_path).grades[0].flags[0]


@pytest.mark.parametrize("first", [export, lambda folder: write(folder, CLASS)])
def test_the_marks_of_a_deleted_file_hold_their_totals_until_they_are_back(tmp_path, first):
    write(tmp_path, CLASS)
    mark(tmp_path, "one", manual="8", override="70", reason="By eye", comment="Kept")
    export(tmp_path)
    (tmp_path / "marks.csv").unlink()
    assert "was gone" in " ".join(first(tmp_path).warnings)

    mark(tmp_path, "one", manual="8")
    book = write(tmp_path, CLASS)
    [copy] = (tmp_path / "marks-history").glob(f"{_name_in(book.warnings[0])}")
    assert 'override "70"' in book.grades[0].holds[0]
    assert book.grades[0].total is None

    shutil.copy(copy, tmp_path / "marks.csv")
    book = write(tmp_path, CLASS)
    assert (book.grades[0].total, book.grades[0].comment, book.warnings) == (78, "Kept", ())
    assert not (tmp_path / "marks-unused.csv").exists()


def _name_in(warning):
    return warning.partition("marks-history/")[2].partition(")")[0]


def test_deleting_the_list_of_unused_marks_gives_them_up(tmp_path):
    write(tmp_path, CLASS, manual_points=0)
    mark(tmp_path, "one", override="70", reason="By eye")
    export(tmp_path)
    (tmp_path / "marks.csv").unlink()
    assert totals(export(tmp_path)) == [None, 80]
    (tmp_path / "marks-unused.csv").unlink()
    assert totals(export(tmp_path)) == [80, 80]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("override", "Overide"),
        ("override", "New score"),
        ("override", "Korrektur"),
        ("override", ""),
        ("days_late", "Late days"),
        ("manual", "Manual (out of 10)"),
        ("adjust", "Bonus"),
    ],
)
def test_a_mark_under_a_reworded_heading_holds_its_total(tmp_path, ours, theirs):
    write(tmp_path, CLASS, manual_points=0)
    mark(tmp_path, "one", **{ours: "3"}, reason="Why")
    path = tmp_path / "marks.csv"
    path.write_text(path.read_text().replace(ours, theirs, 1))
    for _ in range(2):
        book = write(tmp_path, CLASS, manual_points=0)
        assert totals(book) == [None, 80]
        assert f'Head that column "{ours}"' in book.grades[0].holds[0]
        assert "kept, and not used" in book.warnings[0]


def test_a_column_of_staffs_own_is_named_and_holds_nothing(tmp_path):
    write(tmp_path, CLASS)
    mark(tmp_path, "one", manual="8", **{"style points": "3"})
    book = write(tmp_path, CLASS)
    assert totals(book) == [88, None]
    assert '"style points"' in book.warnings[0]


@pytest.mark.parametrize("name", ["marks.xlsx", "marks (1).csv", "Marks - Copy.ods"])
def test_marks_saved_under_another_name_are_pointed_out(tmp_path, name):
    (tmp_path / name).write_text("student,manual\none,8\n")
    assert name in write(tmp_path, CLASS).warnings[0]


@pytest.mark.parametrize("rewrite", [export, lambda folder: write(folder, CLASS, manual_points=0)])
@pytest.mark.parametrize("column", ["score", "total", "override", "adjust", "days_late"])
def test_a_mark_typed_into_grades_csv_is_kept_and_holds_its_total(tmp_path, rewrite, column):
    write(tmp_path, CLASS, manual_points=0)
    save_grades(tmp_path, **{column: "85"})
    typed = (tmp_path / "grades.csv").read_bytes()
    for _ in range(2):
        book = rewrite(tmp_path)
        assert totals(book) == [None, 80]
        assert "typed in grades.csv" in book.warnings[0]
    assert [row["typed"] for row in read_csv(tmp_path / "marks-unused.csv")] == ["85"]
    assert [path.read_bytes() for path in tmp_path.glob("marks-history/grades/*")] == [typed]


def test_a_total_typed_into_grades_csv_is_answered_only_by_that_total(tmp_path):
    write(tmp_path, CLASS, manual_points=0)
    save_grades(tmp_path, total="85")
    mark(tmp_path, "one", adjust="1", reason="Why")
    assert totals(export(tmp_path)) == [None, 80]
    mark(tmp_path, "one", adjust="5")
    assert totals(export(tmp_path)) == [85, 80]
    assert read_gradebook(tmp_path).warnings == ()


def test_grades_csv_that_was_only_saved_again_holds_nothing(tmp_path):
    write(tmp_path, [entry("007", 80.5)], manual_points=0)
    save_grades(tmp_path, "007", ";", "utf-16", score="80,50")
    path = tmp_path / "grades.csv"
    path.write_text(path.read_text("utf-16").replace("007", "7"), "utf-16")
    book = write(tmp_path, [entry("007", 85)], manual_points=0)
    assert totals(book) == [85]
    assert "grades.csv was edited" in book.warnings[0]
    assert read_gradebook(tmp_path).warnings == ()


def test_grades_csv_without_a_record_of_our_own_is_copied_before_it_is_replaced(tmp_path):
    write(tmp_path, CLASS)
    shutil.rmtree(tmp_path / ".state")
    save_grades(tmp_path, manual="7", comment="Kept")
    book = export(tmp_path)
    assert "grades.csv" in book.warnings[0]
    assert "Kept" in next(tmp_path.glob("marks-history/grades/*")).read_text()
