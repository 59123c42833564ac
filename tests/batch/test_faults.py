"""Interruptions, and faults of the machine, in the middle of a real run."""

import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.batch.course import (
    PATIENCE_SECONDS,
    RIGHT,
    Course,
    children_of,
    descendants_of,
    is_running,
    numbered_class,
    numbered_scores,
    wait_until,
)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs /proc"),
]
SIZE = 9
SLEEPER = "#define _DEFAULT_SOURCE\n#include <unistd.h>\n" + RIGHT.replace(
    "    return year", "    sleep(3000);\n    return year"
)


def workers_of(run):
    command = Path(f"/proc/{run.pid}/cmdline").read_bytes()
    workers = []
    for child in children_of(run.pid):
        with suppress(OSError):
            if Path(f"/proc/{child}/cmdline").read_bytes() == command:
                workers.append(child)
    return workers


def contents(course):
    """All that a user sees, apart from how long each submission took."""
    paths = [*course.out.glob("st*/**/*.*"), *course.out.glob("*.csv"), course.out / "index.html"]
    return {
        path.relative_to(course.out): re.sub(r'"execution_time": [\d.]+', "", path.read_text())
        for path in paths
    }


def test_a_run_that_is_killed_and_resumed_equals_an_uninterrupted_one(tmp_path):
    course = Course(tmp_path, numbered_class(SIZE))
    with course.start("--jobs", "2") as run:
        wait_until(lambda: len(course.stored_outcomes()) >= 3)
        run.kill()
    kept = len(course.stored_outcomes())
    assert kept < SIZE
    assert f": {SIZE - kept} to run" in course.grade().stderr
    resumed = contents(course)
    course.out = tmp_path / "uninterrupted" / course.out.name
    course.grade()
    assert course.scores() == numbered_scores(SIZE)
    assert resumed == contents(course)


@pytest.mark.parametrize("ending", ["Ctrl-C", "kill", "kill -9"])
def test_nothing_is_left_running(tmp_path, ending):
    course = Course(tmp_path, {"a-sleeper": SLEEPER, "right": RIGHT})
    course.edit("types:", "limits: {idle_seconds: 3000}\ntypes:")
    with course.start("--jobs", "2", "--sandbox", "auto") as run:
        try:
            wait_until(course.stored_outcomes)
            started = descendants_of(run.pid)
            assert len(workers_of(run)) == 2
            if ending == "Ctrl-C":
                os.killpg(run.pid, signal.SIGINT)
            else:
                run.send_signal(signal.SIGTERM if ending == "kill" else signal.SIGKILL)
            output, _ = run.communicate(timeout=PATIENCE_SECONDS)
        finally:
            run.kill()
    wait_until(lambda: not any(map(is_running, started)))
    assert "Traceback" not in output
    assert not (course.out / "grades.csv").exists()
    if ending != "kill -9":
        assert (run.returncode, "The same command resumes" in output) == (130, True)


def test_a_killed_worker_loses_no_grade(tmp_path):
    course = Course(tmp_path, numbered_class(SIZE))
    with course.start("--jobs", "2") as run:
        wait_until(course.stored_outcomes)
        os.kill(workers_of(run)[0], signal.SIGKILL)
        output, _ = run.communicate(timeout=PATIENCE_SECONDS)
    assert run.returncode == 0, output
    assert course.scores() == numbered_scores(SIZE)


def test_a_submission_that_takes_its_worker_down_twice_is_an_error_and_is_not_cached(tmp_path):
    course = Course(tmp_path, numbered_class(3))
    switch = tmp_path / "die"
    switch.touch()
    # Only the student who missed the century rule is compared with this known mistake.
    dying = (
        "    import multiprocessing, os\n"
        f"    if multiprocessing.parent_process() and os.path.exists({str(switch)!r}):\n"
        "        os._exit(7)\n"
    )
    course.edit("    return year", dying + "    return year", "feedback.py")
    run = course.grade(status=3)
    assert "student-01: Error. A worker process died (exit status 7)" in run.stdout
    assert course.scores() == numbered_scores(3) | {"student-01": ""}
    assert course.rows()["student-01"]["status"] == "error"
    assert "not of the submission" in course.report("student-01")
    assert "worker process" not in course.report("student-01")

    switch.unlink()
    assert ": 1 to run" in course.grade().stderr
    assert course.scores() == numbered_scores(3)


@pytest.mark.parametrize("blocked", [".state/outcomes", "staff"])
def test_a_folder_that_cannot_be_written_gives_no_grades(tmp_path, blocked):
    course = Course(tmp_path, {"right": RIGHT})
    (course.out / ".state").mkdir(parents=True)
    (course.out / "batch.json").write_text('{"format": 1, "assignment": "dates"}')
    (course.out / blocked).touch()
    assert "repeat the command" in course.grade(status=3).stderr
    assert not (course.out / "grades.csv").exists()


def test_a_substitute_compiler_is_announced_first(tmp_path):
    course = Course(tmp_path, {"right": RIGHT})
    course.edit("compiler: gcc", "compiler: absent-cc\n    substitutes: [gcc]")
    run = course.grade()
    assert run.stdout.lstrip().startswith("Not the assignment's own toolchain")
    dashboard = (course.out / "index.html").read_text()
    assert dashboard.index("absent-cc") < dashboard.index('id="overview"')
    assert course.scores() == {"right": "20"}
