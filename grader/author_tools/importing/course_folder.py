"""Reading a course's folder, and finding the place in it of each file of the solution."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from grader.assignment.loader import MAX_FILE_BYTES, MAX_FILES
from grader.errors import UsageError
from grader.languages.file_names import is_clutter, is_test, suffix_of
from grader.languages.importers import importer_for
from grader.languages.suites import CourseFolder
from grader.records.submission import listed

_ANSWERS = re.compile(r"(^|/)(solutions?|sols?|soln|answers?|reference|model)/", re.IGNORECASE)
_KEEPS_A_FOLDER = ".keep"


@dataclass(frozen=True)
class TakenOver:
    course: CourseFolder
    # The folder's own versions of the files that students hand in.
    starter: Mapping[str, bytes]
    remarks: Sequence[str]


def take_over(source: Path, solutions: Sequence[Path], destination: Path) -> TakenOver:
    files = _read_folder(source, destination)
    given = {path: _read_file(path) for path in solutions}
    inside = {
        path: path.resolve().relative_to(source.resolve()).as_posix()
        for path in solutions
        if path.resolve().is_relative_to(source.resolve())
    }
    names = {path.name for path in solutions}
    # A folder of solutions is no part of what students get.
    folders = {match.string[: match.end()] for match in map(_ANSWERS.search, files) if match}
    holds_answers = tuple(
        folder
        for folder in folders
        if any(p.startswith(folder) and posixpath.basename(p) in names for p in files)
    )
    files = {path: data for path, data in files.items() if not path.startswith(holds_answers)}
    remarks = [
        f"{folder} was left out, as it holds a solution." for folder in sorted(holds_answers)
    ]
    solution: dict[str, bytes] = {}
    for path, content in given.items():
        by_language = getattr(importer_for(path.name), "place_of", None)
        place = by_language and by_language(path.name, content, files)
        place = place or _place_of(path, inside.get(path), files)
        if place in solution:
            raise UsageError(f"Two files of the solution would both be {place}. Name each once.")
        if posixpath.basename(place) != path.name or place not in files:
            remarks.append(f"{path} was taken as {place}.")
        solution[place] = content
    starter = {
        p: files[p] for p in solution if p in files and files[p].split() != solution[p].split()
    }
    starter_headers = {p: files[p] for p in solution if p in files and p not in starter and starter}
    copies = {content for content in given.values() if content.strip()}
    kept = {p: data for p, data in files.items() if p not in solution and data not in copies}
    for folder in filter(None, map(posixpath.dirname, solution)):
        if not any(other.startswith(f"{folder}/") for other in kept):
            kept[f"{folder}/{_KEEPS_A_FOLDER}"] = b""
    name = re.sub(r"[^\w.+-]+", "_", source.resolve().name).lstrip(".-") or "course"
    return TakenOver(CourseFolder(name, kept, solution), starter | starter_headers, remarks)


def _place_of(path: Path, inside: str | None, files: Mapping[str, bytes]) -> str:
    named = [other for other in files if posixpath.basename(other) == path.name]
    named = [other for other in named if other != inside] or named
    if len(named) > 1:
        alike = {other: _shared_ending(other, path) for other in named}
        named = [other for other in named if alike[other] == max(alike.values())]
    if len(named) > 1:
        raise UsageError(
            f"{path} could take the place of any of {listed(named)}. Put it in a folder of the "
            "same name as the one that you mean."
        )
    if named:
        return named[0]
    siblings = [p for p in files if suffix_of(p) == suffix_of(path.name) and not is_test(p)]
    if len(siblings) == 1 and not _is_mentioned(path, files):
        return siblings[0]
    # Students write it from nothing, and it goes where its kind is.
    usual = Counter(map(posixpath.dirname, siblings)).most_common(1)
    has_src = any(other.startswith("src/") for other in files)
    return posixpath.join(usual[0][0] if usual else "src" if has_src else "", path.name)


def _is_mentioned(path: Path, files: Mapping[str, bytes]) -> bool:
    as_file = re.compile(rb"\b%s\.\w" % re.escape(os.fsencode(path.stem)))
    return any(map(as_file.search, files.values()))


def _shared_ending(other: str, path: Path) -> int:
    pairs = zip(reversed(other.split("/")), reversed(path.resolve().parts), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _read_folder(source: Path, destination: Path) -> dict[str, bytes]:
    """Without hidden files and what tools have left, but with the folders that are then empty."""
    files: dict[str, bytes] = {}
    for top, folders, names in os.walk(source):
        here = Path(top)
        folders[:] = sorted(
            name
            for name in folders
            if not is_clutter(name)
            and not (here / name / "CMakeCache.txt").exists()
            and (here / name).resolve() != destination.resolve()
        )
        if "CMakeCache.txt" in names:
            names = [n for n in names if n not in ("CMakeCache.txt", "Makefile")]
        kept = [name for name in sorted(names) if not is_clutter(name) and (here / name).is_file()]
        for name in kept:
            files[(here / name).relative_to(source).as_posix()] = _read_file(here / name)
        if not kept and not folders and here != source:
            files[(here / _KEEPS_A_FOLDER).relative_to(source).as_posix()] = b""
        if len(files) > MAX_FILES:
            raise UsageError(
                f"{source} holds more than {MAX_FILES:,} files. Name one assignment's folder."
            )
    return files


def _read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB. Move it elsewhere.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
