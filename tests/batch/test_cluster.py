"""`--scheduler`, on a real Dask scheduler and worker processes on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.batch.course import (
    PATIENCE_SECONDS,
    Course,
    numbered_class,
    numbered_scores,
    wait_until,
)

pytest.importorskip("distributed")
pytestmark = pytest.mark.slow
LOOPBACK_ONLY = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SIZE = 9


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        contact = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", contact)

        def address():
            with suppress(OSError, ValueError):
                return json.loads(contact.read_text())["address"]

        self.address = wait_until(address)

    def add_worker(self, **environment):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **environment)

    def _start(self, role, *arguments, **environment):
        # A folder and a cache of its own, as on another machine.
        home = self.folder / f"{role}-{len(self.processes)}"
        home.mkdir()
        private = {"GRADER_CACHE": str(home / "cache"), "DASK_TEMPORARY_DIRECTORY": str(home)}
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *LOOPBACK_ONLY],
                cwd=home,
                env=os.environ | private | environment,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        process.cache = home / "cache"
        return process

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    cluster.stop()


@pytest.fixture
def other_gcc(tmp_path):
    """The environment of a machine whose gcc tells another version."""
    program = tmp_path / "tools/bin/gcc"
    program.parent.mkdir(parents=True)
    real = shutil.which("gcc")
    program.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo gcc 99.0\nexec {real} "$@"\n')
    program.chmod(0o755)
    return {"GRADER_TOOL_PATH": f"{program.parent}:/usr/local/bin:/usr/bin:/bin"}


def test_grades_equal_the_local_ones_though_a_worker_is_killed_midway(tmp_path, cluster):
    course = Course(tmp_path, numbered_class(SIZE))
    doomed = cluster.add_worker()
    with course.start("--scheduler", cluster.address) as run:
        try:
            wait_until(lambda: course.stored_outcomes() or run.poll() is not None)
            # The assignment reaches the worker that joins late, although no file holds it now.
            course.assignment.rename(tmp_path / "moved")
            doomed.kill()
            assert len(course.stored_outcomes()) < SIZE
            late = [cluster.add_worker(), cluster.add_worker()]
            output, _ = run.communicate(timeout=PATIENCE_SECONDS)
        finally:
            run.kill()
    assert run.returncode == 0, output
    assert "has gone" in output
    assert any(worker.cache.exists() for worker in late)
    assert course.scores() == numbered_scores(SIZE)

    on_the_cluster = course.rows(), [course.results(s)["tests"] for s in course.scores()]
    (tmp_path / "moved").rename(course.assignment)
    course.out = tmp_path / "local"
    course.grade()
    assert on_the_cluster == (course.rows(), [course.results(s)["tests"] for s in course.scores()])


def test_a_worker_with_another_toolchain_grades_nothing(tmp_path, cluster, other_gcc):
    course = Course(tmp_path, numbered_class(3))
    cluster.add_worker(**other_gcc)
    options = ("--scheduler", cluster.address, "--sandbox", "none")
    run = course.grade(*options, status=3)
    assert "No worker of" in run.stderr
    assert "Its toolchain differs: it has gcc 99.0 where the batch has gcc" in run.stderr
    assert course.stored_outcomes() == []

    fit = cluster.add_worker()
    wait_until(lambda: "Registered to" in (fit.cache.parent / "log").read_text())
    course.grade(*options)
    assert course.scores() == numbered_scores(3)
    for student in course.scores():
        assert "gcc 99.0" not in course.staff_page(student)


def test_losing_the_scheduler_stops_the_run_and_keeps_its_work(tmp_path, cluster):
    course = Course(tmp_path, numbered_class(SIZE))
    cluster.add_worker()
    with course.start("--scheduler", cluster.address) as run:
        try:
            wait_until(lambda: course.stored_outcomes() or run.poll() is not None)
            cluster.scheduler.kill()
            output, _ = run.communicate(timeout=PATIENCE_SECONDS)
        finally:
            run.kill()
    assert (run.returncode, "Lost the Dask scheduler" in output) == (3, True), output
    assert "Traceback" not in output
    assert course.stored_outcomes() and not (course.out / "grades.csv").exists()


def test_a_scheduler_that_does_not_answer_or_cannot_exist(tmp_path):
    course = Course(tmp_path, numbered_class(1))
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{not_listening.getsockname()[1]}"
        assert "No Dask scheduler answers" in course.grade("--scheduler", address, status=3).stderr
    for address in ("smoke-signal://127.0.0.1:1", ""):
        assert "tcp://HOST:8786" in course.grade("--scheduler", address, status=2).stderr
