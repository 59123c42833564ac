"""The marks of a whole class, from every place where staff give them, and grades.csv's rows."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.rubric_spec import RubricSpec
from grader.basics.text import count_of, format_points
from grader.errors import UsageError
from grader.gradebook.entry import Entry
from grader.gradebook.grade import Grade, grade_of
from grader.gradebook.lateness import LatePolicy
from grader.gradebook.marks import MARKS_FILE, MarkSheet
from grader.gradebook.marks_file import HISTORY_FOLDER, new_sheet
from grader.gradebook.marks_log import LOG_FOLDER, MarksLog
from grader.gradebook.marks_logged import combined, logged_mark
from grader.gradebook.marks_records import Mark, notice_key
from grader.gradebook.marks_rubric import Rubric
from grader.gradebook.marks_unused import (
    GRADES_FILE,
    UNUSED_FILE,
    GradesFile,
    UnusedMark,
    marks_of_deleted_sheet,
    read_unused,
)
from grader.gradebook.table import csv_text, guarded, read_bytes
from grader.records.submission import listed

SHEET_GONE = f"{MARKS_FILE} was gone, and is started afresh."
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")


class ClassMarks:
    """Reads marks.csv and the unused marks once, and then gives any student's grade."""

    def __init__(
        self,
        folder: Path,
        entries: Sequence[Entry],
        manual_points: float,
        rubric: RubricSpec,
        policy: LatePolicy,
        log: MarksLog,
    ) -> None:
        self.entries = {entry.student.id: entry for entry in entries}
        self.log = log
        self.rubric = Rubric(rubric, manual_points, log)
        self._folder = folder
        self.policy = policy
        # Why no total can be given.
        self.unreadable = ""
        # The contents of marks.csv, if staff have typed into it.
        self.marked_sheet = b""
        self._sheet: MarkSheet | None = None
        self._unused: dict[str, list[UnusedMark]] = {}
        self._grades_edited = False
        self._perhaps_typed: list[str] = []
        try:
            self._read_tables(entries)
        except UsageError as error:
            self._sheet, self.unreadable = None, str(error)

    def _read_tables(self, entries: Sequence[Entry]) -> None:
        path = self._folder / MARKS_FILE
        # Until it is known to hold none, a file is taken to hold marks.
        self.marked_sheet = read_bytes(path) if path.exists() else new_sheet(entries)
        self._sheet = sheet = MarkSheet(self.marked_sheet, entries)
        if not sheet.unread and not any(map(sheet.is_marked, sheet.table.rows)):
            self.marked_sheet = b""
        unused = [*read_unused(self._folder), *marks_of_deleted_sheet(self._folder, entries)]
        grades_file = GradesFile(self._folder)
        self._grades_edited = grades_file.edited
        if not grades_file.is_ours:
            unexpected = grades_file.unexpected(grades_text(map(self.grade, entries)))
            if grades_file.edited:
                unused += unexpected
            else:
                self._perhaps_typed = list(dict.fromkeys(each.student for each in unexpected))
        for each in dict.fromkeys(unused):
            self._unused.setdefault(each.student, []).append(each)

    def with_log(self, log: MarksLog) -> "ClassMarks":
        marks = copy.copy(self)
        marks.log, marks.rubric = log, Rubric(self.rubric.spec, self.rubric.manual_points, log)
        return marks

    def typed_mark(self, entry: Entry) -> Mark:
        """What marks.csv alone says."""
        if self._sheet is None:
            return Mark(faults=(f"{MARKS_FILE} could not be read.",))
        return self._sheet.mark_of(entry, self.rubric.manual_points)

    def grade(self, entry: Entry) -> Grade:
        mark = self._mark(entry)
        unused = self.unanswered(entry)
        faults = [each.notice for each in unused if each.column != "comment"]
        if self.log.damaged:
            faults.append(f"A file of {LOG_FOLDER}/ could not be read.")
        flags = [each.notice for each in unused if each.column == "comment"]
        return self._grade(
            entry, replace(mark, faults=(*mark.faults, *faults), flags=(*mark.flags, *flags))
        )

    def unanswered(self, entry: Entry) -> list[UnusedMark]:
        """The student's unused marks that still wait for a person."""
        if not (unused := self._unused.get(entry.student.id)):
            return []
        mark, typed = self._mark(entry), self.typed_mark(entry)
        cells = _columns(self._grade(entry, mark))
        return [
            each
            for each in unused
            if not each.is_answered(typed, cells) and notice_key(each.notice) not in mark.dismissed
        ]

    def answered(self) -> frozenset[UnusedMark]:
        return frozenset(
            each
            for id, unused in self._unused.items()
            if id in self.entries
            for each in set(unused).difference(self.unanswered(self.entries[id]))
        )

    def warnings(self) -> Iterator[str]:
        if self._sheet is None:
            yield f"{self.unreadable} It was left as it is, and no total is given."
        else:
            yield from self._sheet.warnings
        if not (self._folder / MARKS_FILE).exists():
            yield SHEET_GONE
        yield from self.rubric.warnings
        if self.log.damaged:
            yield (
                f"{LOG_FOLDER}/ has files that cannot be read, so no total is given: "
                f"{listed(self.log.damaged)}. Copy them again or, to give up their marks, "
                "delete them."
            )
        strangers = (id for id in self.log.students if id not in self.entries)
        if gone := [id for id in strangers if any(self.log.values_of(id))]:
            yield (
                f"{LOG_FOLDER}/ has marks of nobody in this class, kept but not used: "
                f"{listed(gone)}."
            )
        answered = self.answered()
        if waiting := [m for unused in self._unused.values() for m in unused if m not in answered]:
            yield (
                f"{count_of(len(waiting), 'mark')} that staff typed in "
                f"{listed(dict.fromkeys(each.found_in for each in waiting))} cannot be used. "
                f"{UNUSED_FILE} lists them, and those students' totals wait. Enter them in "
                f"`grader mark` or {MARKS_FILE}, or delete {UNUSED_FILE}."
            )
        elif self._grades_edited:
            yield (
                f"{GRADES_FILE} was edited, but is only ever written. A copy is kept in "
                f"{HISTORY_FOLDER}/grades/. Enter marks in `grader mark` or {MARKS_FILE}."
            )
        if self._perhaps_typed:
            yield (
                f"The {GRADES_FILE} that was there had other marks for "
                f"{listed(self._perhaps_typed)}. If you typed them, enter them in `grader mark` or "
                f"{MARKS_FILE}. A copy is kept in {HISTORY_FOLDER}/grades/."
            )
        beside = (path for path in self._folder.glob("[Mm]arks*") if path.suffix in _TABLE_SUFFIXES)
        ours = (MARKS_FILE, UNUSED_FILE)
        if others := sorted(path.name for path in beside if path.name.lower() not in ours):
            yield (
                f"Only {MARKS_FILE} is read, and not {listed(others)}. Save your marks as "
                f"{MARKS_FILE}, and move the rest out of {self._folder}."
            )

    def _mark(self, entry: Entry) -> Mark:
        logged = logged_mark(entry, self.log, self.rubric, self.entries)
        return combined(logged, self.typed_mark(entry))

    def _grade(self, entry: Entry, mark: Mark) -> Grade:
        return grade_of(entry, mark, self.rubric.manual_points, self.policy)


def grades_text(grades: Iterable[Grade]) -> str:
    rows = [_columns(grade) for grade in grades]
    header = list(rows[0]) if rows else ["student", "score", "max_score", "status"]
    return csv_text([header, *([guarded(cell) for cell in row.values()] for row in rows)])


def _columns(grade: Grade) -> dict[str, str]:
    def number(value: float | None) -> str:
        return "" if value is None else format_points(value)

    student = grade.student
    notes = [*grade.holds, *grade.flags, *student.notes]
    notes += filter(None, [grade.set_aside, "Excused." if student.excused else ""])
    if grade.override is not None:
        was = number(grade.entry.score) or grade.entry.status.value
        notes.append(f"Overridden (was {was}): {grade.override_reason}")
    elif grade.entry.provisional and grade.total is not None:
        notes.append("Provisional: " + " ".join(grade.entry.provisional))
    notes += (
        f'{"Waived" if ruling.waived else "Ruled as failed"}: "{ruling.case}". {ruling.reason}'
        for ruling in grade.rulings
    )
    notes += (f"Adjusted by {each.points:+g}: {each.reason}" for each in grade.adjustments)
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
        "adjust": number(grade.adjustment or None),
    }
