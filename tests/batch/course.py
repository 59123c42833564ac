"""A small assignment and a class for it, graded with the real command."""

import csv
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support import ROOT, host_sandbox, run_grader

DATES = ROOT / "benchmarks" / "dates"
RIGHT = (DATES / "dates.c").read_text()
# Fails only the hidden case "centuries", whose first input is HIDDEN_INPUT.
CENTURY_MISSED = (DATES / "examples/century-rule-missed/dates.c").read_text()
HIDDEN_INPUT = "7300"
LONG_FEBRUARY = RIGHT.replace("leap ? 29 : 28", "leap ? 30 : 29")
NOT_C = RIGHT.replace("return year", "retrun year")
PATIENCE_SECONDS = 180


def varied(source, number):
    return f"{source}\nint variant_{number};\n"


def numbered_class(size):
    sources = (RIGHT, CENTURY_MISSED, LONG_FEBRUARY)
    return {f"student-{n:02}": varied(sources[n % 3], n) for n in range(size)}


def numbered_scores(size):
    return {f"student-{n:02}": ("20", "14", "10")[n % 3] for n in range(size)}


class Course:
    def __init__(self, folder, students):
        self.assignment = shutil.copytree(DATES, folder / "dates")
        self.source = folder / "class"
        self.out = folder / "out"
        for student, text in students.items():
            self.hand_in(student, text)

    def hand_in(self, student, content, name="dates.c"):
        (self.source / student).mkdir(parents=True, exist_ok=True)
        data = content.encode() if isinstance(content, str) else content
        (self.source / student / name).write_bytes(data)

    def edit(self, old, new, name="assignment.yaml"):
        path = self.assignment / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def arguments(self, *options):
        """The quickest sandbox is used, unless `options` name another."""
        sandbox = ("--sandbox", host_sandbox().name)
        return ["batch", self.assignment, self.source, "--out", self.out, *sandbox, *options]

    def grade(self, *options, status=0):
        run = run_grader(*self.arguments(*options))
        assert run.returncode == status, run.stdout + run.stderr
        assert "Traceback" not in run.stderr
        return run

    def start(self, *options):
        return subprocess.Popen(
            [sys.executable, "-m", "grader", *map(str, self.arguments(*options))],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def scores(self):
        return {student: row["score"] for student, row in self.rows().items()}

    def mark(self, student, **cells):
        rows = self.rows("marks.csv")
        rows[student].update(cells)
        with (self.out / "marks.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[student])
            writer.writeheader()
            writer.writerows(rows.values())

    def report(self, student):
        return (self.out / "students" / student / "report.html").read_text()

    def staff_page(self, student):
        return (self.out / "staff" / f"{student}.html").read_text()

    def results(self, student):
        return json.loads((self.out / "students" / student / "results.json").read_text())

    def stored_outcomes(self):
        return sorted(self.out.glob(".state/outcomes/*/[!.]*"))


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def children_of(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            found += map(int, listing.read_text().split())
        except OSError:
            continue
    return found


def descendants_of(pid):
    return [each for child in children_of(pid) for each in (child, *descendants_of(child))]
