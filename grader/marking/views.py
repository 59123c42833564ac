"""What the page is sent: one student's screen, the class list and the history."""

from collections import Counter
from dataclasses import asdict

from grader.basics.text import count_of
from grader.gradebook.grade import Grade
from grader.gradebook.marks import MARKS_FILE
from grader.gradebook.marks_log import CLASS, Key
from grader.gradebook.names import plain
from grader.marking.anonymity import NameMask, alias_of, handle_of
from grader.marking.code_view import CodeView, Json
from grader.marking.concerns import concern_views
from grader.marking.drafts import seen_name
from grader.marking.navigation import class_order, label_of
from grader.marking.requests import Viewer
from grader.marking.session import MarkingSession
from grader.marking.undo import newest_first, undone_ids
from grader.records.outcome import Verdict
from grader.records.report import Report

MAX_HISTORY_SHOWN = 300


def student_view(session: MarkingSession, id: str, viewer: Viewer) -> Json:
    grade, log, hide = session.grades[id], session.marks.log, viewer.hide_names
    student, report = grade.student, session.batch.report(id)
    rivals = [session.grades[r].student for r in student.rivals if r in session.grades]
    mask = NameMask([student, *rivals] if hide else [])
    code = CodeView(session, id, report, mask)
    twin_items = session.earlier.items_of_twin(id, code.files)
    waiting = session.is_waiting(id)
    notes = [*student.notes, *report.notes]
    if student.upload and not code.files:
        notes.append(f"In the download, the upload is {student.upload}.")
    return {
        "handle": handle_of(id),
        "name": alias_of(id) if hide else student.name,
        "id": "" if hide or student.name == id else id,
        "position": class_order(session, hide).index(id) + 1,
        "basis": grade.entry.submission_digest,
        "seen": {
            seen_name(key): [revision.change.id for revision in log.current(key)]
            for key in (*log.keys_of(id), *log.keys_of(CLASS))
        },
        "also_here": session.others_at(viewer.tab).get(id, ""),
        "waiting": waiting,
        "grade": _grade_view(session, grade),
        "concerns": concern_views(session, id, mask, hide),
        "remarks": [mask(note) for note in dict.fromkeys(notes)],
        "autograder": _autograder_view(report, grade, mask),
        "files": code.file_views(),
        "notes": code.notes,
        "rubric": _rubric_view(session, grade, code),
        "twin_items": twin_items if waiting else None,
        "earlier": [
            {"text": remark.text, "item": remark.item, "uses": uses}
            for remark, uses in session.earlier.remarks
        ],
        "groups": [
            {"key": key, "title": mask(group.title), "size": len(group.members), "case": group.case}
            for key, group in session.groups.items()
            if id in group.members
        ],
        "class": _class_view(session, hide),
    }


def _grade_view(session: MarkingSession, grade: Grade) -> Json:
    typed = session.marks.typed_mark(grade.entry)
    days = session.marks.log.value(Key(grade.student.id, "days_late"))
    shown = "score max_score manual max_manual comment override override_reason days_late"
    return {
        **{name: getattr(grade, name) for name in shown.split()},
        "status": grade.status.value,
        "autograded": grade.entry.score,
        "days_typed": days and days.points,
        "late_penalty": grade.late_penalty,
        "lateness": grade.lateness.summary,
        "total": grade.total,
        "max_total": grade.max_total,
        "excused": grade.student.excused,
        "rulings": list(map(asdict, grade.rulings)),
        "adjustments": [asdict(a) | {"typed": a.id == MARKS_FILE} for a in grade.adjustments],
        # The marks that a cell of marks.csv gives, and those that this page gave.
        "typed": [
            name
            for name in ("manual", "comment", "override", "days_late")
            if getattr(typed, name) not in (None, "")
        ],
        "logged": [key.field for key, _, _ in session.marks.log.values_of(grade.student.id)],
    }


