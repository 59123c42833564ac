"""Linking without clang's driver, which takes as long to start as the linker takes to link.

clang says once what it would run, and from then on that is run directly. Whatever fails this way
is repeated the plain way, so every message is the compiler's own.
"""

import re
import shlex
from dataclasses import replace
from functools import partial

from grader.languages.c.build.commands import OUT
from grader.languages.c.build.identity import family_named
from grader.languages.c.build.prebuilt import Prebuilt
from grader.sandbox.protocol import Command, Execution, Run

_OBJECT = re.compile(r"_object\d+\.o")
_PREPROCESSED_UNITS = ("unit.i", "unit.ii")
_UNIT_OBJECT = "_unit.o"
_LINKER = re.compile(r"/.*[/-]ld(\.\w+)?")


class DirectLinker:
    def __init__(self, prebuilt: Prebuilt) -> None:
        self._author_session = prebuilt.author_session
        self._lines: dict[tuple[str, ...], tuple[str, ...] | None] = {}

    def quicken(self, run: Run) -> Run:
        return partial(self._run, run)

    def _run(self, run: Run, command: Command) -> Execution:
        is_link = command.argv[-2:] == ("-o", OUT) and any(map(_OBJECT.fullmatch, command.argv))
        if is_link and family_named(command.argv[0]) == "clang":
            linked = self._link(run, command)
            if linked and linked.succeeded and not linked.stderr and OUT in linked.files:
                return linked
        return run(command)

    def _link(self, run: Run, command: Command) -> Execution | None:
        """To compile and link in one command, clang would start twice."""
        unit = next((word for word in command.argv if word in _PREPROCESSED_UNITS), None)
        line = self._line(tuple(_UNIT_OBJECT if word == unit else word for word in command.argv))
        if line is None:
            return None
        files = command.files
        if unit:
            argv = (*(word for word in command.argv if not _OBJECT.fullmatch(word)), "-c")
            compiled = run(replace(command, argv=argv))
            if not compiled.succeeded or compiled.stderr or OUT not in compiled.files:
                return None
            files = {**files, _UNIT_OBJECT: compiled.files[OUT]}
        return run(replace(command, argv=line, files=files))

    def _line(self, argv: tuple[str, ...]) -> tuple[str, ...] | None:
        """The linker's command. None unless that is all that this command comes to."""
        if argv not in self._lines:
            objects = {w: b"" for w in argv if w == _UNIT_OBJECT or _OBJECT.fullmatch(w)}
            told = self._author_session.make(Command((*argv, "-###"), files=objects))
            text = told.stderr.decode(errors="replace")
            jobs = [shlex.split(line) for line in text.splitlines() if line.startswith(' "')]
            # A backslash is an escape that we might undo wrongly.
            is_plain = told.succeeded and "\\" not in text and "warning:" not in text
            is_link = is_plain and len(jobs) == 1 and _LINKER.fullmatch(jobs[0][0])
            self._lines[argv] = tuple(jobs[0]) if is_link else None
        return self._lines[argv]
