"""Suspect lines in programs and functions, with the real compilers."""

import pytest

from tests.engine import library
from tests.feedback.support import (
    INPUTS,
    LARGEST,
    changed,
    largest_grader,
    lines_of,
    locating,
    report_on,
)
from tests.programs.course import C
from tests.python.course import SOLUTION, WEATHER, grader_of

SECOND_LOOP = "for (int i = 0; i < count; i++) {"


@pytest.fixture(scope="module")
def largest(tmp_path_factory):
    return locating(largest_grader(tmp_path_factory.mktemp("largest")))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (SECOND_LOOP, "for (int i = 1; i < count; i++) {", "small change"),
        ("items[i] > largest", "items[i] < largest", "small change"),
        ("int total = 0;", "int total;", "before it is set"),
        ("Largest: %d", "Lagrest: %d", "the wording differs"),
        (SECOND_LOOP, "for (int i = 0; i < count; i += 0) {", "loop that does not end"),
        ("(items[i] > largest)", "(items[i] > largest);", "ends the statement"),
        ('scanf("%d", &count)', 'scanf("%d", count)', ""),
    ],
)
def test_the_line_of_the_mistake_comes_first(largest, old, new, reason):
    report = report_on(largest, changed(LARGEST, old, new))
    assert new in lines_of(report)[0]
    assert reason in report.suspects[0].reason
    assert len(report.suspects) <= 3


def test_an_edit_that_mends_every_run_proves_the_line(largest):
    wrong = changed(LARGEST, "items[i] > largest", "items[i] < largest")
    first = report_on(largest, wrong).suspects[0]
    assert first.proved
    assert report_on(largest, changed(wrong, "if (items[i] < largest)", first.edit)).passed


def test_two_mistakes_leave_nothing_proved(largest):
    wrong = changed(changed(LARGEST, "] > largest", "] < largest"), "total = 0", "total = 1")
    report = report_on(largest, wrong)
    assert not any(each.proved for each in report.suspects)
    assert {"if (items[i] < largest)", "int total = 1;"} <= set(lines_of(report))


def test_a_deletion_that_mends_every_run_is_only_a_lead(largest):
    wrong = changed(LARGEST, "total += items[i];", "total += items[i];\n        total++;")
    report = report_on(largest, wrong)
    assert "total++;" in lines_of(report)
    assert not any(each.proved for each in report.suspects)


def test_right_code_has_no_suspect_line(largest):
    report = report_on(largest, LARGEST)
    assert report.passed and not report.suspects


def test_hidden_cases_feed_no_line(tmp_path):
    hidden = {text: "visibility: hidden" for text in INPUTS if "-" in text}
    grader = locating(largest_grader(tmp_path, hidden))
    report = report_on(grader, changed(LARGEST, "largest = items[0]", "largest = 0"))
    assert report.score == len(INPUTS) - len(hidden)
    assert not report.suspects


@pytest.mark.parametrize(
    ("variable", "policy", "located"),
    [("1", "true", True), ("0", "true", False), ("1", "false", False)],
)
def test_the_search_can_be_switched_off(tmp_path, monkeypatch, variable, policy, located):
    monkeypatch.setenv("GRADER_LOCATE", variable)
    grader = largest_grader(tmp_path, top=f"{C}policies: {{locate: {policy}}}\n")
    report = report_on(grader, changed(LARGEST, "total = 0", "total = 1"))
    assert report.advice and bool(report.suspects) is located


def test_a_function_is_mended_where_it_goes_wrong_and_not_in_its_caller(tmp_path):
    grader = locating(library.grader_of(library.write_library(tmp_path)))
    body = changed(library.BODIES["total"], "i = 0", "i = 1")
    report = report_on(grader, library.source(total=body), "lib.c")
    assert lines_of(report) == ["for (int i = 1; i < count; i++) sum += items[i];"]
    assert (report.suspects[0].proved, report.suspects[0].tag) == (True, "total")


def test_python_gets_its_line_too():
    grader = locating(grader_of.__wrapped__(WEATHER))
    report = report_on(grader, changed(SOLUTION, "]) / 2", "]) // 2"), "weather.py")
    assert lines_of(report)[0].endswith("// 2")
    assert report.suspects[0].proved
