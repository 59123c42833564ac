"""Running a whole program on one input after another."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from grader.assignment.spec import AssignmentSpec
from grader.authoring import ProgramInput, ProgramOutput
from grader.languages.broken_tool import broken_tool
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Run

# A program that has been idle for this long is taken to wait for input, until that matters.
SHORT_WAIT_SECONDS = 0.07


@dataclass(frozen=True)
class Launch:
    """How a language starts a program. A run adds its arguments and files."""

    argv: tuple[str, ...]
    files: Mapping[str, bytes]
    environment: Mapping[str, str] = field(default_factory=dict)
    # What a tool or an interpreter needs on top of the assignment's limits.
    slowdown: float = 1
    start_seconds: float = 0
    extra_memory_mb: int = 0
    # Strings of the source, which may name an input file in another letter case.
    literals: Collection[str] = ()


def key_of(given: ProgramInput) -> str:
    return repr((tuple(given.args), given.stdin, sorted(given.files.items())))


def text_of(given: ProgramInput) -> str:
    """All that a run is given, as one text."""
    return "\n".join((*given.args, given.stdin, *given.files.values()))


def output_of(execution: Execution) -> ProgramOutput:
    return ProgramOutput(
        execution.stdout, execution.exit_status or 0, execution.files, execution.stderr
    )


class Program:
    """A whole program. It remembers its runs, so that several cases can judge one."""

    def __init__(self, spec: AssignmentSpec, run: Run, launch: Launch) -> None:
        self._spec = spec
        self._run = run
        self._launch = launch
        self._collect = tuple({name: 0 for case in spec.cases for name in case.output_files})
        self._done: dict[str, Execution] = {}
        self._has_timed_out = False
        # The spellings under which input files had to be offered too.
        self.aliases: dict[str, str] = {}

    def run(self, given: ProgramInput) -> Execution:
        key = key_of(given)
        if key not in self._done:
            self._done[key] = execution = self._execute(self._command(given))
            self._has_timed_out |= execution.ending in (Ending.TIMED_OUT, Ending.STALLED)
        return self._done[key]

    def run_until_waiting(self, given: ProgramInput, *, patient: bool = False) -> Execution:
        """A run whose input does not end, so that asking for more leaves it STALLED.

        So does a sleep. A `patient` run tells the two apart, by waiting as long as any run may.
        """
        key = f"{patient} {key_of(given)}"
        if key not in self._done:
            command = self._command(given)
            idle = self._spec.limits.idle_seconds if patient else SHORT_WAIT_SECONDS
            limits = replace(command.limits, idle_seconds=idle)
            self._done[key] = self._execute(replace(command, limits=limits, hold_stdin=True))
            self._has_timed_out |= self._done[key].ending is Ending.TIMED_OUT
        return self._done[key]

    def _execute(self, command: Command) -> Execution:
        execution = self._run(command)
        if execution.ending is Ending.NOT_FOUND:
            raise broken_tool("The built program", execution)
        if any(len(file) > command.limits.output_bytes for file in execution.files.values()):
            return replace(execution, ending=Ending.OUTPUT_LIMIT, files={})
        return execution

    def _command(self, given: ProgramInput) -> Command:
        limits, launch = self._spec.limits, self._launch
        scale = launch.slowdown * (limits.after_timeout if self._has_timed_out else 1)
        files = {posixpath.normpath(name): encoded(text) for name, text in given.files.items()}
        for alias, name in self._other_spellings(files):
            self.aliases[alias] = name
            files[alias] = files[name]
        return Command(
            (*launch.argv, *given.args),
            Limits(
                cpu_seconds=scale * limits.call_cpu_seconds + launch.start_seconds,
                idle_seconds=scale * limits.idle_seconds,
                memory_mb=limits.memory_mb + launch.extra_memory_mb,
                output_bytes=limits.output_kb << 10,
            ),
            {**files, **launch.files},
            encoded(given.stdin),
            launch.environment,
            self._collect,
        )

    def _other_spellings(self, names: Iterable[str]) -> list[tuple[str, str]]:
        by_lower_case = {name.lower(): name for name in names}
        spellings = sorted(posixpath.normpath(literal) for literal in self._launch.literals)
        return [
            (spelling, by_lower_case[spelling.lower()])
            for spelling in spellings
            if by_lower_case.get(spelling.lower(), spelling) != spelling
        ]


def encoded(text: str) -> bytes:
    """The bytes that a text of a `ProgramInput` stands for."""
    return text.encode("utf-8", "surrogateescape")
