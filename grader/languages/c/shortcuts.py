"""The shortcuts of C and C++: valgrind started early, precompiled headers, and direct links."""

from collections.abc import Sequence

from grader.assignment.case_spec import CaseSpec
from grader.languages.c.build.direct_link import DirectLinker
from grader.languages.c.build.prebuilt import Prebuilt
from grader.languages.c.build.precompiled import Precompiler
from grader.languages.c.driver import HostDriver
from grader.languages.shortcuts import Preamble, Route
from grader.records.submission import Submission
from grader.sandbox.protocol import Command


class CShortcuts:
    def __init__(self, prebuilt: Prebuilt) -> None:
        self._prebuilt = prebuilt
        self._linker = DirectLinker(prebuilt)
        self._precompiler = Precompiler(prebuilt)

    def slow_starters(self, cases: Sequence[CaseSpec]) -> list[Command]:
        prebuilt = self._prebuilt
        if not any(case.memory and case.function for case in cases) or not prebuilt.tools.valgrind:
            return []
        return [HostDriver(prebuilt, prebuilt.author_session.run, b"", "valgrind").opening()]

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        return self._precompiler.common_preambles(submissions)

    def prepare(self, preamble: Preamble) -> None:
        self._precompiler.header(preamble)

    def route(self, submission: Submission | None, preambles: Sequence[Preamble]) -> Route:
        header = submission and self._precompiler.best_header(submission, preambles)
        if not header:
            return Route(self._prebuilt.author_session.sandbox, self._linker.quicken)
        return Route(header.sandbox, lambda run: header.quicken(self._linker.quicken(run)))
