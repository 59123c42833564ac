"""The command `grader doctor`."""

from typing import Annotated

import typer

from grader.cli.options import SandboxChoice
from grader.errors import SandboxError


def doctor(
    sandbox: Annotated[
        SandboxChoice, typer.Option(help="Try only this sandbox. auto tries them all.")
    ] = SandboxChoice.auto,
) -> None:
    """Show which sandboxes and tools work here, and how to install the rest."""
    from rich.console import Console

    from grader.cli.doctor_report import examine_machine

    if not examine_machine(sandbox.value, Console(highlight=False)):
        raise typer.Exit(SandboxError.exit_status)
