"""A bounded memory of results, for work that a class's submissions repeat."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sized
from typing import Generic, TypeVar

MAX_ENTRIES = 4000
MAX_KEY_LENGTH = 4096
Key = TypeVar("Key", bound=Sized)
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """The most recently used results. Those of long keys are not kept. Threads may share one."""

    def __init__(self) -> None:
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key, work: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
                return self._values[key]
        value = work()
        if len(key) <= MAX_KEY_LENGTH:
            with self._lock:
                self._values[key] = value
                if len(self._values) > MAX_ENTRIES:
                    self._values.popitem(last=False)
        return value