def _autograder_view(report: Report, grade: Grade, mask: NameMask) -> Json:
    costs = {case.name: case for case in grade.entry.open_cases}
    tags: dict[str, list[Json]] = {}
    for case in report.cases:
        if open_case := costs.get(case.outcome.name):
            summary = mask(case.outcome.summary)
            tags.setdefault(case.tag, []).append(asdict(open_case) | {"summary": summary})
    advice = {item.tag: mask(item.text) for item in reversed(report.advice)}
    return {
        "built": report.built,
        "passed": sum(case.outcome.verdict is Verdict.PASSED for case in report.cases),
        "cases": len(report.cases),
        "penalty": report.penalty
        and {
            "reason": report.penalty.reason,
            "points": report.score_before_penalty - report.score,
        },
        "provisional": report.provisional,
        "tags": [
            {"tag": tag, "advice": advice.get(tag, ""), "cases": cases}
            for tag, cases in tags.items()
        ],
    }


def _rubric_view(session: MarkingSession, grade: Grade, code: CodeView) -> Json:
    rubric, student = session.marks.rubric, grade.student.id
    uses = Counter(item.id for each in session.grades.values() for item in each.rubric)
    applied = {item.id: item.marker for item in grade.rubric}
    hints = session.earlier.items_by_function(student, code.files)
    manual = session.marks.log.value(Key(student, "manual"))
    return {
        "start": rubric.spec.start,
        "limits": rubric.limits,
        "by_number": manual is not None and manual.points is not None,
        "items": [
            {
                "id": item.id,
                # A removed item keeps its number, so that no key changes its meaning.
                "number": number,
                "section": item.section,
                "text": item.text,
                "points": item.points,
                "uses": uses[item.id],
                "applied": item.id in applied,
                "marker": applied.get(item.id, ""),
                "evidence": code.evidence[item.evidence or ""],
                "charged": code.charged[item.evidence or ""] > 0,
                "twin": hints.get(item.id, ""),
            }
            for number, item in enumerate(rubric.items.values(), 1)
            if not item.removed
        ],
    }


def _class_view(session: MarkingSession, hide_names: bool) -> Json:
    warnings = list(session.warnings)
    if warnings and hide_names:
        warnings = [f"Show names to read {count_of(len(warnings), 'warning')} about the gradebook."]
    return {
        "title": session.results.title,
        "size": len(session.grades),
        "waiting": sum(map(session.is_waiting, session.grades)),
        "queue": sum(map(bool, session.concerns.values())),
        "warnings": warnings,
        "revision": session.revision,
    }


def class_list(session: MarkingSession, viewer: Viewer) -> list[Json]:
    def row(grade: Grade) -> Json:
        student = grade.student
        label = label_of(student, viewer.hide_names)
        known = () if viewer.hide_names else vars(student.person).values()
        return {
            "handle": handle_of(student.id),
            "name": label,
            "search": plain(" ".join((label, *known))),
            "total": grade.total,
            "waiting": session.is_waiting(student.id),
            "concerns": list(dict.fromkeys(i.concern.value for i in session.concerns[student.id])),
        }

    return [row(session.grades[id]) for id in class_order(session, viewer.hide_names)]


def history(session: MarkingSession, viewer: Viewer) -> list[Json]:
    """The newest changes of the class, and all of this student's."""
    log, here = session.marks.log, session.student_of(viewer.student)
    undone = undone_ids(log)
    rows = []
    for place, change in enumerate(newest_first(log)):
        students = {edit.key.student for edit in change.edits} & session.grades.keys()
        if place < MAX_HISTORY_SHOWN or here in students:
            names = [label_of(session.grades[id].student, viewer.hide_names) for id in students]
            rows.append(
                {
                    "id": change.id,
                    "at": change.at,
                    "marker": change.marker,
                    "summary": change.summary,
                    "student": names[0] if len(names) == 1 else "",
                    "undone": change.id in undone,
                }
            )
    return rows
