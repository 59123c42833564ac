"""The columns of Moodle's grading worksheet, in any language.

Moodle translates every heading, but keeps their order: the participant, the name, fields such as
the email address, the status, [the team], [three dates of overrides], [the marker], the grade,
its maximum, [the workflow], whether it can be changed, when the work was last changed, [online
text], when the grade was last changed, and the feedback.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.gradebook.table import Row, Table, heading_key, is_blank, parse_number

NO = (
    *("no", "nein", "non", "nee", "não", "nie", "ne", "nej", "nei", "ei", "ez", "nem", "nu"),
    *("hayır", "нет", "ні", "не", "όχι", "لا", "خیر", "לא", "いいえ", "否", "아니오", "아니요"),
    *("tidak", "không"),
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PARTICIPANT = re.compile(r"(\D+?)\s*\d+")
_PARTICIPANTS = ("participant", "participante", "partecipante", "teilnehmer/in", "deelnemer")
_ROSTER_HEADINGS = ("login", "username", "netid", "sid", "studentid", "student", "name")
_TEAM_HEADINGS = ("gruppe", "groupe", "grupo", "gruppo", "groep", "grupa", "grupp", "группа")


@dataclass(frozen=True)
class Worksheet:
    participant: int
    name: int | None
    email: int | None
    status: int | None
    group: int | None
    due: int | None
    grade: int | None
    changeable: int | None
    modified: int | None
    comment: int | None

    def extension_text(self, row: Row) -> str:
        """The part of the status that holds a date. Moodle writes none there but an extension's."""
        parts = re.split(r" - |\n", row.cell(self.status))
        return next((part.strip() for part in parts if _YEAR.search(part) and _is_date(part)), "")


def header_score(known: Callable[[Sequence[str]], int]) -> Callable[[Sequence[str]], int]:
    """As `known`, but a wide row will do, since no heading of a worksheet need be English."""
    return lambda cells: 2 * known(cells) + (sum(map(bool, cells)) > 4)


def read_worksheet(table: Table, *, surely: bool = False) -> Worksheet | None:
    """None for any other table, unless it is `surely` one."""
    participant = table.column("identifier") or 0
    # Without any note or sum that someone has put below.
    rows = [row for row in table.rows if _PARTICIPANT.fullmatch(row.cell(participant))]
    columns = [[row.cell(c) for row in rows] for c in range(len(table.header.cells))]

    def where(test: Callable[[list[str]], bool], start: int, stop: int | None = None) -> list[int]:
        return [c for c in range(len(columns))[start:stop] if rows and test(columns[c])]

    words = {text.rstrip("0123456789 ") for text in columns[participant]}
    constant = where(_is_one_number, participant + 2)
    before_words = [c for c in constant if c + 1 in where(_are_words, c + 1, c + 2)]
    maximum = table.column("maximumgrade") or max(before_words or constant, default=None)
    times = where(_are_dates, maximum + 1) if maximum else []
    english = table.column("identifier") is not None and "Participant" in words
    named = len(columns) > 4 and any(word.casefold() in _PARTICIPANTS for word in words)
    numbered = len(words) == 1 and 2 * len(rows) > len(table.rows)
    shaped = numbered and len(times) > 1 and maximum in before_words
    # A roster of s1, s2, ... can have that shape too, but then no Moodle has its first heading.
    shaped = shaped and heading_key(table.headings[participant]) not in _ROSTER_HEADINGS
    if not (surely or english or named or shaped):
        return None
    grade = table.column("grade") or (maximum - 1 if maximum else None)
    email = next(
        iter(where(lambda cells: any("@" in c for c in cells), participant + 1, grade)), None
    )
    overrides = where(_are_dates, participant + 2, grade)
    wordy = where(_are_words, (email or participant + 1) + 1, grade)
    dated = where(lambda cells: any(map(_is_dated_status, cells)), participant + 1, grade)
    status = table.column("status") or next(iter(dated + wordy), None)
    if status is None and grade == participant + 2:
        # Under blind marking there is no name.
        status = participant + 1
    group = table.column(*_TEAM_HEADINGS)
    if group is None and not english and status is not None and status + 1 in wordy:
        group = status + 1
    comment = times[-1] + 1 if times and times[-1] + 1 < len(columns) and not english else None
    modified = times[0] if len(times) > 1 and not english else None
    return Worksheet(
        participant=participant,
        name=participant + 1 if participant + 1 not in (status, email, grade) else None,
        email=email,
        status=status,
        group=group,
        due=overrides[1] if len(overrides) == 3 else None,
        grade=grade,
        changeable=table.column("gradecanbechanged") or (times[0] - 1 if times else None),
        modified=table.column("lastmodifiedsubmission") or modified,
        comment=table.column("feedbackcomments") or comment,
    )


def _is_one_number(cells: list[str]) -> bool:
    return len(set(cells)) == 1 and parse_number(cells[0]) is not None


def _is_date(text: str) -> bool:
    return (
        _YEAR.search(text) is not None and re.search(r"\d[:.h時时]\s?\d\d(?!\d)", text) is not None
    )


def _is_dated_status(text: str) -> bool:
    return _is_date(text) and re.search(r" - |\n|\D[:：]", text) is not None


def _are_dates(cells: list[str]) -> bool:
    """Moodle writes `-` where there is none."""
    dates = all(is_blank(c) or (_is_date(c) and not _is_dated_status(c)) for c in cells)
    return dates and any(cells)


def _are_words(cells: list[str]) -> bool:
    return not _are_dates(cells) and all(re.search(r"[^\W\d_]", cell) for cell in cells)
