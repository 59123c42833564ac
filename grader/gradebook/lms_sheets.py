"""Where the grades go in a Canvas gradebook and a Moodle worksheet, and what each imports."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import UsageError
from grader.gradebook.people import IDENTITY_COLUMNS, Listed, is_canvas_gradebook, people_in
from grader.gradebook.table import (
    Row,
    Table,
    csv_text,
    guarded_once,
    heading_key,
    known_headings,
    parse_number,
    parse_table,
    read_bytes,
)
from grader.gradebook.worksheet import NO, header_score, read_worksheet

HOW_TO_DOWNLOAD = {
    "canvas": "the CSV from Canvas's Grades > Export",
    "moodle": "the CSV from Moodle's Download grading worksheet",
}
_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")


@dataclass(frozen=True)
class Sheet:
    lms: str
    table: Table
    people: tuple[Listed, ...]
    grade_column: int
    maximum: float | None
    comment_column: int | None = None
    changeable_column: int | None = None

    @property
    def heading(self) -> str:
        return self.table.header.cell(self.grade_column)

    def closed_because(self, row: Row) -> str:
        """Why this student's grade is not to be set, if there is a reason."""
        current = row.cell(self.grade_column).upper()
        if self.lms == "canvas" and current == "EX":
            return "Excused in Canvas."
        if row.cell(self.changeable_column).casefold() in NO:
            return "The grade is locked in Moodle."
        return ""

    def filled(self, grades: Mapping[Row, tuple[str, str]]) -> str:
        """The file to import, given a grade and a comment for some of the rows."""
        rows = {
            row: [
                # Staff wrote the comments, and Moodle would import a guard as a change.
                cell if column == self.comment_column else guarded_once(cell)
                for column, cell in enumerate(row.cells)
            ]
            for row in (self.table.header, *self.table.rows)
        }
        for row, (grade, comment) in grades.items():
            cells = rows[row]
            cells += [""] * (len(self.table.header.cells) - len(cells))
            cells[self.grade_column] = grade
            if comment and self.comment_column is not None:
                cells[self.comment_column] = _as_moodle_text(comment)
        if self.lms == "moodle":
            return csv_text(rows.values())
        # Canvas would take a blank cell, or a stale one of another column, for a change.
        identity = range((self.table.column("section") or 0) + 1)
        columns = [*filter(self.table.header.cell, identity), self.grade_column]
        kept = [self.table.header, _points_row(self.table), *grades]
        return csv_text(
            [rows[row][column] for column in columns]
            for row in kept
            if row is not None and len(rows[row]) > self.grade_column
        )


def read_sheet(lms: str, path: Path, column: str | None, titles: Sequence[str]) -> Sheet:
    """`titles` are what the assignment may be called."""
    score = header_score(known_headings(IDENTITY_COLUMNS))
    table = parse_table(str(path), read_bytes(path), score, f"to be {HOW_TO_DOWNLOAD[lms]}")
    for row in filter(table.overflows, table.rows):
        raise table.error(row, "it has more cells than the header. Download the file again.")
    if is_canvas_gradebook(table) != (lms == "canvas"):
        raise UsageError(f"{path} is not {HOW_TO_DOWNLOAD[lms]}. Check the file and --to.")
    return _canvas(table, column, titles) if lms == "canvas" else _moodle(table, column)


def _canvas(table: Table, wanted: str | None, titles: Sequence[str]) -> Sheet:
    assignments = {
        column: match
        for column, heading in enumerate(table.headings)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(heading))
    }
    if wanted is not None:
        key = heading_key(wanted)
        chosen = [c for c, m in assignments.items() if key in map(heading_key, (m[0], *m.groups()))]
    else:
        keys = set(map(heading_key, titles))
        chosen = [c for c, m in assignments.items() if heading_key(m["title"]) in keys] or [
            column
            for column, match in assignments.items()
            if len(assignments) == 1 or keys & set(map(heading_key, match["title"].split()))
        ]
    if len(chosen) != 1:
        if not assignments:
            raise UsageError(
                f"{table.name} has no assignment's column. Publish the assignment in Canvas, and "
                "export the gradebook again."
            )
        choices = "\n".join(f"  {match[0]}" for match in assignments.values())
        raise UsageError(f"Say with --column which of these columns gets the grades:\n{choices}")
    points = _points_row(table)
    maximum = _maximum(table, points, chosen[0]) if points else None
    return Sheet("canvas", table, tuple(people_in(table)), chosen[0], maximum)


def _points_row(table: Table) -> Row | None:
    """In another language too, it is the early row that has a label and no id."""
    id_column = table.column("id") or 1
    labelled = (row for row in table.rows[:3] if any(map(row.cell, range(id_column))))
    return next((row for row in labelled if not row.cell(id_column)), None)


def _moodle(table: Table, wanted: str | None) -> Sheet:
    worksheet = read_worksheet(table, surely=True)
    assert worksheet is not None
    column = table.column(heading_key(wanted)) if wanted else worksheet.grade
    if column is None:
        raise UsageError(
            f'{table.name} has no column "{wanted or "Grade"}". It should be '
            f"{HOW_TO_DOWNLOAD['moodle']}. If that is in another language, name the grade's "
            "column with --column."
        )
    if table.column("scale") is not None:
        raise UsageError(
            "This Moodle assignment is graded on a scale. Set its grade type to Point."
        )
    people = tuple(people_in(table, worksheet))
    maximum_column = table.column("maximumgrade") or column + 1
    maxima = {_maximum(table, each.row, maximum_column) for each in people}
    if len(maxima) > 1:
        heading = table.header.cell(maximum_column)
        raise UsageError(f'The rows of {table.name} differ in "{heading}". Download it again.')
    maximum = maxima.pop() if maxima else None
    return Sheet("moodle", table, people, column, maximum, worksheet.comment, worksheet.changeable)


def _maximum(table: Table, row: Row, column: int) -> float:
    text = row.cell(column)
    # In `1,000.00` the last separator is the decimal one. `1,000` could be either.
    maximum = parse_number(re.sub(r"(?<=\d)[,.'\s](?=\d{3}[,.]\d\d$)", "", text))
    if maximum is None or re.fullmatch(r"\d[,.]\d{3}", text):
        raise table.error(
            row,
            f'the maximum "{text}" under "{table.header.cell(column)}" cannot be read, so the '
            "grades cannot be checked against it. Write it as a plain number, such as 100, or "
            "download the file again.",
        )
    return maximum


def _as_moodle_text(comment: str) -> str:
    """Moodle stores a comment as HTML, and would drop the end of `#include <stdio.h>`."""
    return re.sub(r"<(?=[A-Za-z/!?])|&(?=#?\w+;)", lambda sign: html.escape(sign[0]), comment)
