"""A submission's test programs: the course's own, linked with an adapter."""

import posixpath
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grader.assignment.suffixes import HEADER_SUFFIXES, UNIT_SUFFIXES
from grader.basics.lazy import once
from grader.errors import AssignmentError, SandboxError
from grader.languages.c.build.commands import OUT
from grader.languages.c.project.build import ProjectBuild, StepResult
from grader.languages.c.project.plan import Executable, Unit
from grader.languages.c.project.shared import Memo
from grader.languages.c.project.source_tree import SourceTree, included_names
from grader.languages.c.suites.frameworks import FRAMEWORKS, NO_FRAMEWORK
from grader.languages.protocol import Preparation

MAX_MISSING_FUNCTIONS = 500
_ADAPTERS = Path(__file__).parent / "adapters"
_OWN_FLAGS = ("-std=gnu11", "-O1", "-w", "-fexceptions")
_UNDEFINED = re.compile(rb"undefined reference to `([\w.$]+)'")


class SuitePrograms:
    """Each program of `suite.files`, plain and under the sanitizers."""

    def __init__(self, build: ProjectBuild) -> None:
        assert build.spec.suite is not None
        self.build = build
        self.suite = build.spec.suite
        self.framework = FRAMEWORKS.get(self.suite.framework, NO_FRAMEWORK)
        self._memo = Memo()

    @property
    def links(self) -> list[StepResult]:
        return [self.program(name) for name in self.suite.files]

    @once
    def has_sanitizers(self) -> bool:
        return self.suite.sanitizers and self.build.shared.tools.has_sanitizers

    def preparations(self) -> list[Preparation]:
        names = self.suite.files if self.has_sanitizers else ()
        return [partial(self.program, name, sanitized=True) for name in names]

    def program(self, name: str, *, sanitized: bool = False) -> StepResult:
        return self._memo.get((name, sanitized), lambda: self._link(name, sanitized))

    @once
    def surroundings(self) -> dict[str, bytes]:
        """What a test finds in its folder: data, and the other programs that the tests name."""
        build = self.build
        files = dict(build.tree.files) if self.suite.command else data_files(build)
        units = (u for n in self.suite.files for u in build.plan.programs[n].units)
        texts = [build.tree.files.get(u.source, b"") for u in units if u.source not in files]
        for name, link in build.plan.programs.items():
            named = re.compile(rb'"[^"\n]*(?<![\w-])%s\b(?!\.)' % re.escape(name.encode()))
            is_named = self.suite.command or any(map(named.search, texts))
            if name not in self.suite.files and is_named and (made := build.linked(link).product):
                files[name] = made
        return files

    def _link(self, name: str, sanitized: bool) -> StepResult:
        build = self.build
        link = build.plan.programs[name]
        if build.shared.tools.any_compiler.for_macos:
            raise SandboxError("A suite in C or C++ needs Linux. Use --sandbox docker.")
        objects = [self._own("channel.c"), *([self._own("leaks.c")] if sanitized else [])]
        objects += [self._adapter(link)] if self.framework.adapter else []
        objects += [self._own("throws.c")] if self.framework.adapter.endswith(".cpp") else []
        flags = ["-Wl,--no-demangle", *(f"-Wl,--wrap={each}" for each in self.framework.wraps)]
        step = build.linked(link, objects, flags, sanitized=sanitized, as_test=True)
        said = step.execution.stderr if step.execution and step.product is None else b""
        missing = sorted({each.decode() for each in _UNDEFINED.findall(said)})
        if not missing or "main" in missing or len(missing) > MAX_MISSING_FUNCTIONS:
            return step
        # Then a function that is not written yet costs only the tests that call it.
        objects.append(build.assembled(_stand_ins(missing)))
        return build.linked(link, objects, flags, sanitized=sanitized, as_test=True)

    def _own(self, name: str) -> bytes:
        compiler = self.build.shared.tools.any_compiler.program
        argv = (compiler, "-x", "c", *_OWN_FLAGS, "-c", name, "-o", OUT)
        files = _read(name, "adapter.h", "libc.h")
        return self.build.shared.make(argv, files, f"grader's {name}")

    def _adapter(self, link: Executable) -> bytes:
        """It is compiled as the tests are, so that it meets the same header and settings."""
        build, framework = self.build, self.framework
        unit, header = self._framework_header(link)
        name = f"_adapter/{framework.adapter}"
        files = {f"_adapter/{n}": text for n, text in _read(framework.adapter, "adapter.h").items()}
        flags = (*unit.flags, "-iquote", posixpath.dirname(unit.source) or ".")
        is_c = framework.adapter.endswith(".c")
        if is_c:
            flags = (*(f for f in flags if not f.startswith("-std=")), "-x", "c", "-std=gnu11")
        adapter = Unit(name, unit.language, flags)
        files[name] = files[name].replace(b"GRADER_FRAMEWORK_HEADER", f'"{header}"'.encode())
        course = {p: t for p, t in build.tree.files.items() if p not in build.tree.submitted}
        # A folder must exist for "../" to lead out of it.
        read = SourceTree({**course, **files}, {}).read_by(adapter)
        read[posixpath.join(posixpath.dirname(unit.source), ".keep")] = b""
        argv = build.compiling(adapter, "-w", *(("-std=gnu11",) if is_c else ()))
        return build.shared.make(argv, read, f"The adapter for this version of {framework.title}")

    def _framework_header(self, link: Executable) -> tuple[Unit, str]:
        tree = self.build.tree
        # The tests come before the framework's own sources, which include its inner headers.
        for unit in sorted(link.units, key=tree.is_shared):
            own_first = sorted(tree.read_by(unit).items(), key=lambda item: item[0] != unit.source)
            texts = (text for path, text in own_first if path not in tree.submitted)
            names = [n for t in texts for n in included_names(t) if self.framework.is_header(n)]
            if names:
                # Of two behind an `#if`, the course's own copy is sure to be there.
                folder = posixpath.dirname(unit.source)
                vendored = (n for n in names if posixpath.normpath(f"./{folder}/{n}") in tree.files)
                return unit, next(vendored, names[0])
        raise AssignmentError(
            f'No file of the test program includes {self.framework.title}. Correct "framework".'
        )


def data_files(build: ProjectBuild) -> dict[str, bytes]:
    """The folder without the course's sources, so that no run can print the text of a test."""
    tree, sources = build.tree, (*UNIT_SUFFIXES, *HEADER_SUFFIXES)
    return {
        p: data for p, data in tree.files.items() if p in tree.submitted or not p.endswith(sources)
    }


def _read(*names: str) -> dict[str, bytes]:
    return {name: (_ADAPTERS / name).read_bytes() for name in names}


def _stand_ins(symbols: Sequence[str]) -> bytes:
    functions = (
        f'void f{at}(void) __asm__("{name}");\nvoid f{at}(void) {{ grader_missing("{name}"); }}\n'
        for at, name in enumerate(symbols)
    )
    return f"void grader_missing(const char *);\n{''.join(functions)}".encode()
