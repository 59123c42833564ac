"""course.json: which batch folders make up a term, and how each was last graded."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from grader.basics.storage import write_atomically
from grader.errors import UsageError

FORMAT_VERSION = 1
MANIFEST = "course.json"


@dataclass(frozen=True)
class RunOptions:
    """What `grader regrade` repeats. None leaves a choice to the course file."""

    sandbox: str = "auto"
    jobs: int | None = None
    scheduler: str | None = None
    seed: int | None = None
    published: bool | None = None


@dataclass(frozen=True)
class TermManifest:
    format: int
    title: str
    # From the term's folder.
    course_file: str
    # By the name of each batch folder, in order of due date.
    assignments: dict[str, RunOptions]


def write_manifest(root: Path, manifest: TermManifest) -> None:
    write_atomically(root / MANIFEST, TypeAdapter(TermManifest).dump_json(manifest, indent=1))


def read_manifest(root: Path) -> TermManifest | None:
    """None if there is none, or if it is damaged: `grader course` writes it anew."""
    try:
        data = (root / MANIFEST).read_bytes()
        if json.loads(data)["format"] > FORMAT_VERSION:
            raise UsageError(f"{root} was written by a newer grader. Upgrade grader.")
        return TypeAdapter(TermManifest).validate_json(data)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def check_folder(root: Path) -> None:
    """It must be new, empty, or an earlier term's."""
    if root.is_file():
        raise UsageError(f"{root} is a file. --out needs a folder.")
    if read_manifest(root) or (root / MANIFEST).exists() or not root.exists():
        return
    if foreign := sorted(path.name for path in root.iterdir() if not path.name.startswith(".")):
        raise UsageError(
            f"{root} is not an earlier term and is not empty (it holds {foreign[0]}). "
            "Choose a new folder for --out."
        )
