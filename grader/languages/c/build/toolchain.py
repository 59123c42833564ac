"""Which compilers and tools a sandbox has, and how they fall short of the assignment's own."""

from functools import partial

from grader.assignment.spec import AssignmentSpec, CompilerSpec, Language
from grader.basics.lazy import once
from grader.basics.storage import cached, digest
from grader.basics.text import printable
from grader.errors import SandboxError
from grader.languages.author_session import AuthorSession
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.compiler import Compiler as Compiler
from grader.languages.c.build.compiler import describe_compiler
from grader.languages.c.build.identity import versioned_name
from grader.records.outcome import Toolchain
from grader.sandbox.checkup import START_LIMITS, why_sanitizers_failed
from grader.sandbox.protocol import Command, Ending

NOT_INSTALLED = "not installed"
SANITIZER_EXIT_STATUS = 98
# An index that is out of bounds goes on, so that ASan can name the variable that it overruns.
SANITIZER_FLAGS = (
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fsanitize-recover=bounds",
    "-fno-sanitize=object-size",
)
SANITIZER_ENVIRONMENT = {
    "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT_STATUS}:detect_leaks=0:symbolize=0:print_legend=0"
    ":allocator_may_return_null=1:quarantine_size_mb=16:detect_stack_use_after_return=1"
    ":detect_odr_violation=0:malloc_context_size=10",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT_STATUS}:print_stacktrace=1:symbolize=0",
}
EMPTY_PROGRAM = b"#include <stdio.h>\nint main(void) { return 0; }\n"
_X_NAMES = {"c": "c", "cpp": "c++"}
_BINUTILS = ("nm", "objdump", "addr2line", "ld")
_PLANTED_OVERRUN = b"int main(int n, char **v) { char a[1], *p = a; return p[n] = **v; }\n"


def language_of(file_name: str) -> Language:
    return "c" if file_name.endswith((".c", ".i")) else "cpp"


def programs_needed(spec: AssignmentSpec) -> list[str]:
    compilers = [c for c in (spec.build.c, spec.build.cpp) if c is not None]
    named = [name for each in compilers for name in _candidates(each)]
    return [*dict.fromkeys(named), "valgrind", *_BINUTILS]


def _candidates(wanted: CompilerSpec) -> list[str]:
    versioned = versioned_name(wanted.compiler, wanted.family, wanted.version)
    return [wanted.compiler, *([versioned] if versioned else []), *wanted.substitutes]


class _NotWorking(Exception):
    pass


