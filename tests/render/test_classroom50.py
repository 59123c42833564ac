import json
import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import UsageError
from grader.records.outcome import Verdict
from grader.records.report import PartReport, Penalty
from grader.render.classroom50 import result_json
from tests.render import reports
from tests.render.reports import RUNNER, case, report


def result(report, environment=RUNNER):
    return json.loads(result_json(report, environment))


def test_the_top_level_has_just_the_keys_of_the_schema():
    data = result(reports.perfect(), RUNNER | {"OWNER": "one", "ASSIGNMENT_TYPE": "individual"})
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", data.pop("datetime"))
    tests = [(t["test-name"], t["passed"], t["score"], t["max-score"]) for t in data.pop("tests")]
    assert tests == [("pair", True, 3, 3), ("sweep", True, 7, 7)]
    assert data == {
        "schema": "classroom50/result/v1",
        "classroom": "systems",
        "assignment": "hw3",
        "assignment_type": "individual",
        "owner": "one",
        "submission": RUNNER["SUBMISSION_TAG"],
        "commit": RUNNER["COMMIT_URL"],
        "release": RUNNER["RELEASE_URL"],
        "review": RUNNER["COMMIT_URL"],
        "score": 10,
        "max-score": 10,
    }


def test_missing_variables_are_named():
    with pytest.raises(UsageError, match="CLASSROOM, COMMIT_URL in the environment"):
        result(reports.perfect(), RUNNER | {"CLASSROOM": "", "COMMIT_URL": ""})


@given(
    st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.1, 0.25, 0.5, 1, 2.5])), max_size=12),
    st.sampled_from([None, Penalty("", None), Penalty("", 1.5)]),
)
def test_scores_are_whole_numbers_that_add_up(results, penalty):
    cases = [case("a", Verdict.PASSED if ok else Verdict.CRASHED, worth) for ok, worth in results]
    graded = report(*cases, penalty=penalty)
    data = result(graded)
    for item in (data, *data["tests"]):
        assert type(item["score"]) is type(item["max-score"]) is int
        assert 0 <= item["score"] <= item["max-score"]
    assert data["score"] == math.floor(graded.score) == sum(t["score"] for t in data["tests"])
    assert data["max-score"] == sum(test["max-score"] for test in data["tests"])
    assert abs(data["max-score"] - graded.max_score) < 1
    assert (data["score"] == data["max-score"]) == (graded.score == graded.max_score)


def test_extra_credit_is_kept_by_raising_the_maximum():
    plain = reports.perfect()
    extra = PartReport("Extra", True, (case("sorted", points=2),))
    data = result(reports.perfect(parts=(*plain.parts, extra)))
    assert (data["score"], data["max-score"]) == (12, 12)


def test_a_result_that_is_not_final_has_a_failed_test_that_says_so():
    first = result(reports.in_review())["tests"][0]
    assert (first["test-name"], first["passed"]) == ("Not final: staff must review", False)
