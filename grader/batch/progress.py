"""What the terminal shows while a batch runs. It goes to stderr, and the summary to stdout."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.text import Text

from grader.basics.text import printable
from grader.render.workflow_commands import defused

REDRAW_SECONDS = 0.2
LOG_LINE_SECONDS = 15


class Meter(Protocol):
    def advance(self) -> None: ...

    def refresh(self) -> None: ...


class Display:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(stderr=True, highlight=False)

    def say(self, text: str, style: str = "") -> None:
        self._console.print(Text(defused(printable(text)), style), soft_wrap=True)

    def warn(self, text: str) -> None:
        self.say(text, "yellow")

    @contextmanager
    def meter(self, label: str, total: int) -> Iterator[Meter]:
        """A bar on a terminal; in a log, a line now and then."""
        # No drawing thread: a worker forked while it held a lock would hang.
        with Progress(
            TextColumn(label),
            BarColumn(),
            MofNCompleteColumn(),
            TextColumn("{task.description}"),
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not self._console.is_interactive,
        ) as bar:
            yield _Meter(self, bar, label, total)


class _Meter:
    def __init__(self, display: Display, bar: Progress, label: str, total: int) -> None:
        self._display = display
        self._bar = bar
        self._task = bar.add_task("", total=total)
        self._label = label
        self._total = total
        self._done = 0
        self._started = self._shown = time.monotonic()
        self._expected_end: float | None = None

    def advance(self) -> None:
        self._done += 1
        pace = (time.monotonic() - self._started) / self._done
        self._expected_end = self._started + pace * self._total

    def refresh(self) -> None:
        now = time.monotonic()
        if now - self._shown < (LOG_LINE_SECONDS if self._bar.disable else REDRAW_SECONDS):
            return
        self._shown = now
        left = ""
        if self._expected_end is not None:
            left = f"about {timedelta(seconds=max(1, round(self._expected_end - now)))} left"
        if self._bar.disable:
            self._display.say(f"{self._label} {self._done}/{self._total} {left}".rstrip())
        else:
            self._bar.update(self._task, completed=self._done, description=left, refresh=True)
