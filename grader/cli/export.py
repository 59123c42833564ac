"""`grader export`: from a graded class to the file that an LMS imports."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from grader.basics.text import count_of, printable
from grader.errors import UsageError


class Lms(str, Enum):
    canvas = "canvas"
    moodle = "moodle"


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a batch.")],
    to: Annotated[Lms, typer.Option(help="Where the grades go.")],
    download: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="The gradebook or worksheet, as downloaded (CSV)."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write, if not DIR/canvas-import.csv or moodle-import.csv."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The heading of the column that gets the grades.")
    ] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Convert the grades to that column's maximum.")
    ] = False,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Give 0 to those who handed in nothing.")
    ] = False,
) -> None:
    """Fill in a Canvas gradebook or a Moodle worksheet with the final grades.

    It reads marks.csv as it is now. Work that is unmarked, needs review or met an error is named
    and left out, and the exit status is then 1.
    """
    from grader.basics.storage import write_atomically
    from grader.gradebook.book import GRADES_FILE, RESULTS_FILE, read_gradebook, write_grades
    from grader.gradebook.export import fill_sheet, summary
    from grader.gradebook.lms_sheets import HOW_TO_DOWNLOAD, read_sheet
    from grader.gradebook.marks import MARKS_FILE

    book = read_gradebook(folder)
    if download is None:
        raise UsageError(f"Name the file to fill in after DIR: {HOW_TO_DOWNLOAD[to.value]}.")
    target = out or folder / f"{to.value}-import.csv"
    inputs = (download, *(folder / name for name in (MARKS_FILE, GRADES_FILE, RESULTS_FILE)))
    if target.is_dir() or target.resolve() in [path.resolve() for path in inputs]:
        raise UsageError(f"{target} must not be written over. Choose another file with --out.")
    sheet = read_sheet(to.value, download, column, (book.results.assignment, book.results.title))
    result = fill_sheet(book, sheet, missing_as_zero=missing_as_zero, scale=scale)
    write_atomically(target, sheet.filled(result.grades))
    write_grades(folder, book)

    lines = [*(f"Warning: {warning}" for warning in book.warnings), *summary(result), ""]
    share = f"{len(result.grades):,} of {count_of(len(sheet.people), 'student')}"
    lines.append(f'Filled in "{sheet.heading}" for {share}.')
    if result.grades:
        lines.append(f"Upload {target} to {to.value.title()}.")
    if any(grade.holds and grade.student.upload for grade in book.grades):
        lines.append(f"Enter marks and overrides in {folder / MARKS_FILE}, and export again.")
    print(printable("\n".join(lines).lstrip("\n")))
    raise typer.Exit(1 if result.held else 0)
