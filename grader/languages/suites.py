"""A course's own tests, as each language lists and runs them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from grader.assignment.case_spec import Visibility
from grader.assignment.spec import LimitsSpec
from grader.records.outcome import Finding, Verdict
from grader.sandbox.protocol import Limits


@dataclass(frozen=True)
class ListedTest:
    # Unique in the suite, the same for every submission, and fit to be a case's name.
    id: str
    # Where it is defined, inside `course_files`, if that is known.
    file: str = ""
    line: int = 0
    weight: float = 1
    visibility: Visibility = "visible"
    # Further names that a case's `tests` may match, such as `[part1]`.
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class FailedCheck:
    """One assertion that did not hold. All its text is `printable` and clipped."""

    # The framework's words, with the values.
    message: str
    # As in "tests/heap_test.c:41".
    place: str = ""
    # The assertion as it is written.
    source: str = ""
    # Both are given only where the framework says which is which.
    expected: str | None = None
    actual: str | None = None


@dataclass(frozen=True)
class SuiteResult:
    """What became of one test. PASSED needs the framework's own word, through a channel of ours."""

    verdict: Verdict
    # Reads on from "The test": "crashed with SIGSEGV". Empty if `checks` say it all.
    words: str = ""
    checks: tuple[FailedCheck, ...] = ()
    # At the student's lines.
    findings: tuple[Finding, ...] = ()
    printed: str = ""
    # Partial credit, from 0 to 1, for a test that did not pass.
    share: float = 0
    # It fails a student, and one that the model solution skips is no case at all.
    skipped: bool = False
    cpu_seconds: float = 0


class Suite(Protocol):
    """The course's tests, joined with one submission that builds."""

    def tests(self) -> Sequence[ListedTest]:
        """In their order. Only the model solution is asked, so a fault raises AssignmentError."""

    def run_ahead(self, tests: Sequence[str]) -> None:
        """Says that `run` is about to be asked for each, in case they are quicker together."""

    def run(self, test: str, limits: Limits, after: Sequence[str] = ()) -> SuiteResult:
        """One test in a process of its own, which first runs the tests in `after`."""

    def memory_findings(
        self, test: str, limits: Limits, after: Sequence[str] = ()
    ) -> tuple[Finding, ...] | None:
        """The findings of kind `memory` or `leak` in it. None if the tools cannot tell."""


@dataclass(frozen=True)
class CourseFolder:
    """What `grader new --from` was given. Paths are inside the folder."""

    name: str
    # All but the files that students hand in.
    files: Mapping[str, bytes]
    # The model solution, by the paths that its files take.
    solution: Mapping[str, bytes]


@dataclass(frozen=True)
class Proposal:
    """One way to read a course's folder, for `grader new --from` to try."""

    # Top-level keys of `assignment.yaml`: `build`, `suite`, and perhaps `limits`.
    keys: Mapping[str, Any]
    # What is copied to `course_files`, if not the folder as it is.
    files: Mapping[str, bytes] | None = None
    # Each guess that it makes, as a sentence for the instructor.
    remarks: tuple[str, ...] = ()


def limits_of_test(limits: LimitsSpec, *, after_timeout: bool = False) -> Limits:
    scale = limits.after_timeout if after_timeout else 1
    return Limits(
        cpu_seconds=scale * limits.case_cpu_seconds,
        idle_seconds=scale * limits.idle_seconds,
        memory_mb=limits.memory_mb,
        output_bytes=limits.output_kb << 10,
    )
