"""docs/from-a-solution.md works as it is written, and leads to examples/tally."""

import csv
import json
import os
import subprocess
import sys
import zipfile

import pytest

from grader.assignment.loader import load_assignment
from tests.support import EXAMPLES, ROOT, needs, run_grader
from tests.walk_through import blocks, follow


@pytest.mark.slow
@needs("gcc", "valgrind")
def test_the_walk_through_from_header_to_grades(tmp_path):
    printed = follow("from-a-solution.md", tmp_path, "tally", "tally")
    for _, excerpt in blocks("from-a-solution.md", "text"):
        assert excerpt in printed

    made, kept = load_assignment(tmp_path / "tally"), load_assignment(EXAMPLES / "tally")
    assert made.files == kept.files
    assert made.spec.functions == kept.spec.functions
    assert [(c.name, c.points) for c in made.spec.cases] == [
        (c.name, c.points) for c in kept.spec.cases
    ]

    with (tmp_path / "graded/grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    assert (scores["growing-array"], scores["words-never-freed"]) == (80, 71)

    leaky = tmp_path / "tally/submissions/words-never-freed"
    assert "tally.c:48" in check_with_kit(tmp_path, leaky)
    assert score_with_gradescope_bundle(tmp_path, leaky) == 71


def check_with_kit(folder, submission):
    zipfile.ZipFile(folder / "tally-kit.zip").extractall(folder / "kit")
    check = min((folder / "kit").rglob("check.py"), key=lambda path: len(path.parts))
    done = subprocess.run(
        [sys.executable, check, submission],
        cwd=check.parent,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout


def score_with_gradescope_bundle(folder, submission):
    zipfile.ZipFile(folder / "tally-gradescope.zip").extractall(folder / "source")
    [spec] = (folder / "source").rglob("assignment.yaml")
    run_grader("check", spec.parent, submission, "--out", folder / "results")
    return json.loads((folder / "results/results.json").read_text())["score"]
