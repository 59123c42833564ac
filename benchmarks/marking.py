"""How soon the next student appears in `grader mark`, from the key press to the painted frame."""

import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.settings import Settings
from benchmarks.table import Row
from benchmarks.timing import BenchmarkError
from grader.marking.anonymity import handle_of
from grader.marking.changes import propose
from grader.marking.page_refresh import QUIET_SECONDS
from grader.marking.requests import ChangeRequest
from grader.marking.session import MarkingSession

# Times the size of a batch: 1,000 students for 300.
CLASS_FACTOR = 10 / 3
LIMIT_MS = 200
MAX_VISITS = 40
FUNCTIONS = 25
ASSIGNMENT = Path(__file__).with_name("dates")
_RUBRIC = """
rubric:
  sections:
    - {name: Style, items: [{id: names, points: -1, text: Unclear names.}]}
"""
_STOPWATCH = """() => {
  window.shown = new Promise((done) => addEventListener("keydown", ({timeStamp}) => {
    new MutationObserver((_, observer) => {
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
    }).observe(document.getElementById("code"), {childList: true});
  }, {once: true, capture: true}));
}"""


def marking_rows(settings: Settings) -> Iterator[Row]:
    size = max(4, round(settings.class_size * CLASS_FACTOR))
    visits = min(MAX_VISITS, max(1, size // 8))
    measure = "`mark`: the next student"
    if not (chromium := shutil.which("chromium")):
        yield Row(measure, None, LIMIT_MS, " ms", "chromium is not installed")
        return
    out = _graded_class(settings, size, visits)
    _mark_most(out, visits)
    steady, busy = _times(out, chromium, visits)
    for name, times in ((measure, steady), (f"{measure}, while reports are rewritten", busy)):
        basis = f"{size:,} students: the slowest of {len(times)}"
        basis += f"; median {statistics.median(times):.0f} ms"
        yield Row(name, max(times), LIMIT_MS, " ms", basis)


def _graded_class(settings: Settings, size: int, visits: int) -> Path:
    """Each student who is visited has about 300 lines of their own, so that no cache answers."""
    work = settings.work / "marking"
    assignment = shutil.copytree(ASSIGNMENT, work / "dates")
    with (assignment / "assignment.yaml").open("a") as file:
        file.write(_RUBRIC)
    solution = (ASSIGNMENT / "dates.c").read_text()
    for number in range(size):
        folder = work / "class" / f"student-{number:04}"
        folder.mkdir(parents=True)
        random = Random(max(0, number - (size - visits - 2)))
        functions = (_function(f"helper_{n}", random) for n in range(FUNCTIONS))
        (folder / "dates.c").write_text(solution + "".join(functions))
    command = f"batch dates class --out out --sandbox {settings.sandbox}".split()
    result = subprocess.run(
        [sys.executable, "-m", "grader", *command], cwd=work, capture_output=True, text=True
    )
    if result.returncode:
        raise BenchmarkError(f"The class could not be graded: {result.stderr or result.stdout}")
    return work / "out"


def _function(name: str, random: Random) -> str:
    steps = "".join(
        f"    if (value % {random.randint(2, 9)} == 0) {{\n"
        f"        value = value / 2 + {random.randint(1, 3)};\n    }}\n"
        for _ in range(3)
    )
    return f"\nint {name}(int value) {{\n{steps}    return value;\n}}\n"


def _mark_most(out: Path, visits: int) -> None:
    """All but those to be visited get two comments, one of them with the rubric's item."""
    session, random = MarkingSession(out), Random(1)
    for number, (student, grade) in enumerate(list(session.grades.items())[: -visits - 1]):
        for place, item in enumerate(("names", "")):
            remark = random.randrange(200)
            action = {"type": "line", "line": remark + 1, "text": f"Remark {remark}", "item": item}
            request = {
                "id": f"{number:015x}{place}",
                "marker": "marker-a",
                "student": handle_of(student),
                "basis": grade.entry.submission_digest,
                "action": action,
            }
            session.commit(propose(session, ChangeRequest.model_validate(request)).change)
    session.batch.refresh()


def _times(out: Path, chromium: str, visits: int) -> tuple[list[float], list[float]]:
    """Each student is marked first. After every fourth, the rewriting is given time to start."""
    from playwright.sync_api import sync_playwright

    steady: list[float] = []
    busy: list[float] = []
    command = [sys.executable, "-m", "grader", "mark", str(out), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            lines = (re.search(r"http://\S+", line) for line in server.stdout or ())
            if not (address := next(filter(None, lines), None)):
                raise BenchmarkError("`grader mark` printed no address.")
            with sync_playwright() as playwright:
                offline = ["--disable-background-networking", "--disable-component-update"]
                page = playwright.chromium.launch(executable_path=chromium, args=offline).new_page()
                page.goto(address[0])
                page.wait_for_selector("#code .line")
                for visit in range(visits):
                    page.keyboard.press("1")
                    page.wait_for_selector("button.item[aria-pressed=true]")
                    pauses = visit % 4 == 0
                    time.sleep(QUIET_SECONDS + 0.1 if pauses else 0.1)
                    page.evaluate(_STOPWATCH)
                    page.keyboard.press("n")
                    (busy if pauses else steady).append(page.evaluate("window.shown"))
        finally:
            server.kill()
    return steady or busy, busy
