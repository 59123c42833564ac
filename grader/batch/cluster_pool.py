"""Workers of a Dask cluster, behind the same interface as the local ones.

Each worker is sent the examiner once, and gets submissions only after it has shown that it grades
as this machine does. Tasks are pinned to such workers, and `run_tasks` does the retrying.
"""

import logging
import os
import queue
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from grader.batch.examiner import Examiner
from grader.batch.pool import TaskFault, attempt, fault_of
from grader.errors import SandboxError, UsageError
from grader.records.submission import Submission

CONNECT_SECONDS = 10
CENSUS_SECONDS = 0.5


@dataclass
class _ClusterWorker:
    threads: int
    # The future of its own prepared examiner. Dask frees it when this client leaves.
    examiner: Any
    # The future of a trial that it has still to pass.
    trial: Any
    # Futures by ticket.
    tasks: dict[int, Any] = field(default_factory=dict)

    @property
    def has_room(self) -> bool:
        return self.trial is None and len(self.tasks) < self.threads


class ClusterPool:
    """Use it as a context manager. `say` is told of workers that are refused or lost."""

    def __init__(self, examiner: Examiner, address: str, say: Callable[[str], None]) -> None:
        self._examiner = examiner
        self._address = address
        self._say = say
        self._workers: dict[str, _ClusterWorker] = {}
        self._refusals: dict[str, str] = {}
        self._news: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._next_census = 0.0
        self._waiting_for_workers = False

    def __enter__(self) -> "ClusterPool":
        self._client = _connect(self._address)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)

    def has_room(self) -> bool:
        return any(worker.has_room for worker in self._workers.values())

    def start(self, ticket: int, task: Submission) -> None:
        address, worker = next(item for item in self._workers.items() if item[1].has_room)
        worker.tasks[ticket] = self._submit(address, _examine, worker.examiner, _Sealed(task))

    def collect(self, timeout_seconds: float) -> list[tuple[int, bytes | TaskFault]]:
        with suppress(queue.Empty):
            self._news.get(timeout=timeout_seconds)
        ended: list[tuple[int, bytes | TaskFault]] = []
        if time.monotonic() >= self._next_census:
            ended += self._take_census()
        for address, worker in self._workers.items():
            if worker.trial is not None and worker.trial.done() and address not in self._refusals:
                self._judge_trial(address, worker)
            for ticket in [ticket for ticket, future in worker.tasks.items() if future.done()]:
                result = _result_of(worker.tasks.pop(ticket))
                if isinstance(result, TaskFault):
                    # A broken worker fails fast, and so would draw every retry to itself.
                    worker.trial = worker.trial or self._submit(
                        address, _probe_worker, worker.examiner
                    )
                    result = TaskFault(f"On the worker {address}: {result.message}")
                ended.append((ticket, result))
        return ended

    def _submit(self, address: str, function: Callable[..., object], *arguments: object) -> Any:
        try:
            future = self._client.submit(function, *arguments, workers=[address], pure=False)
        except Exception as error:
            raise self._scheduler_lost() from error
        future.add_done_callback(self._news.put)
        return future

    def _take_census(self) -> list[tuple[int, bytes | TaskFault]]:
        """Try out the workers that have come, and give up the tasks of those that have gone."""
        self._next_census = time.monotonic() + CENSUS_SECONDS
        try:
            threads: dict[str, int] = self._client.nthreads()
        except Exception as error:
            raise self._scheduler_lost() from error
        lost: list[tuple[int, bytes | TaskFault]] = []
        for address in self._workers.keys() - threads.keys():
            self._say(f"The worker {address} has gone. Its work goes to the others.")
            fault = TaskFault(f"The worker {address} went away.")
            lost += [(ticket, fault) for ticket in self._workers.pop(address).tasks]
            self._refusals.pop(address, None)
        for address in threads.keys() - self._workers.keys():
            examiner = self._submit(address, _unseal, _Sealed(self._examiner))
            trial = self._submit(address, _probe_worker, examiner)
            self._workers[address] = _ClusterWorker(threads[address], examiner, trial)
        if not threads and not self._waiting_for_workers:
            self._say(f"Waiting for a worker to join {self._address}.")
        self._waiting_for_workers = not threads
        if threads and self._refusals.keys() == threads.keys():
            raise SandboxError(
                f"No worker of {self._address} can be used. {next(iter(self._refusals.values()))}"
            )
        return lost

    def _judge_trial(self, address: str, worker: _ClusterWorker) -> None:
        result = _result_of(worker.trial)
        if isinstance(result, TaskFault):
            self._refusals[address] = result.message
            self._say(f"Refused the worker {address}. {result.message}")
        else:
            worker.trial = None

    def _scheduler_lost(self) -> SandboxError:
        return SandboxError(
            f"Lost the Dask scheduler at {self._address}. Finished submissions are kept: "
            "start it again and repeat the command."
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise UsageError(
            "--scheduler needs Dask. Install grader with its `dask` extra, "
            "or run: pip install distributed"
        ) from error
    if not os.environ.get("GRADER_DEBUG"):
        # Dask and its event loop log tracebacks, until the very exit, of faults that we report.
        logging.disable()
    connect: Callable[..., Any] = Client
    try:
        # Asked first: a Client that fails on its address hangs as it is discarded.
        get_address_host_port(address)
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise UsageError(
            f"Cannot use the scheduler address {address!r}: {error}. Give tcp://HOST:8786."
        ) from error
    except OSError as error:
        raise SandboxError(
            f"No Dask scheduler answers at {address}. Check the address, and that it is running."
        ) from error


def _result_of(future: Any) -> bytes | TaskFault:
    try:
        result: bytes | TaskFault = future.result(timeout=CONNECT_SECONDS)
    except Exception as error:
        return fault_of(error)
    return result


def _unseal(sealed: "_Sealed") -> object:
    return sealed.content


def _probe_worker(examiner: Examiner) -> bytes | TaskFault:
    return attempt(examiner, examiner.probe)


def _examine(examiner: Examiner, sealed: "_Sealed") -> bytes | TaskFault:
    return attempt(examiner, sealed.content)


class _Sealed:
    """Keeps Dask from taking a dataclass apart in search of futures."""

    def __init__(self, content: Any) -> None:
        self.content = content
