"""Inputs and cases that no longer count, and an assignment's parts without them."""

import math
from collections.abc import Sequence

from grader.assignment.case_spec import PartSpec
from grader.assignment.record import Record, about
from grader.errors import AssignmentError


class RetiredSpec(Record):
    inputs: dict[str, str] = about(
        "Calls and runs that every case leaves out: the id that `grader audit` gave each, with a "
        "note for people.",
        {},
    )
    cases: tuple[str, ...] = about(
        "Cases that are left out. The other cases of their part share their points.", ()
    )


def without_cases(parts: Sequence[PartSpec], names: Sequence[str]) -> tuple[PartSpec, ...]:
    """Each part keeps its worth, and its other cases keep their proportions."""
    found = []
    for part in parts:
        cases = [case for case in part.cases if case.name not in names]
        if len(cases) < len(part.cases):
            left = math.fsum(case.points for case in cases)
            if part.points and not left:
                raise AssignmentError(
                    f'"retired" leaves the part "{part.name}" no case with points. Remove the '
                    "part, and give its points to another."
                )
            scale = part.points / left if left else 0
            scaled = (case.model_copy(update={"points": case.points * scale}) for case in cases)
            part = part.model_copy(update={"cases": tuple(scaled)})
        found.append(part)
    return tuple(found)
