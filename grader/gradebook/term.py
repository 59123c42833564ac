"""A term's late days, derived from the gradebooks of its assignments in order of due date."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from grader.errors import UsageError
from grader.gradebook.grade import Grade
from grader.gradebook.lateness import MAX_DAYS, LatePolicy, Spending


def with_balances(policy: LatePolicy, grades_in: Callable[[str], Sequence[Grade]]) -> LatePolicy:
    """The policy under its course's rules. `grades_in` reads an earlier assignment by its name."""
    term = policy.term
    if term is None:
        return policy
    earlier = []
    for name in term.earlier:
        try:
            grades = grades_in(name)
        except UsageError:
            grades = ()
        people = by_person(grades)
        days = {person: days_late_between(own) for person, own in people.items()}
        # A folder that is gone, or that `grader batch` wrote over, could have cost anyone anything.
        earlier.append(Spending(name, days, (0, 0) if people else (0, MAX_DAYS)))
    percent = policy.penalty_percent if term.penalty_percent is None else term.penalty_percent
    return replace(policy, days_allowed=None, penalty_percent=percent, earlier=tuple(earlier))


def by_person(grades: Iterable[Grade]) -> dict[str, list[Grade]]:
    """The grades of each `term_id`: one, or all of theirs while staff have yet to choose."""
    people: dict[str, list[Grade]] = {}
    for grade in grades:
        if grade.student.term_id and not grade.set_aside:
            people.setdefault(grade.student.term_id, []).append(grade)
    return {
        person: [g for g in own if g.total is not None] or own for person, own in people.items()
    }


def days_late_between(grades: Sequence[Grade]) -> tuple[int, int]:
    """The fewest and the most days late that one person's work can have been."""
    bounds = [bound for grade in grades for bound in grade.lateness.between]
    return min(bounds), max(bounds)
