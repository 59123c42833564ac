"""`grader validate`."""

from typing import Annotated

import typer

from grader.cli.options import (
    AssignmentArgument,
    JobsOption,
    SandboxChoice,
    SandboxOption,
    SeedOption,
)

MAX_PROBLEMS_SHOWN = 8


def validate(
    assignment: AssignmentArgument,
    mutate: Annotated[
        bool,
        typer.Option(
            "--mutate", help="Then list the changes to the solution that no case notices."
        ),
    ] = False,
    only: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Check only the examples named so.")
    ] = None,
    sandbox: SandboxOption = SandboxChoice.auto,
    seed: SeedOption = None,
    jobs: JobsOption = None,
) -> None:
    """Prove that an assignment grades as it should."""
    from contextlib import closing

    from grader.assignment.loader import load_assignment
    from grader.author_tools.proof.measure import measure
    from grader.author_tools.proof.table import closing_line, table_lines
    from grader.author_tools.validation.checks import run_checks
    from grader.basics.cores import usable_cores
    from grader.basics.text import printable
    from grader.engine.grader import Grader
    from grader.sandbox.choose import choose_sandbox

    loaded = load_assignment(assignment)
    with closing(choose_sandbox(sandbox.value, allow_unprotected=True)) as chosen:
        grader = Grader(loaded, chosen, seed, strict=True, locate=False)
        grader.prepare()
        for shortfall in grader.toolchain.shortfalls:
            typer.echo(f"Provisional: {shortfall}")
        rows = measure(grader) if only is None else []
        if rows:
            typer.echo(printable("\n".join([*table_lines(rows), ""])))
        failed = 0
        for checked in run_checks(grader, only, jobs or usable_cores()):
            mark, colour = ("skip", "yellow") if checked.skipped else ("ok", "green")
            mark, colour = ("FAIL", "red") if checked.problems else (mark, colour)
            found = "" if checked.problems else f": {checked.found}"
            typer.echo(
                f"{typer.style(f'{mark:<4}', fg=colour)}  {printable(checked.title + found)}"
            )
            for problem in checked.problems[:MAX_PROBLEMS_SHOWN]:
                typer.echo(f"        {printable(problem)}")
            if len(checked.problems) > MAX_PROBLEMS_SHOWN:
                typer.echo(f"        and {len(checked.problems) - MAX_PROBLEMS_SHOWN} more")
            failed += bool(checked.problems)
        typer.echo(f"\n{closing_line(failed, rows)}")
        if failed:
            raise typer.Exit(1)
        if mutate:
            from grader.cli.mutant_report import report_mutants

            report_mutants(grader, jobs)
