"""`grader batch`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import (
    AssignmentArgument,
    JobsOption,
    SandboxChoice,
    SandboxOption,
    SeedOption,
)
from grader.errors import SandboxError, UsageError


def batch(
    assignment: AssignmentArgument,
    source: Annotated[
        Path, typer.Argument(help="The class: a zip or a folder, as the LMS gave it to you.")
    ],
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="Where results go. Name it again to resume or regrade."),
    ],
    sandbox: SandboxOption = SandboxChoice.auto,
    jobs: JobsOption = None,
    seed: SeedOption = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Run every submission again, changed or not.")
    ] = False,
    published: Annotated[
        bool, typer.Option("--published", help="Release hidden feedback into students' reports.")
    ] = False,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of the class, with extensions and late days."),
    ] = None,
    due: Annotated[
        str | None, typer.Option(metavar="TIME", help='The deadline, as in "2030-03-01 23:59".')
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="The course's time zone, as in America/Chicago."),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster, as in tcp://HOST:8786."),
    ] = None,
) -> None:
    """Grade a class, and write its dashboard and grades."""
    import signal

    from grader.assignment.loader import load_assignment
    from grader.batch.progress import Display
    from grader.batch.run import BatchOptions, run_batch
    from grader.cli.batch_report import print_batch_report
    from grader.gradebook.lateness import parse_deadline
    from grader.gradebook.roster import read_roster
    from grader.records.report import Status

    if timezone is not None and due is None:
        raise UsageError("--timezone has no effect without --due. Give both, or neither.")
    options = BatchOptions(
        sandbox=sandbox.value,
        seed=seed,
        jobs=jobs,
        use_cache=not no_cache,
        published=published,
        scheduler=scheduler,
        roster=None if roster is None else read_roster(roster),
        deadline=None if due is None else parse_deadline(due, timezone),
    )
    display = Display()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        result = run_batch(load_assignment(assignment), source, out, options, display)
    except KeyboardInterrupt:
        again = "The same command without --no-cache" if no_cache else "The same command"
        display.say(f"Stopped. Finished submissions are kept. {again} resumes.")
        raise
    print_batch_report(result)
    if result.count(Status.ERROR):
        raise typer.Exit(SandboxError.exit_status)
