"""Sending jobs to the host of a driver, and reading what became of them. See runtime/runtime.h."""

import math
import signal
import struct
from collections.abc import Sequence
from dataclasses import replace

from grader.assignment.values.rows import Rows
from grader.basics.text import printable
from grader.errors import AssignmentError
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.toolchain import SANITIZER_ENVIRONMENT
from grader.languages.c.modes import SLOWDOWN, TOOL_MEMORY_MB, VALGRIND, Tool
from grader.languages.jobs import Job, JobEnding, JobResult, Leak
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Run

MODULE = "module.so"
_HOST_MEMORY_MB = 150
_HOST_SECONDS = 10
_HOST_FAULT = 97
_JOB = struct.Struct("=9Q")
_RESULT = struct.Struct("=13Q")


class HostDriver:
    """A `Driver` that starts the C host on one module."""

    def __init__(
        self,
        prebuilt: Prebuilt,
        run: Run,
        module: bytes,
        tool: Tool = "plain",
        halts: bool = False,
        further: Sequence[str] = (),
    ) -> None:
        """With `halts`, the sanitizers stop at an index that is out of bounds too.

        The `further` functions of the module are numbered after the assignment's.
        """
        self._functions = (*prebuilt.assignment.spec.functions, *further)
        self._environment = dict(SANITIZER_ENVIRONMENT) if tool == "sanitizers" else {}
        if halts and self._environment:
            self._environment["UBSAN_OPTIONS"] += ":halt_on_error=1"
        self._module = module
        self._prebuilt = prebuilt
        self._run = run
        self._tool = tool
        self._limits = prebuilt.assignment.spec.limits
        self._group_numbers: dict[str, int] = {}
        self.timed_out_groups: set[str] = set()

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        results: list[JobResult] = []
        while len(results) < len(jobs):
            remaining = jobs[len(results) :]
            for job, result in zip(remaining, self._start_host(remaining), strict=False):
                results.append(result)
                if result.ending in (JobEnding.TIMED_OUT, JobEnding.STALLED):
                    self.timed_out_groups.add(job.group)
        return results

    def opening(self) -> Command:
        """The part of the command for one job that no submission changes."""
        command = self._command([Job(b"", "", False)])
        return replace(command, files={"host": command.files["host"]}, stdin=b"")

    def _start_host(self, jobs: Sequence[Job]) -> list[JobResult]:
        """The results of at least the first job: student code can bring down the host too."""
        execution = self._run(self._command(jobs))
        output = execution.stdout
        if not output.startswith(b"ready\n"):
            raise broken_tool("valgrind" if self._tool == "valgrind" else "The driver", execution)
        offset = output.find(b"\n", len(b"ready\n")) + 1
        greeting = output[len(b"ready\n") : offset].strip()
        if not offset:
            return [_as_job_result(execution)] * len(jobs)
        if b"grader_function_" in greeting:
            name = printable(greeting.rpartition(b"grader_function_")[2])
            raise AssignmentError(f"The driver has no GRADER_FUNCTION({name}); add it.")
        if greeting != b"loaded":
            return [JobResult(JobEnding.NOT_LOADED, printed=greeting[:2000])] * len(jobs)
        results: list[JobResult] = []
        while len(results) < len(jobs) and (parsed := _parse_result(output, offset)):
            results.append(replace(parsed[0], log=execution.stderr))
            offset = parsed[1]
        if results:
            # The job that was cut short starts again, in case an earlier one was to blame.
            return results
        if execution.exit_status == _HOST_FAULT and b"grader host: " in execution.stderr:
            raise broken_tool("The driver", execution)
        return [_as_job_result(execution)]

    def _command(self, jobs: Sequence[Job]) -> Command:
        limits, tool, slowdown = self._limits, self._tool, SLOWDOWN[self._tool]
        memory_mb = limits.memory_mb + TOOL_MEMORY_MB[tool]
        stdin = []
        for job in jobs:
            seconds = (limits.call_cpu_seconds, limits.case_cpu_seconds, limits.idle_seconds)
            shortened = job.group in self.timed_out_groups
            scale = slowdown * (limits.after_timeout if shortened else 1)
            header = _JOB.pack(
                len(job.inputs),
                *(math.ceil(1000 * scale * each) for each in seconds),
                memory_mb << 20,
                self._group_numbers.setdefault(job.group, len(self._group_numbers)),
                round(1e6 * (1 if shortened else limits.after_timeout)),
                job.independent,
                job.finds_losses,
            )
            stdin += [header, job.inputs]
        # A later job that this cuts short starts again, and is then the first.
        patience = limits.after_timeout if jobs[0].group in self.timed_out_groups else 1
        prebuilt = self._prebuilt
        host = prebuilt.sanitized_host if tool == "sanitizers" else prebuilt.host
        mode = "plain" if tool == "plain" else "tool"
        argv = ("./host", mode, f"./{MODULE}", *self._functions)
        return Command(
            # The host counts leaks itself, in the plain run.
            (*VALGRIND, "--leak-check=no", *argv) if tool == "valgrind" else argv,
            # Only a backstop: the host holds each job to its own limits.
            Limits(
                cpu_seconds=len(jobs) * slowdown * limits.case_cpu_seconds + _HOST_SECONDS,
                idle_seconds=patience * (slowdown * limits.idle_seconds + _HOST_SECONDS),
                memory_mb=memory_mb + _HOST_MEMORY_MB,
                output_bytes=48 << 20 if tool == "plain" else 32 << 20,
            ),
            {"host": host, MODULE: self._module},
            b"".join(stdin),
            self._environment,
        )


def _parse_result(output: bytes, offset: int) -> tuple[JobResult, int] | None:
    if offset + _RESULT.size > len(output):
        return None
    ending, detail, _, cpu_ms, reply_bytes, printed_bytes, *leak = _RESULT.unpack_from(
        output, offset
    )
    replies_start = offset + _RESULT.size
    printed_start = replies_start + reply_bytes
    end = printed_start + printed_bytes
    if end > len(output) or not JobEnding.FINISHED <= ending <= JobEnding.INPUTS_MISREAD:
        return None
    blocks, size, first_call, *sites = leak
    result = JobResult(
        ending=JobEnding(ending),
        exit_status=detail if ending == JobEnding.EXITED else None,
        signal_name=_signal_name(detail) if ending == JobEnding.SIGNALED else None,
        replies=Rows(output[replies_start:printed_start]),
        printed=output[printed_start:end],
        cpu_seconds=cpu_ms / 1000,
        leak=Leak(blocks, size, first_call, tuple(filter(None, sites))) if blocks else None,
    )
    return result, end


def _as_job_result(execution: Execution) -> JobResult:
    """What became of the host, as the ending of the job that it was running."""
    if execution.ending is Ending.NOT_FOUND:
        raise broken_tool("The driver", execution)
    ending = JobEnding[execution.ending.name]
    return JobResult(ending, execution.exit_status, execution.signal_name, log=execution.stderr)


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"
