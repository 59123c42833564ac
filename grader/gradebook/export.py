"""Filling an LMS's file with the grades that are final, and naming all that are not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.basics.text import count_of, format_points
from grader.errors import UsageError
from grader.gradebook.book import Gradebook
from grader.gradebook.grade import Grade
from grader.gradebook.lms_sheets import Sheet
from grader.gradebook.matching import Matches, match_students, may_be_a_teams
from grader.gradebook.people import Listed
from grader.gradebook.table import Row, is_blank, parse_number
from grader.records.report import Status

NOTHING_HANDED_IN = "Missing: Nothing was handed in."
_CHOOSE = "Run the batch with this file as --roster, and choose one in `grader mark`."
_CANVAS_LATE_POLICY = (
    "Lateness is already counted. Canvas's own late policy would deduct a second time: switch it "
    "off, or take the Late status from these."
)


@dataclass
class Export:
    # The grade and the comment of each row that gets one.
    grades: dict[Row, tuple[str, str]] = field(default_factory=dict)
    # Who is left out until a human acts, by reason.
    held: dict[str, list[str]] = field(default_factory=dict)
    # Who is left out with nothing to be done about it, by reason.
    skipped: dict[str, list[str]] = field(default_factory=dict)
    # Who is exported with something that the instructor should know, by remark.
    remarks: dict[str, list[str]] = field(default_factory=dict)


def fill_sheet(book: Gradebook, sheet: Sheet, *, missing_as_zero: bool, scale: bool) -> Export:
    factor = _factor(book, sheet, scale)
    grades = book.grades
    matches = match_students([grade.student for grade in grades], sheet.people)
    claims = {place: _claimants(grades, matches, place) for place in matches.student_of}
    students = (grade.student for own in claims.values() for grade in own)
    matched = {each for student in students for each in (student.id, *student.rivals)}
    strangers = [
        g for g in grades if g.student.id not in matched and g.student.upload and not g.set_aside
    ]
    if strangers and not any(g.student.upload for own in claims.values() for g in own):
        raise UsageError(
            f"No student of the batch is in {sheet.table.name}. Check that it is this course's "
            "and this assignment's, or run the batch with a --roster that links the two."
        )
    has_teams = any(
        may_be_a_teams(grades[index].student, sheet.people[place].person)
        for place, index in matches.student_of.items()
    )
    export = Export()
    for note in sheet.table.notes:
        export.remarks[note] = []
    if sheet.maximum is None:
        export.remarks[f'"{sheet.heading}" has no Points Possible, so check its maximum.'] = []
    for grade in strangers:
        _add(export.held, f"No row of {sheet.table.name} is surely theirs.", _label(grade))
    for doubt in matches.doubts:
        export.held.setdefault(f"In {sheet.table.name}, {doubt}", [])
    for place, listed in enumerate(sheet.people):
        own = claims.get(place, [])
        found = own[0] if own else None
        name = _label(found, listed.person.name) if found else _name(listed)
        if reason := sheet.closed_because(listed.row):
            _add(export.skipped, reason, name)
        elif found is not None and found.student.excused:
            _excuse(export, sheet, listed.row, found, name)
        elif len({grade.total for grade in own}) > 1:
            ids = " and ".join(grade.student.id for grade in own)
            _add(export.held, f"{ids} may both be theirs. {_CHOOSE}", name)
        elif found is not None and found.total is not None:
            _enter(export, sheet, listed.row, found, found.total * factor, name)
        elif found is not None and not _plainly_missing(found):
            for hold in found.holds:
                _add(export.held, hold, name)
        elif not missing_as_zero:
            _add(export.skipped, f"{NOTHING_HANDED_IN} --missing-as-zero gives them 0.", name)
        elif strangers:
            _add(export.held, "Not given 0, since work that matched no row may be theirs.", name)
        elif has_teams:
            reason = "Not given 0, since they may be in a team. Give the roster a group column."
            _add(export.held, reason, name)
        elif not is_blank(listed.row.cell(sheet.grade_column)):
            _add(export.skipped, f"{NOTHING_HANDED_IN} The grade that they have stays.", name)
        else:
            export.grades[listed.row] = ("0", found.comment if found else "")
            _add(export.remarks, "Given 0, as nothing was handed in.", name)
    return export


def _claimants(grades: Sequence[Grade], matches: Matches, place: int) -> list[Grade]:
    """The grades that may be this row's, without those that staff have decided against."""
    own = [grades[i] for i in (matches.student_of[place], *matches.rivals.get(place, ()))]
    ids = {each for grade in own for each in (grade.student.id, *grade.student.rivals)}
    if len(ids) > len(own):
        own = [grade for grade in grades if grade.student.id in ids]
    own = [grade for grade in own if not grade.set_aside]
    settled = [g for g in own if g.total is not None and g.student.rivals]
    return settled if len(settled) == 1 else [g for g in own if g.student.upload] or own


