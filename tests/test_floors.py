"""The oldest Python and the oldest version of each dependency that the project accepts work."""

import shutil
import subprocess
import sys

import pytest

from grader.cli import COMMANDS
from tests.support import ROOT, needs

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("floors"), needs("python3.10", "gcc")]

# Between them, these reach every dependency.
TESTS = (
    "tests/released/test_commands.py",
    "tests/source_rules/test_general_rules.py",
    "tests/render/test_html.py",
    "tests/render/test_terminal.py",
    "tests/intake/test_lms_names.py",
    "tests/gradebook/test_workbook.py",
    "tests/gradebook/test_roster.py",
    "tests/marking/test_access.py",
    "tests/similarity/test_leads.py",
)


def succeed(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("floors")
    uv, python = (sys.executable, "-m", "uv"), folder / "bin/python"
    succeed(*uv, "venv", "--python", shutil.which("python3.10"), folder)
    install = (*uv, "pip", "install", "--python", python)
    succeed(*install, "--resolution", "lowest-direct", "--editable", ".[dask]")
    succeed(*install, "pytest", "pytest-xdist", "hypothesis", "openpyxl", "odfpy")
    return python


def test_every_command_has_its_help(python):
    listed = succeed(python, "-m", "grader", "--help")
    for command in COMMANDS:
        assert command in listed
        assert f"grader {command}" in succeed(python, "-m", "grader", command, "--help")


def test_the_tests_that_reach_each_dependency_pass(python, tmp_path):
    options = ("-q", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'inner'}")
    assert " passed" in succeed(python, "-m", "pytest", *options, *TESTS)
