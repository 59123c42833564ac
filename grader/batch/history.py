"""Keeping the grades of earlier runs, and what each regrade changed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter, ValidationError

from grader.assignment.spec import AssignmentSpec
from grader.basics.storage import write_atomically
from grader.basics.text import format_points
from grader.batch.folder import BatchFolder
from grader.batch.regrade import Move, Standing, Standings, moves_between
from grader.batch.summary import Summary
from grader.gradebook.grade import Grade
from grader.gradebook.table import csv_text, guarded

CHANGES_HEADER = ("student", "before", "after", "total_before", "total_after", "cause", "cases")
# The dashboard shows no more, and the CSV file has them all.
MAX_MOVES_KEPT = 500


@dataclass(frozen=True)
class Regrade:
    """A run in which some score moved."""

    when: str
    # Relative to the batch folder.
    changes_file: str
    count: int
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class _Memory:
    standings: Standings
    regrade: Regrade | None


_ADAPTER = TypeAdapter(_Memory)


def standings_of(
    spec: AssignmentSpec, fingerprint: str, summaries: Sequence[Summary], grades: Sequence[Grade]
) -> Standings:
    students = {
        grade.student.id: Standing(
            grade.status,
            grade.score,
            grade.total,
            summary.entry.submission_digest,
            summary.results,
            summary.penalty,
            grade.override,
            grade.manual,
            grade.late_penalty,
            grade.adjustment,
            sum(ruling.points for ruling in grade.rulings),
            summary.shares,
        )
        for summary, grade in zip(summaries, grades, strict=True)
    }
    return Standings({case.name: case.points for case in spec.cases}, fingerprint, students)


def record_run(folder: BatchFolder, standings: Standings) -> tuple[Regrade | None, bool]:
    """File this run's grades.csv if it is news. Returns the latest regrade, and if it is this."""
    earlier = _recall(folder)
    regrade = earlier.regrade if earlier else None
    if earlier is not None and earlier.standings == standings:
        return regrade, False
    prefix = f"{_next_number(folder):03}"
    write_atomically(folder.history / f"{prefix}-grades.csv", folder.grades.read_bytes())
    moves = moves_between(earlier.standings, standings) if earlier else []
    if moves:
        path = folder.history / f"{prefix}-changes.csv"
        write_atomically(path, csv_text([CHANGES_HEADER, *map(_row, moves)]))
        when = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z")
        relative = path.relative_to(folder.root).as_posix()
        regrade = Regrade(when, relative, len(moves), tuple(moves[:MAX_MOVES_KEPT]))
    # Last, so that a run killed before this point is compared again by the next.
    write_atomically(folder.standings, _ADAPTER.dump_json(_Memory(standings, regrade)))
    return regrade, bool(moves)


def last_regrade(folder: BatchFolder) -> Regrade | None:
    memory = _recall(folder)
    return memory.regrade if memory else None


def _recall(folder: BatchFolder) -> _Memory | None:
    with suppress(OSError, ValidationError):
        return _ADAPTER.validate_json(folder.standings.read_bytes())
    return None


def _next_number(folder: BatchFolder) -> int:
    matches = (re.match(r"[0-9]+(?=-)", path.name) for path in folder.history.glob("*.csv"))
    return 1 + max((int(match[0]) for match in matches if match), default=0)


def _row(move: Move) -> tuple[str, ...]:
    totals = ("" if t is None else format_points(t) for t in (move.total_before, move.total_after))
    cases = "; ".join(map(str, move.cases))
    cells = move.student, move.before, move.after, *totals, "; ".join(move.causes), cases
    return tuple(map(guarded, cells))
