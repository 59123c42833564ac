import shutil
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.gradebook.book import read_gradebook
from grader.gradebook.deadline import Deadline, Term
from grader.gradebook.lateness import Balance
from tests.gradebook.classroom import entry, mark, write

DUE = datetime(2030, 3, 1, 23, 59, 59)
DAY = timedelta(days=1)


def grade_term(folder, *works):
    """One student with 3 late days, at most 2 at a time, 5 minutes' grace, and 10% a day."""
    names = [f"hw{number}" for number in range(1, len(works) + 1)]
    for place, work in enumerate(works):
        facts = work if isinstance(work, dict) else {"submitted_at": DUE + work}
        deadline = Deadline(DUE.isoformat(), "UTC", 5, Term(tuple(names[:place]), 2, 10))
        student = {"term_id": "one", "late_days": 3} | facts
        write(folder / names[place], [entry("one", student=student)], deadline, manual_points=0)
    return [standing(folder / name) for name in names]


def standing(folder):
    [grade] = read_gradebook(folder).grades
    return grade.total, grade.lateness.left


@pytest.mark.parametrize(
    ("works", "expected"),
    [
        ([DAY, 2 * DAY, DAY], [(80, 2), (80, 0), (72, 0)]),
        ([3 * DAY, 2 * DAY], [(72, 1), (72, 0)]),
        ([timedelta(minutes=5), timedelta(minutes=5, seconds=1)], [(80, 3), (80, 2)]),
        ([DAY + timedelta(minutes=5)], [(80, 2)]),
        ([{"submitted_at": DUE + 2 * DAY, "extension_days": 2}, 2 * DAY], [(80, 3), (80, 1)]),
        ([{"submitted_at": DUE + 2 * DAY, "excused": True}, DAY], [(None, 3), (80, 2)]),
    ],
    ids=["in-order", "cap", "grace", "grace-each-day", "extension", "excused"],
)
def test_late_days_are_spent_in_order_of_due_date(tmp_path, works, expected):
    assert grade_term(tmp_path, *works) == expected


def test_a_mark_in_an_earlier_assignment_mends_the_later_ones_at_once(tmp_path):
    assert grade_term(tmp_path, 2 * DAY, 2 * DAY)[1] == (72, 0)
    stored = (tmp_path / "hw2/gradebook.json").read_text()
    mark(tmp_path / "hw1", "one", days_late="0")
    assert standing(tmp_path / "hw2") == (80, 1)
    assert (tmp_path / "hw2/gradebook.json").read_text() == stored


def test_unknown_lateness_holds_only_the_totals_that_it_could_change(tmp_path):
    found = grade_term(tmp_path, {"marked_late": True}, DAY, DAY, 0 * DAY)
    assert [total for total, _ in found] == [None, 80, None, 80]
    assert "settled in hw1" in read_gradebook(tmp_path / "hw3").grades[0].holds[0]
    mark(tmp_path / "hw1", "one", days_late="1")
    assert standing(tmp_path / "hw3") == (80, 0)


def test_a_batch_without_its_earlier_ones_does_not_hand_out_fresh_days(tmp_path):
    grade_term(tmp_path, 2 * DAY, 2 * DAY)
    shutil.rmtree(tmp_path / "hw1")
    assert standing(tmp_path / "hw2") == (None, None)


def test_late_work_of_nobody_waits(tmp_path):
    stranger = {"term_id": "", "late_days": None}
    found = grade_term(tmp_path, *({"submitted_at": DUE + n * DAY} | stranger for n in (0, 1)))
    assert found == [(80, None), (None, None)]


@given(
    st.integers(0, 9),
    st.integers(0, 4),
    st.lists(st.lists(st.integers(0, 5), min_size=3, max_size=3)),
)
def test_a_balance_holds_every_value_that_the_true_days_could_give(days, cap, works):
    balance, true = Balance(days, days), days
    for fewest, actual, most in map(sorted, works):
        balance = balance.after(fewest, most, cap)
        true -= min(actual, cap, true)
        assert balance.least <= true <= balance.most
