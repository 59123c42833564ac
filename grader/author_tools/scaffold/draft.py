"""The assignment while it is being worked out."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.author_tools.proof.measure import ProofRow
from grader.languages.plans import DraftCase, FunctionPlan, SolutionPlan

POINTS_FOR_EACH_FUNCTION = 10
GENERATORS = "generators.py"


@dataclass
class DraftPart:
    name: str
    points: int
    cases: list[DraftCase]

    def points_of_cases(self) -> list[int]:
        """Whole numbers that add up to the part's points."""
        total = sum(case.weight for case in self.cases)
        shares = [divmod(self.points * case.weight, total) for case in self.cases]
        by_remainder = sorted(range(len(shares)), key=lambda number: -shares[number][1])
        rounded_up = by_remainder[: self.points - sum(whole for whole, _ in shares)]
        return [whole + (number in rounded_up) for number, (whole, _) in enumerate(shares)]


@dataclass
class DraftAssignment:
    name: str
    plan: SolutionPlan
    parts: dict[str, DraftPart] = field(default_factory=dict)
    policies: dict[str, str] = field(default_factory=dict)
    # Files that cases read, by their path in the folder.
    data: dict[str, bytes] = field(default_factory=dict)
    # Why each of these parts, or cases, is worth nothing yet.
    unscored: dict[str, str] = field(default_factory=dict)
    proof: list[ProofRow] = field(default_factory=list)

    @property
    def functions(self) -> dict[str, FunctionPlan]:
        return self.plan.functions or {}

    @property
    def cases(self) -> Iterator[DraftCase]:
        return (case for part in self.parts.values() for case in part.cases)

    def give_up_on(self, function: str, reason: str) -> None:
        self.plan.unworked[function] = reason
        self.functions.pop(function, None)
        self.parts.pop(function, None)
        for part in self.parts.values():
            part.cases = [case for case in part.cases if function not in _called_in(case)]


def _called_in(case: DraftCase) -> set[str]:
    calls = case.keys.get("calls", ())
    return {call["call"] for call in calls if "call" in call} | case.uses
