"""Pairing the students of a download with the people of a table. A tie is never decided."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from grader.gradebook.people import Listed
from grader.intake.student import Person, Student
from grader.records.submission import listed

MAX_PREFIX_WORDS = 8


@dataclass(frozen=True)
class Matches:
    # The index of a student for the index of a person. The members of a team share one.
    student_of: dict[int, int]
    doubts: tuple[str, ...]


def id_key(text: str) -> str:
    """An id as it is after a spreadsheet has been at it."""
    text = unicodedata.normalize("NFKC", text).casefold().strip().lstrip("'")
    number = re.fullmatch(r"0*(\d+?)(?:[.,]0+)?", text)
    return number[1] if number else text


def match_students(students: Sequence[Student], people: Sequence[Listed]) -> Matches:
    pairing = _Pairing(students, people)
    teams = pairing.claimed_teams()
    pairing.pair(index for index in range(len(students)) if index not in teams)
    for index, places in teams.items():
        # A group whose members hand in for themselves is a lab section, not a team.
        if not pairing.student_of.keys() & set(places):
            pairing.student_of |= dict.fromkeys(places, index)
    pairing.pair(teams)
    paired = set(pairing.student_of.values())
    doubts = (doubt for index, doubt in pairing.doubts.items() if index not in paired)
    return Matches(pairing.student_of, tuple(dict.fromkeys(doubts)))


def may_be_a_teams(student: Student, person: Person) -> bool:
    """Canvas files a team's work under the team's name and the id of one member."""
    label, _, number = student.id.rpartition("_")
    is_canvas = bool(number) and number == student.person.canvas_id
    return is_canvas and _squashed(label) not in _name_keys(person.name)


class _Pairing:
    def __init__(self, students: Sequence[Student], people: Sequence[Listed]):
        self.students, self.people = students, people
        self.student_of: dict[int, int] = {}
        self.doubts: dict[int, str] = {}
        self.endings = _endings(students)

    def pair(self, indexes: Iterable[int]) -> None:
        waiting = set(indexes)
        for way in (*_WAYS, *map(self._by_ending, range(MAX_PREFIX_WORDS))):
            waiting -= set(self.student_of.values())
            if waiting:
                self._pair_by(way, sorted(waiting))

    def claimed_teams(self) -> dict[int, list[int]]:
        """Canvas, Moodle and Classroom name a team's work after the team."""
        members: dict[str, list[int]] = {}
        for place, each in enumerate(self.people):
            if team := _squashed(each.group):
                members.setdefault(team, []).append(place)
        claims: dict[str, list[int]] = {}
        for index, student in enumerate(self.students if members else ()):
            # `hw3-team-1` may be of the team "team 1". `student-1` is not of the lab group "1".
            endings = [ending for ending in self.endings[student.id] if not ending.isdigit()]
            names = [
                name for name in map(_squashed, (_label(student), *endings)) if name in members
            ]
            if names:
                claims.setdefault(names[0], []).append(index)
        return {indexes[0]: members[team] for team, indexes in claims.items() if len(indexes) == 1}

    def _by_ending(self, words: int) -> "_Way":
        return lambda student: map(id_key, self.endings[student.id][words : words + 1]), _handles

    def _pair_by(self, way: "_Way", indexes: list[int]) -> None:
        keys_of_student, keys_of_listed = way
        holders: dict[str, set[int]] = {}
        for place, each in enumerate(self.people):
            if place not in self.student_of:
                for key in filter(None, keys_of_listed(each)):
                    holders.setdefault(key, set()).add(place)
        suitors: dict[int, list[int]] = {}
        for index in indexes:
            student = self.students[index]
            places = {place for key in keys_of_student(student) for place in holders.get(key, ())}
            fitting = sorted(
                p for p in places if not _differ(student.person, self.people[p].person)
            )
            if len(fitting) == 1:
                suitors.setdefault(fitting[0], []).append(index)
            elif fitting:
                lines = listed(str(self.people[place].row.line) for place in fitting)
                self.doubts.setdefault(index, f"{student.id} fits each of the lines {lines}.")
        for place, rivals in suitors.items():
            if len(rivals) == 1:
                self.student_of[place] = rivals[0]
            else:
                names = listed(self.students[index].id for index in rivals)
                doubt = f"{names} each fit line {self.people[place].row.line}."
                self.doubts |= dict.fromkeys(rivals, doubt)


