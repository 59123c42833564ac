"""Listing the files of one submission, through folders and archives, within limits."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from grader.intake.archives import MAX_UNPACKED_MB, is_archive, open_archive, unpacks_too_large
from grader.intake.tree import OUTSIDE, File, Folder, Node
from grader.languages.file_names import is_clutter
from grader.languages.source_text import MAX_SOURCE_MB, too_large
from grader.records.submission import Unusable

MAX_ENTRIES = 5_000
MAX_FOLDER_DEPTH = 20
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVES = 20
WORKING_FOLDER_DEPTH = 6


class Files(Mapping[str, bytes]):
    """Reads a file when it is looked up, so that only sources are ever read."""

    def __init__(self, files: dict[str, File]):
        self._files = files

    def __getitem__(self, path: str) -> bytes:
        file = self._files[path]
        if file.size > MAX_SOURCE_MB * 2**20:
            raise too_large(path)
        return file.read(MAX_SOURCE_MB * 2**20 + 1)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def gather_upload(nodes: Iterable[Node]) -> Files:
    """All of an upload. Past a limit it is refused, as a part of it could give a wrong grade."""
    files: dict[str, File] = {}
    # Each node with the path of its folder, the archive around it and how deep that is nested.
    waiting = deque((node, "", "", 0) for node in nodes)
    entries = unpacked = archives = held = 0
    while waiting:
        node, prefix, archive, nesting = waiting.popleft()
        path = prefix + node.name
        if node.name == OUTSIDE:
            raise _refused(f"{archive or 'The upload'} holds a path that leads outside it.")
        if is_clutter(node.name):
            continue
        entries += 1
        if entries > MAX_ENTRIES:
            raise _refused(f"There are more than the limit of {MAX_ENTRIES:,} files and folders.")
        if isinstance(node, Folder):
            if prefix.count("/") >= MAX_FOLDER_DEPTH:
                raise _refused(f"Folders are nested deeper than the limit of {MAX_FOLDER_DEPTH}.")
            waiting.extend((child, f"{path}/", archive, nesting) for child in _contents(node))
            continue
        if archive:
            unpacked += node.size
            if unpacked > MAX_UNPACKED_MB * 2**20:
                raise unpacks_too_large(archive)
        if not is_archive(node.name):
            files[_unused(path, files)] = node
        elif nesting == MAX_ARCHIVE_DEPTH:
            raise _refused(f"Archives are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}.")
        elif archives == MAX_ARCHIVES:
            raise _refused(f"There are more than the limit of {MAX_ARCHIVES} archives.")
        else:
            opened = open_archive(node)
            archives += 1
            held += opened.bytes_held
            if held > MAX_UNPACKED_MB * 2**20:
                raise unpacks_too_large(archive or path)
            inside = opened.children()
            waiting.extend((child, f"{path}/", path, nesting + 1) for child in inside)
    return Files(files)


def gather_working_folder(folder: Folder) -> Files:
    """The nearest files of a folder of any size. Archives stay shut."""
    files: dict[str, File] = {}
    waiting = deque([(folder, "")])
    entries = 0
    while waiting and entries < MAX_ENTRIES:
        current, prefix = waiting.popleft()
        try:
            children = _contents(current) if prefix else current.children()
        except Unusable:
            if not prefix:
                raise
            continue
        entries += len(children) + 1
        for node in children:
            if is_clutter(node.name):
                continue
            if isinstance(node, File):
                files[prefix + node.name] = node
            elif prefix.count("/") < WORKING_FOLDER_DEPTH:
                waiting.append((node, f"{prefix}{node.name}/"))
    return Files(files)


def _contents(folder: Folder) -> list[Node]:
    children = folder.children()
    is_environment = any(child.name in ("pyvenv.cfg", "conda-meta") for child in children)
    return [] if is_environment else children


def _unused(path: str, files: Mapping[str, File]) -> str:
    """Two files of an LMS download can have had the same name."""
    return path if path not in files else f"copy {len(files)}/{path}"


def _refused(reason: str) -> Unusable:
    return Unusable("refused", reason)
