"""What each action of the page does to the marks. Each returns its line for the history."""

from collections.abc import Callable
from dataclasses import replace

from grader.basics.storage import digest
from grader.basics.text import count_of, format_points, printable
from grader.gradebook.lateness import MAX_DAYS
from grader.gradebook.marks import MARKS_FILE, parse_mark
from grader.gradebook.marks_log import Key, Value
from grader.gradebook.marks_logged import FIELD_WORDS, LAPSING, SHEET_VERSION
from grader.gradebook.marks_rubric import RubricItem
from grader.marking.drafts import MarkDraft
from grader.marking.requests import Action
from grader.marking.session import Refusal
from grader.marking.shapes import SourceFile

MAX_CODE_KEPT = 400


def _apply(draft: MarkDraft, action: Action) -> str:
    item = _item_named(draft, action.name)
    _add_items(draft, {item.id})
    return f"Applied “{item.text}”"


def _add_items(draft: MarkDraft, items: set[str]) -> None:
    _require_free(draft, "manual")
    before = draft.get("manual") or Value()
    if before.points is not None and not draft.in_view:
        raise Refusal("The manual points were typed as a number.")
    # One item for a whole group does not mean that anyone has read this student's work.
    draft.set_manual({*before.items, *items}, None, marked=before.flag or draft.in_view)


def _unapply(draft: MarkDraft, action: Action) -> str:
    before = draft.get("manual") or Value()
    if action.name not in before.items:
        raise Refusal("That item is not applied.")
    items = set(before.items) - {action.name}
    # With its last item gone, the work is unmarked again, and not perfect.
    draft.set_manual(items, None, marked=before.flag and bool(items))
    item = draft.rubric.items.get(action.name)
    return f"Took off “{item.text if item else action.name}”"


def _done(draft: MarkDraft, action: Action) -> str:
    _require_free(draft, "manual")
    before = draft.get("manual") or Value()
    draft.set_manual(set(before.items), before.points, marked=True)
    return "Marked as it stands"


def _manual(draft: MarkDraft, action: Action) -> str:
    _require_free(draft, "manual")
    most = draft.rubric.manual_points
    points = _number("manual", action.points, most, 0, most)
    draft.set_manual(set(), points, marked=True)
    return f"Set the manual points to {format_points(points)}"


def _comment(draft: MarkDraft, action: Action) -> str:
    _require_free(draft, "comment")
    draft.set("comment", "", Value(printable(action.text)) if action.text else None)
    return "Wrote the overall comment" if action.text else "Removed the overall comment"


def _line(draft: MarkDraft, action: Action) -> str:
    files = draft.session.files_of(draft.student)
    if action.file >= len(files) or not 1 <= action.line <= len(files[action.file].lines):
        raise Refusal("The submission has no such line.")
    text = _text(action, "Write the comment first.")
    name = action.name or draft.request.id
    _set_line(draft, name, files[action.file], action.line, text, action.item)
    return f"Commented on line {action.line}"


def _set_line(
    draft: MarkDraft, name: str, file: SourceFile, line: int, text: str, item: str
) -> None:
    if item:
        _add_items(draft, {_item_named(draft, item).id})
    draft.set("line", name, _placed(Value(text, items=(item,) if item else ()), file, line))


def _placed(comment: Value, file: SourceFile, line: int) -> Value:
    function, token = file.place_of(line)
    return replace(
        comment,
        file=file.name,
        line=line,
        code=printable(file.lines[line - 1][:MAX_CODE_KEPT]),
        shapes=(function, file.line_shape(line)),
        token=token,
    )


