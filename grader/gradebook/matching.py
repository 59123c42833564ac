"""Pairing the students of a download with the people of a table. A tie is never decided."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations

from grader.gradebook.names import id_key, name_keys, name_words, squashed, without_copy_mark
from grader.gradebook.people import Listed
from grader.intake.student import Person, Student
from grader.records.submission import listed

__all__ = [
    "Matches",
    "endings_of",
    "id_key",
    "label_of",
    "match_students",
    "may_be_a_teams",
    "own_handles",
]

MAX_PREFIX_WORDS = 8


@dataclass(frozen=True)
class Matches:
    # The index of a student for the index of a person. The members of a team share one.
    student_of: dict[int, int]
    doubts: tuple[str, ...]
    # For a person who has a student, the further students that may be them too.
    rivals: dict[int, list[int]]
    # The students that are a team's work.
    teams: frozenset[int]
    # The students that the doubts are about.
    undecided: frozenset[int]


def match_students(students: Sequence[Student], people: Sequence[Listed]) -> Matches:
    pairing = _Pairing(students, people)
    teams = pairing.claimed_teams()
    pairing.pair(index for index in range(len(students)) if index not in teams)
    for index, places in teams.items():
        # A group whose members hand in for themselves is a lab section, not a team.
        if not pairing.student_of.keys() & set(places):
            pairing.student_of |= dict.fromkeys(places, index)
    as_teams = teams.keys() & set(pairing.student_of.values())
    pairing.pair(teams)
    for index in teams.keys() - set(pairing.student_of.values()):
        # Nobody is called that, so it is the team's, and a member has other work beside it.
        if not pairing.student_of.keys() >= set(teams[index]) or len(teams[index]) == 1:
            as_teams.add(index)
            for place in teams[index]:
                if pairing.student_of.setdefault(place, index) != index:
                    pairing.rivals.setdefault(place, []).append(index)
    pairing.find_rivals()
    placed = set(pairing.student_of.values()).union(*pairing.rivals.values())
    doubts = {index: doubt for index, doubt in pairing.doubts.items() if index not in placed}
    return Matches(
        pairing.student_of,
        tuple(dict.fromkeys(doubts.values())),
        pairing.rivals,
        frozenset(as_teams),
        frozenset(doubts),
    )


def may_be_a_teams(student: Student, person: Person) -> bool:
    """Canvas files a team's work under the team's name and the id of one member."""
    label, _, number = student.id.rpartition("_")
    is_canvas = bool(number) and number == student.person.canvas_id
    return is_canvas and squashed(label) not in name_keys(person.name)


class _Pairing:
    def __init__(self, students: Sequence[Student], people: Sequence[Listed]):
        self.students, self.people = students, people
        self.student_of: dict[int, int] = {}
        self.doubts: dict[int, str] = {}
        self.rivals: dict[int, list[int]] = {}
        self.endings = endings_of(students)
        self.ways = (*_WAYS, *map(self._by_ending, range(MAX_PREFIX_WORDS)))

    def pair(self, indexes: Iterable[int]) -> None:
        waiting = set(indexes)
        for way in self.ways:
            waiting -= set(self.student_of.values()).union(*self.rivals.values())
            if waiting:
                self._pair_by(way, sorted(waiting))

    def find_rivals(self) -> None:
        """An upload that is left over may be the second of someone who has one."""
        placed = set(self.student_of.values()).union(*self.rivals.values())
        waiting = [i for i, s in enumerate(self.students) if i not in placed and s.upload]
        for way in self.ways:
            if not waiting:
                return
            holders = self._holders(way)
            for index in list(waiting):
                student = self.students[index]
                original = replace(student, id=without_copy_mark(student.id))
                endings = map(without_copy_mark, self.endings[student.id])
                self.endings.setdefault(original.id, list(endings))
                fitting = {p for s in (student, original) for p in self._fitting(way, holders, s)}
                if taken := sorted(fitting & self.student_of.keys()):
                    waiting.remove(index)
                    # One that fits a namesake as well is still nobody's.
                    if len(fitting) == 1:
                        self.rivals.setdefault(taken[0], []).append(index)

    def claimed_teams(self) -> dict[int, list[int]]:
        """Canvas, Moodle and Classroom name a team's work after the team."""
        members: dict[str, list[int]] = {}
        for place, each in enumerate(self.people):
            if team := squashed(each.group):
                members.setdefault(team, []).append(place)
        claims: dict[str, list[int]] = {}
        for index, student in enumerate(self.students if members else ()):
            # `hw3-team-1` may be of the team "team 1". `student-1` is not of the lab group "1".
            endings = [ending for ending in self.endings[student.id] if not ending.isdigit()]
            names = [
                name for name in map(squashed, (label_of(student), *endings)) if name in members
            ]
            if names:
                claims.setdefault(names[0], []).append(index)
        return {indexes[0]: members[team] for team, indexes in claims.items() if len(indexes) == 1}

    def _by_ending(self, words: int) -> "_Way":
        return lambda student: map(id_key, self.endings[student.id][words : words + 1]), _handles

    def _holders(self, way: "_Way") -> dict[str, set[int]]:
        holders: dict[str, set[int]] = {}
        for place, each in enumerate(self.people):
            for key in filter(None, way[1](each)):
                holders.setdefault(key, set()).add(place)
        return holders

    def _fitting(self, way: "_Way", holders: dict[str, set[int]], student: Student) -> list[int]:
        """The people whom this student could be, with those who already have an upload."""
        places = {place for key in way[0](student) for place in holders.get(key, ())}
        return sorted(
            place
            for place in places
            if not _is_someone_else(student.person, self.people[place])
            and not (
                place in self.student_of
                and _differ(student.person, self.students[self.student_of[place]].person)
            )
        )

    def _pair_by(self, way: "_Way", indexes: list[int]) -> None:
        holders = self._holders(way)
        suitors: dict[int, list[int]] = {}
        for index in indexes:
            student = self.students[index]
            fitting = self._fitting(way, holders, student)
            if len(fitting) == 1 and fitting[0] in self.student_of:
                self.rivals.setdefault(fitting[0], []).append(index)
            elif len(fitting) == 1:
                suitors.setdefault(fitting[0], []).append(index)
            elif fitting:
                lines = listed(str(self.people[place].row.line) for place in fitting)
                self.doubts.setdefault(index, f"{student.id} fits each of the lines {lines}.")
        for place, rivals in suitors.items():
            persons = [self.students[index].person for index in rivals]
            if not any(_differ(*pair) for pair in combinations(persons, 2)):
                self.student_of[place] = rivals[0]
                if rivals[1:]:
                    self.rivals[place] = rivals[1:]
            else:
                names = listed(self.students[index].id for index in rivals)
                doubt = f"{names} each fit line {self.people[place].row.line}."
                self.doubts |= dict.fromkeys(rivals, doubt)


