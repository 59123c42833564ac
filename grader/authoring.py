"""What an assignment's own Python modules exchange with the harness."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field


class OutsideContract(Exception):
    """Raised by a reference for an input about which the assignment promises nothing."""


class Throws(Exception):
    """Raised by a reference where the right answer is an exception of the type that it names."""


@dataclass(frozen=True)
class Alike:
    """Many calls that have one answer, so that the reference is asked once for all of them.

    `rows` holds the calls end to end, one byte below 128 for each value. The function's inputs
    must be integers, enums (by number), or fixed-length lists of them.
    """

    rows: bytes


@dataclass(frozen=True)
class ProgramInput:
    """What one run is given. For bytes, use `data.decode("utf-8", "surrogateescape")`."""

    args: tuple[str, ...] = ()
    stdin: str = ""
    files: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ProgramOutput:
    """What one run produced, or should. In an answer, None stands for "anything"."""

    stdout: bytes = b""
    exit_status: int | None = 0
    files: Mapping[str, bytes] = field(default_factory=dict)
    stderr: bytes | None = None


@dataclass(frozen=True)
class Reading:
    """What a reader found in a program's output."""

    # By aspect, then by label: {"points": {"North": "9"}}.
    facts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # For each aspect that could not be read with confidence, what was not found.
    unreadable: Mapping[str, str] = field(default_factory=dict)


def read_data(path: str) -> bytes:
    """A file that the assignment lists under `data` or `kit_data`, by its path there.

    Hooks run from memory, on machines that may not have the assignment's folder, so `open` cannot
    find it. The caller's loader can.
    """
    content: bytes = sys._getframe(1).f_globals["__loader__"].get_data(path)
    return content
