"""Statistics of a weather station's readings."""


def median(readings):
    """The middle reading, or the mean of the middle two. An empty list is a ValueError."""


def longest_dry_spell(rain):
    """The most days in a row without rain."""


class MovingAverage:
    """The mean of the last `size` readings."""

    def __init__(self, size):
        pass

    def add(self, reading):
        pass

    def value(self):
        """None before the first reading."""
