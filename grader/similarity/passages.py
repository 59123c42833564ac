"""The passages that two submissions have in common, for showing side by side."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from grader.languages.normal_form import FUNCTION
from grader.similarity.features import MAX_REPEATS, Features, StatementShape
from grader.similarity.index import FeatureIndex

# Statements that may lie between two matches of one passage.
MAX_GAP = 3
# What two statements that are not the same must share, and what a whole passage must.
MIN_WEIGHT_OF_A_LOOSE_MATCH = 1.5
MIN_WEIGHT_OF_A_PASSAGE = 2.0


@dataclass(frozen=True)
class Excerpt:
    file: str
    lines: tuple[int, ...]


class Statements:
    """A submission's statements, and where each of its uncommon features occurs."""

    def __init__(
        self, shapes: Sequence[StatementShape], index: FeatureIndex, starter: Features
    ) -> None:
        self.shapes = shapes
        self.is_given = np.isin([shape.features[0] for shape in shapes], starter).tolist()
        self.places: dict[int, list[int]] = defaultdict(list)
        for place, shape in enumerate(shapes):
            for feature in shape.features:
                self.places[feature].append(place)
        weights = index.weights_of(np.array(list(self.places), np.int64)).tolist()
        self.weights = {f: weight for f, weight in zip(self.places, weights, strict=True) if weight}


def common_passages(left: Statements, right: Statements) -> list[tuple[Excerpt, Excerpt]]:
    """In the order of `left`."""
    shared = _shared_weights(left, right)
    passages: list[list[tuple[int, int]]] = []
    for match in sorted(_matches(left, right, shared).items()):
        recent = passages[-MAX_GAP:][::-1]
        if passage := next((each for each in recent if _continues(each, match, left, right)), None):
            passage.append(match)
        else:
            passages.append([match])
    return [
        (_excerpt(left, (i for i, _ in passage)), _excerpt(right, (j for _, j in passage)))
        for passage in passages
        if sum(shared.get(match, 0) for match in passage) >= MIN_WEIGHT_OF_A_PASSAGE
    ]


def _shared_weights(left: Statements, right: Statements) -> dict[tuple[int, int], float]:
    shared: dict[tuple[int, int], float] = defaultdict(float)
    for feature, weight in left.weights.items():
        ours, theirs = left.places[feature], right.places.get(feature, [])
        # What is repeated often pairs up in order, which keeps the work linear.
        if max(len(ours), len(theirs)) > MAX_REPEATS:
            for match in zip(ours, theirs, strict=False):
                shared[match] += weight / len(ours)
        else:
            for i in ours:
                for j in theirs:
                    shared[i, j] += weight / len(ours)
    return shared


def _matches(
    left: Statements, right: Statements, shared: dict[tuple[int, int], float]
) -> dict[int, int]:
    """One to one, the strongest first. Each match takes in the equal statements around it."""
    matches: dict[int, int] = {}
    taken: set[int] = set()

    def is_free(i: int, j: int) -> bool:
        inside = 0 <= i < len(left.shapes) and 0 <= j < len(right.shapes)
        return inside and i not in matches and j not in taken and not left.is_given[i]

    def are_equal(i: int, j: int) -> bool:
        return left.shapes[i].code == right.shapes[j].code

    for (i, j), weight in sorted(shared.items(), key=lambda item: (-round(item[1], 6), item[0])):
        if not is_free(i, j) or not (are_equal(i, j) or weight >= MIN_WEIGHT_OF_A_LOOSE_MATCH):
            continue
        matches[i] = j
        taken.add(j)
        for step in (1, -1):
            next_i, next_j = i + step, j + step
            while is_free(next_i, next_j) and are_equal(next_i, next_j):
                # A run ends with its function: the next may have been moved.
                if _starts_function(left.shapes[max(next_i, next_i - step)]):
                    break
                matches[next_i] = next_j
                taken.add(next_j)
                next_i, next_j = next_i + step, next_j + step
    return matches


def _continues(
    passage: list[tuple[int, int]], match: tuple[int, int], left: Statements, right: Statements
) -> bool:
    (last_i, last_j), (i, j) = passage[-1], match
    return (
        max(i - last_i, abs(j - last_j)) <= MAX_GAP + 1
        and left.shapes[i].statement.file == left.shapes[last_i].statement.file
        and right.shapes[j].statement.file == right.shapes[last_j].statement.file
        and not (_starts_function(left.shapes[i]) and len(passage) > MAX_GAP)
    )


def _starts_function(shape: StatementShape) -> bool:
    expression = shape.statement.expression
    return isinstance(expression, tuple) and expression[0] == FUNCTION


def _excerpt(outline: Statements, places: Iterable[int]) -> Excerpt:
    shapes = [outline.shapes[place] for place in places]
    file = shapes[0].statement.file
    lines = {
        line
        for shape in shapes
        for statement in (shape.statement, *shape.inlined)
        if statement.file == file
        for line in range(statement.first_line, statement.last_line + 1)
    }
    return Excerpt(file, tuple(sorted(lines)))
