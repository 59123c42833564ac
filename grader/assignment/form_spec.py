"""The records that describe what a program's generated input looks like."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import model_validator

from grader.assignment.record import Record, about

MAX_REPEATS = 100_000
_REPEAT = re.compile(r"(?P<name>[A-Za-z_]\w*)(?P<offset>[-+]\d+)?|(?P<low>\d+)(\.\.(?P<high>\d+))?")
_NUMBER_KEYS = {"type", "name", "min", "max", "never", "at_least", "at_most", "below", "other_than"}
_KEYS = {
    "text": {"text"},
    "one_of": {"one_of"},
    "repeat": {"repeat", "of", "between", "sorted", "distinct"},
    "int": {*_NUMBER_KEYS, "width", "as_long_as"},
    "real": {*_NUMBER_KEYS, "step"},
    "string": {"type", "name", "alphabet", "min_length", "max_length", "length_from", "as_long_as"},
}
_REQUIRED = {"repeat": ("of",), "int": ("min", "max"), "real": ("min", "max")}


class Piece(Record):
    """One piece of a program's input. Bare text is short for `{text: ...}`."""

    text: str | None = about("Text that is always there, such as a line break.", None)
    one_of: tuple[str, ...] = about("Texts, of which one is chosen.", ())
    type: Literal["int", "real", "string"] | None = about("Makes this a value.", None)
    name: str | None = about("What later pieces call this value.", None)
    min: int | float = about("The smallest number.", 0)
    max: int | float = about("The largest number.", 0)
    never: int | float | None = about("A number that is left out, such as an end mark.", None)
    at_least: str | None = about("An earlier number that this one is never below.", None)
    at_most: str | None = about("An earlier number that this one is never above.", None)
    below: str | None = about("An earlier number that this one is always below.", None)
    other_than: str | None = about("An earlier number that this one never equals.", None)
    step: float = about("A real is a multiple of this. Quarters are exact in binary.", 0.25, gt=0)
    width: int = about("An int is padded with zeros to this many digits.", 0, ge=0, le=100)
    alphabet: str = about("A string's characters.", "abcdefghijklmnopqrstuvwxyz", min_length=1)
    min_length: int = about("The shortest string.", 1, ge=0)
    max_length: int = about("The longest string.", 8, ge=0, le=MAX_REPEATS)
    length_from: str | None = about("An earlier int that is this string's length.", None)
    as_long_as: str | None = about("An earlier string or int with just as many characters.", None)
    repeat: str | None = about(
        "How often `of` comes: an earlier int (`n`, `n+1`), a number, or a range (`1..8`).", None
    )
    of: "tuple[Piece, ...]" = about("The pieces that are repeated.", ())
    between: str = about("What stands between the repeats.", " ")
    sorted: Literal["ascending", "descending"] | None = about("The order of one value.", None)
    distinct: bool = about("Whether no two repeats are alike.", False)

    @model_validator(mode="before")
    @classmethod
    def _from_bare_text(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given

    @property
    def kind(self) -> str:
        if self.type is not None:
            return self.type
        return "repeat" if self.repeat is not None else "one_of" if self.one_of else "text"

    @property
    def count_source(self) -> tuple[str, int] | None:
        """The int that says how often this repeats, and what is added to it."""
        found = _REPEAT.fullmatch(self.repeat or "")
        return (found["name"], int(found["offset"] or 0)) if found and found["name"] else None

    @property
    def count_range(self) -> tuple[int, int]:
        """For a repeat that no int counts."""
        low, _, high = (self.repeat or "").partition("..")
        return int(low), int(high or low)


class FormSpec(Record):
    stdin: tuple[Piece, ...] = about("The pieces of standard input.", ())
    args: tuple[Piece, ...] = about("The pieces of the arguments. A line break ends each.", ())
    files: dict[str, tuple[Piece, ...]] = about("The pieces of each file, by its name.", {})

    @property
    def channels(self) -> list[tuple[Piece, ...]]:
        """In the order in which they are made, so that a file may use an argument's name."""
        return [self.args, self.stdin, *self.files.values()]

    def mistakes(self) -> Iterator[str]:
        named: dict[str, Piece] = {}
        if not any(self.channels):
            yield 'the form is empty; add "stdin", "args" or "files"'
        for pieces in self.channels:
            yield from _mistakes(pieces, named, 1)


def _mistakes(pieces: tuple[Piece, ...], named: dict[str, Piece], times: float) -> Iterator[str]:
    for piece in pieces:
        kind, given = piece.kind, piece.model_fields_set
        for key in sorted(given - _KEYS[kind]):
            yield f'"{key}" does not apply to a piece of the kind "{kind}"; remove it'
        for key in _REQUIRED.get(kind, ()):
            if key not in given:
                yield f'a piece of the kind "{kind}" needs "{key}"'
        if piece.min > piece.max or (piece.min_length > piece.max_length and not piece.length_from):
            yield "a range ends before it starts; swap its ends"
        if kind == "int" and (piece.min % 1 or piece.max % 1):
            yield 'an int needs whole numbers as "min" and "max"; or use the type "real"'
        counter = piece.count_source[0] if piece.count_source else piece.length_from
        related = (piece.at_least, piece.at_most, piece.below, piece.other_than)
        wanted = [(name, ("int", "real")) for name in related]
        for name, kinds in (*wanted, (counter, ("int",)), (piece.as_long_as, (kind,))):
            if name and (name not in named or named[name].kind not in kinds):
                yield f'no earlier {" or ".join(kinds)} has "name: {name}"'
                return
        if kind == "repeat":
            if not _REPEAT.fullmatch(piece.repeat or ""):
                yield f'"repeat: {piece.repeat}" must be like n, n+1, 3 or 1..8'
                return
            low, high = (0, named[counter].max) if counter else piece.count_range
            if low > high or times * high > MAX_REPEATS:
                yield f'"repeat: {piece.repeat}" must rise, and give at most {MAX_REPEATS:,} values'
            if piece.sorted and [p.of for p in piece.of] != [()]:
                yield '"sorted" needs a repeat of one value'
            yield from _mistakes(piece.of, named, times * high)
        if piece.name:
            named[piece.name] = piece
