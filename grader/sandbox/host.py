"""The back ends whose supervisor is a child of the harness: `process` and `none`."""

import copy
import fcntl
import os
import resource
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from grader.basics.storage import cache_folder, digest, write_atomically
from grader.errors import SandboxError
from grader.sandbox.exposure import exposed_paths, landlock_paths, tool_path
from grader.sandbox.packages import require_packages
from grader.sandbox.program import host_preload, host_supervisor, supervisor_arguments
from grader.sandbox.protocol import Supply
from grader.sandbox.session import SYSTEM_PATH, Link, SupervisedSandbox
from grader.sandbox.supplies import installed_folder
from grader.sandbox.wire import host_signal_names

WORKSPACE_PATTERN = "refgrader-session-*"
# A new workspace is unlocked for a moment.
ABANDONED_AFTER_SECONDS = 60
EXIT_SECONDS = 60
MFD_CLOEXEC = 1
NO_PRELOAD = "-"


class ChildLink:
    """A socket, because unlike a pipe it can be shut although a forked worker holds a copy."""

    def __init__(
        self,
        argv: Sequence[str],
        search_path: str,
        *,
        descriptors: Sequence[int] = (),
        user: int | None = None,
        protections: tuple[str, ...] = (),
    ) -> None:
        self.search_path, self.protections = search_path, protections
        self.signal_names: Mapping[int, str] = host_signal_names()
        self._socket, theirs = socket.socketpair()
        try:
            self._child = subprocess.Popen(
                argv,
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=subprocess.PIPE,
                env={},
                cwd="/",
                pass_fds=descriptors,
                # Ctrl-C is for the harness, which then ends its sessions in order.
                start_new_session=True,
                user=user,
                group=user,
                extra_groups=None if user is None else [],
            )
        except OSError as error:
            self._socket.close()
            raise SandboxError(
                f"A sandbox could not be started: {error}. `grader doctor` shows what works here."
            ) from error
        finally:
            theirs.close()
        self._replies = self._socket.makefile("rb")

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def read(self, size: int) -> bytes:
        return self._replies.read(size)

    def reserve_memory(self, megabytes: int) -> None:
        """There is no limit around the supervisor to raise."""

    def error_output(self) -> str:
        assert self._child.stderr
        # Another copy of the pipe may stay open, in a worker that was forked as we started.
        os.set_blocking(self._child.stderr.fileno(), False)
        return (self._child.stderr.read() or b"").decode(errors="replace").strip()

    def hang_up(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def release(self) -> None:
        try:
            self._child.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
        assert self._child.stderr
        for stream in (self._child.stderr, self._replies, self._socket):
            stream.close()


class HostSandbox(SupervisedSandbox):
    """A sandbox that uses this machine's own toolchain."""

    remedy = (
        "Check that the temporary folder (TMPDIR) has room and the machine has free memory; "
        "`grader doctor` shows what works here."
    )

    def __init__(self, search_path: str) -> None:
        super().__init__()
        self._search_path = search_path
        self._package_versions: list[str] = []
        self._supplied: tuple[Path, ...] = ()

    def with_supply(self, supply: Supply) -> "tuple[HostSandbox, str]":
        folder = installed_folder(supply, self._search_path)
        supplied = copy.copy(self)
        supplied._supplied += (folder,)
        return supplied, str(folder)

    def _provide(self, packages: Sequence[str]) -> None:
        self._package_versions = require_packages(packages)

    def fingerprint(self, tools: Sequence[str]) -> str:
        # Under `ulimit -v` the same sanitizers do not start.
        limits = (
            resource.getrlimit(kind)[1] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)
        )
        marks = [*self._package_versions, *map(str, limits)]
        marks += [f"{folder} {folder.stat().st_mtime}" for folder in self._supplied]
        for tool in tools:
            found = shutil.which(tool, path=self._search_path)
            status = Path(found).stat() if found else None
            mark = found and status and (os.path.realpath(found), status.st_size, status.st_mtime)
            marks.append(f"{tool}: {mark}")
        return digest(*marks)

    @contextmanager
    def _executable(self) -> Iterator[tuple[list[str], list[int]]]:
        """The start of the supervisor's command, and the descriptors that a child needs for it."""
        compilers = os.pathsep.join([self._search_path, SYSTEM_PATH])
        if sys.platform == "linux":
            # On first use both are compiled.
            with ThreadPoolExecutor(1) as pool:
                preload, program = pool.submit(host_preload, compilers), host_supervisor(compilers)
            # In memory it can be run by any user, from any mount namespace, and leaves no file.
            with files_in_memory((program, preload.result())) as descriptors:
                yield [f"/proc/self/fd/{number}" for number in descriptors], descriptors
        else:
            program = host_supervisor(compilers)
            path = cache_folder() / "supervisor" / f"{digest(program)}.run"
            if not path.exists():
                write_atomically(path, program, mode=0o700)
            yield [str(path), NO_PRELOAD], []


