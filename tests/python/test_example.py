"""The Python example, in each place where a submission is graded."""

import json
import re
import subprocess
import sys

import pytest

from tests.bundle.support import files_of, make_bundle, unpack
from tests.python.course import SOLUTION, WEATHER, failed, grader_of, report_on, write
from tests.sandboxes import BACK_ENDS, sandbox_or_skip
from tests.support import ROOT, run_grader

LAST_SPELL_MISSED = (WEATHER / "submissions" / "last-spell-missed" / "weather.py").read_text()


@pytest.mark.parametrize("name", BACK_ENDS)
def test_each_sandbox_gives_the_same_grade(name):
    grader = grader_of(WEATHER, sandbox_or_skip(name))
    report = report_on(grader, {"weather.py": LAST_SPELL_MISSED})
    assert (report.score, set(failed(report))) == (20, {"short records", "long records"})


@pytest.mark.slow
def test_a_class_is_graded_in_a_batch(tmp_path):
    done = run_grader(
        "batch", WEATHER, WEATHER / "submissions", "--out", tmp_path, "--sandbox", "process"
    )
    assert done.returncode == 0, done.stderr
    scores = {
        path.parent.name: json.loads(path.read_text())["score"]
        for path in tmp_path.glob("*/*/results.json")
    }
    assert scores == {
        "debug-prints": 30,
        "last-spell-missed": 20,
        "one-past-the-end": 22,
        "sorts-its-argument": 22,
    }


@pytest.mark.slow
def test_the_kit_holds_no_solution_and_grades_the_visible_cases(tmp_path):
    bundle = make_bundle(WEATHER, "students", tmp_path / "kit.zip", "--sandbox", "process")
    assert not any(
        b"longest = max(longest, current)" in content for content in files_of(bundle).values()
    )
    kit = unpack(bundle, tmp_path / "kit")
    [assignment] = [path.parent for path in kit.rglob("assignment.yaml")]
    for text, score in ((SOLUTION, 24), (LAST_SPELL_MISSED, 20)):
        write(kit, {"weather.py": text})
        options = ("--out", tmp_path / "out", "--sandbox", "process")
        run_grader("check", assignment, kit / "weather.py", *options)
        assert json.loads((tmp_path / "out" / "results.json").read_text())["score"] == score


@pytest.mark.slow
def test_each_example_gets_its_verdict_and_each_mutant_is_caught():
    done = run_grader("validate", WEATHER, "--mutate", "--sandbox", "process")
    assert done.returncode == 0, done.stdout + done.stderr
    counts = re.findall(r"^\S+ +\d+/\d+ +(\d+)/(\d+)", done.stdout, re.MULTILINE)
    assert len(counts) >= 3
    assert all(caught == made != "0" for caught, made in counts)


def test_the_runtime_is_valid_in_the_oldest_python():
    files = [
        *(ROOT / "grader/languages/python/runtime").glob("*.py"),
        ROOT / "grader/assignment/values/plain_json.py",
    ]
    ruff = (sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=FA,E9")
    done = subprocess.run([*ruff, "--target-version=py38", *files], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
