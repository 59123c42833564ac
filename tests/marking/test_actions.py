"""What the page's actions do to a real batch."""

import json
import shutil

import pytest

from grader.gradebook.book import read_gradebook
from grader.marking.anonymity import handle_of
from tests.gradebook.classroom import mark
from tests.marking.classroom import (
    ASSIGNMENT,
    FIVE,
    FIX,
    FOUR,
    HOSTILE,
    ONE,
    RIGHT,
    THREE,
    TWO,
    UPLOADS,
    Marker,
    Site,
    grade_class,
)
from tests.support import needs

pytestmark = [needs("gcc"), pytest.mark.slow]


def on_disk(folder, student):
    return next(g for g in read_gradebook(folder / "out").grades if g.student.id == student)


def test_an_item_marks_a_student_and_taking_the_last_off_unmarks(marker, folder):
    assert marker.open(ONE)["grade"]["total"] is None
    assert marker.do("apply", name="names")["grade"]["total"] == 14
    saved = on_disk(folder, ONE)
    assert (saved.total, saved.rubric[0].marker) == (14, "marker-a")
    assert marker.do("unapply", name="names")["waiting"]
    assert marker.do("done")["grade"]["total"] == 15
    assert marker.do("manual", points="3,5")["grade"]["total"] == 13.5


def test_style_evidence_is_shown_and_costs_nothing(marker):
    view = marker.open(ONE)
    assert marker.notes("style") == [(1, "This line has 78 characters, more than 70.")]
    assert [item["evidence"] for item in view["rubric"]["items"]] == [0, 1]
    assert marker.do("done")["grade"]["manual"] == 5


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ({"type": "override", "points": "+2", "text": "Why"}, "use adjust"),
        ({"type": "override", "points": "11", "text": "Why"}, "from 0 to 10"),
        ({"type": "override", "points": "5", "text": " "}, "Give a reason"),
        ({"type": "adjust", "points": "nan", "text": "Why"}, "Enter a number"),
        ({"type": "manual", "points": "6"}, "from 0 to 5"),
        ({"type": "days_late", "points": "1.5"}, "whole number"),
        ({"type": "apply", "name": "absent"}, "no longer has"),
        ({"type": "ruling", "name": "positive", "text": "Why"}, "cost nothing"),
        ({"type": "line", "line": 99, "text": "Here"}, "no such line"),
        ({"type": "line", "line": 1, "text": "x" * 10_001}, "at most 10000"),
        ({"type": "remove", "field": "override"}, "nothing to remove"),
        ({"type": "accept"}, "No identical function"),
        ({"type": "undo"}, "nothing to undo"),
        ({"type": "unknown"}, "action.type"),
    ],
)
def test_a_bad_request_says_why_and_saves_nothing(marker, folder, action, said):
    marker.open(ONE)
    assert said in marker.refusal(**action)
    assert not (folder / "out" / "marks-log").exists()


def test_changing_an_item_shows_whose_total_moves_and_then_moves_it(marker, site):
    marker.open(THREE)
    marker.do("item", text="No checks.", points="-2", flag=True)
    [item] = [item for item in marker.view["rubric"]["items"] if item["applied"]]
    assert (item["number"], site.total(THREE)) == (3, 9)
    edit = {"name": item["id"], "text": "No checks at all.", "points": "-3"}
    stale = marker.request("item", **edit).json["preview"]
    assert site.total(THREE) == 9

    other = Marker(site, "marker-b")
    other.open(ONE)
    other.do("apply", name=item["id"])
    assert "preview" in marker.request("item", {"confirmed": stale["digest"]}, **edit).json
    marker.do("item", **edit)
    assert [(row["before"], row["after"]) for row in marker.preview["rows"]] == [(13, 12), (9, 8)]
    assert site.session.grades[ONE].rubric[0].text == "No checks at all."

    marker.do("item", **edit, flag=True)
    assert (site.total(ONE), site.total(THREE)) == (15, 11)
    marker.do("undo")
    assert (site.total(ONE), site.total(THREE)) == (12, 8)


