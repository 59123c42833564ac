"""What the release stored still opens, and means what it meant."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from grader.bundle.manifest import read_intact
from tests.released.running import BATCH, read_json, read_rows, run, run_sandboxed, shape

pytestmark = pytest.mark.slow


def assert_cells_kept(released, now, but=()):
    assert now.keys() == released.keys()
    for student, row in released.items():
        assert list(now[student])[:1] == ["student"]
        assert now[student].keys() >= row.keys()
        kept = {column: cell for column, cell in row.items() if column not in but}
        assert {column: now[student][column] for column in kept} == kept


@pytest.mark.parametrize(("name", "points"), [("library", 10), ("program", 100)])
def test_a_scaffolded_assignment_still_grades(name, points):
    run_sandboxed(f"check {name} {name}/solution --out result")
    assert read_json("result/results.json")["score"] == points


def test_hooks_driver_calls_and_verdict_files_still_work():
    printed = run_sandboxed("validate hooks --jobs 1")
    assert all(example.name in printed for example in Path("hooks/examples").iterdir())

    verdict = Path("hooks/examples/sign-kept/verdict.yaml")
    verdict.write_text(verdict.read_text().replace("score: 6", "score: 7"))
    run_sandboxed("validate hooks --only sign-kept --seed 1", status=1)


def test_a_batch_folder_exports_without_its_assignment_or_class():
    grades = read_rows("batch/grades.csv")
    for path in ("sums", "class", "batch/.state"):
        shutil.rmtree(path)
    Path("batch/grades.csv").unlink()

    run("export batch --to moodle moodle.csv")

    assert_cells_kept(grades, read_rows("batch/grades.csv"), but=["notes"])
    exported = read_rows("batch/moodle-import.csv", key="Email address")
    for row in grades.values():
        assert exported[row["email"]]["Grade"] == row["total"]
        assert exported[row["email"]]["Feedback comments"] == row["comment"]


def test_a_regrade_keeps_every_mark_total_and_earlier_grade():
    grades, marks = read_rows("batch/grades.csv"), read_rows("batch/marks.csv")
    history = {path: path.read_bytes() for path in Path("batch").glob("*history/*")}
    assert len(history) == 4

    run_sandboxed(BATCH)

    assert_cells_kept(marks, read_rows("batch/marks.csv"))
    assert_cells_kept(grades, read_rows("batch/grades.csv"), but=["notes"])
    assert {path: path.read_bytes() for path in history} == history
    assert not Path("batch/history/003-changes.csv").exists()


def test_a_changed_submission_outdates_its_mark_and_continues_the_history():
    shutil.copy("class/two/sum.c", "class/one/sum.c")

    run_sandboxed(BATCH)

    grade = read_rows("batch/grades.csv")["one"]
    assert (grade["score"], grade["total"]) == ("6", "")
    changes = read_rows("batch/history/003-changes.csv")
    assert {student: (row["before"], row["after"]) for student, row in changes.items()} == {
        "one": ("10", "6")
    }
    assert changes["one"].keys() >= read_rows("batch/history/002-changes.csv")["two"].keys()
    run("export batch --to canvas canvas.csv", status=1)


@pytest.mark.parametrize(
    ("command", "marks"),
    [
        ("batch sums class --roster roster.csv", "batch/marks.csv"),
        ("batch library library-class", "library-marks.csv"),
    ],
)
def test_a_new_batch_gives_each_submission_its_released_version(command, marks):
    """If this digest changed, every mark that staff have entered would count as outdated.

    The classes hold one file, several with headers, other encodings and line ends, a renamed
    file, rejected uploads and missing ones.
    """
    run_sandboxed(f"{command} --out new --jobs 1")
    released, now = (
        {student: row["version"] for student, row in read_rows(path).items()}
        for path in (marks, "new/marks.csv")
    )
    assert now == released


@pytest.mark.parametrize(
    ("submission", "status", "score"), [("solution", 0, 20), ("examples/sign-kept", 1, 6)]
)
def test_a_kit_still_grades_by_its_recorded_answers(submission, status, score):
    run_sandboxed(f"check kit/assignment hooks/{submission} --out result", status)
    assert read_json("result/results.json")["score"] == score


def test_a_manifest_still_vouches_for_its_files():
    manifest = read_json("kit/manifest.json")
    frozen = {n: sha for n, sha in manifest["sha256"].items() if n.startswith("assignment/")}
    Path("kit/manifest.json").write_text(json.dumps(manifest | {"sha256": frozen}))

    files = read_intact(Path("kit"), "Unpack it again.")

    assert "assignment/assignment.yaml" in files
    assert files == {name: Path("kit", name).read_bytes() for name in frozen}


def test_a_new_kit_has_the_released_files_and_manifest_keys():
    run_sandboxed("bundle hooks --for students --package make --allow tiny.c")

    with zipfile.ZipFile("hooks-students.zip") as kit:
        assert {"check.py", "README.md", "tiny.c", ".gitlab-ci.yml"} <= set(kit.namelist())
        manifest = json.loads(kit.read(".grader/manifest.json"))
    assert shape(manifest) >= shape(read_json("kit/manifest.json") | {"sha256": {}})
    assert (manifest["for"], manifest["assignment"]) == ("students", "hooks")


def test_results_json_keeps_every_key_type_and_score():
    released = read_json("results.json")
    # These two depend on the machine.
    released["extra_data"] |= {"toolchain": {}, "protections": []}

    run_sandboxed("check hooks hooks/examples/sign-kept --out result", status=1)

    now = read_json("result/results.json")
    assert shape(now) >= shape(released)
    assert now["score"] == released["score"]
    for test, was in zip(now["tests"], released["tests"], strict=True):
        assert test["extra_data"]["verdict"] == was["extra_data"]["verdict"]
        for key in ("name", "number", "status", "score", "max_score", "tags", "visibility"):
            assert test[key] == was[key]
