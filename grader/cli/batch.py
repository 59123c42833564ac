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

NoCacheOption = Annotated[
    bool, typer.Option("--no-cache", help="Run every submission again, changed or not.")
]
RosterOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A table of the class, with extensions and late days."),
]
DueOption = Annotated[
    str | None, typer.Option(metavar="TIME", help='The deadline, as in "2030-03-01 23:59".')
]
TimezoneOption = Annotated[
    str | None, typer.Option(metavar="ZONE", help="The course's time zone, as in America/Chicago.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster, as in tcp://HOST:8786."),
]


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
    no_cache: NoCacheOption = False,
    no_locate: Annotated[
        bool,
        typer.Option("--no-locate", help="Leave suspect lines to a later `grader regrade`."),
    ] = False,
    published: Annotated[
        bool,
        typer.Option(
            "--published", help="Put totals, marks and released cases in students' reports."
        ),
    ] = False,
    roster: RosterOption = None,
    due: DueOption = None,
    timezone: TimezoneOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Grade a class, and write its dashboard and grades."""
    from grader.batch.command import BatchCommand
    from grader.cli.batch_command import run_command

    command = BatchCommand(
        assignment=assignment,
        source=str(source),
        roster=None if roster is None else str(roster),
        argument=assignment,
        sandbox=sandbox.value,
        seed=seed,
        jobs=jobs,
        published=published,
        due=due,
        timezone=timezone,
        scheduler=scheduler,
    )
    run_command(command, out, use_cache=not no_cache, locate=not no_locate)
