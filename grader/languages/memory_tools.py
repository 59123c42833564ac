"""What a language's memory checkers are asked, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.rows import Rows
from grader.authoring import ProgramInput
from grader.languages.jobs import Driver, Leak
from grader.records.outcome import Finding


@dataclass(frozen=True)
class MemoryFault:
    finding: Finding
    # The student's functions on the stack, innermost first.
    functions: tuple[str, ...]

    @property
    def place(self) -> tuple[str | None, int | None]:
        return self.finding.file, self.finding.line


@dataclass
class ToolRun:
    """What one tool found, by the name of the case whose inputs were repeated."""

    faults: dict[str, list[MemoryFault]] = field(default_factory=dict)
    finished: set[str] = field(default_factory=set)
    cut_short: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class CallSample:
    """Those calls of a function case that a tool repeats."""

    case: CaseSpec
    rows: Rows
    independent: bool


@dataclass(frozen=True)
class RunSample:
    """One run of a program case that a tool repeats."""

    case: CaseSpec
    given: ProgramInput
    # Whether it went wrong without the tool.
    failed: bool = False


class MemoryTools(Protocol):
    """The memory checkers for one submission."""

    @property
    def present(self) -> Sequence[str]:
        """The tools that work here, the one whose findings say most first."""

    @property
    def absent(self) -> Sequence[str]:
        """The others, as a sentence names them."""

    @property
    def unset_values(self) -> frozenset[int]:
        """The integers that a variable holds here before it is set."""

    def repeat_calls(self, tool: str, samples: Sequence[CallSample]) -> ToolRun: ...

    def repeat_runs(self, tool: str, samples: Sequence[RunSample]) -> ToolRun:
        """In this order, up to the first fault. A slow tool takes only the first few."""

    def leak_findings(self, function: str, leak: Leak) -> tuple[Finding, ...]: ...

    def strict_driver(self) -> Driver | None:
        """A driver whose process exits at the first fault, if a tool for that is present."""

    def finds_fault(self, given: ProgramInput) -> bool:
        """Whether the program misuses memory or does something undefined on this input."""
