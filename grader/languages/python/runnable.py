"""A Python submission as the rest of grader sees it: checked, callable and runnable."""

import ast
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.authoring import ProgramInput
from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.languages.endings import describe_job
from grader.languages.jobs import Driver, Job
from grader.languages.programs import Program
from grader.languages.protocol import BuildResult, Preparation
from grader.languages.python.driver import PythonDriver, call_job, calling_host
from grader.languages.python.environment import Environment
from grader.languages.python.faults import Fault
from grader.languages.python.host import Host
from grader.languages.python.launch import RUNTIME, launch_of
from grader.languages.python.listing import PythonListing
from grader.languages.python.outline import imported_modules, module_name
from grader.languages.python.syntax import Scope, reached_from, scopes_of, tree_of
from grader.languages.python.uses import Use, imports_of, uses_of
from grader.languages.suites import Suite
from grader.records.outcome import Finding, TextFile, Toolchain
from grader.records.submission import Submission
from grader.sandbox.protocol import Run, Sandbox

if TYPE_CHECKING:
    from grader.languages.python.tracer import PythonTracer

_SNIPPET = "try_it.py"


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
        self._spec = spec = environment.assignment.spec
        self._graded = set(map(spec.symbol_of, spec.functions))

    @property
    def result(self) -> BuildResult:
        findings = self._loaded[0]
        said = "".join(f"{each.place} {each.message}.".lstrip() + "\n" for each in findings)
        return BuildResult(not findings, findings, said)

    def preparations(self, cases: Sequence[CaseSpec]) -> list[Preparation]:
        return []

    def code_digest(self) -> str | None:
        trees = [tree_of(t) for name, t in self._submission.sources.items() if name.endswith(".py")]
        return digest(*(ast.dump(tree) for tree in trees if tree)) if all(trees) else None

    def driver(self) -> Driver:
        return PythonDriver(self._host)

    def program(self) -> Program:
        sources = self._submission.sources
        modules = {name for text in sources.values() for name in imported_modules(text)}
        seeded = " ".join(sorted(modules & {"random", "numpy"}))
        launch = launch_of(
            self._environment, sources, f"{RUNTIME}.program", seeded, self._submission.units[0]
        )
        return Program(self._spec, self._run, launch)

    def suite(self) -> Suite:
        from grader.languages.python.suite import PythonSuite

        return PythonSuite(self._environment, self._submission, self.listing, self._run)

    @property
    def missing_functions(self) -> frozenset[str]:
        return self._loaded[1]

    @once
    def callees(self) -> Mapping[str, set[str]]:
        return {name: {s.name for s in self._reached(name)} - {name} for name in self._graded}

    @once
    def banned_by_function(self) -> Mapping[str, tuple[str, Finding]] | None:
        if not self._spec.policies.banned_symbols:
            return {}
        if self._scopes is None:
            return None
        reached = {n: self._reached(n) for n in self._graded}
        own = {
            n: [s for s in r if s.name == n or s.name not in reached] for n, r in reached.items()
        }
        found = {name: self._banned_in(scopes) for name, scopes in own.items()}
        return {
            name: (uses[0].name, self._finding(uses[0])) for name, uses in found.items() if uses
        }

    @once
    def banned_in_program(self) -> tuple[Finding, ...]:
        if self._graded or not self._spec.policies.banned_symbols:
            return ()
        return tuple(map(self._finding, self._banned_in(self._scopes or [])))

    def tracer(self, *, with_lines: bool = True) -> "PythonTracer | None":
        from grader.languages.python.tracer import PythonTracer

        sources = self._submission.sources
        return None if self._scopes is None else PythonTracer(self._host, self._spec, sources)

    def editable(self) -> "PythonTracer | None":
        return self.tracer()

    def explain_calls(self, rows: bytes) -> tuple[Finding, ...]:
        [served] = self._host.serve([call_job(Job(rows, "explained"), explain=True)], set())
        faults = served.facts(b"x")
        return Fault.of(faults[-1]).findings(self.listing) if faults else ()

    def explain_run(self, given: ProgramInput) -> tuple[Finding, ...]:
        fault = Fault.printed_in(self.program().run(given).stderr)
        return fault.findings(self.listing) if fault else ()

    def snippet(self, calls: Sequence[str], expected: str) -> tuple[TextFile, str] | None:
        imports = [f"from {module_name(unit)} import *" for unit in self._submission.units]
        lines = [*imports, "", *calls[:-1], *_printing(calls[-1], expected), ""]
        return TextFile(_SNIPPET, "\n".join(lines)), f"python3 {_SNIPPET}"

    @once
    def _host(self) -> Host:
        return calling_host(self._environment, self._run, self._submission)

    @once
    def _loaded(self) -> tuple[tuple[Finding, ...], frozenset[str]]:
        """Why it cannot be compiled or imported, and the graded names that it lacks."""
        [served] = self._host.serve([{"kind": "load", "group": "load"}], set())
        for facts in served.facts(b"x"):
            return Fault.of(facts).at_import(self.listing), frozenset()
        if ending := describe_job(served.result, self._spec.limits):
            message = (
                f"{ending[1]}, while the file was being imported. Put code that is outside any "
                'function under `if __name__ == "__main__":`'
            )
            return (Finding("error", message, self._submission.units[0]),), frozenset()
        return (), frozenset(name for names in served.facts(b"m") for name in names)

    @once
    def _scopes(self) -> list[Scope] | None:
        return scopes_of(self._submission.sources)

    def _reached(self, name: str) -> list[Scope]:
        return reached_from(name, self._scopes or [], self._graded)

    def _banned_in(self, scopes: Sequence[Scope]) -> list[Use]:
        banned = self._spec.policies.banned_symbols
        return [*uses_of(banned, scopes, self._scopes or []), *imports_of(banned, scopes)]

    def _finding(self, use: Use) -> Finding:
        finding = Finding("banned", f"uses `{use.name}`, which is not allowed")
        return self.listing.at(finding, use.scope.file, use.line)


def _printing(call: str, expected: str) -> list[str]:
    """Lines that make a call and show its result, and its arguments if those are judged."""
    [statement] = (tree_of(call) or ast.Module([ast.Pass()], [])).body
    if not (isinstance(statement, ast.Expr) and isinstance(made := statement.value, ast.Call)):
        return [f"{call if ' = ' in call else f'print(repr({call}))'}  # Expected: {expected}"]
    named = {}
    for at, argument in enumerate(made.args if " afterwards " in expected else ()):
        if isinstance(argument, ast.List | ast.Dict | ast.Set):
            named[f"argument_{at + 1}"] = ast.unparse(argument)
            made.args[at] = ast.Name(f"argument_{at + 1}")
    return [
        *(f"{name} = {value}" for name, value in named.items()),
        f"# Expected: {expected}",
        f"print(repr({ast.unparse(made)}))",
        *(f'print("afterwards:", {name})' for name in named),
    ]
