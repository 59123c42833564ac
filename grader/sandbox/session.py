"""The harness's side of a session, which is the same for every back end."""

import copy
import itertools
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Protocol

from grader.errors import SandboxError
from grader.sandbox import wire
from grader.sandbox.protocol import Command, Execution, Supply
from grader.sandbox.wire import Protection, SupervisorFault

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
START_SECONDS = 120
SPARE_REPLY_SECONDS = 60
CLOSED = "it was closed"
# LeakSanitizer needs ptrace, which is refused, and would fail every program at its exit.
_ENVIRONMENT = {"LC_ALL": "C.UTF-8", "TZ": "UTC", "ASAN_OPTIONS": "detect_leaks=0"}
# A protection is reported when any one of its flags is on.
_PHRASES = (
    (Protection.OWN_USER, "a separate unprivileged user for each command"),
    (Protection.LANDLOCK, "only the toolchain and its own folder (Landlock)"),
    (Protection.SECCOMP, "no sockets or tracing (seccomp)"),
    (
        Protection.OWN_USER | Protection.LANDLOCK_SIGNALS | Protection.SIGNAL_GUARD,
        "no signals to other processes",
    ),
)


class Link(Protocol):
    """A running supervisor, and the way to it."""

    search_path: str
    signal_names: Mapping[int, str]
    # What surrounds the supervisor, as phrases.
    protections: tuple[str, ...]

    def send(self, data: bytes) -> None: ...

    def read(self, size: int) -> bytes:
        """Fewer bytes than were asked for mean that the supervisor is gone."""

    def reserve_memory(self, megabytes: int) -> None:
        """Make room for commands whose limits come to this much."""

    def error_output(self) -> str:
        """Why the supervisor is gone, if it said. Only the reading thread may ask."""

    def hang_up(self) -> None:
        """Have the supervisor end. Wakes the threads that are in `send` and `read`."""

    def release(self) -> None:
        """Remove all that remains, after `hang_up`."""


@dataclass(frozen=True)
class _Sent:
    """A command that the supervisor has, and where its reply will arrive."""

    identifier: int
    command: Command
    mailbox: SimpleQueue[Execution | SupervisorFault]

    def is_start_of(self, command: Command) -> bool:
        files = self.command.files
        has_files = all(command.files.get(name) == content for name, content in files.items())
        return has_files and replace(command, files=files, stdin=b"") == self.command


