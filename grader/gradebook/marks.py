"""Reading marks.csv, which staff type into: manual points, comments, overrides and adjustments."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from grader.basics.storage import digest
from grader.basics.text import closest_word, format_points
from grader.errors import UsageError
from grader.gradebook.entry import Entry
from grader.gradebook.lateness import MAX_DAYS
from grader.gradebook.marks_records import Adjustment, Mark
from grader.gradebook.matching import id_key
from grader.gradebook.table import (
    Row,
    Table,
    heading_key,
    is_blank,
    known_headings,
    parse_number,
    parse_table,
)
from grader.gradebook.workbook import is_workbook
from grader.records.submission import listed

MARKS_FILE = "marks.csv"
# In the order of a new file. `adjust` is last, so that no column of an older file moves.
COLUMNS = {
    "student": ("student",),
    "name": ("name",),
    "manual": ("manual", "manualpoints"),
    "comment": ("comment", "comments"),
    "override": ("override",),
    "reason": ("reason", "overridereason"),
    "days_late": ("dayslate",),
    "version": ("version",),
    "adjust": ("adjust", "adjustment"),
}
ENTERED = ("manual", "comment", "override", "reason", "days_late", "adjust")
# Words in another heading which suggest that it stands for one of ours.
_HINTS = {
    "manual": ("manual", "mark", "point", "score", "grade"),
    "override": ("overr", "score"),
    "days_late": ("late", "days"),
    "adjust": ("adjust", "bonus"),
}
_VERSION = re.compile(r"v[0-9a-f]{6}-[0-9a-f]{8}")


def version_of(student_id: str, submission_digest: str) -> str:
    """Names the student too, since a spreadsheet can turn an id into a number or a date."""
    return f"v{digest(student_id)[:6]}-{digest(submission_digest)[:8]}"


class MarkSheet:
    """The rows of marks.csv, each with the student that it is about."""

    def __init__(self, data: bytes, entries: Sequence[Entry]):
        if is_workbook(data):
            raise UsageError(f"{MARKS_FILE} is a workbook. In the spreadsheet, save it as CSV.")
        expected = "its header row, with the columns student and manual"
        self.table: Table = parse_table(MARKS_FILE, data, known_headings(COLUMNS), expected)
        self.columns = {field: self.table.column(*names) for field, names in COLUMNS.items()}
        lacks_marks = self.columns["manual"] is None and self.columns["override"] is None
        if self.columns["student"] is None or lacks_marks:
            raise self.table.error(self.table.header, f"it needs {expected}.")
        known = known_headings(COLUMNS)
        width = max(len(row.cells) for row in (self.table.header, *self.table.rows))
        # Columns that staff have added or reworded, and typed into.
        self.unread = [
            column
            for column in range(width)
            if not known([self.table.header.cell(column)])
            and any(row.cell(column) for row in self.table.rows if not self.table.overflows(row))
        ]
        self._stand_ins = {c: field for c in self.unread if (field := self._stands_for(c))}
        self.rows_of: dict[str, list[Row]] = {}
        # Of students who are no longer in the class. They are kept, and not used.
        self.orphans: list[Row] = []
        ids = {entry.student.id for entry in entries}
        by_version = {version_of(each, "")[:7]: each for each in ids}
        alike = Counter(map(id_key, ids))
        by_key = {id_key(each): each for each in ids if alike[id_key(each)] == 1}
        for row in self.table.rows:
            written = self.cell(row, "student")
            stamped = by_version.get(self.cell(row, "version").lower()[:7])
            if stamped and id_key(stamped) == id_key(written):
                owner: str | None = stamped
            elif written in ids:
                owner = written
            elif stamped or not _VERSION.fullmatch(self.cell(row, "version")):
                owner = by_key.get(id_key(written)) or (stamped if _mangled(written) else None)
            else:
                owner = None
            if owner is None:
                self.orphans.append(row)
            else:
                self.rows_of.setdefault(owner, []).append(row)

    def cell(self, row: Row, field: str) -> str:
        return row.cell(self.columns[field])

    def is_marked(self, row: Row) -> bool:
        return any(self.cell(row, field) for field in ENTERED) or any(
            row.cell(column) for column in self._stand_ins
        )

    @property
    def warnings(self) -> list[str]:
        warnings = list(self.table.notes)
        if self.unread:
            warnings.append(
                f"{MARKS_FILE}: what is typed under {listed(map(self._heading, self.unread))} is "
                f"kept, and not used. The headings that count are {listed(ENTERED)}."
            )
        if orphans := list(filter(self.is_marked, self.orphans)):
            names = listed(f"{self.cell(row, 'student')} (line {row.line})" for row in orphans)
            warnings.append(
                f"{MARKS_FILE} has marks of nobody in this class, kept but not used: {names}."
            )
        return warnings

    def mark_of(self, entry: Entry, manual_points: float) -> Mark:
        rows = [row for row in self.rows_of.get(entry.student.id, ()) if self.is_marked(row)]
        marks = {self._mark(row, entry, manual_points) for row in rows}
        if len(marks) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            return Mark(faults=(f"{MARKS_FILE}, lines {lines}: they disagree. Keep one.",))
        return marks.pop() if marks else Mark()

    def _heading(self, column: int) -> str:
        heading = self.table.header.cell(column)
        return f'"{heading}"' if heading else f"the empty heading of column {column + 1}"

    def _stands_for(self, column: int) -> str | None:
        """The absent column of ours that this one may be, under another heading."""
        absent = [field for field in _HINTS if self.columns[field] is None]
        key = heading_key(self.table.header.cell(column))
        hinted = (field for field in absent if any(hint in key for hint in _HINTS[field]))
        if field := next(hinted, None) or closest_word(key, absent):
            return field
        # In any language, a heading is reworded if it stands where ours did.
        order = list(COLUMNS)
        for field in absent:
            place = order.index(field)
            neighbours = [self.columns[each] for each in order[place - 1 : place + 2 : 2]]
            if neighbours == [column - 1, column + 1]:
                return field
        return None

    def _mark(self, row: Row, entry: Entry, manual_points: float) -> Mark:
        place = f"{MARKS_FILE}, line {row.line}"
        if self.table.overflows(row) or _VERSION.fullmatch(self.cell(row, "adjust")):
            advice = f'Put quotes around a cell with "{self.table.delimiter}".'
            return Mark(faults=(f"{place}: it has more cells than the header. {advice}",))
        faults = [
            f'"{row.cell(column)}" under {self._heading(column)} is not read. Head that column '
            f'"{field}", or add a column "{field}" if it is something else.'
            for column, field in self._stand_ins.items()
            if not is_blank(row.cell(column))
        ]

        def number(field: str, out_of: float, least: float, most: float) -> float | None:
            try:
                return parse_mark(field, self.cell(row, field), out_of, least, most)
            except ValueError as error:
                faults.append(str(error))
                return None

        most = entry.max_score + entry.extra_credit
        manual = number("manual", manual_points, 0, manual_points)
        override = number("override", entry.max_score, 0, most)
        adjust = number("adjust", 0, -most - manual_points, most + manual_points)
        days = number("days_late", 0, 0, MAX_DAYS)
        reason = self.cell(row, "reason")
        flags = []
        if is_blank(reason) and (override is not None or adjust):
            # This also catches manual points typed into the wrong column.
            what = "adjustment" if override is None else "override"
            faults.append(f"the {what} needs a reason before it counts.")
            override = adjust = None
        elif not is_blank(reason) and not faults and (override, adjust, days) == (None,) * 3:
            flags.append("the reason is not used, as there is no override or adjustment.")
        if override and entry.score and override < entry.score / 2:
            # A spreadsheet saves +2 as 2.
            flags.append(
                f"the override lowers {format_points(entry.score)} to {format_points(override)}. "
                "If it was meant to be added, move it to the adjust column."
            )
        version = self.cell(row, "version").lower()
        current = version_of(entry.student.id, entry.submission_digest)
        changed = not is_blank(version) and version[-8:] != current[-8:]
        return Mark(
            manual=manual,
            comment=self.cell(row, "comment"),
            override=override,
            reason=reason,
            adjustments=(Adjustment(MARKS_FILE, adjust, reason, MARKS_FILE),) if adjust else (),
            days_late=None if days is None else int(days),
            outdated=changed and (manual, override, adjust, days) != (None,) * 4,
            faults=tuple(f"{place}: {fault}" for fault in faults),
            flags=tuple(f"{place}: {flag}" for flag in flags),
        )


def parse_mark(field: str, text: str, out_of: float, least: float, most: float) -> float | None:
    """A number that staff typed, or None for a blank. A ValueError says what is wrong with it."""
    if is_blank(text):
        return None
    value = _points(text, out_of)
    if field == "override" and re.match(r"\W*[-+−–]", unicodedata.normalize("NFKC", text)):
        raise ValueError(
            f'override "{text}" has a sign, but an override replaces the score. '
            "To add or take points, use adjust."
        )
    whole = field == "days_late"
    if value is None or not least <= value <= most or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        raise ValueError(
            f'{field} "{text}" must be {kind} from {format_points(least)} to {format_points(most)}.'
        )
    return value


def _points(text: str, out_of: float) -> float | None:
    """`8`, `7,5`, `8 pts` or `8/10`."""
    value, slash, whole = re.sub(r"(?i)\s*(points?|pts?)$", "", text).partition("/")
    if slash and parse_number(whole) != out_of:
        return None
    return parse_number(value)


def _mangled(written: str) -> bool:
    """Whether this could be what a spreadsheet, or a poor encoding, made of an id."""
    return (
        not written or not written.isascii() or re.search(r"[\d?#]|TRUE|FALSE", written) is not None
    )
