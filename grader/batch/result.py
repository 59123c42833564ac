"""What a finished run knows of the class. The dashboard and the terminal both read it."""

from dataclasses import dataclass

from grader.assignment.spec import AssignmentSpec
from grader.batch.attention import Item
from grader.batch.folder import BatchFolder
from grader.batch.groups import BehaviourGroup
from grader.batch.history import Regrade
from grader.batch.statistics import CaseRate
from grader.batch.summary import Summary
from grader.gradebook.grade import Grade
from grader.records.outcome import Toolchain
from grader.records.report import Status
from grader.render.wording import Notice


@dataclass(frozen=True)
class ClassResult:
    spec: AssignmentSpec
    folder: BatchFolder
    layout: str
    deadline: str
    seed: int
    toolchain: Toolchain
    published: bool
    # What must be read before any figure.
    notices: tuple[Notice, ...]
    # These two are in the order of the class list.
    summaries: tuple[Summary, ...]
    grades: tuple[Grade, ...]
    queue: tuple[Item, ...]
    rates: tuple[CaseRate, ...]
    groups: tuple[BehaviourGroup, ...]
    further_groups: int
    regrade: Regrade | None
    regraded_now: bool

    @property
    def scores(self) -> list[float]:
        return [grade.score for grade in self.grades if grade.score is not None]

    @property
    def unmarked(self) -> int:
        return sum(grade.unmarked and grade.status is not Status.MISSING for grade in self.grades)

    def count(self, status: Status) -> int:
        return sum(grade.status is status for grade in self.grades)
