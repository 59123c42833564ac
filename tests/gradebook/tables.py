"""Rosters and uploads for tests, and a class's grades from the two."""

from grader.gradebook.enrolment import enrol
from grader.gradebook.lateness import parse_deadline
from grader.gradebook.roster import read_roster
from grader.intake.student import Person, Student
from tests.gradebook.classroom import entry, write

DUE = parse_deadline("2030-03-01 23:59", "Europe/Berlin")


def roster_of(folder, text):
    (folder / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(folder / "roster.csv")


def uploaded(id, **person):
    return Student(id, Person(**person), upload=id)


def graded(folder, students, roster_text=None, deadline=DUE):
    """Everyone who handed in scores 80, and a day late costs 10%."""
    roster = roster_of(folder, roster_text) if roster_text else None
    entries = [
        entry(each.id, person=each.person, student=_rest(each))
        for each in enrol(students, roster).students
        if each.upload
    ]
    return write(folder, entries, deadline, manual_points=0, late_penalty_percent=10)


def totals(book):
    return {grade.student.id: grade.total for grade in book.grades}


def _rest(student):
    return {key: value for key, value in vars(student).items() if key not in ("id", "person")}
