"""`grader check`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import AssignmentArgument, SandboxChoice, SandboxOption, SeedOption


def check(
    context: typer.Context,
    assignment: AssignmentArgument,
    path: Annotated[
        Path | None,
        typer.Argument(
            help="A file, folder or zip. By default it is looked for under this folder."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write results.json and report.html here.")
    ] = None,
    sandbox: SandboxOption = SandboxChoice.auto,
    seed: SeedOption = None,
    only: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Run only this case, or this function's.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show every failure in full.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again on each save.")] = False,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    classroom50: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write Classroom 50's result.json.")
    ] = None,
) -> None:
    """Grade one submission."""
    from grader.cli.checking import CheckCommand, Outputs

    outputs = Outputs(out, junit, classroom50, everything)
    work = CheckCommand(assignment, path, sandbox.value, seed, only, outputs, context.obj)
    raise typer.Exit(work.watch() if watch else work.run())
