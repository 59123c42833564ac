"""Whose score moved between two runs, from what to what, and why."""

from dataclasses import dataclass

from grader.basics.text import format_points
from grader.batch.summary import PASSED
from grader.records.report import Status


@dataclass(frozen=True)
class Standing:
    """One student's grade, with all that it rests on."""

    status: Status
    score: float | None
    total: float | None
    submission: str
    # A letter for each case of the run's `weights`.
    results: str
    warning_penalty: float = 0
    override: float | None = None
    manual: float | None = None
    late_penalty: float = 0
    adjustment: float = 0
    # What rulings on single cases gave back.
    waived: float = 0
    shares: tuple[tuple[str, float], ...] = ()

    @property
    def shown(self) -> str:
        if self.score is None:
            return self.status.value.replace("_", " ")
        return format_points(self.score)


@dataclass(frozen=True)
class Standings:
    """A class after one run."""

    # Points by case, in the assignment's order.
    weights: dict[str, float]
    # Of the cases, the toolchain and the seed.
    fingerprint: str
    students: dict[str, Standing]


@dataclass(frozen=True)
class CaseMove:
    case: str
    before: float
    after: float

    def __str__(self) -> str:
        return f"{self.case}: {format_points(self.before)} → {format_points(self.after)}"


@dataclass(frozen=True)
class Move:
    student: str
    # A score, or the word for why there is none.
    before: str
    after: str
    causes: tuple[str, ...]
    # The largest first.
    cases: tuple[CaseMove, ...] = ()
    total_before: float | None = None
    total_after: float | None = None


ABSENT = "not in the class"


def moves_between(old: Standings, new: Standings) -> list[Move]:
    moves = []
    for student in sorted(old.students.keys() | new.students.keys()):
        before, after = old.students.get(student), new.students.get(student)
        if before is None or after is None:
            cause = "new in the download" if before is None else "no longer in the download"
            shown = [standing.shown if standing else ABSENT for standing in (before, after)]
            moves.append(Move(student, shown[0], shown[1], (cause,)))
        elif _moved(before, after):
            moves.append(_explained(student, old, new))
    return moves


def _moved(before: Standing, after: Standing) -> bool:
    # A first total, once the manual marks are in, is no change of grade.
    total_moved = before.total is not None and before.total != after.total
    return (before.status, before.score) != (after.status, after.score) or total_moved


def _explained(student: str, old: Standings, new: Standings) -> Move:
    before, after = old.students[student], new.students[student]
    passed_before, passed_after = _passed(old, before), _passed(new, after)
    resubmitted = before.submission != after.submission
    recovered = Status.ERROR in (before.status, after.status) and before.status != after.status
    rejudged = not (resubmitted or recovered) and (
        passed_before.keys() != passed_after.keys() or before.shares != after.shares
    )
    causes = {
        "the submission changed": resubmitted,
        "a fault of the grader or its machine": recovered,
        "the cases, seed or toolchain changed": rejudged and old.fingerprint != new.fingerprint,
        "the cases were run again": rejudged and old.fingerprint == new.fingerprint,
        "weights changed": any(
            old.weights[c] != new.weights[c] for c in passed_before if c in passed_after
        ),
        "the cost of warnings": before.warning_penalty != after.warning_penalty,
        "an override": before.override != after.override,
        "a case was waived": before.waived != after.waived,
        "an adjustment": before.adjustment != after.adjustment,
        "manual marks": before.manual != after.manual,
        "lateness": before.late_penalty != after.late_penalty,
    }
    found = tuple(cause for cause, holds in causes.items() if holds)
    cases = [
        CaseMove(case, passed_before.get(case, 0), passed_after.get(case, 0))
        for case in old.weights | new.weights
        if passed_before.get(case, 0) != passed_after.get(case, 0)
    ]
    return Move(
        student,
        before.shown,
        after.shown,
        found or ("the assignment or its policies changed",),
        tuple(sorted(cases, key=lambda move: -abs(move.after - move.before))),
        before.total,
        after.total,
    )


def _passed(run: Standings, standing: Standing) -> dict[str, float]:
    results = zip(run.weights.items(), standing.results, strict=True)
    earned = {case: points for (case, points), letter in results if letter == PASSED}
    return earned | {case: round(run.weights[case] * share, 6) for case, share in standing.shares}
