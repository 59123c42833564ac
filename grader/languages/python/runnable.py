"""A Python submission as the rest of grader sees it: checked, callable and runnable."""

from collections.abc import Mapping, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.authoring import ProgramInput
from grader.basics.lazy import once
from grader.languages.jobs import Driver
from grader.languages.programs import Program
from grader.languages.protocol import BuildResult, Preparation
from grader.languages.python.environment import Environment
from grader.languages.python.launch import RUNTIME, launch_of
from grader.languages.python.listing import PythonListing
from grader.languages.python.outline import imported_modules
from grader.languages.suites import Suite
from grader.languages.tracing import Tracer
from grader.records.outcome import Finding, Toolchain
from grader.records.submission import Submission
from grader.sandbox.protocol import Run, Sandbox


class PythonBuilder:
    """One assignment's interpreter in one sandbox."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.environment = Environment(assignment, sandbox)
        self.author_session = self.environment.author_session

    @property
    def toolchain(self) -> Toolchain:
        return self.environment.toolchain

    def preparations(self) -> list[Preparation]:
        return self.environment.preparations()

    def build(self, submission: Submission, run: Run, make: Run | None = None) -> "PythonRunnable":
        return PythonRunnable(self.environment, submission, run)


class PythonRunnable:
    """One submission's sources, and the ways to run them."""

    memory = None

    def __init__(self, environment: Environment, submission: Submission, run: Run) -> None:
        self.listing = PythonListing(submission.sources)
        self._environment = environment
        self._submission = submission
        self._run = run
        self._spec = environment.assignment.spec
        self.missing_functions: frozenset[str] = frozenset()
        self.callees: Mapping[str, set[str]] = {}
        self.banned_by_function: Mapping[str, tuple[str, Finding]] = {}
        self.banned_in_program: tuple[Finding, ...] = ()

    @once
    def result(self) -> BuildResult:
        return BuildResult()

    def preparations(self, cases: Sequence[CaseSpec]) -> list[Preparation]:
        return []

    def code_digest(self) -> str | None:
        return self._submission.digest

    def driver(self) -> Driver:
        raise NotImplementedError

    def program(self) -> Program | BuildResult:
        sources = self._submission.sources
        modules = {name for text in sources.values() for name in imported_modules(text)}
        seeded = " ".join(sorted(modules & {"random"}))
        launch = launch_of(
            self._environment, sources, f"{RUNTIME}.program", seeded, self._submission.units[0]
        )
        return Program(self._spec, self._run, launch)

    def suite(self) -> Suite:
        from grader.languages.python.suites.suite import PythonSuite

        return PythonSuite(self._environment, self._submission, self.listing, self._run)

    def tracer(self, *, with_lines: bool = True) -> Tracer | None:
        return None

    def explain_calls(self, rows: bytes) -> tuple[Finding, ...]:
        return ()

    def explain_run(self, given: ProgramInput) -> tuple[Finding, ...]:
        return ()
