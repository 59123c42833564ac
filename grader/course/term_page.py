"""A term's own files, term.csv and index.html, made from the gradebooks of its assignments."""

from pathlib import Path
from urllib.parse import quote

from grader.basics.storage import write_atomically
from grader.basics.text import format_points, printable
from grader.batch.graded import GradedBatch
from grader.course.manifest import TermManifest, read_manifest
from grader.course.standing import TermResult, share_of, term_standings
from grader.errors import UsageError
from grader.gradebook.book import read_gradebook
from grader.gradebook.grade import Grade
from grader.gradebook.table import csv_text, guarded
from grader.records.report import Status
from grader.render.jinja import template

TERM_PAGE = "index.html"
TERM_TABLE = "term.csv"


def in_term(folder: Path) -> bool:
    manifest = read_manifest(folder.resolve().parent)
    return manifest is not None and folder.resolve().name in manifest.assignments


def refresh_term(folder: Path) -> list[str]:
    """After a change of marks in `folder`, updates the later assignments' pages and the term's.

    Returns what could not be done. Outside a term it does nothing.
    """
    root, name = folder.resolve().parent, folder.resolve().name
    manifest = read_manifest(root)
    if manifest is None or name not in manifest.assignments:
        return []
    names, faults = list(manifest.assignments), []
    for later in names[names.index(name) + 1 :]:
        try:
            GradedBatch(root / later).refresh()
        except UsageError as error:
            faults.append(f"The pages of {later} were not brought up to date. {error}")
    return [*faults, *write_term(root, manifest).faults]


def write_term(root: Path, manifest: TermManifest) -> TermResult:
    names, books, faults = list(manifest.assignments), {}, []
    for name in names:
        try:
            book = read_gradebook(root / name)
        except UsageError as error:
            faults.append(f"{name} is left out. {error}")
            continue
        if book.results.late_policy.term:
            books[name] = book
        else:
            faults.append(f"{name} was graded outside the course. Run `grader course` again.")
    term = TermResult(manifest.title, books, tuple(term_standings(names, books)), tuple(faults))
    write_atomically(root / TERM_TABLE, _table(term, names))
    page = template("course/page.html").render(
        term=term, Status=Status, share_of=share_of, link=_link
    )
    write_atomically(root / TERM_PAGE, printable(page))
    return term


def _table(term: TermResult, names: list[str]) -> str:
    def total(grade: Grade | None) -> str:
        return "EX" if grade and grade.student.excused else _number(grade.total if grade else None)

    rows = (
        [
            guarded(each.id),
            *(total(each.grades.get(name)) for name in names),
            *map(_number, (each.late_days_used, each.late_days_left)),
        ]
        for each in term.standings
    )
    return csv_text([["student", *names, "late_days_used", "late_days_left"], *rows])


def _number(value: float | None) -> str:
    return "" if value is None else format_points(value)


def _link(name: str, grade: Grade | None = None) -> str:
    page = f"staff/{quote(grade.student.id)}.html" if grade else "index.html"
    return f"{quote(name)}/{page}"
