"""Starting marks.csv and keeping its rows in step with the class, without ever losing a mark."""

import stat
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from grader.basics.storage import digest, write_atomically
from grader.gradebook.entry import Entry
from grader.gradebook.marks import COLUMNS, MARKS_FILE, MarkSheet, version_of
from grader.gradebook.matching import id_key
from grader.gradebook.table import Row, csv_text, guarded, guarded_once, is_blank, read_bytes

HISTORY_FOLDER = "marks-history"


def update_marks(folder: Path, entries: Sequence[Entry], previous: Sequence[Entry]) -> list[str]:
    """Adds rows and refreshes versions, and returns warnings.

    A file that cannot be understood raises UsageError and is left as it is.
    """
    path = (folder / MARKS_FILE).resolve()
    if not path.exists():
        return _start(folder, path, entries)
    data = read_bytes(path)
    sheet = MarkSheet(data, entries)
    if any(map(sheet.is_marked, sheet.table.rows)):
        _keep_copy(folder, data)
    content = _updated(sheet, entries, previous)
    if content is None:
        return []
    _keep_copy(folder, data)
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


def _start(folder: Path, path: Path, entries: Sequence[Entry]) -> list[str]:
    header = list(COLUMNS)
    rows = [_new_row(entry, {field: i for i, field in enumerate(header)}) for entry in entries]
    write_atomically(path, _encoded(csv_text([header, *rows]), None))
    if (folder / HISTORY_FOLDER).is_dir():
        return [f"{MARKS_FILE} was gone, and is started afresh. {HISTORY_FOLDER}/ has its copies."]
    return []


def _updated(sheet: MarkSheet, entries: Sequence[Entry], previous: Sequence[Entry]) -> bytes | None:
    """The file with every cell of the instructor's in place, or None if nothing has to change."""
    table = sheet.table
    header = list(table.header.cells)
    columns = {field: column for field, column in sheet.columns.items() if column is not None}
    if "version" not in columns:
        columns["version"] = max(len(row.cells) for row in (table.header, *table.rows))
        header += [""] * (columns["version"] - len(header)) + ["version"]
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
    if not added and not any(edits.values()):
        return None
    body = [_edited(row, edits.get(row, {}), columns) for row in table.rows]
    above = [row.cells for row in table.preamble]
    return _encoded(csv_text([*above, header, *body, *added], table.delimiter), table.encoding)


def _rows_under_former_ids(
    sheet: MarkSheet, entries: Sequence[Entry], previous: Sequence[Entry]
) -> dict[str, Row]:
    """An id changes with a name, or when someone who was only on the roster hands in."""

    def keys(entry: Entry) -> set[tuple[str, str]]:
        known = vars(entry.student.person).items()
        return {(field, id_key(value)) for field, value in known if value and field != "name"}

    former = {id_key(entry.student.id): entry for entry in previous}
    moved = {}
    for row in sheet.orphans:
        if before := former.get(id_key(sheet.cell(row, "student"))):
            wanted = keys(before)
            now = [entry.student.id for entry in entries if keys(entry) & wanted]
            if len(now) == 1 and now[0] not in sheet.rows_of:
                moved[now[0]] = row
    return moved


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


def _encoded(text: str, encoding: str | None) -> bytes:
    if encoding == "Latin-1":
        # It may really be another one-byte encoding, which this gives back unharmed.
        with suppress(UnicodeEncodeError):
            return text.encode("cp1252")
    # Excel reads UTF-8 only after a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")


def _keep_copy(folder: Path, data: bytes) -> None:
    history = folder / HISTORY_FOLDER
    name = digest(data)[:8]
    if not any(history.glob(f"*-{name}.csv")):
        write_atomically(history / f"{datetime.now():%Y-%m-%d-%H%M%S}-{name}.csv", data)
