"""What needs a human for one student, each with the ways in which the page can settle it."""

from collections.abc import Iterator

from grader.basics.text import count_of, format_points, printable
from grader.batch.attention import Concern, Item
from grader.gradebook.grade import OUTDATED, Grade
from grader.gradebook.marks_log import CLASS, Key, MarkRevision
from grader.gradebook.marks_logged import FIELD_WORDS
from grader.gradebook.marks_records import notice_key
from grader.gradebook.marks_rubric import Rubric
from grader.marking.anonymity import NameMask, handle_of
from grader.marking.code_view import Json
from grader.marking.navigation import label_of
from grader.marking.session import MarkingSession


def concern_views(
    session: MarkingSession, student: str, mask: NameMask, hide_names: bool
) -> list[Json]:
    """An option has an `action` to send, a `form` to open or a student to `visit`."""
    grade, marks = session.grades[student], session.marks
    conflicts = {**marks.log.conflicts_of(student), **marks.log.conflicts_of(CLASS)}
    views = [
        _view(
            "Conflict",
            f"Markers disagree on {FIELD_WORDS[key.field]}.",
            *_sides(key, each, marks.rubric),
        )
        for key, each in conflicts.items()
        if key.field != "dismiss"
    ]
    for item in session.concerns[student]:
        if not item.reason.startswith("Conflict: "):
            text = (
                "The submission changed after it was marked."
                if item.reason == OUTDATED
                else item.reason
            )
            views.append(
                _view(item.concern.value, mask(text), *_options(session, grade, item, hide_names))
            )
    if grade.set_aside:
        views.append(_view("Set aside", grade.set_aside, *_uploads(session, grade, hide_names)))
    return views


def _view(kind: str, text: str, *options: Json) -> Json:
    return {"kind": kind, "text": text, "options": options}


def _option(label: str, type: str, **action: object) -> Json:
    return {"label": label, "action": {"type": type, **action}}


def _options(session: MarkingSession, grade: Grade, item: Item, hide_names: bool) -> Iterator[Json]:
    reason, entry = item.reason, grade.entry
    if reason == OUTDATED:
        yield _option("Keep the marks", "keep")
        if not session.marks.typed_mark(entry).outdated:
            yield _option("Remove them, and mark afresh", "clear")
    elif reason in map(printable, grade.student.doubts):
        yield from _uploads(session, grade, hide_names)
    elif reason == printable(grade.lateness.flag):
        yield {"label": "Enter days late", "form": "days_late"}
    elif item.concern not in (Concern.FLAG, Concern.UNMATCHED):
        if entry.open_cases and not entry.forfeited:
            yield {"label": "Rule on a case", "form": "ruling"}
        yield {"label": "Override the score", "form": "override"}
    if reason in (each.notice for each in session.marks.unanswered(entry)):
        yield _option("Discard what was typed", "dismiss", name=notice_key(reason))
    elif reason not in grade.holds and item.concern not in (Concern.ERROR, Concern.REVIEW):
        yield _option("Leave it as it is", "dismiss", name=notice_key(reason))
    manual = session.marks.log.value(Key(entry.student.id, "manual"))
    for id in manual.items if manual else ():
        if id not in session.marks.rubric.items and f'"{id}"' in reason:
            yield _option("Take it off", "unapply", name=id)


def _uploads(session: MarkingSession, grade: Grade, hide_names: bool) -> Iterator[Json]:
    rivals = [session.grades[id] for id in grade.student.rivals if id in session.grades]
    if not rivals:
        yield _option("This upload is theirs", "upload", flag=True)
        yield _option("Set it aside", "upload", flag=False)
        return
    for each in (grade, *rivals):
        name = "this upload" if each is grade else label_of(each.student, hide_names)
        score = each.entry.score
        result = "no score" if score is None else f"{format_points(score)} points"
        yield _option(f"Grade {name} ({result})", "upload", name=handle_of(each.student.id))
    yield _option("They are different people's", "upload", flag=True)
    for each in rivals:
        label = f"Look at {label_of(each.student, hide_names)}"
        yield {"label": label, "visit": handle_of(each.student.id)}


def _sides(key: Key, revisions: list[MarkRevision], rubric: Rubric) -> Iterator[Json]:
    for place, revision in enumerate(revisions):
        label = f"{revision.change.marker}: {_described(key, revision, rubric)}"
        yield _option(label, "resolve", field=key.field, name=key.name, choice=place)
    if key.field == "manual" and all(r.value and r.value.items for r in revisions):
        yield _option("Keep the items of both", "resolve", field=key.field)


def _described(key: Key, revision: MarkRevision, rubric: Rubric) -> str:
    value = revision.value
    if value is None or (key.field == "item" and value.flag):
        return "removed"
    points = "" if value.points is None else format_points(value.points)
    if key.field == "manual" and value.points is None:
        items = rubric.applied(value.items)
        texts = " ".join(item.text for item in items) or "No item."
        return f"{format_points(rubric.points_for(items))} points. {texts}"
    if key.field == "days_late":
        return count_of(int(value.points or 0), "day")
    if key.field == "upload":
        return "it counts" if value.flag else "set aside"
    if key.field == "ruling":
        return f"“{key.name}” {'waived' if value.flag else 'failed'}. {value.text}"
    return ". ".join(filter(None, (points and f"{points} points", value.text)))