def _is_someone_else(person: Person, listed: Listed) -> bool:
    other = listed.person
    if person.moodle_id and person.moodle_id == other.moodle_id:
        # The number may be a team's, or another person's in another assignment's worksheet.
        return not _is_named_alike(person.name, listed)
    return _differ(person, other)


def _differ(one: Person, other: Person) -> bool:
    """Whether ids prove that two people of one name are not the same."""
    for mine, theirs in ((one.canvas_id, other.canvas_id), (one.moodle_id, other.moodle_id)):
        if mine and theirs:
            return id_key(mine) != id_key(theirs)
    known = [
        id_key(mine) == id_key(theirs)
        for mine, theirs in ((one.sid, other.sid), (one.email, other.email))
        if mine and theirs
    ]
    return bool(known) and not any(known)


def _is_named_alike(name: str, listed: Listed) -> bool:
    mine, theirs = name_words(name), name_words(listed.person.name)
    blind = {"", "participant", squashed(listed.participant).rstrip("0123456789")}
    if "".join(mine).removesuffix(listed.person.moodle_id) in blind:
        return True
    if "".join(theirs).removesuffix(listed.person.moodle_id) in blind:
        return not listed.group
    # A site can add a username or leave out a middle name, and a zip can garble a letter.
    similar = SequenceMatcher(None, "".join(mine), "".join(theirs)).ratio() >= 0.85
    return (
        similar
        or len(set(mine) & set(theirs)) >= 2
        or "".join(mine) in name_keys(listed.person.name)
    )


def label_of(student: Student) -> str:
    """The best that a download has for a name."""
    suffix = f"_{student.person.canvas_id}" if student.person.canvas_id else ""
    return student.person.name or student.id.removesuffix(suffix)


def endings_of(students: Sequence[Student]) -> dict[str, list[str]]:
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


def own_handles(student: Student) -> list[str]:
    person = student.person
    if person == Person():
        return [id_key(student.id)]
    own = (person.login, person.sid, person.email, person.email.partition("@")[0])
    return [id_key(text) for text in own]


def _all_name_keys(each: Listed) -> set[str]:
    return {key for name in (each.person.name, *each.other_names) for key in name_keys(name)}


def _names_with_numbers(name: str, numbers: Iterable[str]) -> list[str]:
    return [f"{key} {id_key(number)}" for key in name_keys(name) for number in numbers if number]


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
    (own_handles, _handles),
    (
        lambda student: _names_with_numbers(label_of(student), [student.person.canvas_id]),
        lambda each: _names_with_numbers(each.person.name, [each.person.sid, *each.aliases]),
    ),
    (lambda student: name_keys(label_of(student)), _all_name_keys),
)
