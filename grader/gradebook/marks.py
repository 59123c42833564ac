"""Reading marks.csv, the instructor's own work: manual points, comments and overrides."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.basics.storage import digest
from grader.basics.text import format_points
from grader.gradebook.entry import Entry
from grader.gradebook.matching import id_key
from grader.gradebook.roster import MAX_DAYS
from grader.gradebook.table import Row, Table, is_blank, known_headings, parse_number, parse_table

MARKS_FILE = "marks.csv"
# In the order of a new file. `version` is last, so that a stray comma pushes it out of the table.
COLUMNS = {
    "student": ("student",),
    "name": ("name",),
    "manual": ("manual", "manualpoints"),
    "comment": ("comment", "comments"),
    "override": ("override",),
    "reason": ("reason", "overridereason"),
    "days_late": ("dayslate",),
    "version": ("version",),
}
_ENTERED = ("manual", "comment", "override", "reason", "days_late")
_VERSION = re.compile(r"v[0-9a-f]{6}-[0-9a-f]{8}")


@dataclass(frozen=True)
class Mark:
    manual: float | None = None
    comment: str = ""
    override: float | None = None
    reason: str = ""
    days_late: int | None = None
    # The submission is not the one that was marked.
    outdated: bool = False
    # What is wrong in the student's row.
    faults: tuple[str, ...] = ()


def version_of(student_id: str, submission_digest: str) -> str:
    """Names the student too, since a spreadsheet can turn an id into a number or a date."""
    return f"v{digest(student_id)[:6]}-{digest(submission_digest)[:8]}"


class MarkSheet:
    """The rows of marks.csv, each with the student that it is about."""

    def __init__(self, data: bytes, entries: Sequence[Entry]):
        expected = "its header row, with the columns student and manual"
        self.table: Table = parse_table(MARKS_FILE, data, known_headings(COLUMNS), expected)
        self.columns = {field: self.table.column(*names) for field, names in COLUMNS.items()}
        lacks_marks = self.columns["manual"] is None and self.columns["override"] is None
        if self.columns["student"] is None or lacks_marks:
            raise self.table.error(self.table.header, f"it needs {expected}.")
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
        return any(self.cell(row, field) for field in _ENTERED)

    def mark_of(self, entry: Entry, manual_points: float) -> Mark:
        rows = [row for row in self.rows_of.get(entry.student.id, ()) if self.is_marked(row)]
        marks = {self._mark(row, entry, manual_points) for row in rows}
        if len(marks) > 1:
            lines = " and ".join(str(row.line) for row in rows)
            return Mark(faults=(f"{MARKS_FILE}, lines {lines}: they disagree. Keep one.",))
        return marks.pop() if marks else Mark()

    def _mark(self, row: Row, entry: Entry, manual_points: float) -> Mark:
        place = f"{MARKS_FILE}, line {row.line}"
        if self.table.overflows(row):
            advice = f'Put quotes around a cell with "{self.table.delimiter}".'
            return Mark(faults=(f"{place}: it has more cells than the header. {advice}",))
        faults = []

        def number(field: str, out_of: float, most: float) -> float | None:
            text = self.cell(row, field)
            if is_blank(text):
                return None
            value = _points(text, out_of)
            whole = field == "days_late"
            if value is None or not 0 <= value <= most or (whole and value != int(value)):
                kind = "a whole number" if whole else "a number"
                faults.append(
                    f'{place}: {field} "{text}" must be {kind} from 0 to {format_points(most)}.'
                )
                return None
            return value

        days = number("days_late", 0, MAX_DAYS)
        mark = Mark(
            manual=number("manual", manual_points, manual_points),
            comment=self.cell(row, "comment"),
            override=number("override", entry.max_score, entry.max_score + entry.extra_credit),
            reason=self.cell(row, "reason"),
            days_late=None if days is None else int(days),
        )
        if mark.override is not None and is_blank(mark.reason):
            # This also catches manual points typed into the wrong column.
            faults.append(f"{place}: the override needs a reason before it counts.")
            mark = replace(mark, override=None)
        version = self.cell(row, "version").lower()
        current = version_of(entry.student.id, entry.submission_digest)
        outdated = not is_blank(version) and version[-8:] != current[-8:]
        return replace(mark, outdated=outdated, faults=tuple(faults))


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
