"""`grader audit --accept`: writing leads into the assignment, all of them or none."""

from collections.abc import Sequence
from pathlib import Path

from grader.assignment.model import Assignment
from grader.audit.audited_class import origin_of
from grader.audit.edits import CannotEdit, EditedAssignment
from grader.audit.record import Lead, read_audit
from grader.basics.resources import BUILT_IN_ASSIGNMENTS
from grader.basics.storage import write_atomically
from grader.basics.text import count_of, did_you_mean, format_points
from grader.errors import UsageError


def accept(root: Path, ids: Sequence[str]) -> tuple[list[str], list[Path]]:
    """What became of each lead, and the files that were written."""
    assignment = origin_of(root).assignment
    leads = {lead.id: lead for lead in read_audit(root).leads}
    for each in ids:
        if each not in leads:
            hint = did_you_mean(each, leads) or ". audit.html lists them"
            raise UsageError(f'The last audit has no lead "{each}"{hint}.')
    if is_built_in(assignment):
        raise UsageError(
            f"{assignment.spec.name} is built in, and cannot be edited. Make a copy with "
            f"`grader new DIR --like {assignment.spec.name}`, grade with that, and audit again."
        )
    edited, said = EditedAssignment(assignment), []
    # New cases first, as a retired case has no points to give.
    for lead in sorted(map(leads.__getitem__, dict.fromkeys(ids)), key=lambda each: each.kind):
        try:
            after = _applied(edited, lead)
        except CannotEdit as error:
            raise UsageError(f"Nothing was written, as {lead.id} does not fit: {error}.") from None
        said.append(
            f"{lead.id}: {'already accepted' if after is edited else what_accepting_does(lead)}."
        )
        edited = after
    # The files that the YAML names come first, so that it loads wherever this is cut short.
    written = sorted(edited.unsaved, key=lambda path: (path.exists(), path))
    for path in written:
        mode = path.stat().st_mode & 0o777 if path.exists() else 0o666
        write_atomically(path, edited.unsaved[path], mode)
    return said, written


def is_built_in(assignment: Assignment) -> bool:
    return assignment.folder.parent == BUILT_IN_ASSIGNMENTS.resolve()


def what_accepting_does(lead: Lead) -> str:
    if new := lead.new_case:
        points = format_points(new.keys["points"])
        return f'adds the case "{new.keys["name"]}", with {points} points from "{new.points_from}"'
    if (retirement := lead.retirement) is None:
        return ""
    inputs = retirement.inputs
    cases = [name for name, ids in retirement.cases.items() if inputs.keys() >= set(ids)]
    counts = [
        count_of(len(each), noun) for each, noun in ((inputs, "input"), (cases, "case")) if each
    ]
    return f"retires {' and '.join(counts)}"


def _applied(edited: EditedAssignment, lead: Lead) -> EditedAssignment:
    if lead.retirement is not None:
        return edited.with_retired(lead.retirement)
    if lead.new_case is None:
        raise CannotEdit("it has no edit. audit.html says what to do by hand")
    if any(case.name == lead.new_case.keys["name"] for case in edited.assignment.spec.cases):
        return edited
    caught = count_of(len(lead.students), "submission")
    return edited.with_case(
        lead.new_case, f"From `grader audit`: it caught {caught} with full marks."
    )
