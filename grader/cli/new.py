"""`grader new`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.options import SandboxChoice


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where to write it. Nothing is overwritten.")
    ],
    solution: Annotated[
        list[Path],
        typer.Option(metavar="FILE", help="Your own C or C++ solution. Repeat it for each file."),
    ],
    header: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Declares the functions that students write. Without it, they write a program.",
        ),
    ] = None,
    sandbox: Annotated[
        SandboxChoice, typer.Option(help="Where the solution is built and tried.")
    ] = SandboxChoice.auto,
) -> None:
    """Start an assignment from your solution: cases, driver and starter."""
    from contextlib import closing

    from grader.author_tools.scaffold.create import create_assignment, read_request
    from grader.author_tools.scaffold.summary import summary_of
    from grader.basics.text import printable
    from grader.sandbox.choose import choose_sandbox

    sources = read_request(folder, solution, header)
    with closing(choose_sandbox(sandbox.value, allow_unprotected=True)) as chosen:
        draft = create_assignment(folder, sources, chosen)
    print(printable(summary_of(draft, folder)))
