"""The messages between the harness and the supervisor. `supervisor/wire.c` is the other end.

A number is 8 bytes, little-endian. Bytes and lists start with their length. A string is bytes
that end in NUL. The supervisor first sends its `Protection` flags. After that:

    keep     0, size, content: later requests refer to it by its position, counting from 1
    run      1, size, and for each command of a series: id, limits, argv, environment, collect,
             files, stdin, hold_stdin, whether it stands by
    deliver  2, size, id, files, stdin: the rest of a command that stands by
    reply    id, ending, status or signal, CPU time, stdout, stderr, files, whether the next
             command of its series follows at once; in any order of ids
"""

import signal
import struct
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntFlag

from grader.errors import SandboxError
from grader.sandbox.protocol import Command, Ending, Execution, Limits

KEEP, RUN, DELIVER = 0, 1, 2
MICROSECONDS = 1_000_000
# Sending smaller files again costs less than looking them up.
SMALLEST_KEPT_BYTES = 16 << 10
MAX_KEPT_BYTES = 48 << 20
MAX_FILE_BYTES = 256 << 20
# A series is cut off once its request is this long.
MAX_SERIES_BYTES = 4 << 20
LONGEST_NAME_BYTES = 255
_ENDINGS = tuple(Ending)
_NUMBER = struct.Struct("<Q")
_REPLY_HEAD = struct.Struct("<4Q")
# A container is Linux even when the harness is not, and macOS numbers signals differently.
_LINUX_SIGNALS = (
    "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP "
    "TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS"
)

Read = Callable[[int], bytes]


class Protection(IntFlag):
    OWN_USER = 1
    LANDLOCK = 2
    LANDLOCK_SIGNALS = 4
    SECCOMP = 8
    SIGNAL_GUARD = 16


@dataclass(frozen=True)
class SupervisorFault:
    """The supervisor could not run a command, for a reason that is the machine's."""

    message: str


def linux_signal_names() -> dict[int, str]:
    return {number: f"SIG{name}" for number, name in enumerate(_LINUX_SIGNALS.split(), 1)}


def host_signal_names() -> dict[int, str]:
    return {member.value: member.name for member in signal.Signals if member.value < 32}


def backstop_seconds(limits: Limits) -> float:
    """Wall time by which a command has met one of its limits, unless the machine is stuck."""
    return 120 + 40 * limits.cpu_seconds + 4 * limits.idle_seconds


def check_command(command: Command) -> None:
    """Refuse what could reach outside the command's folder, or could not be sent."""
    texts = [*command.argv, *command.environment, *command.environment.values()]
    if not command.argv or any("\0" in text for text in texts):
        raise ValueError(f"not a command that can be run: {command.argv!r}")
    for name in (*command.files, *command.collect):
        parts = _encode(name).split(b"/")
        if any(p in (b"", b".", b"..") or b"\0" in p or len(p) > LONGEST_NAME_BYTES for p in parts):
            raise ValueError(f"not a plain relative path: {name!r}")
    if sum(map(len, command.files.values())) > MAX_FILE_BYTES:
        raise SandboxError(
            f"The files for `{command.argv[0]}` come to more than the {MAX_FILE_BYTES >> 20} MB "
            "that a sandbox takes. Use smaller input files."
        )


