"""An assignment as one self-contained folder, with no path that leaves it."""

import posixpath
from typing import Any

import yaml

from grader.assignment.loader import SPEC_FILE
from grader.assignment.model import Assignment
from grader.assignment.paths import named_paths
from grader.assignment.spec import AssignmentSpec

OUTSIDE_FOLDER = "outside"


def portable_assignment_files(assignment: Assignment) -> dict[str, bytes]:
    return files_of(assignment, assignment.spec.model_copy(update={"examples": None}))


def files_of(assignment: Assignment, spec: AssignmentSpec) -> dict[str, bytes]:
    """`spec` as YAML, and those of the assignment's files that it names."""
    data = spec.model_dump(mode="json", by_alias=True, exclude_unset=True)
    data = {key: value for key, value in data.items() if value is not None}
    files = {}
    for location, name, _ in named_paths(spec):
        inside = portable_name(name)
        holder: Any = data
        for key in location[:-1]:
            holder = holder[key]
        holder[location[-1]] = inside
        if name in assignment.files:
            files[inside] = assignment.files[name]
        files |= {f"{inside}/{path}": each for path, each in assignment.files_under(name).items()}
    text = yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=100)
    return files | {SPEC_FILE: text.encode()}


def portable_name(name: str) -> str:
    """Where a path that the assignment names lies in a bundle."""
    path = posixpath.normpath(name.replace("\\", "/"))
    steps = path.split("/")
    if steps[0] not in ("..", ""):
        return path
    # By how far it climbs, so that two outside files never become one.
    rest = [step for step in steps if step not in ("..", "")]
    return posixpath.join(f"{OUTSIDE_FOLDER}{steps.count('..')}", *rest)
