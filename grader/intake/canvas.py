"""Canvas's download, in which each file is named NAME[_LATE]_USER_ATTACHMENT_FILE."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.intake.attempt import Attempt, Layout
from grader.intake.student import Person, Student
from grader.intake.tree import Folder, Node

_REST = r"_(?:(?:question_\d+_)?(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_USER = r"(?P<late>_LATE|_late)?_(?P<user>\d+)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_|late_)?(?P<name>anon_[A-Za-z0-9]+)(?P<user>)" + _REST)
_PLAIN = re.compile(r"(?P<name>[^\s.]*?)" + _USER + _REST)
# Canvas takes the underscores from a number inside a name, and not from one at its end.
_NUMBERED = re.compile(r"(?P<name>[^\s.]*?_\d+)" + _USER + _REST)
_TEAM = re.compile(r"(?:group|team|pair|gruppe|groupe|grupo|groep|equipo)$")


@dataclass(frozen=True)
class CanvasFile:
    # Its name in the download.
    entry: str
    # The start of that name: the student's or the group's, and their id.
    owner: str
    # Empty under anonymous grading.
    user_id: str
    # Empty for text or a link that was typed into Canvas.
    attachment_id: str
    # What the student called it.
    name: str
    late: bool


def read_canvas(nodes: list[Node]) -> Layout:
    readings = {node.name: found for node in nodes if (found := _readings(node.name))}
    # Canvas makes no folders, and a plain folder's name can look like one of its files'.
    if all(isinstance(node, Folder) for node in nodes if node.name in readings):
        return Layout("Canvas", [], nodes)
    sure = [found[0] for found in readings.values() if len(found) == 1]
    open_to_both = [found[0] for found in readings.values() if len(found) == 2]
    attempts: dict[str, Attempt] = {}
    for node in nodes:
        if node.name not in readings:
            continue
        found = readings[node.name]
        numbered = len(found) == 2 and _name_has_the_number(found[0], found[1], sure, open_to_both)
        file = found[numbered]
        owners = {file.owner: Person(canvas_id=file.user_id)}
        attempt = attempts.setdefault(file.owner, Attempt(owners, node.name, marked_late=False))
        attempt.marked_late = attempt.marked_late or file.late
        attempt.nodes.append(replace(node, name=file.name))
        attempt.entries.append(node.name)
        if len(found) == 2 and not attempt.notes:
            attempt.notes.append(f"In {node.name}, the Canvas user id was read as {file.user_id}.")
    return Layout("Canvas", list(attempts.values()), [n for n in nodes if n.name not in readings])


def canvas_files(student: Student) -> list[CanvasFile]:
    """The files that Canvas holds of a student's upload. There are none for another layout."""
    files = []
    for entry in student.entries or [student.upload or ""]:
        found = _readings(entry)
        # A team's members have ids of their own, so the note is what tells which reading was taken.
        taken = [
            file
            for file in found
            if student.id == file.owner
            or student.person.canvas_id == file.user_id != ""
            or any(note.endswith(f" read as {file.user_id}.") for note in student.notes)
        ]
        if student.entries or taken:
            files += (taken or found)[:1]
    return [file for file in files if file.attachment_id]


def _readings(entry: str) -> list[CanvasFile]:
    """`a_1_2_3_b.c` is the file `3_b.c` of user 1, or the file `b.c` of the group `a_1`."""
    anonymous = _ANONYMOUS.fullmatch(entry)
    matches = [anonymous] if anonymous else [_PLAIN.fullmatch(entry), _NUMBERED.fullmatch(entry)]
    files = [
        CanvasFile(
            entry=entry,
            owner=f"{match['name']}_{match['user']}" if match["user"] else match["name"],
            user_id=match["user"],
            attachment_id=match["attachment"] or "",
            name=match["file"] or match["typed"],
            late=bool(match["late"]),
        )
        for match in matches
        if match
    ]
    if len(files) == 2 and files[1].owner != f"{files[0].owner}_{files[0].attachment_id}":
        return files[:1]
    return files[:1] if files and files[0].late else files


def _name_has_the_number(
    plain: CanvasFile,
    numbered: CanvasFile,
    sure: Sequence[CanvasFile],
    open_to_both: Sequence[CanvasFile],
) -> bool:
    """Decides between the two readings of a name by the rest of the download."""
    if any(file.owner == plain.owner for file in sure):
        return False
    # Each file has an attachment id of its own, and each owner one user id.
    second_numbers = [file.attachment_id for file in open_to_both if file.owner == plain.owner]
    if len(second_numbers) > 1:
        return len(set(second_numbers)) == 1
    name = plain.owner.rpartition("_")[0]
    if not numbered.attachment_id or _TEAM.search(name):
        return True
    # Attachment ids count up, so those of one assignment are of one size.
    if known := [math.log1p(int(file.attachment_id)) for file in sure if file.attachment_id]:
        plain_gap, numbered_gap = (
            min(abs(math.log1p(int(file.attachment_id)) - size) for size in known)
            for file in (plain, numbered)
        )
        return numbered_gap < plain_gap
    namesakes = {file.owner for file in open_to_both if file.owner.rpartition("_")[0] == name}
    return len(namesakes) > 1 and len(plain.user_id) < len(numbered.user_id)
