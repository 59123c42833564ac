import json
from dataclasses import replace

import pytest

from grader.records.outcome import Verdict
from grader.records.report import Status
from grader.render.gradescope import results_json
from tests.render import reports
from tests.render.reports import SECRET, case, failing, report


def results(report):
    return json.loads(results_json(report))


def named(results, name):
    (test,) = [test for test in results["tests"] if test["name"] == name]
    return test


def public(results):
    """All that a student may be shown before anything is released."""
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps(results | {"score": None, "tests": tests})


@pytest.mark.parametrize("shown", [*reports.EVERY_KIND.values(), reports.warned(4)])
def test_tests_are_complete_and_add_up_to_the_score(shown):
    data = results(shown)
    assert data["score"] == shown.score == pytest.approx(sum(t["score"] for t in data["tests"]))
    assert data["output_format"] == data["test_output_format"] == "text"
    assert data["extra_data"]["status"] == shown.status.value
    for test in data["tests"]:
        assert test["status"] in ("passed", "failed")
        assert test["max_score"] >= test["score"]
        assert test["tags"] and test["output"] and test["visibility"]


def test_extra_data_records_how_it_was_graded():
    extra = results(failing())["extra_data"]
    assert (extra["format"], extra["seed"], extra["protections"]) == (1, 7, ["no sockets"])
    assert extra["toolchain"] == {"clang": "clang version 14.0.6"}


def test_a_test_holds_its_diagnosis_and_source_lines():
    data = results(failing())
    assert "The wheel is missed.\nHint: An ace may be low." in named(data, "wheel")["output"]
    assert "int main(void)" in named(data, "wheel")["output"]
    memory = named(data, "memory")
    assert memory["tags"] == ["rank_of"]
    assert "game.c:9 wrote past the end" in memory["output"]
    assert "count[hand[i]]++;" in memory["output"]
    assert "wheel" not in memory["output"]


def test_each_test_of_a_failed_build_has_the_error():
    data = results(reports.not_built())
    for text in (data["output"], *(test["output"] for test in data["tests"])):
        assert "game.c:10: error: expected ';'" in text


def test_students_get_their_visible_total_and_hidden_tests_the_full_advice():
    data = results(failing())
    assert data["output"].startswith("Score on the visible cases: 2.5 / 11\n")
    assert SECRET not in public(data)
    assert reports.FULL_ADVICE.text in named(data, f"sweep {SECRET}")["output"]


@pytest.mark.parametrize("penalty", [None, reports.warned().penalty, reports.warned(4).penalty])
def test_what_is_public_does_not_depend_on_hidden_results(penalty):
    def with_hidden(verdict, **found):
        hidden = case("sweep", verdict, 7, visibility="after_published", **found)
        advice = (reports.FULL_ADVICE,) if verdict.failed else ()
        return results(report(case("pair", points=3), hidden, penalty=penalty, advice=advice))

    passed = with_hidden(Verdict.PASSED, findings=(reports.LEAK,), notes=("It printed.",))
    failed = with_hidden(Verdict.MEMORY_ERROR, findings=(reports.OVERFLOW,), example=reports.WHEEL)
    assert public(passed) == public(failed)


def test_a_test_released_early_has_no_advice_drawn_from_one_released_later():
    early = case("early", Verdict.WRONG_ANSWER, visibility="after_due_date")
    never = case("never", Verdict.WRONG_ANSWER, visibility="hidden")
    data = results(report(early, never, advice=(reports.FULL_ADVICE,)))
    assert SECRET not in named(data, "early")["output"]
    assert SECRET in named(data, "never")["output"]


def test_warnings_zero_the_score_but_not_the_results():
    data = results(reports.warned())
    assert data["score"] == 0
    assert (named(data, "pair")["status"], named(data, "pair")["score"]) == ("passed", 3)
    assert "these results earn 3 / 3" in data["output"]
    assert "game.c:14: warning: unused variable" in data["output"]
    assert "earn 10 / 10" in named(data, "Compiler warnings, hidden cases")["output"]


def test_a_review_posts_the_points_so_far_and_says_so():
    data = results(reports.in_review())
    assert data["score"] == 3
    assert data["output"].startswith("Not final: staff must review\n")
    assert "something unforeseen" in named(data, "deal")["output"]


def test_a_fault_of_ours_is_not_the_students():
    output = results(reports.stopped(Status.ERROR, "The disk is full."))["output"]
    assert output.startswith("Not final: staff must review\n")
    assert "not of the submission. This score is not your grade." in output
    assert "disk" not in output


def test_an_empty_upload_explains_itself():
    output = results(reports.stopped(Status.MISSING, "There is no game.c."))["output"]
    assert output == "Nothing to grade\nThere is no game.c."


def test_a_case_without_its_tool_is_not_a_pass():
    data = results(reports.without_valgrind())
    assert named(data, "memory")["status"] == "failed"
    assert named(data, "memory")["output"] == "Not run. valgrind is not installed."
    assert "Score (provisional): 3 / 5" in data["output"]
    assert data["extra_data"]["provisional"] == ["valgrind is not installed"]


def test_control_characters_are_spelled_out():
    text = results_json(reports.saying("a\x00b\x1b\udc80\r"))
    assert not [escape for escape in ("\\u0000", "\\u001b") if escape in text]
    assert r"a\x00b\x1b\udc80\r" in json.loads(text)["output"]


def test_it_stays_under_a_megabyte():
    loud = reports.saying("🂡" * 1500)
    cases = [replace(loud.cases[0], number=f"1.{n}") for n in range(500)]
    text = results_json(replace(loud, parts=(replace(loud.parts[0], cases=tuple(cases)),)))
    assert len(text.encode()) < 1_000_000
    assert len(json.loads(text)["tests"]) == 500
