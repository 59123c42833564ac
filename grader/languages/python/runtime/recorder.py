"""Recording the lines that the student's code runs."""

from __future__ import annotations

import os
import sys

from grader.languages.python.runtime.jobs import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_LAST_STEPS = 300


class Recorder:
    """A line is a number: its file's position among the sources, times 2**20, plus its own."""

    def __init__(self, host: Host, max_steps: int, *, with_writers: bool = False) -> None:
        self._host = host
        self._files = {name: number << 20 for number, name in enumerate(host.request["sources"])}
        self._max_steps = max_steps
        self._with_writers = with_writers

    def start(self) -> None:
        self._arcs: dict[tuple[int, int], int] = {}
        self._last = self._steps = 0
        self._recent: list[int] = []
        self._writers: list[tuple[int, int]] = []
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(None)
        self._note_writer()
        arcs = [[*arc, count] for arc, count in self._arcs.items()]
        self._host.tell(b"t", [arcs, self._steps, self._last, self._recent, self._writers])

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._on_line if frame.f_code.co_filename in self._files else None

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._note_writer()
        line = self._files[frame.f_code.co_filename] + (frame.f_lineno or 0)
        if event == "line":
            arc = (self._last, line)
            self._arcs[arc] = self._arcs.get(arc, 0) + 1
            self._last, self._steps = line, self._steps + 1
            if self._steps > self._max_steps - _LAST_STEPS:
                self._recent.append(line)
                if self._steps > self._max_steps:
                    self.stop()
                    os._exit(1)
        return self._on_line

    def _note_writer(self) -> None:
        if self._with_writers:
            offset = os.lseek(1, 0, os.SEEK_CUR)
            if offset > (self._writers[-1][0] if self._writers else 0):
                self._writers.append((offset, self._last))
