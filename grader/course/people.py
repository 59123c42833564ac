"""Who is who across a term's downloads, and the roster that each assignment gets from that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.spec import Course, Coursework
from grader.errors import UsageError
from grader.gradebook.enrolment import id_style
from grader.gradebook.matching import endings_of, label_of, match_students
from grader.gradebook.people import Listed
from grader.gradebook.rivals import alike_uploads
from grader.gradebook.roster import Member, Roster, read_roster
from grader.gradebook.table import Row
from grader.intake.student import Person, Student, assign_ids


def term_rosters(course: Course, uploads: Mapping[str, Sequence[Student]]) -> dict[str, Roster]:
    """By the name of each assignment. A person has the same `term_id` in all of them."""
    roster = _term_roster(course.roster) if course.roster else Roster((), ())
    people = _People(roster.members, closed=course.roster is not None)
    tables = {
        work.spec.name: _own_table(work.extensions) for work in course.works if work.extensions
    }
    # The download that says most about its students goes first, as it links the others.
    for work in sorted(course.works, key=lambda work: -_detail(uploads[work.spec.name])):
        people.learn(uploads[work.spec.name], tables.get(work.spec.name), work)
    people.settle(course.spec.late.days, course.works[0])
    rosters = {}
    for work in course.works:
        table = tables.get(work.spec.name)
        members, strangers = people.with_table(table)
        for row in strangers:
            # Moodle's own rows can be of people who have left the course.
            if (row.may_have_extension or row.excused) and not row.listed.participant:
                raise UsageError(
                    f"{work.extensions}, line {row.listed.row.line}: this row is not surely of one "
                    "student of the course, so what it grants would be lost. Name them as the "
                    "roster does, or remove the row."
                )
        rosters[work.spec.name] = Roster(
            tuple(members), (*roster.notes, *(table.notes if table else ()))
        )
    return rosters


class _People:
    """The class, with every name and id that its downloads have shown for each person."""

    def __init__(self, members: Sequence[Member], *, closed: bool) -> None:
        self._members = list(members)
        # With a roster, nobody joins the class by handing something in.
        self._closed = closed
        self._upload_ids: dict[str, list[tuple[str, Person]]] = {}

    def learn(self, students: Sequence[Student], table: Roster | None, work: Coursework) -> None:
        if table is not None:
            # A row that staff typed is no evidence of a new person: it may hold a slip.
            rows = [row for row in table.members if row.listed.participant or row.listed.group]
            self._take(list(map(_as_student, rows)), self._members, work)
        self._take(students, self.with_table(table)[0], work)

    def settle(self, days: int | None, first: Coursework) -> None:
        """Gives each person their id and their late days."""
        # In the style of the first download, so that later ones change nobody's.
        name_of = id_style(self._upload_ids.get(first.spec.name, []))
        wanted = [each.term_id or name_of(each.listed.person) for each in self._members]
        uses = Counter(wanted)
        for place, each in enumerate(self._members):
            nameless = replace(each.listed.person, name="")
            if uses[wanted[place]] > 1 and nameless != Person():
                wanted[place] = name_of(nameless)
        ids = assign_ids(wanted)
        for place, member in enumerate(self._members):
            own = days if member.late_days is None else member.late_days
            total = (own or 0) + member.extra_days if member.extra_days else own
            self._members[place] = replace(member, term_id=ids[place], late_days=total)

    def with_table(self, table: Roster | None) -> tuple[list[Member], list[Member]]:
        """The class with one assignment's table laid over it, and the rows that are nobody's."""
        members, rows = list(self._members), table.members if table else ()
        matches = match_students(list(map(_as_student, rows)), [m.listed for m in members])
        for place, index in matches.student_of.items():
            members[place] = _overlaid(members[place], rows[index])
        placed = set(matches.student_of.values())
        return members, [row for index, row in enumerate(rows) if index not in placed]

    def _take(self, students: Sequence[Student], members: list[Member], work: Coursework) -> None:
        matches = match_students(students, [member.listed for member in members])
        for place, index in matches.student_of.items():
            if index not in matches.teams:
                student, member = students[index], self._members[place]
                self._members[place] = replace(member, listed=_with_names(member.listed, student))
                pairs = self._upload_ids.setdefault(work.spec.name, [])
                pairs.append((student.id, member.listed.person))
        if self._closed:
            return
        known = {*matches.student_of.values(), *matches.undecided}.union(*matches.rivals.values())
        # Of two uploads that may be one student's, the other will be found as its rival.
        known.update(
            extra
            for extra, other in alike_uploads(students)
            if _rank(students[extra]) > _rank(students[other])
        )
        endings = endings_of(students)
        for index, student in enumerate(students):
            if index not in known:
                self._members.append(_newcomer(student, endings[student.id], work))


def _term_roster(path: Path) -> Roster:
    roster = read_roster(path, of_term=True)
    for member in roster.members:
        if member.extended_to or member.submitted_at:
            raise UsageError(
                f"{path}, line {member.listed.row.line}: a date belongs to one assignment. "
                'Put it in the table that the assignment\'s "extensions" names.'
            )
    # Moodle numbers the participants of each assignment anew.
    members = (
        replace(m, listed=replace(m.listed, person=replace(m.listed.person, moodle_id="")))
        for m in roster.members
    )
    return Roster(tuple(members), roster.notes)


def _own_table(path: Path) -> Roster:
    table = read_roster(path, may_be_empty=True)
    for member in table.members:
        if member.late_days is not None:
            raise UsageError(
                f"{path}, line {member.listed.row.line}: a course works out the late days that are "
                'left. Give more under "extra_days" in the roster, or head this "extension".'
            )
    return table


def _detail(students: Sequence[Student]) -> int:
    persons = [student.person for student in students]
    weights = {"email": 8, "sid": 4, "name": 4, "login": 2, "canvas_id": 1}
    return sum(n for field, n in weights.items() if any(getattr(each, field) for each in persons))


def _rank(student: Student) -> tuple[bool, str]:
    return student.person == Person(), student.id


def _as_student(row: Member) -> Student:
    """A row of an assignment's table, in the form in which uploads are matched."""
    person = replace(row.listed.person, moodle_id="")
    given = [value for value in vars(person).values() if value]
    if len(given) == 1 and not person.canvas_id:
        # Under `student` or `id`, staff type whichever name they know.
        return Student(given[0])
    return Student(given[0] if given else row.listed.participant, person)


