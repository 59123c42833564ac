from grader.assignment.loader import load_assignment
from grader.batch.folder import BatchFolder
from grader.batch.record import ReportStore
from grader.batch.scorer import Scorer, StudentSubmission
from grader.batch.store import OutcomeStore, pack
from grader.intake.student import Student
from grader.records.outcome import Advice, CaseOutcome, Outcome, TextFile, Verdict
from grader.records.report import Status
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
