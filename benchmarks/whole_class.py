"""What an instructor waits for: a batch, a regrade, and a class ten times the size."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from benchmarks import edits
from benchmarks.classes import Original, check_scores, choose_originals, editable_copy, write_class
from benchmarks.floor import mean_seconds
from benchmarks.settings import Settings, why_not
from benchmarks.table import Row
from benchmarks.timing import GRADER, BenchmarkError, Timed, timed
from grader.assignment.loader import load_assignment
from grader.basics.cores import usable_cores
from grader.engine.grader import Grader
from grader.intake.single import read_submission
from grader.sandbox.choose import choose_sandbox

SCALE_FACTOR = 10
# A bridge submission takes a third of the time of a poker one.
BRIDGE_FACTOR = 2
LARGE_CLASS = 3000
# Before the batch and again after it. A few seconds say little about a machine whose speed drifts.
FLOOR_ROUNDS = 3
QUIET_BROWSER = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
)


@cache
def _originals(settings: Settings, assignment: str) -> list[Original]:
    loaded = load_assignment(assignment)
    floor = settings.work / f"floor-{loaded.spec.name}"
    count = min(settings.class_size, settings.sample)
    return choose_originals(loaded, count, settings.sandbox, floor)


class _Class:
    """A class of one assignment, in a folder of its own, with the assignment's caches filled."""

    def __init__(
        self,
        settings: Settings,
        assignment: str,
        size: int,
        sandbox: str,
        label: str = "",
        *,
        signed: bool = False,
    ) -> None:
        self.originals = _originals(settings, assignment)[:size]
        self.size, self.sandbox = size, sandbox
        self.work = settings.work / f"{Path(assignment).name}-{sandbox}-{size}{label}"
        self.assignment = editable_copy(assignment, self.work / "assignment")
        self.scores = write_class(self.originals, size, self.work / "class", signed=signed)
        self.out = self.work / "out"
        write_class(self.originals, 1, self.work / "one")
        timed(self._command(self.work / "one", self.work / "one-out"))
        self._precompile()

    def grade(self, *, to_run: int | None, weight: float = 1, locate: bool = False) -> Timed:
        """The first run builds everything, whatever an earlier class left in the cache."""
        command = self._command(self.work / "class", self.out)
        command += [] if self.out.exists() else ["--no-cache"]
        run = timed(command, watch_memory=True, environment={"GRADER_LOCATE": str(int(locate))})
        if to_run not in (None, _submissions_run(run)):
            raise BenchmarkError(f"{to_run} submissions should have been run:\n{run.output[:500]}")
        check_scores(self.out, self.scores, weight)
        return run

    def against_floor(self, measure: str, limit: float) -> tuple[Timed, Row]:
        scripts = [original.floor_script for original in self.originals] * FLOOR_ROUNDS
        before = mean_seconds(scripts)
        run = self.grade(to_run=self.size)
        floor = (before + mean_seconds(scripts)) / 2 * self.size / usable_cores()
        basis = f"{self.size:,} students: {run.seconds:.1f} s against {floor:.1f} s"
        basis += f"; {run.peak_mb:.0f} MB of memory"
        return run, Row(measure, run.seconds / floor, limit, " x", basis)

    def _precompile(self) -> None:
        assignment = load_assignment(self.assignment)
        if assignment.spec.build.cpp is None:
            return
        works = [read_submission(assignment, self.work / "class" / name) for name in self.scores]
        with closing(choose_sandbox(self.sandbox, allow_unprotected=False)) as sandbox:
            sessions = Grader(assignment, sandbox).sessions
            sessions.prepare(sessions.common_preambles(works))

    def _command(self, source: Path, out: Path) -> list[str | Path]:
        return [*GRADER, "batch", self.assignment, source, "--out", out, "--sandbox", self.sandbox]


def _submissions_run(run: Timed) -> int:
    return int(run.output.partition(" to run")[0].rpartition(" ")[2].replace(",", ""))


