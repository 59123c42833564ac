"""`records/` in a batch folder: the class and each scored report, from which all pages are made.

Unlike `.state/`, these files outlive an upgrade. They are gzipped JSON of the dataclasses, so a
new field needs a default, and any other change needs a new version and a migration.
"""

import gzip
import json
import zlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.basics.storage import digest, write_atomically
from grader.batch.folder import BatchFolder
from grader.batch.groups import BehaviourGroup
from grader.batch.summary import Summary
from grader.errors import UsageError
from grader.records.report import Report
from grader.render.wording import Notice

FORMAT_VERSION = 1
_DAMAGE = (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError)


@dataclass(frozen=True)
class ClassRecord:
    """What the last batch found about the class, before any marks."""

    format: int
    # The report of work that was never run: the assignment's parts, cases and points.
    outline: Report
    layout: str
    published: bool
    # In the order of the class list.
    summaries: tuple[Summary, ...]
    notices: tuple[Notice, ...] = ()
    unmatched_ids: tuple[str, ...] = ()
    groups: tuple[BehaviourGroup, ...] = ()
    further_groups: int = 0
    # Positions of students who handed in the same code apart from each other.
    identical: tuple[tuple[int, ...], ...] = ()
    # The text of each source that students were given, by name.
    starter: dict[str, str] = field(default_factory=dict)
    # The keys of assignment.yaml, as JSON.
    spec: dict[str, Any] | None = None


class DamagedRecordError(UsageError):
    """A record is absent or unreadable. The next batch writes it again."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is missing or damaged. Run `grader batch` on this folder once more: "
            "it keeps every mark."
        )


_CLASS = TypeAdapter(ClassRecord)
_REPORT = TypeAdapter(Report)


def write_class_record(folder: BatchFolder, record: ClassRecord) -> None:
    _write(folder.class_record, _CLASS.dump_json(record, exclude_defaults=True))


def read_class_record(folder: BatchFolder) -> ClassRecord:
    path = folder.class_record
    try:
        data = gzip.decompress(path.read_bytes())
        if (version := json.loads(data)["format"]) > FORMAT_VERSION:
            raise UsageError(
                f"{path} has format {version}, and this grader reads up to {FORMAT_VERSION}. "
                "Upgrade grader."
            )
        return _CLASS.validate_json(data)
    except _DAMAGE as error:
        raise DamagedRecordError(path) from error


class ReportStore:
    """Scored reports by their content, so that a run that is killed spoils none that is in use."""

    def __init__(self, folder: BatchFolder) -> None:
        self._folder = folder.reports

    def add(self, report: Report) -> str:
        """Returns its key."""
        data = _REPORT.dump_json(report, exclude_defaults=True)
        key = digest(data)
        _write(self._path(key), data)
        return key

    def read(self, key: str) -> Report:
        try:
            return _REPORT.validate_json(gzip.decompress(self._path(key).read_bytes()))
        except _DAMAGE as error:
            raise DamagedRecordError(self._path(key)) from error

    def keep_only(self, keys: Collection[str]) -> None:
        for path in set(self._folder.glob("*.json.gz")).difference(map(self._path, keys)):
            path.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json.gz"


def _write(path: Path, data: bytes) -> None:
    with suppress(*_DAMAGE):
        if gzip.decompress(path.read_bytes()) == data:
            return
    write_atomically(path, gzip.compress(data, compresslevel=6, mtime=0))
