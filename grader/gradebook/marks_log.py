"""marks-log/: every change made on the marking page, each in a file that is never altered.

Two copies of the folder merge by putting their files together, in any order and by any tool.
An edit names the edits that it replaces. Those that nothing replaces are current, and two current
edits of one key that differ are a conflict. No clock decides anything.
"""

import copy
import json
import os
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import ConfigDict, TypeAdapter

from grader.basics.storage import write_atomically
from grader.errors import UsageError

FORMAT_VERSION = 1
LOG_FOLDER = "marks-log"
# In the place of a student's id, for what belongs to the whole class.
CLASS = ""

Field = Literal[
    "manual", "comment", "line", "override", "adjust", "ruling", "days_late", "upload", "dismiss",
    "item",
]  # fmt: skip


class Key(NamedTuple):
    """One thing that can be set."""

    student: str
    field: Field
    # Which one, where there can be many: the id of a comment or an item, or the name of a case.
    name: str = ""


@dataclass(frozen=True)
class Value:
    """What a key is set to. docs/marking.md says which parts each field uses."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    text: str = ""
    points: float | None = None
    items: tuple[str, ...] = ()
    # The field's yes or no: marked, waived, counts, or removed from the rubric.
    flag: bool = False
    section: str = ""
    file: str = ""
    line: int = 0
    code: str = ""
    # Digests of functions without their names and layout, and the place of a line's first token.
    shapes: tuple[str, ...] = ()
    token: int = 0
    # The digest of what the marker had in view: the submission, or the assignment's own item.
    basis: str = ""


@dataclass(frozen=True)
class MarkEdit:
    key: Key
    # None takes the value away.
    value: Value | None
    # Ids of changes.
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Change:
    """The edits that are saved together, or not at all."""

    format: int
    id: str
    at: str
    marker: str
    summary: str
    edits: tuple[MarkEdit, ...]
    # The id of the change that it takes back.
    undoes: str = ""


class MarkRevision(NamedTuple):
    change: Change
    edit: MarkEdit

    @property
    def value(self) -> Value | None:
        return self.edit.value


_ADAPTER = TypeAdapter(Change)


def new_change(
    marker: str, summary: str, edits: Iterable[MarkEdit], *, id: str = "", undoes: str = ""
) -> Change:
    at = datetime.now(timezone.utc).isoformat(timespec="microseconds")
    id = id or secrets.token_hex(8)
    return Change(FORMAT_VERSION, id, at, marker, summary, tuple(edits), undoes)


class MarksLog:
    """The changes in a batch folder's log, and the values that they come to."""

    def __init__(self, batch_folder: Path) -> None:
        self.folder = batch_folder / LOG_FOLDER
        self.changes: dict[str, Change] = {}
        # The names of files that cannot be read. They are tried again by each `reread`.
        self.damaged: list[str] = []
        self._read: set[str] = set()
        self._revisions: dict[str, dict[Key, tuple[MarkRevision, ...]]] = {}
        self._values: dict[str, Sequence[tuple[Key, Value, str]]] = {}
        self.reread()

    def reread(self) -> set[str]:
        """Take in the files that others have added. Returns the students that they concern."""
        names = set(os.listdir(self.folder)) if self.folder.is_dir() else set()  # noqa: PTH208
        students = set()
        self.damaged = []
        for name in sorted(names - self._read):
            if name.endswith(".json") and not name.startswith("."):
                if change := _load(self.folder / name):
                    self._read.add(name)
                    students |= self._add(change)
                else:
                    self.damaged.append(name)
        return students

    def append(self, change: Change) -> set[str]:
        """Returns, once the change would survive a power cut, the students that it concerns."""
        moment = datetime.fromisoformat(change.at)
        name = f"{moment:%Y%m%d-%H%M%S}-{change.id}.json"
        content = _ADAPTER.dump_json(change, exclude_defaults=True) + b"\n"
        write_atomically(self.folder / name, content, durable=True)
        self._read.add(name)
        return self._add(change)

    def with_change(self, change: Change) -> "MarksLog":
        """The log as it would be after this change. Nothing is written."""
        draft = copy.copy(self)
        draft.changes, draft._revisions = dict(self.changes), dict(self._revisions)
        draft._values = dict(self._values)
        draft._add(change)
        return draft

    @property
    def students(self) -> list[str]:
        return [student for student in self._revisions if student != CLASS]

    def keys_of(self, student: str) -> list[Key]:
        """In the order in which they were first set."""
        revisions = self._revisions.get(student, {})
        return sorted(revisions, key=lambda key: _order(revisions[key][0]))

    def revisions(self, key: Key) -> tuple[MarkRevision, ...]:
        """The oldest first."""
        return self._revisions.get(key.student, {}).get(key, ())

    def current(self, key: Key) -> list[MarkRevision]:
        """The revisions that nothing replaces."""
        revisions = self.revisions(key)
        replaced = {id for revision in revisions for id in revision.edit.replaces}
        return [revision for revision in revisions if revision.change.id not in replaced]

    def value(self, key: Key) -> Value | None:
        """In a conflict, the newest."""
        current = self.current(key)
        return current[-1].value if current else None

    def values_of(self, student: str) -> Sequence[tuple[Key, Value, str]]:
        """Each key that is set, with its value and its marker."""
        if student not in self._values:
            self._values[student] = [
                (key, newest.value, newest.change.marker)
                for key in self.keys_of(student)
                for newest in self.current(key)[-1:]
                if newest.value is not None
            ]
        return self._values[student]

    def conflicts_of(self, student: str) -> Mapping[Key, list[MarkRevision]]:
        current = {key: self.current(key) for key in self.keys_of(student)}
        return {
            key: revisions
            for key, revisions in current.items()
            if len({_decision(revision.value) for revision in revisions}) > 1
        }

    def edit(self, key: Key, value: Value | None) -> MarkEdit:
        """An edit that replaces all that is current."""
        return MarkEdit(key, value, tuple(revision.change.id for revision in self.current(key)))

    def _add(self, change: Change) -> set[str]:
        # A sync tool may have kept one file under two names.
        if change.id in self.changes:
            return set()
        self.changes[change.id] = change
        for edit in change.edits:
            revisions = tuple(
                sorted((*self.revisions(edit.key), MarkRevision(change, edit)), key=_order)
            )
            # A new dict, since a draft shares the old one.
            known = self._revisions.get(edit.key.student, {})
            self._revisions[edit.key.student] = {**known, edit.key: revisions}
            self._values.pop(edit.key.student, None)
        return {edit.key.student for edit in change.edits}


def _order(revision: MarkRevision) -> tuple[str, str]:
    return revision.change.at, revision.change.id


def _decision(value: Value | None) -> object:
    """What two markers must agree on. `shapes` is only an index, which an upgrade may change."""
    if value is None:
        return None
    return value.text, value.points, value.items, value.flag, value.section, value.line, value.basis


def _load(path: Path) -> Change | None:
    try:
        data = path.read_bytes()
        if (version := json.loads(data)["format"]) > FORMAT_VERSION:
            raise UsageError(
                f"{path} has format {version}, and this grader reads up to {FORMAT_VERSION}. "
                "Upgrade grader."
            )
        change = _ADAPTER.validate_json(data)
        datetime.fromisoformat(change.at)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return change
