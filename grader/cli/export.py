"""`grader export`: from a graded class to the file that an LMS imports."""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.basics.text import count_of, printable
from grader.errors import UsageError

if TYPE_CHECKING:
    from grader.gradebook.book import Gradebook


class ExportTarget(str, Enum):
    canvas = "canvas"
    moodle = "moodle"
    canvas_feedback = "canvas-feedback"
    moodle_feedback = "moodle-feedback"


_HOW_TO_UPLOAD = {
    "canvas": 'with "Re-Upload Submissions", on the page of the assignment in Canvas',
    "moodle": 'with "Upload multiple feedback files in a zip", on the Submissions page in Moodle',
}


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a batch.")],
    to: Annotated[ExportTarget, typer.Option(help="Where the grades or the reports go.")],
    download: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="The gradebook or worksheet, as downloaded (CSV)."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write, if not DIR/LMS-import.csv or DIR/LMS-feedback.zip."),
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
    """Fill in a Canvas gradebook or a Moodle worksheet with the final grades, or write the zip
    of reports that either hands back to students.

    It reads the marks as they are now. Work that is unmarked, needs review or met an error is named
    and left out, and the exit status is then 1.
    """
    if to.value.endswith("-feedback"):
        if download or column or scale or missing_as_zero:
            raise UsageError(
                f"--to {to.value} takes no FILE, --column, --scale or --missing-as-zero. "
                "Name the zip to write with --out."
            )
        raise typer.Exit(_export_feedback(folder, to.value.removesuffix("-feedback"), out))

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
    warnings = [*book.warnings, *_refresh_pages(folder, book)]

    lines = [*(f"Warning: {warning}" for warning in warnings), *summary(result), ""]
    share = f"{len(result.grades):,} of {count_of(len(sheet.people), 'student')}"
    lines.append(f'Filled in "{sheet.heading}" for {share}.')
    if result.grades:
        lines.append(f"Upload {target} to {to.value.title()}.")
    if any(grade.holds and grade.student.upload for grade in book.grades):
        lines.append(
            f"Settle the rest in `grader mark` or {folder / MARKS_FILE}, and export again."
        )
    _print(lines)
    raise typer.Exit(1 if result.held else 0)


def _export_feedback(folder: Path, lms: str, out: Path | None) -> int:
    from grader.basics.storage import write_atomically
    from grader.batch.feedback_zip import feedback_zip
    from grader.batch.graded import GradedBatch

    target = out or folder / f"{lms}-feedback.zip"
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise UsageError(f"{target} is no name for a zip. Give --out a file that ends in .zip.")
    batch = GradedBatch(folder)
    result = feedback_zip(batch, lms, target)
    write_atomically(target, result.content)
    book = batch.result.book
    lines = [f"Warning: {warning}" for warning in (*book.warnings, *_refresh_pages(folder, book))]
    for title, groups in (("Left out until you act", result.held), ("Remarks", result.remarks)):
        lines += ["", f"{title}:"] if groups else []
        for reason, ids in groups.items():
            lines += [f"  {reason}", *(f"    {each}" for each in ids)]
    lines += ["", f"Wrote feedback for {count_of(result.students, 'student')}."]
    releases_later = (case.visibility.startswith("after_") for case in batch.outline.cases)
    if not batch.record.published and any(releases_later):
        lines.append("It shows the visible cases only. `grader regrade --published` releases more.")
    if result.students:
        lines.append(f"Upload {target} {_HOW_TO_UPLOAD[lms]}.")
    _print(lines)
    return 1 if result.held else 0


def _refresh_pages(folder: Path, book: "Gradebook") -> list[str]:
    """Returns a warning if it cannot be done, which must not cost the export."""
    from grader.batch.graded import GradedBatch
    from grader.course.term_page import refresh_term

    try:
        GradedBatch(folder).refresh(book=book)
    except UsageError as error:
        return [f"The reports and the dashboard may show older totals. {error}"]
    return refresh_term(folder)


def _print(lines: list[str]) -> None:
    from grader.render.workflow_commands import defused

    print(defused(printable("\n".join(lines).lstrip("\n"))))