class SupervisedSession:
    """Sends commands from any number of threads, and hands each its reply."""

    def __init__(self, link: Link, name: str, remedy: str) -> None:
        self._link, self._name, self._remedy = link, name, remedy
        self._writer = wire.RequestWriter({"PATH": link.search_path, **_ENVIRONMENT})
        self._identifiers = itertools.count()
        self._sending = threading.Lock()
        self._state = threading.Lock()
        self._closing = threading.Lock()
        self._waiting: dict[int, tuple[SimpleQueue[Execution | SupervisorFault], int]] = {}
        self._standing_by: list[_Sent] = []
        self._fault: SupervisorFault | None = None
        self._released = False
        self._greeted = threading.Event()
        self.flags = Protection(0)
        self._reader = threading.Thread(target=self._read_replies, daemon=True)
        self._reader.start()

    @property
    def protections(self) -> tuple[str, ...]:
        inner = (phrase for flags, phrase in _PHRASES if self.flags & flags)
        return (*self._link.protections, *inner, "limits on time, memory, output and processes")

    def wait_until_ready(self) -> None:
        if not self._greeted.wait(START_SECONDS):
            self._break(f"it did not start within {START_SECONDS} seconds")
        if self._fault:
            raise self._error(self._fault)

    def run(self, command: Command) -> Execution:
        series = (command, *command.followed_by)
        for each in series:
            wire.check_command(each)
        sent = self._take_over(command) or self._start(command)
        patience = sum(wire.backstop_seconds(each.limits) for each in series) + SPARE_REPLY_SECONDS
        try:
            reply = sent.mailbox.get(timeout=patience)
        except Empty:
            reply = self._break("it stopped answering")
        if isinstance(reply, SupervisorFault):
            raise self._error(reply)
        return reply

    def anticipate(self, command: Command) -> None:
        wire.check_command(command)
        sent = self._start(replace(command, stdin=b"", followed_by=()), stands_by=True)
        with self._state:
            self._standing_by.append(sent)

    def hang_up(self) -> None:
        self._break(CLOSED)

    def close(self) -> None:
        self.hang_up()
        with self._closing:
            if not self._released:
                self._reader.join(START_SECONDS)
                self._link.release()
                self._released = True

    def _start(self, command: Command, *, stands_by: bool = False) -> _Sent:
        own_mb = max(each.limits.memory_mb for each in (command, *command.followed_by))
        with self._state:
            if self._fault:
                raise self._error(self._fault)
            sent = _Sent(next(self._identifiers), command, SimpleQueue())
            self._waiting[sent.identifier] = (sent.mailbox, own_mb)
            all_mb = sum(megabytes for _, megabytes in self._waiting.values())
        self._send(
            lambda: self._writer.encode(sent.identifier, command, stands_by=stands_by), all_mb
        )
        return sent

    def _take_over(self, command: Command) -> _Sent | None:
        with self._state:
            sent = next((each for each in self._standing_by if each.is_start_of(command)), None)
            if sent is None:
                return None
            self._standing_by.remove(sent)
        files = {n: data for n, data in command.files.items() if n not in sent.command.files}
        self._send(lambda: wire.encode_delivery(sent.identifier, files, command.stdin), 0)
        return sent

    def _send(self, encode: Callable[[], list[bytes]], memory_mb: int) -> None:
        with self._sending:
            try:
                self._link.reserve_memory(memory_mb)
                for piece in encode():
                    self._link.send(piece)
            except OSError as error:
                # The reader is about to learn why, and that makes the better message.
                self._reader.join(1)
                self._break(f"a command could not be sent ({error})")
            except BaseException:
                # After half a request, nothing more can be said to this supervisor.
                self._break("it was interrupted")
                raise

    def _read_replies(self) -> None:
        reason = "it ended without saying why"
        try:
            self.flags = Protection(wire.read_number(self._read_exactly))
            self._greeted.set()
            while True:
                identifier, reply = wire.read_reply(self._read_exactly, self._link.signal_names)
                with self._state:
                    waiter = self._waiting.pop(identifier, None)
                if waiter:
                    waiter[0].put(reply)
        except (EOFError, OSError):
            reason = self._link.error_output() or reason
        finally:
            self._break(reason)
            self._greeted.set()

    def _read_exactly(self, size: int) -> bytes:
        data = self._link.read(size)
        if len(data) < size:
            raise EOFError
        return data

    def _break(self, reason: str) -> SupervisorFault:
        with self._state:
            if self._fault is None:
                self._fault = SupervisorFault(reason)
                self._link.hang_up()
            for mailbox, _ in self._waiting.values():
                mailbox.put(self._fault)
            self._waiting.clear()
            return self._fault

    def _error(self, fault: SupervisorFault) -> SandboxError:
        remedy = "" if fault.message == CLOSED else f" {self._remedy}"
        return SandboxError(
            f"The {self._name} sandbox failed: {fault.message.rstrip('.')}.{remedy}"
        )


class SupervisedSandbox(ABC):
    """Keeps count of open sessions. A forked child may go on using it, with sessions of its own."""

    name: str
    remedy: str

    def __init__(self) -> None:
        # No lock guards these, as a fork could copy it while it is held.
        self._open: dict[SupervisedSession, int] = {}
        # A list, so that the copies which `with_packages` makes share it.
        self._closed: list[bool] = []

    @abstractmethod
    def fingerprint(self, tools: Sequence[str]) -> str: ...

    @abstractmethod
    def _connect(self) -> Link: ...

    @abstractmethod
    def _provide(self, packages: Sequence[str]) -> None: ...

    @abstractmethod
    def with_supply(self, supply: Supply) -> "tuple[SupervisedSandbox, str]": ...

    def with_packages(self, packages: Sequence[str]) -> "SupervisedSandbox":
        if not packages:
            return self
        provided = copy.copy(self)
        provided._provide(sorted(set(packages)))
        return provided

    @contextmanager
    def session(self) -> Iterator[SupervisedSession]:
        session = SupervisedSession(self._connect(), self.name, self.remedy)
        try:
            self._open[session] = os.getpid()
            if self._closed:
                session.hang_up()
            session.wait_until_ready()
            yield session
        finally:
            self._dispose(session)

    def close(self) -> None:
        self._closed.append(True)
        own = [session for session, pid in self._open.copy().items() if pid == os.getpid()]
        for session in own:
            session.hang_up()
        for session in own:
            session.close()

    def _dispose(self, session: SupervisedSession) -> None:
        session.close()
        self._open.pop(session, None)
