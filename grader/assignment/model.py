"""A loaded assignment: its records, and the content of every file that they name."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.assignment.case_spec import CaseSpec
from grader.assignment.paths import named_paths
from grader.assignment.spec import AssignmentSpec
from grader.basics.storage import digest

_AFTER_THE_VERDICT = ("title", "points", "manual_points", "rubric", "guesses_confirmed", "examples")
_LABELS_OF_A_CASE = ("name", "points", "required", "guessed", "runs_of")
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

    def files_of(self, case: CaseSpec) -> list[bytes]:
        """The content of each file that a case reads from disk."""
        return [self.files[path] for _, path in case.paths()]

    def by_base_name(self, paths: tuple[str, ...]) -> dict[str, bytes]:
        return {PurePosixPath(path).name: self.files[path] for path in paths}

    @cached_property
    def settings_digest(self) -> str:
        """Changes with all that can change an outcome, but the cases and the words of advice."""
        described = self.spec.model_dump_json(
            exclude={
                **dict.fromkeys((*_AFTER_THE_VERDICT, "parts", "starter"), True),
                "policies": _SCORING_POLICIES,
                "retired": {"cases"},
                "mistakes": {"__all__": {"says", "hint"}},
            },
        )
        # A key that refines a named type counts even where it has its default value.
        refinements = self.spec.model_dump_json(include={"types", "functions"}, exclude_unset=True)
        named = {
            name for key, name, _ in named_paths(self.spec) if key[0] not in ("starter", "parts")
        }
        named.update(self._starter_files_of_solution())
        folders = tuple(name.rstrip("/") + "/" for name in named)
        files = sorted(i for i in self.files.items() if i[0] in named or i[0].startswith(folders))
        return digest(described, refinements, *(part for item in files for part in item))

    def _starter_files_of_solution(self) -> list[str]:
        """They stand in for those that it lacks. In a submission they are part of its digest."""
        spec = self.spec
        own = self.by_base_name(spec.reference.solution)
        if spec.starter is None or spec.build.project is None:
            return []
        lacking = (name for name in spec.submission.files if PurePosixPath(name).name not in own)
        return [posixpath.join(spec.starter, name) for name in lacking]

    def content_of(self, case: CaseSpec) -> str:
        """A digest of what a case does, without its name, its weight and its wording."""
        described = case.model_dump_json(
            exclude={**dict.fromkeys(_LABELS_OF_A_CASE, True), "rule": {"hint"}},
            exclude_unset=True,
        )
        # Generated inputs are seeded by the name.
        seed = case.name if case.generate else ""
        # A case that costs nothing gets no advice.
        traits = repr((bool(case.rule and case.rule.hint), bool(case.points or case.required)))
        lenders = [c for c in self.spec.cases if c.name == case.runs_of] if case.runs_of else []
        return digest(described, seed, traits, *map(self.content_of, lenders), *self.files_of(case))

    @cached_property
    def behaviour_digest(self) -> str:
        """Changes with whatever can change a verdict or its feedback, and not with weights."""
        cases = (
            text
            for case in self.spec.cases
            for text in (case.name, self.content_of(case), case.rule.hint if case.rule else "")
        )
        wording = (text for mistake in self.spec.mistakes for text in (mistake.says, mistake.hint))
        return digest(self.settings_digest, *cases, *wording)
