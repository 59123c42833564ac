"""The shortcuts of a course's own build: the framework's and the standard headers, precompiled.

Tests that read a student's header are compiled for that student, and most of that time goes on the
framework. Its compiled form is about 100 MB, so the sandbox holds it and no command carries it.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.assignment.case_spec import CaseSpec
from grader.basics.storage import digest
from grader.errors import SandboxError
from grader.languages.author_session import AuthorSession
from grader.languages.c.build.precompiled import Precompiler, precompiled_key, write_precompiled
from grader.languages.c.project.shared import Memo
from grader.languages.shortcuts import Preamble, Route
from grader.records.submission import Submission
from grader.sandbox.protocol import Command, Execution, Run, Supply

MAX_HEADERS = 4
LEAST_ALIKE = 5
# By the words of a command that ends in `-include HEADER`, the one that precompiles that header.
Headers = Mapping[tuple[str, ...], Command]


class ProjectShortcuts:
    def __init__(
        self,
        session: AuthorSession,
        headers_of: Callable[[Submission], Headers],
        cpp_commands: Callable[[Submission], Sequence[Command]],
    ) -> None:
        self._session = session
        self._precompiler = Precompiler(session, cpp_commands, {})
        self._headers_of = headers_of
        self._memo = Memo()
        self._plain = self._latest = Route(session.sandbox, lambda run: run)

    def slow_starters(self, cases: Sequence[CaseSpec]) -> list[Command]:
        return []

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        """The build is recorded for each set of file names, which workers do for the rare ones."""
        counts = Counter(frozenset(each.sources) for each in submissions)
        usual = [each for each in submissions if counts[frozenset(each.sources)] >= LEAST_ALIKE]
        return self._precompiler.common_preambles(usual)

    def prepare(self, preambles: Sequence[Preamble]) -> None:
        self._precompiler.prepare(preambles)

    def route(self, submission: Submission | None) -> Route:
        """Work that is not saved yet will be much like the last."""
        if submission is None:
            return self._latest
        headers = self._headers_of(submission)
        route = self._memo.get(tuple(headers), partial(self._install, headers))
        self._latest = route
        return self._precompiler.added_to(route)

    def _install(self, headers: Headers) -> Route:
        """Whatever cannot be made or installed only costs time."""
        names: dict[tuple[str, ...], str] = {}
        chosen: dict[str, Command] = {}
        for words, making in headers.items():
            name = f"{precompiled_key(self._session, making)}.hpp"
            if name in chosen or len(chosen) < MAX_HEADERS:
                names[words], chosen[name] = name, making
        if not chosen:
            return self._plain

        def fill(folder: Path) -> None:
            for name, making in chosen.items():
                write_precompiled(self._session.run(making), folder / name)

        try:
            supply = Supply(digest(*chosen), fill, disposable=True)
            sandbox, folder = self._session.sandbox.with_supply(supply)
        except SandboxError:
            return self._plain
        paths = {words: f"{folder}/{name}" for words, name in names.items()}
        return Route(sandbox, lambda run: partial(_run_with, paths, run))


def _run_with(paths: Mapping[tuple[str, ...], str], run: Run, command: Command) -> Execution:
    if path := paths.get(command.argv):
        built = run(replace(command, argv=(*command.argv[:-1], path)))
        if path.encode() not in built.stderr:
            return built
    return run(command)
