"""The rubric in force: the assignment's items, with what markers have added and changed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from grader.assignment.rubric_spec import RubricSpec
from grader.basics.storage import digest
from grader.gradebook.marks_log import CLASS, MarksLog


@dataclass(frozen=True)
class RubricItem:
    id: str
    section: str
    text: str
    points: float
    evidence: str | None = None
    removed: bool = False
    # The digest of the assignment's own item of this id, if it has one.
    basis: str = ""


class Rubric:
    def __init__(self, spec: RubricSpec, manual_points: float, log: MarksLog) -> None:
        self.spec = spec
        self.manual_points = manual_points
        self.limits = {section.name: section.most for section in spec.sections}
        # The assignment's first, and then the oldest, so that a new item moves no number key.
        self.items = {
            item.id: RubricItem(
                item.id,
                section.name,
                item.text,
                item.points,
                item.evidence,
                basis=digest(section.name, item.text, repr(item.points))[:12],
            )
            for section in spec.sections
            for item in section.items
        }
        self.warnings = []
        for key, value, _ in log.values_of(CLASS):
            own = self.items.get(key.name, RubricItem(key.name, "", "", 0))
            if own.basis and own.basis != value.basis:
                self.warnings.append(
                    f'The rubric item "{key.name}" was changed both in the assignment and in '
                    "`grader mark`. The latter counts. Edit or save it there again."
                )
            self.items[key.name] = replace(
                own,
                section=value.section,
                text=value.text,
                points=value.points or 0,
                removed=value.flag,
            )
        self.disputed = {key.name for key in log.conflicts_of(CLASS)}

    def applied(self, ids: Iterable[str]) -> list[RubricItem]:
        """Those of these items that are in force, in the rubric's order."""
        wanted = set(ids)
        return [item for item in self.items.values() if item.id in wanted and not item.removed]

    def points_for(self, items: Iterable[RubricItem]) -> float:
        sums: dict[str, float] = defaultdict(float)
        for item in items:
            sums[item.section] += item.points
        points = self.manual_points if self.spec.start == "full" else 0
        for section, total in sums.items():
            most = self.limits.get(section)
            points += total if most is None else max(-most, min(most, total))
        return round(max(0, min(self.manual_points, points)), 6)
