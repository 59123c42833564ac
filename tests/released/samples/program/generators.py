"""Seeded inputs for the program. Their form is a guess from how the solution reads them."""

from collections.abc import Iterator
from random import Random

from grader.authoring import ProgramInput


def inputs(random: Random, count: str, longest: str) -> Iterator[ProgramInput]:
    """The options of a case's `generate` arrive as text."""
    for _ in range(int(count)):
        yield one_input(random, int(longest))


def one_input(random: Random, most: int) -> ProgramInput:
    """`most` is the largest number of items in any one list."""

    def integer(low: int, high: int) -> str:
        return str(random.randint(low, high))

    stdin: list[str] = []
    stdin.append(f"{integer(1, 20)} {integer(1, 20)}")
    return ProgramInput(
        stdin="".join(f"{line}\n" for line in stdin),
    )
