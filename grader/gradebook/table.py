"""Tables as spreadsheets and people save them, and writing cells that stay text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.basics.text import printable, read_saved_text
from grader.errors import UsageError
from grader.gradebook.workbook import is_workbook, read_sheets
from grader.records.submission import listed

MAX_TABLE_MB = 50
MAX_TITLE_ROWS = 20
DELIMITERS = ",;\t|"

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?|-+")
_NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]\d\d?)?", re.ASCII)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060]")
_NO_VALUE = ("", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan")


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        """The text that was meant: trimmed, and without the guard against formulas."""
        if column is None or column >= len(self.cells):
            return ""
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", self.cells[column])).strip()
        if literal := re.fullmatch(r'="([^"]*)"', text):
            return literal[1]
        return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


@dataclass(frozen=True)
class Table:
    name: str
    delimiter: str
    # None for plain UTF-8.
    encoding: str | None
    # Whatever stands above the header, such as a title.
    preamble: tuple[Row, ...]
    header: Row
    # Without blank rows and repeats of the header.
    rows: tuple[Row, ...]
    codec: str = "utf-8"
    # For staff: what was guessed or left out in reading it.
    notes: tuple[str, ...] = ()

    @property
    def headings(self) -> list[str]:
        return [self.header.cell(column) for column in range(len(self.header.cells))]

    def column(self, *spellings: str) -> int | None:
        """The column headed by the first of these spellings that is there."""
        keys = [heading_key(heading) for heading in self.headings]
        for spelling in spellings:
            columns = [column for column, key in enumerate(keys) if key == spelling]
            if len({tuple(row.cell(column) for row in self.rows) for column in columns}) > 1:
                raise self.error(
                    self.header,
                    f'two columns are headed "{self.headings[columns[0]]}". Rename one.',
                )
            if columns:
                return columns[0]
        return None

    def overflows(self, row: Row) -> bool:
        """Whether a row has text to the right of the last heading, as a stray delimiter leaves."""
        width = max(column for column, heading in enumerate(self.header.cells) if heading.strip())
        return len(row.cells) > len(self.header.cells) and any(
            cell.strip() for cell in row.cells[width + 1 :]
        )

    def error(self, row: Row, message: str) -> UsageError:
        return UsageError(f"{self.name}, line {row.line}: {message}")


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def known_headings(columns: Mapping[str, Sequence[str]]) -> Callable[[Sequence[str]], int]:
    spellings = {spelling for each in columns.values() for spelling in each}
    return lambda cells: len(spellings.intersection(map(heading_key, cells)))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TABLE_MB * 2**20 + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_TABLE_MB * 2**20:
        raise UsageError(f"{path} is over the limit of {MAX_TABLE_MB} MB for a table.")
    return data


def parse_table(
    name: str, data: bytes, header_score: Callable[[Sequence[str]], int], expected: str
) -> Table:
    """The header is the early row, under any delimiter, that `header_score` likes best."""
    if is_workbook(data):
        return _workbook_table(name, data, header_score, expected)
    saved = read_saved_text(data)
    text = saved.text.rstrip("\x1a\0")
    if "\0" in text:
        raise UsageError(f"{name} is not a text file. In the spreadsheet, save it as CSV.")
    if not text.strip():
        raise UsageError(f"{name} is empty. It needs {expected}.")
    best, delimiter, place = 0, ",", 0
    for candidate in DELIMITERS:
        for index, row in enumerate(_rows(name, text, candidate, MAX_TITLE_ROWS)):
            if (score := header_score(row.cells)) > best:
                best, delimiter, place = score, candidate, index
    if not best:
        first = text.strip().splitlines()[0][:80]
        raise UsageError(f'{name} starts with "{first}". It needs {expected}.')
    rows = _rows(name, text, delimiter, None)
    table = _table(name, rows, place)
    notes = tuple(saved.notes(name))
    return replace(
        table, delimiter=delimiter, encoding=saved.encoding, codec=saved.codec, notes=notes
    )


def _workbook_table(
    name: str, data: bytes, header_score: Callable[[Sequence[str]], int], expected: str
) -> Table:
    sheets = {
        title: [Row(line, cells) for line, cells in enumerate(grid, 1) if "".join(cells).strip()]
        for title, grid in read_sheets(name, data).items()
    }
    headers = [
        (header_score(row.cells), title, place)
        for title, rows in sheets.items()
        for place, row in enumerate(rows[:MAX_TITLE_ROWS])
    ]
    score, title, place = max(headers, key=lambda header: header[0], default=(0, "", 0))
    if not score:
        raise UsageError(f"No sheet of {name} fits. It needs {expected}.")
    others = listed(f'"{other}"' for other, rows in sheets.items() if rows and other != title)
    notes = (f'Of {name}, the sheet "{title}" was read, and not {others}.',) if others else ()
    return replace(_table(name, sheets[title], place), notes=notes)


def _table(name: str, rows: Sequence[Row], place: int) -> Table:
    header = rows[place]
    keys = list(map(heading_key, header.cells))
    body = [
        row
        for row in rows[place + 1 :]
        if heading_key(row.cells[0]) != keys[0] or list(map(heading_key, row.cells)) != keys
    ]
    return Table(name, ",", None, tuple(rows[:place]), header, tuple(body))


def _rows(name: str, text: str, delimiter: str, sample: int | None) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    lines = re.split(r"\r\n?|\n", text) if sample is None else []
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            # A quote that is never closed would swallow the rows below it without a word.
            if sample is None and any("\n" in cell for cell in cells):
                record = "\n".join(lines[line - 1 : reader.line_num])
                list(csv.reader([record], delimiter=delimiter, skipinitialspace=True, strict=True))
            if any(cell.strip() for cell in cells):
                rows.append(Row(line, tuple(cells)))
            if len(rows) == sample:
                break
            line = reader.line_num + 1
    except csv.Error as error:
        if sample is None:
            raise UsageError(
                f'{name}, line {line}: a cell opens with " and is never closed. Close or remove it.'
            ) from error
    return rows


def is_blank(text: str) -> bool:
    return text.casefold() in _NO_VALUE


def parse_number(text: str) -> float | None:
    """With a decimal point or a decimal comma. There are no thousands in a mark."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").lstrip("'").strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def guarded(text: str) -> str:
    """A cell that no spreadsheet runs as a formula. `Row.cell` takes the guard off again."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def guarded_once(cell: str) -> str:
    """For a cell that is copied from a file, where it may or may not have had a guard."""
    return cell if cell.startswith("'") or re.fullmatch(r'="\d+"', cell) else guarded(cell)


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """Writes cells as they are: pass any text that is not the file's own through `guarded`."""

    def quoted(cell: str) -> str:
        # A spreadsheet may split on any of the delimiters, whichever this file uses.
        plain = not re.search(f'["\r\n{DELIMITERS}]|^ ', cell)
        return cell if plain else '"' + cell.replace('"', '""') + '"'

    return "".join(delimiter.join(map(quoted, row)) + "\r\n" for row in rows)
