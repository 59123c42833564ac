"""A submission together with small edits of it, to find out where it goes wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from grader.authoring import ProgramInput, ProgramOutput
from grader.languages.tracing import Line
from grader.records.outcome import Finding

# A `bound` moves a limit by one. A `structure` edit changes what runs after or under what.
EditKind = Literal[
    "bound", "operator", "constant", "variable", "start", "format", "structure", "deletion"
]


@dataclass(frozen=True)
class TrialEdit:
    """One small change that might mend the code."""

    # Its own among a submission's edits, from 1.
    number: int
    kind: EditKind
    line: Line
    # The line after the change, for staff.
    after: str


@dataclass(frozen=True)
class SeenFault:
    """A misuse of a variable in a watched run. Both texts read on from their lines."""

    line: Line
    message: str
    declared: Line
    of_declaration: str


@dataclass(frozen=True)
class Watched:
    """One run of the unedited code, or the last call of one script."""

    # A run's output or a call's reply. None if it crashed, or passed a limit.
    answer: ProgramOutput | bytes | None = None
    lines: frozenset[Line] = frozenset()
    # Any count of work that repeats exactly, about 100,000 to a millisecond.
    steps: int = 0
    # In order, the offset in standard output at which a statement's text ends, and its line.
    writers: tuple[tuple[int, Line], ...] = ()
    # The line that was reached last.
    last: Line | None = None
    # The loop that was still going when a limit stopped it.
    endless_loop: Line | None = None
    # The first few, in order.
    faults: tuple[SeenFault, ...] = ()


class EditableBuild(Protocol):
    """One build of a submission, in which any one edit can be switched on. It decides no grade."""

    @property
    def edits(self) -> Sequence[TrialEdit]: ...

    @property
    def steps_of_a_start(self) -> int:
        """What it costs to start one edit's process, as a number of steps."""

    @property
    def warnings(self) -> Sequence[Finding]:
        """What the tools say of lines that are likely to be wrong, whatever the flags are."""

    def watch_run(self, given: ProgramInput) -> Watched: ...

    def watch_calls(self, scripts: Sequence[Sequence[bytes]]) -> list[Watched]:
        """Each script of calls runs in a process of its own."""

    def run_with(
        self, edits: Sequence[TrialEdit], given: ProgramInput, max_steps: int
    ) -> list[ProgramOutput | None]:
        """A run under each edit, or under the first few if a limit of the sandbox is met."""

    def call_with(
        self, edits: Sequence[TrialEdit | None], rows: Sequence[bytes], max_steps: int
    ) -> list[list[bytes]]:
        """Under each edit, or none, the replies up to the first call that does not return."""
