"""The scored record that every renderer reads."""

from dataclasses import dataclass
from enum import Enum

from grader.records.outcome import (
    Advice,
    CaseOutcome,
    Finding,
    SuspectLine,
    TextFile,
    Toolchain,
    Verdict,
)


class Status(Enum):
    GRADED = "graded"
    NEEDS_REVIEW = "needs_review"
    MISSING = "missing"
    ERROR = "error"


@dataclass(frozen=True)
class CaseReport:
    outcome: CaseOutcome
    number: str  # "2.1"
    tag: str
    visibility: str
    required: bool
    score: float
    max_score: float
    rerun_command: str
    # It lost points on inputs that were guessed, and that staff have not confirmed.
    unconfirmed: bool = False


@dataclass(frozen=True)
class PartReport:
    name: str
    extra_credit: bool
    cases: tuple[CaseReport, ...]

    @property
    def score(self) -> float:
        return round(sum(case.score for case in self.cases), 6)

    @property
    def max_score(self) -> float:
        return round(sum(case.max_score for case in self.cases), 6)


@dataclass(frozen=True)
class Penalty:
    reason: str
    # None when it takes the whole score.
    points: float | None


@dataclass(frozen=True)
class Report:
    assignment: str
    title: str
    status: Status
    # Why the status is not GRADED.
    status_reason: str
    parts: tuple[PartReport, ...]
    penalty: Penalty | None
    manual_points: float
    # Why the score may differ from that of the assignment's own toolchain.
    provisional: tuple[str, ...]
    notes: tuple[str, ...]
    built: bool
    diagnostics: tuple[Finding, ...]
    compiler_output: str
    sources: tuple[TextFile, ...]
    advice: tuple[Advice, ...]
    visible_advice: tuple[Advice, ...]
    seed: int
    toolchain: Toolchain
    sandbox: str
    protections: tuple[str, ...]
    seconds: float
    # Only the cases that `--only` chose are here.
    partial: bool = False
    # It comes from a student kit, so passing is necessary and not sufficient.
    from_kit: bool = False
    # How many cases were taken out of this view. The scores below then leave them out too.
    withheld_cases: int = 0
    # The likeliest first.
    suspects: tuple[SuspectLine, ...] = ()

    @property
    def cases(self) -> tuple[CaseReport, ...]:
        return tuple(case for part in self.parts for case in part.cases)

    @property
    def score_before_penalty(self) -> float:
        return round(sum(part.score for part in self.parts), 6)

    @property
    def score(self) -> float:
        """The points established so far. It is a grade only when the status is GRADED."""
        if self.penalty is None:
            return self.score_before_penalty
        if self.penalty.points is None:
            return 0
        return max(0, round(self.score_before_penalty - self.penalty.points, 6))

    @property
    def max_score(self) -> float:
        """Without extra credit."""
        return round(sum(part.max_score for part in self.parts if not part.extra_credit), 6)

    @property
    def unchecked_points(self) -> float:
        """Points of cases whose tool is absent."""
        return sum(c.max_score for c in self.cases if c.outcome.verdict is Verdict.NOT_RUN)

    @property
    def passed(self) -> bool:
        failed = any(case.required and case.outcome.verdict.failed for case in self.cases)
        return self.status is Status.GRADED and self.penalty is None and not failed
