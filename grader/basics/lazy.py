"""Work that is done on first use, once, however many threads ask."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class once(Generic[T]):
    """Like `functools.cached_property`, which locks all instances together before Python 3.12
    and does not lock at all from then on."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        state = vars(instance)
        with state.setdefault(f"_{self._name}_lock", threading.RLock()):
            if self._name not in state:
                state[self._name] = self._compute(instance)
        value: T = state[self._name]
        return value
