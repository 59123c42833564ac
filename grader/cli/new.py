"""`grader new`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import SandboxChoice


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where to write it. Nothing is overwritten.")
    ],
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FOLDER",
            help="Take over a course's folder as it is: its tests, build file or answer files.",
        ),
    ] = None,
    solution: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Your own solution. Repeat it for each file."),
    ] = None,
    header: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Declares the functions that students write. Without it, they write a program.",
        ),
    ] = None,
    samples: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Valid inputs of the program, one to a file (*.in). Generated inputs keep to "
            "their form.",
        ),
    ] = None,
    like: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Make an editable copy of a built-in assignment."),
    ] = None,
    package: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="With --from: a Debian package that the build needs."),
    ] = None,
    sandbox: Annotated[
        SandboxChoice, typer.Option(help="Where the solution is built and tried.")
    ] = SandboxChoice.auto,
) -> None:
    """Start an assignment from a course's folder, from your solution, or from a built-in one."""
    from grader.basics.text import printable
    from grader.errors import UsageError

    given = {
        "--like": like,
        "--from": source,
        "--solution": solution,
        "--header": header,
        "--samples": samples,
        "--package": package,
    }
    route = next((flag for flag in _GOES_WITH if given[flag]), None)
    if route is None:
        raise UsageError("Say what to start from: --from FOLDER, --solution FILE or --like NAME.")
    for flag, value in given.items():
        if value and flag not in (route, *_GOES_WITH[route]):
            raise UsageError(f"{flag} has no meaning with {route}. Leave one of them out.")
    if like:
        from grader.author_tools.built_in_copy import copy_built_in

        said = copy_built_in(like, folder)
    elif source:
        said = _from_course(folder, source, solution or [], package or [], sandbox)
    else:
        said = _from_solution(folder, solution or [], header, samples, sandbox)
    print(printable(said))


_GOES_WITH = {
    "--like": (),
    "--from": ("--solution", "--package"),
    "--solution": ("--header", "--samples"),
}


def _from_course(
    folder: Path, source: Path, solutions: list[Path], packages: list[str], sandbox: SandboxChoice
) -> str:
    from grader.author_tools.importing.create import check_request, import_course
    from grader.sandbox.choose import choose_sandbox

    check_request(folder, source, solutions, packages)
    with closing(choose_sandbox(sandbox.value, allow_unprotected=True)) as chosen:
        return import_course(folder, source, solutions, chosen, packages)


def _from_solution(
    folder: Path,
    solutions: list[Path],
    header: Path | None,
    samples: Path | None,
    sandbox: SandboxChoice,
) -> str:
    from grader.author_tools.scaffold.create import create_assignment, read_request
    from grader.author_tools.scaffold.summary import summary_of
    from grader.sandbox.choose import choose_sandbox

    request = read_request(folder, solutions, header, samples)
    with closing(choose_sandbox(sandbox.value, allow_unprotected=True)) as chosen:
        return summary_of(create_assignment(folder, request, chosen), folder)
