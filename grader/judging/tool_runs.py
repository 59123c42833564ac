"""Repeating the inputs of cases under one memory tool."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from grader.answers.tables import CallTable, ExpectedRun
from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.wire import END, encode_integer
from grader.authoring import ProgramInput
from grader.judging.program_cases import program_of
from grader.languages.c.build.build import Build
from grader.languages.c.build.toolchain import SANITIZER_EXIT_STATUS, broken_tool
from grader.languages.c.driver import Driver, Job, JobEnding, JobResult, Tool
from grader.languages.c.memory.logs import MemoryFault, faults_in
from grader.records.outcome import Finding
from grader.sandbox.protocol import Ending

# A start of valgrind is slow, so it sees only the first runs of a program.
MAX_RUNS_UNDER_VALGRIND = 3
_SEGMENT_MARK = re.compile(rb"\n@@segment (\d+)\n")


@dataclass
class ToolRun:
    """By the name of the case whose inputs were repeated."""

    faults: dict[str, list[MemoryFault]] = field(default_factory=dict)
    finished: set[str] = field(default_factory=set)
    cut_short: set[str] = field(default_factory=set)


def repeat_calls(
    build: Build, tool: Tool, cases: Sequence[CaseSpec], tables: Mapping[str, CallTable]
) -> ToolRun:
    """All cases share one process, which is started again only after one of them ends it."""
    run = ToolRun()
    module = build.sanitized_module if tool == "sanitizers" else build.valgrind_module
    if module is None:
        return run
    spec = build.prebuilt.assignment.spec
    driver = Driver(build.prebuilt, build.run, module, tool)
    mark = encode_integer(len(spec.functions))
    pending = list(cases)
    while pending:
        samples = [tables[case.name].samples[tool] for case in pending]
        segments = (mark + encode_integer(n) + END + rows.data for n, rows in enumerate(samples))
        independent = all(tables[case.name].independent for case in pending)
        [result] = driver.run([Job(b"".join(segments), spec.tag_of(pending[0]), independent)])
        ends = list(accumulate(len(rows) + 1 for rows in samples))
        reached = bisect_right(ends, len(result.replies))
        run.finished.update(case.name for case in pending[:reached])
        _, *marked = _SEGMENT_MARK.split(result.log)
        for number, log in zip(map(int, marked[::2]), marked[1::2], strict=True):
            if log.strip() and number < len(pending):
                run.faults[pending[number].name] = faults_in(build, tool, module, log)
        if reached == len(pending):
            break
        stopped = pending[reached]
        if result.ending in (JobEnding.TIMED_OUT, JobEnding.STALLED):
            run.cut_short.add(stopped.name)
        if not run.faults.get(stopped.name):
            run.faults[stopped.name] = _unexplained(tool, result)
        # Its function's other cases would mostly stop in the same way, each at the cost of a start.
        called = spec.called_by(stopped)
        pending = [case for case in pending[reached + 1 :] if spec.called_by(case) != called]
    return run


def _unexplained(tool: Tool, result: JobResult) -> list[MemoryFault]:
    """Code that closes stderr silences the sanitizers' report, but not their exit status."""
    tripped = result.ending is JobEnding.EXITED and result.exit_status == SANITIZER_EXIT_STATUS
    if tool == "sanitizers" and tripped:
        return [MemoryFault(Finding("memory", "made an invalid memory access", tool="ASan"), ())]
    return []


def repeat_runs(
    build: Build, tool: Tool, cases: Sequence[CaseSpec], runs: Mapping[str, Sequence[ExpectedRun]]
) -> ToolRun:
    outcome = ToolRun()
    binary = build.sanitized_program if tool == "sanitizers" else build.valgrind_program
    if binary is None:
        return outcome
    program = program_of(build, binary, tool)
    fails_leaks = build.prebuilt.assignment.spec.policies.leaks == "fail"
    inputs = [(case.name, run.given) for case in cases for run in runs[case.name]]
    for name, given in inputs[: MAX_RUNS_UNDER_VALGRIND if tool == "valgrind" else None]:
        execution = program.run(given)
        if tool == "valgrind" and execution.stderr.startswith(b"valgrind:"):
            raise broken_tool(tool, execution)
        faults = faults_in(build, tool, binary, execution.stderr)
        faults = [f for f in faults if fails_leaks or "definitely lost" not in f.finding.raw]
        if faults:
            outcome.faults[name] = faults
        if faults or execution.ending is not Ending.EXITED:
            break
        outcome.finished.add(name)
    return outcome


def explain_crashed_call(build: Build, rows: bytes) -> tuple[Finding, ...]:
    module = build.sanitized_module if build.prebuilt.tools.has_sanitizers else None
    if module is None:
        return ()
    [result] = Driver(build.prebuilt, build.run, module, "sanitizers").run([Job(rows, "", False)])
    return _as_crashes(faults_in(build, "sanitizers", module, result.log))


def explain_crashed_run(build: Build, given: ProgramInput) -> tuple[Finding, ...]:
    binary = build.sanitized_program if build.prebuilt.tools.has_sanitizers else None
    if binary is None:
        return ()
    log = program_of(build, binary, "sanitizers").run(given).stderr
    return _as_crashes(faults_in(build, "sanitizers", binary, log))


def _as_crashes(faults: Sequence[MemoryFault]) -> tuple[Finding, ...]:
    return tuple(replace(fault.finding, kind="crash") for fault in faults if fault.finding.file)