def test_an_identical_function_offers_its_marks_at_the_matching_line(marker, site):
    marker.open(TWO)
    marker.do("line", line=5, text="Why the test?", item="names")
    marker.do("apply", name="long-lines")
    marker.open(ONE)
    assert (marker.notes("offer"), marker.view["twin_items"]) == ([], None)
    assert marker.view["earlier"] == [{"text": "Why the test?", "item": "names", "uses": 1}]
    marker.open(THREE)
    assert (marker.notes("offer"), site.total(THREE)) == ([(8, "Why the test?")], None)
    marker.do("accept")
    assert (marker.notes("comment"), marker.notes("offer")) == ([(8, "Why the test?")], [])
    assert site.total(THREE) == 9.5


def test_a_comment_is_offered_where_the_same_line_appears(marker):
    marker.open(TWO)
    marker.do("line", line=4, text="Say what went wrong.")
    marker.do("line", line=6, text="Not needed.")
    marker.open(ONE)
    assert marker.notes("offer") == [(5, "Say what went wrong.")]
    assert marker.view["files"][0]["said_before"]["7"] == ["Not needed."]


def test_only_the_commonest_comments_on_a_line_are_offered(marker, monkeypatch):
    marker.open(TWO)
    for text in "abcde":
        marker.do("line", line=4, text=text)
    marker.open(ONE)
    marker.do("line", line=5, text="e")
    marker.do("line", line=5, text="f")
    assert marker.notes("offer") == [(5, "a"), (5, "b")]
    monkeypatch.setattr("grader.marking.offers.MAX_LINE_OFFERS", 1)
    marker.open(ONE)
    assert marker.notes("offer") == [(5, "a")]


def test_a_group_is_marked_at_once_and_still_waits_to_be_read(marker, site):
    [group] = marker.open(THREE)["groups"]
    for_all = {"group": group["key"]}
    marker.do("ruling", for_all, name="negative", text="Not in the handout", flag=True)
    marker.do("apply", for_all, name="names")
    assert len(marker.preview["rows"]) == group["size"] == 2
    grades = site.session.grades
    assert [(grades[id].score, grades[id].unmarked) for id in (TWO, THREE)] == [(10, True)] * 2
    group_change = marker.post("changes").json[0]["id"]
    assert marker.do("apply", name="long-lines")["grade"]["total"] == 13.5
    assert marker.do("undo", name=group_change)["grade"]["total"] == 14.5
    assert grades[TWO].rubric == ()


def test_each_thing_that_needs_a_human_is_settled(marker, site):
    marker.open(FOUR)
    assert marker.do("override", points="8", text="first.c was meant")["concerns"] == []
    marker.open(TWO)
    marker.do("done")
    assert marker.do("days_late", points="2")["grade"]["total"] == 8.8
    assert marker.do("adjust", points="+1", text="Found a typo")["grade"]["total"] == 9.8
    marker.open(FIVE)
    marker.settle("(10 points)")
    assert marker.view["concerns"][0]["kind"] == "Set aside"
    marker.open(FIX)
    assert marker.do("done")["grade"]["total"] == 15
    assert (site.total(FIVE), marker.view["class"]["queue"]) == (None, 0)


def test_undo_and_redo_walk_through_ones_own_changes(marker, site):
    marker.open(ONE)
    marker.do("apply", name="names")
    marker.do("adjust", points="-2", text="Why")
    other = Marker(site, "marker-b")
    other.open(THREE)
    other.do("done")
    marker.open(THREE)
    totals = [marker.do("undo", flag=redo)["grade"]["total"] for redo in (0, 0, 1, 1, 0)]
    assert totals == [14, None, 14, 12, 14]
    assert (marker.view["handle"], site.total(THREE)) == (handle_of(ONE), 11)


