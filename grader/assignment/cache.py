"""Loaded assignments, kept so that a check need not parse and validate the YAML again."""

import os
import pickle
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pydantic

from grader.assignment.model import Assignment
from grader.basics.code_digest import judging_code_digest
from grader.basics.resources import PACKAGE
from grader.basics.storage import digest, read_cached, write_cached

MAX_ASSIGNMENT_BYTES = 4 << 20
# A file that is newer than this may have changed again while it was being loaded.
SETTLED_SECONDS = 2.0
_KIND = "assignments"


class _NotCacheable(Exception):
    pass


def cached_assignment(argument: str) -> Assignment:
    """What `load_assignment` returns. An entry counts only while all its files are unchanged."""
    here = Path(argument)
    place = str(here.resolve()) if os.path.exists(argument) else ""  # noqa: PTH110
    key = digest(judging_code_digest(), pydantic.VERSION, str(PACKAGE), argument, place)
    if stored := read_cached(_KIND, key):
        # A newer Python may not read an older one's paths.
        with suppress(OSError, _NotCacheable, ImportError, AttributeError):
            paths, contents, assignment = pickle.loads(stored)
            if isinstance(assignment, Assignment) and digest(*_contents(paths)) == contents:
                return assignment
    from grader.assignment.loader import SPEC_FILE, load_with_sources

    settled = time.time() - SETTLED_SECONDS
    assignment, sources = load_with_sources(argument)
    if sources is not None:
        # A folder of this name would take the place of a built-in assignment.
        paths = [*sources, here.absolute() / SPEC_FILE] if place else sources
        with suppress(OSError, _NotCacheable):
            contents = digest(*_contents(paths, settled))
            # Worked out now, so that it is stored too.
            assignment.behaviour_digest  # noqa: B018
            write_cached(_KIND, key, pickle.dumps((paths, contents, assignment)))
    return assignment


def _contents(paths: Sequence[Path], settled: float | None = None) -> Iterator[str | bytes]:
    room = MAX_ASSIGNMENT_BYTES
    for top in paths:
        for path in (top, *sorted(top.rglob("*"))) if top.is_dir() else (top,):
            if "__pycache__" in path.parts or not path.exists():
                continue
            status = path.stat()
            room -= status.st_size
            if room < 0 or (settled is not None and status.st_ctime > settled):
                raise _NotCacheable
            if path.is_file():
                content = path.read_bytes()
                # The loader warns of a guessed encoding, and must do so every time.
                if settled is not None and not _is_plain_text(content):
                    raise _NotCacheable
                yield from (str(path), content)


def _is_plain_text(content: bytes) -> bool:
    text = content.decode(errors="replace")
    return "\ufffd" not in text and "\0" not in text
