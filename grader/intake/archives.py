"""Zip and tar archives as trees. Nothing is ever unpacked to disk."""

import bz2
import gzip
import io
import lzma
import posixpath
import re
import stat
import struct
import tarfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import IO

from grader.intake.tree import OUTSIDE, File, Folder, Node, link, tidy_name
from grader.records.submission import Unusable

MAX_ARCHIVE_MB = 100
MAX_UNPACKED_MB = 100
MAX_ARCHIVE_ENTRIES = 20_000

_SUFFIX = re.compile(r"(\.tar)?(-\d+)?\.(zip|tar|tgz|gz|bz2|xz)$", re.IGNORECASE)
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    RuntimeError,
)
_DECOMPRESSORS: tuple[tuple[bytes, Callable[[IO[bytes]], io.BufferedIOBase]], ...] = (
    (b"\x1f\x8b", lambda file: gzip.GzipFile(fileobj=file)),
    (b"BZh", bz2.BZ2File),
    (b"\xfd7zXZ", lzma.LZMAFile),
)
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800


def is_archive(name: str) -> bool:
    return _SUFFIX.search(name) is not None


def without_archive_suffix(name: str) -> str:
    match = _SUFFIX.search(name)
    return name if match is None else name[: match.start()] + (match[2] or "")


def open_archive(file: File) -> Folder:
    """An archive that is small enough to hold in memory, known by its content."""
    if file.size > MAX_ARCHIVE_MB * 2**20:
        raise _refused(file.name, f"is over the limit of {MAX_ARCHIVE_MB} MB for an archive")
    data = file.read(MAX_ARCHIVE_MB * 2**20)
    if data.startswith(b"PK"):
        # Counted first, because the listing itself is what such an archive makes slow.
        if data.count(b"PK\x01\x02") > MAX_ARCHIVE_ENTRIES:
            raise _too_many_entries(file.name)
        return replace(open_zip(file.name, io.BytesIO(data)), bytes_held=len(data))
    try:
        return _open_tar(file.name, data)
    except _DAMAGE as error:
        raise _damaged(file.name) from error


def open_zip(name: str, stream: IO[bytes]) -> Folder:
    """The tree reads from `stream` for as long as it is used, from any thread."""
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE as error:
        raise _damaged(name) from error
    lock = threading.Lock()

    def read(entry: zipfile.ZipInfo, limit: int) -> bytes:
        if entry.flag_bits & _ENCRYPTED:
            raise _refused(name, "is protected by a password")
        # The other methods unpack without a bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _refused(name, "uses an unusual kind of compression. Zip it with the default")
        try:
            with lock, archive.open(entry) as member:
                return member.read(limit)
        except _DAMAGE as error:
            raise _damaged(f"{_zip_path(entry)} in {name}") from error

    def node(entry: zipfile.ZipInfo) -> File | None:
        if entry.filename.endswith(("/", "\\")):
            return None
        if stat.S_ISLNK(entry.external_attr >> 16):
            return link(posixpath.basename(_zip_path(entry)))
        return File("", entry.file_size, partial(read, entry))

    return _tree(name, [(_zip_path(entry), node(entry)) for entry in archive.infolist()])


def _zip_path(entry: zipfile.ZipInfo) -> str:
    if entry.flag_bits & _UTF8_NAME or entry.filename.isascii():
        return entry.filename
    try:
        # macOS and Info-ZIP write UTF-8 without saying so.
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


def _open_tar(name: str, data: bytes) -> Folder:
    decompress = next((opener for start, opener in _DECOMPRESSORS if data.startswith(start)), None)
    if decompress is not None:
        data = decompress(io.BytesIO(data)).read(MAX_UNPACKED_MB * 2**20 + 1)
        if len(data) > MAX_UNPACKED_MB * 2**20:
            raise unpacks_too_large(name)
        if data[257:262] != b"ustar" and not name.lower().endswith(".tgz") and ".tar" not in name:
            only = (without_archive_suffix(name), _slice(data, 0, len(data)))
            return replace(_tree(name, [only]), bytes_held=len(data))
    entries: list[tuple[str, File | None]] = []
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for entry in archive:
            if len(entries) == MAX_ARCHIVE_ENTRIES:
                raise _too_many_entries(name)
            if entry.isdir():
                entries.append((entry.name, None))
            elif entry.isreg() and not entry.issparse():
                entries.append((entry.name, _slice(data, entry.offset_data, entry.size)))
            else:
                entries.append((entry.name, link(posixpath.basename(entry.name))))
    return replace(_tree(name, entries), bytes_held=len(data))


def _slice(data: bytes, start: int, size: int) -> File:
    return File("", size, lambda limit: data[start : start + min(size, limit)])


def _tree(name: str, entries: Iterable[tuple[str, File | None]]) -> Folder:
    """`None` stands for a folder."""
    rows = []
    for path, file in entries:
        path = re.sub(r"^([A-Za-z]:)?/", f"{OUTSIDE}/", tidy_name(path).replace("\\", "/"))
        rows.append(([part for part in path.split("/") if part not in ("", ".")], file))
    return Folder(name, partial(_children, rows, 0))


def _children(rows: list[tuple[list[str], File | None]], depth: int) -> list[Node]:
    files: dict[str, File] = {}
    folders: dict[str, list[tuple[list[str], File | None]]] = {}
    for parts, file in rows:
        if len(parts) == depth + 1 and file is not None:
            name = parts[depth]
            if name in files:
                # An archive can hold one name twice, and neither file may hide the other.
                stem, suffix = posixpath.splitext(name)
                name = f"{stem} ({len(files) + 1}){suffix}"
            files[name] = replace(file, name=name)
        elif len(parts) > depth:
            folders.setdefault(parts[depth], []).append((parts, file))
    nested = [Folder(name, partial(_children, held, depth + 1)) for name, held in folders.items()]
    nodes: list[Node] = [*files.values(), *nested]
    return sorted(nodes, key=lambda node: node.name)


def unpacks_too_large(name: str) -> Unusable:
    return _refused(name, f"unpacks to more than the limit of {MAX_UNPACKED_MB} MB")


def _too_many_entries(name: str) -> Unusable:
    return _refused(name, f"has more than the limit of {MAX_ARCHIVE_ENTRIES:,} entries")


def _damaged(name: str) -> Unusable:
    return _refused(name, "is damaged, or is not a zip or tar archive. Make or download it again")


def _refused(name: str, reason: str) -> Unusable:
    return Unusable("refused", f"{name} {reason}.")
