"""`grader regrade`: the last batch of a folder again, with its options."""

from pathlib import Path
from typing import Annotated, Any

import typer

from grader.cli.batch import DueOption, NoCacheOption, RosterOption, SchedulerOption, TimezoneOption
from grader.cli.options import JobsOption, SandboxChoice, SeedOption


def regrade(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a batch.")],
    assignment: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="The assignment, if it has moved.")
    ] = None,
    source: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A newer download of the whole class.")
    ] = None,
    sandbox: Annotated[SandboxChoice | None, typer.Option(help="Where student code runs.")] = None,
    jobs: JobsOption = None,
    seed: SeedOption = None,
    no_cache: NoCacheOption = False,
    published: Annotated[
        bool | None,
        typer.Option(help="Put totals, marks and released cases in students' reports, or not."),
    ] = None,
    roster: RosterOption = None,
    due: DueOption = None,
    timezone: TimezoneOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Repeat a folder's last batch with its options.

    An option that you give replaces the old one, and is remembered too, except --no-cache.
    """
    from dataclasses import replace

    from grader.batch.command import last_command
    from grader.batch.folder import open_folder
    from grader.batch.progress import Display
    from grader.cli.batch_command import run_command, run_in_term
    from grader.course.term_page import in_term

    given: dict[str, Any] = {
        "assignment": assignment,
        "argument": assignment,
        "source": source and str(source),
        "roster": roster and str(roster),
        "sandbox": sandbox and sandbox.value,
        "jobs": jobs,
        "seed": seed,
        "published": published,
        "due": due,
        "timezone": timezone,
        "scheduler": scheduler,
    }
    changes = {name: value for name, value in given.items() if value is not None}
    if in_term(folder):
        run_in_term(folder, changes, use_cache=not no_cache)
        return
    command = replace(last_command(open_folder(folder)), **changes)
    Display().say(command.as_typed(folder), "dim")
    run_command(command, folder, use_cache=not no_cache)
