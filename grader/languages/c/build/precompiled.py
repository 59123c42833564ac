"""The standard headers that many of a class's C++ files start with, precompiled for g++.

A file gets a header only if its own first lines include the same ones in the same order, so it
compiles to the same code, and a missing `#include` is still missing. A build that fails this way,
or that mentions a header, is repeated the plain way.
"""

import posixpath
import re
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from grader.basics.storage import digest
from grader.errors import SandboxError
from grader.languages.author_session import AuthorSession
from grader.languages.c.build.commands import OUT
from grader.languages.c.build.identity import family_named
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.toolchain import language_of
from grader.languages.shortcuts import Preamble
from grader.records.submission import Submission
from grader.sandbox.protocol import Command, Execution, Run, Sandbox, Supply

MAX_PREAMBLES = 4
# In units of an ordinary C++ header. The first one brings most of the library with it.
FIRST_HEADER_GAIN = 6
# About twice what it costs to precompile.
LEAST_GAIN = 40
_NAME = "preamble.h"
_UNIT = "preamble.cpp"
_C_HEADERS = "assert ctype errno float limits math stdint stdio stdlib string time"
_STANDARD = "|".join(("[a-z_]+", r"bits/stdc\+\+\.h", *(rf"{n}\.h" for n in _C_HEADERS.split())))
_GAP = re.compile(r"[ \t\n]+|//[^\n]*|/\*.*?\*/", re.DOTALL)
_INCLUDE = re.compile(rf"#[ \t]*include[ \t]*<({_STANDARD})>[ \t]*(?://[^\n]*)?\n")
# After any of these, a line may not end where it seems to.
_SPLICE = re.compile(r"\\\s*\n|\?\?/|\r")
# Under these, a student's file could stand in for a standard header.
_SEARCH_FLAGS = ("-I", "-isystem", "-idirafter", "-imacros", "--include", "-Wp,", "@")


def leading_includes(text: str) -> Preamble:
    """The standard headers that a source includes before it does anything else."""
    names, position = list[str](), 0
    while match := _GAP.match(text, position) or _INCLUDE.match(text, position):
        if _SPLICE.search(text, position, match.end() + 1):
            break
        names += match.groups()
        position = match.end()
    return tuple(names)


def choose_preambles(starts: Sequence[Preamble]) -> tuple[Preamble, ...]:
    """The few that save most time, for files that start with these headers."""
    counts, chosen = Counter(starts), list[Preamble]()
    saved = dict.fromkeys(counts, 0)
    while len(chosen) < MAX_PREAMBLES:
        gains: Counter[Preamble] = Counter()
        for start, count in counts.items():
            for length in range(1, len(start) + 1):
                gains[start[:length]] += count * max(0, _gain(start[:length]) - saved[start])
        best = max(sorted(gains), key=gains.__getitem__, default=())
        if gains[best] < LEAST_GAIN:
            break
        chosen.append(best)
        saved |= {s: max(saved[s], _gain(best)) for s in counts if s[: len(best)] == best}
    return tuple(chosen)


def _gain(preamble: Preamble) -> int:
    slow = [n for n in preamble if n.startswith("bits/") or (n[0] != "c" and "." not in n)]
    return FIRST_HEADER_GAIN + len(slow) - 1 if slow else 0


@dataclass(frozen=True)
class PrecompiledHeader:
    preamble: Preamble
    # A sandbox that holds it, and its path there.
    sandbox: Sandbox
    path: str
    # The command that it was made for, without its last words: the unit, `-o` and `out`.
    flags: tuple[str, ...]

    def quicken(self, run: Run) -> Run:
        return partial(self._run, run)

    def _run(self, run: Run, command: Command) -> Execution:
        if command.argv[:-3] == self.flags:
            text = command.files.get(command.argv[-3], b"").decode(errors="replace")
            if leading_includes(text)[: len(self.preamble)] == self.preamble:
                argv = (*_without_forced(self.flags), "-include", self.path, *command.argv[-3:])
                built = run(replace(command, argv=argv))
                if built.succeeded and b"include" not in built.stderr:
                    return built
        return run(command)


def _without_forced(flags: Sequence[str]) -> list[str]:
    """The files that `-include` names are in the precompiled header already."""
    pairs = zip(("", *flags), flags, strict=False)
    return [flag for before, flag in pairs if "-include" not in (before, flag)]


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


class Precompiler:
    def __init__(self, prebuilt: Prebuilt) -> None:
        self._prebuilt = prebuilt
        self._headers: dict[Preamble, PrecompiledHeader | None] = {}
        self._lock = threading.Lock()

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        wanted = self._prebuilt.assignment.spec.build.cpp
        if wanted is None or not (
            starts := [s for each in submissions for s in self._starts(each)]
        ):
            return ()
        compiler = self._prebuilt.tools.compiler("cpp")
        is_gcc = family_named(compiler.program) == "gcc" and not compiler.for_macos
        joined = any(flag.startswith("-include") and flag != "-include" for flag in compiler.flags)
        if not is_gcc or joined or any(flag.startswith(_SEARCH_FLAGS) for flag in compiler.flags):
            return ()
        return choose_preambles(starts)

    def best_header(
        self, submission: Submission, preambles: Sequence[Preamble]
    ) -> PrecompiledHeader | None:
        starts = self._starts(submission) if preambles else []
        gains = {p: _gain(p) * sum(start[: len(p)] == p for start in starts) for p in preambles}
        best = max(gains, key=gains.__getitem__, default=())
        return self.header(best) if gains.get(best) else None

    def header(self, preamble: Preamble) -> PrecompiledHeader | None:
        """None if it cannot be made or installed, which only costs time."""
        with self._lock:
            if preamble not in self._headers:
                try:
                    self._headers[preamble] = self._install(preamble)
                except SandboxError:
                    self._headers[preamble] = None
            return self._headers[preamble]

    def _starts(self, submission: Submission) -> list[Preamble]:
        provided = self._prebuilt.commands.header_names
        # `-include` looks among the student's files first.
        if provided.intersection(map(posixpath.normpath, submission.sources)) or any(
            "." not in name for name in provided
        ):
            return []
        units = (unit for unit in submission.units if language_of(unit) == "cpp")
        return [leading_includes(submission.sources[unit]) for unit in units]

    def _install(self, preamble: Preamble) -> PrecompiledHeader:
        commands, session = self._prebuilt.commands, self._prebuilt.author_session
        text = "".join(f"#include <{name}>\n" for name in preamble).encode()
        plain = commands.compile(_UNIT, {_UNIT: text}, *commands.graded_flags(_UNIT), strict=True)
        making = replace(plain, argv=(*plain.argv[:-3], "-x", "c++-header", *plain.argv[-3:]))

        def fill(folder: Path) -> None:
            write_precompiled(session.run(making), folder / _NAME)

        key = precompiled_key(session, making)
        sandbox, folder = session.sandbox.with_supply(Supply(key, fill, disposable=True))
        return PrecompiledHeader(preamble, sandbox, f"{folder}/{_NAME}", plain.argv[:-3])
