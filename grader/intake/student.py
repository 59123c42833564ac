"""Who handed something in, and the id under which their results are kept."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from grader.basics.storage import digest
from grader.basics.text import printable
from grader.languages.file_names import folded

MAX_ID_BYTES = 200


@dataclass(frozen=True)
class Person:
    """All that a download or a roster says about someone. What it does not say is empty."""

    name: str = ""
    email: str = ""
    sid: str = ""
    login: str = ""
    canvas_id: str = ""
    moodle_id: str = ""


@dataclass(frozen=True)
class Student:
    # Safe as a folder's name, and unique even where letter case is ignored.
    id: str
    person: Person = Person()
    # Where the work is in the download. The members of a group share it.
    upload: str | None = None
    partners: tuple[str, ...] = ()
    # Without a zone, it is in the course's.
    submitted_at: datetime | None = None
    # Canvas tells only whether it was late.
    marked_late: bool | None = None
    # For staff only.
    notes: tuple[str, ...] = ()
    # The late days in hand before this assignment. In a course, those of the whole term.
    late_days: int | None = None
    extension_days: int = 0
    extended_to: str = ""
    # A sentence about something that may be an extension. It holds a total that has a penalty.
    extension_doubt: str = ""
    # The names in the download of all that makes up the upload. An LMS takes feedback by them.
    entries: tuple[str, ...] = ()
    # Sentences about whose work this is. Each holds the total until staff settle it.
    doubts: tuple[str, ...] = ()
    # The ids of other uploads that may be the same student's.
    rivals: tuple[str, ...] = ()
    excused: bool = False
    # In a course, the id that this person has in every assignment.
    term_id: str = ""

    @property
    def name(self) -> str:
        return self.person.name or self.id


def assign_ids(wanted: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """An id for each name: the name itself wherever that is safe and free."""
    names = list(wanted)
    used = set(map(folded, taken))
    ids = [""] * len(names)
    # Names that need no change choose first, so that no altered name can displace one.
    for index in sorted(range(len(names)), key=lambda i: (_safe(names[i]) != names[i], names[i])):
        name = names[index]
        chosen = safe = _safe(name)
        while folded(chosen) in used:
            chosen = f"{safe}-{digest(name, chosen)[:6]}"
        used.add(folded(chosen))
        ids[index] = chosen
    return ids


def _safe(name: str) -> str:
    plain = "".join(c if printable(c) == c and c not in "/\t\n" else "_" for c in name)
    short = plain.encode()[:MAX_ID_BYTES].decode(errors="ignore").strip()
    return re.sub(r"^\.|^$", "_", short)
