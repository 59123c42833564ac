"""The features of a program: small hashed facts about it, which a disguise mostly leaves alone."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from grader.languages.normal_form import (
    CALL,
    COMMUTATIVE,
    FUNCTION,
    MEMBER,
    Expression,
    Name,
    NormalForm,
    Statement,
)
from grader.similarity.liveness import live_statements

Features = NDArray[np.int64]
# A line that is repeated many times is one habit, not many coincidences.
MAX_REPEATS = 3
# Of one statement. `a[i]++` holds `a[i]` twice, so nesting it would double the work each time.
MAX_SUBEXPRESSIONS = 2000
_OWN_NAME, _IN_PARENT, _NESTING, _SEQUENCE, _FLOW, _ROLE = range(1, 7)


@dataclass(slots=True)
class StatementShape:
    """A statement with the student's own names taken out."""

    statement: Statement
    code: int
    # The first is the statement under its parent.
    features: list[int]
    # Assignments whose value was put into this statement, in place of their variable.
    inlined: list[Statement]


@dataclass(frozen=True)
class Fingerprint:
    structure: Features
    spelling: Features
    # One for each statement.
    statements: Features


def fingerprint_of(form: NormalForm, *, keep_dead: bool = False) -> Fingerprint:
    shapes = shapes_of(form.statements if keep_dead else live_statements(form.statements))
    return Fingerprint(
        structure=_numbered([feature for shape in shapes for feature in shape.features]),
        spelling=np.unique(codes_of(form.spellings)),
        statements=np.array([shape.features[0] for shape in shapes], np.int64),
    )


def codes_of(words: Iterable[str]) -> Features:
    return np.array([_code(word) for word in words], np.int64)


def shapes_of(statements: Sequence[Statement]) -> list[StatementShape]:
    """Each statement with its features.

    They are its subexpressions, its place under its parent and grandparent, the two statements
    before it, the last use of each of its variables, and all the uses of a variable together.
    """
    hasher = _Hasher(statements)
    shapes: dict[Statement | None, StatementShape] = {}
    uses_of: dict[str, list[int]] = defaultdict(list)
    first_shape_of: dict[str, StatementShape] = {}
    last_use: dict[str, int] = {}
    recent = (0, 0)
    for statement in statements:
        if hasher.inlines(statement, already_used=uses_of):
            continue
        expression = statement.expression
        if isinstance(expression, tuple) and expression[0] == FUNCTION:
            # Nothing may depend on which function comes before this one.
            last_use, recent = {}, (0, 0)
        hashed = hasher.hash(expression)
        parent = shapes.get(statement.parent)
        features = [
            hash((_IN_PARENT, parent.code if parent else 0, hashed.code)),
            hash((_NESTING, parent.features[0] if parent else 0, hashed.code)),
            hash((_SEQUENCE, *sorted((*recent, hashed.code)))),
            *hashed.subexpressions,
        ]
        recent = (recent[1], hashed.code)
        shape = shapes[statement] = StatementShape(statement, hashed.code, features, hashed.inlined)
        # Sorted, since the operands of `+` may come in either order.
        for use, key in sorted((hash((hashed.code, role)), key) for key, role in hashed.uses):
            if key in last_use:
                features.append(hash((_FLOW, last_use[key], use)))
            last_use[key] = use
            uses_of[key].append(use)
            first_shape_of.setdefault(key, shape)
    for key, uses in uses_of.items():
        first_shape_of[key].features.append(hash((_ROLE, *sorted(uses))))
    return list(shapes.values())


@dataclass(slots=True)
class _Hashed:
    code: int
    subexpressions: list[int]
    # The key of each variable, and its role: which operand it is, of which operator.
    uses: list[tuple[str, int]]
    inlined: list[Statement]


class _Hasher:
    """Hashes expressions, seeing through named constants and variables that are used once."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._writes = Counter(each.assigns.key for each in statements if each.assigns)
        self._reads = Counter(name.key for each in statements for name in each.reads)
        self._values: dict[str, _Hashed] = {}
        # A constant may be defined below its use, or in a later file.
        for statement in statements:
            if (name := statement.assigns) and name.constant and self._writes[name.key] == 1:
                assert isinstance(statement.expression, tuple)
                if isinstance(value := statement.expression[2], str):
                    self._values[name.key] = _Hashed(_code(value), [], [], [])

    def inlines(self, statement: Statement, already_used: dict[str, list[int]]) -> bool:
        """Whether it only names a value, which then stands wherever that name does."""
        name = statement.assigns
        if name is None or self._writes[name.key] != 1:
            return False
        if name.key in self._values:
            return True
        if not name.local or self._reads[name.key] != 1 or name.key in already_used:
            return False
        assert isinstance(statement.expression, tuple)
        self._values[name.key] = self.hash(statement.expression[2])
        self._values[name.key].inlined.append(statement)
        return True

    def hash(self, expression: Expression) -> _Hashed:
        hashed = _Hashed(0, [], [], [])
        hashed.code = self._visit(expression, 0, hashed)
        return hashed

    def _visit(self, expression: Expression, role: int, into: _Hashed) -> int:
        if isinstance(expression, str):
            return _code(expression)
        if isinstance(expression, Name):
            # An undeclared variable is more often in a missing header than in a library.
            if not expression.own and role in _LIBRARY_ROLES:
                return _code(expression.spelling)
            if (value := self._values.get(expression.key)) is None:
                into.uses.append((expression.key, role))
                return _OWN_NAME
            into.subexpressions += value.subexpressions
            into.uses += [(key, inner or role) for key, inner in value.uses]
            into.inlined += value.inlined
            # Handed over once, or `a += a` in a chain would double them at each step.
            value.subexpressions, value.uses, value.inlined = [], [], []
            return value.code
        if len(into.subexpressions) > MAX_SUBEXPRESSIONS:
            return 0
        operator = _code(expression[0])
        if expression[0] in COMMUTATIVE:
            operands = sorted([self._visit(each, operator, into) for each in expression[1:]])
        else:
            places = enumerate(expression[1:], operator)
            operands = [self._visit(each, place, into) for place, each in places]
        code = hash((operator, *operands))
        into.subexpressions.append(code)
        return code


@lru_cache(maxsize=20_000)
def _code(word: str) -> int:
    """The same in every run, as the hash of a tuple of integers is and that of a string is not."""
    data = word.encode("utf-8", "replace")
    return zlib.crc32(data) << 24 ^ zlib.adler32(data)


# The function of a call, and the member of an object.
_LIBRARY_ROLES = (_code(CALL), _code(MEMBER) + 1)


def _numbered(features: list[int]) -> Features:
    """As a set, in which the second and third occurrence of a feature are features too."""
    distinct, counts = np.unique(np.array(features, np.int64), return_counts=True)
    return np.concatenate(
        [distinct[counts > repeat] ^ repeat << 56 for repeat in range(MAX_REPEATS)]
    )
