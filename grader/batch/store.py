"""Outcomes kept by content. They hold no weights, so a change of weights runs no student code."""

import zlib
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from grader.basics.storage import write_atomically
from grader.errors import SandboxError
from grader.records.outcome import Outcome

_ADAPTER = TypeAdapter(Outcome)


def pack(outcome: Outcome) -> bytes:
    return zlib.compress(_ADAPTER.dump_json(outcome, exclude_defaults=True))


def unpack(packed: bytes) -> Outcome:
    return _ADAPTER.validate_json(zlib.decompress(packed))


class OutcomeStore:
    """The packed outcomes of one assignment, toolchain and seed, by submission digest."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder = folder / fingerprint

    def holds(self, key: str, mentioning: bytes = b"") -> bool:
        """False for a damaged entry too, such as a power cut leaves."""
        try:
            return mentioning in zlib.decompress((self._folder / key).read_bytes())
        except (OSError, zlib.error):
            return False

    def read(self, key: str) -> bytes:
        return (self._folder / key).read_bytes()

    def write(self, key: str, packed: bytes) -> None:
        try:
            write_atomically(self._folder / key, packed)
        except OSError as error:
            raise SandboxError(
                f"Cannot save a result in {self._folder}: {error.strerror}. Finished submissions "
                "are kept: mend the disk and repeat the command."
            ) from error

    def forget(self, key: str) -> None:
        # If the disk is at fault, `write` says so.
        with suppress(OSError):
            (self._folder / key).unlink()
