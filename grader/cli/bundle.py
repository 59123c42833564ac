"""`grader bundle`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import AssignmentArgument, SandboxChoice
from grader.errors import UsageError


class Audience(str, Enum):
    gradescope = "gradescope"
    students = "students"


def bundle(
    assignment: AssignmentArgument,
    audience: Annotated[Audience, typer.Option("--for", help="Who gets the zip.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE.zip", help="The zip to write. By default NAME-FOR.zip."),
    ] = None,
    package: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A further apt package that building needs. Repeatable."),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE",
            help="A file that the kit ships although it looks like an answer. Repeatable.",
        ),
    ] = None,
    sandbox: Annotated[
        SandboxChoice, typer.Option(help="Where a kit's answers are worked out and tried.")
    ] = SandboxChoice.auto,
) -> None:
    """Pack an assignment for Gradescope, or as a kit for students."""
    from grader.assignment.loader import load_assignment
    from grader.basics.text import printable
    from grader.bundle.writing import write_gradescope_zip, write_kit_zip

    loaded = load_assignment(assignment)
    out = out or Path(f"{loaded.spec.name}-{audience.value}.zip")
    if audience is Audience.students:
        advice = write_kit_zip(loaded, out, package or (), allow or (), sandbox.value)
    elif allow:
        raise UsageError("--allow is for a student kit. Leave it out for Gradescope.")
    else:
        advice = write_gradescope_zip(loaded, out, package or ())
    print(printable("\n".join([f"Wrote {out}.", *advice])))
