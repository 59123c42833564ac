"""That the benchmarks measure real work. Nothing here depends on how long it takes."""

import subprocess
import sys

import pytest

from benchmarks.classes import check_scores, choose_originals, write_class
from benchmarks.floor import mean_seconds
from benchmarks.table import Row
from benchmarks.timing import BenchmarkError, timed
from grader.assignment.loader import load_assignment
from grader.intake.single import read_submission
from tests.batch.course import DATES
from tests.support import ROOT, needs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")


def test_the_floor_really_builds_and_the_class_really_differs(tmp_path):
    assignment = load_assignment(DATES)
    originals = choose_originals(assignment, 2, "process", tmp_path / "floor")
    assert [original.score for original in originals] == [20, 14]

    scores = write_class(originals, 6, tmp_path / "class")
    digests = {read_submission(assignment, tmp_path / "class" / name).digest for name in scores}
    assert len(digests) == 6

    script = originals[0].floor_script
    mean_seconds([script])
    for source in script.parent.rglob("dates.c"):
        source.write_text("not C")
    with pytest.raises(BenchmarkError, match="did not repeat"):
        mean_seconds([script])


def test_a_failed_command_or_a_wrong_score_gives_no_figure(tmp_path):
    with pytest.raises(BenchmarkError, match="ended with 1"):
        timed(["false"])
    (tmp_path / "grades.csv").write_text("student,score\nright,20\nwrong,3\nnone,\n")
    with pytest.raises(BenchmarkError, match=r"score to wrong, none\.$"):
        check_scores(tmp_path, {"right": 20, "wrong": 20, "none": 0})


def test_a_row_says_whether_its_target_is_met():
    assert Row("m", 0.4, 0.4, " x", "b").cells() == ("m", "0.40 x", "0.4 x", "yes", "b")
    assert Row("m", 5.04, 5, "%", "b").cells() == ("m", "5.0%", "5%", "**no**", "b")
    assert Row("m", 1.5, None, " x", "b").cells() == ("m", "1.50 x", "", "", "b")
    assert Row("m", None, 2, " s", "why").cells() == ("m", "not measured", "2 s", "", "why")


@pytest.mark.slow
@needs("chromium")
def test_a_tiny_run_prints_a_table():
    command = [sys.executable, "-m", "benchmarks", "help", "scale", "--size", "1", "--repeats", "1"]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert sum(line.startswith("| ") for line in run.stdout.splitlines()) == 6
    assert "| 10 students: " in run.stdout
    assert "not measured" not in run.stdout
