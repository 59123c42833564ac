"""Every format, from one real check of a submission with two faults."""

import json

import pytest
from junitparser import JUnitXml

from tests.render.reports import RUNNER
from tests.support import ROOT, needs, run_grader

FAULTS = {
    "return a.suit > b.suit;": "return a.suit < b.suit;",
    "    free(d->cards);\n": '    puts("::error::forged ##[error]forged");\n',
}


@pytest.mark.slow
@needs("clang", "valgrind")
def test_the_formats_agree_on_a_real_submission(tmp_path):
    source = (ROOT / "reference/poker.c").read_text(encoding="utf-8")
    for right, wrong in FAULTS.items():
        assert right in source
        source = source.replace(right, wrong)
    (tmp_path / "poker.c").write_text(source, encoding="utf-8")
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    outputs = ["--out", "out", "--junit", "junit.xml", "--classroom50", "result.json"]
    run = run_grader("check", "poker", "--all", *outputs, cwd=tmp_path, env=github | RUNNER)
    assert run.returncode == 1, run.stderr

    def read(name):
        return (tmp_path / name).read_text(encoding="utf-8")

    results = json.loads(read("out/results.json"))
    assert results["score"] == pytest.approx(sum(test["score"] for test in results["tests"]))
    assert json.loads(read("result.json"))["score"] == int(results["score"])
    assert f"<strong>{results['score']:g}</strong> / 90" in read("out/report.html")
    for text in (run.stdout, read("summary.md")):
        assert f"Score: {results['score']:g} / 90" in text
    failed = {test["name"] for test in results["tests"] if test["status"] == "failed"}
    suites = JUnitXml.fromfile(str(tmp_path / "junit.xml"))
    assert failed == {test.name for suite in suites for test in suite if test.result}

    commands = [row.strip() for row in run.stdout.splitlines() if row.strip().startswith("::")]
    line = source[: source.index("void hand_sort")].count("\n") + 1
    assert any(row.startswith(f"::error file=poker.c,line={line},") for row in commands)
    assert "forged" in run.stdout
    assert "##[" not in run.stdout
    assert not [row for row in commands if row.startswith("::error::")]
