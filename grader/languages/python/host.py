"""Sending jobs to the interpreter, and reading what became of them. See runtime/jobs.py."""

import json
import marshal
import secrets
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.languages.broken_tool import broken_tool
from grader.languages.jobs import JobEnding, JobResult
from grader.languages.python.environment import Environment
from grader.languages.python.launch import RUNTIME, launch_of
from grader.languages.python.outline import imported_modules
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Run

# The interpreter, and its libraries, are in memory twice.
_HOST_MEMORY_MB = 100
_HOST_SECONDS = 10
_MAX_OUTPUT_BYTES = 48 << 20
_MAX_PROCESSES = 128
# Importing one of these does more than define things.
_NOT_AHEAD = frozenset({"antigravity", "this", "turtle", "tkinter", "idlelib"})
# A version that every Python 3 reads.
_MARSHAL_VERSION = 2


@dataclass(frozen=True)
class Served:
    """How one job ended, and its records."""

    result: JobResult
    records: Sequence[tuple[bytes, bytes]] = ()
    # What was sent before the first job of its start.
    opening: Sequence[tuple[bytes, bytes]] = field(default=(), repr=False)

    def contents(self, kind: bytes) -> list[bytes]:
        return [content for each, content in self.records if each == kind]

    def facts(self, kind: bytes) -> list[Any]:
        return list(map(json.loads, self.contents(kind)))


class Host:
    """One of the modules of `runtime/`, on one submission's sources."""

    def __init__(
        self,
        environment: Environment,
        run: Run,
        sources: Mapping[str, str],
        module: str,
        settings: Mapping[str, Any],
        also_imported: Sequence[str] = (),
    ) -> None:
        self._run = run
        self._limits = environment.assignment.spec.limits
        self._launch = launch_of(environment, sources, f"{RUNTIME}.{module}")
        imported = [
            *(m for text in sources.values() for m in imported_modules(text)),
            *also_imported,
        ]
        known = sys.stdlib_module_names - _NOT_AHEAD
        known |= environment.package_modules if environment.import_path else set()
        self._settings = {
            "sources": [name for name in sources if name.endswith(".py")],
            "libraries": [m for m in dict.fromkeys(imported) if m.partition(".")[0] in known],
            "after_timeout": self._limits.after_timeout,
            "call_seconds": self._limits.call_cpu_seconds,
            "job_seconds": self._limits.case_cpu_seconds,
            "output_bytes": self._limits.output_kb << 10,
            "start_seconds": _HOST_SECONDS / 2,
            **settings,
        }

    def serve(self, jobs: Sequence[Mapping[str, Any]], slow_groups: set[str]) -> list[Served]:
        """Each job has a `group`. One that runs out of time is added to `slow_groups`."""
        served: list[Served] = []
        while len(served) < len(jobs):
            remaining = jobs[len(served) :]
            for job, each in zip(remaining, self._start(remaining, slow_groups), strict=False):
                served.append(each)
                if each.result.ending in (JobEnding.TIMED_OUT, JobEnding.STALLED):
                    slow_groups.add(job["group"])
        return served

    def _start(self, jobs: Sequence[Mapping[str, Any]], slow_groups: set[str]) -> list[Served]:
        """At least the first job. A later one that is cut short starts again, as the first."""
        token, limits, launch = secrets.token_hex(4).encode(), self._limits, self._launch
        request = {**self._settings, "token": token, "jobs": jobs, "slow_groups": [*slow_groups]}
        patience = limits.after_timeout if jobs[0]["group"] in slow_groups else 1
        execution = self._run(
            Command(
                launch.argv,
                Limits(
                    # Only a backstop: the host holds each job to its own time.
                    cpu_seconds=len(jobs) * (self._settings["job_seconds"] + 2) + _HOST_SECONDS,
                    idle_seconds=patience * limits.idle_seconds,
                    memory_mb=limits.memory_mb + _HOST_MEMORY_MB,
                    output_bytes=_MAX_OUTPUT_BYTES,
                    processes=_MAX_PROCESSES,
                ),
                launch.files,
                marshal.dumps(request, _MARSHAL_VERSION),
                launch.environment,
            )
        )
        signed = (r for r in execution.stdout.split(b"\xff") if r.startswith(token))
        records = [(r[8:9], r[9:-1]) for r in signed if r.endswith(b".")]
        if (b"h", b"") not in records:
            raise broken_tool("Python", execution)
        return _by_job(records, execution, len(jobs))


def _by_job(records: list[tuple[bytes, bytes]], execution: Execution, jobs: int) -> list[Served]:
    served: list[Served] = []
    opening: list[tuple[bytes, bytes]] = []
    own: list[tuple[bytes, bytes]] = []
    for kind, content in records:
        if kind == b"s":
            opening, own = own, []
        elif kind == b"e":
            served.append(Served(_result(own, *json.loads(content)), own, opening))
            own = []
        else:
            own.append((kind, content))
    if served:
        return served
    is_late = execution.signal_name == "SIGPROF"
    ending = JobEnding[Ending.TIMED_OUT.name if is_late else execution.ending.name]
    result = JobResult(ending, execution.exit_status, execution.signal_name, printed=_printed(own))
    has_begun = (b"s", b"") in records
    # What ends the host before its first job would do so before each.
    return [Served(result, own, opening)] if has_begun else [Served(result, (), own)] * jobs


def _result(
    records: Sequence[tuple[bytes, bytes]], status: int, signal: str, is_late: bool, seconds: float
) -> JobResult:
    result = JobResult(JobEnding.FINISHED, printed=_printed(records), cpu_seconds=seconds)
    if is_late:
        return replace(result, ending=JobEnding.TIMED_OUT)
    if signal:
        return replace(result, ending=JobEnding.SIGNALED, signal_name=signal)
    if (b"d", b"") not in records:
        return replace(result, ending=JobEnding.EXITED, exit_status=status)
    return result


def _printed(records: Sequence[tuple[bytes, bytes]]) -> bytes:
    return b"".join(content for kind, content in records if kind == b"p")
