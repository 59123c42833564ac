"""Calls sent to a submission's functions, and what became of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Protocol

from grader.assignment.values.rows import Rows


class JobEnding(IntEnum):
    FINISHED = 1
    EXITED = 2
    SIGNALED = 3
    TIMED_OUT = 4
    STALLED = 5
    OUT_OF_MEMORY = 6
    OUTPUT_LIMIT = 7
    DOUBLE_FREE = 8
    INPUTS_MISREAD = 9
    # These two never come from the host itself.
    PROCESS_LIMIT = 100
    NOT_LOADED = 101


@dataclass(frozen=True)
class Job:
    """Calls to make in one process."""

    inputs: bytes
    # After one time-out, the later jobs of a group get less time.
    group: str
    independent: bool = True
    # Whether a leak names the call that lost a block, and not the one that allocated it. The
    # search leaves traces on the stack, so it is not for a job that is graded.
    finds_losses: bool = False


@dataclass(frozen=True)
class Leak:
    blocks: int
    size_bytes: int
    first_call: int
    # Return addresses in the module.
    sites: tuple[int, ...]


@dataclass(frozen=True)
class JobResult:
    ending: JobEnding
    exit_status: int | None = None
    signal_name: str | None = None
    replies: Rows = field(default_factory=lambda: Rows(b""))
    printed: bytes = b""
    cpu_seconds: float = 0
    leak: Leak | None = None
    # What a memory tool wrote, for all the jobs of the same start.
    log: bytes = b""


class Driver(Protocol):
    """A way to call one submission's functions."""

    # The groups whose jobs get the short time limits.
    timed_out_groups: set[str]

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        """A result for each job, whatever the others do."""
