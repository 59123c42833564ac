"""marks-unused.csv: what staff typed where it does not count, kept until a person has seen it.

That is a cell of grades.csv, which every run writes anew, or a mark of a marks.csv that is gone.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.basics.storage import write_atomically
from grader.basics.text import printable
from grader.errors import UsageError
from grader.gradebook.entry import Entry
from grader.gradebook.marks import ENTERED, MARKS_FILE, MarkSheet
from grader.gradebook.marks_file import HISTORY_FOLDER, keep_copy, last_copy
from grader.gradebook.marks_records import Mark
from grader.gradebook.matching import id_key
from grader.gradebook.table import (
    csv_text,
    guarded,
    heading_key,
    known_headings,
    parse_number,
    parse_table,
    read_bytes,
)

UNUSED_FILE = "marks-unused.csv"
GRADES_FILE = "grades.csv"
# The last texts of grades.csv that we wrote. There are two, as a run can die between the writes.
_WRITTEN = Path(".state", "grades-written.json")
# Those of grades.csv that could be typed into as a mark.
_MARK_COLUMNS = (*ENTERED, "score", "late_penalty", "total")


class UnusedMark(NamedTuple):
    student: str
    column: str
    typed: str
    found_in: str

    @property
    def notice(self) -> str:
        return printable(
            f'{self.column} "{self.typed}" was typed in {self.found_in}, and does not count. Enter '
            f"it in `grader mark` or {MARKS_FILE}, or delete its row from {UNUSED_FILE}."
        )

    def is_answered(self, typed: Mark, cells: Mapping[str, str]) -> bool:
        """Whether the grade now says the same, or a new marks.csv has that cell filled again.

        `cells` is the student's row of grades.csv, as it would be without this.
        """
        if _same(self.typed, cells.get("score" if self.column == "override" else self.column, "")):
            return True
        again = getattr(typed, "adjustments" if self.column == "adjust" else self.column, None)
        return self.found_in != GRADES_FILE and again not in (None, "", ())


def read_unused(folder: Path) -> list[UnusedMark]:
    path = folder / UNUSED_FILE
    if not path.exists() or not (data := read_bytes(path)).strip():
        return []
    fields = {field: (heading_key(field),) for field in UnusedMark._fields}
    table = parse_table(UNUSED_FILE, data, known_headings(fields), "its header row, or to go")
    columns = [table.column(*spellings) for spellings in fields.values()]
    return [UnusedMark(*map(row.cell, columns)) for row in table.rows]


def write_unused(folder: Path, unused: Iterable[UnusedMark]) -> None:
    rows = [list(map(guarded, each)) for each in dict.fromkeys(unused)]
    if rows:
        text = csv_text([UnusedMark._fields, *rows])
        write_atomically(folder / UNUSED_FILE, text.encode("utf-8-sig", "replace"), durable=True)
    else:
        (folder / UNUSED_FILE).unlink(missing_ok=True)


def marks_of_deleted_sheet(folder: Path, entries: Sequence[Entry]) -> list[UnusedMark]:
    if (folder / MARKS_FILE).exists() or (copy := last_copy(folder)) is None:
        return []
    found_in = f"a {MARKS_FILE} that was deleted (its last copy is {HISTORY_FOLDER}/{copy.name})"
    with suppress(UsageError):
        sheet = MarkSheet(read_bytes(copy), entries)
        return [
            UnusedMark(student, field, sheet.cell(row, field), found_in)
            for student, rows in sheet.rows_of.items()
            for row in rows
            for field in ENTERED
            if field != "reason" and sheet.cell(row, field)
        ]
    return []


class GradesFile:
    """grades.csv, and whether someone has saved it since we wrote it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        path = folder / GRADES_FILE
        self._data = read_bytes(path) if path.is_file() else b""
        self._written: list[str] = []
        with suppress(OSError, ValueError, TypeError):
            self._written = list(map(str, json.loads((folder / _WRITTEN).read_bytes())))
        self.is_ours = self._data.decode("utf-8", "replace") in ("", *self._written)
        # Without a record of what we wrote, as in an older folder, that cannot be told.
        self.edited = bool(self._written) and not self.is_ours

    def typed(self, ours: str) -> list[UnusedMark]:
        """The marks that someone is known to have typed into it."""
        return self.unexpected(ours) if self.edited else []

    def unexpected(self, ours: str) -> list[UnusedMark]:
        """The marks in it that are neither what we wrote nor what we would write now."""
        with suppress(UsageError):
            known = {cell for text in (*self._written, ours) for cell in _cells(text.encode())}
            ids = {id_key(student): student for student, _, _ in known}
            exact = set(ids.values())
            meant: dict[tuple[str, str], set[str]] = {}
            for student, column, text in known:
                meant.setdefault((student, column), set()).add(text)
            return [
                UnusedMark(id, column, text, GRADES_FILE)
                for student, column, text in _cells(self._data)
                if text
                and (id := student if student in exact else ids.get(id_key(student), student))
                and not any(_same(text, each) for each in meant.get((id, column), ()))
            ]
        return []

    def write(self, text: str) -> None:
        """What was there is first copied to the history, unless it is known to be ours."""
        content = text.encode("utf-8", "replace")
        if not self.is_ours and self._data != content:
            keep_copy(self._folder, self._data, "grades")
        before = [self._data.decode("utf-8", "replace")] if self.is_ours else self._written[-1:]
        write_atomically(self._folder / _WRITTEN, json.dumps([*before, content.decode()]))
        write_atomically(self._folder / GRADES_FILE, content)
        write_atomically(self._folder / _WRITTEN, json.dumps([content.decode()]))


def _cells(data: bytes) -> Iterator[tuple[str, str, str]]:
    """The student, the column and the text of each cell that could be meant as a mark."""
    fields = {field: (heading_key(field),) for field in ("student", *_MARK_COLUMNS)}
    table = parse_table(GRADES_FILE, data, known_headings(fields), "a header row")
    student, *columns = (table.column(*spellings) for spellings in fields.values())
    for row in table.rows:
        for field, column in zip(_MARK_COLUMNS, columns, strict=True):
            yield row.cell(student), field, row.cell(column)


def _same(one: str, other: str) -> bool:
    """A spreadsheet may have saved 7.5 as 7,50."""
    number = parse_number(one)
    return one == other or (number is not None and number == parse_number(other))
