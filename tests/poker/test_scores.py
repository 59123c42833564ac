"""Code that does no work earns nothing, and how a file was saved changes no score."""

import pytest

from grader.intake.single import read_submission
from grader.scoring import score
from tests.poker.support import (
    ASSIGNMENT,
    MODEL,
    SPEC,
    STARTER,
    cases_of,
    reference,
    sample_calls,
)
from tests.support import built_in, needs

ANSWERING = ("card_to_string", "hand_evaluate", "hand_compare")


def graded(folder, content, only=None):
    (folder / "poker.c").write_bytes(content)
    outcome = built_in("poker").examine(
        read_submission(ASSIGNMENT, folder), only=only, overlap=False, feedback=False
    )
    return score(ASSIGNMENT, outcome)


@pytest.mark.parametrize("symbol", ANSWERING)
def test_no_constant_answer_passes_any_case(symbol):
    for case in SPEC.cases:
        if case.kind == "function" and SPEC.tag_of(case) == symbol:
            calls = sample_calls(case)
            answers = {reference(symbol)(*inputs) for entry, inputs in calls if entry == symbol}
            assert len(answers) > 1, case.name


@pytest.mark.parametrize(
    ("entry", "function"),
    [("deck_shuffle", "shuffled"), ("hand_sort",) * 2, ("hand_sort_first",) * 2],
)
def test_leaving_the_cards_alone_passes_no_case(entry, function):
    for case in cases_of(entry):
        calls = [inputs for _, inputs in sample_calls(case)]
        assert any(reference(function)(*inputs) != inputs[0] for inputs in calls), case.name


def test_memory_cases_are_worth_five_points_in_all():
    assert sum(case.points for case in SPEC.cases if case.memory) == 5


@pytest.mark.slow
@needs("gcc")
@pytest.mark.parametrize(
    ("category", "result"),
    [
        ("HAND_PAIR", "1"),
        ("HAND_STRAIGHT", "-1"),
        ("HAND_FLUSH", "0"),
    ],
)
def test_functions_that_return_constants_score_nothing(tmp_path, category, result):
    source = (STARTER / "poker.c").read_text()
    for old, new in {
        "return HAND_HIGH_CARD;": f"return {category};",
        "return 0;": f"return {result};",
        "{RANK_TWO, SUIT_CLUBS}": "{RANK_ACE, SUIT_SPADES}",
        "buf[0] = '\\0';": 'strcpy(buf, "10H");',
    }.items():
        assert old in source
        source = source.replace(old, new)
    report = graded(tmp_path, source.encode())
    assert report.built
    assert report.penalty is None
    assert report.score == 0


@pytest.mark.slow
@needs("clang", "valgrind")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_the_model_solution_as_windows_saves_it(tmp_path, encoding):
    source = ("/* Résumé of the rules */\n" + MODEL.read_text()).replace("\n", "\r\n")
    report = graded(tmp_path, source.encode(encoding), only="card_to_string")
    assert report.score == 6
    assert report.notes
