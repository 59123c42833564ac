"""A student's Mark as the marking page left it, and its precedence with their row of marks.csv."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.basics.text import format_points
from grader.gradebook.entry import Entry
from grader.gradebook.marks import MARKS_FILE
from grader.gradebook.marks_log import Field, Key, MarkEdit, MarksLog, Value
from grader.gradebook.marks_records import Adjustment, AppliedItem, CaseRuling, LineComment, Mark
from grader.gradebook.marks_rubric import Rubric
from grader.records.submission import listed

FIELD_WORDS: dict[Field, str] = {
    "manual": "the manual points",
    "comment": "the comment",
    "line": "a comment on a line",
    "override": "the override",
    "adjust": "an adjustment",
    "ruling": "the ruling on a case",
    "days_late": "the days late",
    "upload": "whether this upload counts",
    "dismiss": "a notice",
    "item": "a rubric item",
}
# Dismissed when a marker keeps the marks that marks.csv gave to an earlier submission.
SHEET_VERSION = "sheet-version"
# These lapse when the submission changes, and the question is asked again. All else is held.
LAPSING: tuple[Field, ...] = ("upload", "dismiss")


def logged_mark(entry: Entry, log: MarksLog, rubric: Rubric, class_: Mapping[str, Entry]) -> Mark:
    """`class_` is every entry, by id."""
    id = entry.student.id
    mark = Mark(faults=tuple(_conflicts(log, id)), upload_counts=_upload_counts(entry, log, class_))
    for key, value, marker in log.values_of(id):
        current = value.basis == entry.submission_digest
        if key.field == "dismiss" and current:
            mark = replace(mark, dismissed=mark.dismissed | {key.name})
        elif key.field not in LAPSING:
            mark = replace(mark, outdated=mark.outdated or not current)
            if key.field == "manual":
                mark = _with_manual(mark, key, value, log, rubric)
            else:
                mark = _with_value(mark, entry, key, value, marker)
    return mark


def _conflicts(log: MarksLog, student: str) -> Iterator[str]:
    for key, revisions in log.conflicts_of(student).items():
        if key.field != "dismiss":
            markers = list(dict.fromkeys(revision.change.marker for revision in revisions))
            who = listed(markers) if len(markers) > 1 else f"Two changes by {markers[0]}"
            yield f"Conflict: {who} disagree on {FIELD_WORDS[key.field]}. Choose in `grader mark`."


def _upload_counts(entry: Entry, log: MarksLog, class_: Mapping[str, Entry]) -> bool | None:
    """A choice stands only while all the uploads are those that it was made between."""
    if not entry.student.doubts:
        return None
    choices = []
    for each in (entry, *(class_[id] for id in entry.student.rivals if id in class_)):
        choice = log.value(Key(each.student.id, "upload"))
        if choice is None or choice.basis != each.submission_digest:
            return None
        choices.append(choice.flag)
    return choices[0]


def _with_manual(mark: Mark, key: Key, value: Value, log: MarksLog, rubric: Rubric) -> Mark:
    items = rubric.applied(value.items)
    faults = [
        f'The rubric no longer has the item "{id}". Put it back, or take it off in `grader mark`.'
        for id in value.items
        if id not in rubric.items
    ]
    faults += [
        f'Conflict: markers disagree on the rubric item "{rubric.items[id].text}". '
        "Choose in `grader mark`."
        for id in value.items
        if id in rubric.disputed
    ]
    if value.points is not None and value.points > rubric.manual_points:
        faults.append(_above("manual points are", value.points, rubric.manual_points))
    points = rubric.points_for(items) if value.points is None else value.points
    return replace(
        mark,
        manual=points if value.flag and rubric.manual_points else None,
        rubric=tuple(
            AppliedItem(item.id, item.section, item.text, item.points, _applier(log, key, item.id))
            for item in items
        ),
        faults=(*mark.faults, *faults),
    )


def _applier(log: MarksLog, key: Key, item: str) -> str:
    marker = ""
    for revision in reversed(log.revisions(key)):
        if revision.value is not None and item in revision.value.items:
            marker = revision.change.marker
        elif marker:
            break
    return marker


def _with_value(mark: Mark, entry: Entry, key: Key, value: Value, marker: str) -> Mark:
    points = value.points or 0
    if key.field == "comment":
        return replace(mark, comment=value.text)
    if key.field == "days_late":
        return replace(mark, days_late=int(points))
    if key.field == "adjust":
        adjustment = Adjustment(key.name, points, value.text, marker)
        return replace(mark, adjustments=(*mark.adjustments, adjustment))
    if key.field == "line":
        line = value.line if value.basis == entry.submission_digest and value.line else None
        comment = LineComment(key.name, value.file, line, value.text, value.code, marker)
        return replace(mark, line_comments=(*mark.line_comments, comment))
    if key.field == "override":
        most = entry.max_score + entry.extra_credit
        faults = [_above("override is", points, most)] if points > most else []
        return replace(mark, override=points, reason=value.text, faults=(*mark.faults, *faults))
    case = next((case for case in entry.open_cases if case.name == key.name), None)
    if case is None:
        flag = f'The ruling on "{key.name}" is not used: that case now passes, or is gone.'
        return replace(mark, flags=(*mark.flags, flag))
    back = case.points if value.flag and not entry.forfeited else 0
    ruling = CaseRuling(key.name, value.flag, back, value.text, marker)
    return replace(mark, rulings=(*mark.rulings, ruling))


def _above(what: str, points: float, most: float) -> str:
    return (
        f"The {what} {format_points(points)}, and the most is now {format_points(most)}. "
        "Change that in `grader mark`."
    )


def combined(logged: Mark, typed: Mark) -> Mark:
    """A cell that is filled in marks.csv wins. Adjustments from both places add up."""
    flags = [*logged.flags, *typed.flags]
    for column in ("manual", "override", "days_late"):
        cell, page = getattr(typed, column), getattr(logged, column)
        if None not in (cell, page) and cell != page:
            flags.append(
                f"{MARKS_FILE} sets {column} to {format_points(cell)}, which wins over the "
                f"{format_points(page)} from `grader mark`. Empty that cell to use the latter."
            )
    if typed.comment and logged.comment not in ("", typed.comment):
        flags.append(f"The comment in {MARKS_FILE} wins over the one from `grader mark`.")
    if typed.adjustments and logged.adjustments:
        flags.append(f"Both {MARKS_FILE} and `grader mark` adjust the total, and both count.")
    overriding = logged if typed.override is None else typed
    return replace(
        logged,
        manual=logged.manual if typed.manual is None else typed.manual,
        rubric=logged.rubric if typed.manual in (None, logged.manual) else (),
        comment=typed.comment or logged.comment,
        override=overriding.override,
        reason=overriding.reason,
        adjustments=(*logged.adjustments, *typed.adjustments),
        days_late=logged.days_late if typed.days_late is None else typed.days_late,
        outdated=logged.outdated or (typed.outdated and SHEET_VERSION not in logged.dismissed),
        faults=(*logged.faults, *typed.faults),
        flags=tuple(flags),
    )


def moves_to_new_ids(log: MarksLog, new_ids: Mapping[str, str]) -> Sequence[MarkEdit]:
    """Edits that take each student's marks along. A conflict stays, and is reported, under the
    former id, as do marks of someone who already has some under the new one."""
    edits = []
    for former, id in new_ids.items():
        if not log.conflicts_of(former) and not any(log.values_of(id)):
            for key, value, _ in log.values_of(former):
                edits += [log.edit(key, None), log.edit(key._replace(student=id), value)]
    return edits
