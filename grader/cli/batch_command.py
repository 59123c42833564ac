"""Running a batch from the command line, for `grader batch` and `grader regrade`."""

import signal
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import typer

from grader.assignment.loader import load_assignment
from grader.batch.command import BatchCommand
from grader.batch.progress import Display
from grader.batch.result import ClassResult
from grader.batch.run import BatchOptions, run_batch
from grader.cli.batch_report import print_batch_report
from grader.course.manifest import RunOptions
from grader.course.run import regrade_in_term
from grader.errors import SandboxError, UsageError
from grader.gradebook.lateness import parse_deadline
from grader.gradebook.roster import read_roster
from grader.records.report import Status


def run_command(command: BatchCommand, out: Path, *, use_cache: bool, locate: bool = True) -> None:
    if command.timezone is not None and command.due is None:
        raise UsageError("--timezone has no effect without --due. Give both, or neither.")
    roster = None if command.roster is None else read_roster(Path(command.roster))
    deadline = None if command.due is None else parse_deadline(command.due, command.timezone)
    assignment = replace(load_assignment(command.assignment), argument=command.argument)
    named = Path(command.assignment).resolve()
    options = BatchOptions(
        sandbox=command.sandbox,
        seed=command.seed,
        jobs=command.jobs,
        use_cache=use_cache,
        locate=locate,
        published=command.published,
        scheduler=command.scheduler,
        roster=roster,
        deadline=deadline,
        command=replace(
            command,
            # Otherwise it is the name of a built-in assignment.
            assignment=(
                str(assignment.folder)
                if assignment.folder == (named.parent if named.is_file() else named)
                else command.assignment
            ),
            source=str(Path(command.source).resolve()),
            roster=command.roster and str(Path(command.roster).resolve()),
        ),
    )
    source = Path(command.source)
    _run(lambda display: run_batch(assignment, source, out, options, display), use_cache)


def run_in_term(folder: Path, changes: dict[str, Any], *, use_cache: bool) -> None:
    """A course's assignment takes its class and its deadline from the course file."""
    allowed = [field.name for field in fields(RunOptions)]
    if refused := [name for name in changes if name not in allowed]:
        raise UsageError(f"{folder} is part of a course. Set --{refused[0]} in the course file.")
    _run(lambda shown: regrade_in_term(folder, shown, use_cache=use_cache, **changes), use_cache)


def _run(grade: Callable[[Display], ClassResult], use_cache: bool) -> None:
    display = Display()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        result = grade(display)
    except KeyboardInterrupt:
        again = "The same command" if use_cache else "The same command without --no-cache"
        display.say(f"Stopped. Finished submissions are kept. {again} resumes.")
        raise
    print_batch_report(result)
    if result.count(Status.ERROR):
        raise typer.Exit(SandboxError.exit_status)
