"""Each try.c builds with the starter's Makefile, shows the failure, and passes on right code."""

import shutil
import subprocess

import pytest
import yaml

from grader.assignment.values.shapes import signatures_of
from grader.assignment.values.wire import encode_call, encode_values
from grader.feedback.reproducer import Reproducer
from grader.intake.single import read_submission
from grader.records.outcome import Verdict
from tests.poker.support import (
    ASSIGNMENT,
    MODEL,
    POKER_EXAMPLES,
    SPEC,
    cases_of,
    copy_of_starter,
    reference,
    sample_calls,
)
from tests.support import built_in, needs

pytestmark = needs("make")
VERDICTS = {
    path.parent.name: yaml.safe_load(path.read_text())
    for path in sorted(POKER_EXAMPLES.glob("*/verdict.yaml"))
}
REPEATABLE = (Verdict.WRONG_ANSWER, Verdict.CRASHED, Verdict.EXITED)


def run_try(folder, text):
    (folder / "try.c").write_text(text)
    built = subprocess.run(["make", "-sB", "try"], cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr
    return subprocess.run(["./try"], cwd=folder, capture_output=True, errors="replace", timeout=60)


def try_c(entry, inputs, *, after_itself=False):
    signature = signatures_of(SPEC)[entry]
    answer = reference(entry)(*inputs)
    outputs = answer if len(signature.outputs) > 1 else [answer]
    row = encode_call(signature, list(inputs))
    expected = encode_values(signature.outputs.values(), outputs)
    [file] = Reproducer(ASSIGNMENT).files(row, expected, [row] if after_itself else [])
    return file.text


def first_inputs(entry):
    return next(inputs for name, inputs in sample_calls(cases_of(entry)[0]) if name == entry)


@pytest.mark.parametrize("entry", SPEC.functions)
def test_each_entry_passes_on_the_model_solution(tmp_path, entry):
    folder = copy_of_starter(tmp_path / "starter", MODEL)
    result = run_try(folder, try_c(entry, first_inputs(entry), after_itself=True))
    assert result.returncode == 0
    assert "expected:" in result.stdout
    assert "WRONG" not in result.stdout


@pytest.mark.parametrize(
    ("entry", "inputs"),
    [
        ("hand_sort", [[]]),
        ("deck_shuffle", [[], 2**32 - 1]),
        ("deck_deal", [["7D"]]),
        ("card_to_string", ["10H", "####"]),
        ("deck_create_without_memory", ["none"]),
        ("deck_create_without_memory", ["any later one"]),
    ],
)
def test_extreme_inputs_pass_on_a_solution_with_three_allocations(tmp_path, entry, inputs):
    poker_c = POKER_EXAMPLES / "correct-but-slow" / "poker.c"
    folder = copy_of_starter(tmp_path / "starter", poker_c)
    assert run_try(folder, try_c(entry, inputs)).returncode == 0


def test_a_call_of_exit_with_status_0_is_no_pass(tmp_path):
    folder = copy_of_starter(tmp_path / "starter")
    poker_c = folder / "poker.c"
    poker_c.write_text(poker_c.read_text().replace("return HAND_HIGH_CARD;", "exit(0);"))
    result = run_try(folder, try_c("hand_evaluate", first_inputs("hand_evaluate")))
    assert result.returncode == 1
    assert "never returned" in result.stdout


@pytest.mark.slow
@needs("clang", "valgrind")
@pytest.mark.parametrize("name", [name for name in VERDICTS if VERDICTS[name].get("loses")])
def test_what_an_example_is_given_fails_there_and_not_on_the_model_solution(tmp_path, name):
    losing = VERDICTS[name]["loses"]
    submission = read_submission(ASSIGNMENT, POKER_EXAMPLES / name)
    only = losing[0] if len(losing) == 1 else None
    outcome = built_in("poker").examine(submission, only=only, overlap=False)
    emitted = {
        case.name: file.text
        for case in outcome.cases
        if case.example
        for file in case.example.reproduction
        if file.name == "try.c"
    }
    # Building all of them takes minutes. These are the ones that the advice leads to, and the
    # last, which is a shrunk input wherever a seeded case fails.
    chosen = {advice.case for advice in outcome.advice} | set(list(emitted)[-1:])
    texts = {text for case, text in emitted.items() if case in chosen}
    verdicts = {case.verdict for case in outcome.cases}
    # A memory error may behave differently elsewhere, so no try.c is promised for one.
    assert texts or Verdict.MEMORY_ERROR in verdicts or verdicts.isdisjoint(REPEATABLE)
    folder = copy_of_starter(tmp_path / "starter")
    for text in sorted(texts):
        for poker_c, passes in ((POKER_EXAMPLES / name / "poker.c", False), (MODEL, True)):
            shutil.copy(poker_c, folder)
            assert (run_try(folder, text).returncode == 0) is passes, text
