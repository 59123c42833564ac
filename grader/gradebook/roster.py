"""The class list: who should have handed in, with their extensions and late days."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.basics.text import printable
from grader.errors import UsageError
from grader.gradebook.matching import id_key, match_students
from grader.gradebook.people import IDENTITY_COLUMNS, Listed, people_in
from grader.gradebook.table import (
    Row,
    Table,
    is_blank,
    known_headings,
    parse_number,
    parse_table,
    read_bytes,
)
from grader.intake.dates import date_or_none, day_comes_first, parse_date
from grader.intake.student import Person, Student, assign_ids

MAX_DAYS = 365
_LATENESS_COLUMNS = {
    "late_days": ("latedays", "latedaysleft", "latedaysremaining", "latedaybalance", "slipdays"),
    "extension": ("extension", "extensiondays", "extendedto", "extensionduedate", "due", "duedate"),
    "submitted": ("submitted", "submittedat", "submissiontimestamp", "submissiontime"),
    "modified": ("lastmodifiedsubmission",),
}
_EXPECTED = "a header row with at least one of the columns name, email, sid and login"


@dataclass(frozen=True)
class Member:
    listed: Listed
    late_days: int | None
    extension_days: int
    extended_to: str
    submitted_at: datetime | None


@dataclass(frozen=True)
class Roster:
    members: tuple[Member, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Enrolled:
    students: tuple[Student, ...]
    missing: tuple[Student, ...] = ()
    unmatched: tuple[Student, ...] = ()
    notes: tuple[str, ...] = ()


def read_roster(path: Path) -> Roster:
    score = known_headings(IDENTITY_COLUMNS | _LATENESS_COLUMNS)
    table = parse_table(str(path), read_bytes(path), score, _EXPECTED)
    columns = {field: table.column(*names) for field, names in _LATENESS_COLUMNS.items()}
    day_first = day_comes_first(row.cell(c) for row in table.rows for c in columns.values())
    members = [_member(table, each, columns, day_first) for each in people_in(table)]
    members = _without_repeats(table, members)
    if not members:
        raise UsageError(f"{path} lists no students. It needs {_EXPECTED}, and a row for each.")
    notes = [
        f'The roster\'s column "{heading}" is not used. Late days are read from "late_days", '
        'and extensions from "extension".'
        for column, heading in enumerate(table.headings)
        if column not in columns.values() and re.search(r"(?i)\b(late|slip|exten)", heading)
    ]
    return Roster(tuple(members), tuple(notes))


def enrol(students: Sequence[Student], roster: Roster | None) -> Enrolled:
    if roster is None:
        return Enrolled(tuple(students))
    matches = match_students(students, [member.listed for member in roster.members])
    members_of: dict[int, list[Member]] = {}
    for place, index in sorted(matches.student_of.items()):
        members_of.setdefault(index, []).append(roster.members[place])
    unmatched = [student for index, student in enumerate(students) if index not in members_of]
    alone = [(students[index], team[0]) for index, team in members_of.items() if len(team) == 1]
    teams = [(students[index], team) for index, team in members_of.items() if len(team) > 1]
    absent = [each for place, each in enumerate(roster.members) if place not in matches.student_of]

    # Those whom the download does not name get an id in the style of those whom it does.
    unnamed = [member for _, team in teams for member in team] + absent
    fields = _id_fields(alone)
    wanted = (next(filter(None, (getattr(m.listed.person, f) for f in fields))) for m in unnamed)
    ids = dict(zip(unnamed, assign_ids(wanted, (each.id for each in students)), strict=True))

    missing = [_filled(Student(ids[member]), member) for member in absent]
    enrolled = [_filled(student, member) for student, member in alone]
    for work, team in teams:
        for member in team:
            partners = tuple(ids[other] for other in team if other != member)
            share = replace(work, id=ids[member], person=Person(), partners=partners)
            enrolled.append(_filled(share, member))
    everyone = sorted([*enrolled, *unmatched, *missing], key=lambda s: (s.id.casefold(), s.id))
    notes = [*roster.notes, *(f"In the roster, {doubt}" for doubt in matches.doubts)]
    return Enrolled(tuple(everyone), tuple(missing), tuple(unmatched), tuple(map(printable, notes)))


def _id_fields(pairs: list[tuple[Student, Member]]) -> list[str]:
    fields = ["login", "email", "sid", "name", "canvas_id", "moodle_id"]
    uses = Counter(
        field
        for student, member in pairs
        for field in fields
        if id_key(getattr(member.listed.person, field)) == id_key(student.id)
    )
    return sorted(fields, key=lambda field: -uses[field])


def _filled(student: Student, member: Member) -> Student:
    known = {field: value for field, value in vars(student.person).items() if value}
    return replace(
        student,
        person=replace(member.listed.person, **known),
        submitted_at=student.submitted_at or (member.submitted_at if student.upload else None),
        late_days=member.late_days,
        extension_days=member.extension_days,
        extended_to=member.extended_to,
    )


def _member(
    table: Table, listed: Listed, columns: dict[str, int | None], day_first: bool | None
) -> Member:
    row = listed.row
    if table.overflows(row):
        raise table.error(
            row,
            f'it has more cells than the header. Quote each cell with a "{table.delimiter}".',
        )
    cell = {f: "" if is_blank(row.cell(c)) else row.cell(c) for f, c in columns.items()}
    extension = re.sub(r"(?i)\s*(days?|d)$", "", cell["extension"])
    is_date = bool(extension) and parse_number(extension) is None

    def moment(what: str, text: str, alternative: str = "") -> datetime:
        try:
            return parse_date(text, day_first)
        except ValueError as error:
            raise table.error(row, f'the {what} "{text}" {error}{alternative}') from None

    return Member(
        listed,
        late_days=_days(table, row, "late days", cell["late_days"]) if cell["late_days"] else None,
        extension_days=0 if is_date else _days(table, row, "extension", extension or "0"),
        extended_to=moment("extension", extension, " Or give days.").isoformat() if is_date else "",
        submitted_at=(
            moment("time of submission", cell["submitted"])
            if cell["submitted"]
            # Moodle writes this one in the user's language.
            else date_or_none(cell["modified"])
        ),
    )


def _days(table: Table, row: Row, what: str, text: str) -> int:
    days = parse_number(text)
    if days is None or not 0 <= days <= MAX_DAYS or days != int(days):
        raise table.error(row, f'{what} "{text}" must be a whole number from 0 to {MAX_DAYS}.')
    return int(days)


def _without_repeats(table: Table, members: list[Member]) -> list[Member]:
    """Someone in two sections is listed twice. Rows that disagree are an error."""
    kept = []
    seen: dict[tuple[str, str], Member] = {}
    for member in members:
        person = member.listed.person
        keys = [(f, value.casefold()) for f, value in vars(person).items() if value and f != "name"]
        keys = keys or [("name", person.name)]
        key = next((key for key in keys if key in seen), None)
        if key is None:
            kept.append(member)
            seen |= dict.fromkeys(keys, member)
            continue
        earlier = seen[key]
        if person != earlier.listed.person or replace(member, listed=earlier.listed) != earlier:
            raise table.error(
                member.listed.row,
                f'the {key[0]} "{key[1]}" is also on line {earlier.listed.row.line}, with other '
                "details. Keep one row for each student.",
            )
    return kept