def _merged(person: Person, other: Person) -> Person:
    return replace(other, **{field: value for field, value in vars(person).items() if value})


def _with_names(listed: Listed, student: Student) -> Listed:
    person = _merged(listed.person, replace(student.person, moodle_id=""))
    found = student.person
    aliases = (student.id, found.email, found.login)
    return replace(
        listed,
        person=person,
        aliases=tuple(dict.fromkeys(filter(None, (*listed.aliases, *aliases)))),
        other_names=tuple(dict.fromkeys(filter(None, (*listed.other_names, found.name)))),
    )


def _newcomer(student: Student, endings: Sequence[str], work: Coursework) -> Member:
    person, name = replace(student.person, moodle_id=""), student.id
    if student.person.moodle_id:
        name = person.name
    elif student.person == Person():
        # The `hw3-` of a clone is the assignment's, and no part of the student's name.
        prefix = name.removesuffix(endings[-1]).casefold() if endings else ""
        titles = (work.spec.name.casefold(), work.assignment.spec.name.casefold())
        if prefix.startswith(titles) or any(map(str.isdigit, prefix)):
            name = endings[-1] if endings else name
        person = Person(login=name)
    words = [ending for ending in endings if not ending.isdigit()]
    aliases = (student.id, *words) if student.person == Person() else (student.id,)
    listed = Listed(Row(0, ()), person, aliases=aliases, other_names=(label_of(student),))
    return Member(listed, term_id=name)


def _overlaid(member: Member, row: Member) -> Member:
    listed, own = member.listed, row.listed
    # A Moodle folder is checked against the name and the number in its own worksheet.
    person = _merged(Person(own.person.name, moodle_id=own.person.moodle_id), listed.person)
    return replace(
        member,
        listed=replace(
            listed,
            person=person if own.participant else listed.person,
            group=own.group or listed.group,
            participant=own.participant,
            aliases=(*listed.aliases, *filter(None, (own.person.login, *own.aliases))),
        ),
        extension_days=max(member.extension_days, row.extension_days),
        extended_to=row.extended_to,
        submitted_at=row.submitted_at,
        extension_doubt=f"{member.extension_doubt} {row.extension_doubt}".strip(),
        excused=member.excused or row.excused,
    )
