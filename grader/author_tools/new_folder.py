"""Writing a new assignment's folder, without ever overwriting a file."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from grader.assignment.loader import SPEC_FILE
from grader.errors import UsageError


def name_for(folder: Path) -> str:
    """The `name` of an assignment in this folder."""
    return re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip(".-") or "assignment"


def refuse_to_overwrite(folder: Path, names: Sequence[str] = (SPEC_FILE,)) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the assignment.")
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise UsageError(
            f"{folder / taken[0]} exists already, and is never overwritten. Name a new folder."
        )


def write_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """All of the files or none."""

    def is_there(name: str) -> bool:
        return (folder / name).is_file() and (folder / name).read_bytes() == files[name]

    # The YAML comes last: until it exists, nothing takes the folder for an assignment.
    names = sorted((name for name in files if not is_there(name)), key=lambda n: n == SPEC_FILE)
    refuse_to_overwrite(folder, names)
    made: list[Path] = []
    try:
        for name in names:
            path = folder / name
            for parent in reversed(path.parents):
                if not parent.is_dir():
                    parent.mkdir()
                    made.append(parent)
            with path.open("xb") as file:
                made.append(path)
                file.write(files[name])
    except BaseException as error:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        if isinstance(error, FileExistsError | NotADirectoryError | PermissionError):
            raise UsageError(
                f"Cannot write {error.filename}: {error.strerror}. Name another folder."
            ) from error
        raise
