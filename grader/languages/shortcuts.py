"""Quicker ways to the same results, which a `Builder` may offer. None of them changes a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from grader.assignment.case_spec import CaseSpec
from grader.records.submission import Submission
from grader.sandbox.protocol import Command, Run, Sandbox


@dataclass(frozen=True, order=True)
class Preamble:
    """The headers that some of a class's sources start with, and how those are compiled."""

    flags: tuple[str, ...]
    headers: tuple[str, ...]

    def begins(self, other: "Preamble") -> bool:
        return self.flags == other.flags and other.headers[: len(self.headers)] == self.headers


@dataclass(frozen=True)
class Route:
    """Where to examine one submission, and how to run its commands there."""

    sandbox: Sandbox
    # Returns a `Run` that gives the same results sooner.
    quicken: Callable[[Run], Run]


class Shortcuts(Protocol):
    def slow_starters(self, cases: Sequence[CaseSpec]) -> list[Command]:
        """The commands of these cases that `Session.anticipate` can start early."""

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        """Those that are worth preparing for this class."""

    def prepare(self, preambles: Sequence[Preamble]) -> None:
        """Later submissions that start with one of these build sooner."""

    def route(self, submission: Submission | None) -> Route: ...


@runtime_checkable
class OffersShortcuts(Protocol):
    @property
    def shortcuts(self) -> Shortcuts: ...
