"""The gradebook of a batch folder: gradebook.json, marks.csv and, from the two, grades.csv."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from grader.assignment.model import Assignment
from grader.basics.storage import write_atomically
from grader.basics.text import count_of, format_points, printable
from grader.errors import UsageError
from grader.gradebook.entry import Entry, entry_of
from grader.gradebook.grade import Grade, grade_of
from grader.gradebook.lateness import Deadline, LatePolicy
from grader.gradebook.marks import MARKS_FILE, Mark, MarkSheet
from grader.gradebook.marks_file import update_marks
from grader.gradebook.table import csv_text, guarded, read_bytes
from grader.records.submission import listed

__all__ = ["Entry", "Gradebook", "entry_of", "read_gradebook", "write_gradebook", "write_grades"]

FORMAT_VERSION = 1
RESULTS_FILE = "gradebook.json"
GRADES_FILE = "grades.csv"


@dataclass(frozen=True)
class Results:
    """What the last batch found, before any marks."""

    format: int
    assignment: str
    title: str
    manual_points: float
    late_policy: LatePolicy
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Gradebook:
    results: Results
    grades: tuple[Grade, ...]
    warnings: tuple[str, ...]


class _Damaged(UsageError):
    """The next batch writes the file afresh, which it must not do to one of a newer format."""


def write_gradebook(
    folder: Path, assignment: Assignment, entries: Iterable[Entry], deadline: Deadline | None
) -> Gradebook:
    spec = assignment.spec
    policy = LatePolicy(
        deadline, spec.policies.late_days_allowed, spec.policies.late_penalty_percent
    )
    results = Results(
        FORMAT_VERSION, spec.name, spec.title, spec.manual_points, policy, tuple(entries)
    )
    previous = None
    with suppress(_Damaged):
        previous = _read_results(folder)
    warnings = []
    if previous and previous.late_policy.deadline and deadline is None:
        warnings.append(
            f"The last run had the due date {previous.late_policy.deadline}, and this one has "
            "none, so nobody is late. Give --due again to keep it."
        )
    unreadable = None
    try:
        warnings += update_marks(folder, results.entries, previous.entries if previous else ())
        sheet = _read_marks(folder, results)
    except UsageError as error:
        sheet, unreadable = None, f"{error} It was left as it is, and no total is given."
        warnings.append(unreadable)
    write_atomically(folder / RESULTS_FILE, TypeAdapter(Results).dump_json(results))
    book = _gradebook(results, sheet, warnings)
    write_grades(folder, book)
    return book


def read_gradebook(folder: Path) -> Gradebook:
    """The last batch's results with the marks as they are now. It writes nothing."""
    results = _read_results(folder)
    return _gradebook(results, _read_marks(folder, results), [])


def write_grades(folder: Path, book: Gradebook) -> None:
    rows = [_columns(grade) for grade in book.grades]
    header = list(rows[0]) if rows else ["student", "score", "max_score", "status"]
    cells = ([guarded(cell) for cell in row.values()] for row in rows)
    write_atomically(folder / GRADES_FILE, csv_text([header, *cells]))


def _read_marks(folder: Path, results: Results) -> MarkSheet:
    return MarkSheet(read_bytes(folder / MARKS_FILE), results.entries)


def _read_results(folder: Path) -> Results:
    path = folder / RESULTS_FILE
    if not path.is_file():
        raise _Damaged(
            f"{folder} has no {RESULTS_FILE}. Give the --out folder of a `grader batch` that has "
            "finished."
        )
    data = path.read_bytes()
    try:
        version = json.loads(data)["format"]
        if version > FORMAT_VERSION:
            raise UsageError(
                f"{path} has format {version}, and this grader reads up to {FORMAT_VERSION}. "
                "Upgrade grader."
            )
        return TypeAdapter(Results).validate_json(data)
    except (ValueError, KeyError, TypeError) as error:
        raise _Damaged(f"{path} is damaged. Run `grader batch` again to write it anew.") from error


def _gradebook(results: Results, sheet: MarkSheet | None, warnings: list[str]) -> Gradebook:
    unknown = Mark(faults=(f"{MARKS_FILE} could not be read.",))
    grades = tuple(
        grade_of(
            entry,
            sheet.mark_of(entry, results.manual_points) if sheet else unknown,
            results.manual_points,
            results.late_policy,
        )
        for entry in results.entries
    )
    if sheet and (orphans := list(filter(sheet.is_marked, sheet.orphans))):
        names = listed(f"{sheet.cell(row, 'student')} (line {row.line})" for row in orphans)
        warnings.append(
            f"{MARKS_FILE} has marks of nobody in this class, kept but not used: {names}."
        )
    warnings += _lateness_warnings(results.late_policy, grades)
    return Gradebook(results, grades, tuple(map(printable, warnings)))


def _lateness_warnings(policy: LatePolicy, grades: tuple[Grade, ...]) -> list[str]:
    unknown = [grade for grade in grades if grade.student.upload and grade.days_late is None]
    if unknown and policy.deadline is not None:
        return [
            f"Days late are unknown for {count_of(len(unknown), 'submission')}: the download has "
            f"no times. Add a `submitted` column to the roster, or days_late to {MARKS_FILE}."
        ]
    if policy.penalty_percent and any(not grade.student.marked_late for grade in unknown):
        return ["The assignment sets a late penalty, but without --due nobody is late."]
    return []


def _columns(grade: Grade) -> dict[str, str]:
    def number(value: float | None) -> str:
        return "" if value is None else format_points(value)

    student = grade.student
    notes = [*grade.holds, *grade.flags, *student.notes]
    if grade.override is not None:
        was = number(grade.entry.score) or grade.entry.status.value
        notes.append(f"Overridden (was {was}): {grade.override_reason}")
    elif grade.entry.provisional and grade.total is not None:
        notes.append("Provisional: " + " ".join(grade.entry.provisional))
    return {
        "student": student.id,
        "name": student.person.name,
        "sid": student.person.sid,
        "email": student.person.email,
        "status": grade.status.value,
        "score": number(grade.score),
        "max_score": number(grade.max_score),
        "manual": number(grade.manual),
        "max_manual": number(grade.max_manual),
        "days_late": number(grade.days_late),
        "late_penalty": number(grade.late_penalty or None),
        "total": number(grade.total),
        "max_total": number(grade.max_total),
        "comment": grade.comment,
        "notes": " ".join(dict.fromkeys(notes)),
    }
