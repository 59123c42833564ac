"""A graded class with its marks as they are now. The dashboard and the terminal both read it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from grader.batch.attention import (
    Concern,
    Item,
    UnconfirmedCase,
    attention_queue,
    unconfirmed_cases,
)
from grader.batch.final_grade import final_grade
from grader.batch.folder import BatchFolder
from grader.batch.groups import BehaviourGroup
from grader.batch.history import Regrade
from grader.batch.pages import PageContents
from grader.batch.record import ClassRecord
from grader.batch.statistics import CaseRate, case_rates
from grader.batch.summary import Summary
from grader.gradebook.book import Gradebook
from grader.gradebook.grade import Grade
from grader.records.report import Report, Status
from grader.render.wording import Notice


@dataclass(frozen=True)
class ClassResult:
    folder: BatchFolder
    record: ClassRecord
    book: Gradebook
    regrade: Regrade | None
    regraded_now: bool = False

    @property
    def outline(self) -> Report:
        return self.record.outline

    @property
    def summaries(self) -> tuple[Summary, ...]:
        return self.record.summaries

    @property
    def grades(self) -> tuple[Grade, ...]:
        """In the order of `summaries`."""
        return self.book.grades

    @property
    def groups(self) -> tuple[BehaviourGroup, ...]:
        return self.record.groups

    @property
    def notices(self) -> tuple[Notice, ...]:
        """What must be read before any figure, the warnings first."""
        of_marks = (Notice("warn", "Gradebook", warning) for warning in self.book.warnings)
        return tuple(sorted((*self.record.notices, *of_marks), key=lambda n: n.tone != "warn"))

    @cached_property
    def queue(self) -> tuple[Item, ...]:
        return tuple(attention_queue(self.summaries, self.grades, set(self.record.unmatched_ids)))

    @cached_property
    def student_queue(self) -> tuple[Item, ...]:
        """The queue without what `unconfirmed` says case by case."""
        return tuple(item for item in self.queue if item.concern is not Concern.UNCONFIRMED)

    @cached_property
    def unconfirmed(self) -> tuple[UnconfirmedCase, ...]:
        return tuple(unconfirmed_cases(self.summaries, self.grades))

    @cached_property
    def rates(self) -> tuple[CaseRate, ...]:
        return tuple(case_rates(self.outline, self.summaries))

    @property
    def scores(self) -> list[float]:
        """The autograder's own, before any override."""
        scores = (grade.entry.score for grade in self.grades if not grade.set_aside)
        return [score for score in scores if score is not None]

    @property
    def unmarked(self) -> int:
        return sum(grade.unmarked and grade.status is not Status.MISSING for grade in self.grades)

    def count(self, status: Status) -> int:
        return sum(grade.status is status for grade in self.grades)

    def page_contents(self, position: int) -> PageContents:
        grade = self.grades[position]
        queued = self._queued.get(grade.student.id, [])
        holds = [hold for hold in grade.holds if not any(item.reason in hold for item in queued)]
        concerns = (*(f"{item.concern.value}: {item.reason}" for item in queued), *holds)
        key = self.summaries[position].report_key
        return PageContents(grade.student, key, final_grade(grade, concerns))

    @cached_property
    def _queued(self) -> dict[str, list[Item]]:
        items = defaultdict(list)
        for item in self.queue:
            items[item.student.id].append(item)
        return items
