"""Handing the audit's tasks to workers, and keeping count of runs and faults."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from grader.audit.audited_class import GradedWork
from grader.batch.pool import Pool, TaskFault, run_tasks
from grader.batch.progress import Display
from grader.errors import SandboxError

# So many faults before any success mean that the machine is at fault.
MAX_FIRST_FAULTS = 4


class Dispatcher:
    def __init__(self, pool: Pool[Any, Any], display: Display) -> None:
        self._pool = pool
        self._display = display
        self._has_succeeded = False
        self.runs = 0
        self.faults: dict[str, str] = {}

    def results(self, label: str, tasks: Sequence[tuple[GradedWork, Any]]) -> list[Any]:
        """In the order of the tasks. A fault gives None, and is put down to the task's work."""
        works, found = {id(task): work for work, task in tasks}, {}
        with self._display.meter(label, len(tasks)) as meter:
            for task, result in run_tasks(self._pool, deque(t for _, t in tasks), meter.refresh):
                meter.advance()
                if not isinstance(result, TaskFault):
                    found[id(task)], self._has_succeeded = result, True
                    self.runs += result.runs
                    continue
                self.faults |= dict.fromkeys(works[id(task)].students, result.message)
                if not self._has_succeeded and len(self.faults) >= MAX_FIRST_FAULTS:
                    raise SandboxError(
                        f"Stopped, because nothing can be audited here. {result.message}\n"
                        "`grader doctor` may show the cause."
                    )
        return [found.get(id(task)) for _, task in tasks]
