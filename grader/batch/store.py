"""Outcomes kept by content. They hold no weights, so a change of weights runs no student code."""

import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from grader.basics.resources import PACKAGE
from grader.basics.storage import digest, write_atomically
from grader.errors import SandboxError
from grader.records.outcome import Outcome
from grader.render.highlight import highlight


@dataclass(frozen=True)
class Examined:
    outcome: Outcome
    # The lines of each source as HTML. Colouring them costs more than all else in a regrade.
    highlighted: dict[str, tuple[str, ...]]
    # Which code coloured them. An upgrade can change that and leave the outcome valid.
    highlighter: str = ""

    @classmethod
    def of(cls, outcome: Outcome) -> "Examined":
        highlighted = {source.name: highlight(source) for source in outcome.sources}
        return cls(outcome, highlighted, _highlighter_digest())

    @property
    def current_highlighting(self) -> dict[str, tuple[str, ...]]:
        return self.highlighted if self.highlighter == _highlighter_digest() else {}


@cache
def _highlighter_digest() -> str:
    return digest((PACKAGE / "render" / "highlight.py").read_bytes())


_ADAPTER = TypeAdapter(Examined)


def pack(examined: Examined) -> bytes:
    return zlib.compress(_ADAPTER.dump_json(examined, exclude_defaults=True), level=3)


def unpack(packed: bytes) -> Examined:
    return _ADAPTER.validate_json(zlib.decompress(packed))


class OutcomeStore:
    """The packed outcomes of one assignment, toolchain and seed, by submission digest."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self._folder = folder / fingerprint

    def holds(self, key: str) -> bool:
        """False for a damaged entry too, such as a power cut leaves."""
        try:
            zlib.decompress((self._folder / key).read_bytes())
        except (OSError, zlib.error):
            return False
        return True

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
