"""The gradebook of a batch folder: gradebook.json, the marks and, from the two, grades.csv."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from grader.assignment.model import Assignment
from grader.assignment.rubric_spec import RubricSpec
from grader.basics.storage import write_atomically
from grader.basics.text import printable
from grader.errors import UsageError
from grader.gradebook.entry import Entry, entry_of
from grader.gradebook.grade import Grade
from grader.gradebook.late_warnings import late_warnings
from grader.gradebook.lateness import Deadline, LatePolicy
from grader.gradebook.marks import MARKS_FILE
from grader.gradebook.marks_class import SHEET_GONE, ClassMarks, grades_text
from grader.gradebook.marks_file import keep_copy, new_ids, update_marks
from grader.gradebook.marks_log import MarksLog, new_change
from grader.gradebook.marks_logged import moves_to_new_ids
from grader.gradebook.marks_unused import (
    GRADES_FILE,
    GradesFile,
    UnusedMark,
    marks_of_deleted_sheet,
    read_unused,
    write_unused,
)
from grader.gradebook.term import with_balances

__all__ = ["GRADES_FILE", "Entry", "Gradebook", "entry_of", "read_gradebook", "write_gradebook"]

FORMAT_VERSION = 1
RESULTS_FILE = "gradebook.json"


@dataclass(frozen=True)
class BatchResults:
    """What the last batch found, before any marks."""

    format: int
    assignment: str
    title: str
    manual_points: float
    late_policy: LatePolicy
    entries: tuple[Entry, ...]
    rubric: RubricSpec = field(default_factory=RubricSpec)


@dataclass(frozen=True)
class Gradebook:
    results: BatchResults
    grades: tuple[Grade, ...]
    warnings: tuple[str, ...]
    # For `write_grades` to keep: marks.csv as it was read, if it holds marks, and the unused
    # marks that have been answered since they were found.
    marked_sheet: bytes = field(default=b"", compare=False, repr=False)
    answered: frozenset[UnusedMark] = field(default=frozenset(), compare=False, repr=False)


class _Damaged(UsageError):
    """The next batch writes the file afresh, which it must not do to one of a newer format."""


def write_gradebook(
    folder: Path, assignment: Assignment, entries: Iterable[Entry], deadline: Deadline | None
) -> Gradebook:
    spec = assignment.spec
    policy = LatePolicy(
        deadline, spec.policies.late_days_allowed, spec.policies.late_penalty_percent
    )
    results = BatchResults(
        FORMAT_VERSION,
        spec.name,
        spec.title,
        spec.manual_points,
        policy,
        tuple(entries),
        spec.rubric,
    )
    previous = None
    with suppress(_Damaged):
        previous = _read_results(folder)
    before = previous.entries if previous else ()
    warnings = []
    if previous and previous.late_policy.deadline and deadline is None:
        warnings.append(
            f"The last run had the due date {previous.late_policy.deadline}, and this one has "
            "none, so nobody is late. Give --due again to keep it."
        )
    if previous and not (folder / MARKS_FILE).exists():
        warnings.append(SHEET_GONE)
    log = MarksLog(folder)
    if moves := moves_to_new_ids(log, new_ids(results.entries, before)):
        log.append(new_change("grader", "Moved the marks to the student's new id", moves))
    # A file that cannot be read is reported by ClassMarks, which meets the same error.
    with suppress(UsageError):
        _note_deleted_sheet(folder, results)
        warnings += update_marks(folder, results.entries, before)
    write_atomically(folder / RESULTS_FILE, TypeAdapter(BatchResults).dump_json(results))
    book = gradebook_of(results, _class_marks(folder, results, log), warnings)
    write_grades(folder, book)
    return book


def read_gradebook(folder: Path, *, alone: bool = False) -> Gradebook:
    """The last batch's results with the marks as they are now. It writes nothing.

    `alone` leaves out the late days that a term's earlier assignments have used.
    """
    results = _read_results(folder)
    marks = _class_marks(folder, results, MarksLog(folder), alone=alone)
    if marks.unreadable:
        raise UsageError(marks.unreadable)
    return gradebook_of(results, marks)


def read_class_marks(folder: Path, log: MarksLog) -> tuple[BatchResults, ClassMarks]:
    results = _read_results(folder)
    return results, _class_marks(folder, results, log)


def gradebook_of(
    results: BatchResults, marks: ClassMarks, warnings: Iterable[str] = ()
) -> Gradebook:
    grades = tuple(map(marks.grade, results.entries))
    said = (*warnings, *marks.warnings(), *late_warnings(marks.policy, grades))
    return Gradebook(
        results, grades, tuple(map(printable, said)), marks.marked_sheet, marks.answered()
    )


def write_grades(folder: Path, book: Gradebook) -> None:
    """Writes grades.csv, after making safe whatever staff have typed, there or in marks.csv."""
    if book.marked_sheet:
        keep_copy(folder, book.marked_sheet)
    text, file = grades_text(book.grades), GradesFile(folder)
    with suppress(UsageError):
        if not (folder / MARKS_FILE).exists():
            _note_deleted_sheet(folder, book.results)
            update_marks(folder, book.results.entries, ())
        listed = read_unused(folder)
        unused = [each for each in (*listed, *file.typed(text)) if each not in book.answered]
        if unused != listed:
            write_unused(folder, unused)
    file.write(text)


def _note_deleted_sheet(folder: Path, results: BatchResults) -> None:
    if lost := marks_of_deleted_sheet(folder, results.entries):
        write_unused(folder, [*read_unused(folder), *lost])


def _class_marks(
    folder: Path, results: BatchResults, log: MarksLog, *, alone: bool = False
) -> ClassMarks:
    policy = results.late_policy
    if not alone:
        term_folder = folder.resolve().parent
        policy = with_balances(policy, lambda n: read_gradebook(term_folder / n, alone=True).grades)
    return ClassMarks(folder, results.entries, results.manual_points, results.rubric, policy, log)


def _read_results(folder: Path) -> BatchResults:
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
        return TypeAdapter(BatchResults).validate_json(data)
    except (ValueError, KeyError, TypeError) as error:
        raise _Damaged(f"{path} is damaged. Run `grader batch` again to write it anew.") from error
