"""What a batch adds: classmates' code, a search after the scores, and the titles of groups."""

import pytest

from grader.batch.folder import open_folder
from grader.batch.record import read_class_record
from grader.feedback.locating.classmates import reranked
from grader.feedback.locating.models import Outline
from grader.records.outcome import SuspectLine
from tests.batch.course import RIGHT, Course, varied
from tests.feedback.support import LARGEST, changed, largest_grader
from tests.support import host_sandbox, run_grader

LONG_FEBRUARY = changed(RIGHT, "leap ? 29 : 28", "leap ? 30 : 28")


@pytest.fixture(autouse=True)
def search_is_on(monkeypatch):
    monkeypatch.delenv("GRADER_LOCATE")


def test_a_regrade_finds_the_lines_that_a_batch_left_out(tmp_path):
    course = Course(tmp_path, {"right": varied(RIGHT, 1), "wrong": LONG_FEBRUARY})
    course.grade("--no-locate")
    scores = course.scores()
    assert not course.results("wrong")["extra_data"].get("suspect_lines")

    assert "suspect lines in 1 submission" in run_grader("regrade", course.out).stderr
    line = LONG_FEBRUARY.count("\n", 0, LONG_FEBRUARY.index("30 : 28")) + 1
    [first, *_] = course.results("wrong")["extra_data"]["suspect_lines"]
    assert first == {"file": "dates.c", "line": line}
    assert course.scores() == scores
    assert "suspect lines" not in run_grader("regrade", course.out).stderr


def test_the_line_that_differs_from_the_nearest_classmate_moves_up(tmp_path):
    language = largest_grader(tmp_path).language
    texts = (
        changed(LARGEST, "total += items[i]", "total += 2 * items[i] - 1"),
        "int main(void) { return 0; }",
        LARGEST.replace("total", "sum"),
    )
    own, *classmates = (Outline(language, {"main.c": text}) for text in texts)
    guesses = [SuspectLine("main.c", 14, "", weight=3), SuspectLine("main.c", 10, "", weight=2)]
    assert [each.line for each in reranked(guesses, own, classmates)] == [10, 14]
    proof = SuspectLine("main.c", 4, "", proved=True)
    assert [each.line for each in reranked([proof, *guesses], own, classmates)] == [4, 10, 14]


def test_a_group_is_titled_by_its_kind_of_mistake_whatever_the_labels(tmp_path):
    largest_grader(tmp_path / "task")
    wrong = changed(LARGEST, "total = 0", "total = 1")
    for student, text in {"a": wrong, "b": changed(wrong, "Largest", "Lagrest")}.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "main.c").write_text(text)
    options = ("--out", "out", "--sandbox", host_sandbox().name, "--no-locate")
    assert run_grader("batch", "task", "class", *options, cwd=tmp_path).returncode == 0
    [group] = read_class_record(open_folder(tmp_path / "out")).groups
    assert (group.behaviour.title, group.members) == ("Each wrong number is one too high", (0, 1))
    assert group.behaviour.title in (tmp_path / "out" / "index.html").read_text()
