"""What a student waits for: starting the command, and checking one submission."""

import itertools
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.classes import write_variant
from benchmarks.peer import VERSION, Check50
from benchmarks.settings import Settings, why_not
from benchmarks.table import Row
from benchmarks.timing import GRADER, BenchmarkError, inherited_environment, timed
from grader.assignment.loader import load_assignment
from grader.languages.registry import select_submission

STARTS_PER_REPEAT = 5
# The least time between a report and the next save.
THINKING_SECONDS = 1
# The function with the most cases.
_EDITED = re.compile(r"^\w+ hand_evaluate\(.*\) \{", re.MULTILINE)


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
    no_docker = why_not("docker")
    theirs, ours, in_docker = _medians(
        settings.repeats,
        lambda: peer.seconds(next(solutions)),
        lambda: _check(next(solutions), settings.sandbox),
        lambda: 0 if no_docker else _check(next(solutions), "docker"),
    )
    basis = f"{ours:.2f} s against {theirs:.2f} s"
    yield Row(f"A poker check, against check50 {VERSION}", ours / theirs, 0.35, " x", basis)
    basis = no_docker or f"{in_docker:.2f} s against {theirs:.2f} s"
    yield Row("The same in Docker", None if no_docker else in_docker / theirs, 0.6, " x", basis)


def watch_rows(settings: Settings) -> Iterator[Row]:
    solutions = _varied_solutions(settings.work / "watch")
    source = next(solutions) / "poker.c"
    text, edits = source.read_text(encoding="utf-8"), itertools.count()
    if not _EDITED.search(text):
        raise BenchmarkError("The model solution has no function to edit.")
    command = [*GRADER, "check", "poker", str(source), "--watch", "--sandbox", settings.sandbox]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=inherited_environment()
    ) as watcher:

        def after_a_save() -> float:
            """From the save to the end of the report."""
            statement = f"volatile int edit = {next(edits)}; (void)edit;"
            started = time.perf_counter()
            source.write_text(_EDITED.sub(rf"\g<0> {statement}", text), encoding="utf-8")
            _await_report(watcher)
            seconds = time.perf_counter() - started
            time.sleep(THINKING_SECONDS)
            return seconds

        try:
            _await_report(watcher)
            fresh, again = _medians(
                settings.repeats, lambda: _check(next(solutions), settings.sandbox), after_a_save
            )
        finally:
            watcher.terminate()
    measure = "A re-check under `--watch` after one function is edited, against a fresh check"
    yield Row(measure, again / fresh, 0.6, " x", f"{again:.2f} s against {fresh:.2f} s")


def _await_report(watcher: "subprocess.Popen[str]") -> None:
    report = ""
    while "Watching for" not in report:
        if not (line := watcher.stdout.readline() if watcher.stdout else ""):
            raise BenchmarkError(f"`check --watch` ended:\n{report}")
        report += line
    if "90 / 90" not in report:
        raise BenchmarkError(f"A right submission lost points under --watch:\n{report}")


def first_run_rows(settings: Settings) -> Iterator[Row]:
    solutions = _varied_solutions(settings.work / "first-run")
    empty_caches = (settings.work / f"empty-cache-{number}" for number in itertools.count())
    first, later = _medians(
        settings.repeats,
        lambda: _check(next(solutions), settings.sandbox, next(empty_caches)),
        lambda: _check(next(solutions), settings.sandbox),
    )
    basis = f"{first:.2f} s against {later:.2f} s"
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
