"""From a request to a change of the log, and the preview of one that reaches other students."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grader.basics.storage import digest
from grader.basics.text import count_of, printable
from grader.gradebook.grade import Grade
from grader.gradebook.marks_log import CLASS, Change, MarkEdit, new_change
from grader.marking.actions import ACTIONS, GROUP_ACTIONS
from grader.marking.drafts import MarkDraft
from grader.marking.navigation import label_of
from grader.marking.requests import ChangeRequest
from grader.marking.session import MarkingSession, Refusal
from grader.marking.undo import change_to_undo, undo_edits, undo_summary


@dataclass(frozen=True)
class ProposedChange:
    change: Change
    # The student to show afterwards.
    student: str
    # Whether the marker must first see whose total moves.
    needs_preview: bool = False
    # Why members of a group are left out, with how many.
    left_out: Sequence[tuple[str, int]] = ()


def propose(session: MarkingSession, request: ChangeRequest) -> ProposedChange:
    student, action = session.student_of(request.student), request.action
    if action.type == "undo":
        return _undo(session, request, student)
    if request.group:
        return _for_group(session, request, student)
    draft = MarkDraft(session, request, student)
    summary = ACTIONS[action.type](draft, action)
    shared = any(key.student == CLASS and key.name != request.id for key in draft.edits)
    return ProposedChange(_change(request, summary, list(draft.edits.values())), student, shared)


def _undo(session: MarkingSession, request: ChangeRequest, student: str) -> ProposedChange:
    log, action = session.marks.log, request.action
    undone = change_to_undo(log, request.marker, action.name, redo=action.flag)
    edits = list(undo_edits(session.marks, undone))
    students = {edit.key.student for edit in edits}
    change = _change(request, undo_summary(log, undone), edits, undone.id)
    if len(students) == 1 and CLASS not in students:
        return ProposedChange(change, students.pop())
    return ProposedChange(change, student, needs_preview=True)


def _for_group(session: MarkingSession, request: ChangeRequest, student: str) -> ProposedChange:
    group, action = session.groups.get(request.group), request.action
    if group is None or action.type not in GROUP_ACTIONS:
        raise Refusal("That cannot be done for this group.")
    edits: list[MarkEdit] = []
    left_out: Counter[str] = Counter()
    summary = ""
    for member in group.members:
        draft = MarkDraft(session, request, member)
        try:
            if action.type == "comment" and draft.get("comment"):
                raise Refusal("There is an overall comment already.")
            summary = ACTIONS[action.type](draft, action)
            edits += draft.edits.values()
        except Refusal as refusal:
            left_out[str(refusal)] += 1
    if left_out.total() == len(group.members):
        raise Refusal(" ".join(left_out))
    summary += f", for {count_of(len(group.members) - left_out.total(), 'student')}"
    return ProposedChange(_change(request, summary, edits), student, True, list(left_out.items()))


def _change(
    request: ChangeRequest, summary: str, edits: list[MarkEdit], undoes: str = ""
) -> Change:
    return new_change(printable(request.marker), summary, edits, id=request.id, undoes=undoes)


def preview_of(
    session: MarkingSession, proposal: ProposedChange, hide_names: bool
) -> dict[str, Any]:
    """Its `digest` must come back with the request, which fails to match if anything has moved."""

    def standing(grade: Grade) -> tuple[object, ...]:
        marks = grade.rulings, grade.adjustments, grade.comment, grade.days_late
        return grade.total, grade.manual, grade.score, grade.rubric, marks

    rows = [
        {
            "name": label_of(after.student, hide_names),
            "before": before.total,
            "after": after.total,
        }
        for after in session.grades_after(proposal.change)
        if standing(before := session.grades[after.student.id]) != standing(after)
    ]
    rows.sort(key=lambda row: row["before"] == row["after"])
    preview = {"summary": proposal.change.summary, "rows": rows, "left_out": proposal.left_out}
    return preview | {"digest": digest(json.dumps(preview))}
