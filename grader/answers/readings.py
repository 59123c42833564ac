"""What an assignment's reader found in outputs that it has seen lately."""

import threading
from collections import OrderedDict

from grader.authoring import Reading

MAX_READINGS = 4000
MAX_OUTPUT_BYTES = 4096


class RecentReadings:
    """Shared by a class's submissions, since a reader sees nothing but the output."""

    def __init__(self) -> None:
        self._readings: OrderedDict[bytes, Reading] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, output: bytes) -> Reading | None:
        with self._lock:
            if output in self._readings:
                self._readings.move_to_end(output)
            return self._readings.get(output)

    def add(self, output: bytes, reading: Reading) -> None:
        if len(output) <= MAX_OUTPUT_BYTES:
            with self._lock:
                self._readings[output] = reading
                if len(self._readings) > MAX_READINGS:
                    self._readings.popitem(last=False)
