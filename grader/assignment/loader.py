"""Finding an assignment, and reading its YAML and every file that the YAML names."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.assignment.answer_files import expand_answer_files
from grader.assignment.consistency import check_consistency
from grader.assignment.first_year import SHARED_HABITS, with_first_year_habits
from grader.assignment.model import Assignment
from grader.assignment.paths import named_paths
from grader.assignment.spec import AssignmentSpec
from grader.assignment.suffixes import SOURCE_SUFFIXES
from grader.assignment.yaml_text import Document, Location, authors_text, read_document, validate
from grader.basics.resources import BUILT_IN_ASSIGNMENTS
from grader.basics.text import did_you_mean
from grader.errors import AssignmentError

SPEC_FILE = "assignment.yaml"
MAX_FILE_BYTES = 64 << 20
MAX_FILES = 2000
# What `make` leaves in a starter folder: ELF and Mach-O.
_BUILT_FILE_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")


def load_assignment(
    name_or_folder: str | Path, *, unsaved: Mapping[Path, bytes] | None = None
) -> Assignment:
    """`unsaved` holds, by resolved path, contents to try in place of what is on disk."""
    return load_with_sources(name_or_folder, unsaved)[0]


def load_with_sources(
    name_or_folder: str | Path, unsaved: Mapping[Path, bytes] | None = None
) -> tuple[Assignment, list[Path] | None]:
    """With each file and folder that it depends on. None if it searched for answer files."""
    spec_path, unsaved = _locate(str(name_or_folder)), unsaved or {}
    folder = spec_path.parent
    document = read_document(spec_path, unsaved)
    sources = [spec_path]
    searched = _merge_included_files(document, folder, unsaved, sources)
    spec = validate(document, AssignmentSpec)
    files: dict[str, bytes] = {}
    for location, name, may_be_folder in named_paths(spec):
        if unsaved and (path := (folder / name).resolve()) in unsaved:
            files[name] = unsaved[path]
            continue
        sources.append(folder / name.replace("\\", "/"))
        try:
            files |= _read(folder, name, may_be_folder, whole=location == ("course_files",))
        except AssignmentError as error:
            document.complain(location, str(error))
    check_consistency(spec, document)
    document.raise_errors()
    if spec.build.first_year_habits:
        spec, headers = with_first_year_habits(spec)
        files |= headers
        sources.append(SHARED_HABITS)
    places = {
        case.name: "{}:{}".format(*document.place(("parts", part_number, "cases", number)))
        for part_number, part in enumerate(spec.parts)
        for number, case in enumerate(part.cases)
    }
    spec = spec.without_retired_cases()
    # A suite's tests become cases later.
    for name in spec.retired.cases if spec.suite is None else ():
        document.complain(("retired", "cases"), f'no case "{name}"{did_you_mean(name, places)}')
    for case in spec.cases:
        if case.runs_of and all(other.name != case.runs_of for other in spec.cases):
            document.complain(("retired", "cases"), f'"{case.name}" needs "{case.runs_of}"')
        if case.kind == "memory" and not spec.repeated_by(case):
            document.complain(("retired", "cases"), f'"{case.name}" has nothing left to repeat')
    document.raise_errors()
    assignment = Assignment(spec, folder.resolve(), files, places, str(name_or_folder))
    return assignment, None if searched else [path.absolute() for path in sources]


def built_in_names() -> list[str]:
    return sorted(path.parent.name for path in BUILT_IN_ASSIGNMENTS.glob(f"*/{SPEC_FILE}"))


def _locate(argument: str) -> Path:
    path = Path(argument)
    # A student's own folder called `poker` must not hide the built-in assignment.
    if (path / SPEC_FILE).is_file():
        return path / SPEC_FILE
    if path.name == SPEC_FILE and path.is_file():
        return path
    if argument in built_in_names():
        return BUILT_IN_ASSIGNMENTS / argument / SPEC_FILE
    if path.is_dir():
        raise AssignmentError(f"{path} holds no {SPEC_FILE}. `grader new` starts an assignment.")
    raise AssignmentError(
        f'"{argument}" is neither a built-in assignment nor a folder'
        f"{did_you_mean(argument, built_in_names())}. The assignment comes before the submission."
    )


def _merge_included_files(
    document: Document, folder: Path, unsaved: Mapping[Path, bytes], read: list[Path]
) -> bool:
    """Adds the files to `read`. Returns whether folders were searched for answer files."""
    if not isinstance(document.data, dict):
        return False
    for noun in ("mistake", "pattern"):
        read += _merge_lists(document, folder, document.data, (), noun, unsaved)
    parts, searched = document.data.get("parts"), False
    for number, part in enumerate(parts if isinstance(parts, list) else []):
        if isinstance(part, dict):
            read += _merge_lists(document, folder, part, ("parts", number), "case", unsaved)
            searched |= "answer_files" in part
            expand_answer_files(document, folder, part, ("parts", number))
    return searched


def _merge_lists(
    document: Document,
    folder: Path,
    holder: dict[str, Any],
    at: Location,
    noun: str,
    unsaved: Mapping[Path, bytes],
) -> list[Path]:
    """Appends what the files under `NOUN_files` hold to the list under `NOUNs`. Returns them."""
    names, items = holder.get(f"{noun}_files"), holder.get(f"{noun}s", [])
    # Anything but two lists is left for validation to report.
    if not isinstance(names, list) or not isinstance(items, list):
        return []
    del holder[f"{noun}_files"]
    holder[f"{noun}s"] = items
    paths = [folder / str(name).replace("\\", "/") for name in names]
    for position, (name, path) in enumerate(zip(names, paths, strict=True)):
        if not path.is_file():
            document.complain((*at, f"{noun}_files", position), _not_found(path, str(name)))
            continue
        included = read_document(path, unsaved)
        document.errors += included.errors
        if not isinstance(included.data, list):
            document.errors.append((path, 1, f'expected a list of {noun}s, each after a "-"'))
            continue
        for inner, place in included.places.items():
            if inner and isinstance(inner[0], int):
                document.places[(*at, f"{noun}s", len(items) + inner[0], *inner[1:])] = place
        items += included.data
    return paths


def _read(folder: Path, name: str, may_be_folder: bool, *, whole: bool = False) -> dict[str, bytes]:
    """`whole` keeps a folder's dot files and compiled files, which a course's build may need."""
    path = folder / name.replace("\\", "/")
    if path.is_file():
        return {name: _content(path)}
    if not path.is_dir():
        raise AssignmentError(_not_found(path, name))
    if not may_be_folder:
        raise AssignmentError(f'"{name}" is a folder; name a file')
    if folder.resolve().is_relative_to(path.resolve()):
        raise AssignmentError(f'"{name}" holds the assignment itself; use a folder of its own')
    files: dict[str, bytes] = {}
    for inner in sorted(path.rglob("*")):
        relative = inner.relative_to(path)
        parts = relative.parts[:-1] if whole else relative.parts
        if not inner.is_file() or any(p[0] == "." or p == "__pycache__" for p in parts):
            continue
        if len(files) == MAX_FILES:
            raise AssignmentError(f'"{name}" holds more than {MAX_FILES:,} files; trim it')
        content = _content(inner)
        if whole or not content.startswith(_BUILT_FILE_MARKS):
            files[posixpath.join(name, relative.as_posix())] = content
    return files


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise AssignmentError(f"{path.name} is larger than {MAX_FILE_BYTES >> 20} MB")
        content = path.read_bytes()
    except OSError as error:
        raise AssignmentError(f"{path} cannot be read: {error.strerror}") from None
    if path.suffix in (*SOURCE_SUFFIXES, ".j2"):
        return authors_text(path, content).replace("\r\n", "\n").encode()
    return content


def _not_found(path: Path, name: str) -> str:
    siblings = sorted(each.name for each in path.parent.iterdir()) if path.parent.is_dir() else []
    return f'there is no "{name}"{did_you_mean(path.name, siblings)}'
