"""Fetching an assignment's packages with this machine's pip, for the sandbox's interpreter."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.basics.pip import last_lines, working_pip
from grader.basics.storage import digest
from grader.basics.text import printable
from grader.errors import SandboxError
from grader.languages.python.environment import Interpreter
from grader.sandbox.protocol import Supply

OLDEST_GLIBC_MINOR = 17
# pip picks wheels for `--python-version`, but picks a wheel's dependencies for its own Python.
_PIP_AS_ANOTHER_PYTHON = """\
import platform, runpy, sys
version, pip = sys.argv.pop(1), sys.argv.pop(1)
platform.python_version = lambda: version
platform.python_version_tuple = lambda: tuple(version.split("."))
runpy.run_path(pip, run_name="__main__")
"""
_QUIET = ("--quiet", "--no-input", "--disable-pip-version-check", "--retries=2")
_WITHOUT_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+[^\s;]*)")


def supply_of(requirements: Sequence[str], interpreter: Interpreter) -> Supply:
    key = digest(interpreter.release, interpreter.machine, interpreter.libc, *requirements)
    # No command may write there, so each would otherwise compile all that it imports.
    compiles = ("-S", "-I", "-m", "compileall", "-qq", "--invalidation-mode=unchecked-hash")
    finish = (interpreter.command, *compiles, "-x", "/tests/")
    return Supply(key, partial(_install, requirements, interpreter), finish)


def _install(requirements: Sequence[str], interpreter: Interpreter, folder: Path) -> None:
    named = ", ".join(requirements)
    print(f"Installing {named} for the sandbox. This happens once.", file=sys.stderr)
    version = ".".join(map(str, interpreter.version))
    with working_pip(sys.executable) as pip, tempfile.TemporaryDirectory() as wheels:

        def run(*arguments: str | Path) -> "subprocess.CompletedProcess[str]":
            argv = [sys.executable, "-I", *arguments]
            return subprocess.run(
                argv, capture_output=True, text=True, errors="replace", cwd=wheels
            )

        built: set[str] = set()
        while True:
            installed = run(
                *("-c", _PIP_AS_ANOTHER_PYTHON, version, str(pip), "install", *_QUIET),
                *("--no-compile", "--no-user", "--only-binary=:all:", "--find-links", str(wheels)),
                *("--target", str(folder), "--python-version", version, *_platforms(interpreter)),
                *requirements,
            )
            if installed.returncode == 0:
                return
            # Some packages are published only as source, from which a wheel can be made.
            lacking = _WITHOUT_WHEEL.search(installed.stderr)
            if not lacking or lacking[1] in built:
                break
            built.add(lacking[1])
            if run(pip, "wheel", *_QUIET, "--no-deps", lacking[1]).returncode != 0:
                break
    raise SandboxError(
        f"pip could not install {named} for Python {interpreter.release}:\n"
        f"{printable(last_lines(installed))}\n"
        "The first use needs the network, or pip's proxy or index. Check that, and the names and "
        "versions under `build.python.packages`."
    )


def _platforms(interpreter: Interpreter) -> list[str]:
    """With none, pip takes this machine's own, and only that can be without glibc."""
    if not (glibc := re.fullmatch(r"glibc 2\.(\d+).*", interpreter.libc)):
        return []
    minors = range(int(glibc[1]), OLDEST_GLIBC_MINOR - 1, -1)
    systems = [*(f"manylinux_2_{minor}" for minor in minors), "manylinux2014", "linux"]
    return [f"--platform={system}_{interpreter.machine}" for system in systems]
