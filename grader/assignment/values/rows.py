"""Millions of rows in one string of bytes, with no object for each."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from grader.assignment.values.wire import END

_INDEX_STEP_BYTES = 2048
WINDOW_ROWS = 16384


class Rows:
    def __init__(self, data: bytes) -> None:
        # A process that was killed may have left half a row.
        self.data = data[: data.rfind(END) + 1]
        self._count = self.data.count(END)

    @classmethod
    def of(cls, rows: Iterable[bytes]) -> "Rows":
        return cls(b"".join(row + END for row in rows))

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> bytes:
        if not 0 <= number < self._count:
            raise IndexError(number)
        start = self._offset(number)
        return self.data[start : self.data.index(END, start)]

    def __iter__(self) -> Iterator[bytes]:
        for start in range(0, self._count, WINDOW_ROWS):
            yield from self.span(start, start + WINDOW_ROWS).split(END)[:-1]

    def span(self, start: int, stop: int) -> bytes:
        """The bytes of these rows, each with its END."""
        return self.data[self._offset(start) : self._offset(stop)]

    def pick(self, numbers: Iterable[int]) -> Iterator[bytes]:
        """The rows with these numbers, which ascend. Quicker than asking for each."""
        firsts, offsets = self._index
        step, rows = -1, []
        for number in numbers:
            if step < 0 or number >= firsts[step + 1]:
                step = bisect_right(firsts, number) - 1
                rows = self.data[offsets[step] : offsets[step + 1]].split(END)
            yield rows[number - firsts[step]]

    def _offset(self, number: int) -> int:
        if number >= self._count:
            return len(self.data)
        firsts, offsets = self._index
        step = bisect_right(firsts, number) - 1
        rest = self.data[offsets[step] : offsets[step + 1]].split(END, number - firsts[step])[-1]
        return offsets[step + 1] - len(rest)

    @cached_property
    def _index(self) -> tuple[list[int], list[int]]:
        """The number and the offset of a row every so many bytes."""
        firsts, offsets = [0], [0]
        while offsets[-1] < len(self.data):
            stop = self.data.find(END, offsets[-1] + _INDEX_STEP_BYTES) + 1 or len(self.data)
            firsts.append(firsts[-1] + self.data.count(END, offsets[-1], stop))
            offsets.append(stop)
        return firsts, offsets


def spread(count: int, most: int) -> range | list[int]:
    """At most `most` of the numbers below `count`, evenly apart."""
    return range(count) if count <= most else [step * count // most for step in range(most)]
