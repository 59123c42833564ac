"""The assignment while it is being worked out."""

from dataclasses import dataclass, field
from typing import Any

from grader.author_tools.scaffold.calling.binding import Binding
from grader.author_tools.scaffold.reading.c_types import Prototype
from grader.author_tools.scaffold.reading.compiling import CompilerSettings
from grader.author_tools.scaffold.reading.sources import Sources

POINTS_FOR_EACH_FUNCTION = 10


@dataclass
class Case:
    name: str
    # Its share of the part's points, against the weights of the other cases.
    weight: int
    # Its other keys, as the YAML holds them.
    keys: dict[str, Any]
    visible: bool = True

    @property
    def is_memory(self) -> bool:
        return "memory" in self.keys


@dataclass
class Part:
    name: str
    points: int
    cases: list[Case]

    def points_of_cases(self) -> list[int]:
        """Whole numbers that add up to the part's points."""
        total = sum(case.weight for case in self.cases)
        shares = [divmod(self.points * case.weight, total) for case in self.cases]
        by_remainder = sorted(range(len(shares)), key=lambda number: -shares[number][1])
        rounded_up = by_remainder[: self.points - sum(whole for whole, _ in shares)]
        return [whole + (number in rounded_up) for number, (whole, _) in enumerate(shares)]


@dataclass
class Draft:
    name: str
    sources: Sources
    build: CompilerSettings
    # The text of each file of the starter, but for the headers.
    stubs: dict[str, str] = field(default_factory=dict)
    prototypes: tuple[Prototype, ...] = ()
    bindings: dict[str, Binding] = field(default_factory=dict)
    parts: dict[str, Part] = field(default_factory=dict)
    generators: str | None = None
    # Why each of these functions has no driver.
    unworked: dict[str, str] = field(default_factory=dict)
    # Why each of these parts is worth nothing yet.
    unscored: dict[str, str] = field(default_factory=dict)
    # How many generated inputs of each case the solution has no answer for.
    dropped: dict[str, int] = field(default_factory=dict)
    # What else the author should know.
    remarks: list[str] = field(default_factory=list)

    def give_up_on(self, function: str, reason: str) -> None:
        self.unworked[function] = reason
        self.bindings.pop(function, None)
        self.parts.pop(function, None)
        for part in self.parts.values():
            part.cases = [case for case in part.cases if function not in called_in(case)]


def called_in(case: Case) -> set[str]:
    return {call["call"] for call in case.keys.get("calls", ()) if "call" in call}
