from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.gradebook.book import read_gradebook
from grader.intake.student import Student
from tests.gradebook.classroom import mark
from tests.gradebook.tables import DUE, graded, roster_of, totals, uploaded

TWO_DAYS_LATE = "2030-03-03 10:00"
MOMENTS = st.integers(-10_000, 60_000).map(lambda n: datetime(2030, 3, 1) + timedelta(minutes=n))


@given(MOMENTS, MOMENTS, st.integers(0, 5))
def test_an_extension_never_makes_a_student_later(submitted, extended, days):
    student = Student("one", submitted_at=submitted)
    granted = replace(student, extended_to=extended.isoformat(), extension_days=days)
    assert DUE.days_late(granted) <= DUE.days_late(student)


def test_an_extension_before_the_deadline_is_flagged_and_not_used(tmp_path):
    book = graded(tmp_path, [uploaded("one")], "login,submitted,due\none,2030-03-01,2030-02-27\n")
    assert totals(book) == {"one": 80}
    assert "before the class's" in book.grades[0].flags[0]
    assert "before the class's deadline" in book.warnings[0]


@pytest.mark.parametrize(
    ("headings", "cells", "total"),
    [
        ("Deadline", "2030-03-04", 80),
        ("New due date", "2 March 2030", 72),
        ("Extra days", "2 days", 80),
        ("Due date,Extension", "2030-03-01 23:59,2", 80),
        # Both say the same, so they do not add up.
        ("Extension days,New deadline", "1,2030-03-02", 72),
        ("Grace days", "3", None),
        ("Verlängerung bis", "4.3.2030", None),
        ("Grace days", "0", 64),
        ("Template", "3", 64),
    ],
)
def test_an_extension_under_any_heading_is_used_or_holds_the_total(
    tmp_path, headings, cells, total
):
    text = f"login,submitted,{headings}\none,{TWO_DAYS_LATE},{cells}\n"
    assert totals(graded(tmp_path, [uploaded("one")], text)) == {"one": total}


def test_a_doubt_about_an_extension_does_not_hold_work_that_is_on_time(tmp_path):
    text = "login,submitted,Grace days\none,2030-03-01,3\n"
    assert totals(graded(tmp_path, [uploaded("one")], text)) == {"one": 80}


def test_the_extension_of_someone_misnamed_holds_the_upload_that_matches_nobody(tmp_path):
    late = replace(uploaded("one"), submitted_at=datetime.fromisoformat(TWO_DAYS_LATE))
    assert totals(graded(tmp_path, [late], "login,extension\noen,2\n")) == {"one": None}


def test_the_columns_that_were_used_and_those_that_were_not_are_named(tmp_path):
    [note] = roster_of(tmp_path, "Login,Section,Deadline\none,A,\n").notes
    assert note == 'Columns of roster.csv used: "Login", "Deadline". Not used: "Section".'


def test_one_columns_dates_say_nothing_of_anothers_order(tmp_path):
    with pytest.raises(UsageError, match="day or the month first"):
        roster_of(tmp_path, "login,submitted,extension\none,3/14/2030,4/3/2030\n")
    notes = roster_of(tmp_path, "login,extension\none,14/3/2030\ntwo,4/3/2030\n").notes
    assert "4/3/2030" in notes[0]
    assert "day first" in notes[0]


@pytest.mark.parametrize("extension", ["2", "2030-03-03", "2030-03-03 12:00"])
def test_days_typed_for_a_canvas_upload_still_get_the_extension(tmp_path, extension):
    student = replace(uploaded("one_42", canvas_id="42"), marked_late=True)
    [grade] = graded(tmp_path, [student], f"canvas_id,extension\n42,{extension}\n").grades
    assert grade.total is None
    assert "counted from the class's deadline" in grade.holds[0]
    mark(tmp_path, "one_42", days_late="3")
    book = read_gradebook(tmp_path)
    assert (book.grades[0].days_late, book.grades[0].total) == (1, 72)
    assert "after the extension of 2 days" in book.grades[0].flags[0]
    assert "Canvas's own late policy" in book.warnings[0]


def test_days_typed_against_a_known_time_replace_it_and_the_extension_is_recalled(tmp_path):
    graded(tmp_path, [uploaded("one")], f"login,submitted,extension\none,{TWO_DAYS_LATE},2\n")
    mark(tmp_path, "one", days_late="2")
    [grade] = read_gradebook(tmp_path).grades
    assert grade.total == 64
    assert "allowed for the extension" in grade.flags[0]
