"""A submission built with the course's own build file, as the rest of grader sees it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.authoring import ProgramInput
from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.basics.text import clip
from grader.errors import AssignmentError
from grader.languages.c.build.diagnostics import MAX_OUTPUT_CHARACTERS, diagnostics_of, output_of
from grader.languages.c.build.precompiled import can_precompile
from grader.languages.c.build.symbols import read_symbols
from grader.languages.c.project.build import ProjectBuild, StepResult
from grader.languages.c.project.plan import Unit
from grader.languages.c.project.shared import SharedBuilds, are_plain_sources
from grader.languages.c.project.shortcuts import Headers, ProjectShortcuts
from grader.languages.c.suites.programs import SuitePrograms, data_files
from grader.languages.c.suites.suite import suite_of
from grader.languages.jobs import Driver
from grader.languages.programs import Launch, Program
from grader.languages.protocol import BuildResult, Preparation
from grader.languages.suites import Suite
from grader.records.outcome import Finding, Toolchain
from grader.records.submission import Submission, listed
from grader.sandbox.protocol import FORKS_IN_TURN, Command, Run, Sandbox

T = TypeVar("T")


class ProjectBuilder:
    """One assignment's build in one sandbox."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self._shared = SharedBuilds(assignment, sandbox)
        self.author_session = self._shared.session
        self.shortcuts = ProjectShortcuts(
            self.author_session,
            lambda work: self._foresee(ProjectRunnable.framework_headers, work) or {},
            lambda work: self._foresee(ProjectRunnable.cpp_commands, work) or [],
        )

    @property
    def toolchain(self) -> Toolchain:
        return self._shared.tools.toolchain

    def preparations(self) -> list[Preparation]:
        """Listing the tests has built whatever submissions share."""
        return []

    def build(self, submission: Submission, run: Run, make: Run | None = None) -> "ProjectRunnable":
        return ProjectRunnable(ProjectBuild(self._shared, submission.sources, run, make or run))

    def _foresee(self, ask: Callable[["ProjectRunnable"], T], submission: Submission) -> T | None:
        """By the course's build file. A student's own is code, which only their sandbox runs."""
        sources = {n: text for n, text in submission.sources.items() if are_plain_sources([n])}
        run = self.author_session.run
        try:
            return ask(ProjectRunnable(ProjectBuild(self._shared, sources, run, run)))
        except AssignmentError:
            # If the real build meets it too, it is reported there.
            return None


