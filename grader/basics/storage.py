"""Atomic writes, and the cache of whatever is made once and found again by its content."""

import errno
import hashlib
import math
import os
import secrets
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

CHECKSUM_BYTES = 4


def write_atomically(
    path: Path, content: bytes | str, mode: int = 0o666, *, durable: bool = False
) -> None:
    """Write so that a reader, or a run that was killed, never meets half a file.

    `durable` waits for the disk too, so that the file survives a power cut.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        if durable:
            _sync(partial)
        partial.replace(path)
        if durable:
            # The folder may be new as well.
            _sync(path.parent)
            _sync(path.parent.parent)
    finally:
        partial.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        # Some network file systems cannot sync a folder.
        if error.errno != errno.EINVAL:
            raise
    finally:
        os.close(descriptor)


def digest(*parts: bytes | str) -> str:
    """A name for this sequence of contents."""
    total = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        total.update(len(data).to_bytes(8, "big"))
        total.update(data)
    return total.hexdigest()[:32]


def cache_folder() -> Path:
    if chosen := os.environ.get("GRADER_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "refgrader"


def cached(kind: str, key: str, make: Callable[[], bytes], *, keep: int | None = None) -> bytes:
    """The stored bytes for `key`, or what `make` returns. A damaged entry is made again.

    With `keep`, only so many of the newest entries of this kind stay.
    """
    content = read_cached(kind, key)
    if content is None:
        content = make()
        write_cached(kind, key, content)
        if keep is not None:
            trim_cache(kind, max_entries=keep)
    return content


def read_cached(kind: str, key: str) -> bytes | None:
    """None for an entry that is absent or damaged."""
    with suppress(OSError), (cache_folder() / kind / key).open("rb") as file:
        checksum, content = file.read(CHECKSUM_BYTES), file.read()
        if checksum == _checksum(content):
            return content
    return None


def write_cached(kind: str, key: str, content: bytes) -> None:
    # A cache that cannot be written only costs time.
    with suppress(OSError):
        # Expected answers are kept here, so other users stay out.
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(cache_folder() / kind / key, _checksum(content) + content, mode=0o600)


def trim_cache(kind: str, *, max_entries: float = math.inf, max_bytes: float = math.inf) -> None:
    """Removes the oldest entries of this kind until the rest are within both limits."""
    with suppress(OSError):
        entries = [e for e in os.scandir(cache_folder() / kind) if not e.name.startswith(".")]
        if len(entries) <= max_entries and max_bytes == math.inf:
            return
        entries.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
        sizes = accumulate(entry.stat().st_size for entry in entries)
        for count, (entry, size) in enumerate(zip(entries, sizes, strict=True), 1):
            if count > max_entries or size > max_bytes:
                Path(entry.path).unlink(missing_ok=True)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_BYTES, "big")
