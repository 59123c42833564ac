"""Handing tasks to workers, here or on a cluster, and trying once more after a fault."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Protocol, TypeVar

from grader.basics.text import clip, printable
from grader.errors import GraderError

Task = TypeVar("Task")
Result = TypeVar("Result")
TaskIn = TypeVar("TaskIn", contravariant=True)

TICK_SECONDS = 0.25
MAX_FAULT_CHARACTERS = 2000


@dataclass(frozen=True)
class TaskFault:
    """Why a task has no result. It is never the student's doing."""

    message: str


class Pool(Protocol[TaskIn, Result]):
    def has_room(self) -> bool:
        """Whether a worker is free."""

    def start(self, ticket: int, task: TaskIn) -> None: ...

    def collect(self, timeout_seconds: float) -> list[tuple[int, Result | TaskFault]]:
        """The tasks that have ended, by ticket. One whose worker died ends in a TaskFault."""


def attempt(work: Callable[[Task], Result], task: Task) -> Result | TaskFault:
    """What every worker does with a task."""
    try:
        return work(task)
    except Exception as error:
        return fault_of(error)


def fault_of(error: BaseException) -> TaskFault:
    text = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
    return TaskFault(clip(printable(text), MAX_FAULT_CHARACTERS))


def run_tasks(
    pool: Pool[Task, Result], waiting: deque[Task], tick: Callable[[], None]
) -> Iterator[tuple[Task, Result | TaskFault]]:
    """Each task with its result, or with its second fault. The caller may add to `waiting`."""
    tickets = count()
    running: dict[int, tuple[Task, bool]] = {}
    retries: deque[Task] = deque()
    while waiting or retries or running:
        while (waiting or retries) and pool.has_room():
            is_retry = bool(retries)
            task = (retries or waiting).popleft()
            ticket = next(tickets)
            running[ticket] = task, is_retry
            pool.start(ticket, task)
        for ticket, result in pool.collect(TICK_SECONDS):
            task, is_retry = running.pop(ticket)
            if isinstance(result, TaskFault) and not is_retry:
                retries.append(task)
            else:
                yield task, result
        tick()
