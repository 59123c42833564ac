"""The people in a table: a roster, or a gradebook or worksheet downloaded from an LMS."""

import re
from dataclasses import dataclass

from grader.gradebook.table import Row, Table, heading_key, is_blank
from grader.gradebook.worksheet import Worksheet
from grader.intake.student import Person

# Spellings as `heading_key` leaves them, the most telling first.
IDENTITY_COLUMNS = {
    "name": ("name", "fullname", "studentname", "student", "displayname"),
    "first": ("firstname", "first", "givenname"),
    "last": ("lastname", "last", "surname", "familyname"),
    "email": ("email", "emailaddress", "mail", "studentemail"),
    "sid": (
        *("sid", "studentid", "sisuserid", "idnumber", "studentnumber", "studentno"),
        *("orgdefinedid", "id", "rosteridentifier", "identifier"),
    ),
    "login": (
        *("login", "username", "githubusername", "github", "sisloginid", "loginid", "netid"),
        *("userid", "user", "folder"),
    ),
    "canvas_id": ("canvasid", "canvasuserid"),
    "group": ("groupname", "group", "team", "teamname"),
    "role": ("role",),
}
_STAFF = re.compile(r"instructor|teacher|ta|teachingassistant|reader|grader|observer|designer")
_NOT_A_PERSON = ("pointspossible", "studenttest", "teststudent", "total", "totals", "average")
_SHORTENED = re.compile(r"\d[.,]\d+e\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Listed:
    row: Row
    person: Person
    group: str = ""
    # Other ways in which the table names this person.
    aliases: tuple[str, ...] = ()
    # Moodle's `Participant 77`, in the worksheet's language.
    participant: str = ""
    # In a course, the names that its downloads have for this person.
    other_names: tuple[str, ...] = ()


def identity_columns(table: Table, worksheet: Worksheet | None) -> dict[str, int | None]:
    columns = {field: table.column(*names) for field, names in IDENTITY_COLUMNS.items()}
    if is_canvas_gradebook(table):
        columns |= {"canvas_id": table.column("id"), "sid": table.column("sisuserid")}
    columns["participant"] = worksheet.participant if worksheet else None
    if worksheet:
        columns["sid"] = table.column("idnumber", "idnummer", "matrikelnummer")
        for field in ("name", "email", "group"):
            if columns[field] is None and (field != "name" or columns["last"] is None):
                columns[field] = getattr(worksheet, field)
    others = [
        table.column(spelling)
        for field in ("name", "sid", "login")
        for spelling in IDENTITY_COLUMNS[field]
    ]
    spare = dict.fromkeys(c for c in others if c not in (None, *columns.values()))
    return columns | {f"alias {column}": column for column in spare}


def people_in(table: Table, worksheet: Worksheet | None = None) -> list[Listed]:
    columns = identity_columns(table, worksheet)
    canvas = is_canvas_gradebook(table)
    people = []
    for row in table.rows:
        cell = {field: _identity(row.cell(column)) for field, column in columns.items()}
        number = re.search(r"\d+$", cell["participant"])
        person = Person(
            name=cell["name"] or f"{cell['first']} {cell['last']}".strip(),
            email=cell["email"],
            # A spreadsheet that showed a long number as 1.23E+11 has lost it.
            sid="" if _SHORTENED.fullmatch(cell["sid"]) else cell["sid"],
            login=cell["login"],
            canvas_id=cell["canvas_id"],
            moodle_id=number[0] if number else "",
        )
        if _SHORTENED.fullmatch(cell["sid"]) and person == Person():
            raise table.error(
                row, f"a spreadsheet has shortened the id to {cell['sid']}. Format it as text."
            )
        # The other rows of an LMS's file, such as Points Possible in any language, have no id.
        has_id = (person.canvas_id or not canvas) and (person.moodle_id or worksheet is None)
        if has_id and person != Person() and not _is_extra(row, person, cell["role"]):
            aliases = tuple(text for key, text in cell.items() if text and key.startswith("alias"))
            people.append(Listed(row, person, cell["group"], aliases, cell["participant"]))
    return people


def is_canvas_gradebook(table: Table) -> bool:
    keys = [key for key in map(heading_key, table.headings) if key]
    return "section" in keys and (
        keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]
    )


def _identity(text: str) -> str:
    # Brightspace writes `#123`, and a spreadsheet `'00123` or `123.0`.
    text = re.sub(r"^#(?=\w+$)|^'(?=\d+$)", "", " ".join(text.split()))
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)
    # Na and None can be names.
    return "" if is_blank(text) and not text.istitle() else text


def _is_extra(row: Row, person: Person, role: str) -> bool:
    """Staff, Canvas's test student, and the rows that a gradebook or a spreadsheet adds."""
    first = next(cell.strip() for cell in row.cells if cell.strip())
    label = heading_key(person.name or first)
    if label in ("studenttest", "teststudent"):
        return bool(person.canvas_id) and not person.sid
    alone = sum(bool(value) for value in vars(person).values()) == 1
    return (
        _STAFF.fullmatch(heading_key(role)) is not None
        or (label in _NOT_A_PERSON and not person.email)
        or (alone and (first.startswith("# ") or not label))
    )
