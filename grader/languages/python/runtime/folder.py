"""The working folder, which each job must find as the first one did."""

from __future__ import annotations

import os
from collections.abc import Iterator


class Folder:
    def __init__(self, root: str) -> None:
        self._root = root
        self._stamps = dict(_stamps(root))
        self._contents = {path: read(path) for path, stamp in self._stamps.items() if stamp}

    def restore(self) -> None:
        """Where it cannot, the command ends, and the next job gets a new one."""
        now = dict(_stamps(self._root))
        if now == self._stamps:
            return
        for path, stamp in reversed(list(now.items())):
            if self._stamps.get(path, 0) != stamp:
                (os.unlink if stamp else os.rmdir)(path)
        for path, stamp in self._stamps.items():
            if not stamp:
                os.makedirs(path, exist_ok=True)
            elif now.get(path) != stamp:
                write(path, self._contents[path])
        self._stamps = dict(_stamps(self._root))


def read(path: str, most: int = -1) -> bytes:
    with open(path, "rb") as file:
        return file.read(most)


def write(path: str, content: bytes) -> None:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o755), "wb") as file:
        file.write(content)


def _stamps(folder: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """What changes with each file, and nothing for a folder."""
    for entry in list(os.scandir(folder)):
        if entry.name == ".grader":
            continue
        if entry.is_dir(follow_symlinks=False):
            yield entry.path, ()
            yield from _stamps(entry.path)
        else:
            status = entry.stat(follow_symlinks=False)
            yield entry.path, (status.st_size, status.st_mtime_ns, status.st_ino)
