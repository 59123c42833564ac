"""Uploads that may be one student's. Neither has a total until staff choose."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations

from grader.gradebook.matching import label_of, own_handles
from grader.gradebook.names import name_keys, name_words, without_copy_mark
from grader.intake.student import Person, Student
from grader.records.submission import listed

MIN_LOGIN_LETTERS = 4


def alike_uploads(students: Sequence[Student]) -> list[tuple[int, int]]:
    """Pairs that their names alone suggest, the likelier extra one first."""
    by_words: dict[str, list[int]] = {}
    for index, student in enumerate(students):
        if student.person == Person():
            by_words.setdefault(_words(student.upload or student.id, student.id), []).append(index)
    from_lms = {i: _lms_names(s) for i, s in enumerate(students) if s.person != Person()}
    # A name that changed between two downloads leaves one id under two names.
    by_id: dict[tuple[str, str], list[int]] = {}
    for index in from_lms:
        for field in ("canvas_id", "moodle_id"):
            if number := getattr(students[index].person, field):
                by_id.setdefault((field, number), []).append(index)
    pairs = [pair for own in by_id.values() for pair in permutations(own, 2)]
    for index in (index for own in by_words.values() for index in own):
        name = students[index].id
        original = without_copy_mark(name)
        others = {*by_words[_words(students[index].upload or name, name)]}
        others.update(by_words.get(_words(original, original), ()))
        others.update(i for i, known in from_lms.items() if _could_name(original, known))
        pairs += [(index, other) for other in sorted(others - {index})]
    return pairs


def with_rivals(students: Sequence[Student], groups: Iterable[Sequence[str]]) -> list[Student]:
    """Each of `groups` holds the ids of uploads that may be one student's."""
    present = {student.id for student in students}
    rivals: dict[str, set[str]] = {}
    for group in groups:
        joined = present.intersection(group)
        joined = joined.union(*(rivals.get(each, ()) for each in joined))
        rivals |= dict.fromkeys(joined, joined)
    return [_doubted(s, sorted(rivals.get(s.id, set()) - {s.id})) for s in students]


def _doubted(student: Student, rivals: Sequence[str]) -> Student:
    if not rivals:
        return student
    doubt = (
        f"{listed(rivals)} may be the same student's. Choose one in `grader mark`, or take one "
        "out of the download. If they are different people, list each in the roster."
    )
    return replace(student, rivals=tuple(rivals), doubts=(*student.doubts, doubt))


def _words(upload: str, name: str) -> str:
    # Ids that differ only in letter case were given a suffix, and the upload's name was not.
    stem = upload if name.casefold().startswith(f"{upload.casefold()}-") else name
    return " ".join(name_words(stem)) or stem


def _lms_names(student: Student) -> set[str]:
    spellings = (label_of(student), student.id, student.person.canvas_id, *own_handles(student))
    return name_keys(label_of(student)) | {"".join(name_words(each)) for each in spellings}


def _could_name(name: str, known: set[str]) -> bool:
    """Whether staff could have meant that student by this name, or by a login such as `sone2`."""
    login = re.fullmatch(r"([a-z])([a-z]+)\d*", name.lower())
    if login and len(login[2]) + 1 >= MIN_LOGIN_LETTERS:
        family_name_first = login[2] + login[1]
        if any(each.startswith(family_name_first) for each in known):
            return True
    return not known.isdisjoint(name_keys(name))
