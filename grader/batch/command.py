"""The last `grader batch` of a folder, kept so that `grader regrade` can repeat it."""

import json
import os
import shlex
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from grader.basics.storage import write_atomically
from grader.batch.folder import BatchFolder
from grader.errors import UsageError

FORMAT_VERSION = 1


@dataclass(frozen=True)
class BatchCommand:
    # When stored, these three are absolute paths, unless the assignment is a built-in one.
    assignment: str
    source: str
    roster: str | None = None
    # ASSIGNMENT as it was first typed, which is how reports tell students to rerun a case.
    argument: str = ""
    sandbox: str = "auto"
    seed: int | None = None
    jobs: int | None = None
    published: bool = False
    due: str | None = None
    timezone: str | None = None
    scheduler: str | None = None

    def as_typed(self, out: Path) -> str:
        words = ["grader", "batch", self.assignment, self.source, "--out", str(out)]
        for name in ("roster", "sandbox", "seed", "jobs", "due", "timezone", "scheduler"):
            if (value := getattr(self, name)) != getattr(BatchCommand, name):
                words += [f"--{name}", str(value)]
        return shlex.join([*words, *["--published"] * self.published])


@dataclass(frozen=True)
class _Stored:
    format: int
    # Where the batch folder was.
    out: str
    command: BatchCommand


def remember_command(folder: BatchFolder, command: BatchCommand | None) -> None:
    if command is None:
        folder.last_command.unlink(missing_ok=True)
        return
    stored = _Stored(FORMAT_VERSION, str(folder.root.resolve()), command)
    # Unlike pydantic, `json` keeps a path that is not UTF-8.
    write_atomically(folder.last_command, json.dumps(asdict(stored), indent=1) + "\n")


def last_command(folder: BatchFolder) -> BatchCommand:
    """If the folder has moved, a path is looked for at the same place beside it first."""
    try:
        data = json.loads(folder.last_command.read_bytes())
        if data["format"] > FORMAT_VERSION:
            raise UsageError(f"{folder.root} was written by a newer grader. Upgrade grader.")
        stored = TypeAdapter(_Stored).validate_python(data)
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise UsageError(
            f"{folder.root} has no readable record of its last command. Run `grader batch` on it "
            "once more, with all its options: it keeps every mark."
        ) from error

    def found(path: str) -> str:
        if not Path(path).is_absolute():
            return path
        moved = (folder.root.resolve() / os.path.relpath(path, stored.out)).resolve()
        return str(moved) if moved.exists() else path

    command = stored.command
    return replace(
        command,
        assignment=found(command.assignment),
        source=found(command.source),
        roster=command.roster and found(command.roster),
    )