def _accept(draft: MarkDraft, action: Action) -> str:
    """Everything that identical functions got."""
    session, files = draft.session, draft.session.files_of(draft.student)
    in_force = {item.id for item in draft.rubric.applied(draft.rubric.items)}
    made = {(c.file, c.line, c.text) for c in session.grades[draft.student].line_comments}
    for file in files:
        for offer in session.earlier.offers(file):
            text, item = offer.remark
            if offer.twin and (file.name, offer.line, text) not in made:
                made.add((file.name, offer.line, text))
                name = digest(draft.request.id, file.name, str(offer.line), text)[:16]
                _set_line(draft, name, file, offer.line, text, item if item in in_force else "")
    items = session.earlier.items_of_twin(draft.student, files)
    if items is not None and session.is_waiting(draft.student):
        _add_items(draft, in_force.intersection(items))
    if not draft.edits:
        raise Refusal("No identical function has marks to offer.")
    return "Took the marks of identical code"


def _override(draft: MarkDraft, action: Action) -> str:
    _require_free(draft, "override")
    entry = draft.entry
    most = entry.max_score + entry.extra_credit
    points = _number("override", action.points, entry.max_score, 0, most)
    draft.set("override", "", Value(_text(action), points))
    return f"Overrode the autograded score with {format_points(points)}"


def _adjust(draft: MarkDraft, action: Action) -> str:
    most = draft.entry.max_score + draft.entry.extra_credit + draft.rubric.manual_points
    points = _number("adjust", action.points, 0, -most, most)
    draft.set("adjust", draft.request.id, Value(_text(action), points))
    return f"Adjusted the total by {points:+g}"


def _ruling(draft: MarkDraft, action: Action) -> str:
    if action.name not in (case.name for case in draft.entry.open_cases):
        raise Refusal("That case has cost nothing.")
    if draft.session.grades[draft.student].override is not None:
        raise Refusal("The score is overridden, so no case counts. Remove the override first.")
    if action.flag and draft.entry.forfeited:
        raise Refusal(
            "Warnings take the whole score, whatever the cases give. Override it instead."
        )
    draft.set("ruling", action.name, Value(_text(action), flag=action.flag))
    return f"Waived “{action.name}”" if action.flag else f"Ruled “{action.name}” as failed"


def _days_late(draft: MarkDraft, action: Action) -> str:
    _require_free(draft, "days_late")
    days = _number("days_late", action.points, 0, 0, MAX_DAYS)
    draft.set("days_late", "", Value(points=days))
    return f"Entered {count_of(int(days), 'day')} late"


def _upload(draft: MarkDraft, action: Action) -> str:
    """`name` is the handle of the upload that counts. Without one, `flag` is said of all."""
    chosen = draft.session.student_of(action.name) if action.name else None
    entries = draft.session.marks.entries
    for id in filter(entries.__contains__, (draft.student, *draft.entry.student.rivals)):
        counts = action.flag if chosen is None else id == chosen
        draft.put(Key(id, "upload"), Value(flag=counts, basis=entries[id].submission_digest))
    if chosen is not None:
        return "Chose the upload that counts"
    return "Confirmed whose upload it is" if action.flag else "Set the upload aside"


def _dismiss(draft: MarkDraft, action: Action) -> str:
    draft.set("dismiss", action.name, Value(flag=True))
    return "Dismissed a notice"


def _keep(draft: MarkDraft, action: Action) -> str:
    """Vouch for the marks of an earlier submission. Comments follow their lines."""
    files = {file.name: file for file in draft.session.files_of(draft.student)}
    for key, value, _ in draft.log.values_of(draft.student):
        if key.field not in LAPSING and value.basis != draft.basis:
            if key.field == "line":
                file = files.get(value.file)
                line = file.line_like(value.code, value.line) if file else 0
                value = _placed(value, file, line) if file and line else replace(value, line=0)
            draft.put(key, replace(value, basis=draft.basis))
    if draft.session.marks.typed_mark(draft.entry).outdated:
        draft.set("dismiss", SHEET_VERSION, Value(flag=True))
    return "Kept the marks for the changed submission"


