"""The clean copy of one student's work, or the reason that there is none."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.basics.storage import digest
from grader.basics.text import printable
from grader.records.outcome import Problem

NAMES_LISTED = 8


@dataclass(frozen=True)
class Submission:
    # UTF-8 text with LF, the student's own headers too, by a name that is safe in a command.
    sources: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    problem: Problem | None = None
    # The path of each source as it was handed in.
    origins: Mapping[str, str] = field(default_factory=dict)
    # The sources to compile; the others are only included. One that ends in `.c` is C.
    units: tuple[str, ...] = ()
    # Of the files behind a problem, so that a mark given by hand is doubted when they change.
    rejected_digest: str = ""

    @property
    def digest(self) -> str:
        """Of the content alone: the notes play no part."""
        contents = (part for item in sorted(self.sources.items()) for part in item)
        return digest("\n".join(self.units), self.rejected_digest, *contents)


class Unusable(Exception):
    """Ends the reading of one submission. It leaves intake as a `Problem`, never as a fault."""

    def __init__(self, kind: Literal["missing", "ambiguous", "refused", "error"], message: str):
        super().__init__(message)
        self.submission = Submission(problem=Problem(kind, printable(message)))


def listed(names: Iterable[str]) -> str:
    """`a, b and c`, cut short when there are many."""
    items = list(names)
    if len(items) > NAMES_LISTED:
        items = [*items[: NAMES_LISTED - 1], f"{len(items) - NAMES_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
