from datetime import date, datetime

import openpyxl
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from grader.errors import UsageError
from grader.gradebook.roster import read_roster
from grader.intake.student import Person

ROWS = [
    ["Class list"],
    ["name", "sid", "late_days", "extension", "submitted"],
    ["Stüdent One", 123456789012, 2, date(2030, 3, 4), datetime(2030, 3, 1, 23, 59)],
]


def xlsx(path, far_cell=None):
    book = openpyxl.Workbook()
    book.active.append(["Notes for staff"])
    sheet = book.create_sheet("Class")
    for row in ROWS:
        sheet.append(row)
    if far_cell:
        sheet[far_cell] = "x"
    book.save(path)


def ods(path):
    book, table = OpenDocumentSpreadsheet(), Table(name="Class")
    for values in ROWS:
        row = TableRow()
        for value in values:
            if isinstance(value, date):
                cell = TableCell(valuetype="date", datevalue=value.isoformat())
            elif isinstance(value, int):
                cell = TableCell(valuetype="float", value=value)
            else:
                cell = TableCell(valuetype="string")
            cell.addElement(P(text=str(value)))
            row.addElement(cell)
        table.addElement(row)
    book.spreadsheet.addElement(table)
    book.save(str(path))


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_workbook_reads_as_its_csv_would(tmp_path, save):
    save(tmp_path / "roster")
    [member] = read_roster(tmp_path / "roster").members
    assert (member.listed.person, member.late_days) == (
        Person("Stüdent One", sid="123456789012"),
        2,
    )
    assert (member.extended_to, member.listed.row.line) == ("2030-03-04T23:59:59", 3)
    assert str(member.submitted_at) == "2030-03-01 23:59:59"


def test_the_sheets_that_were_not_read_are_named(tmp_path):
    xlsx(tmp_path / "roster.xlsx")
    assert '"Class" was read, and not "Sheet"' in read_roster(tmp_path / "roster.xlsx").notes[-1]


def test_a_workbook_that_is_vast_or_damaged_is_refused(tmp_path):
    path = tmp_path / "roster.xlsx"
    xlsx(path, far_cell="XFD1048576")
    with pytest.raises(UsageError, match="over the limit"):
        read_roster(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(UsageError, match="damaged"):
        read_roster(path)
