"""Installing a bundle's harness and its locked dependencies into a private Python environment."""

import fcntl
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.basics.pip import last_lines, working_pip
from grader.basics.storage import digest, write_atomically
from grader.bundle.manifest import HARNESS
from grader.errors import SandboxError

LOCK_FILE = "grader/data/requirements-kit.lock"
# Written last, so an environment without it is the remains of an interrupted set-up.
FINISHED = "finished"
PIP_OPTIONS = (
    "--quiet",
    "--no-input",
    "--disable-pip-version-check",
    "--retries=2",
    "--prefer-binary",
    # Python compiles the few modules that a check imports far sooner than pip compiles them all.
    "--no-compile",
    # The lock file lists everything, and a borrowed pip sees its neighbours as installed.
    "--no-deps",
    "--ignore-installed",
    # Some machines make `--user` the default, which a private environment refuses.
    "--no-user",
)


def environment_key(bundle: Mapping[str, bytes]) -> str:
    """The same for all bundles that can share an environment on this machine."""
    contents = (part for item in sorted(_harness(bundle).items()) for part in item)
    return digest(str(Path(sys.executable).resolve()), sys.version, sys.platform, *contents)


def ensure_environment(bundle: Mapping[str, bytes], folder: Path) -> Path:
    """The Python of an environment in `folder` that has the harness, installed now if need be."""
    python, key = folder / "bin" / "python", environment_key(bundle)

    def finished() -> bool:
        marker = folder / FINISHED
        return python.exists() and marker.is_file() and marker.read_bytes() == key.encode()

    if finished():
        return python
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        # Some network file systems have no locks. That matters only to two set-ups at once.
        with suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not finished():
            print(f"Setting up the checker in {folder}. This happens once.", file=sys.stderr)
            _install(_harness(bundle), folder, lock.fileno())
            write_atomically(folder / FINISHED, key)
    return python


def _harness(bundle: Mapping[str, bytes]) -> dict[str, bytes]:
    return {
        name.removeprefix(f"{HARNESS}/"): content
        for name, content in bundle.items()
        if name.startswith(f"{HARNESS}/")
    }


def _install(harness: Mapping[str, bytes], folder: Path, lock: int) -> None:
    def run(*command: str | Path) -> "subprocess.CompletedProcess[str]":
        # A child that outlives a killed set-up keeps the lock, and the next one waits for it.
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            pass_fds=[lock],
        )

    made = run(sys.executable, "-I", "-m", "venv", "--clear", "--without-pip", folder)
    if made.returncode != 0:
        raise SandboxError(
            f"Could not make a Python environment in {folder}:\n{last_lines(made)}\n"
            "Make room there, or set GRADER_CACHE to a folder that you can write to."
        )
    python = folder / "bin" / "python"
    where = run(python, "-I", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    packages = Path(where.stdout.rstrip("\n"))
    if not packages.is_absolute():
        raise SandboxError(
            f"{python} does not start:\n{last_lines(where)}\nTry another Python 3.10 or later."
        )
    for name, content in harness.items():
        write_atomically(packages / name, content)
    with working_pip(python) as pip:
        installed = run(python, "-I", pip, "install", *PIP_OPTIONS, "-r", packages / LOCK_FILE)
    if installed.returncode != 0:
        raise SandboxError(
            f"pip could not install the checker's Python packages:\n{last_lines(installed)}\n"
            "The first run needs the network to download them. Connect, or set pip's proxy or "
            "index, and run the same command again. If pip tried to compile something, this "
            "Python is too new for those packages: use an earlier one."
        )
