"""Finding a pip, which many Pythons lack. A kit's set-up uses this before it has any package."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grader.errors import SandboxError

SHOWN_LINES = 4


@contextmanager
def working_pip(python: Path | str) -> Iterator[Path]:
    """The path of a pip that this Python can run as a script."""
    with tempfile.TemporaryDirectory() as scratch:
        for pip in filter(None, _pips(Path(scratch))):
            # Ubuntu 22.04's pip does not start without distutils, which is a package of its own.
            trial = subprocess.run([python, "-I", pip, "install", "--help"], capture_output=True)
            if trial.returncode == 0:
                yield pip
                return
    raise SandboxError(
        f"{sys.executable} has no working pip. Install one, on Debian and Ubuntu with "
        "`sudo apt-get update && sudo apt-get install python3-venv`, and run this again."
    )


def last_lines(process: "subprocess.CompletedProcess[str]") -> str:
    lines = (process.stdout + process.stderr).strip().splitlines()[-SHOWN_LINES:]
    return "\n".join(f"  {line}" for line in lines)


def _pips(scratch: Path) -> Iterator[Path | None]:
    """Where pip's package may be. Another Python can run it from there, even inside a wheel."""
    installed = importlib.util.find_spec("pip")
    yield Path(installed.origin).parent if installed and installed.origin else None
    yield _pip_in_wheel(Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled"))
    # Distributions take that wheel out of the standard library and keep it here.
    shared = sysconfig.get_config_var("WHEEL_PKG_DIR")
    yield _pip_in_wheel(Path(shared)) if shared else None
    yield _pip_from_apt(scratch)


def _pip_from_apt(scratch: Path) -> Path | None:
    """Debian's and Ubuntu's Python has no pip, but anyone may download and unpack its package."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        return None
    subprocess.run(["apt-get", "download", "python3-pip-whl"], cwd=scratch, capture_output=True)
    for package in scratch.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, scratch], capture_output=True)
    return _pip_in_wheel(scratch / "usr" / "share" / "python-wheels")


def _pip_in_wheel(folder: Path) -> Path | None:
    return next((wheel / "pip" for wheel in sorted(folder.glob("pip-*.whl"))), None)
