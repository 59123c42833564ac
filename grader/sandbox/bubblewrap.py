"""The `bubblewrap` back end: new namespaces that show only the toolchain, read-only."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from grader.errors import SandboxError
from grader.sandbox.exposure import exposed_paths, landlock_paths, tool_path
from grader.sandbox.host import ChildLink, HostSandbox
from grader.sandbox.program import PRIVATE_DISK, stranger_id, supervisor_arguments
from grader.sandbox.session import Link

PROTECTIONS = (
    "no network",
    "its own processes and files (namespaces)",
    "a read-only toolchain",
    "an unprivileged user",
)
NOBODY = "65534"


class BubblewrapSandbox(HostSandbox):
    name = "bubblewrap"
    remedy = (
        "It needs user namespaces, which containers and Ubuntu 24.04 refuse by default; "
        "`grader doctor` shows what works here."
    )

    def __init__(self) -> None:
        super().__init__(tool_path())
        launcher = shutil.which("bwrap")
        if sys.platform != "linux" or launcher is None:
            raise SandboxError(
                "bubblewrap is not installed. On Linux, `grader doctor` gives the command for that."
            )
        self._launcher = launcher
        exposed = exposed_paths(self._search_path)
        self._mounts = _mounts(exposed)
        self._arguments = supervisor_arguments(
            PRIVATE_DISK, landlock_paths(exposed), confined=True, private_disk=True
        )

    def _connect(self) -> Link:
        surroundings = _surroundings([*self._mounts, *_mounts(self._supplied)])
        with self._executable() as (start, descriptors):
            return ChildLink(
                [
                    self._launcher,
                    *surroundings,
                    *start,
                    *self._arguments,
                    *map(str, self._supplied),
                ],
                self._search_path,
                descriptors=descriptors,
                # A user namespace only renames its maker: root would still own root's files.
                user=stranger_id() if os.geteuid() == 0 else None,
                protections=PROTECTIONS,
            )


def _mounts(exposed: Iterable[Path]) -> list[str]:
    options = []
    for path in exposed:
        if path.is_symlink():
            options += ["--symlink", str(path.readlink()), str(path)]
        else:
            options += ["--ro-bind", str(path), str(path)]
    return options


def _surroundings(mounts: Iterable[str]) -> list[str]:
    # Not --die-with-parent: it fires when the *thread* that started the sandbox ends.
    options = ["--unshare-all", "--unshare-user", "--uid", NOBODY, "--gid", NOBODY, "--as-pid-1"]
    options += mounts
    options += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", PRIVATE_DISK, "--dir", "/tmp"]
    return [*options, "--remount-ro", "/dev", "--remount-ro", "/", "--hostname", "sandbox"]
