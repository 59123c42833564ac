"""Statistics of a weather station's readings."""


def median(readings: list[int]) -> float:
    """The middle reading, or the mean of the middle two. An empty list is a ValueError."""
    if not readings:
        raise ValueError("there are no readings")
    ordered = sorted(readings)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle - 1] + ordered[middle]) / 2


def longest_dry_spell(rain: list[int]) -> int:
    """The most days in a row without rain.

    >>> longest_dry_spell([4, 0, 0, 2, 0])
    2
    """
    longest = current = 0
    for millimetres in rain:
        current = current + 1 if millimetres == 0 else 0
        longest = max(longest, current)
    return longest


class MovingAverage:
    """The mean of the last few readings."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._readings: list[int] = []

    def add(self, reading: int) -> None:
        self._readings.append(reading)
        if len(self._readings) > self._size:
            self._readings.pop(0)

    def value(self) -> float | None:
        """None before the first reading."""
        if not self._readings:
            return None
        return sum(self._readings) / len(self._readings)
