"""What every layout of a class is read into."""

from dataclasses import dataclass, field
from datetime import datetime

from grader.intake.student import Person
from grader.intake.tree import Node


@dataclass
class Attempt:
    # Each owner, by the name that their id is made from. Attempts of one student share it.
    owners: dict[str, Person]
    # Its name in the download.
    place: str
    # Its files, under the names that the student gave them.
    nodes: list[Node] = field(default_factory=list)
    submitted_at: datetime | None = None
    marked_late: bool | None = None
    # Whether `nodes` is one folder that stands for its contents.
    wrapped: bool = False
    # The names in an LMS's download that `nodes` came from.
    entries: list[str] = field(default_factory=list)
    # For staff: what had to be guessed.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    name: str
    attempts: list[Attempt]
    # The entries of the download that do not fit it.
    strays: list[Node]
