"""`grader new --like`: a built-in assignment as a folder of one's own."""

import os
import re
from pathlib import Path

from grader.assignment.loader import SPEC_FILE, built_in_names
from grader.author_tools.new_folder import refuse_to_overwrite, write_all
from grader.basics.resources import BUILT_IN_ASSIGNMENTS
from grader.basics.text import did_you_mean, quoted
from grader.errors import UsageError

# A path that leaves the built-in's folder, as in `../../reference/poker.py`.
_OUTSIDE_PATH = re.compile(r"(?:\.\./)+([\w./-]+)")


def copy_built_in(name: str, folder: Path) -> str:
    """Returns what to tell the instructor. The YAML is edited as text, to keep its comments."""
    if name not in built_in_names():
        raise UsageError(
            f'"{name}" is no built-in assignment{did_you_mean(name, built_in_names())}.'
        )
    refuse_to_overwrite(folder)
    source = BUILT_IN_ASSIGNMENTS / name
    files = _files_at(source, "")
    lines = []
    for line in files[SPEC_FILE].decode().splitlines(keepends=True):
        outside = {found[1]: source / found[0] for found in _OUTSIDE_PATH.finditer(line)}
        # An installed grader has no example submissions.
        if all(path.exists() for path in outside.values()):
            lines.append(_OUTSIDE_PATH.sub(r"\1", line))
            for inside, path in outside.items():
                files |= _files_at(path, inside)
    write_all(folder, files | {SPEC_FILE: "".join(lines).encode()})
    return (
        f"Wrote {folder}, a copy of {name} that needs nothing outside it.\n"
        f"Edit {folder / SPEC_FILE}, and then run: grader validate {quoted(str(folder))}"
    )


def _files_at(path: Path, name: str) -> dict[str, bytes]:
    """A file, or a folder's files, as they are called under this name."""
    found = [path] if path.is_file() else sorted(path.rglob("*"))
    return {
        Path(os.path.normpath(name / each.relative_to(path))).as_posix(): each.read_bytes()
        for each in found
        if each.is_file() and "__pycache__" not in each.parts[len(path.parts) :]
    }
