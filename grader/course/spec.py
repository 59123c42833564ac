"""The format of a course file, and its loader."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.loader import SPEC_FILE, built_in_names, load_assignment
from grader.assignment.model import Assignment
from grader.assignment.record import Record, about
from grader.assignment.yaml_text import Document, Location, read_document, validate
from grader.errors import AssignmentError, UsageError
from grader.gradebook.deadline import Deadline, Term, parse_deadline, zone_name
from grader.gradebook.lateness import MAX_DAYS
from grader.intake.dates import parse_date

FORMAT_VERSION = 1
MINUTES_A_DAY = 24 * 60
# The other columns of term.csv, and the files beside the assignments' folders.
_RESERVED = ("student", "late_days_used", "late_days_left", "index.html", "term.csv", "course.json")


class LateRules(Record):
    days: int | None = about("Each student's late days for the term.", None, ge=0, le=MAX_DAYS)
    most_per_assignment: int | None = about(
        "The most late days that one assignment can take.", None, ge=0, le=MAX_DAYS
    )
    grace_minutes: int = about(
        "How long after each due time work is still on time.", 0, ge=0, le=MINUTES_A_DAY
    )
    penalty_percent: float | None = about(
        "The cost of each day that no late day covers. By default, the assignment's own.",
        None,
        ge=0,
        le=100,
    )


class CourseworkSpec(Record):
    name: str = about("Names its folder and its column of term.csv.")
    assignment: str = about("A built-in assignment's name, or an assignment's folder.")
    due: str = about('The deadline, as in "2030-03-01 23:59".')
    source: str | None = about("The class's download. Leave it out until there is one.", None)
    extensions: str | None = about(
        "A table of extensions, excused work, teams or times, such as a Moodle worksheet.", None
    )
    published: bool = about("Whether students' reports show totals and hidden feedback.", False)
    seed: int | None = about("The seed of generated cases, if not the assignment's.", None, ge=0)


class CourseSpec(Record):
    format: int = about("The version of this format.", FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    title: str = about("Heads the term page.", "Course")
    timezone: str = about("The course's time zone, as in America/Chicago.")
    roster: str | None = about("A table of the class.", None)
    late: LateRules = about("The rules for late work.", LateRules())
    assignments: tuple[CourseworkSpec, ...] = about("In any order.", min_length=1)


@dataclass(frozen=True)
class Coursework:
    """One assignment of the term that has been handed in."""

    spec: CourseworkSpec
    assignment: Assignment
    source: Path
    extensions: Path | None
    deadline: Deadline


@dataclass(frozen=True)
class Course:
    path: Path
    spec: CourseSpec
    roster: Path | None
    # In order of due date.
    works: tuple[Coursework, ...]


def load_course(path: Path) -> Course:
    """Raises one error that lists every mistake, each with its line."""
    document = read_document(path)
    spec = validate(document, CourseSpec)
    _check(spec, document, path.parent)
    document.raise_errors()
    dated = [(parse_deadline(each.due, spec.timezone), each) for each in spec.assignments]
    late, folder = spec.late, path.parent
    works: list[Coursework] = []
    for due, each in sorted(dated, key=lambda pair: pair[0].due):
        if each.source is None:
            continue
        earlier = tuple(work.spec.name for work in works)
        term = Term(earlier, late.most_per_assignment, late.penalty_percent)
        works.append(
            Coursework(
                spec=each,
                assignment=_assignment(each.assignment, folder),
                source=folder / each.source,
                extensions=folder / each.extensions if each.extensions else None,
                deadline=Deadline(due.due, due.timezone, late.grace_minutes, term),
            )
        )
    if not works:
        raise AssignmentError(f'{path}: no assignment has a "source", so there is nothing to grade')
    return Course(path, spec, folder / spec.roster if spec.roster else None, tuple(works))


def _check(spec: CourseSpec, document: Document, folder: Path) -> None:
    def check_path(location: Location, name: str | None, remedy: str = "") -> None:
        if name is not None and not (name and (folder / name).exists()):
            message = f'"{name}" does not exist (paths start at this file\'s folder){remedy}'
            document.complain(location, message)

    try:
        zone_name(spec.timezone, "timezone")
    except UsageError as error:
        document.complain(("timezone",), str(error))
    check_path(("roster",), spec.roster)
    names = list(_RESERVED)
    for number, each in enumerate(spec.assignments):
        place = ("assignments", number)
        if not re.fullmatch(r"\w([\w .-]{0,58}\w)?", each.name):
            rule = "use up to 60 letters, digits, spaces, dots and dashes"
            document.complain((*place, "name"), f'"{each.name}" cannot name a folder; {rule}')
        elif each.name.casefold() in names:
            document.complain((*place, "name"), f'the name "{each.name}" is taken; choose another')
        names.append(each.name.casefold())
        try:
            parse_date(each.due)
        except ValueError as error:
            document.complain((*place, "due"), f'"{each.due}" {error}')
        check_path((*place, "source"), each.source, "; leave the key out until there is a download")
        if each.source is not None:
            check_path((*place, "extensions"), each.extensions)
            if each.assignment not in built_in_names():
                check_path((*place, "assignment"), each.assignment)


def _assignment(name: str, folder: Path) -> Assignment:
    is_built_in = name in built_in_names() and not (folder / name / SPEC_FILE).is_file()
    # Reports quote the argument, and must not show where staff keep the course.
    return replace(load_assignment(name if is_built_in else folder / name), argument=name)
