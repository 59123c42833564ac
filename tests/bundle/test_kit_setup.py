"""`check.py` where its set-up cannot succeed. Each run is under a Python with no packages."""

import json
import shutil
import sys

import pytest

from tests.bundle.support import shell, unpack

BARE_PYTHON = f"'{sys.executable}' -S"


@pytest.fixture
def kit(bundle_of, tmp_path):
    return unpack(bundle_of("digits", "students"), tmp_path / "my homework")


def check(kit, arguments="", **variables):
    variables = {"GRADER_CACHE": kit.parent / "cache"} | variables
    done = shell(f"{BARE_PYTHON} check.py {arguments}", kit, **variables)
    assert "Traceback" not in done.stderr
    return done


def test_help_needs_no_set_up(kit):
    done = check(kit, "--help")
    assert (done.returncode, "--watch" in done.stdout) == (0, True)
    assert not (kit.parent / "cache").exists()


@pytest.mark.parametrize(
    "lost",
    [
        "",
        "manifest.json",
        "assignment/assignment.yaml",
        "harness/grader/bundle/launcher.py",
        "harness/grader/engine/grader.py",
    ],
)
def test_a_kit_with_something_missing_says_how_to_mend_it(kit, lost):
    path = kit / ".grader" / lost
    (shutil.rmtree if path.is_dir() else type(path).unlink)(path)
    done = check(kit)
    assert (done.returncode, "Unpack the kit again" in done.stderr) == (2, True), done.stderr


def test_an_edited_case_is_refused(kit):
    with (kit / ".grader/assignment/assignment.yaml").open("a") as file:
        file.write("# edited\n")
    assert "assignment.yaml was changed" in check(kit).stderr


def test_a_newer_format_is_refused(kit):
    manifest = kit / ".grader/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    assert "has format 2" in check(kit).stderr


def test_a_cache_that_cannot_be_written_is_explained(kit):
    done = check(kit, GRADER_CACHE=kit / "digits.c" / "cache")
    assert (done.returncode, "set GRADER_CACHE" in done.stderr) == (3, True), done.stderr


def test_a_python_that_is_too_old_is_explained(kit):
    script = kit / "check.py"
    script.write_text(script.read_text().replace("= (3, 10)", "= (3, 99)"))
    done = check(kit)
    assert (done.returncode, "needs Python 3.10 or later" in done.stderr) == (3, True), done.stderr


@pytest.mark.slow
def test_a_set_up_without_packages_to_download_says_so_and_does_not_count_as_done(kit):
    for _ in range(2):
        done = check(kit, PIP_NO_INDEX=1)
        assert (done.returncode, "needs the network" in done.stderr) == (3, True), done.stderr
