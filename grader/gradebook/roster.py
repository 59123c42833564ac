"""The class list: who should have handed in, with their extensions and late days."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from grader.errors import UsageError
from grader.gradebook.lateness import MAX_DAYS
from grader.gradebook.people import IDENTITY_COLUMNS, Listed, identity_columns, people_in
from grader.gradebook.table import (
    Row,
    Table,
    heading_key,
    is_blank,
    known_headings,
    parse_number,
    parse_table,
    read_bytes,
)
from grader.gradebook.worksheet import Worksheet, header_score, read_worksheet
from grader.intake.dates import date_or_none, day_comes_first, parse_date, parse_lms_date

__all__ = ["MAX_DAYS", "Member", "Roster", "read_roster"]

_EXTRA_DAYS = ("extradays", "additionaldays")
# Spellings as `heading_key` leaves them. Every column of extensions is read.
_COLUMNS = {
    "late_days": ("latedays", "latedaysleft", "latedaysremaining", "latedaybalance", "slipdays"),
    "extension": (
        *("extension", "extensions", "extensiondays", "extensiondate", "extensionduedate"),
        *("extendedto", "extendeduntil", "extendedduedate", "extendeddeadline", "daysextension"),
        *("due", "duedate", "newduedate", "deadline", "newdeadline", *_EXTRA_DAYS),
    ),
    "submitted": ("submitted", "submittedat", "submissiontimestamp", "submissiontime"),
    "excused": ("excused", "excuse"),
}
# In the roster of a whole term, extra days are more late days.
_TERM_COLUMNS = _COLUMNS | {
    "extension": tuple(each for each in _COLUMNS["extension"] if each not in _EXTRA_DAYS),
    "extra_days": (*_EXTRA_DAYS, "extralatedays"),
}
_ABOUT_TIME = re.compile(
    r"(?<![a-z])(?:late(?!st|x|r|ness)|slip|exten|grace|due|deadline|until|accommod|days?(?![a-z])"
    r"|extra.?time)|frist|verläng|prolong|délai|pr[oó]rrog|plazo|prazo|proroga|uitstel"
)
_YES, _NO = ("yes", "y", "true", "1", "x", "ex", "excused"), ("no", "n", "false", "0")
_EXPECTED = "a header row with at least one of the columns name, email, sid and login"


@dataclass(frozen=True)
class Member:
    listed: Listed
    late_days: int | None = None
    extension_days: int = 0
    extended_to: str = ""
    submitted_at: datetime | None = None
    # A sentence about a cell that may hold an extension, and was not understood.
    extension_doubt: str = ""
    excused: bool = False
    # These two are for a course.
    extra_days: int = 0
    term_id: str = ""

    @property
    def may_have_extension(self) -> bool:
        return bool(self.extension_days or self.extended_to or self.extension_doubt)


@dataclass(frozen=True)
class Roster:
    members: tuple[Member, ...]
    notes: tuple[str, ...]


def read_roster(path: Path, *, of_term: bool = False, may_be_empty: bool = False) -> Roster:
    spellings = _TERM_COLUMNS if of_term else _COLUMNS
    score = header_score(known_headings(IDENTITY_COLUMNS | spellings))
    table = parse_table(str(path), read_bytes(path), score, _EXPECTED)
    reader = _Reader(table, read_worksheet(table), spellings)
    members = _without_repeats(table, list(map(reader.member, people_in(table, reader.worksheet))))
    if not members and (table.rows or not may_be_empty):
        raise UsageError(f"{path} lists no students. It needs {_EXPECTED}, and a row for each.")
    return Roster(tuple(members), (*reader.notes(path.name), *table.notes))


class _Reader:
    """Knows which column of a table means what."""

    def __init__(
        self, table: Table, worksheet: Worksheet | None, spellings: dict[str, tuple[str, ...]]
    ):
        self.table, self.worksheet = table, worksheet
        self.columns = {f: table.column(*names) for f, names in spellings.items()}
        keys = enumerate(map(heading_key, table.headings))
        self.extensions = [column for column, key in keys if key in spellings["extension"]]
        self.identity = set(identity_columns(table, worksheet).values())
        used = {*self.identity, *self.columns.values()}
        if worksheet:
            used |= {worksheet.status, worksheet.modified, worksheet.due}
        used.update(self.extensions)
        headed = [column for column, heading in enumerate(table.headings) if heading]
        self.used = [column for column in headed if column in used]
        self.unused = [column for column in headed if column not in used]
        self.suspect = [c for c in self.unused if _is_about_time(table.headings[c])]
        # One column is one system's, or one person's, so only its own dates show its order.
        self.day_first = {c: day_comes_first(row.cell(c) for row in table.rows) for c in self.used}
        self.settled: dict[int, str] = {}

    def notes(self, name: str) -> list[str]:
        headings = [f'"{heading}"' for heading in self.table.headings]
        notes = [
            f"In {name}, the column {headings[column]} is not used. Late days are read from "
            '"late_days", and extensions from "extension".'
            for column in self.suspect
        ]
        notes += [
            f"In {name}, {text} under {headings[column]} was read with the "
            f"{'day' if self.day_first[column] else 'month'} first, like the column's other dates."
            for column, text in self.settled.items()
        ]
        if not self.unused and self.identity.issuperset(self.used):
            return notes
        used, unused = (", ".join(headings[c] for c in each) for each in (self.used, self.unused))
        return [*notes, f"Columns of {name} used: {used}. Not used: {unused or 'none'}."]

    def member(self, listed: Listed) -> Member:
        row, table = listed.row, self.table
        if table.overflows(row):
            advice = f'Quote each cell with a "{table.delimiter}".'
            raise table.error(row, f"it has more cells than the header. {advice}")
        cell = {field: _value(row, column) for field, column in self.columns.items()}
        if cell["excused"] and cell["excused"].casefold() not in (*_YES, *_NO):
            raise table.error(row, f'excused "{cell["excused"]}" must be yes, no or empty.')
        excused = cell["excused"].casefold() in _YES
        days, dates = [0], []
        for column in self.extensions:
            text = _value(row, column)
            if text.casefold() in ("ex", "excused"):
                excused = True
            elif parse_number(_without_unit(text)) is not None:
                days.append(self._days(row, "extension", text))
            elif text:
                dates.append(self._date(row, column, "extension", " Or give days."))
        doubts = [
            f'The column "{table.headings[column]}" says "{text}", and is not used. If that is an '
            'extension, head it "extension"; if it is late days, "late_days".'
            for column in self.suspect
            if (text := _value(row, column))
            and text.casefold() not in _NO
            and parse_number(text) != 0
        ]
        submitted = self.columns["submitted"]
        when = None
        if submitted is not None and cell["submitted"]:
            when = self._date(row, submitted, "time of submission")
        if sheet := self.worksheet:
            when = when or parse_lms_date(row.cell(sheet.modified))
            for text in filter(None, (sheet.extension_text(row), _value(row, sheet.due))):
                if date := parse_lms_date(re.split(r"(?<=\D)[:：]\s*", text)[-1]):
                    dates.append(date)
                else:
                    doubts.append(f'Moodle says "{text}". Put its date in a column "extension".')
        latest = max(dates, key=lambda date: date.replace(tzinfo=None), default=None)
        return Member(
            listed,
            late_days=self._days(row, "late days", cell["late_days"])
            if cell["late_days"]
            else None,
            extension_days=max(days),
            extended_to=latest.isoformat() if latest else "",
            submitted_at=when,
            extension_doubt=" ".join(doubts),
            excused=excused,
            extra_days=self._days(row, "extra days", cell.get("extra_days") or "0"),
        )

    def _date(self, row: Row, column: int, what: str, alternative: str = "") -> datetime:
        text = row.cell(column)
        try:
            date = parse_date(text, self.day_first[column])
        except ValueError as error:
            if self.worksheet and (translated := parse_lms_date(text)):
                return translated
            raise self.table.error(row, f'the {what} "{text}" {error}{alternative}') from None
        if date_or_none(text) is None:
            self.settled.setdefault(column, text)
        return date

    def _days(self, row: Row, what: str, text: str) -> int:
        days = parse_number(_without_unit(text))
        if days is None or not 0 <= days <= MAX_DAYS or days != int(days):
            rule = f"must be a whole number from 0 to {MAX_DAYS}"
            if days is not None and days > 30_000:
                rule += ". If it is a date that a spreadsheet shows as a number, format it as one"
            raise self.table.error(row, f'{what} "{text}" {rule}.')
        return int(days)


def _is_about_time(heading: str) -> bool:
    if re.search(r" \(\d+\)$", heading):
        # A Canvas assignment, which may well be called "Day 3" or "Essay, due Friday".
        return re.search(r"(?i)\b(?:late|slip|grace).?days?\b|\bextension", heading) is not None
    return _ABOUT_TIME.search(heading.casefold()) is not None


def _value(row: Row, column: int | None) -> str:
    return "" if is_blank(row.cell(column)) else row.cell(column)


def _without_unit(text: str) -> str:
    return re.sub(r"(?i)\s*(days?|d)$", "", text)


def _without_repeats(table: Table, members: list[Member]) -> list[Member]:
    """Someone in two sections is listed twice. Rows that disagree are an error.

    A name alone proves nothing, so two rows with no more than that are two people.
    """
    kept = []
    seen: dict[tuple[str, str], Member] = {}
    for member in members:
        person = member.listed.person
        keys = [(f, value.casefold()) for f, value in vars(person).items() if value and f != "name"]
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
