from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.gradebook.book import read_gradebook
from grader.gradebook.lateness import parse_deadline
from grader.intake.dates import parse_date
from grader.intake.student import Student
from tests.gradebook.classroom import entry, mark, write

DUE = parse_deadline("2030-03-01 23:59", "america/chicago")


def at(text, **keys):
    return {"submitted_at": datetime.fromisoformat(text), **keys}


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2030-03-01 23:59", "2030-03-02 05:59:59.900+00:00", 0),
        ("2030-03-01 23:59", "2030-03-02 06:00:00+00:00", 1),
        ("2030-03-01", "2030-03-01 23:59:30", 0),
        ("2030-03-01 5pm", "2030-03-01 17:00:01", 1),
        ("2030-03-02 05:59Z", "2030-03-03 00:00", 2),
        # The clocks go forward on 10 March: 23.5 hours later is already the second day.
        ("2030-03-09 23:59", "2030-03-11 04:59:00+00:00", 1),
        ("2030-03-09 23:59", "2030-03-11 05:30:00+00:00", 2),
        # They go back on 3 November: 24.5 hours later is still the first.
        ("2030-11-02 23:59", "2030-11-04 05:30:00+00:00", 1),
        ("2030-11-02 23:59", "2030-11-04 06:00:00+00:00", 2),
        ("2030-11-03 01:30", "2030-11-03 01:15:00-06:00", 0),
    ],
)
def test_days_late_follow_the_wall_clock(due, submitted, days):
    assert parse_deadline(due, "America/Chicago").days_late(Student("x", **at(submitted))) == days


@given(st.integers(-(10**6), 10**8))
def test_without_daylight_saving_a_day_is_24_hours(seconds):
    submitted = datetime(2030, 3, 1, 12, tzinfo=timezone.utc) + timedelta(seconds=seconds)
    days = parse_deadline("2030-03-01 13:00+01:00", None).days_late(
        Student("x", submitted_at=submitted)
    )
    assert days == max(0, -(-seconds // 86400))


@pytest.mark.parametrize(
    "text",
    [
        "2030-03-14T21:05",
        "2030/3/14 9:05 pm",
        "14.03.2030 21:05:00",
        "3/14/30 9:05 PM",
        "14/03/2030 21:05",
        "Thursday, 14 March 2030, 9:05 PM",
        "Mar 14, 2030 905\u202fPM",
        "14-Mar-30 21:05",
    ],
)
def test_ways_to_write_a_moment(text):
    assert parse_date(text) == datetime(2030, 3, 14, 21, 5)


@given(st.from_regex(r"\A[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}( [0-9:apmz+-]{1,12})?\Z"))
def test_any_text_is_a_moment_or_gets_advice(text):
    try:
        assert 1990 <= parse_date(text).year <= 3000
    except ValueError as error:
        assert "Write it like" in str(error)


@pytest.mark.parametrize(
    ("due", "zone", "said"),
    [
        ("friday", "UTC", "is not a date"),
        ("2030-02-30", "UTC", "not a real date"),
        ("3/1/2030", "UTC", "day or the month first"),
        ("2030-03-01", None, "add --timezone"),
        ("2030-03-01", "Berlin", "like Europe/Berlin"),
        ("2030-03-01", "EST", "not a region's"),
    ],
)
def test_a_bad_deadline_says_how_to_write_it(due, zone, said):
    with pytest.raises(UsageError, match=said):
        parse_deadline(due, zone)


LATE_CLASS = [
    entry("covered", student=at("2030-03-04 12:00")),
    entry("overdrawn", student=at("2030-03-04 12:00", late_days=1)),
    entry("extended", student=at("2030-03-04 12:00", late_days=0, extension_days=2)),
    entry("new-date", student=at("2030-03-04 12:00", late_days=0, extended_to="2030-03-04T13:00")),
]


def test_late_days_and_extensions_are_applied_before_the_penalty(tmp_path):
    book = write(tmp_path, LATE_CLASS, DUE, 0, late_days_allowed=3, late_penalty_percent=10)
    assert [(g.days_late, g.total) for g in book.grades] == [(3, 80), (3, 64), (1, 72), (0, 80)]
    assert book.grades[1].flags == ("3 days late with 1 late day left: overdrawn by 2.",)
    assert (book.grades[0].flags, book.grades[1].score) == ((), 80)


def test_no_penalty_unless_the_assignment_sets_one(tmp_path):
    book = write(tmp_path, LATE_CLASS, DUE, 0, late_days_allowed=3)
    assert {grade.total for grade in book.grades} == {80}
    assert "overdrawn" in book.grades[1].flags[0]
    assert "Give --due again" in write(tmp_path, LATE_CLASS, None, 0).warnings[0]


def test_a_penalty_that_cannot_be_worked_out_waits_for_the_instructor(tmp_path):
    entries = [
        entry("late", student={"marked_late": True}),
        entry("on-time", student={"marked_late": False}),
        entry("no-time"),
    ]
    book = write(tmp_path, entries, DUE, 0, late_penalty_percent=60)
    assert [grade.total for grade in book.grades] == [None, 80, None]
    mark(tmp_path, "late", days_late="2")
    mark(tmp_path, "no-time", days_late="0")
    assert [grade.total for grade in read_gradebook(tmp_path).grades] == [0, 80, 80]
