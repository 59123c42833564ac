"""Finding the statements that affect nothing, so that padding a copy with them changes nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.languages.normal_form import Statement


def live_statements(statements: Sequence[Statement]) -> list[Statement]:
    """Those with an effect, the headers above them, and the assignments that any of these read."""
    assignments = defaultdict(list)
    for statement in statements:
        if statement.assigns is not None:
            assignments[statement.assigns.key].append(statement)
    live: set[Statement] = set()
    waiting = [statement for statement in statements if statement.has_effect]
    while waiting:
        statement = waiting.pop()
        if statement in live:
            continue
        live.add(statement)
        if statement.parent is not None:
            waiting.append(statement.parent)
        for name in statement.reads:
            waiting += assignments.pop(name.key, ())
    # What is left in `assignments` is never read.
    return [
        _value_alone(statement)
        if statement.assigns is not None and statement.assigns.key in assignments
        else statement
        for statement in statements
        if statement in live
    ]


def _value_alone(assignment: Statement) -> Statement:
    assert isinstance(assignment.expression, tuple)
    return replace(assignment, expression=assignment.expression[2], assigns=None)
