"""Ranking suspect lines anew beside the code of classmates who got the cases right."""

from collections.abc import Sequence
from dataclasses import replace

from grader.feedback.locating.models import Outline
from grader.records.outcome import SuspectLine

# For a line that differs from the nearest classmate, and for one unlike any classmate's.
WEIGHT_OF_NEAREST, WEIGHT_OF_ALL = 4, 1


def reranked(
    suspects: Sequence[SuspectLine], own: Outline, classmates: Sequence[Outline]
) -> tuple[SuspectLine, ...]:
    """Only the guesses for the first tag change places. A proof stays where it is."""
    places = [n for n, s in enumerate(suspects) if s.tag == suspects[0].tag and not s.proved]
    if len(places) < 2 or not classmates:
        return tuple(suspects)
    nearest = max(classmates, key=own.likeness)
    differing, unusual = own.differing_lines(nearest), own.unusual_lines(classmates)
    trust = WEIGHT_OF_NEAREST * own.likeness(nearest)

    def weighed(suspect: SuspectLine) -> SuspectLine:
        line = (suspect.file, suspect.line)
        more = trust * differing.get(line, 0) + WEIGHT_OF_ALL * unusual.get(line, 0)
        return replace(suspect, weight=round(suspect.weight + more, 2))

    ranked = sorted((weighed(suspects[n]) for n in places), key=lambda each: -each.weight)
    moved = dict(zip(places, ranked, strict=True))
    return tuple(moved.get(number, suspect) for number, suspect in enumerate(suspects))
