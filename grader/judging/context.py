"""What every kind of case is given to judge one submission."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TypeVar

from grader.answers.comparing import OutputJudge
from grader.answers.tables import Prepared
from grader.assignment.model import Assignment
from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.shapes import Signature, signatures_of
from grader.basics.lazy import once
from grader.languages.protocol import Runnable
from grader.records.outcome import CaseOutcome

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    assignment: Assignment
    build: Runnable
    # Waits for the inputs and expected answers, which are worked out while the build runs.
    prepared: Callable[[], Prepared]
    output_judge: OutputJudge
    # With a pool, builds and tools overlap. The verdicts are the same either way.
    pool: Executor | None
    # The cases judged so far, by name. Only the scheduler adds to those that it starts with.
    outcomes: dict[str, CaseOutcome] = field(default_factory=dict)

    @property
    def spec(self) -> AssignmentSpec:
        return self.assignment.spec

    @once
    def signatures(self) -> Mapping[str, Signature]:
        return signatures_of(self.spec)

    def start(self, work: Callable[[], T]) -> Callable[[], T]:
        """Returns what to call for the result. Without a pool, the work is done then."""
        return work if self.pool is None else self.pool.submit(work).result
