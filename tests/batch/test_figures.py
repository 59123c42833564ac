from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.batch.regrade import CaseMove, Standing, Standings, moves_between
from grader.batch.statistics import MAX_BINS, CaseRate, histogram
from grader.records.report import Status

BEFORE = Standing(Status.GRADED, 4, None, "first upload", "PF")
OLD = Standings({"easy": 4, "hard": 6}, "cases", {"one": BEFORE})


def moves(weights=OLD.weights, fingerprint="cases", old=OLD, **changes):
    standing = replace(old.students["one"], **changes)
    return moves_between(old, Standings(weights, fingerprint, {"one": standing}))


@pytest.mark.parametrize(
    ("changes", "cause", "after", "cases"),
    [
        ({"weights": {"easy": 7, "hard": 3}, "score": 7}, "weights changed", "7", [("easy", 4, 7)]),
        (
            {"submission": "second upload", "results": "PP", "score": 10},
            "the submission changed",
            "10",
            [("hard", 0, 6)],
        ),
        (
            {"fingerprint": "other", "weights": {"new": 4, "hard": 6}, "results": "FP", "score": 6},
            "the cases, seed or toolchain changed",
            "6",
            [("hard", 0, 6), ("easy", 4, 0)],
        ),
        ({"results": "FF", "score": 0}, "the cases were run again", "0", [("easy", 4, 0)]),
        ({"warning_penalty": 1, "score": 3}, "the cost of warnings", "3", []),
        ({"override": 9, "score": 9}, "an override", "9", []),
        (
            {"status": Status.ERROR, "score": None, "results": "--"},
            "a fault of the grader or its machine",
            "error",
            [("easy", 4, 0)],
        ),
    ],
)
def test_a_move_names_its_cause_and_cases(changes, cause, after, cases):
    [move] = moves(**changes)
    assert (move.before, move.after, move.causes) == ("4", after, (cause,))
    assert move.cases == tuple(CaseMove(*case) for case in cases)


def test_the_same_score_is_no_move_and_neither_is_a_first_total():
    assert moves(submission="second upload") == []
    assert moves(manual=5, total=9) == []


def test_a_changed_total_is_a_move():
    marked = replace(OLD, students={"one": replace(BEFORE, manual=5, total=9)})
    [move] = moves(old=marked, manual=2, total=6)
    assert (move.total_before, move.total_after, move.causes) == (9, 6, ("manual marks",))


def test_students_who_come_and_go_are_listed():
    found = moves_between(OLD, replace(OLD, students={"two": BEFORE}))
    assert [(move.student, move.before, move.after) for move in found] == [
        ("one", "4", "not in the class"),
        ("two", "not in the class", "4"),
    ]


@given(
    st.lists(st.integers(0, 150_00).map(lambda cents: cents / 100)),
    st.sampled_from([0, 0.5, 1, 7, 20, 90, 110, 1000]),
)
def test_each_score_is_counted_in_the_bin_whose_bounds_hold_it(scores, max_score):
    bins = histogram(scores, max_score)
    assert len(bins) <= MAX_BINS
    assert bins[0].low == 0 and bins[-1].high > max([max_score, *scores])
    for each in bins:
        assert each.count == sum(each.low <= score < each.high for score in scores)


def test_full_marks_have_a_bin_of_their_own():
    assert [(each.low, each.count) for each in histogram([89.5, 90, 90], 90)[-2:]] == [
        (85, 1),
        (90, 2),
    ]


@pytest.mark.parametrize(
    ("passed", "failed", "suspect"), [(0, 4, False), (1, 4, True), (21, 79, False), (0, 0, False)]
)
def test_a_case_is_suspect_when_nearly_all_of_enough_students_fail(passed, failed, suspect):
    assert CaseRate(0, "part", "case", 1, True, passed, failed).suspect is suspect


def test_a_move_counts_partial_credit():
    [move] = moves(score=7, shares=(("hard", 0.5),))
    assert (move.causes, move.cases) == (("the cases were run again",), (CaseMove("hard", 0, 3),))
