"""Listing and running the tests of a C or C++ suite."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.diagnostics import diagnostics_of
from grader.languages.c.build.toolchain import SANITIZER_ENVIRONMENT
from grader.languages.c.launch import PROGRAM
from grader.languages.c.memory.logs import faults_in
from grader.languages.c.modes import TOOL_MEMORY_MB
from grader.languages.c.select.outline import defines_main
from grader.languages.c.suites.channel import ProgramRun, run_program, start_of
from grader.languages.c.suites.programs import SuitePrograms
from grader.languages.c.suites.reading import RunReader
from grader.languages.suite_reports import ReportedRun, ReportSuite
from grader.languages.suites import ListedTest, Suite, SuiteResult, limits_of_test
from grader.records.outcome import Finding, Verdict
from grader.sandbox.protocol import Command, Ending, Limits

SANITIZER_SLOWDOWN = 4
# Some of a program's objects are built without the sanitizers, which misleads that check.
_SANITIZER_ENVIRONMENT = {
    **SANITIZER_ENVIRONMENT,
    "ASAN_OPTIONS": SANITIZER_ENVIRONMENT["ASAN_OPTIONS"]
    + ":detect_container_overflow=0:malloc_context_size=20:handle_abort=1",
}
_WEIGHT = re.compile(r"\b(?:weight|points?|pts|score)\s*[=:]\s*(\d{1,6}(?:\.\d+)?)", re.IGNORECASE)
_SEPARATOR = ": "


def suite_of(programs: SuitePrograms) -> Suite:
    suite = CSuite(programs)
    if programs.suite.framework in ("tap", "junit"):
        return ReportSuite(programs.suite, programs.build.spec.limits, suite.run_for_report)
    return suite


class CSuite:
    """With several programs, a test's id begins with the name of its program."""

    def __init__(self, programs: SuitePrograms) -> None:
        self._programs = programs
        self._build = programs.build
        self._suite = programs.suite
        self._readers: dict[tuple[str, bool], RunReader] = {}
        names = {path: posixpath.basename(path) for path in self._suite.files}
        distinct = len(set(names.values())) == len(names)
        self._labels = names if distinct else {path: path for path in names}

    def tests(self) -> list[ListedTest]:
        for path in self._labels:
            if (failed := self._programs.program(path)).product is None:
                said = clip(printable(failed.execution.stderr if failed.execution else b""), 3000)
                raise AssignmentError(f"The model solution does not build into {path}:\n{said}")
        if not self._programs.framework.adapter:
            return [ListedTest(label, self._entry(path)) for path, label in self._labels.items()]
        tests = []
        for path, label in self._labels.items():
            run = self._start(path, limits_of_test(self._build.spec.limits))
            if not run.of_kind("test"):
                said = printable(run.execution.stdout + run.execution.stderr)
                title = self._programs.framework.title
                raise AssignmentError(f"{path} lists no {title} test.\n{clip(said, 2000)}".strip())
            prefix = label + _SEPARATOR if len(self._labels) > 1 else ""
            tests += [
                ListedTest(
                    id=prefix + record.name,
                    file=posixpath.normpath(record.text) if record.text else "",
                    line=record.number,
                    weight=float(weight[1]) if (weight := _WEIGHT.search(record.tags)) else 1,
                    tags=tuple(re.findall(r"\[[^\]]*\]", record.tags)),
                )
                for record in run.of_kind("test")
            ]
        return tests

    def run_ahead(self, tests: Sequence[str]) -> None:
        """A test program starts quickly, so nothing is gained."""

    def run(self, test: str, limits: Limits, after: Sequence[str] = ()) -> SuiteResult:
        path, name, earlier = self._place(test, after)
        if not self._binary(path):
            return self._not_built(path)
        return self._reader(path).result(self._start(path, limits, name, earlier))

    def memory_findings(
        self, test: str, limits: Limits, after: Sequence[str] = ()
    ) -> tuple[Finding, ...] | None:
        path, name, earlier = self._place(test, after)
        programs = self._programs
        if not programs.has_sanitizers or not (binary := self._binary(path, sanitized=True)):
            return None
        limits = replace(
            limits,
            cpu_seconds=SANITIZER_SLOWDOWN * limits.cpu_seconds,
            memory_mb=2 * limits.memory_mb + TOOL_MEMORY_MB["sanitizers"],
        )
        files = {**programs.surroundings, PROGRAM: binary}
        command = start_of(self._suite, PROGRAM, files, limits, **_SANITIZER_ENVIRONMENT)
        run = run_program(self._build.run, self._suite, command, name, earlier)
        if run.of_kind("expects ending"):
            return ()
        faults = faults_in(self._build, "sanitizers", binary, run.execution.stderr)
        lost = Finding("leak", "allocated memory that is never freed")
        leaks = self._reader(path, sanitized=True).own_lines(run.of_kind("leak"), lost)
        found = (*(fault.finding for fault in faults if "ABRT" not in fault.finding.raw), *leaks)
        return found if found or run.verdict or run.of_kind("exit") else None

    def run_for_report(self, limits: Limits, collect: Sequence[str]) -> list[ReportedRun]:
        """Runs `suite.command`, or else each program, for a TAP or JUnit report."""
        suite = self._suite
        files = {**self._programs.surroundings, **{p: self._binary(p) for p in suite.files}}
        if suite.command:
            command = Command(suite.command, limits, files, collect=tuple(collect))
            return [ReportedRun("", run_program(self._build.run, suite, command).execution)]
        runs = []
        for path, label in self._labels.items():
            command = replace(start_of(suite, path, files, limits), collect=tuple(collect))
            run = run_program(self._build.run, suite, command)
            ended = self._reader(path).result(run)
            ran_through = ended.verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER)
            prefix = label + _SEPARATOR if len(self._labels) > 1 else ""
            runs.append(ReportedRun(prefix, run.execution, None if ran_through else ended))
        return runs

    def _not_built(self, path: str) -> SuiteResult:
        build, failed = self._build, self._programs.program(path).execution
        found = diagnostics_of(build.shown(failed), build.listing) if failed else ()
        why = next((f": {each.message}" for each in found if each.kind == "error"), "")
        return SuiteResult(Verdict.NOT_BUILT, f"does not build with this submission{why}")

    def _entry(self, path: str) -> str:
        """The course's source in which a program starts."""
        tree = self._build.tree
        sources = (unit.source for unit in self._build.plan.programs[path].units)
        texts = ((s, tree.files.get(s, b"")) for s in sources if s not in tree.submitted)
        return next((s for s, text in texts if defines_main(text.decode(errors="replace"))), "")

    def _place(self, test: str, after: Sequence[str]) -> tuple[str, str, list[str]]:
        """The test's program, its name there, and the names of that program's earlier tests."""
        if len(self._labels) == 1:
            return self._suite.files[0], test, list(after)
        for path, label in self._labels.items():
            if test == label or test.startswith(label + _SEPARATOR):
                prefix = label + _SEPARATOR
                earlier = [each.removeprefix(prefix) for each in after if each.startswith(prefix)]
                return path, test.removeprefix(prefix), earlier
        raise AssignmentError(f'The test "{test}" belongs to none of "files" under "suite".')

    def _binary(self, path: str, *, sanitized: bool = False) -> bytes:
        return self._programs.program(path, sanitized=sanitized).product or b""

    def _reader(self, path: str, *, sanitized: bool = False) -> RunReader:
        if (path, sanitized) not in self._readers:
            binary = self._binary(path, sanitized=sanitized)
            self._readers[path, sanitized] = RunReader(
                self._build, self._programs.framework, binary
            )
        return self._readers[path, sanitized]

    def _start(
        self, path: str, limits: Limits, name: str = "", after: Sequence[str] = ()
    ) -> ProgramRun:
        files = {**self._programs.surroundings, path: self._binary(path)}
        command = start_of(self._suite, path, files, limits)
        run = run_program(self._build.run, self._suite, command, name, after)
        if run.execution.ending is Ending.NOT_FOUND:
            raise broken_tool("The built test program", run.execution)
        return run
