"""One submission built by the course's own commands, each step made when first needed."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.assignment.suffixes import HEADER_SUFFIXES, UNIT_SUFFIXES
from grader.basics.lazy import once
from grader.basics.storage import digest
from grader.languages.c.build.commands import BUILD_ENVIRONMENT, LINE_FLAGS, OUT
from grader.languages.c.build.toolchain import SANITIZER_FLAGS
from grader.languages.c.listing import CListing
from grader.languages.c.project.framework_parts import header_of, main_of, without_main
from grader.languages.c.project.plan import Archive, BuildPlan, Executable, Unit
from grader.languages.c.project.shared import SHARED_LIMITS, Memo, SharedBuilds, prove_compiler
from grader.languages.c.project.source_tree import SourceTree
from grader.languages.c.select.outline import defines_main
from grader.sandbox.protocol import Command, Execution, Limits, Run

# The adapters catch crashes, and an old Catch2's own handler does not compile with today's glibc.
_NO_HANDLERS = ("-DCATCH_CONFIG_NO_POSIX_SIGNALS=", "-DDOCTEST_CONFIG_NO_POSIX_SIGNALS=")
_WITHOUT_MAIN = (
    "-Dmain=grader_unused_main",
    "-Wno-missing-declarations",
    "-Wno-return-type",
)
# The course's other objects are built without the type information that this check needs.
_SANITIZING = (*SANITIZER_FLAGS, "-fno-sanitize=vptr")
# In the library's templates these take a fifth of the compiler's time, and a null pointer that is
# followed is caught anyway.
_LIGHTER_FOR_CPP = "-fno-sanitize=alignment,null,pointer-overflow"
_MESSAGE = re.compile(
    rb"(?:fatal )?(?:error|warning): .*|(?:undefined reference to|multiple definition of) `.*?'"
)


@dataclass(frozen=True)
class StepResult:
    """What one command made, or None, and what it said."""

    product: bytes | None
    execution: Execution | None = None
    # It builds only once warnings are no longer errors.
    warned: bool = False


class ProjectBuild:
    """The objects and programs made from one submission inside the course's folder."""

    def __init__(self, shared: SharedBuilds, sources: Mapping[str, str], run: Run, make: Run):
        self.shared = shared
        self.spec = shared.spec
        self.run = run
        self.listing = CListing(sources)
        self._make = make
        self._submitted = {name: text.encode(errors="replace") for name, text in sources.items()}
        self._has_units = any(name.endswith(UNIT_SUFFIXES) for name in sources)
        self._memo = Memo()
        limits = self.spec.limits
        self._limits = Limits(
            cpu_seconds=limits.build_cpu_seconds,
            memory_mb=limits.build_memory_mb,
            output_bytes=8 << 20,
            file_bytes=128 << 20,
        )

    @once
    def plan(self) -> BuildPlan:
        return self.shared.plan(self._submitted, self.run)

    @once
    def tree(self) -> SourceTree:
        return SourceTree({**self.shared.files, **self.plan.generated}, self._submitted)

    def units_of(self, link: Executable) -> list[Unit]:
        return [part for unit in link.units for part in self._parts(unit)]

    def compiled(self, unit: Unit, *, sanitized: bool = False, as_test: bool = False) -> StepResult:
        """`as_test` is for a test program, in which a `main` that a student left in is not run."""
        if self.tree.is_shared(unit):
            argv = self.compiling(unit, "-w")
            return StepResult(
                self.shared.make(argv, self._files_of(unit), f"The course's {unit.source}")
            )
        extra = self._extra_flags(unit, sanitized, as_test)
        return self._memo.get((unit, extra), lambda: self._compile_or_recall(unit, extra))

    def precompiling(self, unit: Unit, *, sanitized: bool) -> dict[tuple[str, ...], Command]:
        """The words that would compile these tests, and the command that precompiles for them."""
        header = None if self._is_as_the_models(unit) else self._framework_header(unit)
        if header is None:
            return {}
        extra = self._extra_flags(unit, sanitized, as_test=True)
        argv, files = self.compiling(header, *extra, "-w"), self.tree.read_by(header)
        words = self._compiling_after(header, unit, extra)
        return {words: Command(argv, SHARED_LIMITS, files, collect=(OUT,))}

    def first_command(self, unit: Unit, *, sanitized: bool, as_test: bool) -> Command:
        """The words and files with which a unit of the student's is first compiled."""
        argv = self.compiling(unit, *self._extra_flags(unit, sanitized, as_test))
        return Command(_lenient(argv), files=self._files_of(unit))

    def compiling(self, unit: Unit, *extra: str) -> tuple[str, ...]:
        compiler = self.shared.tools.compiler(unit.language)
        flags = ("-fsigned-char", *unit.flags, *compiler.flags, *_NO_HANDLERS, *extra)
        return (compiler.program, *flags, "-c", unit.source, "-o", OUT)

    def optimised(self, unit: Unit) -> bytes | None:
        """The same for two sources that the optimiser finds to be the same code."""
        return self._step(self.compiling(unit, "-S", "-O2", "-w"), self._files_of(unit)).product

    def assembled(self, source: bytes) -> bytes:
        """The object of some C that was written for this submission."""
        compiler = self.shared.tools.any_compiler.program
        argv = (compiler, "-x", "c", "-w", "-fno-builtin", "-c", "added", "-o", OUT)
        return self._step(argv, {"added": source}).product or b""

    def linked(
        self,
        link: Executable,
        objects: Sequence[bytes] = (),
        flags: Sequence[str] = (),
        *,
        sanitized: bool = False,
        as_test: bool = False,
    ) -> StepResult:
        """The program with these further objects and flags, or the first step that failed."""
        steps = {
            u: self.compiled(u, sanitized=sanitized, as_test=as_test) for u in self.units_of(link)
        }
        if failed := [step for step in steps.values() if step.product is None]:
            return failed[0]
        files = {f"_added{number}.o": content for number, content in enumerate(objects)}
        added, words = list(files), []
        for each in link.inputs:
            if isinstance(each, str):
                words.append(each)
                continue
            members = each.members if isinstance(each, Archive) else (each,)
            contents = [
                content
                for member in members
                for content in (
                    [self.tree.files.get(member, b"")]
                    if isinstance(member, str)
                    else [steps[part].product or b"" for part in self._parts(member)]
                )
            ]
            for content in [self._archive(contents)] if isinstance(each, Archive) else contents:
                words.append(f"_input{len(words)}.{'a' if isinstance(each, Archive) else 'o'}")
                files[words[-1]] = content
        linker = self.shared.tools.compiler(link.language)
        flags = (*flags, *linker.fixed_address_flags, *(_SANITIZING if sanitized else ()))
        # The adapters call `dlsym`, which an older C library keeps apart.
        words += [*self.spec.build.link_flags, *(["-ldl"] if as_test else [])]
        argv = (linker.program, *flags, *added, *words, "-o", OUT)
        return self._step(argv, {**self._libraries, **files})

    def shown(self, run: Execution, source: str = "") -> Execution:
        """Where tests are hidden, messages about the course's files quote and name nothing."""
        hides = any(case.kind == "suite" and not case.visible for case in self.spec.cases)
        if source in self.listing.sources or not hides:
            return run
        kept = []
        for line in run.stderr.splitlines():
            path = line.partition(b":")[0].decode(errors="replace")
            if (message := _MESSAGE.search(line)) and not line.startswith(b" "):
                is_own = self.listing.own_name(path) is not None
                kept.append(line if is_own else b"the tests:1: " + message[0])
        return replace(run, stderr=b"".join(line + b"\n" for line in dict.fromkeys(kept)))

    @once
    def spare_mains(self) -> frozenset[str]:
        """The student's units with a `main`, where a test program has the course's."""
        texts = self.listing.sources
        with_main = frozenset(name for name, text in texts.items() if defines_main(text))
        suite = self.spec.suite
        links = [
            self.plan.programs[n] for n in (suite.files if suite else ()) if n in self.plan.programs
        ]
        # Where every unit is the student's, so is the entry point.
        units = {unit.source for link in links for unit in link.units}
        return with_main & units if units - texts.keys() else frozenset()

    @once
    def _libraries(self) -> dict[str, bytes]:
        supplied = re.compile(r".*\.(o|a|so(\.\d+)*|lds?)")
        return {path: data for path, data in self.tree.files.items() if supplied.fullmatch(path)}

    def _extra_flags(self, unit: Unit, sanitized: bool, as_test: bool) -> tuple[str, ...]:
        hides_main = as_test and unit.source in self.spare_mains
        extra = (*LINE_FLAGS, *(_WITHOUT_MAIN if hides_main else ()))
        # Tests are slow to compile, and need the sanitizers only for code in a student's header.
        if sanitized and (unit.source in self._submitted or self._has_code_in_header(unit)):
            extra += (*_SANITIZING, *([_LIGHTER_FOR_CPP] if unit.language == "cpp" else ()), "-w")
        return extra

    def _is_as_the_models(self, unit: Unit) -> bool:
        """Most students leave a header as the model solution has it, and then tests are alike."""
        own = (data for path, data in self._files_of(unit).items() if path in self._submitted)
        return unit.source not in self._submitted and self.shared.model_headers.issuperset(own)

    def _compile_or_recall(self, unit: Unit, extra: tuple[str, ...]) -> StepResult:
        if not self._is_as_the_models(unit):
            return self._compile(unit, extra, self._make)
        work = partial(self._compile, unit, extra, self.shared.session.run)
        argv, files = self.compiling(unit, *extra), self._files_of(unit)
        return self.shared.recall(argv, files, work, lambda made: made.product is not None)

    def _compiling_after(self, header: Unit, unit: Unit, extra: tuple[str, ...]) -> tuple[str, ...]:
        """The shortcut knows the command by these very words."""
        return (*_lenient(self.compiling(unit, *extra)), "-include", header.source)

    def _compile(self, unit: Unit, extra: tuple[str, ...], make: Run) -> StepResult:
        argv, files = self.compiling(unit, *extra), self._files_of(unit)
        if header := self._framework_header(unit):
            with_header = {**files, header.source: self.tree.files[header.source]}
            step = self._step(self._compiling_after(header, unit, extra), with_header, make)
            said = step.execution.stderr if step.execution else b""
            # The framework's macros may have got in the way of the student's header.
            places = re.findall(rb"^([^\s:]+):\d+:\d+: error", said, re.MULTILINE)
            in_header = any(self.listing.own_name(each.decode(errors="replace")) for each in places)
            if not in_header and (step.product is None or not said):
                return step
        step = self._step(_lenient(argv), files, make)
        assert step.execution is not None
        if step.product is None or "-Werror" not in argv or b"warning" not in step.execution.stderr:
            return step
        is_own = self.shared.tools.compiler(unit.language).is_own
        return replace(step, warned=is_own and self._step(argv, files, make).product is None)

    def _step(
        self, argv: tuple[str, ...], files: Mapping[str, bytes], make: Run | None = None
    ) -> StepResult:
        command = Command(argv, self._limits, files, b"", BUILD_ENVIRONMENT, (OUT,))
        ran = (make or self._make)(command)
        if ran.succeeded and OUT in ran.files:
            return StepResult(ran.files[OUT], ran)
        self._memo.get("proof", lambda: prove_compiler(self.run, self.shared.tools.any_compiler))
        return StepResult(None, ran)

    def _archive(self, members: Sequence[bytes]) -> bytes:
        files = {f"{number}.o": content for number, content in enumerate(members)}
        argv = ("ar", "rcsD", OUT, *files)
        return self._memo.get(tuple(members), lambda: self._step(argv, files).product) or b""

    def _has_code_in_header(self, unit: Unit) -> bool:
        read = (path for path in self.tree.read_by(unit) if path in self._submitted)
        return any(
            not path.endswith(HEADER_SUFFIXES)
            or not self._has_units
            or b"template" in self._submitted[path]
            for path in read
        )

    def _parts(self, unit: Unit) -> list[Unit]:
        """A file of tests that also asks for the framework's main is compiled as two."""

        def split() -> list[Unit]:
            main = main_of(self.tree.files.get(unit.source, b""))
            if main is None or unit.source in self._submitted or self.tree.is_shared(unit):
                return [unit]
            return [self._beside(unit, "_framework_main.cpp", main), unit]

        return self._memo.get(("parts", unit), split)

    def _beside(self, unit: Unit, name: str, content: bytes) -> Unit:
        path = posixpath.join(posixpath.dirname(unit.source), name)
        self.tree.files[path] = content
        return replace(unit, source=path)

    def _files_of(self, unit: Unit) -> dict[str, bytes]:
        files = self.tree.read_by(unit)
        if len(self._parts(unit)) > 1:
            files[unit.source] = without_main(files[unit.source])
        return files

    def _framework_header(self, unit: Unit) -> Unit | None:
        """A header that only includes the framework, so that it can be precompiled.

        It then comes first, and would hide a missing `#include` if no unit of the student's read
        that header too. Only gcc accepts one that was made in another folder.
        """
        compiler = self.shared.tools.compiler(unit.language)
        if unit.source in self._submitted or not self._has_units or "clang" in compiler.version:
            return None
        # It would not come first.
        if "-include" in (*unit.flags, *compiler.flags):
            return None
        text = header_of(self._files_of(unit).get(unit.source, b""))
        header = text and self._beside(unit, f"_framework_{digest(text)[:8]}.hpp", text)
        return header if header and self.tree.is_shared(header) else None


def _lenient(argv: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in argv if word != "-Werror")