def _excuse(export: Export, sheet: Sheet, row: Row, grade: Grade, name: str) -> None:
    if sheet.lms == "canvas":
        export.grades[row] = ("EX", grade.comment)
        _add(export.remarks, "Excused.", name)
    else:
        _add(export.skipped, "Excused. Exclude the grade in Moodle's gradebook.", name)


def _plainly_missing(grade: Grade) -> bool:
    """An upload of the wrong files is for a human to look at."""
    nothing = grade.student.upload is None and grade.status is Status.MISSING
    return nothing and len(grade.holds) == 1 and not grade.manual


def _enter(export: Export, sheet: Sheet, row: Row, grade: Grade, points: float, name: str) -> None:
    if sheet.lms == "moodle" and sheet.maximum is not None and points > sheet.maximum + 0.005:
        points = sheet.maximum
        _add(export.remarks, "Cut to the maximum, as Moodle skips a grade above it.", name)
    earlier = parse_number(row.cell(sheet.grade_column))
    if earlier is not None and format_points(earlier) != format_points(points):
        change = f"{name}: {format_points(earlier)} to {format_points(points)}"
        _add(export.remarks, "Replaces another grade.", change)
    if grade.entry.provisional and grade.override is None:
        _add(export.remarks, "Provisional: " + " ".join(grade.entry.provisional), name)
    for flag in grade.flags:
        _add(export.remarks, flag, name)
    if sheet.lms == "canvas" and (grade.days_late or grade.student.marked_late):
        _add(export.remarks, _CANVAS_LATE_POLICY, name)
    if grade.comment and sheet.comment_column is None:
        _add(export.remarks, "The file has no place for their comments; grades.csv has.", name)
    export.grades[row] = (format_points(points), grade.comment)


def _factor(book: Gradebook, sheet: Sheet, scale: bool) -> float:
    ours = book.grades[0].max_total if book.grades else 0
    if sheet.maximum is None or not ours or (scale and sheet.maximum <= 0):
        if scale:
            raise UsageError(f'--scale needs the maximum of "{sheet.heading}", and there is none.')
        return 1
    if abs(sheet.maximum - ours) > 0.005 and not scale:
        raise UsageError(
            f'"{sheet.heading}" is out of {format_points(sheet.maximum)}, and '
            f"{book.results.assignment} is out of {format_points(ours)}. Check that it is the "
            "right column. Then correct its points, or add --scale."
        )
    return sheet.maximum / ours if scale else 1


def summary(export: Export) -> list[str]:
    lines = []
    for title, groups in (
        ("Left out until you act", export.held),
        ("Left out", export.skipped),
        ("Exported, with a remark", export.remarks),
    ):
        if groups:
            lines += ["", f"{title}:"]
        for reason, names in groups.items():
            count = f" ({count_of(len(names), 'student')})" if len(names) > 1 else ""
            lines += [f"  {reason}{count}", *(f"    {name}" for name in names)]
    return lines


def _add(groups: dict[str, list[str]], reason: str, name: str) -> None:
    groups.setdefault(reason, []).append(name)


def _label(grade: Grade, listed_name: str = "") -> str:
    """With the id, by which the student's row in marks.csv is found."""
    student = grade.student
    name = student.person.name or listed_name
    return student.id if name in student.id else f"{name} ({student.id})"


def _name(listed: Listed) -> str:
    return listed.person.name or f"line {listed.row.line}"
