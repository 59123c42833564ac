"""A C or C++ submission as the rest of grader sees it: built, callable and runnable."""

import re
from collections.abc import Mapping, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.authoring import ProgramInput
from grader.basics.lazy import once
from grader.languages.c.build.banned import BannedUses, banned_uses
from grader.languages.c.build.build import Build
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.symbols import reached_by
from grader.languages.c.driver import HostDriver
from grader.languages.c.launch import program_of
from grader.languages.c.memory.tools import CMemoryTools
from grader.languages.c.shortcuts import CShortcuts
from grader.languages.jobs import Driver
from grader.languages.programs import Program
from grader.languages.protocol import BuildResult, Preparation
from grader.languages.suites import Suite
from grader.languages.tracing import Tracer
from grader.languages.trial_edits import EditableBuild
from grader.records.outcome import Finding, Toolchain
from grader.records.submission import Submission
from grader.sandbox.protocol import Run, Sandbox


class CBuilder:
    """One assignment's compilers in one sandbox."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.prebuilt = Prebuilt(assignment, sandbox)
        self.author_session = self.prebuilt.author_session
        self.shortcuts = CShortcuts(self.prebuilt)

    @property
    def toolchain(self) -> Toolchain:
        return self.prebuilt.tools.toolchain

    def preparations(self) -> list[Preparation]:
        return self.prebuilt.steps()

    def build(self, submission: Submission, run: Run, make: Run | None = None) -> "CRunnable":
        build = Build(self.prebuilt, make or run, submission.sources, submission.units)
        return CRunnable(build, run)


class CRunnable:
    """One submission's builds, and the ways to run them."""

    def __init__(self, build: Build, run: Run) -> None:
        self.listing = build.listing
        self.memory = CMemoryTools(build, run)
        self._build = build
        self._run = run
        self._spec = build.spec
        self._graded = set(map(build.spec.symbol_of, build.spec.functions))
        self._kinds = {case.kind for case in build.spec.cases}

    @once
    def result(self) -> BuildResult:
        build, compiled = self._build, self._build.objects
        notes, is_library = tuple(build.notes), "function" in self._kinds
        if compiled.failed or not (is_library or self._kinds & {"program", "dialogue"}):
            built = not compiled.failed
            return BuildResult(built, compiled.diagnostics, compiled.output, compiled.warned, notes)
        linked = build.module if is_library else build.program
        if linked.binary is not None and is_library and "main" in build.symbols.defined:
            notes += ("Your file has a main function. It was not run, and costs nothing here.",)
        return BuildResult(
            built=linked.binary is not None,
            diagnostics=linked.diagnostics + compiled.diagnostics,
            output=compiled.output + linked.output,
            warned=compiled.warned,
            notes=notes,
        )

    def preparations(self, cases: Sequence[CaseSpec]) -> list[Preparation]:
        if not any(case.memory and case.function for case in cases):
            return []
        tools, build = self._build.prebuilt.tools, self._build
        return [
            lambda: tools.valgrind and build.valgrind_module,
            lambda: tools.has_sanitizers and build.sanitized_module,
        ]

    def code_digest(self) -> str | None:
        return self._build.optimised_digest()

    def driver(self) -> Driver:
        return HostDriver(self._build.prebuilt, self._run, self._build.module.binary or b"")

    def program(self) -> Program | BuildResult:
        linked = self._build.program
        if linked.binary is None:
            return BuildResult(False, linked.diagnostics, linked.output)
        return program_of(self._build, self._run, linked.binary)

    def suite(self) -> Suite:
        raise AssertionError("The loader lets no suite pass without `build.project`.")

    @once
    def missing_functions(self) -> frozenset[str]:
        """Asked beforehand, since the C library would answer for a missing `strlen`."""
        called = self._build.prebuilt.driver_symbols.undefined & self._graded
        return called - self._build.symbols.defined

    @once
    def callees(self) -> Mapping[str, set[str]]:
        if self._build.prebuilt.host_linker.for_macos:
            return {}
        return reached_by(self._build.run, self._build.objects.products, self._graded)

    @once
    def banned_by_function(self) -> Mapping[str, tuple[str, Finding]] | None:
        if not (banned := self._banned.symbols):
            return {}
        if self._build.prebuilt.host_linker.for_macos:
            return None
        reached = reached_by(self._build.run, self._banned.objects, self._graded)
        first = {name: min(used & banned) for name, used in reached.items() if used & banned}
        return {name: (symbol, self._use_of(symbol)) for name, symbol in first.items()}

    @once
    def banned_in_program(self) -> tuple[Finding, ...]:
        if "function" in self._kinds:
            return ()
        return tuple(map(self._use_of, sorted(self._banned.symbols)))

    def tracer(self, *, with_lines: bool = True) -> Tracer | None:
        from grader.languages.c.tracing.tracer import CTracer

        tracer = CTracer(self._build, self._run, with_lines=with_lines)
        return tracer if tracer.built else None

    def editable(self) -> EditableBuild | None:
        from grader.languages.c.editing.build import CEditableBuild

        editable = CEditableBuild(self._build, self._run)
        return editable if editable.built else None

    def snippet(self, calls: Sequence[str], expected: str) -> None:
        return None

    def explain_calls(self, rows: bytes) -> tuple[Finding, ...]:
        return self.memory.explain_calls(rows)

    def explain_run(self, given: ProgramInput) -> tuple[Finding, ...]:
        return self.memory.explain_run(given)

    @once
    def _banned(self) -> BannedUses:
        return banned_uses(self._build)

    def _use_of(self, symbol: str) -> Finding:
        finding = Finding("banned", f"uses `{symbol}`, which is not allowed")
        return self.listing.at_first(finding, rf"\b{re.escape(symbol)}\b")
