"""The edits of one change, made against what the marker had in view."""

from collections.abc import Collection
from dataclasses import replace

from grader.gradebook.marks_log import CLASS, Field, Key, MarkEdit, MarkRevision, Value
from grader.gradebook.marks_logged import FIELD_WORDS, LAPSING
from grader.marking.offers import work_shapes
from grader.marking.requests import ChangeRequest
from grader.marking.session import MarkingSession, Refusal


def seen_name(key: Key) -> str:
    """How a page names a key, whose student it knows only by a handle."""
    return f"{key.field}/{key.name}"


class MarkDraft:
    """Sets keys of one student, or of the class.

    An edit replaces only the changes that the page showed. If someone else has changed that key
    meanwhile, both stand, as a conflict.
    """

    def __init__(self, session: MarkingSession, request: ChangeRequest, student: str) -> None:
        self.session = session
        self.request = request
        self.student = student
        self.entry = session.marks.entries[student]
        self.rubric = session.marks.rubric
        self.log = session.marks.log
        # A group's members are not on the page. They are shown in the preview, as they are now.
        self.in_view = not request.group
        self.basis = request.basis if self.in_view else self.entry.submission_digest
        self.edits: dict[Key, MarkEdit] = {}

    def key(self, field: Field, name: str = "") -> Key:
        return Key(CLASS if field == "item" else self.student, field, name)

    def get(self, field: Field, name: str = "") -> Value | None:
        key = self.key(field, name)
        if key in self.edits:
            return self.edits[key].value
        shown = self.revisions_shown(key)
        return shown[-1].value if shown else None

    def revisions_shown(self, key: Key) -> list[MarkRevision]:
        seen = self._seen(key)
        return [each for each in self.log.revisions(key) if each.change.id in seen]

    def set(self, field: Field, name: str, value: Value | None) -> None:
        key = self.key(field, name)
        disputed = field != "dismiss" and key in self.log.conflicts_of(key.student)
        if disputed and len(self.revisions_shown(key)) > 1:
            raise Refusal(f"Markers disagree on {FIELD_WORDS[field]}. Settle that first.")
        if value is not None and field != "item":
            # Marks of an earlier submission stay held until the marker keeps them all.
            before = None if field in LAPSING else self.get(field, name)
            value = replace(value, basis=before.basis if before else self.basis)
        self.put(key, value)

    def put(self, key: Key, value: Value | None) -> None:
        # What is so already needs no edit, which could only come into conflict.
        if [each.value for each in self.log.current(key)] == [value]:
            self.edits.pop(key, None)
        else:
            self.edits[key] = MarkEdit(key, value, self._seen(key))

    def set_manual(self, items: Collection[str], points: float | None, *, marked: bool) -> None:
        shapes = work_shapes(self.session.files_of(self.student)) if self.in_view else ()
        before = self.get("manual")
        value = Value(
            items=tuple(sorted(items)),
            points=points,
            flag=marked,
            shapes=shapes or (before.shapes if before else ()),
        )
        self.set("manual", "", value if marked or items else None)

    def _seen(self, key: Key) -> tuple[str, ...]:
        if self.in_view and key.student in (self.student, CLASS):
            return tuple(self.request.seen.get(seen_name(key), ()))
        return tuple(revision.change.id for revision in self.log.current(key))
