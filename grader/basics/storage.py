"""Atomic writes, and the cache of whatever is made once and found again by its content."""

import errno
import hashlib
import os
import secrets
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

CHECKSUM_BYTES = 4
# For all entries together. The least recently used ones make room.
MAX_CACHE_BYTES = 1 << 30
# Looking at every entry is slow, so it is done each time that this much has been written.
TRIM_INTERVAL_BYTES = 64 << 20
BLOCK_BYTES = 4096
# A folder of their own, since `GRADER_CACHE` may name one that holds other things.
_ENTRIES = "entries"
# It has a byte for each block that was written since the last trim, by any process.
_TALLY = ".written"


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


def cached(kind: str, key: str, make: Callable[[], bytes]) -> bytes:
    """The stored bytes for `key`, or what `make` returns. A damaged entry is made again."""
    content = read_cached(kind, key)
    if content is None:
        content = make()
        write_cached(kind, key, content)
    return content


def read_cached(kind: str, key: str) -> bytes | None:
    """None for an entry that is absent or damaged."""
    path = cache_folder() / _ENTRIES / kind / key
    with suppress(OSError), path.open("rb") as file:
        checksum, content = file.read(CHECKSUM_BYTES), file.read()
        if checksum == _checksum(content):
            with suppress(OSError):
                os.utime(path)
            return content
    return None


def write_cached(kind: str, key: str, content: bytes) -> None:
    # A cache that cannot be written only costs time.
    with suppress(OSError):
        # Expected answers are kept here, so other users stay out.
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        entries, stored = cache_folder() / _ENTRIES, _checksum(content) + content
        write_atomically(entries / kind / key, stored, mode=0o600)
        with (entries / _TALLY).open("ab", buffering=0) as tally:
            tally.write(bytes(_blocks(len(stored))))
            is_due = tally.tell() * BLOCK_BYTES >= TRIM_INTERVAL_BYTES
        if is_due:
            (entries / _TALLY).unlink()
            _trim(entries)


def _trim(entries: Path) -> None:
    """Leaves room for what is written until the next time."""
    found = []
    for path in entries.glob("*/*"):
        # Another process may be trimming too.
        with suppress(OSError):
            status = path.stat()
            found.append((status.st_mtime_ns, status.st_size, path))
    room = MAX_CACHE_BYTES - TRIM_INTERVAL_BYTES
    for _, size, path in sorted(found, reverse=True):
        room -= _blocks(size) * BLOCK_BYTES
        if room < 0:
            with suppress(OSError):
                path.unlink()


def _blocks(size: int) -> int:
    return -(-size // BLOCK_BYTES)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_BYTES, "big")
