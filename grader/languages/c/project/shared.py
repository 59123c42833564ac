"""What all submissions to a Make or CMake assignment have in common, made once."""

import pickle
import posixpath
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from grader.assignment.model import Assignment
from grader.assignment.suffixes import HEADER_SUFFIXES, UNIT_SUFFIXES
from grader.basics.code_digest import folder_digest
from grader.basics.storage import cached, digest, read_cached, write_cached
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.languages.author_session import AuthorSession
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.commands import OUT
from grader.languages.c.build.toolchain import Compiler, Tools, programs_needed, trial_build
from grader.languages.c.project.plan import BuildPlan
from grader.languages.c.project.recording import record_build
from grader.languages.c.suites.frameworks import BARE_IGNORE
from grader.languages.source_text import convert_source
from grader.sandbox.protocol import Command, Limits, Run, Sandbox

# The course's own code is trusted, and Catch2's main alone takes a gigabyte and many seconds.
SHARED_LIMITS = Limits(cpu_seconds=600, memory_mb=3072, output_bytes=8 << 20, file_bytes=240 << 20)
T = TypeVar("T")


class Memo:
    """Results by key, each worked out once however many threads ask."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._results:
                self._results[key] = work()
        result: T = self._results[key]
        return result


class SharedBuilds:
    """One assignment's course files, compilers, plan and objects that no submission changes."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.spec = spec = assignment.spec
        assert spec.build.project is not None
        self.project = spec.build.project
        self.files = assignment.files_under(spec.course_files)
        if spec.suite and spec.suite.run_ignored:
            units = (path for path in self.files if path.endswith(UNIT_SUFFIXES))
            self.files |= {path: BARE_IGNORE.sub(b"(void)0", self.files[path]) for path in units}
        self.session = AuthorSession(sandbox, [*programs_needed(spec), "make", "cmake"])
        self.tools = Tools(spec, self.session)
        self._name = posixpath.basename(posixpath.normpath(spec.course_files or ""))
        self._memo = Memo()
        model = assignment.by_base_name(spec.reference.solution)
        # As a submission's clean copy has them.
        self.model_headers = frozenset(
            convert_source(name, content)[0].encode(errors="replace")
            for name, content in model.items()
            if name.endswith(HEADER_SUFFIXES)
        )

    def plan(self, submitted: Mapping[str, bytes], run: Run) -> BuildPlan:
        """Only the names of C files matter to it. Any other file of a student's is code to run."""
        if not are_plain_sources(submitted):
            return record_build(run, self.project, self._name, {**self.files, **submitted})
        files = {**self.files, **dict.fromkeys(submitted, b"")}

        def record() -> bytes:
            plan = record_build(self.session.run, self.project, self._name, files)
            if not plan.programs:
                raise AssignmentError(f"The course's build makes no program:\n{plan.output}")
            return pickle.dumps(plan)

        def load() -> BuildPlan:
            code = folder_digest(Path(__file__).parent)
            key = self._key(files, code, self._name, self.project.model_dump_json())
            plan: BuildPlan = pickle.loads(cached("plans", key, record))
            return plan

        return self._memo.get(frozenset(submitted), load)

    def make(
        self,
        argv: tuple[str, ...],
        files: Mapping[str, bytes],
        what: str,
    ) -> bytes:
        """The product of a command that reads nothing of a student's, for every assignment."""

        def run_it() -> bytes:
            built = self.session.run(Command(argv, SHARED_LIMITS, files, collect=(OUT,)))
            if built.succeeded and OUT in built.files:
                return built.files[OUT]
            prove_compiler(self.session.run, self.tools.any_compiler)
            said = clip(printable(built.stderr), 3000) or built.ending.value
            raise AssignmentError(f"{what} does not compile:\n{said}")

        key = self._key(files, *argv)
        return self._memo.get(key, lambda: cached("objects", key, run_it))

    def recall(
        self,
        argv: tuple[str, ...],
        files: Mapping[str, bytes],
        work: Callable[[], T],
        is_good: Callable[[T], bool],
    ) -> T:
        """The stored result of work on the author's files alone. Only a good one is stored."""
        key = self._key(files, folder_digest(Path(__file__).parent), *argv)
        stored = read_cached("objects", key)
        result: T = pickle.loads(stored) if stored else work()
        if not stored and is_good(result):
            write_cached("objects", key, pickle.dumps(result))
        return result

    def _key(self, files: Mapping[str, bytes], *more: str) -> str:
        contents = (part for item in sorted(files.items()) for part in item)
        return digest(self.session.fingerprint, repr(more), *contents)


def are_plain_sources(names: Iterable[str]) -> bool:
    return all(name.endswith((*UNIT_SUFFIXES, *HEADER_SUFFIXES)) for name in names)


def prove_compiler(run: Run, compiler: Compiler) -> None:
    """A failed build is someone's fault only if the compiler can build something else."""
    trial = run(trial_build(compiler, "c"))
    if not trial.succeeded:
        raise broken_tool(compiler.program, trial)