def poker_rows(settings: Settings) -> Iterator[Row]:
    students = _Class(settings, "poker", settings.class_size, settings.sandbox)
    first, row = students.against_floor("A poker batch, against the floor", 1.15)
    yield row
    yield _folder_row(students)

    def regrade(how: str, limit: float, to_run: int | None, weight: float = 1) -> Row:
        run = students.grade(to_run=to_run, weight=weight)
        basis = f"{run.seconds:.1f} s against {first.seconds:.1f} s"
        measure = f"Its regrade {how}, against the first run"
        return Row(measure, 100 * run.seconds / first.seconds, limit, "%", basis)

    yield regrade("with nothing changed", 5, 0)
    edits.rename_small_case(students.assignment)
    yield regrade("after a small case is renamed", 15, None)
    edits.change_small_case(students.assignment)
    yield regrade("after a small case is changed", 15, students.size)
    edits.reword_hint_and_starter(students.assignment)
    run = students.grade(to_run=None)
    measure = "Submissions run again after the hints and the starter are edited"
    yield Row(measure, _submissions_run(run), 0, "", f"{run.seconds:.1f} s")
    edits.double_weights(students.assignment)
    yield regrade("after every weight is doubled", 5, 0, weight=2)


def _folder_row(students: _Class) -> Row:
    whole, of_one = _disk_mb(students.out), _disk_mb(students.work / "one-out")
    each = (whole - of_one) / (students.size - 1) if students.size > 1 else whole
    measure = f"Its folder on disk, scaled to {LARGE_CLASS:,} students"
    return Row(measure, each * LARGE_CLASS, 267, " MB", f"{each * 1024:.0f} KB for each")


def _disk_mb(folder: Path) -> float:
    return sum(path.stat().st_blocks for path in folder.rglob("*")) * 512 / (1 << 20)


def locating_rows(settings: Settings) -> Iterator[Row]:
    size = min(settings.class_size, settings.sample)
    without, with_it = (
        _Class(settings, "poker", size, settings.sandbox, f"-{on}").grade(to_run=size, locate=on)
        for on in (False, True)
    )
    basis = f"{size} students: {with_it.seconds:.1f} s against {without.seconds:.1f} s"
    measure = "A poker batch that locates wrong lines, against one that does not"
    yield Row(measure, with_it.seconds / without.seconds, None, " x", basis)


def bridge_rows(settings: Settings) -> Iterator[Row]:
    size = settings.class_size * BRIDGE_FACTOR
    students = _Class(settings, "bridge", size, settings.sandbox)
    yield students.against_floor("A bridge batch, against the floor", 1.0)[1]
    # A reader is spared an output that it has seen, and real students' outputs differ.
    students = _Class(settings, "bridge", size, settings.sandbox, "-signed", signed=True)
    yield students.against_floor("The same where no two students print the same", 1.0)[1]


def docker_rows(settings: Settings) -> Iterator[Row]:
    size = settings.class_size
    classes: Sequence[tuple[str, int, float]] = (
        ("poker", max(1, size // BRIDGE_FACTOR), 1.6),
        ("bridge", size * BRIDGE_FACTOR, 1.3),
    )
    for name, count, limit in classes:
        measure = f"A {name} batch in Docker, against the floor"
        if reason := why_not("docker"):
            yield Row(measure, None, limit, " x", reason)
        else:
            yield _Class(settings, name, count, "docker").against_floor(measure, limit)[1]


def scale_rows(settings: Settings) -> Iterator[Row]:
    small, large = settings.class_size, settings.class_size * SCALE_FACTOR
    runs = []
    for size in (small, large):
        students = _Class(settings, settings.scale_assignment, size, settings.sandbox, "-scale")
        runs.append(students.grade(to_run=size))
    measure = f"A batch of a small assignment, against one of 1/{SCALE_FACTOR} the size"
    basis = f"{large:,} students: {runs[1].seconds:.1f} s; {small:,}: {runs[0].seconds:.1f} s"
    yield Row(measure, runs[1].seconds / runs[0].seconds, 11, " x", basis)
    basis = f"{large:,} students; {runs[0].peak_mb:.0f} MB for {small:,}"
    yield Row("Its memory, with the workers", runs[1].peak_mb, 300, " MB", basis)
    measure = "Its dashboard, until it is usable"
    if browser := shutil.which("chromium") or shutil.which("chromium-browser"):
        seconds = _seconds_until_usable(browser, students.out / "index.html", max(students.scores))
        yield Row(measure, seconds, 2, " s", f"{large:,} students: opened, sorted and searched")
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
