"""The supervisor and the library that it preloads: their sources, builds and arguments."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.basics.storage import cached, digest
from grader.basics.text import clip
from grader.errors import SandboxError

SUPERVISOR, PRELOAD = "supervisor", "preload"
COMPILERS = ("cc", "gcc", "clang")
BUILD_SECONDS = 300
# Where a sandbox with a file system of its own mounts the one that may be written.
PRIVATE_DISK = "/sandbox"
# Ids that distributions leave unassigned, and that any container maps.
STRANGER_IDS = range(60706, 61184)


def sources_of(part: str) -> dict[str, bytes]:
    folder = Path(__file__).with_name(part)
    return {path.name: path.read_bytes() for path in sorted(folder.glob("*.[ch]"))}


def supervisor_arguments(
    parent_folder: str, readable: Iterable[str], *, confined: bool, private_disk: bool
) -> list[str]:
    return [
        "confined" if confined else "unconfined",
        "private-disk" if private_disk else "shared-disk",
        parent_folder,
        *readable,
    ]


def stranger_id() -> int:
    """A user for a supervisor. Sessions with the same one share the kernel's per-user quotas."""
    return secrets.choice(STRANGER_IDS)


def host_supervisor(search_path: str, flags: Sequence[str] = ()) -> bytes:
    """The executable for this machine, built once and then found in the cache."""
    return _built(SUPERVISOR, search_path, flags)


def host_preload(search_path: str) -> bytes:
    # Before glibc 2.34, dlsym is in a library of its own.
    return _built(PRELOAD, search_path, ("-shared", "-fPIC", "-Wl,--no-as-needed", "-ldl"))


def _built(part: str, search_path: str, flags: Sequence[str]) -> bytes:
    sources = sources_of(part)
    # A home folder, and the cache in it, may be shared by machines of several kinds.
    key = digest(sys.platform, os.uname().machine, _c_library(), *flags, *sources.values())
    return cached("supervisor", key, lambda: _build(part, sources, search_path, flags))


def _c_library() -> str:
    try:
        return os.confstr("CS_GNU_LIBC_VERSION") or ""
    except (ValueError, OSError):
        return ""


def _build(part: str, sources: Iterable[str], search_path: str, flags: Sequence[str]) -> bytes:
    compilers = [found for name in COMPILERS if (found := shutil.which(name, path=search_path))]
    if not compilers:
        raise SandboxError(
            f"No C compiler ({', '.join(COMPILERS)}) was found in {search_path}. "
            "Outside Docker, even Python needs one, to build the program that enforces the limits. "
            "`grader doctor` gives the command that installs one."
        )
    # As one unit it builds four times as fast, and it spends its own time in system calls.
    unit = "".join(f'#include "{name}"\n' for name in sources if name.endswith(".c"))
    complaints = []
    for compiler in compilers:
        with tempfile.TemporaryDirectory(prefix="refgrader-build-") as folder:
            program = Path(folder, part)
            command = [compiler, *flags, "-o", program, "-x", "c", "-"]
            try:
                result = subprocess.run(
                    list(map(str, command)),
                    input=unit.encode(),
                    capture_output=True,
                    # The includes are looked for here, and the caller's folder may have a main.c.
                    cwd=Path(__file__).with_name(part),
                    env={"PATH": search_path, "TMPDIR": folder, "LC_ALL": "C"},
                    timeout=BUILD_SECONDS,
                )
                if result.returncode == 0:
                    return program.read_bytes()
                complaints.append(result.stderr.decode(errors="replace").strip())
            except (OSError, subprocess.TimeoutExpired) as error:
                complaints.append(str(error))
    raise SandboxError(
        f"{compilers[0]} could not build the sandbox's supervisor. Check that the compiler and the "
        "C library's headers are installed, and that the disk has room.\n"
        + clip(complaints[0], 800)
    )
