"""Every released command and flag, with its exit status and its output files."""

import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.released.running import BATCH, read_json, read_rows, run, run_sandboxed

pytestmark = pytest.mark.slow


def test_version():
    assert run("--version").startswith("grader ")


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check sums --watch", 0),
        ("batch sums class --out new --scheduler ADDRESS", 0),
        ("check sums --no-such-flag", 2),
    ],
)
def test_flags_that_would_wait_or_need_a_cluster_are_accepted(command, status):
    run(f"{command} --help", status)


def test_every_sandbox_is_still_offered():
    offered = run("check --help")
    assert all(name in offered for name in ("auto", "docker", "bubblewrap", "process", "none"))


@pytest.mark.parametrize(
    "command", ["check no-such-assignment class/one", "check sums no-such-file.c"]
)
def test_bad_usage_exits_with_2(command):
    run_sandboxed(command, status=2)


def test_check_writes_every_output():
    names = ("CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL")
    run_sandboxed(
        "check hooks hooks/examples/sign-kept --all --out out --junit j.xml --classroom50 c.json",
        status=1,
        env=dict.fromkeys(names, "sample"),
    )
    assert "sign-kept" in Path("out/report.html").read_text(encoding="utf-8")
    assert "distance(0, 1)" in Path("out/reproduce/try.c").read_text()
    assert len(ElementTree.parse("j.xml").findall(".//testcase/failure")) == 3
    assert (read_json("c.json")["score"], read_json("c.json")["max-score"]) == (6, 20)


def test_check_finds_the_work_and_runs_chosen_cases_at_a_seed(monkeypatch):
    monkeypatch.chdir("class/two")
    run_sandboxed("check ../../sums --only positive --seed 7 --out ../../out")
    results = read_json("../../out/results.json")
    assert [test["name"] for test in results["tests"]] == ["positive"]
    assert (results["extra_data"]["seed"], results["extra_data"]["partial"]) == (7, True)


def test_batch_writes_every_page_and_publishes_on_request():
    report = Path("batch/students/two/report.html")
    run_sandboxed(BATCH)
    assert "-4 1" not in report.read_text(encoding="utf-8")

    run_sandboxed(f"{BATCH} --published --no-cache --seed 7")

    assert "-4 1" in report.read_text(encoding="utf-8")
    assert read_json("batch/students/two/results.json")["extra_data"]["seed"] == 7
    for name in ("index.html", "staff/two.html", "batch.json", "gradebook.json"):
        assert Path("batch", name).is_file()


@pytest.mark.parametrize(
    ("flags", "written", "column", "two", "eight"),
    [
        ("", "batch/canvas-import.csv", "Sums (11)", "9", None),
        (
            "--out up.csv --column Resit --scale --missing-as-zero",
            "up.csv",
            "Resit (12)",
            "18",
            "0",
        ),
    ],
)
def test_export_to_canvas(flags, written, column, two, eight):
    run(f"export batch --to canvas canvas.csv {flags}")
    grades = {login: row[column] for login, row in read_rows(written, "SIS Login ID").items()}
    assert (grades["two"], grades.get("eight")) == (two, eight)


def test_bundle_for_gradescope():
    run("bundle sums --for gradescope --out upload.zip --package libgmp-dev")
    with zipfile.ZipFile("upload.zip") as bundle:
        assert {"setup.sh", "run_autograder", "manifest.json"} <= set(bundle.namelist())
        assert b"libgmp-dev" in bundle.read("install-tools.sh")


def test_validate_lists_mutants():
    Path("library/solution/larger.c").write_text("int larger(int a, int b) { return a + b; }\n")
    # Each case adds 0, so none notices a change of the operator.
    assignment = Path("tiles/assignment.yaml")
    assignment.write_text(assignment.read_text().replace("[[1m, 2m]]", "[[1m, 1m]]"))
    assert "a - b" in run_sandboxed("validate tiles --mutate --jobs 1")


@pytest.mark.parametrize(
    ("flags", "written"),
    [
        ("--solution library/solution/larger.c --header library/starter/larger.h", "driver.c"),
        ("--solution class/four/main.c --solution class/four/add.c", "generators.py"),
    ],
)
def test_new(flags, written):
    run_sandboxed(f"new made {flags}")
    for name in ("assignment.yaml", "assignment.schema.json", "solution", "starter", written):
        assert Path("made", name).exists()


@pytest.mark.parametrize(
    ("flags", "key"),
    [
        ("", "parts"),
        ("--for assignment", "parts"),
        ("--for cases", "calls"),
        ("--for mistakes", "variants"),
        ("--for patterns", "only_when"),
        ("--for verdict", "loses"),
    ],
)
def test_schema(flags, key):
    assert f'"{key}"' in json.dumps(json.loads(run(f"schema {flags}")))


def test_every_released_yaml_key_is_still_in_the_table():
    table = run("schema --table")
    keys = Path("yaml-keys.txt").read_text().splitlines()
    assert [key for key in keys if f"`{key}`" not in table] == []


def test_doctor():
    assert "gcc" in run_sandboxed("doctor")
