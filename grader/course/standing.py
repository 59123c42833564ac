"""Where each student stands in a term, and who is falling behind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from grader.basics.text import count_of
from grader.gradebook.book import Gradebook
from grader.gradebook.deadline import Deadline, Term
from grader.gradebook.grade import Grade
from grader.gradebook.lateness import Balance, LatePolicy
from grader.gradebook.term import by_person, with_balances
from grader.intake.student import Student
from grader.records.report import Status
from grader.records.submission import listed

LOW_SHARE = 0.6
# Of the maximum, below the student's own mean until then.
SHARP_FALL = 0.25


@dataclass(frozen=True)
class TermStanding:
    id: str
    # As the last assignment knows them.
    student: Student
    grades: Mapping[str, Grade]
    # None without late days, and for an upload that is nobody's.
    balance: Balance | None

    @property
    def late_days_left(self) -> int | None:
        known = self.balance is not None and self.balance.least == self.balance.most
        return self.balance.most if self.balance and known else None

    @property
    def late_days_used(self) -> int | None:
        left = self.late_days_left
        return None if left is None else (self.student.late_days or 0) - left

    @property
    def warning_signs(self) -> list[str]:
        return list(self._signs()) if self.student.term_id else []

    def _signs(self) -> Iterator[str]:
        due = {name: grade for name, grade in self.grades.items() if not grade.student.excused}
        if missing := [name for name, grade in due.items() if grade.status is Status.MISSING]:
            yield f"Missing {listed(missing)}"
        shares = {name: s for name, grade in due.items() if (s := share_of(grade)) is not None}
        if shares:
            *before, (name, last) = shares.items()
            if before and (usual := fmean(share for _, share in before)) - last >= SHARP_FALL:
                yield f"Fell from {usual:.0%} to {last:.0%} in {name}"
            elif last < LOW_SHARE:
                yield f"{last:.0%} in {name}"
        if penalised := [name for name, grade in due.items() if grade.lateness.share_lost]:
            yield f"Late penalty in {listed(penalised)}"
        if self.late_days_used and not self.late_days_left:
            yield f"Has used all {count_of(self.late_days_used, 'late day')}"


@dataclass(frozen=True)
class TermResult:
    title: str
    # In order of due date.
    books: Mapping[str, Gradebook]
    standings: tuple[TermStanding, ...]
    # Why a batch folder could not be read.
    faults: tuple[str, ...] = ()
    # What the batches of this run had to say to staff.
    notes: tuple[str, ...] = ()

    @property
    def behind(self) -> list[TermStanding]:
        signs = ((len(each.warning_signs), each) for each in self.standings)
        return [each for count, each in sorted(signs, key=lambda pair: -pair[0]) if count]

    @property
    def unmatched(self) -> list[TermStanding]:
        return [each for each in self.standings if not each.student.term_id]

    def count(self, name: str, status: Status) -> int:
        return sum(grade.status is status for grade in self._counted(name))

    def late(self, name: str) -> int:
        return sum(
            bool(grade.student.marked_late if grade.days_late is None else grade.days_late)
            for grade in self._counted(name)
        )

    def waiting(self, name: str) -> int:
        """How many uploads have no total yet."""
        return sum(g.total is None and g.student.upload is not None for g in self._counted(name))

    def median_share(self, name: str) -> float | None:
        shares = [s for grade in self._counted(name) if (s := share_of(grade)) is not None]
        return median(shares) if shares else None

    def _counted(self, name: str) -> list[Grade]:
        return [g for g in self.books[name].grades if not g.set_aside and not g.student.excused]


def share_of(grade: Grade) -> float | None:
    """Of the total, or of the autograded score while the total waits."""
    if grade.total is not None and grade.max_total:
        return grade.total / grade.max_total
    return grade.score / grade.max_score if grade.score is not None and grade.max_score else None


def term_standings(names: Sequence[str], books: Mapping[str, Gradebook]) -> list[TermStanding]:
    """`names` are all of the term's assignments, and `books` those that could be read."""
    people: dict[str, dict[str, Grade]] = {}
    strangers: dict[str, dict[str, Grade]] = {}
    cap = None
    for name, book in books.items():
        cap = book.results.late_policy.cap
        for person, own in by_person(book.grades).items():
            people.setdefault(person, {})[name] = own[0]
        for grade in book.grades:
            if not grade.student.term_id and not grade.set_aside:
                strangers.setdefault(grade.student.id, {})[name] = grade
    # What is left is what an assignment after the last would find.
    after_all = LatePolicy(Deadline("", "", term=Term(tuple(names), cap)))
    policy = with_balances(after_all, lambda name: books[name].grades if name in books else ())
    standings = []
    for person, grades in (
        *sorted(people.items(), key=_by_id),
        *sorted(strangers.items(), key=_by_id),
    ):
        student = [*grades.values()][-1].student
        standings.append(TermStanding(person, student, grades, policy.balance_of(student)))
    return standings


def _by_id(item: tuple[str, object]) -> tuple[str, str]:
    return item[0].casefold(), item[0]
