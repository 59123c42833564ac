"""audit.html: the leads, on a page that needs neither a server nor a network."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import quote

from grader import __version__
from grader.assignment.model import Assignment
from grader.audit.accepting import is_built_in, what_accepting_does
from grader.audit.record import Audit, ScoreMove
from grader.author_tools.scaffold.yaml_out import block
from grader.basics.storage import write_atomically
from grader.basics.text import format_points, printable
from grader.batch.graded import GradedBatch
from grader.render.jinja import template


def write_page(batch: GradedBatch, assignment: Assignment, audit: Audit) -> None:
    page = template("audit/page.html").render(
        audit=audit,
        title=batch.title,
        names={student.id: student.name for student in batch.students},
        staff_link=lambda student: f"staff/{quote(student)}.html",
        folder_name=shlex.quote(batch.folder.root.resolve().name),
        is_built_in=is_built_in(assignment),
        what_accepting_does=what_accepting_does,
        grouped_moves=grouped_moves,
        as_yaml=block,
        version=__version__,
    )
    write_atomically(batch.folder.audit_page, printable(page))


def grouped_moves(moves: Sequence[ScoreMove]) -> list[tuple[str, list[ScoreMove]]]:
    """By how far they move, the greatest loss first."""
    groups: dict[tuple[float, str], list[ScoreMove]] = defaultdict(list)
    for move in moves:
        if move.before is None or move.after is None:
            groups[0, "waits for review" if move.after is None else "no longer waits"].append(move)
        else:
            change = round(move.after - move.before, 2)
            groups[change, f"{'−' if change < 0 else '+'}{format_points(abs(change))}"].append(move)
    return [(label, groups[change, label]) for change, label in sorted(groups)]