def test_undo_does_not_overwrite_what_another_marker_has_set_since(marker, site):
    marker.open(ONE)
    marker.do("comment", text="First")
    other = Marker(site, "marker-b")
    other.open(ONE)
    other.do("comment", text="Second")
    assert "marker-b has since changed" in marker.refusal("undo")


def test_a_request_that_is_sent_twice_is_saved_once(marker):
    marker.open(ONE)
    for _ in range(2):
        marker.do("adjust", {"id": "0" * 16}, points="1", text="Why")
    assert len(marker.post("changes").json) == 1


@pytest.mark.parametrize("apart", [False, True], ids=["one server", "two copies"])
def test_two_markers_lose_nothing_and_see_the_conflict(marker, site, folder, apart):
    copy = shutil.copytree(folder / "out", folder / "copy")
    other = Marker(Site(copy) if apart else site, "marker-b")
    for each in (marker, other):
        each.open(ONE)
    for each, item in ((marker, "names"), (other, "long-lines")):
        each.do("line", line=2, text=f"About {item}", item=item)
    if apart:
        shutil.copytree(copy, folder / "out", dirs_exist_ok=True)

    [conflict] = marker.open(ONE)["concerns"]
    assert [option["label"][:8] for option in conflict["options"]][:2] == ["marker-a", "marker-b"]
    assert (len(marker.notes("comment")), on_disk(folder, ONE).total) == (2, None)
    assert "Settle that first" in marker.refusal("apply", name="names")
    assert marker.settle("both")["grade"]["total"] == 13.5
    assert marker.do("undo")["concerns"][0]["kind"] == "Conflict"


def test_next_unmarked_passes_over_the_marked_and_those_open_elsewhere(marker, site):
    order = list(site.session.grades)
    other = Marker(site, "marker-b")
    other.open(order[1])
    other.do("done")
    other.open(order[2])
    marker.open(order[0])
    assert marker.open(to="unmarked")["handle"] == handle_of(order[3])
    assert marker.open(to="previous")["also_here"] == "marker-b"


def test_marks_csv_is_followed_while_the_page_is_open(marker, folder):
    marker.open(ONE)
    mark(folder / "out", ONE, manual="2")
    assert "marks.csv is filled" in marker.refusal("apply", name="names")
    assert marker.open()["grade"]["total"] == 12


def test_marks_given_to_work_that_has_changed_are_held_until_they_are_kept(marker, folder):
    marker.open(ONE)
    marker.do("line", line=6, text="Good.")
    mark(folder / "out", ONE, days_late="0")
    grade_class(folder, UPLOADS | {"onestudent_1_901_sum.c": HOSTILE + "\n\n" + RIGHT})
    # The page still shows the old work.
    assert marker.do("apply", name="names")["grade"]["total"] is None
    assert marker.do("apply", name="long-lines")["grade"]["total"] is None
    marker.settle("Keep")
    kept = on_disk(folder, ONE)
    assert (kept.total, kept.line_comments[0].line) == (13.5, 8)


def test_without_manual_points_students_are_read_and_adjusted(folder):
    start, end = ASSIGNMENT.index("manual_points"), ASSIGNMENT.index("build:")
    grade_class(folder, assignment=ASSIGNMENT[:start] + ASSIGNMENT[end:])
    marker = Marker(Site(folder / "out"))
    view = marker.open(ONE)
    assert (view["waiting"], view["grade"]["total"], view["rubric"]["items"]) == (True, 10, [])
    view = marker.do("item", text="Tidy work.", flag=True)
    assert (view["waiting"], view["grade"]["total"]) == (False, 10)


def test_hidden_names_are_in_no_answer(marker, site):
    marker.viewer["hide_names"] = True
    answers = []
    for student in site.session.grades:
        answers += [marker.open(student), marker.do("done")]
    answers += [marker.post(route).json for route in ("students", "changes")]
    text = json.dumps(answers)
    assert "img src=x" in text
    assert not [name for name in ("Student ", ONE, TWO, FOUR, FIVE, " five") if name in text]
