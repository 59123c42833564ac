"""Helpers for tests that run the real command and the real tools."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.errors import SandboxError
from grader.sandbox.choose import open_sandbox

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"


def needs(*tools):
    """Skip, visibly, where one of these programs is not installed."""
    absent = [tool for tool in tools if shutil.which(tool) is None]
    return pytest.mark.skipif(bool(absent), reason=f"not installed: {', '.join(absent)}")


def _has_criterion():
    probe = ["cc", "-E", "-include", "criterion/criterion.h", "-x", "c", os.devnull]
    return bool(shutil.which("cc")) and subprocess.run(probe, capture_output=True).returncode == 0


needs_criterion = pytest.mark.skipif(not _has_criterion(), reason="not installed: Criterion")


def run_grader(*arguments, cwd=None, env=None, timeout=600):
    # CI's own variables would switch on annotations and job summaries.
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
    return subprocess.run(
        [sys.executable, "-m", "grader", *map(str, arguments)],
        cwd=cwd,
        env=inherited | (env or {}),
        capture_output=True,
        text=True,
        timeout=timeout,
    )


@functools.cache
def host_sandbox():
    """The quickest sandbox that works here, for tests that are not about sandboxes."""
    try:
        return open_sandbox("process")
    except SandboxError:
        return open_sandbox("none")


@functools.cache
def built_in(name):
    return Grader(load_assignment(name), host_sandbox(), strict=True)
