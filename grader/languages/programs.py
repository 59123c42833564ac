"""Running a whole program on one input after another."""

import posixpath
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from grader.assignment.spec import AssignmentSpec
from grader.authoring import ProgramInput, ProgramOutput
from grader.languages.broken_tool import broken_tool
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Run

# A program that has been idle for this long is taken to wait for input, until that matters.
SHORT_WAIT_SECONDS = 0.07
# Runs that are sent together. Series start short, since the caller may stop at a failure.
FIRST_SERIES_RUNS = 8
MAX_SERIES_RUNS = 64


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
        self._spellings = sorted(map(posixpath.normpath, launch.literals))
        self._done: dict[str, Execution] = {}
        self._has_timed_out = False
        self._expected: deque[ProgramInput] = deque()
        self._series_runs = FIRST_SERIES_RUNS
        # Runs that were made ahead of their turn, with the limits that they had.
        self._early: dict[str, tuple[Limits, Execution]] = {}
        # The spellings under which input files had to be offered too.
        self.aliases: dict[str, str] = {}

    def expect(self, inputs: Iterable[ProgramInput]) -> None:
        """Names the next runs, which can then share round trips. It changes no result."""
        self._expected = deque(inputs)

    def run(self, given: ProgramInput) -> Execution:
        key = key_of(given)
        if key not in self._done:
            limits, execution = self._early.pop(key, (None, None))
            # A time-out since then has shortened the limits.
            if execution is None or limits != self._limits:
                execution = self._run_with_followers(key, given)
            self._done[key] = execution = self._checked(execution)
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
            execution = self._run(replace(command, limits=limits, hold_stdin=True))
            self._done[key] = self._checked(execution)
            self._has_timed_out |= self._done[key].ending is Ending.TIMED_OUT
        return self._done[key]

    def _run_with_followers(self, key: str, given: ProgramInput) -> Execution:
        series = {key: given}
        while self._expected and len(series) < self._series_runs:
            follower = self._expected.popleft()
            if (other := key_of(follower)) not in self._done and other not in self._early:
                series.setdefault(other, follower)
        first, *followers = map(self._command, series.values())
        execution = self._run(replace(first, followed_by=tuple(followers)))
        for other, early in zip(list(series)[1:], execution.followers, strict=False):
            self._early[other] = (first.limits, early)
        made = 1 + len(execution.followers)
        self._expected.extendleft(reversed(list(series.values())[made:]))
        self._series_runs = min(MAX_SERIES_RUNS, 4 * made)
        return replace(execution, followers=())

    def _checked(self, execution: Execution) -> Execution:
        if execution.ending is Ending.NOT_FOUND:
            raise broken_tool("The built program", execution)
        if any(len(file) > self._limits.output_bytes for file in execution.files.values()):
            return replace(execution, ending=Ending.OUTPUT_LIMIT, files={})
        return execution

    @property
    def _limits(self) -> Limits:
        limits, launch = self._spec.limits, self._launch
        scale = launch.slowdown * (limits.after_timeout if self._has_timed_out else 1)
        return Limits(
            cpu_seconds=scale * limits.call_cpu_seconds + launch.start_seconds,
            idle_seconds=scale * limits.idle_seconds,
            memory_mb=limits.memory_mb + launch.extra_memory_mb,
            output_bytes=limits.output_kb << 10,
        )

    def _command(self, given: ProgramInput) -> Command:
        launch = self._launch
        files = {posixpath.normpath(name): encoded(text) for name, text in given.files.items()}
        for alias, name in self._other_spellings(files):
            self.aliases[alias] = name
            files[alias] = files[name]
        return Command(
            (*launch.argv, *given.args),
            self._limits,
            {**files, **launch.files},
            encoded(given.stdin),
            launch.environment,
            self._collect,
        )

    def _other_spellings(self, names: Iterable[str]) -> list[tuple[str, str]]:
        by_lower_case = {name.lower(): name for name in names}
        return [
            (spelling, by_lower_case[spelling.lower()])
            for spelling in self._spellings
            if by_lower_case.get(spelling.lower(), spelling) != spelling
        ]


def encoded(text: str) -> bytes:
    """The bytes that a text of a `ProgramInput` stands for."""
    return text.encode("utf-8", "surrogateescape")
