"""The keys of an assignment that name files and folders."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grader.assignment.spec import AssignmentSpec

if TYPE_CHECKING:
    from grader.assignment.yaml_text import Location


def named_paths(spec: AssignmentSpec) -> "Iterator[tuple[Location, str, bool]]":
    """Each path that the assignment needs: its key, its spelling, and if it may be a folder."""
    keys: dict[Location, bool] = {
        ("starter",): True,
        ("course_files",): True,
        ("generators",): True,
        ("reader",): True,
        ("feedback",): True,
        ("checkers",): True,
        ("output_validator",): True,
        ("data",): True,
        ("kit_data",): True,
        ("reproducer",): False,
        ("reference", "python"): True,
        ("reference", "answers"): False,
        ("reference", "solution"): False,
        ("build", "driver"): False,
        ("build", "headers"): False,
        ("build", "main"): False,
        ("build", "include_folders"): True,
    }
    for location, may_be_folder in keys.items():
        value: Any = spec
        for key in location:
            value = getattr(value, str(key))
        if isinstance(value, str):
            yield location, value, may_be_folder
        elif value:
            for number, name in enumerate(value):
                yield (*location, number), name, may_be_folder
    for part_number, part in enumerate(spec.parts):
        for number, case in enumerate(part.cases):
            for keys_in_case, name in case.paths():
                yield ("parts", part_number, "cases", number, *keys_in_case), name, False
