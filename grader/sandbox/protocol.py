"""What every sandbox offers. A sandbox says what happened and knows nothing of points."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Protocol

# In a command's environment, this makes a forked child wait until the older processes have ended
# or are blocked, and makes the command last until all of them have. It costs a few ms a fork.
FORKS_IN_TURN = {"GRADER_TURNS": "on"}


MAX_DISPOSABLE_SUPPLIES = 8


class Ending(Enum):
    EXITED = "exited"
    SIGNALED = "signaled"
    TIMED_OUT = "timed_out"  # used up its CPU time
    STALLED = "stalled"  # slept, waited or was stopped for too long
    OUT_OF_MEMORY = "out_of_memory"
    OUTPUT_LIMIT = "output_limit"  # printed too much, or wrote too much to files
    PROCESS_LIMIT = "process_limit"
    NOT_FOUND = "not_found"  # the program could not be started


@dataclass(frozen=True)
class Limits:
    """Each limit covers the command together with all that it starts."""

    cpu_seconds: float = 10
    # Time in which none of its processes could run. Unlike wall time, load does not inflate it.
    idle_seconds: float = 10
    # Resident memory: the sanitizers reserve terabytes of address space.
    memory_mb: int = 512
    output_bytes: int = 1 << 20  # for each of stdout and stderr
    file_bytes: int = 32 << 20
    processes: int = 32


@dataclass(frozen=True)
class Command:
    """One program, run in a new folder that holds only `files` and is removed afterwards."""

    argv: tuple[str, ...]
    limits: Limits = Limits()
    # Relative paths, which may have folders. The files are executable.
    files: Mapping[str, bytes] = field(default_factory=dict)
    stdin: bytes = b""
    environment: Mapping[str, str] = field(default_factory=dict)
    # Relative paths to bring back. Only regular files come back, and no link is followed.
    collect: tuple[str, ...] = ()
    # Whether standard input stays open after `stdin`, so that a further read waits.
    hold_stdin: bool = False
    # Commands to run after this one, in order, in the same round trip. A sandbox may run only the
    # first few, or none, and runs none after one that meets a limit.
    followed_by: "tuple[Command, ...]" = ()


@dataclass(frozen=True)
class Execution:
    ending: Ending
    exit_status: int | None
    signal_name: str | None  # as in "SIGSEGV"
    stdout: bytes
    stderr: bytes
    cpu_seconds: float
    files: Mapping[str, bytes]
    # Of those commands of `followed_by` that were run.
    followers: "tuple[Execution, ...]" = ()

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.exit_status == 0


Run = Callable[[Command], Execution]


@dataclass(frozen=True)
class Supply:
    """A folder of libraries that is installed once, and that every command may read."""

    # Equal for equal contents.
    key: str
    # Writes the contents into this empty folder.
    fill: Callable[[Path], None]
    # A command of the sandbox's toolchain that completes the folder, which it is given. It runs
    # unconfined, and its failure is ignored.
    finish: tuple[str, ...] = ()
    # Whether it only saves time. Of those, only the newest few are kept.
    disposable: bool = False


class Session(Protocol):
    """One sandbox, for one submission."""

    @property
    def protections(self) -> tuple[str, ...]:
        """The protections that are really on, as short phrases."""

    def run(self, command: Command) -> Execution:
        """Several threads may call this at once. A fault of the machine raises SandboxError."""

    def anticipate(self, command: Command) -> None:
        """Start a program of our own that is slow to start, and that then waits for its input.

        The first `run` of this command with further files and any stdin takes the process over.
        """


class Sandbox(Protocol):
    """A way to open sessions. Several threads may use one."""

    @property
    def name(self) -> str:
        """docker, bubblewrap, process or none."""

    def fingerprint(self, tools: Sequence[str]) -> str:
        """Cheap to ask, and changes when one of these programs is installed, updated or removed."""

    def with_packages(self, packages: Sequence[str]) -> "Sandbox":
        """This sandbox with these Debian packages, or SandboxError. Closing one closes both."""

    def with_supply(self, supply: Supply) -> "tuple[Sandbox, str]":
        """This sandbox with that folder, and the folder's path in it."""

    def session(self) -> AbstractContextManager[Session]:
        """Leaving the context, from any thread, ends all that runs and removes all files."""

    def close(self) -> None:
        """End every session that this process has open, and wait until all is removed.

        Threads that are inside `run` get SandboxError, and so does whoever opens a session later.
        """