class ChildSandbox(HostSandbox):
    """Works in a folder under the machine's temporary folder."""

    def __init__(self, search_path: str, *, confined: bool) -> None:
        super().__init__(search_path)
        parent = _parent_folder(for_other_users=confined and os.geteuid() == 0)
        _remove_abandoned_workspaces(parent)
        readable = landlock_paths(exposed_paths(search_path)) if confined else []
        self._arguments = supervisor_arguments(
            str(parent), readable, confined=confined, private_disk=False
        )

    def _connect(self) -> Link:
        arguments = [*self._arguments, *map(str, self._supplied)]
        with self._executable() as (start, descriptors):
            return ChildLink([*start, *arguments], self._search_path, descriptors=descriptors)


class ProcessSandbox(ChildSandbox):
    """For use inside someone else's container, where namespaces are refused."""

    name = "process"

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise SandboxError("The process sandbox needs Linux. Use Docker on this system.")
        super().__init__(tool_path(), confined=True)


class NoSandbox(ChildSandbox):
    """The same limits and verdicts as the others, and no protection."""

    name = "none"

    def __init__(self) -> None:
        super().__init__(tool_path(os.environ.get("PATH", "")), confined=False)


@contextmanager
def files_in_memory(contents: Iterable[bytes]) -> Iterator[list[int]]:
    """A descriptor for each, at its start."""
    with ExitStack() as stack:
        descriptors = []
        for content in contents:
            file = stack.enter_context(os.fdopen(file_in_memory("grader-supervisor"), "wb"))
            file.write(content)
            file.seek(0)
            descriptors.append(file.fileno())
        yield descriptors


def file_in_memory(name: str) -> int:
    """A descriptor that is closed on exec."""
    if hasattr(os, "memfd_create"):
        return os.memfd_create(name)
    # Pythons that were built for old systems, such as conda's, lack the function.
    import ctypes

    descriptor = int(ctypes.CDLL(None, use_errno=True).memfd_create(name.encode(), MFD_CLOEXEC))
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def _parent_folder(*, for_other_users: bool) -> Path:
    try:
        folder = Path(tempfile.gettempdir()).resolve()
    except OSError as error:
        raise SandboxError(
            "No temporary folder can be written to. Free some disk space, or set TMPDIR."
        ) from error
    passable = all(path.stat().st_mode & stat.S_IXOTH for path in (folder, *folder.parents))
    # LD_PRELOAD cannot name a path that holds one of its separators.
    nameable = sys.platform != "linux" or not {" ", ":"}.intersection(str(folder))
    return folder if nameable and (passable or not for_other_users) else Path("/tmp")


def _remove_abandoned_workspaces(parent: Path) -> None:
    """A supervisor cleans up after a killed harness, unless it was killed too."""
    for workspace in parent.glob(WORKSPACE_PATTERN):
        with suppress(OSError):
            descriptor = os.open(workspace, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(descriptor)
                old = time.time() - status.st_mtime > ABANDONED_AFTER_SECONDS
                if old and status.st_uid == os.geteuid():
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(workspace, ignore_errors=True)
            finally:
                os.close(descriptor)
