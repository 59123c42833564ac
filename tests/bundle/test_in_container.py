"""The bundles' own scripts, run as root in one plain container that starts with no compiler."""

import json
import re
import shutil

import pytest
import yaml
from junitparser import JUnitXml

from grader.render.gradescope import FORMAT_VERSION
from grader.render.wording import NOT_FINAL
from tests.bundle.container import stand_in
from tests.bundle.support import (
    MODEL_POKER,
    SOLUTION,
    WHEEL_MISSED,
    make_bundle,
    unpack,
    write_digits,
)
from tests.python import suites as python_suites
from tests.support import EXAMPLES, needs, run_grader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("plain container")]

CLOSED = (
    "/autograder/source/assignment/assignment.yaml",
    "/autograder/prepared/python/finished",
    "/autograder/submission_metadata.json",
    "/autograder/results/results.json",
)
# Ends the program, and so loses every point, if one of the autograder's files opens.
PROBE = """
#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor)) static void probe(void) {
    const char *paths[] = {%s};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (fopen(paths[i], "r") || fopen(paths[i], "a")) _Exit(42);
    }
    if (fopen("/autograder/results/planted.json", "w")) _Exit(42);
}
""" % ", ".join(map(json.dumps, CLOSED))  # noqa: UP031
PYTHON = "/autograder/prepared/python/bin/python"


@pytest.fixture(scope="module")
def container(bundle_of, tmp_path_factory):
    with stand_in(tmp_path_factory.mktemp("container")) as plain:
        assert plain.run("command -v cc clang valgrind", check=False).stdout == ""
        for name in ("poker", "bridge"):
            log = plain.build(bundle_of(name, "gradescope")).stdout
            assert "The model solution gets full marks." in log
            plain.keep_image(name)
        plain.limit_to_default_tier()
        yield plain


@pytest.fixture
def poker(container):
    container.start_from_image("poker")
    return container


def upload(tmp_path, files):
    folder = tmp_path / "upload"
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def scores(results):
    tests = [(test["name"], test["status"], test["score"]) for test in results["tests"]]
    return results["score"], results["extra_data"]["status"], tests


def assert_not_final(results, saying):
    assert results["score"] == 0
    assert results["output"].startswith(NOT_FINAL)
    assert saying in results["output"]
    assert (results["extra_data"]["format"], results["extra_data"]["status"]) == (
        FORMAT_VERSION,
        "error",
    )


def test_the_systems_python_is_3_10_and_is_left_alone(poker):
    assert poker.run(f"{PYTHON} -V").stdout.startswith("Python 3.10.")
    assert poker.run("readlink $(command -v python3)").stdout == "/opt/python/bin/python3.10\n"
    assert "No module" in poker.run("python3 -c 'import pydantic'", check=False).stderr


@needs("clang", "g++", "valgrind")
@pytest.mark.parametrize(
    ("name", "example"), [("poker", "wheel-missed"), ("bridge", "singleton-ace")]
)
def test_scores_equal_those_of_check(container, tmp_path, name, example):
    container.start_from_image(name)
    results = container.grade(EXAMPLES / name / example)
    run_grader("check", name, EXAMPLES / name / example, "--out", tmp_path)
    assert scores(results) == scores(json.loads((tmp_path / "results.json").read_text()))
    assert results["extra_data"]["sandbox"] == "process"
    assert results["extra_data"]["provisional"] == []

    tests = results["tests"]
    assert {test["status"] for test in tests} == {"passed", "failed"}
    public = json.dumps(results | {"tests": [t for t in tests if t["visibility"] == "visible"]})
    hidden = [test["name"] for test in tests if test["visibility"] != "visible"]
    assert hidden
    assert [name for name in hidden if json.dumps(name) in public] == []


def test_a_submission_can_neither_read_the_bundle_nor_write_the_results(poker, tmp_path):
    probing = upload(tmp_path, {"poker.c": MODEL_POKER.read_text() + PROBE})
    assert poker.grade(probing)["score"] == 90
    assert poker.run("ls /autograder/results").stdout.split() == ["results.json", "stdout"]

    # File modes alone hold too, for kernels without Landlock; and the probe does notice an opening.
    poker.put(probing, "/control")
    poker.run("cd /control && echo 'int main(){}' | clang -I/autograder/source/assignment/starter"
              " poker.c -x c - -o probe")  # fmt: skip
    assert poker.run("/control/probe", check=False, user="nobody").returncode == 0
    assert poker.run("/control/probe", check=False).returncode == 42


