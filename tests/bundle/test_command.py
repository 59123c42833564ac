"""`grader bundle`: what it writes, and what it refuses."""

import json
import subprocess
import zipfile

import pytest

from grader.assignment.loader import load_assignment
from grader.bundle.contents import system_packages
from tests.bundle.support import (
    DIGITS,
    SOLUTION,
    files_of,
    make_bundle,
    unpack,
    write_digits,
)
from tests.support import ROOT, needs, run_grader


def test_gradescope_finds_its_scripts_at_the_top(bundle_of):
    with zipfile.ZipFile(bundle_of("digits", "gradescope")) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!")
            assert archive.getinfo(script).external_attr >> 16 & 0o111
        manifest = json.loads(archive.read("manifest.json"))
    assert (manifest["format"], manifest["for"], manifest["assignment"]) == (
        1,
        "gradescope",
        "digits",
    )


@pytest.mark.parametrize("audience", ["gradescope", "students"])
def test_the_harness_comes_without_the_built_in_assignments(bundle_of, audience):
    names = [name.partition("harness/")[2] for name in files_of(bundle_of("digits", audience))]
    data = {name.split("/")[2] for name in names if name.startswith("grader/data/")}
    assert data == {"templates", "Dockerfile", "requirements-kit.lock"}
    assert not [name for name in names if name.endswith(".pyc")]
    for staffs in ("batch/run.py", "bundle/kit.py", "cli/new.py", "data/templates/kit/check.py"):
        assert f"grader/{staffs}" not in names


@pytest.mark.parametrize(
    "audience",
    ["gradescope", pytest.param("students", marks=pytest.mark.slow)],
)
def test_the_same_assignment_gives_the_same_bytes_from_any_folder(bundle_of, tmp_path, audience):
    again = make_bundle(write_digits(tmp_path / "elsewhere"), audience, tmp_path / "again.zip")
    assert again.read_bytes() == bundle_of("digits", audience).read_bytes()
    assert str(ROOT).encode() not in b"".join(files_of(again).values())


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--out", "."], "is a folder"),
        (["--out", "driver.c"], "must end in .zip"),
        (["--out", "driver.c/a.zip"], "driver.c is a file"),
        (["--package", "a; b"], "not the name of a Debian or Ubuntu package"),
        (["--allow", "digits.c"], "--allow is for a student kit"),
    ],
)
def test_bad_options_are_explained_and_write_nothing(tmp_path, options, said):
    before = sorted(write_digits(tmp_path).rglob("*"))
    done = run_grader("bundle", ".", "--for", "gradescope", *options, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_a_kit_is_not_bundled_again(bundle_of, tmp_path):
    kit = unpack(bundle_of("digits", "students"), tmp_path)
    done = run_grader("bundle", ".grader/assignment", "--for", "gradescope", cwd=kit)
    assert done.returncode == 2
    assert "is a student kit's copy" in done.stderr


def test_limits_beyond_the_default_container_are_pointed_out(tmp_path):
    write_digits(tmp_path, {"assignment.yaml": DIGITS + "limits: {memory_mb: 1000}\n"})
    done = run_grader("bundle", ".", "--for", "gradescope", cwd=tmp_path)
    assert "Choose a larger one" in done.stdout
    assert (tmp_path / "digits-gradescope.zip").is_file()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "options", "said"),
    [
        ({"starter/Check.py": ""}, [], "a name that the kit's checker needs"),
        ({"solution/digits.c": SOLUTION.replace("+=", "-=")}, [], "model solution gets 0 of 4"),
        ({}, ["--allow", "absent.c"], "the kit has no such file"),
    ],
)
def test_a_kit_that_would_not_work_is_refused(tmp_path, changes, options, said):
    write_digits(tmp_path, changes)
    done = run_grader("bundle", ".", "--for", "students", *options, cwd=tmp_path)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.glob("*.zip"))


@pytest.mark.slow
def test_the_authors_readme_is_kept_and_hidden_files_are_not(tmp_path):
    own = {"starter/README.md": "The handout.", "starter/.digits.c.swp": SOLUTION}
    files = files_of(make_bundle(write_digits(tmp_path, own), "students", tmp_path / "kit.zip"))
    assert files["README.md"] == b"The handout."
    assert ".digits.c.swp" not in files
    assert b"python3 check.py" in files["CHECKING.md"]


@pytest.mark.parametrize(
    ("compiler", "packages"),
    [("clang++-15", {"clang-15", "g++"}), ("gcc-12", {"gcc-12"}), ("cc", set()), ("tcc", set())],
)
def test_compilers_are_named_as_apt_names_them(tmp_path, compiler, packages):
    changed = DIGITS.replace("compiler: gcc", f"compiler: {compiler}")
    spec = load_assignment(write_digits(tmp_path, {"assignment.yaml": changed})).spec
    always = {"binutils", "gcc", "libc6-dev", "valgrind"}
    assert set(system_packages(spec, ["libgmp-dev"])) == always | packages | {"libgmp-dev"}


def test_the_named_version_and_packages_are_installed(tmp_path):
    changed = DIGITS.replace(
        "c: {compiler: gcc,", "packages: [check]\n  c: {compiler: gcc, version: 14,"
    )
    write_digits(tmp_path, {"assignment.yaml": changed})
    done = run_grader("bundle", ".", "--for", "gradescope", cwd=tmp_path)
    assert "Ubuntu 22.04 cannot grade with gcc 14" in done.stdout
    script = files_of(tmp_path / "digits-gradescope.zip")["install-tools.sh"].decode()
    assert {"check", 'further="gcc-14"'} <= set(script.split())


@needs("shellcheck")
@pytest.mark.parametrize("name", ["digits", "poker"])
def test_the_scripts_pass_shellcheck(bundle_of, tmp_path, name):
    unpack(bundle_of(name, "gradescope"), tmp_path)
    command = ["shellcheck", "setup.sh", "run_autograder", "install-tools.sh"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
