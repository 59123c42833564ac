"""The shortcuts of C and C++: valgrind started early, precompiled headers, and direct links."""

from collections.abc import Sequence

from grader.assignment.case_spec import CaseSpec
from grader.languages.c.build.direct_link import DirectLinker
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.precompiled import Precompiler, can_precompile
from grader.languages.c.build.toolchain import language_of
from grader.languages.c.driver import HostDriver
from grader.languages.shortcuts import Preamble, Route
from grader.records.submission import Submission
from grader.sandbox.protocol import Command


class CShortcuts:
    def __init__(self, prebuilt: Prebuilt) -> None:
        self._prebuilt = prebuilt
        self._linker = DirectLinker(prebuilt)
        commands = prebuilt.commands
        self._precompiler = Precompiler(
            prebuilt.author_session, self._cpp_commands, commands.headers, commands.header_names
        )

    def slow_starters(self, cases: Sequence[CaseSpec]) -> list[Command]:
        prebuilt = self._prebuilt
        if not any(case.memory and case.function for case in cases) or not prebuilt.tools.valgrind:
            return []
        return [HostDriver(prebuilt, prebuilt.author_session.run, b"", "valgrind").opening()]

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        return self._precompiler.common_preambles(submissions)

    def prepare(self, preambles: Sequence[Preamble]) -> None:
        self._precompiler.prepare(preambles)

    def route(self, submission: Submission | None) -> Route:
        plain = Route(self._prebuilt.author_session.sandbox, self._linker.quicken)
        return self._precompiler.added_to(plain)

    def _cpp_commands(self, submission: Submission) -> list[Command]:
        prebuilt, commands = self._prebuilt, self._prebuilt.commands
        units = [unit for unit in submission.units if language_of(unit) == "cpp"]
        has_cpp = units and prebuilt.assignment.spec.build.cpp
        if not (has_cpp and can_precompile(prebuilt.tools.compiler("cpp"))):
            return []
        files = {name: text.encode(errors="replace") for name, text in submission.sources.items()}
        return [
            commands.compile(unit, files, *commands.graded_flags(unit), strict=True)
            for unit in units
        ]