class RequestWriter:
    """Encodes one session's requests, sending each large file only once."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._kept: dict[bytes, int] = {}
        self._kept_bytes = 0

    def encode(self, identifier: int, command: Command, *, stands_by: bool = False) -> list[bytes]:
        """Pieces to send in order. Large contents are not copied."""
        keeps: list[bytes] = []
        body: list[bytes] = []
        size = 0
        for each in (command, *command.followed_by):
            request = [
                *self._request(identifier, each, keeps),
                _numbers(each.hold_stdin, stands_by),
            ]
            body += request
            if (size := size + sum(map(len, request))) > MAX_SERIES_BYTES:
                break
        return _join_small([*keeps, _numbers(RUN, size), *body])

    def _request(self, identifier: int, command: Command, keeps: list[bytes]) -> list[bytes]:
        limits = command.limits
        times = (limits.cpu_seconds, limits.idle_seconds, backstop_seconds(limits))
        sizes = (limits.memory_mb << 20, limits.output_bytes, limits.file_bytes, limits.processes)
        environment = {**self._environment, **command.environment}
        body = [
            _numbers(identifier, *(round(time * MICROSECONDS) for time in times), *sizes),
            _strings(command.argv),
            _strings(f"{name}={value}" for name, value in environment.items()),
            _strings(command.collect),
            _numbers(len(command.files)),
        ]
        for name, content in command.files.items():
            body.append(_string(name))
            if reference := self._reference(content, keeps):
                body.append(_numbers(reference))
            else:
                body += [_numbers(0, len(content)), content]
        return [*body, _numbers(len(command.stdin)), command.stdin]

    def _reference(self, content: bytes, keeps: list[bytes]) -> int:
        if len(content) < SMALLEST_KEPT_BYTES:
            return 0
        if content not in self._kept and self._kept_bytes + len(content) <= MAX_KEPT_BYTES:
            self._kept[content] = len(self._kept) + 1
            self._kept_bytes += len(content)
            keeps += [_numbers(KEEP, len(content)), content]
        return self._kept.get(content, 0)


def encode_delivery(identifier: int, files: Mapping[str, bytes], stdin: bytes) -> list[bytes]:
    body = [_numbers(identifier, len(files))]
    for name, content in files.items():
        body += [_string(name), _numbers(0, len(content)), content]
    body += [_numbers(len(stdin)), stdin]
    return _join_small([_numbers(DELIVER, sum(map(len, body))), *body])


def read_number(read: Read) -> int:
    return int.from_bytes(read(_NUMBER.size), "little")


def read_reply(
    read: Read, signal_names: Mapping[int, str]
) -> tuple[int, Execution | SupervisorFault]:
    """`read` returns just as many bytes as it is asked for, or raises."""
    executions = []
    while True:
        identifier, reply = _read_one_reply(read, signal_names)
        goes_on = read_number(read)
        if isinstance(reply, SupervisorFault):
            return identifier, reply
        executions.append(reply)
        if not goes_on:
            return identifier, replace(executions[0], followers=tuple(executions[1:]))


def _read_one_reply(
    read: Read, signal_names: Mapping[int, str]
) -> tuple[int, Execution | SupervisorFault]:
    identifier, ending_number, status, cpu_time = _REPLY_HEAD.unpack(read(_REPLY_HEAD.size))
    stdout, stderr = _read_bytes(read), _read_bytes(read)
    files = {}
    for _ in range(read_number(read)):
        name = _read_bytes(read).decode("utf-8", "surrogateescape")
        files[name] = _read_bytes(read)
    if ending_number >= len(_ENDINGS):
        return identifier, SupervisorFault(stderr.decode("utf-8", "replace"))
    ending = _ENDINGS[ending_number]
    return identifier, Execution(
        ending=ending,
        exit_status=status if ending is Ending.EXITED else None,
        signal_name=(
            signal_names.get(status, f"signal {status}") if ending is Ending.SIGNALED else None
        ),
        stdout=stdout,
        stderr=stderr,
        cpu_seconds=cpu_time / MICROSECONDS,
        files=files,
    )


def _read_bytes(read: Read) -> bytes:
    return read(read_number(read))


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _numbers(*numbers: int) -> bytes:
    return b"".join(map(_NUMBER.pack, numbers))


def _string(text: str) -> bytes:
    data = _encode(text) + b"\0"
    return _numbers(len(data)) + data


def _strings(texts: Iterable[str]) -> bytes:
    encoded = [_string(text) for text in texts]
    return _numbers(len(encoded)) + b"".join(encoded)


def _join_small(pieces: list[bytes]) -> list[bytes]:
    joined: list[bytes] = []
    small: list[bytes] = []
    for piece in pieces:
        if len(piece) < SMALLEST_KEPT_BYTES:
            small.append(piece)
        else:
            joined += [b"".join(small), piece]
            small = []
    return [piece for piece in (*joined, b"".join(small)) if piece]
