"""The headers that many of a class's C++ files start with, precompiled for g++.

A file gets a header only if its own first lines include the same ones in the same order, so it
compiles to the same code, and a missing `#include` is still missing. A build that fails this way,
or that mentions a header, is repeated the plain way.
"""

import posixpath
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.basics.storage import digest
from grader.errors import SandboxError
from grader.languages.author_session import AuthorSession
from grader.languages.c.build.commands import OUT
from grader.languages.c.build.compiler import Compiler
from grader.languages.c.build.identity import family_named
from grader.languages.c.build.preambles import choose_preambles, leading_includes
from grader.languages.shortcuts import Preamble, Route
from grader.records.submission import Submission
from grader.sandbox.protocol import Command, Execution, Limits, Run, Sandbox, Supply

_UNIT = "_preamble.cpp"
_LIMITS = Limits(cpu_seconds=120, memory_mb=2048, output_bytes=8 << 20, file_bytes=240 << 20)


def can_precompile(compiler: Compiler) -> bool:
    return family_named(compiler.program) == "gcc" and not compiler.for_macos


def precompiled_key(session: AuthorSession, making: Command) -> str:
    """Equal for two commands that make the same precompiled header."""
    files = (part for item in sorted(making.files.items()) for part in item)
    return digest(session.fingerprint, *making.argv, *files)


def write_precompiled(made: Execution, header: Path) -> None:
    """Puts what g++ made where `-include header` finds it."""
    if not made.succeeded or made.stderr or OUT not in made.files:
        raise SandboxError("These headers cannot be precompiled without a complaint.")
    header.with_name(f"{header.name}.gch").write_bytes(made.files[OUT])
    # g++ reads this only if it refuses the other.
    header.write_text("#error\n")


@dataclass(frozen=True)
class _Header:
    preamble: Preamble
    making: Command
    file_name: str
    # The base names of all files that went into it. A student's file could stand in for one.
    read: frozenset[str]


class Precompiler:
    """One assignment's precompiled headers. Its commands end in the unit, `-o` and `out`."""

    def __init__(
        self,
        session: AuthorSession,
        commands_for: Callable[[Submission], Sequence[Command]],
        provided_files: Mapping[str, bytes],
        provided_names: Collection[str] = (),
    ) -> None:
        """Every command holds the provided files, and includes them by the provided names."""
        self._session = session
        self._commands_for = commands_for
        self._provided_files = provided_files
        self._provided_names = provided_names
        self._headers: list[_Header] = []
        self._installed: dict[Sandbox, tuple[Sandbox, str] | None] = {}
        self._lock = threading.Lock()

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        commands = (command for each in submissions for command in self._commands_for(each))
        return choose_preambles(list(map(self._start_of, commands)))

    def prepare(self, preambles: Sequence[Preamble]) -> None:
        """Whatever cannot be made or installed only costs time."""
        longest_first = sorted(preambles, key=lambda each: -len(each.headers))
        with self._session.kept_open():
            self._headers = list(filter(None, map(self._header, longest_first)))
            self._installed = {}
            self._install(self._session.sandbox)

    def added_to(self, route: Route) -> Route:
        if not (installed := self._install(route.sandbox)):
            return route
        sandbox, folder = installed
        return Route(sandbox, lambda run: partial(self._run, folder, route.quicken(run)))

    def _start_of(self, command: Command) -> Preamble:
        flags, unit = command.argv[:-3], command.argv[-3]
        return Preamble(flags, leading_includes(unit, command.files, flags, self._provided_names))

    def _header(self, preamble: Preamble) -> _Header | None:
        text = "".join(f"#include {name}\n" for name in preamble.headers)
        argv = (*preamble.flags, "-x", "c++-header", _UNIT)
        files = {**self._provided_files, _UNIT: text.encode()}
        listed = self._session.make(Command((*argv, "-M"), _LIMITS, files))
        if not listed.succeeded:
            return None
        read = frozenset(map(posixpath.basename, listed.stdout.decode(errors="replace").split()))
        making = Command((*argv, "-o", OUT), _LIMITS, files, collect=(OUT,))
        return _Header(preamble, making, f"{precompiled_key(self._session, making)}.h", read)

    def _install(self, sandbox: Sandbox) -> tuple[Sandbox, str] | None:
        def fill(folder: Path) -> None:
            for header in self._headers:
                made = self._session.run(header.making)
                with suppress(SandboxError):
                    write_precompiled(made, folder / header.file_name)

        with self._lock:
            if self._headers and sandbox not in self._installed:
                self._installed[sandbox] = None
                key = digest(*(header.file_name for header in self._headers))
                with suppress(SandboxError):
                    supply = Supply(key, fill, disposable=True)
                    self._installed[sandbox] = sandbox.with_supply(supply)
            return self._installed.get(sandbox)

    def _run(self, folder: str, run: Run, command: Command) -> Execution:
        if header := self._header_for(command):
            path = f"{folder}/{header.file_name}"
            argv = (*_without_forced(command.argv[:-3]), "-include", path, *command.argv[-3:])
            built = run(replace(command, argv=argv))
            if built.succeeded and b"include" not in built.stderr:
                return built
        return run(command)

    def _header_for(self, command: Command) -> _Header | None:
        fitting = [each for each in self._headers if each.preamble.flags == command.argv[:-3]]
        if not fitting:
            return None
        start = self._start_of(command)
        own = {posixpath.basename(name) for name in command.files.keys() - self._provided_files}
        return next((h for h in fitting if h.preamble.begins(start) and not own & h.read), None)


def _without_forced(flags: Sequence[str]) -> list[str]:
    """The files that `-include` names are in the precompiled header already."""
    pairs = zip(("", *flags), flags, strict=False)
    return [flag for before, flag in pairs if "-include" not in (before, flag)]
