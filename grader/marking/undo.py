"""Taking a change back, by a further change. The log itself only grows."""

from collections.abc import Iterator
from dataclasses import replace

from grader.gradebook.marks_class import ClassMarks
from grader.gradebook.marks_log import CLASS, Change, MarkEdit, MarksLog, Value
from grader.gradebook.marks_logged import FIELD_WORDS
from grader.marking.session import Refusal


def newest_first(log: MarksLog) -> list[Change]:
    return sorted(log.changes.values(), key=lambda change: (change.at, change.id), reverse=True)


def undone_ids(log: MarksLog) -> set[str]:
    undone: set[str] = set()
    for change in newest_first(log):
        if change.undoes and change.id not in undone:
            undone.add(change.undoes)
    return undone


def change_to_undo(log: MarksLog, marker: str, id: str, *, redo: bool) -> Change:
    """The one of this id, or else the marker's last. To redo is to undo an undo."""
    undone = undone_ids(log)
    if id:
        if id not in log.changes or id in undone:
            raise Refusal("That change is already undone.")
        return log.changes[id]
    for change in newest_first(log):
        if change.marker == marker and change.id not in undone:
            if is_undo(log, change) == redo:
                return change
            if redo and not change.undoes:
                break
    raise Refusal(f"{marker} has nothing to {'redo' if redo else 'undo'}.")


def is_undo(log: MarksLog, change: Change) -> bool:
    """False for a redo, which undoes an undo."""
    chain = {change.id}
    while change.undoes in log.changes and change.undoes not in chain:
        change = log.changes[change.undoes]
        chain.add(change.id)
    return len(chain) % 2 == 0


def undo_summary(log: MarksLog, change: Change) -> str:
    what = change.summary.removeprefix("Undid: ").removeprefix("Redid: ")
    return f"{'Redid' if is_undo(log, change) else 'Undid'}: {what}"


def undo_edits(marks: ClassMarks, change: Change) -> Iterator[MarkEdit]:
    log = marks.log
    for key, edit in {edit.key: edit for edit in change.edits}.items():
        if key.student != CLASS and key.student not in marks.entries:
            raise Refusal("That change is about someone who is no longer in this batch.")
        earlier = [r.value for r in log.revisions(key) if r.change.id in edit.replaces] or [None]
        current = log.current(key)
        made = [each.value for each in change.edits if each.key == key]
        if len(current) > 1 and any(each.change.id == change.id for each in current):
            # Only this side of a conflict is withdrawn, in favour of the other.
            earlier = [each.value for each in current if each.change.id != change.id] or earlier
        elif any(each.value not in made for each in current):
            merged = _without(edit.value, earlier[-1], current[-1].value)
            if key.field != "manual" or len(current) > 1 or merged is None:
                raise Refusal(
                    f"{current[-1].change.marker} has since changed {FIELD_WORDS[key.field]}. "
                    "Undo that first."
                )
            earlier = [merged if merged.items or merged.flag else None]
        # Several values bring back the conflict that the change settled.
        for value in dict.fromkeys(earlier):
            if value is None and key.field == "item" and edit.value and not edit.value.basis:
                # Students may have it by now, so it is removed rather than forgotten.
                value = replace(edit.value, flag=True)
            yield log.edit(key, value)


def _without(made: Value | None, before: Value | None, now: Value | None) -> Value | None:
    """The items of `now`, less those that a change added and with those that it took off."""
    made, before = made or Value(), before or Value()
    if now is None or made.items == before.items or now.points is not None:
        return None
    items = {*now.items} - ({*made.items} - {*before.items}) | ({*before.items} - {*made.items})
    return replace(now, items=tuple(sorted(items)))
