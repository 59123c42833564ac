"""From the instructor's files to a proven assignment on disk."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from grader.assignment.loader import SPEC_FILE
from grader.author_tools.scaffold.draft import Draft
from grader.author_tools.scaffold.files import files_of
from grader.author_tools.scaffold.library import draft_library
from grader.author_tools.scaffold.program import draft_program
from grader.author_tools.scaffold.proof import Proof
from grader.author_tools.scaffold.reading.compiling import find_build
from grader.author_tools.scaffold.reading.solution import Solution
from grader.author_tools.scaffold.reading.sources import Sources, gather
from grader.errors import UsageError
from grader.sandbox.protocol import Sandbox


def read_request(folder: Path, solutions: Sequence[Path], header: Path | None) -> Sources:
    """Refuses what is plainly wrong before a sandbox is started."""
    _refuse_to_overwrite(folder, [SPEC_FILE])
    return gather(solutions, header)


def create_assignment(folder: Path, sources: Sources, sandbox: Sandbox) -> Draft:
    with sandbox.session() as session:
        build = find_build(session, sources)
    solution = Solution(build.solution_texts)
    name = re.sub(r"[^\w.-]+", "-", folder.resolve().name).strip(".-") or "assignment"
    draft = Draft(name, sources, build)
    proof = Proof(draft, sandbox)
    (draft_program if sources.header is None else draft_library)(draft, solution, proof)
    proof.settle()
    _write_all(folder, files_of(draft))
    return draft


def _refuse_to_overwrite(folder: Path, names: Sequence[str]) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Name a folder for the assignment.")
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise UsageError(
            f"{folder / taken[0]} exists already, and is never overwritten. Name a new folder."
        )


def _write_all(folder: Path, files: Mapping[str, str]) -> None:
    """All of the files or none."""

    def is_there(name: str) -> bool:
        return (folder / name).is_file() and (folder / name).read_bytes() == files[name].encode()

    # The YAML comes last: until it exists, nothing takes the folder for an assignment.
    names = sorted((name for name in files if not is_there(name)), key=lambda n: n == SPEC_FILE)
    _refuse_to_overwrite(folder, names)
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
                file.write(files[name].encode())
    except BaseException as error:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        if isinstance(error, FileExistsError | NotADirectoryError | PermissionError):
            raise UsageError(
                f"Cannot write {error.filename}: {error.strerror}. Name another folder."
            ) from error
        raise
