"""The students of a batch: each upload joined to its row of the roster, and those with none."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from grader.basics.text import printable
from grader.gradebook.matching import match_students
from grader.gradebook.names import id_key
from grader.gradebook.rivals import alike_uploads, with_rivals
from grader.gradebook.roster import Member, Roster
from grader.intake.student import Person, Student, assign_ids

_UNCLAIMED_EXTENSION = (
    "This upload matches no row of the roster, where someone with no upload has an extension. "
    "Correct the roster."
)


@dataclass(frozen=True)
class Enrolled:
    students: tuple[Student, ...]
    missing: tuple[Student, ...] = ()
    unmatched: tuple[Student, ...] = ()
    notes: tuple[str, ...] = ()


def enrol(students: Sequence[Student], roster: Roster | None) -> Enrolled:
    alike = [(students[one].id, students[other].id) for one, other in alike_uploads(students)]
    if roster is None:
        return Enrolled(tuple(with_rivals(students, alike)))
    members = roster.members
    matches = match_students(students, [member.listed for member in members])
    places_of: dict[int, list[int]] = {}
    for place, first in sorted(matches.student_of.items()):
        for index in (first, *matches.rivals.get(place, ())):
            places_of.setdefault(index, []).append(place)
    alone = [(students[i], members[own[0]]) for i, own in places_of.items() if len(own) == 1]
    absent = [place for place in range(len(members)) if place not in matches.student_of]

    # Those whom the download does not name get an id in the style of those whom it does.
    unnamed = [(i, place) for i, own in places_of.items() if len(own) > 1 for place in own]
    unnamed += [(-1, place) for place in absent]
    name_of = id_style([(student.id, member.listed.person) for student, member in alone])
    wanted = (members[p].term_id or name_of(members[p].listed.person) for _, p in unnamed)
    ids = dict(zip(unnamed, assign_ids(wanted, (each.id for each in students)), strict=True))

    enrolled = []
    ids_at: dict[int, list[str]] = {}
    for index, own in places_of.items():
        for place in own:
            work = students[index]
            if len(own) > 1:
                partners = tuple(ids[index, other] for other in own if other != place)
                work = replace(work, id=ids[index, place], person=Person(), partners=partners)
            elif index in matches.teams and work.person.moodle_id:
                # The name and the number are the team's.
                work = replace(work, person=Person())
            enrolled.append(_filled(work, members[place]))
            ids_at.setdefault(place, []).append(work.id)
    missing = [_filled(Student(ids[-1, place]), members[place]) for place in absent]
    unmatched = [student for index, student in enumerate(students) if index not in places_of]
    if any(members[place].may_have_extension for place in absent):
        unmatched = [replace(each, extension_doubt=_UNCLAIMED_EXTENSION) for each in unmatched]

    # Two uploads with a row each are two people, however alike their names.
    strangers = {student.id for student in unmatched}
    groups = [*ids_at.values(), *(pair for pair in alike if strangers.intersection(pair))]
    everyone = sorted([*enrolled, *unmatched, *missing], key=lambda s: (s.id.casefold(), s.id))
    notes = [*(f"In the roster, {doubt}" for doubt in matches.doubts), *roster.notes]
    return Enrolled(
        tuple(with_rivals(everyone, groups)),
        tuple(missing),
        tuple(unmatched),
        tuple(map(printable, notes)),
    )


def id_style(pairs: Sequence[tuple[str, Person]]) -> Callable[[Person], str]:
    """Names a person by the field that most of these ids were made from."""
    fields = ["login", "email", "sid", "name", "canvas_id", "moodle_id"]
    uses = Counter(
        field
        for given, person in pairs
        for field in fields
        if id_key(getattr(person, field)) == id_key(given)
    )
    fields.sort(key=lambda field: -uses[field])
    return lambda person: next(filter(None, (str(getattr(person, field)) for field in fields)))


def _filled(student: Student, member: Member) -> Student:
    known = {field: value for field, value in vars(student.person).items() if value}
    return replace(
        student,
        person=replace(member.listed.person, **known),
        submitted_at=student.submitted_at or (member.submitted_at if student.upload else None),
        late_days=member.late_days,
        extension_days=member.extension_days,
        extended_to=member.extended_to,
        extension_doubt=member.extension_doubt,
        excused=member.excused,
        term_id=member.term_id,
    )
