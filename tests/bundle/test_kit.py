"""The kit as students and their CI use it, starting from an empty cache."""

import json
import shutil

import pytest
import yaml
from junitparser import JUnitXml

from tests.bundle.support import (
    MODEL_POKER,
    SOLUTION,
    WHEEL_MISSED,
    readme_command,
    shell,
    unpack,
)
from tests.support import ROOT, needs, needs_criterion, run_grader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("student kit")]

COMMIT = "git init -q && git add -A && git -c user.name=S -c user.email=s@example.edu commit -qm hw"
CLASSROOM = {
    "CLASSROOM": "systems",
    "ASSIGNMENT": "digits",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.edu/commit/1",
    "RELEASE_URL": "https://example.edu/release/1",
}


@pytest.fixture
def kit(bundle_of, tmp_path):
    return unpack(bundle_of("poker", "students"), tmp_path / "my homework é")


@pytest.fixture
def student(student_cache):
    return lambda script, cwd, **more: shell(script, cwd, GRADER_CACHE=student_cache, **more)


def test_the_readme_is_enough_to_check_right_and_wrong_work(kit, student, student_cache):
    command = readme_command(kit)
    (kit / "random.py").write_text("raise SystemExit('a script of the student')\n")
    # A set-up that broke off must not get in the way of the next.
    student(command, kit, PIP_NO_INDEX=1)
    shutil.copy(MODEL_POKER, kit)
    right = student(command, kit)
    assert right.returncode == 0, right.stdout + right.stderr
    assert "not sufficient" in " ".join(right.stdout.split())

    shutil.copy(WHEEL_MISSED, kit)
    wrong = student(command, kit, PIP_NO_INDEX=1)
    assert wrong.returncode == 1, wrong.stdout + wrong.stderr
    assert "hand_evaluate" in wrong.stdout
    assert "Rerun python3 check.py" in " ".join(wrong.stdout.split())
    assert "Setting up" not in wrong.stderr

    assert not list(kit.rglob("__pycache__"))
    installed = list(student_cache.glob("python/*/lib/*/site-packages/grader/data/*"))
    assert {path.name for path in installed} == {"templates", "Dockerfile", "requirements-kit.lock"}


@pytest.mark.parametrize("name", ["poker", "bridge"])
def test_visible_cases_score_as_in_the_full_assignment(bundle_of, student, tmp_path, name):
    kit = unpack(bundle_of(name, "students"), tmp_path / "kit")
    work = {"poker": WHEEL_MISSED, "bridge": ROOT / "examples/bridge/singleton-ace"}[name]
    done = student(f"python3 check.py '{work}' --out ../from-kit", kit)
    assert done.returncode == 1, done.stderr
    run_grader("check", name, work, "--out", tmp_path / "full")

    def visible_scores(folder):
        tests = json.loads((tmp_path / folder / "results.json").read_text())["tests"]
        return [(t["name"], t["status"], t["score"]) for t in tests if t["visibility"] == "visible"]

    assert visible_scores("from-kit") == visible_scores("full")
    assert {status for _, status, _ in visible_scores("full")} == {"passed", "failed"}


@needs("make")
def test_make_and_make_try_work_in_the_poker_starter(kit, student):
    assert student("make", kit).returncode == 0
    shutil.copy(WHEEL_MISSED, kit)
    student("python3 check.py --out report", kit)
    shutil.copy(next((kit / "report").rglob("try.c")), kit)
    tried = student("make try && ./try", kit)
    assert "straight" in tried.stdout.lower(), tried.stdout + tried.stderr


@needs("make")
@needs_criterion
def test_make_test_tells_the_stub_from_the_solution(kit, student):
    assert student("make test_poker", kit).returncode == 0
    assert student("make test", kit).returncode != 0
    shutil.copy(MODEL_POKER, kit)
    assert student("make clean && make test", kit).returncode == 0


@needs("actionlint", "git")
def test_the_github_workflow_passes_actionlint(kit, student):
    done = student("git init -q && actionlint -verbose", kit)
    assert done.returncode == 0, done.stdout
    assert "check.yml" in done.stderr


@needs("git")
def test_the_github_workflow_runs_in_a_clone(kit, student, tmp_path):
    shutil.copy(WHEEL_MISSED, kit)
    # Settings that students have, and that must not reach the checker's files.
    (kit / ".gitignore").write_text("*.lock\n*.json\ndata/\n")
    cloned = student(f"{COMMIT} && git -c core.autocrlf=true clone -q . ../clone", kit)
    assert cloned.returncode == 0, cloned.stderr
    workflow = yaml.safe_load((kit / ".github/workflows/check.yml").read_text())
    (script,) = [step["run"] for step in workflow["jobs"]["check"]["steps"] if "run" in step]
    done = student(
        script,
        tmp_path / "clone",
        GITHUB_ACTIONS="true",
        GITHUB_WORKSPACE=tmp_path / "clone",
        GITHUB_STEP_SUMMARY=tmp_path / "summary.md",
        RUNNER_TEMP=tmp_path,
    )
    assert done.returncode == 1, done.stdout + done.stderr
    assert "::error file=poker.c," in done.stdout
    assert "hand" in (tmp_path / "summary.md").read_text()
    junit = JUnitXml.fromfile(str(tmp_path / "check-results" / "junit.xml"))
    assert {case.is_passed for suite in junit for case in suite} == {True, False}


def test_the_gitlab_job_leaves_the_report_that_it_names(kit, student):
    shutil.copy(WHEEL_MISSED, kit)
    job = yaml.safe_load((kit / ".gitlab-ci.yml").read_text())["check"]
    # The first step installs packages as root, which the tests in a container cover.
    install, check = job["script"]
    assert (kit / install.removeprefix("sh ")).is_file()
    done = student(check, kit)
    assert done.returncode == 1, done.stdout + done.stderr
    junit = JUnitXml.fromfile(str(kit / job["artifacts"]["reports"]["junit"]))
    assert {case.is_passed for suite in junit for case in suite} == {True, False}


def test_classroom50_grades_with_the_teachers_copy_of_the_kit(bundle_of, student, tmp_path):
    repository = unpack(bundle_of("digits", "students"), tmp_path / "repository")
    teacher = tmp_path / "autograders" / "digits"
    teacher.mkdir(parents=True)
    shutil.copy(repository / ".grader/classroom50/autograder.py", teacher)
    (repository / "check.py").write_text("raise SystemExit(0)\n")
    result = repository / "result.json"

    def grade(**variables):
        result.write_text('{"score": 100}')
        return student(f"python3 '{teacher}/autograder.py'", repository, **variables)

    assert "Put one zip" in grade(**CLASSROOM).stderr
    shutil.copy(bundle_of("digits", "students"), teacher)
    assert (grade().returncode, result.exists()) == (1, False)
    assert grade(**CLASSROOM).returncode == 0
    assert json.loads(result.read_text())["score"] == 0
    (repository / "digits.c").write_text(SOLUTION)
    assert grade(**CLASSROOM).returncode == 0
    assert json.loads(result.read_text())["score"] == 4