def _clear(draft: MarkDraft, action: Action) -> str:
    for key, value, _ in draft.log.values_of(draft.student):
        if value.basis != draft.basis:
            draft.put(key, None)
    return "Removed the marks of the earlier submission"


def _remove(draft: MarkDraft, action: Action) -> str:
    if action.field == "item" or draft.get(action.field, action.name) is None:
        raise Refusal("There is nothing to remove.")
    draft.set(action.field, action.name, None)
    return f"Removed {FIELD_WORDS[action.field]}"


def _resolve(draft: MarkDraft, action: Action) -> str:
    key = draft.key(action.field, action.name)
    shown = draft.revisions_shown(key)
    values = [revision.value for revision in shown if revision.value is not None]
    if action.choice is None and action.field == "manual" and values:
        items = tuple(sorted({item for value in values for item in value.items}))
        marked = any(value.flag for value in values)
        draft.put(key, replace(values[-1], items=items, points=None, flag=marked))
    elif action.choice is not None and 0 <= action.choice < len(shown):
        draft.put(key, shown[action.choice].value)
    else:
        raise Refusal("That conflict is gone.")
    return f"Settled the conflict on {FIELD_WORDS[action.field]}"


def _item(draft: MarkDraft, action: Action) -> str:
    """Without `name` it adds an item, and `flag` applies it. With one, `flag` removes it."""
    most = draft.rubric.manual_points
    points = _number("points", action.points, 0, -most, most) if most else 0
    text = _text(action, "Say what the item is for.")
    others = [i.points for i in draft.rubric.applied(draft.rubric.items) if i.id != action.name]
    if draft.rubric.spec.start == "full" and points > 0 and min(others, default=0) >= 0:
        raise Refusal("Students start with full points, so write a deduction with a minus sign.")
    value = Value(text, points, section=printable(action.section))
    if action.name:
        before = _item_named(draft, action.name)
        draft.set("item", action.name, replace(value, flag=action.flag, basis=before.basis))
        if action.flag:
            return f"Removed the rubric item “{before.text}”"
        words = "" if text == before.text else f"“{text}” "
        return f"Changed the item “{before.text}” ({before.points:+g}) to {words}({points:+g})"
    draft.set("item", draft.request.id, value)
    if action.flag:
        _add_items(draft, {draft.request.id})
    return f"Added the rubric item “{text}”"


def _item_named(draft: MarkDraft, id: str) -> RubricItem:
    if not (found := draft.rubric.applied([id])):
        raise Refusal("The rubric no longer has that item.")
    return found[0]


def _require_free(draft: MarkDraft, column: str) -> None:
    if getattr(draft.session.marks.typed_mark(draft.entry), column) not in (None, ""):
        raise Refusal(f"The {column} cell in {MARKS_FILE} is filled, and wins. Empty it first.")


def _number(field: str, text: str, out_of: float, least: float, most: float) -> float:
    try:
        number = parse_mark(field, text, out_of, least, most)
    except ValueError as error:
        raise Refusal(str(error)[0].upper() + str(error)[1:]) from None
    if number is None:
        raise Refusal("Enter a number.")
    return number


def _text(action: Action, if_empty: str = "Give a reason. The student reads it.") -> str:
    if not action.text:
        raise Refusal(if_empty)
    return printable(action.text)


ACTIONS: dict[str, Callable[[MarkDraft, Action], str]] = {
    "apply": _apply,
    "unapply": _unapply,
    "done": _done,
    "manual": _manual,
    "comment": _comment,
    "line": _line,
    "accept": _accept,
    "override": _override,
    "adjust": _adjust,
    "ruling": _ruling,
    "days_late": _days_late,
    "upload": _upload,
    "dismiss": _dismiss,
    "keep": _keep,
    "clear": _clear,
    "remove": _remove,
    "resolve": _resolve,
    "item": _item,
}
GROUP_ACTIONS = ("apply", "unapply", "adjust", "ruling", "comment", "manual", "days_late")
