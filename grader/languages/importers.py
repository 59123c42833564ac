"""What `grader new --from` and a student kit ask of a language: `importing` and `hiding`."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Protocol, cast

from grader.assignment.spec import AssignmentSpec
from grader.languages.file_names import suffix_of
from grader.languages.registry import LANGUAGES
from grader.languages.suites import CourseFolder, ListedTest, Proposal
from grader.sandbox.protocol import Sandbox


class Importer(Protocol):
    # Reads on from "Looked for".
    LOOKED_FOR: str

    def proposals(self, course: CourseFolder, sandbox: Sandbox) -> Iterator[Proposal]:
        """The ways to read the folder's tests, the likeliest first. None without tests."""

    def program_proposal(self, course: CourseFolder, sandbox: Sandbox) -> Proposal | None:
        """For answer files: how the course builds the program, if it has a way of its own."""


def importers() -> list[Importer]:
    return list(map(_importer, LANGUAGES))


def importer_for(file_name: str) -> Importer | None:
    names = (name for name, (_, suffixes) in LANGUAGES.items() if suffix_of(file_name) in suffixes)
    return next(map(_importer, names), None)


def without_tests(
    spec: AssignmentSpec, files: Mapping[str, bytes], hidden: Sequence[ListedTest]
) -> dict[str, bytes]:
    """The course's files less these tests. Raises AssignmentError if one cannot be cut out."""
    assert spec.suite is not None
    names = (n for n, (keys, _) in LANGUAGES.items() if any(getattr(spec.build, k) for k in keys))
    cut = import_module(f"grader.languages.{next(names)}.hiding").without_tests
    return dict(cut(files, spec.suite.framework, hidden))


def _importer(language: str) -> Importer:
    return cast(Importer, import_module(f"grader.languages.{language}.importing"))
