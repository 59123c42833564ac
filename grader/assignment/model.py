"""A loaded assignment: its records, and the content of every file that they name."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.assignment.spec import AssignmentSpec
from grader.basics.storage import digest

_SCORING_POLICIES = {"warnings", "warning_deduction", "late_days_allowed", "late_penalty_percent"}


@dataclass(frozen=True)
class Assignment:
    """Needs no file system once it is loaded, so it can be sent to another machine."""

    # `case_files` are already merged into their parts.
    spec: AssignmentSpec
    folder: Path
    # By the path as the YAML spells it. A file of a named folder is `folder/name`.
    # The examples are not held.
    files: Mapping[str, bytes]
    # "file:line" of each case, by name.
    places: Mapping[str, str]
    # What to type for ASSIGNMENT in a command.
    argument: str

    def files_under(self, folder: str | None) -> dict[str, bytes]:
        """The files of a folder that the YAML names, by their path inside it."""
        if folder is None:
            return {}
        prefix = folder.rstrip("/") + "/"
        return {
            path.removeprefix(prefix): content
            for path, content in self.files.items()
            if path.startswith(prefix)
        }

    def by_base_name(self, paths: tuple[str, ...]) -> dict[str, bytes]:
        return {PurePosixPath(path).name: self.files[path] for path in paths}

    @property
    def behaviour_digest(self) -> str:
        """Changes with whatever can change a verdict or its feedback, and not with weights."""
        described = self.spec.model_dump(
            mode="json",
            exclude={
                **dict.fromkeys(("title", "points", "manual_points", "examples", "parts"), True),
                "policies": _SCORING_POLICIES,
            },
        )
        cases = [
            case.model_dump(mode="json", exclude={"points", "required"}, exclude_defaults=True)
            for case in self.spec.cases
        ]
        contents = (part for item in sorted(self.files.items()) for part in item)
        return digest(json.dumps([described, cases]), *contents)
