"""Folders and files, on disk or in an archive, listed and read only when asked for."""

import os
import stat
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.records.submission import Unusable

# The name of the node under which an archive's entries that point outside it are put.
OUTSIDE = ".."


@dataclass(frozen=True)
class File:
    name: str
    size: int
    # Reads at most so many bytes. It raises `Unusable`, never OSError.
    read: Callable[[int], bytes]
    is_link: bool = False


@dataclass(frozen=True)
class Folder:
    name: str
    children: Callable[[], "list[Node]"]
    # Where it is on disk, unless it is in an archive.
    path: Path | None = None
    # For the top of an archive, what it takes to keep the archive open.
    bytes_held: int = 0


Node = File | Folder


def link(name: str) -> File:
    def refuse(_limit: int) -> bytes:
        raise Unusable(
            "refused",
            f"{name} is a link or a special file, and is not followed. Hand in the file itself.",
        )

    return File(name, 0, refuse, is_link=True)


def disk_folder(path: Path, skip: Path | None = None) -> Folder:
    """`path` and `skip` are resolved. Nothing under `skip` is listed."""
    return Folder(tidy_name(path.name), partial(_list, path, skip), path)


def disk_file(path: Path, size: int) -> File:
    return File(tidy_name(path.name), size, partial(_read, path))


def tidy_name(name: str) -> str:
    """One spelling for a name, whichever system wrote it."""
    if not name.isascii():
        raw = name.encode("utf-8", "surrogateescape")
        try:
            name = raw.decode("utf-8")
        except UnicodeDecodeError:
            name = raw.decode("cp1252", "replace")
    return unicodedata.normalize("NFC", name)


def _list(folder: Path, skip: Path | None) -> list[Node]:
    nodes: list[Node] = []
    try:
        with os.scandir(folder) as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                path = folder / entry.name
                try:
                    status = entry.stat(follow_symlinks=False)
                except FileNotFoundError:
                    # An editor's temporary file, gone since it was listed.
                    continue
                if stat.S_ISREG(status.st_mode):
                    nodes.append(disk_file(path, status.st_size))
                elif not stat.S_ISDIR(status.st_mode):
                    nodes.append(link(tidy_name(entry.name)))
                elif path != skip:
                    nodes.append(disk_folder(path, skip))
    except OSError as error:
        raise _unreadable(folder, error) from error
    return nodes


def _read(path: Path, limit: int) -> bytes:
    try:
        # The flags guard against a file that was swapped for a link or a pipe after the listing.
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size + 1))
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: OSError) -> Unusable:
    return Unusable(
        "error", f"{path.name} could not be read: {error.strerror}. Check its permissions."
    )
