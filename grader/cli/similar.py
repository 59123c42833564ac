"""`grader similar`."""

from pathlib import Path
from typing import Annotated

import typer


def similar(
    source: Annotated[
        Path, typer.Argument(help="The class, as the LMS gave it to you, or a batch folder.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where index.html and pairs.csv go.")],
    starter: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Code that you handed out. May be repeated."),
    ] = None,
    archive: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="An earlier term, or solutions found online. May be repeated."
        ),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of the class, for names and groups."),
    ] = None,
) -> None:
    """Find submissions that are unusually alike, for a person to read."""
    from grader.basics.text import count_of, printable
    from grader.batch.progress import Display
    from grader.gradebook.roster import read_roster
    from grader.similarity.run import PAGE, PAIRS, run_similarity

    members = None if roster is None else read_roster(roster)
    result = run_similarity(source, out, Display(), starter or (), archive or (), members)
    comparison, leads = result.comparison, result.leads
    archived = len(comparison.sets) - comparison.class_size
    also = f", and {archived:,} from archives" if archived else ""
    lines = [*result.notes, f"Compared {count_of(comparison.class_size, 'submission')}{also}."]
    if unread := sum(bool(each.problems) for each in comparison.sets):
        lines.append(f"{unread:,} could not be read, in whole or in part. The page lists them.")
    if leads.withheld:
        lines.append(f"No leads. {leads.withheld}")
    elif leads.pairs:
        clusters = f", with {count_of(len(leads.clusters), 'cluster')} of three or more"
        lines += [
            f"{count_of(len(leads.pairs), 'lead')} to read{clusters if leads.clusters else ''}.",
            "A lead is no proof of copying, and changes no grade.",
        ]
    else:
        lines.append("No leads: no pair stands out from the class.")
    lines += [f"Page:   {out / PAGE}", f"Scores: {out / PAIRS}"]
    print(printable("\n".join(lines)))
