"""Repeating calls and runs under the sanitizers and valgrind."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from grader.assignment.values.wire import END, encode_integer
from grader.authoring import ProgramInput
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.build import Build
from grader.languages.c.build.symbols import locate
from grader.languages.c.build.toolchain import SANITIZER_EXIT_STATUS
from grader.languages.c.driver import HostDriver
from grader.languages.c.launch import program_of
from grader.languages.c.memory.logs import faults_in
from grader.languages.c.modes import Tool
from grader.languages.jobs import Driver, Job, JobEnding, JobResult, Leak
from grader.languages.memory_tools import CallSample, MemoryFault, RunSample, ToolRun
from grader.records.outcome import Finding
from grader.sandbox.protocol import Ending, Run

# A start of valgrind is slow, so it sees only a program's first failures, and a few more runs.
MAX_FAILURES_UNDER_VALGRIND = 2
MAX_RUNS_UNDER_VALGRIND = 3
_SEGMENT_MARK = re.compile(rb"\n@@segment (\d+)\n")


class CMemoryTools:
    """The sanitizers and valgrind, on one submission's builds."""

    # The fillings of gcc's locals, of clang's, and of the heap's new and freed blocks.
    unset_values = frozenset(
        int.from_bytes(bytes([byte]) * size, "little", signed=signed)
        for byte in (0xFE, 0xAA, 0xA5, 0x5A)
        for size in (4, 8)
        for signed in (True, False)
    )

    def __init__(self, build: Build, run: Run) -> None:
        self._build = build
        self._run = run
        self._spec = build.spec
        self._tools = build.prebuilt.tools
        self._leak_findings: dict[tuple[str, tuple[int, ...]], tuple[Finding, ...]] = {}

    @property
    def present(self) -> list[str]:
        found = {"sanitizers": self._tools.has_sanitizers, "valgrind": self._tools.valgrind}
        return [tool for tool in found if found[tool]]

    @property
    def absent(self) -> list[str]:
        return list(self._tools.absent_memory_tools)

    def repeat_calls(self, tool: str, samples: Sequence[CallSample]) -> ToolRun:
        """All cases share one process, which is started again only after one of them ends it."""
        build, spec, mode, run = self._build, self._spec, _mode(tool), ToolRun()
        module = build.sanitized_module if mode == "sanitizers" else build.valgrind_module
        if module is None:
            return run
        driver = HostDriver(build.prebuilt, self._run, module, mode)
        mark = encode_integer(len(spec.functions))
        pending = list(samples)
        while pending:
            segments = (mark + encode_integer(n) + END + s.rows.data for n, s in enumerate(pending))
            independent = all(sample.independent for sample in pending)
            job = Job(b"".join(segments), spec.tag_of(pending[0].case), independent)
            [result] = driver.run([job])
            ends = list(accumulate(len(sample.rows) + 1 for sample in pending))
            reached = bisect_right(ends, len(result.replies))
            run.finished.update(sample.case.name for sample in pending[:reached])
            _, *marked = _SEGMENT_MARK.split(result.log)
            for number, log in zip(map(int, marked[::2]), marked[1::2], strict=True):
                if log.strip() and number < len(pending):
                    run.faults[pending[number].case.name] = faults_in(build, mode, module, log)
            if reached == len(pending):
                break
            stopped = pending[reached].case
            if result.ending in (JobEnding.TIMED_OUT, JobEnding.STALLED):
                run.cut_short.add(stopped.name)
            if not run.faults.get(stopped.name):
                run.faults[stopped.name] = _unexplained(mode, result)
            # Its function's other cases would mostly stop alike, each at the cost of a start.
            called = spec.called_by(stopped)
            pending = [s for s in pending[reached + 1 :] if spec.called_by(s.case) != called]
        return run

    def repeat_runs(self, tool: str, samples: Sequence[RunSample]) -> ToolRun:
        build, mode, run = self._build, _mode(tool), ToolRun()
        binary = build.sanitized_program if mode == "sanitizers" else build.valgrind_program
        if binary is None:
            return run
        program = program_of(build, self._run, binary, mode)
        fails_leaks = self._spec.policies.leaks == "fail"
        for sample in _few(samples) if mode == "valgrind" else samples:
            name, execution = sample.case.name, program.run(sample.given)
            if mode == "valgrind" and execution.stderr.startswith(b"valgrind:"):
                raise broken_tool(mode, execution)
            faults = faults_in(build, mode, binary, execution.stderr)
            faults = [f for f in faults if fails_leaks or f.finding.kind != "leak"]
            if faults:
                run.faults[name] = faults
            if faults or execution.ending is not Ending.EXITED:
                break
            run.finished.add(name)
        return run

    def leak_findings(self, function: str, leak: Leak) -> tuple[Finding, ...]:
        if (function, leak.sites) not in self._leak_findings:
            build, listing = self._build, self._build.listing
            # A return address lies just after its call.
            frames = locate(build.run, build.module.binary or b"", (at - 1 for at in leak.sites))
            allocated = Finding("leak", "allocated memory that is never freed, and so leaks")
            findings = [
                listing.at(allocated, frame.file, frame.line)
                for frame in frames.values()
                if listing.own_name(frame.file)
            ]
            left = Finding(
                "leak", f"{function} leaks: it leaves memory allocated that nothing frees"
            )
            unique = tuple(dict.fromkeys(findings)) or (listing.at_definition(left, function),)
            self._leak_findings[function, leak.sites] = unique
        return self._leak_findings[function, leak.sites]

    def strict_driver(self) -> Driver | None:
        if not self._tools.has_sanitizers or (module := self._build.sanitized_module) is None:
            return None
        return HostDriver(self._build.prebuilt, self._run, module, "sanitizers", halts=True)

    def finds_fault(self, given: ProgramInput) -> bool:
        log = self._sanitizer_log(given)
        return b": runtime error: " in log or b"ERROR: AddressSanitizer" in log

    def explain_calls(self, rows: bytes) -> tuple[Finding, ...]:
        if not self._tools.has_sanitizers or (module := self._build.sanitized_module) is None:
            return ()
        driver = HostDriver(self._build.prebuilt, self._run, module, "sanitizers")
        [result] = driver.run([Job(rows, "", False)])
        return self._crashes(module, result.log)

    def explain_run(self, given: ProgramInput) -> tuple[Finding, ...]:
        log = self._sanitizer_log(given)
        return self._crashes(self._build.sanitized_program or b"", log) if log else ()

    def _sanitizer_log(self, given: ProgramInput) -> bytes:
        if not self._tools.has_sanitizers or (binary := self._build.sanitized_program) is None:
            return b""
        return program_of(self._build, self._run, binary, "sanitizers").run(given).stderr

    def _crashes(self, binary: bytes, log: bytes) -> tuple[Finding, ...]:
        faults = faults_in(self._build, "sanitizers", binary, log)
        return tuple(replace(fault.finding, kind="crash") for fault in faults if fault.finding.file)


def _few(samples: Sequence[RunSample]) -> list[RunSample]:
    failing = [n for n, sample in enumerate(samples) if sample.failed][:MAX_FAILURES_UNDER_VALGRIND]
    others = [n for n in range(len(samples)) if n not in failing][:MAX_RUNS_UNDER_VALGRIND]
    return [samples[number] for number in sorted(failing + others)]


def _mode(tool: str) -> Tool:
    return "sanitizers" if tool == "sanitizers" else "valgrind"


def _unexplained(tool: Tool, result: JobResult) -> list[MemoryFault]:
    """Code that closes stderr silences the sanitizers' report, but not their exit status."""
    tripped = result.ending is JobEnding.EXITED and result.exit_status == SANITIZER_EXIT_STATUS
    if tool == "sanitizers" and tripped:
        return [MemoryFault(Finding("memory", "made an invalid memory access", tool="ASan"), ())]
    return []
