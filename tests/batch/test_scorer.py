from dataclasses import replace

import pytest

from grader.assignment.loader import load_assignment
from grader.batch.folder import BatchFolder
from grader.batch.groups import identical_work
from grader.batch.record import ReportStore
from grader.batch.scorer import Scorer, StudentSubmission
from grader.batch.store import OutcomeStore, pack
from grader.intake.student import Student
from grader.records.outcome import Advice, CaseOutcome, Outcome, TextFile, Verdict
from grader.records.report import Status
from grader.scoring import score
from tests.batch.course import DATES, RIGHT

ASSIGNMENT = load_assignment(DATES)


def outcome_with(verdicts, advice=()):
    cases = [
        CaseOutcome(c.name, verdicts.get(c.name, Verdict.PASSED)) for c in ASSIGNMENT.spec.cases
    ]
    return Outcome(1, tuple(cases), sources=(TextFile("dates.c", RIGHT),), advice=advice)


def summary_of(tmp_path, outcome):
    store = OutcomeStore(tmp_path / "outcomes", "fingerprint")
    store.write("digest", pack(outcome))
    scorer = Scorer(ASSIGNMENT, store, ReportStore(BatchFolder(tmp_path)), Outcome(1))
    return scorer(StudentSubmission(Student("one"), "digest", (), None))


def test_points_that_no_tool_checked_keep_a_score_off_the_record(tmp_path):
    entry = summary_of(tmp_path, outcome_with({"February": Verdict.NOT_RUN})).entry
    assert (entry.status, entry.score) == (Status.NEEDS_REVIEW, None)
    assert "Cases worth 3 points were not run" in entry.reason


def test_a_failure_that_follows_from_another_forms_no_group(tmp_path):
    failed = dict.fromkeys(("ordinary years", "February"), Verdict.WRONG_ANSWER)
    advice = (Advice("days_in_month", "consequence", "follows", "It calls is_leap_year."),)
    summary = summary_of(tmp_path, outcome_with(failed, advice))
    assert [behaviour.tag for behaviour in summary.behaviours] == ["is_leap_year"]


@pytest.mark.parametrize(
    ("verdict", "share", "points"),
    [
        (Verdict.WRONG_ANSWER, 0.5, 1.5),
        (Verdict.CRASHED, 7, 3),
        (Verdict.WRONG_ANSWER, float("nan"), 0),
        (Verdict.NOT_RUN, 0.5, 0),
        (Verdict.PASSED, 0, 3),
    ],
)
def test_a_share_earns_that_part_of_the_points(verdict, share, points):
    outcome = outcome_with({"February": verdict})
    cases = tuple(replace(c, share=share) if c.name == "February" else c for c in outcome.cases)
    assert score(ASSIGNMENT, replace(outcome, cases=cases)).score == 17 + points


def test_a_team_and_the_untouched_starter_are_not_identical_work(tmp_path):
    one = summary_of(tmp_path, outcome_with({}))
    read = ReportStore(BatchFolder(tmp_path)).read

    def handed_in(*uploads):
        students = (Student(str(n), upload=upload) for n, upload in enumerate(uploads))
        return [replace(one, entry=replace(one.entry, student=each)) for each in students]

    assert identical_work(handed_in("a", "b"), read, {"dates.c": "int x;"}) == ((0, 1),)
    assert identical_work(handed_in("a", "a"), read, {}) == ()
    assert identical_work(handed_in("a", "b"), read, {"dates.c": RIGHT}) == ()