class ProjectRunnable:
    """One submission's test programs and its whole program. It has no functions to call."""

    memory = None
    missing_functions: frozenset[str] = frozenset()
    banned_by_function = None

    def __init__(self, build: ProjectBuild) -> None:
        self.listing = build.listing
        self.callees: Mapping[str, set[str]] = {}
        self._build = build
        self._spec = build.spec
        self._program = build.shared.project.program
        self._tests = SuitePrograms(build) if build.spec.suite else None

    @once
    def result(self) -> BuildResult:
        build = self._build
        if absent := self._absent:
            made = f", only {listed(build.plan.programs)}" if build.plan.programs else ""
            said = f"The build does not make {listed(absent)}{made}."
            if are_plain_sources(self.listing.sources):
                raise AssignmentError(f'{said} Correct "targets".\n{build.plan.output}'.strip())
            why = build.plan.output.strip().partition("\n")[0]
            return BuildResult(
                False, (Finding("error", f"{said} {why}".strip()),), build.plan.output
            )
        steps = {unit: build.compiled(unit, as_test=as_test) for unit, as_test in self._units}
        said_by = [(step, unit.source) for unit, step in steps.items()]
        own = [step for step, source in said_by if source in self.listing.sources]
        if any(step.product is None for step in own):
            # The tests would only repeat what is wrong with the student's header.
            return self._report([pair for pair in said_by if pair[0] in own])
        links = self._tests.links if self._tests else [self._linked_program]
        compiled = list(steps.values())
        said_by += [(step, "") for step in links if step not in compiled]
        result = self._report(said_by)
        if result.built or not self._tests or self._tests.suite.framework in ("tap", "junit"):
            return result
        # A test program that does not build costs only its own tests, as under `make -k`.
        links += [self._linked_program] if self._program else []
        if all(step.product is None for step in links):
            return result
        # Those tests show the errors.
        warnings = tuple(each for each in result.diagnostics if each.kind != "error")
        return replace(result, built=True, diagnostics=warnings)

    def preparations(self, cases: Sequence[CaseSpec]) -> list[Preparation]:
        if self._absent:
            return []
        compiled = self._build.compiled
        # `result` begins with the first, so these begin with the last.
        ahead: list[Preparation] = [partial(compiled, u, as_test=t) for u, t in self._units[:0:-1]]
        if self._tests and self._tests.has_sanitizers:
            tested = (unit for unit, as_test in self._units if as_test)
            own = (unit for unit in tested if unit.source in self.listing.sources)
            ahead[1:1] = [partial(compiled, unit, sanitized=True, as_test=True) for unit in own]
        return [*ahead, *(self._tests.preparations() if self._tests else ())]

    def framework_headers(self) -> Headers:
        """Those that would quicken this build. Nothing of the submission's is compiled."""
        if not self._tests or self._absent:
            return {}
        modes = (False, True) if self._tests.has_sanitizers else (False,)
        tests = [unit for unit, as_test in self._units if as_test]
        found = (self._build.precompiling(u, sanitized=mode) for mode in modes for u in tests)
        return {words: making for each in found for words, making in each.items()}

    def cpp_commands(self) -> list[Command]:
        """Those that would compile the submission's own C++ units, if g++ does that."""
        build = self._build
        sanitizes = bool(self._tests and self._tests.has_sanitizers)
        return [
            build.first_command(unit, sanitized=mode, as_test=as_test)
            for unit, as_test in ([] if self._absent else self._units)
            if unit.source in self.listing.sources and unit.language == "cpp"
            if can_precompile(build.shared.tools.compiler("cpp"))
            for mode in ((False, True) if sanitizes and as_test else (False,))
        ]

    def code_digest(self) -> str | None:
        listings = []
        for unit, _ in self._units:
            if not self._build.tree.is_shared(unit):
                listings.append(self._build.optimised(unit))
        return None if None in listings else digest(*filter(None, listings))

    def suite(self) -> Suite:
        assert self._tests is not None
        return suite_of(self._tests)

    def program(self) -> Program | BuildResult:
        linked = self._linked_program
        if linked.product is None:
            return self._report([(linked, "")])
        files = {**data_files(self._build), f"{self._program}": linked.product}
        launch = Launch((f"./{self._program}",), files, FORKS_IN_TURN)
        return Program(self._spec, self._build.run, launch)

    @once
    def banned_in_program(self) -> tuple[Finding, ...]:
        banned = self._spec.policies.banned_symbols
        if not banned:
            return ()
        build = self._build
        own = [(unit, t) for unit, t in self._units if unit.source in self.listing.sources]
        objects = [build.compiled(unit, as_test=as_test).product or b"" for unit, as_test in own]
        used = read_symbols(build.run, objects, build.shared.tools.any_compiler).undefined
        return tuple(
            self.listing.at_first(
                Finding("banned", f"uses `{name}`, which is not allowed"), rf"\b{re.escape(name)}\b"
            )
            for name in sorted(used.intersection(banned))
        )

    def driver(self) -> Driver:
        raise AssertionError("The loader lets no function case pass with `build.project`.")

    def tracer(self, *, with_lines: bool = True) -> None:
        return None

    def editable(self) -> None:
        return None

    def snippet(self, calls: Sequence[str], expected: str) -> None:
        return None

    def explain_calls(self, rows: bytes) -> tuple[Finding, ...]:
        return ()

    def explain_run(self, given: ProgramInput) -> tuple[Finding, ...]:
        return ()

    @property
    def _wanted(self) -> list[str]:
        suite = self._spec.suite
        return [*(suite.files if suite else ()), *filter(None, [self._program])]

    @property
    def _absent(self) -> list[str]:
        """The wanted programs that the build does not make."""
        return [name for name in self._wanted if name not in self._build.plan.programs]

    @property
    def _units(self) -> list[tuple[Unit, bool]]:
        """Each with whether it is part of a test program, the student's own first."""
        build = self._build
        units = dict.fromkeys(
            (unit, name != self._program)
            for name in self._wanted
            for unit in build.units_of(build.plan.programs[name])
        )
        return sorted(units, key=lambda pair: pair[0].source not in self.listing.sources)

    @once
    def _linked_program(self) -> StepResult:
        return self._build.linked(self._build.plan.programs[f"{self._program}"])

    def _report(self, steps: Sequence[tuple[StepResult, str]]) -> BuildResult:
        """Each step comes with its source. Those that failed matter most, and come first."""
        ordered = sorted(steps, key=lambda pair: pair[0].product is not None)
        runs = [
            self._build.shown(step.execution, source) for step, source in ordered if step.execution
        ]
        findings = dict.fromkeys(f for run in runs for f in diagnostics_of(run, self.listing))
        mains = sorted(self._build.spare_mains)
        return BuildResult(
            built=all(step.product is not None for step, _ in steps),
            diagnostics=tuple(findings),
            output=clip("".join(map(output_of, runs)), MAX_OUTPUT_CHARACTERS),
            warned=any(step.warned for step, _ in steps),
            notes=tuple(f"The main in {name} was not run, and costs nothing." for name in mains),
        )
