"""What a student waits for: starting the command, and checking one submission."""

import itertools
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.classes import write_variant
from benchmarks.peer import VERSION, Check50
from benchmarks.settings import Settings, why_not
from benchmarks.table import Row
from benchmarks.timing import GRADER, timed
from grader.assignment.loader import load_assignment
from grader.languages.registry import select_submission

STARTS_PER_REPEAT = 5


def help_rows(settings: Settings) -> Iterator[Row]:
    bare, ours = _medians(
        settings.repeats * STARTS_PER_REPEAT,
        lambda: timed([sys.executable, "-c", "pass"]).seconds,
        lambda: timed([*GRADER, "--help"]).seconds,
    )
    basis = f"{ours * 1000:.0f} ms against {bare * 1000:.0f} ms"
    yield Row("`grader --help` against `python -c pass`", ours / bare, 10, " x", basis)


def check_rows(settings: Settings) -> Iterator[Row]:
    peer = Check50(settings.work)
    solutions = _varied_solutions(settings.work / "check")
    for sandbox, limit in ((settings.sandbox, 0.4), ("docker", 0.6)):
        measure = f"`grader check poker` ({sandbox}) against check50 {VERSION}"
        if reason := why_not(sandbox):
            yield Row(measure, None, limit, " x", reason)
            continue
        theirs, ours = _against_peer(settings.repeats, peer, sandbox, solutions)
        yield Row(measure, ours / theirs, limit, " x", f"{ours:.2f} s against {theirs:.2f} s")


def _against_peer(
    repeats: int, peer: Check50, sandbox: str, solutions: Iterator[Path]
) -> list[float]:
    return _medians(
        repeats, lambda: peer.seconds(next(solutions)), lambda: _check(next(solutions), sandbox)
    )


def first_run_rows(settings: Settings) -> Iterator[Row]:
    solutions = _varied_solutions(settings.work / "first-run")
    empty_caches = (settings.work / f"empty-cache-{number}" for number in itertools.count())
    first, later = _medians(
        settings.repeats,
        lambda: _check(next(solutions), settings.sandbox, next(empty_caches)),
        lambda: _check(next(solutions), settings.sandbox),
    )
    basis = f"{first:.2f} s against {later:.2f} s ({settings.sandbox})"
    yield Row(
        "The first check, with empty caches, against a later one", first / later, 3, " x", basis
    )


def _check(submission: Path, sandbox: str, cache: Path | None = None) -> float:
    command = [*GRADER, "check", "poker", str(submission), "--sandbox", sandbox]
    return timed(command, environment={"GRADER_CACHE": str(cache)} if cache else None).seconds


def _varied_solutions(folder: Path) -> Iterator[Path]:
    poker = load_assignment("poker")
    solution = select_submission(poker, poker.by_base_name(poker.spec.reference.solution))
    return (write_variant(solution, n, folder / str(n)) for n in itertools.count())


def _medians(repeats: int, *measures: Callable[[], float]) -> list[float]:
    """They take turns, so that a change of load falls on all alike. The first round warms up."""
    rounds = [[measure() for measure in measures] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
