"""Worker processes on this machine. One that dies is replaced, and none outlives the batch.

The standard library's pools will not do: when one worker dies they fail every task, or hang.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic

from grader.batch.pool import Result, Task, TaskFault, attempt

# Forked workers share the prepared cases with their parent. Only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# How long a worker that is told to stop may take to remove its sandbox.
GRACE_SECONDS = 20
ORPHAN_CHECK_SECONDS = 0.2


@dataclass(frozen=True)
class _Worker:
    process: BaseProcess
    pipe: Connection


class LocalPool(Generic[Task, Result]):
    """Up to `size` processes that call `work`, and at last `tidy`. Use it as a context manager."""

    def __init__(
        self, work: Callable[[Task], Result], size: int, tidy: Callable[[], None] | None = None
    ) -> None:
        self._work = work
        self._tidy = tidy
        self._size = size
        self._idle: list[_Worker] = []
        self._busy: dict[int, _Worker] = {}

    def __enter__(self) -> "LocalPool[Task, Result]":
        # A collection writes to every object that it visits, which would unshare their pages.
        gc.freeze()
        return self

    def __exit__(self, *_: object) -> None:
        workers = [*self._idle, *self._busy.values()]
        for worker in workers:
            worker.process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for worker in workers:
            _stop_worker(worker, deadline - time.monotonic())
        gc.unfreeze()

    def has_room(self) -> bool:
        return len(self._busy) < self._size

    def start(self, ticket: int, task: Task) -> None:
        worker = self._idle.pop() if self._idle else self._start_worker()
        self._busy[ticket] = worker
        # If it has died, `collect` says so.
        with suppress(ConnectionError):
            worker.pipe.send(task)

    def collect(self, timeout_seconds: float) -> list[tuple[int, Result | TaskFault]]:
        ready = wait([worker.pipe for worker in self._busy.values()], timeout_seconds)
        ended = [
            ticket
            for ticket, worker in self._busy.items()
            if worker.pipe in ready or not worker.process.is_alive()
        ]
        return [(ticket, self._receive(ticket)) for ticket in ended]

    def _receive(self, ticket: int) -> Result | TaskFault:
        worker = self._busy[ticket]
        with suppress(EOFError, OSError):
            if worker.pipe.poll():
                result: Result | TaskFault = worker.pipe.recv()
                self._idle.append(self._busy.pop(ticket))
                return result
        _stop_worker(self._busy.pop(ticket), GRACE_SECONDS)
        status = worker.process.exitcode or 0
        ending = f"signal {-status}" if status < 0 else f"exit status {status}"
        return TaskFault(f"A worker process died ({ending}). The machine may be short of memory.")

    def _start_worker(self) -> _Worker:
        ours, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context(START_METHOD)
        process = context.Process(  # type: ignore[attr-defined]
            target=_serve, args=(self._work, self._tidy, theirs, os.getpid())
        )
        process.start()
        theirs.close()
        return _Worker(process, ours)


def _stop_worker(worker: _Worker, patience_seconds: float) -> None:
    worker.process.join(max(0, patience_seconds))
    worker.process.kill()
    worker.process.join()
    worker.pipe.close()


def _serve(
    work: Callable[[Task], Result], tidy: Callable[[], None] | None, pipe: Connection, parent: int
) -> None:
    # Ctrl-C reaches the whole process group, and the parent decides what follows. SIG_IGN would
    # be inherited by student programs; a handler is not.
    signal.signal(signal.SIGINT, _disregard)
    signal.signal(signal.SIGTERM, _leave)
    signal.signal(signal.SIGHUP, _leave if _minds_hangup() else signal.SIG_IGN)
    threading.Thread(target=_leave_when_orphaned, args=(parent,), daemon=True).start()
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                pipe.send(attempt(work, pipe.recv()))
    finally:
        if tidy is not None:
            tidy()


def _minds_hangup() -> bool:
    """False under nohup."""
    return signal.getsignal(signal.SIGHUP) != signal.SIG_IGN


def _disregard(*_: object) -> None:
    pass


def _leave(*_: object) -> None:
    """Unwind, so that an open sandbox is removed, and let no second signal interrupt that."""
    signal.signal(signal.SIGTERM, _disregard)
    signal.signal(signal.SIGHUP, _disregard)
    raise SystemExit(1)


def _leave_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(ORPHAN_CHECK_SECONDS)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)