def test_a_submission_cannot_include_the_model_solution(poker, tmp_path):
    (model,) = poker.run("grep -rl --include=poker.c 1103515245 /autograder/source").stdout.split()
    results = poker.grade(upload(tmp_path, {"poker.c": f'#include "{model}"\n'}))
    assert results["score"] == 0
    assert "1103515245" not in json.dumps(results)


def test_it_fits_the_default_tier_when_every_function_hangs(poker, tmp_path):
    starter = (EXAMPLES.parent / "cases/poker/starter/poker.c").read_text()
    hanging, functions = re.subn(r"/\* TODO \*/", "for (volatile int spin = 1; spin;) {}", starter)
    assert functions == 8
    results = poker.grade(upload(tmp_path, {"poker.c": hanging}))
    assert (results["score"], results["extra_data"]["status"]) == (0, "graded")
    assert "timed_out" in {test["extra_data"]["verdict"] for test in results["tests"]}


@pytest.mark.parametrize("files", [{}, {"essay.txt": "No code."}], ids=["empty", "wrong file"])
def test_an_upload_without_the_work_says_what_is_wanted(poker, tmp_path, files):
    results = poker.grade(upload(tmp_path, files))
    assert (results["score"], results["extra_data"]["status"]) == (0, "missing")
    assert all(name in results["output"] for name in ["poker.c", *files])


@pytest.mark.parametrize(
    ("fault", "saying"),
    [
        (f"rm {PYTHON}", "not your fault"),
        ("rm source/assignment/assignment.yaml", "not your fault"),
        ("export TIMEOUT_SECONDS=1", "ran out of time"),
        (f"rm {PYTHON}; echo 'kill -9 $$' > {PYTHON}; chmod +x {PYTHON}", "lack of memory"),
    ],
    ids=["no Python", "no assignment", "deadline", "killed"],
)
def test_a_fault_that_stops_python_is_still_explained(poker, fault, saying):
    assert_not_final(poker.grade(WHEEL_MISSED.parent, before=fault), saying)


def test_a_lost_tool_is_a_fault_and_not_a_lower_score(poker, tmp_path):
    poker.run("mv /usr/bin/valgrind /usr/bin/valgrind.lost")
    try:
        results = poker.grade(upload(tmp_path, {"poker.c": MODEL_POKER.read_text()}))
    finally:
        poker.run("mv /usr/bin/valgrind.lost /usr/bin/valgrind")
    assert_not_final(results, "not of the submission")


def test_set_up_fails_when_the_model_solution_loses_points(poker, tmp_path):
    digits = write_digits(tmp_path, {"solution/digits.c": SOLUTION.replace("-number", "0")})
    bundle = make_bundle(digits, "gradescope", tmp_path / "spoiled.zip")
    # On top of another image, whose Python environment it can keep.
    with poker.unlimited():
        done = poker.build(bundle, check=False)
    assert done.returncode != 0
    assert "The model solution gets 4 of 10" in done.stderr
    assert "SET-UP FAILED" in done.stderr


def test_a_pytest_course_brings_its_packages_to_gradescope(poker, tmp_path):
    course = python_suites.imported(tmp_path, python_suites.COURSES["pytest"])
    with poker.unlimited():
        poker.build(make_bundle(course, "gradescope", tmp_path / "python.zip"))
    work = {"work.py": python_suites.RIGHT.replace("-n", "n")}
    # Nothing may be fetched while a submission is graded.
    results = poker.grade(upload(tmp_path, work), before="export PIP_NO_INDEX=1")
    assert scores(results)[:2] == (1, "graded")


def test_the_gitlab_job_runs_on_debians_python_without_pip(container, bundle_of, tmp_path):
    kit = unpack(bundle_of("poker", "students"), tmp_path / "kit")
    shutil.copy(WHEEL_MISSED, kit)
    job = yaml.safe_load((kit / ".gitlab-ci.yml").read_text())["check"]
    container.put(kit, "/builds/homework")
    with container.unlimited():
        container.run("apt-get install -qy --no-install-recommends python3")
        # An earlier bundle's set-up may have brought these.
        container.run("apt-get remove -qy python3-venv python3.11-venv python3-pip")
        for module in ("pip", "ensurepip"):
            assert container.run(f"/usr/bin/python3 -c 'import {module}'", check=False).returncode
        script = "\n".join(["cd /builds/homework", "PATH=/usr/bin:$PATH", *job["script"]])
        done = container.run(script, check=False)
    assert done.returncode == 1, done.stdout + done.stderr
    report = container.run(f"cat /builds/homework/{job['artifacts']['reports']['junit']}").stdout
    cases = [case for suite in JUnitXml.fromstring(report.encode()) for case in suite]
    assert {case.is_passed for case in cases} == {True, False}
    assert not any(case.is_skipped for case in cases)
