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
    from grader.basics.storage import write_atomically
    from grader.basics.text import count_of, printable
    from grader.bundle.archive import zipped
    from grader.bundle.gradescope import gradescope_bundle, tier_warning
    from grader.bundle.kit import student_kit
    from grader.sandbox.choose import choose_sandbox

    loaded = load_assignment(assignment)
    spec = loaded.spec
    out = out or Path(f"{spec.name}-{audience.value}.zip")
    _require_place_for_a_zip(out)
    if spec.reference.answers is not None:
        raise UsageError(f"{assignment} is a student kit's copy. Bundle the assignment itself.")
    if audience is Audience.gradescope:
        if allow:
            raise UsageError("--allow is for a student kit. Leave it out for Gradescope.")
        files = gradescope_bundle(loaded, packages=package or ())
        advice = [
            "Upload it as it is, under Configure Autograder, with the Ubuntu 22.04 base image.",
            f"Set the autograder's points to {spec.points:g}.",
            "It holds the solution and the hidden cases: never give it to students.",
            tier_warning(spec),
        ]
    else:
        chosen = choose_sandbox(sandbox.value, allow_unprotected=True)
        files = student_kit(loaded, chosen, packages=package or (), allowed=allow or ())
        visible = count_of(sum(case.visible for case in spec.cases), "visible case")
        advice = [
            f"It holds the starter and {visible}. No reference, model solution, example or "
            f"hidden case was found in it{', apart from what --allow names' if allow else ''}.",
            "Students unpack it and run: python3 check.py",
        ]
    write_atomically(out, zipped(files))
    print(printable("\n".join([f"Wrote {out}.", *filter(None, advice)])))


def _require_place_for_a_zip(out: Path) -> None:
    if out.is_dir():
        raise UsageError(f"--out {out} is a folder. Name the zip, as in {out / 'bundle.zip'}.")
    # This also keeps a slip of the hand from overwriting a source file.
    if out.suffix.lower() != ".zip":
        raise UsageError(f"--out {out} must end in .zip.")
    if in_the_way := next((parent for parent in out.parents if parent.is_file()), None):
        raise UsageError(f"--out {out} cannot be written, as {in_the_way} is a file.")
