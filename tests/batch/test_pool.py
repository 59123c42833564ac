import os
import signal
from collections import deque
from io import StringIO
from pathlib import Path

import pytest
from rich.console import Console

from grader.batch import local_pool
from grader.batch.examination import examine_all
from grader.batch.local_pool import LocalPool
from grader.batch.pool import TaskFault, run_tasks
from grader.batch.progress import Display
from grader.batch.store import OutcomeStore
from grader.errors import SandboxError
from grader.records.submission import Submission


def results_of(work, tasks, size=2):
    with LocalPool(work, size) as pool:
        return dict(run_tasks(pool, deque(tasks), lambda: None))


def count_attempt(path):
    with path.open("a") as file:
        file.write("x")
    return len(path.read_text())


def act_as_named(path):
    attempts = count_attempt(path)
    if path.name == "dies" or (path.name == "dies-once" and attempts == 1):
        os.kill(os.getpid(), signal.SIGKILL)
    if path.name == "fails" or (path.name == "fails-once" and attempts == 1):
        raise SandboxError("the engine is gone")
    if path.name == "buggy":
        raise KeyError("\x1b[2J")
    return attempts


def test_a_fault_costs_only_its_own_task_one_retry(tmp_path):
    names = ["dies", "fine", "dies-once", "fails", "fails-once", "buggy", "also-fine"]
    results = results_of(act_as_named, [tmp_path / name for name in names])
    assert {path.name: result for path, result in results.items()} == {
        "fine": 1,
        "also-fine": 1,
        "dies-once": 2,
        "fails-once": 2,
        "dies": TaskFault("A worker process died (signal 9). The machine may be short of memory."),
        "fails": TaskFault("the engine is gone"),
        "buggy": TaskFault("KeyError: '\\x1b[2J'"),
    }
    assert (tmp_path / "dies").read_text() == (tmp_path / "fails").read_text() == "xx"


def test_no_more_workers_than_asked_for_and_none_is_left():
    pids = set(results_of(lambda _: os.getpid(), range(20), size=3).values())
    assert len(pids) == 3
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


def test_each_worker_tidies_up(tmp_path):
    with LocalPool(abs, 2, lambda: (tmp_path / str(os.getpid())).touch()) as pool:
        list(run_tasks(pool, deque(range(6)), lambda: None))
    assert len(list(tmp_path.iterdir())) == 2


def test_workers_can_be_spawned_where_forking_is_unsafe(monkeypatch):
    monkeypatch.setattr(local_pool, "START_METHOD", "spawn")
    assert results_of(abs, [-1, -2, 3], size=1) == {-1: 1, -2: 2, 3: 3}


def named(name):
    return Submission({"name": name})


def examine(tmp_path, work, names):
    store = OutcomeStore(tmp_path, "fingerprint")
    display = Display(Console(file=StringIO()))
    with LocalPool(work, 2) as pool, display.meter("Grading", len(names)) as meter:
        return examine_all(pool, [named(name) for name in names], named("probe"), store, meter)


def test_troublesome_submissions_in_a_row_do_not_stop_a_working_machine(tmp_path):
    def work(submission):
        if submission.sources["name"].startswith("bad"):
            raise SandboxError("too much for it")
        return b"outcome"

    bad = [f"bad-{number}" for number in range(12)]
    faults = examine(tmp_path, work, [*bad, "good"])
    assert faults == {named(name).digest: TaskFault("too much for it") for name in bad}
    assert [path.name for path in tmp_path.glob("*/*")] == [named("good").digest]


def test_a_broken_machine_stops_the_run_early(tmp_path):
    def work(_):
        count_attempt(Path(tmp_path, "attempts"))
        raise SandboxError("the engine is gone")

    with pytest.raises(SandboxError, match=r"nothing can be graded here\. the engine is gone"):
        examine(tmp_path, work, [str(number) for number in range(3000)])
    assert len((tmp_path / "attempts").read_text()) < 3000
