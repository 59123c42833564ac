"""What staff should know about the lateness of a class as a whole."""

from collections.abc import Sequence

from grader.basics.text import count_of
from grader.gradebook.grade import Grade
from grader.gradebook.lateness import LatePolicy
from grader.records.submission import listed


def late_warnings(policy: LatePolicy, grades: Sequence[Grade]) -> list[str]:
    deadline = policy.deadline
    handed_in = [grade for grade in grades if grade.student.upload and not grade.student.excused]
    unknown = [grade.student for grade in handed_in if grade.days_late is None]
    warnings = []
    if policy.penalty_percent and any(grade.student.marked_late for grade in handed_in):
        warnings.append(
            "Late penalties are charged here. Canvas's own late policy would deduct a second time."
        )
    if deadline is None:
        if policy.penalty_percent and any(not student.marked_late for student in unknown):
            warnings.append("The assignment sets a late penalty, but without --due nobody is late.")
        return warnings
    if unknown:
        table = "extensions file" if deadline.term else "roster"
        warnings.append(
            f"Days late are unknown for {count_of(len(unknown), 'submission')}: the download has "
            f"no times. Add a `submitted` column to the {table}, or days_late to marks.csv."
        )
    students = (grade.student for grade in grades)
    if early := [s.id for s in students if s.extended_to and deadline.is_after(s.extended_to)]:
        warnings.append(
            f"The extension lies before the class's deadline, and is not used, for {listed(early)}."
        )
    return warnings
