"""Running a whole program on one input after another."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from grader.assignment.spec import AssignmentSpec
from grader.authoring import ProgramInput, ProgramOutput
from grader.languages.c.build.symbols import Run
from grader.languages.c.build.toolchain import SANITIZER_ENVIRONMENT, broken_tool
from grader.languages.c.driver import SLOWDOWN, TOOL_MEMORY_MB, VALGRIND, Tool
from grader.sandbox.protocol import Command, Ending, Execution, Limits

PROGRAM = "program"
VALGRIND_START_SECONDS = 5
_ENVIRONMENTS: Mapping[Tool, Mapping[str, str]] = {
    # The C library then fills new and freed blocks, so that reading them repeats.
    "plain": {"MALLOC_PERTURB_": "90"},
    "sanitizers": SANITIZER_ENVIRONMENT,
    "valgrind": {},
}


def key_of(given: ProgramInput) -> str:
    return repr((tuple(given.args), given.stdin, sorted(given.files.items())))


def output_of(execution: Execution) -> ProgramOutput:
    return ProgramOutput(execution.stdout, execution.exit_status or 0, execution.files)


class Program:
    """Remembers its runs, so that several cases can judge one."""

    def __init__(
        self,
        spec: AssignmentSpec,
        run: Run,
        binary: bytes,
        tool: Tool = "plain",
        literals: Collection[str] = (),
    ) -> None:
        self.binary = binary
        self._spec = spec
        self._run = run
        self._tool = tool
        self._literals = literals
        self._collect = tuple({name: 0 for case in spec.cases for name in case.output_files})
        self._done: dict[str, Execution] = {}
        self._has_timed_out = False
        # The spellings under which input files had to be offered too.
        self.aliases: dict[str, str] = {}

    def run(self, given: ProgramInput) -> Execution:
        key = key_of(given)
        if key not in self._done:
            command = self._command(given)
            execution = self._run(command)
            if any(len(file) > command.limits.output_bytes for file in execution.files.values()):
                execution = replace(execution, ending=Ending.OUTPUT_LIMIT, files={})
            self._done[key] = execution
            if execution.ending is Ending.NOT_FOUND:
                raise broken_tool("The built program", execution)
            self._has_timed_out |= execution.ending in (Ending.TIMED_OUT, Ending.STALLED)
        return self._done[key]

    def _command(self, given: ProgramInput) -> Command:
        limits, tool = self._spec.limits, self._tool
        scale = SLOWDOWN[tool] * (limits.after_timeout if self._has_timed_out else 1)
        files = {name: _encoded(text) for name, text in given.files.items()}
        for alias, name in self._other_spellings(given.files):
            self.aliases[alias] = name
            files[alias] = files[name]
        argv = (f"./{PROGRAM}", *given.args)
        start_seconds = 0
        if tool == "valgrind":
            leaks = ("--leak-check=full", "--show-leak-kinds=definite")
            argv, start_seconds = (*VALGRIND, *leaks, *argv), VALGRIND_START_SECONDS
        return Command(
            argv,
            Limits(
                cpu_seconds=scale * limits.call_cpu_seconds + start_seconds,
                idle_seconds=scale * limits.idle_seconds,
                memory_mb=limits.memory_mb + TOOL_MEMORY_MB[tool],
                output_bytes=limits.output_kb << 10,
            ),
            {**files, PROGRAM: self.binary},
            _encoded(given.stdin),
            _ENVIRONMENTS[tool],
            self._collect,
        )

    def _other_spellings(self, names: Iterable[str]) -> list[tuple[str, str]]:
        by_lower_case = {name.lower(): name for name in names}
        spellings = sorted(posixpath.normpath(literal) for literal in self._literals)
        return [
            (spelling, by_lower_case[spelling.lower()])
            for spelling in spellings
            if by_lower_case.get(spelling.lower(), spelling) != spelling
        ]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
