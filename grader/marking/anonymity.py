"""Hiding names from a marker: on the page, and in the comments and strings of the code."""

import re
from collections.abc import Iterable

from grader.basics.storage import digest
from grader.intake.student import Student
from grader.marking.shapes import SourceFile
from grader.records.outcome import TextFile

HIDDEN = "▒▒▒"
MIN_NAME_LETTERS = 2


def handle_of(student_id: str) -> str:
    """What stands for a student in addresses, so that those hold no name."""
    return digest("handle", student_id)[:12]


def alias_of(student_id: str) -> str:
    return f"Submission {handle_of(student_id)[:5]}"


class NameMask:
    """Replaces all that names these students. With none, it changes nothing."""

    def __init__(self, students: Iterable[Student]) -> None:
        words = set()
        for student in students:
            words |= {student.id, student.upload or "", *student.partners}
            words |= {*vars(student.person).values(), *re.split(r"[\s,]+", student.person.name)}
        long_first = sorted((w for w in words if len(w) >= MIN_NAME_LETTERS), key=len, reverse=True)
        either = "|".join(map(re.escape, long_first)) or "(?!)"
        self._names = re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._names.sub(HIDDEN, text)

    def source(self, file: SourceFile) -> TextFile:
        """Identifiers stay, since a student may be called Max or Long."""
        text, parts, position = file.source.text, [], 0
        if not file.tokens:
            return TextFile(file.name, self(text))
        for token in file.tokens:
            if token.kind in ("comment", "string", "raw_string"):
                parts += [text[position : token.offset], self(token.text)]
                position = token.offset + len(token.text)
        return TextFile(file.name, "".join((*parts, text[position:])))
