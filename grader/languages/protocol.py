"""What the rest of grader asks of a programming language.

A `Language` reads source text. Its `Builder` holds what one assignment needs in one sandbox, and
turns each submission into a `Runnable`. All of them report what happened, and judge nothing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.assignment.rule_spec import SourceRule
from grader.assignment.spec import AssignmentSpec
from grader.authoring import ProgramInput
from grader.languages.author_session import AuthorSession
from grader.languages.jobs import Driver
from grader.languages.listing import Listing
from grader.languages.memory_tools import MemoryTools
from grader.languages.programs import Program
from grader.languages.source_records import Definition, Mutant, Token
from grader.languages.suites import Suite
from grader.languages.system_needs import SystemNeeds
from grader.languages.tracing import Tracer
from grader.languages.trial_edits import EditableBuild
from grader.records.outcome import Finding, TextFile, Toolchain
from grader.records.submission import Submission
from grader.sandbox.protocol import Run, Sandbox

if TYPE_CHECKING:
    from grader.languages.normal_form import NormalForm
    from grader.languages.plans import SolutionPlan

# Work that may be done ahead of need, on another thread. Its result is remembered by its owner.
Preparation = Callable[[], object]


@dataclass(frozen=True)
class BuildResult:
    """Whether something can be run, and what the tools said about its source."""

    built: bool = True
    diagnostics: tuple[Finding, ...] = ()
    output: str = ""
    # It builds only once warnings are no longer errors.
    warned: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleResult:
    # None when a person must decide.
    met: bool | None
    summary: str
    findings: tuple[Finding, ...] = ()


class Runnable(Protocol):
    """One submission in its sandbox. Each part is built when it is first needed."""

    @property
    def listing(self) -> Listing: ...

    @property
    def result(self) -> BuildResult:
        """Nothing below may be asked of a submission that is not built."""

    def preparations(self, cases: Sequence[CaseSpec]) -> list[Preparation]:
        """Builds that these cases will need, and that need not wait for `result`."""

    def code_digest(self) -> str | None:
        """Equal for sources that come to the same code. None if they do not compile."""

    def driver(self) -> Driver:
        """A new way to call the submission's functions."""

    def program(self) -> Program | BuildResult:
        """A new way to run the whole program, or why there is none."""

    def suite(self) -> Suite:
        """The course's own tests, for an assignment that has a `suite`."""

    @property
    def missing_functions(self) -> frozenset[str]:
        """The graded functions that the submission does not define."""

    @property
    def callees(self) -> Mapping[str, set[str]]:
        """What each graded function calls, other than through another graded function."""

    @property
    def banned_by_function(self) -> Mapping[str, tuple[str, Finding]] | None:
        """A banned name that each graded function uses. None if it cannot be told which does."""

    @property
    def banned_in_program(self) -> tuple[Finding, ...]:
        """The uses of banned names that no graded function pays for."""

    def tracer(self, *, with_lines: bool = True) -> Tracer | None:
        """A new way to learn what inputs reach. None if it does not build so.

        It need not wait for `result`. Without lines, it may be quicker to make.
        """

    def editable(self) -> EditableBuild | None:
        """A new way to try small edits of the code. None if it does not build so."""

    def snippet(self, calls: Sequence[str], expected: str) -> tuple[TextFile, str] | None:
        """A file that repeats these calls, and its command. None where a template must write it."""

    def explain_calls(self, rows: bytes) -> tuple[Finding, ...]:
        """The line at which these calls crash."""

    def explain_run(self, given: ProgramInput) -> tuple[Finding, ...]:
        """The line at which this run crashes."""

    @property
    def memory(self) -> MemoryTools | None:
        """None for a language whose programs cannot misuse memory."""


class Builder(Protocol):
    """One assignment's tools in one sandbox, with all that no submission can change."""

    @property
    def author_session(self) -> AuthorSession: ...

    @property
    def toolchain(self) -> Toolchain: ...

    def preparations(self) -> list[Preparation]:
        """All that every submission will need, the slowest first."""

    def build(self, submission: Submission, run: Run, make: Run | None = None) -> Runnable:
        """`make`, if given, takes the commands that only build, and may answer from a cache."""


class Language(Protocol):
    """A module's worth of functions. None of them runs the code that it reads."""

    def select(
        self, assignment: Assignment, files: Mapping[str, bytes], *, prefer_top: bool = False
    ) -> Submission:
        """The sources to build, out of all that a student handed in, by POSIX path.

        `prefer_top` is for a student's working folder, where the file at the top is the one meant.
        """

    def select_file(
        self,
        assignment: Assignment,
        name: str,
        data: bytes,
        list_beside: Callable[[], Mapping[str, bytes]],
    ) -> Submission:
        """This file whatever its name, with what it needs from its folder."""

    def builder(self, assignment: Assignment, sandbox: Sandbox) -> Builder: ...

    def system_needs(self, spec: AssignmentSpec) -> SystemNeeds:
        """What a bundle installs, apart from `build.packages` and the sandbox's own compiler."""

    @property
    def keywords(self) -> frozenset[str]:
        """The `name` tokens that are the language's own, and that no program can rename."""

    def idle_files(self, assignment: Assignment) -> dict[str, bytes]:
        """A harmless submission that does nothing."""

    def tokens(self, name: str, text: str) -> Iterable[Token]:
        """The tokens of any text, whether or not it parses."""

    def definitions(self, name: str, text: str) -> list[Definition]: ...

    def is_entry_point(self, name: str, text: str) -> bool:
        """Whether a program starts in this file."""

    def lower(self, form: "NormalForm", name: str, text: str) -> None:
        """Adds a file to a submission's normal form, whether or not it parses."""

    def check_rule(self, rule: SourceRule, sources: Mapping[str, str]) -> RuleResult: ...

    def plan(
        self,
        solutions: Sequence[Path],
        header: Path | None,
        samples: Mapping[str, bytes],
        sandbox: Sandbox,
    ) -> "SolutionPlan":
        """What `grader new` needs to know of an instructor's files. Raises UsageError."""

    def mutants(self, name: str, text: str, *, spare_main: bool = False) -> list[Mutant]:
        """In the order of their lines. `spare_main` is for an entry point that no case runs."""
