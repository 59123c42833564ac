"""Inputs and expected answers, cached. An edit has only its own function cases worked out again."""

import pickle
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from grader.answers.tables import CallTable, Prepared
from grader.assignment.model import Assignment
from grader.basics.storage import cached, read_cached, write_cached

if TYPE_CHECKING:
    from grader.answers.preparer import Preparer

_CASES = "cases"
# For each assignment: the key of its newest entry, and that entry's case names by their content.
_NEWEST = "newest-cases"


def cached_cases(
    assignment: Assignment, key: str, settings: str, preparer: Callable[[], "Preparer"]
) -> Prepared:
    """`key` is a digest of all that they depend on, and `settings` of all but the cases."""

    def make() -> bytes:
        contents = {case.name: assignment.content_of(case) for case in assignment.spec.cases}
        prepared = preparer().everything(_unchanged_tables(settings, contents))
        names = {content: name for name, content in contents.items()}
        write_cached(_NEWEST, settings, pickle.dumps((key, names)))
        return pickle.dumps(prepared)

    prepared: Prepared = pickle.loads(cached(_CASES, key, make))
    return prepared


def _unchanged_tables(
    settings: str, contents: Mapping[str, str]
) -> dict[str, tuple[CallTable, int]]:
    """By today's names, each with the number of its inputs that were dropped."""
    if not (newest := read_cached(_NEWEST, settings)):
        return {}
    key, names = pickle.loads(newest)
    if not (stored := read_cached(_CASES, key)):
        return {}
    earlier: Prepared = pickle.loads(stored)
    return {
        name: (earlier.tables[old], earlier.dropped.get(old, 0))
        for name, content in contents.items()
        if (old := names.get(content)) in earlier.tables
    }
