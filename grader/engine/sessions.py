"""Opening the sandbox in which one submission is examined, with its language's shortcuts."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from grader.assignment.case_spec import CaseSpec
from grader.errors import SandboxError
from grader.languages.protocol import Builder
from grader.languages.shortcuts import OffersShortcuts, Preamble
from grader.records.submission import Submission
from grader.sandbox.protocol import Command, Run, Sandbox, Session


@dataclass(frozen=True)
class OpenSession:
    """A session for one submission."""

    session: Session
    # Like `session.run`, and perhaps quicker.
    run: Run


class SessionOpener:
    def __init__(self, builder: Builder, sandbox: Sandbox, *, shortcuts: bool) -> None:
        self._sandbox = sandbox
        offered = shortcuts and isinstance(builder, OffersShortcuts) and builder.shortcuts
        self._shortcuts = offered or None

    def common_preambles(self, submissions: Sequence[Submission]) -> tuple[Preamble, ...]:
        return self._shortcuts.common_preambles(submissions) if self._shortcuts else ()

    def prepare(self, preambles: Sequence[Preamble]) -> None:
        """Later submissions that start with one of these build sooner."""
        if self._shortcuts:
            self._shortcuts.prepare(preambles)

    @contextmanager
    def open(self, submission: Submission | None = None) -> Iterator[OpenSession]:
        route = self._shortcuts and self._shortcuts.route(submission)
        with ExitStack() as stack:
            sandbox = route.sandbox if route else self._sandbox
            try:
                session = stack.enter_context(sandbox.session())
            except SandboxError:
                if sandbox is self._sandbox:
                    raise
                # Another run may have removed what the route needs.
                session, route = stack.enter_context(self._sandbox.session()), None
            yield OpenSession(session, route.quicken(session.run) if route else session.run)

    def adopt(self, session: Session) -> OpenSession:
        """For a session of the same sandbox that is open already, and has served no submission."""
        route = self._shortcuts and self._shortcuts.route(None)
        return OpenSession(session, route.quicken(session.run) if route else session.run)

    def slow_starters(self, cases: Sequence[CaseSpec]) -> list[Command]:
        return self._shortcuts.slow_starters(cases) if self._shortcuts else []

    def start_early(self, opened: OpenSession, cases: Sequence[CaseSpec]) -> None:
        for command in self.slow_starters(cases):
            opened.session.anticipate(command)
