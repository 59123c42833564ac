"""The order of the class, and which student a key leads to."""

from grader.intake.student import Student
from grader.marking.anonymity import alias_of, handle_of
from grader.marking.requests import Navigation
from grader.marking.session import MarkingSession, Refusal


def label_of(student: Student, hide_names: bool) -> str:
    """With the id, so that two students of one name can be told apart."""
    if hide_names:
        return alias_of(student.id)
    return student.name if student.name == student.id else f"{student.name} ({student.id})"


def class_order(session: MarkingSession, hide_names: bool) -> list[str]:
    """Shuffled while names are hidden, as the alphabet would give them away."""
    return sorted(session.grades, key=handle_of) if hide_names else list(session.grades)


def destination(session: MarkingSession, move: Navigation) -> tuple[str, str]:
    """The student to show, and a remark if that is not what was asked for."""
    order = class_order(session, move.hide_names)
    if not order:
        raise Refusal("This batch has no students.")
    taken = session.others_at(move.tab)
    try:
        here = session.student_of(move.student)
    except Refusal:
        waiting = (id for id in order if session.is_waiting(id) and id not in taken)
        return next(waiting, order[0]), ""
    place = order.index(here)
    if move.to == "here":
        return here, ""
    if move.to in ("next", "previous"):
        return order[(place + (1 if move.to == "next" else -1)) % len(order)], ""
    wanted = session.is_waiting if move.to == "unmarked" else session.concerns.get
    others = list(filter(wanted, order[place + 1 :] + order[:place]))
    if free := [id for id in others if id not in taken]:
        return free[0], ""
    if others:
        return here, "The rest are open in front of other markers."
    if wanted(here):
        return here, "This is the last one."
    if move.to == "queue":
        return here, "Nobody needs a human."
    held = any(session.concerns.values())
    return here, "Everyone is marked." + (" Press q for those who need a human." if held else "")
