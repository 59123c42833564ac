"""A sandbox for the assignment's own code, in which no student code ever runs."""

import pickle
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from grader.basics.code_digest import judging_code_digest
from grader.basics.lazy import once
from grader.basics.storage import cached, digest
from grader.sandbox.protocol import Command, Execution, Sandbox, Session


class _Unsuccessful(Exception):
    def __init__(self, execution: Execution) -> None:
        self.execution = execution


class AuthorSession:
    """A session that threads share, opened on first use, with a cache of what it builds."""

    def __init__(self, sandbox: Sandbox, tools: Sequence[str]) -> None:
        self.sandbox = sandbox
        self._tools = tools
        self._lock = threading.Lock()
        self._users = 0
        self._session: Session | None = None
        self._closing = ExitStack()

    @once
    def fingerprint(self) -> str:
        return self.sandbox.fingerprint(self._tools)

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Lets commands share one session, which is opened only if one of them needs it."""
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._session = None
                    self._closing.close()

    def run(self, command: Command) -> Execution:
        with self.kept_open():
            with self._lock:
                if self._session is None:
                    self._session = self._closing.enter_context(self.sandbox.session())
                session = self._session
            return session.run(command)

    def make(self, command: Command) -> Execution:
        """Like `run`, but a success is remembered for as long as the tools stay the same."""

        def run_it() -> bytes:
            execution = self.run(command)
            if not execution.succeeded:
                raise _Unsuccessful(execution)
            return pickle.dumps(execution)

        files = (part for item in sorted(command.files.items()) for part in item)
        settings = repr((command.argv, command.collect, sorted(command.environment.items())))
        key = digest(judging_code_digest(), self.fingerprint, settings, command.stdin, *files)
        try:
            made: Execution = pickle.loads(cached("builds", key, run_it))
        except _Unsuccessful as failure:
            return failure.execution
        return made