def _differ(one: Person, other: Person) -> bool:
    """Whether ids prove that two people of one name are not the same."""
    if one.canvas_id and other.canvas_id:
        return id_key(one.canvas_id) != id_key(other.canvas_id)
    if one.moodle_id and other.moodle_id:
        # Another assignment's worksheet reuses these numbers for other people.
        return one.moodle_id != other.moodle_id or not _may_be_named_alike(one, other)
    known = [
        id_key(mine) == id_key(theirs)
        for mine, theirs in ((one.sid, other.sid), (one.email, other.email))
        if mine and theirs
    ]
    return bool(known) and not any(known)


def _may_be_named_alike(one: Person, other: Person) -> bool:
    mine, theirs = (set(_words(person.name)) for person in (one, other))
    anonymous = len(mine) < 2 or not theirs or one.moodle_id in mine | theirs
    return anonymous or bool(mine & theirs)


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))


def _squashed(name: str) -> str:
    return "".join(_words(name))


def _name_keys(name: str) -> set[str]:
    """A name with any of its words first: `Student One`, `One, Student`, `onestudent`."""
    words = _words(name)[:8]
    return {"".join(words[turn:] + words[:turn]) for turn in range(len(words))}


def _label(student: Student) -> str:
    """The best that a download has for a name."""
    suffix = f"_{student.person.canvas_id}" if student.person.canvas_id else ""
    return student.person.name or student.id.removesuffix(suffix)


def _endings(students: Sequence[Student]) -> dict[str, list[str]]:
    """Each id without a prefix that most of the class has, as clones named `hw3-LOGIN` do."""
    cuts = {
        student.id: [dash.end() for dash in re.finditer(r"[-_]", student.id)]
        for student in students
        if student.person == Person()
    }
    shared = Counter(name[:cut] for name, places in cuts.items() for cut in places)
    return {
        student.id: [
            student.id[cut:]
            for cut in cuts.get(student.id, ())
            if 2 * shared[student.id[:cut]] > len(cuts)
        ]
        for student in students
    }


def _handles(each: Listed) -> list[str]:
    person = each.person
    own = (person.login, person.sid, person.email, person.email.partition("@")[0], person.name)
    return [id_key(text) for text in (*own, *each.aliases)]


def _own_handles(student: Student) -> list[str]:
    person = student.person
    if person == Person():
        return [id_key(student.id)]
    own = (person.login, person.sid, person.email, person.email.partition("@")[0])
    return [id_key(text) for text in own]


def _names_with_numbers(name: str, numbers: Iterable[str]) -> list[str]:
    return [f"{key} {id_key(number)}" for key in _name_keys(name) for number in numbers if number]


_Way = tuple[Callable[[Student], Iterable[str]], Callable[[Listed], Iterable[str]]]


def _same(field: str) -> _Way:
    return (
        lambda student: [id_key(getattr(student.person, field))],
        lambda each: [id_key(getattr(each.person, field))],
    )


# The surest first. Whoever is paired by one way takes no part in the later ones.
_WAYS: tuple[_Way, ...] = (
    *map(_same, ("canvas_id", "moodle_id", "email", "sid", "login")),
    (
        lambda student: [student.id] if student.person == Person() else [],
        lambda each: [each.person.login, each.person.sid, each.person.name, *each.aliases],
    ),
    (_own_handles, _handles),
    (
        lambda student: _names_with_numbers(_label(student), [student.person.canvas_id]),
        lambda each: _names_with_numbers(each.person.name, [each.person.sid, *each.aliases]),
    ),
    (lambda student: _name_keys(_label(student)), lambda each: _name_keys(each.person.name)),
)
