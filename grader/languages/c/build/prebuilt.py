"""What every submission is linked with or run by, built once and cached."""

from collections.abc import Callable
from pathlib import PurePosixPath

from grader.assignment.model import Assignment
from grader.assignment.suffixes import is_header
from grader.basics.lazy import once
from grader.basics.resources import RUNTIME
from grader.basics.text import clip, printable
from grader.errors import AssignmentError
from grader.languages.author_session import AuthorSession
from grader.languages.broken_tool import broken_tool
from grader.languages.c.build.commands import OUT, BuildCommands
from grader.languages.c.build.compiler import Compiler
from grader.languages.c.build.symbols import Symbols, read_symbols
from grader.languages.c.build.toolchain import (
    SANITIZER_FLAGS,
    Tools,
    language_of,
    programs_needed,
    trial_build,
)
from grader.sandbox.protocol import Command, Sandbox

# The driver must really make each call, even to a function named as one of the C library's.
_DRIVER_FLAGS = ("-c", "-w", "-fno-builtin", "-fno-optimize-sibling-calls", "-U_FORTIFY_SOURCE")
_RUNTIME_FLAGS = (
    *("-x", "c", "-std=gnu11", "-c", "-O2", "-fPIC", "-fno-omit-frame-pointer"),
    *("-fno-stack-protector", "-U_FORTIFY_SOURCE", "-fno-builtin-malloc", "-fno-builtin-calloc"),
)


class Prebuilt:
    """One assignment's compilers, host, driver and other objects that no submission changes."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment = assignment
        self.author_session = AuthorSession(sandbox, programs_needed(assignment.spec))
        self.tools = Tools(assignment.spec, self.author_session)
        self.commands = BuildCommands(assignment, self.tools)
        self.driver_name = PurePosixPath(assignment.spec.build.driver or "").name
        # The driver may include a header of the student's, and is then built with each submission.
        self.driver_is_prebuilt = not any(map(is_header, assignment.spec.submission.files))

    def steps(self) -> list[Callable[[], object]]:
        """All that a submission will need, the slowest first."""
        cases = self.assignment.spec.cases
        steps: list[Callable[[], object]] = []
        if any(case.kind == "function" for case in cases):
            steps += [lambda: self.host, lambda: self.driver_symbols, lambda: self.allocators]
            if any(case.memory for case in cases):
                steps.insert(1, lambda: self.tools.has_sanitizers and self.sanitized_driver)
                steps.append(lambda: self.tools.has_sanitizers and self.sanitized_host)
        if any(case.kind == "program" for case in cases):
            steps.append(lambda: self.program_objects)
        return steps

    @property
    def driver_source(self) -> dict[str, bytes]:
        return {self.driver_name: self.assignment.files[self.assignment.spec.build.driver or ""]}

    @property
    def hosts_cpp(self) -> bool:
        names = (self.driver_name, *self.assignment.spec.submission.files)
        return any(language_of(name) == "cpp" and not is_header(name) for name in names)

    @property
    def host_linker(self) -> Compiler:
        return self.tools.compiler("cpp" if self.hosts_cpp else "c")

    @once
    def host(self) -> bytes:
        counted = [self._own_c("linked/new_delete.c")] if self.hosts_cpp else []
        return self._link_host(counted)

    @once
    def sanitized_host(self) -> bytes:
        return self._link_host([], *SANITIZER_FLAGS)

    @once
    def allocators(self) -> bytes:
        return self._own_c("linked/allocators.c")

    @once
    def driver(self) -> list[bytes]:
        return self._driver("-O2")

    @once
    def sanitized_driver(self) -> list[bytes]:
        return self._driver("-O0", "-fsanitize=address")

    @once
    def driver_symbols(self) -> Symbols:
        return read_symbols(self.author_session.make, self.driver, self.host_linker)

    @once
    def program_objects(self) -> list[bytes]:
        sources = self.assignment.by_base_name(self.assignment.spec.build.main)
        mains = [
            self._authors(self.commands.compile(name, sources, "-c"), name) for name in sources
        ]
        return [*mains, self._own_c("linked/unbuffered.c")]

    @once
    def _runtime_objects(self) -> list[bytes]:
        """The host's files as one unit: each start of the compiler costs more than the work."""
        names = sorted(path.name for path in RUNTIME.glob("*.c"))
        return [self._own_c("host.c", "".join(f'#include "{name}"\n' for name in names))]

    def _own_c(self, name: str, text: str | None = None) -> bytes:
        files = {p.relative_to(RUNTIME).as_posix(): p.read_bytes() for p in RUNTIME.rglob("*.[ch]")}
        files |= {name: text.encode()} if text else {}
        argv = (self.tools.any_compiler.program, *_RUNTIME_FLAGS, name)
        return self._ours(self.commands.command(argv, files))

    def _link_host(self, more: list[bytes], *flags: str) -> bytes:
        linker = self.host_linker
        # ASan must find the C++ library at start-up, and so must a module that needs `-lm`.
        needed = () if linker.for_macos else ("-Wl,--no-as-needed", "-Wl,-z,now", "-ldl")
        flags = (*flags, "-rdynamic", *linker.fixed_address_flags, *needed)
        return self._ours(self.commands.link(linker, [*self._runtime_objects, *more], *flags))

    def _driver(self, *flags: str) -> list[bytes]:
        if not self.driver_is_prebuilt:
            return []
        name = self.driver_name
        command = self.commands.compile(name, self.driver_source, *_DRIVER_FLAGS, *flags)
        return [self._authors(command, name)]

    def _ours(self, command: Command) -> bytes:
        built = self.author_session.make(command)
        if not built.succeeded or OUT not in built.files:
            raise broken_tool(command.argv[0], built)
        return built.files[OUT]

    def _authors(self, command: Command, name: str) -> bytes:
        built = self.author_session.make(command)
        if built.succeeded and OUT in built.files:
            return built.files[OUT]
        language = language_of(name)
        trial = self.author_session.run(trial_build(self.tools.compiler(language), language))
        if built.succeeded or not trial.succeeded:
            raise broken_tool(command.argv[0], trial)
        raise AssignmentError(
            f"The assignment's {name} does not compile:\n{clip(printable(built.stderr), 3000)}"
        )
