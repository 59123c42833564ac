"""What a call or a run reaches in the code, for searches that try thousands of inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from grader.assignment.values.rows import Rows
from grader.authoring import ProgramInput, ProgramOutput
from grader.languages.jobs import Job

# A file, by its name in the submission, and a line of it.
Line = tuple[str, int]
# Code that is still going after so many steps is stopped. Unlike time, steps repeat exactly.
MAX_STEPS = 3_000_000
# Calls are given up on when so many in a row fail.
MAX_FAILURES_IN_A_ROW = 40


@dataclass(frozen=True)
class Trace:
    """One call or run: its answer, and the way that it took through the code."""

    # A call's reply or a run's output. None if it crashed, or passed a limit.
    answer: bytes | ProgramOutput | None = None
    lines: frozenset[Line] = frozenset()
    # Numbers that stand for a block with about how often it ran, and for a comparison with how
    # it came out: below, just below, equal, just above or above. They hold for one build only.
    branches: frozenset[int] = frozenset()
    # The constants that values were compared with.
    constants: frozenset[int | float | str] = frozenset()
    steps: int = 0
    # The blocks alone, which tell `if (x) return 0;` from the rest of its line.
    blocks: frozenset[int] = frozenset()
    # Whether this is the first call of its job to leave memory that nothing frees.
    leaked: bool = False


class Tracer(Protocol):
    """A build of one submission that records what it reaches. Its answers decide no grade."""

    @property
    def lines(self) -> frozenset[Line]:
        """All the lines that can be reached."""

    @property
    def build_cost(self) -> int:
        """How many times longer than a small C file it takes to build. Budgets divide by it."""

    def calls(self, jobs: Sequence[Job]) -> list[list[Trace]]:
        """For each job, a trace of each call up to and including the first without an answer."""

    def runs(self, inputs: Sequence[ProgramInput]) -> list[Trace]:
        """A trace for each input, from few round trips to the sandbox."""


def trace_each(tracer: Tracer, rows: Sequence[bytes]) -> list[Trace]:
    """A trace for each of these independent calls, whatever becomes of the others."""
    [traces] = tracer.calls([Job(Rows.of(rows).data, "traced")]) if rows else [[]]
    while len(traces) < len(rows):
        last = traces[-MAX_FAILURES_IN_A_ROW:]
        if len(last) == MAX_FAILURES_IN_A_ROW and all(each.answer is None for each in last):
            break
        # After a failure each call is a job of its own, and many jobs share one round trip.
        alone = rows[len(traces) : len(traces) + MAX_FAILURES_IN_A_ROW]
        jobs = [Job(Rows.of([row]).data, "traced") for row in alone]
        traces += [found[0] for found in tracer.calls(jobs)]
    return traces + [Trace()] * (len(rows) - len(traces))
