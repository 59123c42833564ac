"""Digests of grader's own code, which keep a cache from outliving an upgrade."""

import os
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path

from grader.basics.resources import PACKAGE, TEMPLATES
from grader.basics.storage import digest

# What cannot change an Outcome. Anything else counts, so a new folder needs no entry here.
_AFTER_THE_VERDICT = (
    *("api.py", "author_tools", "batch", "bundle", "cli", "gradebook", "intake", "render"),
    *("audit", "course", "marking", "scoring.py", "similarity"),
)
# A wheel's `data` holds the built-in assignments, which have digests of their own.
_NOT_CODE = ("__pycache__", "data")


@cache
def judging_code_digest() -> str:
    """The digest of all the code that can change a verdict or its feedback."""
    return folder_digest(PACKAGE, without=_AFTER_THE_VERDICT)


@cache
def whole_code_digest() -> str:
    """The digest of all code and templates, for what is made from an Outcome."""
    return digest(folder_digest(PACKAGE), folder_digest(TEMPLATES))


def folder_digest(folder: Path, without: Collection[str] = ()) -> str:
    """The digest of a folder's files. Each entry of `without` must exist, or the list is stale."""
    if absent := [name for name in without if not (folder / name).exists()]:
        raise FileNotFoundError(f"{folder} has no {', '.join(absent)}")
    return digest(*_names_and_contents(str(folder), without))


def _names_and_contents(folder: str, without: Collection[str] = ()) -> Iterator[str | bytes]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in _NOT_CODE or entry.name in without:
            continue
        yield entry.name
        if entry.is_dir():
            yield from _names_and_contents(entry.path)
        else:
            yield Path(entry.path).read_bytes()
