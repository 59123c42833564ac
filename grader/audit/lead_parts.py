"""What both kinds of lead are made of: the texts of an example, and the moves of scores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from grader.assignment.model import Assignment
from grader.audit.audited_class import GradedWork
from grader.audit.record import AnswerGroup, ScoreMove
from grader.audit.subject import Failure
from grader.records.outcome import CaseOutcome, Example, Shown
from grader.records.report import Status
from grader.scoring import score

# Labels that say no more than the heading above them.
_PLAIN_LABELS = ("input", "call", "output", "result")
MEMORY_CAUTION = "A memory case repeats these inputs, and the scores shown leave that out."


def input_text(example: Example) -> str:
    return "\n".join(filter(None, (*example.earlier_calls, _text(example.inputs))))


def expected_text(example: Example) -> str:
    return _text([each for each in example.expected if each.differs] or example.expected)


def answer_groups(failures: Iterable[tuple[GradedWork, Failure]]) -> tuple[AnswerGroup, ...]:
    alike = defaultdict(list)
    for work, failure in failures:
        alike[failure.behaviour].append((work, failure))
    groups = []
    for members in alike.values():
        example, summary = members[0][1].example, members[0][1].summary
        actual = [each for each in example.actual if each.differs] or example.actual
        answer = _text(actual) if actual else example.printed
        groups.append(AnswerGroup(students_of(work for work, _ in members), summary, answer))
    return tuple(sorted(groups, key=lambda group: -len(group.students)))


def students_of(works: Iterable[GradedWork]) -> tuple[str, ...]:
    return tuple(student for work in works for student in work.students)


def score_moves(
    before: Assignment,
    after: Assignment,
    works: Sequence[GradedWork],
    changed: Callable[[GradedWork], Mapping[str, CaseOutcome] | None],
) -> tuple[ScoreMove, ...]:
    """`changed` gives the outcomes that the edit adds or replaces, or None if they are unknown."""
    scores: dict[object, float | None] = {}

    def scored(
        assignment: Assignment, work: GradedWork, new: Mapping[str, CaseOutcome]
    ) -> float | None:
        known = {case.name: case for case in work.outcome.cases} | dict(new)
        cases = tuple(known[case.name] for case in assignment.spec.cases)
        key = (id(assignment), work.outcome.warned, *((case.verdict, case.share) for case in cases))
        if key not in scores:
            report = score(assignment, replace(work.outcome, cases=cases))
            scores[key] = report.score if report.status is Status.GRADED else None
        return scores[key]

    moves = []
    for work in works:
        if (new := changed(work)) is not None:
            old, moved = scored(before, work, {}), scored(after, work, new)
            if (old and round(old, 4)) != (moved and round(moved, 4)):
                moves += [ScoreMove(student, old, moved) for student in work.students]
    return tuple(moves)


def _text(values: Sequence[Shown]) -> str:
    if len(values) == 1 and values[0].label in _PLAIN_LABELS:
        return values[0].text
    return "\n".join(f"{each.label}:{_gap(each.text)}{each.text}" for each in values)


def _gap(text: str) -> str:
    return "\n" if "\n" in text else " "
