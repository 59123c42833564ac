"""Starting marks.csv and keeping its rows in step with the class, without ever losing a mark."""

import stat
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from grader.basics.storage import digest, write_atomically
from grader.gradebook.entry import Entry
from grader.gradebook.marks import COLUMNS, MARKS_FILE, MarkSheet, version_of
from grader.gradebook.matching import id_key
from grader.gradebook.table import Row, Table, csv_text, guarded, guarded_once, is_blank, read_bytes

HISTORY_FOLDER = "marks-history"


def update_marks(folder: Path, entries: Sequence[Entry], previous: Sequence[Entry]) -> list[str]:
    """Adds rows and refreshes versions, and returns warnings.

    A file that cannot be understood raises UsageError and is left as it is.
    """
    path = (folder / MARKS_FILE).resolve()
    if not path.exists():
        write_atomically(path, new_sheet(entries))
        return []
    data = read_bytes(path)
    sheet = MarkSheet(data, entries)
    content = _updated(sheet, entries, previous)
    if content is None:
        return []
    keep_copy(folder, data)
    mode = stat.S_IMODE(path.stat().st_mode)
    draft = path.with_name(f".{path.name}.new")
    try:
        write_atomically(draft, content)
        draft.chmod(mode)
        # The last thing before the swap, so that a save made meanwhile is not written over.
        if read_bytes(path) != data:
            return [f"{MARKS_FILE} was saved just now, so the next run will bring it up to date."]
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return []


def new_sheet(entries: Sequence[Entry]) -> bytes:
    header = list(COLUMNS)
    rows = [_new_row(entry, {field: i for i, field in enumerate(header)}) for entry in entries]
    return _encoded(csv_text([header, *rows]), None)


def _updated(sheet: MarkSheet, entries: Sequence[Entry], previous: Sequence[Entry]) -> bytes | None:
    """The file with every cell of the instructor's in place, or None if nothing has to change."""
    table = sheet.table
    header = list(table.header.cells)
    columns = {field: column for field, column in sheet.columns.items() if column is not None}
    # A column that may be `adjust` reworded keeps holding totals only while ours is absent.
    for field in ("version",) if sheet.unread else ("version", "adjust"):
        if field not in columns and not any(map(table.overflows, table.rows)):
            columns[field] = max(
                len(header), *(len(row.cells) for row in (table.header, *table.rows))
            )
            header += [""] * (columns[field] - len(header)) + [field]
    marked_before = {entry.student.id: entry.submission_digest for entry in previous}
    moved = _rows_under_former_ids(sheet, entries, previous)
    edits: dict[Row, dict[str, str]] = {}
    added = []
    for entry in entries:
        student = entry.student
        rows = sheet.rows_of.get(student.id, [])
        if student.id in moved:
            rows = [*rows, moved[student.id]]
            edits[rows[-1]] = {"student": guarded(student.id)}
        if not rows:
            added.append(_new_row(entry, columns))
        for row in rows:
            edit = edits.setdefault(row, {})
            written = sheet.cell(row, "version")
            version = version_of(student.id, entry.submission_digest)
            if sheet.is_marked(row) and not is_blank(written):
                version = written
            elif sheet.is_marked(row) and student.id in marked_before:
                # What the instructor had in front of them is what the last run showed.
                version = version_of(student.id, marked_before[student.id])
            if version != written and not table.overflows(row):
                edit["version"] = version
            if "name" in columns and not sheet.cell(row, "name") and student.person.name:
                edit["name"] = guarded(student.person.name)
    if not added and not any(edits.values()) and header == list(table.header.cells):
        return None
    body = [_edited(row, edits.get(row, {}), columns) for row in table.rows]
    above = [row.cells for row in table.preamble]
    return _encoded(csv_text([*above, header, *body, *added], table.delimiter), table)


def new_ids(entries: Sequence[Entry], previous: Sequence[Entry]) -> dict[str, str]:
    """By former id. One changes with a name, or when someone who was missing hands in."""

    def keys(entry: Entry) -> set[tuple[str, str]]:
        known = vars(entry.student.person).items()
        return {(field, id_key(value)) for field, value in known if value and field != "name"}

    present = {entry.student.id for entry in entries}
    known = {entry.student.id for entry in previous}
    arrived = {entry.student.id: keys(entry) for entry in entries if entry.student.id not in known}
    moved = {}
    for before in previous:
        if before.student.id not in present:
            wanted = keys(before)
            if len(now := [id for id, has in arrived.items() if has & wanted]) == 1:
                moved[before.student.id] = now[0]
    claims = Counter(moved.values())
    return {former: id for former, id in moved.items() if claims[id] == 1}


def _rows_under_former_ids(
    sheet: MarkSheet, entries: Sequence[Entry], previous: Sequence[Entry]
) -> dict[str, Row]:
    now = {id_key(former): id for former, id in new_ids(entries, previous).items()}
    rows = {now.get(id_key(sheet.cell(row, "student"))): row for row in sheet.orphans}
    return {id: row for id, row in rows.items() if id is not None and id not in sheet.rows_of}


def _new_row(entry: Entry, columns: dict[str, int]) -> list[str]:
    student = entry.student
    values = {
        "student": guarded(student.id),
        "name": guarded(student.person.name),
        "version": version_of(student.id, entry.submission_digest),
    }
    return _edited(Row(0, ()), values, columns)


def _edited(row: Row, values: dict[str, str], columns: dict[str, int]) -> list[str]:
    cells = list(row.cells) + [""] * (max(columns.values()) + 1 - len(row.cells))
    for field, value in values.items():
        if field in columns:
            cells[columns[field]] = value
    # A spreadsheet saves a guarded id or name bare, and would run it on the next opening.
    for column in (columns[field] for field in ("student", "name") if field in columns):
        cells[column] = guarded_once(cells[column])
    return cells


def _encoded(text: str, table: Table | None) -> bytes:
    if table is not None and table.notes:
        # The encoding was a guess. Even a wrong one gives the same bytes back.
        with suppress(UnicodeEncodeError):
            return text.encode(table.codec)
    # Excel reads UTF-8 only after a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")


def keep_copy(folder: Path, data: bytes, subfolder: str = "") -> Path:
    """Files these contents in the history, once. The copy's time is when they were last seen."""
    history = folder / HISTORY_FOLDER / subfolder
    name = digest(data)[:8]
    if copy := next(history.glob(f"*-{name}.csv"), None):
        # It may belong to another member of staff.
        with suppress(PermissionError):
            copy.touch()
        return copy
    copy = history / f"{datetime.now():%Y-%m-%d-%H%M%S}-{name}.csv"
    write_atomically(copy, data, durable=True)
    return copy


def last_copy(folder: Path) -> Path | None:
    copies = (folder / HISTORY_FOLDER).glob("*.csv")
    return max(copies, key=lambda copy: (copy.stat().st_mtime_ns, copy.name), default=None)
