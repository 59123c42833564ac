"""What a student's days late come to: the late days that they use, and the penalty."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from grader.basics.text import count_of, format_points
from grader.gradebook.deadline import Deadline, Term, parse_deadline
from grader.intake.student import Student

__all__ = ["Balance", "Deadline", "LatePolicy", "Lateness", "lateness_of", "parse_deadline"]

MAX_DAYS = 365


@dataclass(frozen=True)
class Balance:
    """The late days that a student has: a range, once any of their lateness is unknown."""

    least: int
    most: int
    # The assignments that make it a range.
    open_in: tuple[str, ...] = ()

    def after(self, fewest: int, most: int, cap: int | None) -> "Balance":
        """What is left after work that was between `fewest` and `most` days late."""
        cap = MAX_DAYS if cap is None else cap
        least = max(0, self.least - min(most, cap))
        return replace(self, least=least, most=max(0, self.most - min(fewest, cap)))


@dataclass(frozen=True)
class Spending:
    """The fewest and the most days that each `term_id` was late with an earlier assignment."""

    name: str
    days: Mapping[str, tuple[int, int]]
    otherwise: tuple[int, int]


@dataclass(frozen=True)
class LatePolicy:
    deadline: Deadline | None = None
    days_allowed: int | None = None
    penalty_percent: float = 0
    # In a course. It is derived on every reading, and never stored.
    earlier: Annotated[tuple[Spending, ...], Field(exclude=True)] = ()

    @property
    def term(self) -> Term | None:
        return self.deadline.term if self.deadline else None

    @property
    def cap(self) -> int | None:
        return self.term.most_per_assignment if self.term else None

    def balance_of(self, student: Student) -> Balance | None:
        days = self.days_allowed if student.late_days is None else student.late_days
        if days is None:
            return None
        balance = Balance(days, days)
        for spending in self.earlier:
            fewest, most = spending.days.get(student.term_id, spending.otherwise)
            balance = balance.after(fewest, most, self.cap)
            if fewest < most:
                balance = replace(balance, open_in=(*balance.open_in, spending.name))
        return balance


@dataclass(frozen=True)
class Lateness:
    days: int | None = None
    # Of the student's points.
    share_lost: float = 0
    flag: str = ""
    # Whether a penalty may be due that cannot be worked out.
    unknown: bool = False
    # Late days. Each is None where there are none, or where it cannot be worked out.
    used: int | None = None
    left: int | None = None
    # For the student.
    summary: str = ""
    # The fewest and the most days late that the work can have been.
    between: tuple[int, int] = (0, 0)


def lateness_of(student: Student, policy: LatePolicy, days_by_hand: int | None) -> Lateness:
    balance = policy.balance_of(student)
    if student.excused or (student.upload is None and days_by_hand is None):
        return replace(_charged(0, balance, policy), days=None)
    days, remark = _days_late(student, policy.deadline, days_by_hand)
    if days is None:
        unknown = _unknown(student, policy, remark, counted=balance is not None)
        return replace(unknown, between=(0, MAX_DAYS))
    lateness = replace(_charged(days, balance, policy), between=(days, days))
    if days and days_by_hand is None and policy.term and not student.term_id:
        remark = "This upload is of nobody whom the course knows, so its late days are unknown."
        flag = f"{remark} Correct the roster, or enter days_late."
        return Lateness(days, flag=flag, unknown=policy.penalty_percent > 0)
    if days and days_by_hand is None and student.extension_doubt:
        remark = f"{student.extension_doubt} Or enter days_late."
        if lateness.share_lost or policy.term:
            held = bool(lateness.share_lost) or lateness.unknown
            return Lateness(days, flag=remark, unknown=held, between=(0, days))
    return replace(lateness, flag=f"{remark} {lateness.flag}".strip())


def _days_late(
    student: Student, deadline: Deadline | None, by_hand: int | None
) -> tuple[int | None, str]:
    """The days after any extension, and what staff should know of how they were counted."""
    computed = deadline.days_late(student) if deadline else None
    own_due = student.extended_to.replace("T", " ")[:16]
    if by_hand is None:
        if deadline and own_due and deadline.is_after(student.extended_to):
            alone = replace(deadline, due=student.extended_to).days_late(student)
            if alone != computed:
                return computed, f"Their own due date, {own_due}, is before the class's: not used."
        return (0 if computed is None and student.marked_late is False else computed), ""
    if by_hand and own_due and deadline is None:
        return None, f"Their extension to {own_due} cannot be counted without --due."
    granted = student.extension_days
    if deadline and own_due:
        granted = max(granted, deadline.days_until(student.extended_to))
    if not by_hand or not granted:
        return by_hand, ""
    extension = f"the extension of {count_of(granted, 'day')}"
    if computed is None:
        # With no time to go by, staff can only have counted from the class's deadline.
        days = max(0, by_hand - granted)
        return days, f"days_late {by_hand} counts as {days}, after {extension}."
    if by_hand > computed:
        return by_hand, f"days_late {by_hand} replaces {computed}, which allowed for {extension}."
    return by_hand, ""


def _charged(days: int, balance: Balance | None, policy: LatePolicy) -> Lateness:
    late = [f"Handed in {count_of(days, 'day')} late."] if days else []
    if balance is None:
        return Lateness(days, _share(days, policy), summary=" ".join(late))
    usable = days if policy.cap is None else min(days, policy.cap)
    used = min(usable, balance.most)
    if used > balance.least:
        flag = (
            f"The late days that they had are unknown until lateness is settled in "
            f"{' and '.join(balance.open_in)}."
        )
        return Lateness(days, flag=flag, unknown=policy.penalty_percent > 0, summary=late[0])
    after = balance.after(days, days, policy.cap)
    left = after.most if after.least == after.most else None
    flag = ""
    if days > used:
        had = f"{count_of(balance.most, 'late day')} left"
        if used < balance.most:
            had = f"at most {count_of(used, 'late day')} for one assignment"
        flag = f"{count_of(days, 'day')} late with {had}: overdrawn by {days - used}."
    share = _share(days - used, policy)
    words = [*late, *([f"{count_of(used, 'late day')} used."] if used else [])]
    if share:
        beyond = count_of(days - used, "day")
        words.append(f"{format_points(100 * share)}% off for {beyond} not covered.")
    if policy.term:
        least = "At least " if left is None else ""
        words.append(f"{least}{count_of(after.least, 'late day')} left.")
    summary = " ".join(words)
    return Lateness(days, share, flag, used=used, left=left, summary=summary)


def _share(days_uncovered: int, policy: LatePolicy) -> float:
    return min(1, days_uncovered * policy.penalty_percent / 100)


def _unknown(student: Student, policy: LatePolicy, cause: str, *, counted: bool) -> Lateness:
    costs = policy.penalty_percent > 0
    if cause:
        return Lateness(flag=cause, unknown=costs)
    if student.marked_late and (costs or counted or policy.deadline is not None):
        cause = "Canvas says that it was late, but not by how much."
    elif (costs or policy.term) and policy.deadline is not None:
        cause = "The download does not say when it was handed in."
    else:
        return Lateness()
    remedy = "Enter days_late in `grader mark` or marks.csv"
    if student.extension_days or student.extended_to:
        remedy += ", counted from the class's deadline: their extension is taken off"
    summary = "Your late days are not worked out yet." if policy.term else ""
    return Lateness(flag=f"{cause} {remedy}.", unknown=costs, summary=summary)
