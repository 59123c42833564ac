"""Where the ranges of generated inputs start: what names and comments say of the contract.

What the solution can take, and what it checks for, is measured afterwards.
"""

import re
import string
from collections.abc import Iterable

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.names import says, words_of
from grader.languages.c.scaffold.reading.c_types import Prototype, Scalar
from grader.languages.c.scaffold.reading.facts import Facts, ParameterUse
from grader.languages.plans import Declared

Span = tuple[int, int]

TEXT = "abeimouxzABEIOUZ  09.,!"
ITEMS: Span = (-20, 20)
LONGEST = 12
_LONGEST_HIDDEN = 60
_NAMED_LIMIT = re.compile(r"\b\w*(?:MAX|SIZE|LEN|CAP)\w*[ \t=(]+(\d+)")
_CALENDAR: dict[str, Span] = {
    "year": (1896, 2104),
    "month": (1, 12),
    "day": (1, 28),
    "hour": (0, 23),
    **dict.fromkeys(("minute", "second", "sec"), (0, 59)),
    **dict.fromkeys(("score", "grade", "percent", "mark"), (0, 100)),
}
_ALLOWS_NEGATIVES = re.compile(r"(?<!non-)(?<!non)(?<!not )(?<!not be )negative", re.IGNORECASE)
_PRECONDITION = re.compile(
    r"assume|must (be|have|not)|undefined|non-?empty|precondition|requires", re.IGNORECASE
)


def ranged(scalar: Scalar, span: Span) -> Declared:
    if scalar.kind == "char":
        return {"type": "char", "alphabet": TEXT}
    if scalar.kind == "bool":
        return {"type": "bool"}
    lowest, highest = scalar.limits if scalar.is_integer else span
    low, high = (min(max(end, lowest), highest) for end in span)
    return {"type": scalar.kind, "min": low, "max": high}


def member_span(name: str) -> Span:
    """For a struct's member, of which only the name is known."""
    return _calendar_span(name) or ((1, 30) if says(name, names.POSITIVE) else ITEMS)


def _calendar_span(name: str) -> Span | None:
    return next((_CALENDAR[word] for word in words_of(name) if word in _CALENDAR), None)


def states_precondition(prototype: Prototype) -> bool:
    return bool(_PRECONDITION.search(prototype.comment))


def promises_empty(prototype: Prototype) -> bool:
    """Whether the header says what happens when there is nothing to work on."""
    mentioned = re.search(r"empty|\b(is|==|<=) (0|zero)\b", prototype.comment, re.IGNORECASE)
    return bool(mentioned) and not states_precondition(prototype)


class Ranges:
    """The ranges of one function's inputs."""

    def __init__(self, prototype: Prototype, facts: Facts) -> None:
        self._prototype = prototype
        self._facts = facts

    def number(
        self, name: str, scalar: Scalar, use: ParameterUse, *, beside_items: bool
    ) -> Declared:
        if scalar.kind == "char":
            return {"type": "char", "alphabet": self.alphabet}
        return ranged(scalar, self._span(name, scalar, use, beside_items))

    def _span(self, name: str, scalar: Scalar, use: ParameterUse, beside_items: bool) -> Span:
        facts, function = self._facts, self._prototype
        if calendar := _calendar_span(name):
            return calendar
        if says(name, names.EXPONENT):
            return 0, 8
        if "shift" in use.roles:
            return 0, 7 if "8" in function.text else 30
        if "radix" in words_of(name) or (name == "base" and "divisor" in use.roles):
            return 2, 16
        if "divisor" in use.roles and not re.search(r"\b(0|zero)\b", function.comment):
            return 1, 12 if beside_items else 60
        if "bits" in use.roles and not beside_items and scalar.is_integer:
            return 0, scalar.limits[1]
        repeats = "loop" in use.roles or (facts.recursive and not beside_items)
        is_divided = "dividend" in use.roles and scalar.is_integer
        if repeats or is_divided or says(name, names.POSITIVE) or facts.calls & {"sqrt", "log"}:
            high = 8 if facts.prints or (beside_items and not is_divided) else 60
            low = -high if _ALLOWS_NEGATIVES.search(function.comment) else 0
            return low, 1000 if is_divided and not (beside_items or facts.prints) else high
        return ITEMS if beside_items else (-100, 100)

    def item(self, scalar: Scalar) -> Declared:
        if scalar.kind == "char":
            own = self._own_characters
            return {"type": "char", "alphabet": own if len(own) > 1 else self.alphabet}
        if scalar.kind == "uint8":
            return ranged(scalar, scalar.limits)
        return ranged(scalar, ITEMS)

    @property
    def alphabet(self) -> str:
        own = self._own_characters
        is_notation = len(own) > 2 and not any(letter.islower() for letter in own)
        is_notation &= not set(own) & set(" \t\nZ")
        # Code that asks what kind a character is expects several kinds.
        is_notation &= not any(re.match(r"is[a-z]+$|__ctype", call) for call in self._facts.calls)
        if is_notation and not says(self._prototype.name, names.INSPECTS):
            return own
        return TEXT + "".join(letter for letter in own if letter not in TEXT)

    @property
    def _own_characters(self) -> str:
        found = set(self._facts.characters)
        if "0" in found or self._facts.calls & {"atoi", "strtol"}:
            found |= set(string.digits if found & set("23456789") or "1" not in found else "")
        return "".join(sorted(found))

    def lengths(self, use: ParameterUse, length: ParameterUse | None) -> Declared:
        """For a list. `length` is the use of the parameter that gives its length."""
        needs_item = use.reach > 0 or (length is not None and "divisor" in length.roles)
        shortest = int(needs_item and not promises_empty(self._prototype))
        return {"min_length": shortest, "max_length": LONGEST} | self.order(use)

    def order(self, use: ParameterUse) -> Declared:
        name, comment = words_of(self._prototype.name), self._prototype.comment.lower()
        if "is" in name or "sort" in name or (use.writes and "sorted" not in name):
            return {}
        searches = "bsearch" in name or {"binary", "search"} <= {*name}
        if searches or "sorted" in name or "sorted" in comment or "merge" in name:
            # Which of several equal items a search finds is seldom promised.
            return {"sorted": True} | ({"distinct": True} if searches else {})
        return {}


def longest_allowed(header_text: str) -> int:
    """Students may rely on a limit that the header names, even where the solution does not."""
    limits = [int(size) - 1 for size in _NAMED_LIMIT.findall(header_text)]
    return min([_LONGEST_HIDDEN, *(limit for limit in limits if limit >= 6)])


def shortened(inputs: dict[str, Declared], types: Iterable[Declared], longest: int) -> None:
    """A string may be copied into one of these structs, and then must fit its member."""
    members = [of for named in types for of in named.get("fields", {}).values()]
    fits = min([longest, *(of["max_length"] for of in members if of["type"] == "string")])
    for declared in inputs.values():
        most = fits if declared["type"] == "string" else longest
        if declared.get("max_length", 0) > most >= declared.get("min_length", 0):
            declared["max_length"] = most
