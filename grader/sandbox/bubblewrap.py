"""The `bubblewrap` back end: new namespaces that show only the toolchain, read-only."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from grader.errors import SandboxError
from grader.sandbox.debug_files import light_debug_files
from grader.sandbox.exposure import exposed_paths, landlock_paths, tool_path
from grader.sandbox.host import ChildLink, HostSandbox, files_in_memory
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
        self._overlaid = {
            path: content
            for path, content in light_debug_files(self._search_path).items()
            if path == path.resolve() and not set(path.parents).isdisjoint(exposed)
        }
        self._arguments = supervisor_arguments(
            PRIVATE_DISK, landlock_paths(exposed), confined=True, private_disk=True
        )

    def _connect(self) -> Link:
        mounts = [*self._mounts, *_mounts(self._supplied)]
        with (
            self._executable() as (start, descriptors),
            files_in_memory(self._overlaid.values()) as overlays,
        ):
            for descriptor, path in zip(overlays, self._overlaid, strict=True):
                mounts += ["--ro-bind-data", str(descriptor), str(path)]
            return ChildLink(
                [
                    self._launcher,
                    *_surroundings(mounts),
                    *start,
                    *self._arguments,
                    *map(str, self._supplied),
                ],
                self._search_path,
                descriptors=[*descriptors, *overlays],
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
