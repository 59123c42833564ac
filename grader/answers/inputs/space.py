"""The seam between a search and the inputs that it may try."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Protocol, TypeVar

# A `ProgramInput`, or a call as its row of bytes.
Input = TypeVar("Input")
Constant = int | float | str


class InputSpace(Protocol[Input]):
    """The inputs that a contract allows. Whatever a method returns or yields is one of them."""

    def draw(self, random: Random) -> Input: ...

    def vary(self, given: Input, random: Random, constants: Sequence[Constant] = ()) -> Input:
        """An input near this one, which may hold one of the constants."""

    def simpler(self, given: Input) -> Iterator[Input]:
        """Smaller inputs, the boldest first. None for an input of another form."""

    def allows(self, given: Input) -> bool: ...