class Tools:
    """The compilers and memory tools that one assignment gets in one sandbox."""

    def __init__(self, spec: AssignmentSpec, author_session: AuthorSession) -> None:
        self._author_session = author_session
        self._wanted: dict[Language, CompilerSpec] = {}
        if spec.build.c is not None:
            self._wanted["c"] = spec.build.c
        if spec.build.cpp is not None:
            self._wanted["cpp"] = spec.build.cpp
        self._checks_memory = any(case.memory for case in spec.cases)

    def compiler(self, language: Language) -> Compiler:
        """The assignment's only compiler stands in for a language that it does not declare."""
        if language not in self._wanted:
            [language] = self._wanted
        if language not in self._compilers:
            raise self._no_compiler(language)
        return self._compilers[language]

    @property
    def any_compiler(self) -> Compiler:
        """For the harness's own C, which a C++ compiler builds too when told `-x c`."""
        if not self._compilers:
            raise self._no_compiler(next(iter(self._wanted)))
        return next(iter(self._compilers.values()))

    @once
    def valgrind(self) -> str | None:
        return self._version("valgrind") if self._checks_memory else None

    @property
    def has_sanitizers(self) -> bool:
        return self._sanitizer_trouble is None

    @once
    def _sanitizer_trouble(self) -> str | None:
        """Why they cannot be used. A failure is not cached, as its cause may pass."""
        compiler = self.any_compiler
        flags = ("-fsanitize=address", *compiler.fixed_address_flags)
        argv = (compiler.program, *flags, "-x", "c", "probe.c", "-o", "probe")
        files = {"probe.c": _PLANTED_OVERRUN}
        built = self._author_session.make(Command(argv, files=files, collect=("probe",)))
        if not built.succeeded:
            self._prove_compiler(compiler)
            return NOT_INSTALLED

        def prove() -> bytes:
            ran = self._author_session.run(
                Command(("./probe",), START_LIMITS, built.files, b"", SANITIZER_ENVIRONMENT)
            )
            if b"stack-buffer-overflow" not in ran.stderr:
                raise _NotWorking(why_sanitizers_failed(ran))
            return b"proven"

        try:
            cached("tools", digest(self._author_session.fingerprint, *argv), prove)
        except _NotWorking as trouble:
            return str(trouble)
        return None

    @property
    def absent_memory_tools(self) -> dict[str, str]:
        """Why each is not used, by its name in a sentence."""
        troubles = {
            "valgrind": None if self.valgrind else NOT_INSTALLED,
            "the sanitizers": self._sanitizer_trouble,
        }
        return {name: trouble for name, trouble in troubles.items() if trouble}

    @once
    def toolchain(self) -> Toolchain:
        compilers = list(self._compilers.values()) or [self.any_compiler]
        versions = {compiler.program: compiler.version for compiler in compilers}
        shortfalls = [shortfall for compiler in compilers for shortfall in compiler.shortfalls]
        if self._checks_memory:
            versions |= {"valgrind": self.valgrind} if self.valgrind else {}
            shortfalls += [
                f"The memory checks with {name} were not run: {trouble}."
                for name, trouble in self.absent_memory_tools.items()
            ]
        return Toolchain(tuple(versions.items()), tuple(shortfalls))

    @once
    def _compilers(self) -> dict[Language, Compiler]:
        found = {language: self._best_compiler(language) for language in self._wanted}
        return {language: compiler for language, compiler in found.items() if compiler}

    def _best_compiler(self, language: Language) -> Compiler | None:
        """The first that falls short in nothing, or else the first that is installed."""
        wanted, first = self._wanted[language], None
        for program in _candidates(wanted):
            if version := self._version(program):
                macros = partial(self._macros, program, language)
                compiler = describe_compiler(program, version, wanted, f"build.{language}", macros)
                if not compiler.shortfalls:
                    return compiler
                first = first or compiler
        return first

    def _version(self, program: str) -> str | None:
        def ask() -> bytes:
            ran = self._author_session.run(Command((program, "--version")))
            if ran.ending is Ending.NOT_FOUND:
                return b""
            if not ran.succeeded or not ran.stdout.strip():
                raise broken_tool(program, ran)
            return ran.stdout.strip().splitlines()[0]

        key = digest(self._author_session.fingerprint, "version", program)
        return printable(cached("tools", key, ask)) or None

    def _macros(self, program: str, language: Language, flag: str) -> bytes:
        """What the compiler predefines under this flag: nothing, if it does not know the flag."""
        argv = (program, flag, "-Werror", "-dM", "-E", "-x", _X_NAMES[language], "/dev/null")

        def ask() -> bytes:
            ran = self._author_session.run(Command(argv))
            if ran.ending is not Ending.EXITED:
                raise broken_tool(program, ran)
            return ran.stdout if ran.succeeded else b""

        return cached("tools", digest(self._author_session.fingerprint, *argv), ask)

    def _prove_compiler(self, compiler: Compiler) -> None:
        ran = self._author_session.run(trial_build(compiler, "c"))
        if not ran.succeeded:
            raise broken_tool(compiler.program, ran)

    def _no_compiler(self, language: Language) -> SandboxError:
        wanted = self._wanted[language]
        names = " nor ".join((wanted.compiler, *wanted.substitutes))
        return SandboxError(
            f"There is no compiler: found no {names}. `grader doctor` says how to install one."
        )


def trial_build(compiler: Compiler, language: Language) -> Command:
    """A build that fails only on a broken machine."""
    argv = (compiler.program, "-x", _X_NAMES[language], "trial", "-o", "out")
    return Command(argv, files={"trial": EMPTY_PROGRAM})
