"""The sheets of an .xlsx, .xls or .ods file, as the text that their cells stand for."""

import io
import re
import zipfile
import zlib
from datetime import datetime

from grader.errors import UsageError

MAX_UNPACKED_MB = 200
MAX_CELLS = 5_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheets(name: str, data: bytes) -> dict[str, list[tuple[str, ...]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _check_size(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            title: [
                tuple(map(_text, row))
                for row in book.get_sheet_by_name(title).to_python(skip_empty_area=False)
            ]
            for title in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise UsageError(
            f"{name} is not a workbook that can be read: it is damaged, has a password, or is "
            "another kind of file. In the spreadsheet, save it as CSV or .xlsx."
        ) from error


def _check_size(name: str, data: bytes) -> None:
    """A sheet is read into one rectangle, so a single far cell would fill the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        too_large = sum(each.file_size for each in archive.infolist()) > MAX_UNPACKED_MB * 2**20
        for part in archive.namelist():
            if not too_large and (cells := _FILLED_CELL.findall(archive.read(part))):
                width = max(_column_number(letters) for letters, _ in cells)
                too_large = width * max(int(row) for _, row in cells) > MAX_CELLS
    if too_large:
        raise UsageError(
            f"{name} is over the limit of {MAX_CELLS:,} cells or {MAX_UNPACKED_MB} MB unpacked. "
            "Copy the table into a new workbook."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * int(26**i) for i, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        # A spreadsheet keeps a time as a fraction of a day, so 23:59 can come back as 23:58:59.999.
        whole = value + (datetime.resolution * 500_000)
        return f"{whole:%Y-%m-%d %H:%M:%S}".removesuffix(":00")
    return str(value)
