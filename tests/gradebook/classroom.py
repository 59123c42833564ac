"""A graded class, without running any code."""

import csv

from grader.gradebook.book import write_gradebook
from grader.gradebook.entry import Entry
from grader.intake.student import Person, Student
from grader.records.report import Status
from tests.intake.assignments import library


def entry(id, score=80, status=Status.GRADED, digest="first", person=None, student=None, **keys):
    graded = status is Status.GRADED
    return Entry(
        Student(id, person or Person(), **{"upload": id} | (student or {})),
        digest,
        status,
        "" if graded else "The reason.",
        score if graded else None,
        90,
        **keys,
    )


def write(folder, entries, deadline=None, manual_points=10, **policies):
    assignment = library(manual_points=manual_points, policies=policies)
    return write_gradebook(folder, assignment, entries, deadline)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def mark(folder, student, **cells):
    rows = read_csv(folder / "marks.csv")
    next(row for row in rows if row["student"] == student).update(cells)
    with (folder / "marks.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({key: None for row in rows for key in row}))
        writer.writeheader()
        writer.writerows(rows)
