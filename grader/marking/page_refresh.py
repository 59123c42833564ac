"""Bringing grades.csv, the reports and the dashboard up to date while marking goes on."""

import threading
from pathlib import Path

from grader.batch.graded import GradedBatch
from grader.errors import GraderError

# It waits for such a pause, so as not to slow a marker who is in mid-flow.
QUIET_SECONDS = 2.0


class PageRefresher:
    """The marks are safe in the log whatever happens here, and any later run catches up."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._batch: GradedBatch | None = None
        self._wanted = threading.Event()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        # Why the last attempt failed, if it did.
        self.fault = ""

    def start(self) -> None:
        self._thread.start()
        self.request()

    def request(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        """Refreshes a last time."""
        self._closing.set()
        self._wanted.set()
        self._thread.join()
        self.refresh()

    def refresh(self) -> None:
        try:
            self._batch = self._batch or GradedBatch(self._root)
            self._batch.refresh()
            self.fault = ""
        except (GraderError, OSError) as error:
            self.fault = f"The marks are saved, but the reports and grades.csv are behind. {error}"

    def _run(self) -> None:
        while not self._closing.is_set() and self._wanted.wait():
            self._wanted.clear()
            if not self._closing.wait(QUIET_SECONDS) and not self._wanted.is_set():
                self.refresh()
                if self.fault:
                    self.request()
