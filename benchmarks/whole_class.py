"""What an instructor waits for: a batch, a regrade, and a class ten times the size."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.classes import (
    check_scores,
    choose_originals,
    double_weights,
    editable_copy,
    write_class,
)
from benchmarks.floor import mean_seconds
from benchmarks.settings import Settings, why_not
from benchmarks.table import Row
from benchmarks.timing import GRADER, BenchmarkError, Timed, timed
from grader.assignment.loader import load_assignment
from grader.basics.cores import usable_cores

SCALE_FACTOR = 10
QUIET_BROWSER = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
)


class _Class:
    """A class of one assignment, in a folder of its own."""

    def __init__(self, settings: Settings, assignment: str, size: int, label: str) -> None:
        self.work = settings.work / label
        self.size = size
        self.originals = choose_originals(
            load_assignment(assignment),
            min(size, settings.sample),
            settings.sandbox,
            self.work / "floor",
        )
        self.assignment = editable_copy(assignment, self.work / "assignment")
        self.scores = write_class(self.originals, size, self.work / "class")
        self.out = self.work / "out"

    def warm_up(self, sandbox: str) -> None:
        """Fill the cache of drivers and answers, as writing the assignment would have."""
        write_class(self.originals, 1, self.work / "one")
        timed(self._command(self.work / "one", self.work / "one-out", sandbox))

    def grade(self, sandbox: str, *, to_run: int, weight: float = 1) -> Timed:
        run = timed(self._command(self.work / "class", self.out, sandbox), watch_memory=True)
        if f": {to_run:,} to run" not in run.output:
            raise BenchmarkError(f"{to_run} submissions should have been run:\n{run.output[:500]}")
        check_scores(self.out, self.scores, weight)
        return run

    def floor_seconds(self) -> float:
        return mean_seconds([original.floor_script for original in self.originals])

    def _command(self, source: Path, out: Path, sandbox: str) -> list[str | Path]:
        return [*GRADER, "batch", self.assignment, source, "--out", out, "--sandbox", sandbox]


def batch_rows(settings: Settings, assignment: str, *, docker: bool) -> Iterator[Row]:
    size, cores = settings.class_size, usable_cores()
    sandbox, limit = ("docker", 1.6) if docker else (settings.sandbox, 1.25)
    measure = f"Batch of {size:,}, {assignment} ({sandbox}), against floor x {size:,} / {cores}"
    if reason := why_not(sandbox):
        yield Row(measure, None, limit, " x", reason)
        return
    students = _Class(settings, assignment, size, f"{assignment}-{sandbox}")
    students.warm_up(sandbox)
    floor_before = students.floor_seconds()
    first = students.grade(sandbox, to_run=size)
    floor = (floor_before + students.floor_seconds()) / 2
    basis = (
        f"{first.seconds:.1f} s against {floor * size / cores:.1f} s; floor {floor:.2f} s, "
        f"the mean of the {len(students.originals)} examples that the class is varied from; "
        f"harness {first.peak_mb:.0f} MB"
    )
    yield Row(measure, first.seconds / (floor * size / cores), limit, " x", basis)
    if docker:
        return
    unchanged = students.grade(sandbox, to_run=0)
    double_weights(students.assignment)
    reweighed = students.grade(sandbox, to_run=0, weight=2)
    for how, run in (("unchanged", unchanged), ("after every weight is doubled", reweighed)):
        basis = f"{run.seconds:.1f} s against {first.seconds:.1f} s"
        share = 100 * run.seconds / first.seconds
        yield Row(f"The same {assignment} batch again, {how}", share, 5, "%", basis)


def scale_rows(settings: Settings) -> Iterator[Row]:
    name = load_assignment(settings.scale_assignment).spec.name
    small, large = settings.class_size, settings.class_size * SCALE_FACTOR
    runs = []
    for size in (small, large):
        students = _Class(settings, settings.scale_assignment, size, f"scale-{size}")
        students.warm_up(settings.sandbox)
        runs.append(students.grade(settings.sandbox, to_run=size))
    which = f"{large:,} submissions of `{name}`"
    basis = f"{runs[1].seconds:.1f} s against {runs[0].seconds:.1f} s ({settings.sandbox})"
    yield Row(f"{which} against {small:,}", runs[1].seconds / runs[0].seconds, 11, " x", basis)
    basis = f"peak PSS of the command and its workers; {runs[0].peak_mb:.0f} MB for {small:,}"
    yield Row(f"The harness's memory for {which}", runs[1].peak_mb, 300, " MB", basis)
    measure = "Their dashboard, until it is usable"
    if browser := shutil.which("chromium") or shutil.which("chromium-browser"):
        seconds = _seconds_until_usable(browser, students.out / "index.html", max(students.scores))
        yield Row(measure, seconds, 2, " s", "in Chromium: opened, sorted, and a student found")
    else:
        yield Row(measure, None, 2, " s", "Chromium is not installed")


def _seconds_until_usable(executable: str, dashboard: Path, student: str) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=list(QUIET_BROWSER))
        page = browser.new_page()
        started = time.perf_counter()
        page.goto(dashboard.as_uri())
        page.click('.roll button[title="Sort by Score"]')
        page.fill("#search", student)
        page.wait_for_selector(f'.roll tr:only-child a[href="staff/{student}.html"]')
        seconds = time.perf_counter() - started
        browser.close()
    return seconds
