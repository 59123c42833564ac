"""The log of the marking page, and how a total is put together from it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from grader.assignment.rubric_spec import RubricSpec
from grader.errors import UsageError
from grader.gradebook.book import read_gradebook, write_gradebook
from grader.gradebook.entry import OpenCase
from grader.gradebook.marks_log import CLASS, Key, MarksLog, Value, new_change
from grader.intake.student import Person
from grader.records.report import Status
from tests.gradebook.classroom import entry, mark
from tests.intake.assignments import library

FROZEN = Path(__file__).parent.parent / "marking" / "log-format-1"
ITEMS = [
    {"id": id, "points": -points, "text": id} for id, points in {"a": 1, "b": 2, "c": 9}.items()
]
RUBRIC = {
    "sections": [
        {"name": "Style", "most": 2.5, "items": ITEMS[:2]},
        {"name": "Other", "items": ITEMS[2:]},
    ]
}


def write(folder, *entries, rubric=RUBRIC, manual_points=10):
    assignment = library(manual_points=manual_points, rubric=rubric)
    return write_gradebook(folder, assignment, entries or [entry("one")], None)


def put(folder, field, name="", student="one", marker="marker-a", basis="first", **value):
    log = MarksLog(folder)
    edit = log.edit(Key(student, field, name), Value(basis=basis, **value))
    log.append(new_change(marker, "A change", [edit]))


def grade(folder):
    return read_gradebook(folder).grades[0]


def merge(source, target):
    shutil.copytree(source / "marks-log", target / "marks-log", dirs_exist_ok=True)


@pytest.mark.parametrize(("items", "manual"), [("", 10), ("b", 8), ("ab", 7.5), ("abc", 0)])
def test_items_are_capped_by_their_section_and_stop_at_zero(tmp_path, items, manual):
    write(tmp_path)
    put(tmp_path, "manual", items=tuple(items), flag=True)
    assert (grade(tmp_path).manual, grade(tmp_path).total) == (manual, 80 + manual)


def test_a_rubric_may_start_from_zero(tmp_path):
    items = [item | {"points": -item["points"]} for item in ITEMS]
    write(tmp_path, rubric={"start": "zero", "sections": [{"name": "All", "items": items}]})
    put(tmp_path, "manual", items=("a", "b"), flag=True)
    assert grade(tmp_path).manual == 3
    put(tmp_path, "manual", items=("b", "c"), flag=True)
    assert grade(tmp_path).manual == 10


@pytest.mark.parametrize(
    ("items", "said"),
    [([ITEMS[0]] * 2, 'the id "a"'), ([ITEMS[0] | {"points": 1}], "minus sign")],
)
def test_a_rubric_that_cannot_work_is_refused(items, said):
    with pytest.raises(ValidationError, match=said):
        RubricSpec(sections=[{"name": "Style", "items": items}])


def test_the_rubric_reruns_nothing():
    assert library(rubric=RUBRIC).behaviour_digest == library().behaviour_digest


def test_an_item_that_the_assignment_drops_holds_those_who_have_it(tmp_path):
    write(tmp_path)
    put(tmp_path, "manual", items=("a",), flag=True)
    [held] = write(tmp_path, rubric={}).grades
    assert held.total is None
    assert 'no longer has the item "a"' in held.holds[0]


def test_an_item_changed_in_both_places_is_pointed_out(tmp_path):
    write(tmp_path)
    put(tmp_path, "manual", items=("c",), flag=True)
    put(tmp_path, "item", "c", CLASS, basis="an earlier wording", text="New", points=-3)
    book = read_gradebook(tmp_path)
    assert (book.grades[0].manual, book.grades[0].rubric[0].text) == (7, "New")
    assert "changed both" in book.warnings[0]


def test_a_filled_cell_wins_and_says_so_and_adjustments_add_up(tmp_path):
    write(tmp_path)
    put(tmp_path, "manual", items=("a",), flag=True)
    put(tmp_path, "override", points=70, text="On the page")
    put(tmp_path, "adjust", "x", points=2, text="On the page")
    mark(tmp_path, "one", manual="4", override="60", reason="Typed", adjust="-0.5")
    both = grade(tmp_path)
    assert (both.total, both.rubric, both.override_reason) == (65.5, (), "Typed")
    assert [flag.count("wins") for flag in both.flags] == [1, 1, 0]
    mark(tmp_path, "one", manual="", override="", reason="", adjust="")
    assert (grade(tmp_path).total, grade(tmp_path).flags) == (81, ())


def test_marks_survive_a_regrade_and_are_held_while_the_work_differs(tmp_path):
    write(tmp_path)
    put(tmp_path, "manual", flag=True)
    put(tmp_path, "override", points=70, text="By eye")
    assert write(tmp_path, entry("one", 85)).grades[0].total == 80
    [changed] = write(tmp_path, entry("one", 85, digest="second")).grades
    assert (changed.score, changed.total) == (85, None)
    assert write(tmp_path).grades[0].total == 80


def test_marks_above_a_lowered_maximum_are_held(tmp_path):
    write(tmp_path)
    put(tmp_path, "manual", points=9, flag=True)
    assert "the most is now 5" in write(tmp_path, manual_points=5).grades[0].holds[0]


def test_marks_follow_a_changed_id_and_wait_for_a_student_who_left(tmp_path):
    write(tmp_path, entry("one", person=Person(canvas_id="42")))
    put(tmp_path, "manual", flag=True)
    book = write(tmp_path, entry("renamed", person=Person(canvas_id="42")))
    assert (book.grades[0].total, book.warnings) == (90, ())
    assert "kept but not used: renamed" in write(tmp_path, entry("other")).warnings[0]


def test_rulings_on_every_undecided_case_settle_a_review(tmp_path):
    cases = OpenCase("x", 3, True), OpenCase("y", 4, True), OpenCase("z", 5, False)
    doubtful = entry("one", status=Status.NEEDS_REVIEW, open_cases=cases, net_points=78)
    write(tmp_path, doubtful, manual_points=0)
    put(tmp_path, "ruling", "x", flag=True, text="Right")
    assert grade(tmp_path).total is None
    put(tmp_path, "ruling", "y", flag=False, text="Wrong")
    assert (grade(tmp_path).status, grade(tmp_path).total) == (Status.GRADED, 81)
    assert write(tmp_path, replace(doubtful, forfeited=True), manual_points=0).grades[0].total == 0


def test_a_waived_case_that_now_passes_gives_nothing_twice(tmp_path):
    write(tmp_path, entry("one", open_cases=(OpenCase("x", 3, False),), net_points=80))
    put(tmp_path, "ruling", "x", flag=True, text="Unfair")
    assert grade(tmp_path).score == 83
    [mended] = write(tmp_path, entry("one", 83, net_points=83)).grades
    assert mended.score == 83
    assert "is not used" in mended.flags[0]


def test_a_guessed_case_holds_the_total_until_it_has_a_ruling(tmp_path):
    cases = (OpenCase("x", 3, False, unconfirmed=True),)
    book = write(tmp_path, entry("one", open_cases=cases, net_points=80), manual_points=0)
    assert (book.grades[0].total, book.grades[0].unconfirmed) == (None, ("x",))
    put(tmp_path, "ruling", "x", flag=False, text="A fair input")
    assert grade(tmp_path).total == 80


def test_a_choice_of_upload_lapses_when_either_changes(tmp_path):
    def rivals(digest):
        return [
            entry("one", student={"rivals": ("two",), "doubts": ("Whose?",)}),
            entry("two", 5, digest=digest, student={"rivals": ("one",), "doubts": ("Whose?",)}),
        ]

    write(tmp_path, *rivals("first"), manual_points=0)
    put(tmp_path, "upload", flag=True)
    put(tmp_path, "upload", student="two", flag=False)
    chosen, other = read_gradebook(tmp_path).grades
    assert (chosen.total, other.total, other.holds, bool(other.set_aside)) == (80, None, (), True)
    grades = write(tmp_path, *rivals("second"), manual_points=0).grades
    assert [each.holds for each in grades] == [("Whose?",)] * 2


def test_two_copies_merge_and_only_a_disagreement_is_a_conflict(tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    write(here, entry("one"), entry("two"))
    shutil.copytree(here, there)
    put(here, "manual", items=("a",), flag=True)
    put(there, "manual", items=("b",), flag=True, marker="marker-b")
    put(here, "manual", student="two", flag=True)
    put(there, "manual", student="two", flag=True, marker="marker-b")
    put(there, "adjust", "x", student="two", points=1, text="Why", marker="marker-b")
    shutil.copytree(there, here, dirs_exist_ok=True)
    one, two = read_gradebook(here).grades
    assert (one.total, two.total) == (None, 91)
    assert "marker-a and marker-b disagree" in one.holds[0]
    put(here, "manual", items=("b",), flag=True)
    merge(here, there)
    assert [each.total for each in read_gradebook(there).grades] == [88, 91]


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.booleans()), max_size=10))
def test_copies_agree_in_any_order_and_lose_no_unseen_edit(steps):
    key, empty = Key("one", "comment"), MarksLog(Path("absent"))
    copies, unseen = [empty] * 3, set()
    for number, (one, other, merges) in enumerate(steps):
        if merges:
            for change in copies[other].changes.values():
                copies[one] = copies[one].with_change(change)
        else:
            unseen -= set(copies[one].changes)
            change = new_change("a", "", [copies[one].edit(key, Value(str(number)))])
            # No clock is to be trusted.
            copies[one] = copies[one].with_change(replace(change, at=str(-number)))
            unseen.add(change.id)
    changes = [change for copy in copies for change in copy.changes.values()]
    for order in (changes, changes[::-1]):
        merged = empty
        for change in order:
            merged = merged.with_change(change)
        assert {revision.change.id for revision in merged.current(key)} == unseen


@pytest.mark.parametrize("content", ["", '{"format": 1, "id"', "[]", '{"format": 1}', "\0" * 9])
def test_a_damaged_change_holds_every_total(tmp_path, content):
    write(tmp_path, manual_points=0)
    put(tmp_path, "adjust", "x", points=1, text="Why")
    [path] = (tmp_path / "marks-log").iterdir()
    shutil.copy(path, path.with_name("conflicted copy.json"))
    path.with_name("._litter.json").write_text("litter")
    assert grade(tmp_path).total == 81
    path.with_name("cut-short.json").write_text(content)
    book = read_gradebook(tmp_path)
    assert book.grades[0].total is None
    assert "cut-short.json" in book.warnings[0]


def test_a_newer_format_is_refused(tmp_path):
    write(tmp_path)
    (tmp_path / "marks-log").mkdir()
    (tmp_path / "marks-log" / "new.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UsageError, match="Upgrade grader"):
        read_gradebook(tmp_path)


def test_format_1_still_means_what_it_meant(tmp_path):
    shutil.copytree(FROZEN, tmp_path / "marks-log")
    failing = entry("one", open_cases=(OpenCase("x", 3, False),), net_points=80)
    [found] = write(tmp_path, failing).grades
    assert (found.score, found.manual, found.days_late, found.total) == (83, 8.5, 1, 93.5)
    assert [(item.text, item.marker) for item in found.rubric] == [
        ("a", "marker-a"),
        ("Added while marking", "marker-b"),
    ]
    [comment] = found.line_comments
    assert (comment.file, comment.line, comment.text) == ("twice.c", 2, "Name this – please")
    assert (found.comment, found.adjustments[0].reason) == ("Well done", "Found a typo")
