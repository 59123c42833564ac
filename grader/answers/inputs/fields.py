"""One value of a form: drawing it, keeping it in range, and its text."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from random import Random
from typing import Any

from grader.answers.inputs.space import Constant
from grader.assignment.form_spec import Piece

# An int, a float or a string.
Field = Any
# How the numbers of one input are drawn. Few values make ties; one sign finds a wrong start.
STYLES = ("any", "any", "any", "few", "few", "small", "negative", "large")
INTEGER = r"[-+]?\d{1,300}"
REAL = r"[-+]?(?:\d{1,100}\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"


def bounds(piece: Piece, named: Mapping[str, Field]) -> tuple[Field, Field]:
    """Its relations to earlier numbers win over its own range."""
    low, high = piece.min, piece.max
    if piece.as_long_as and piece.as_long_as in named:
        digits = len(str(abs(named[piece.as_long_as])))
        low, high = 10 ** (digits - 1) if digits > 1 else min(max(low, 0), 9), 10**digits - 1
    if piece.at_least and piece.at_least in named:
        low = max(low, named[piece.at_least])
        high = max(high, low)
    for name, gap in ((piece.at_most, 0), (piece.below, _unit(piece))):
        if name and name in named:
            high = min(high, named[name] - gap)
            low = min(low, high)
    return low, high


def fitted(piece: Piece, value: Field, named: Mapping[str, Field]) -> Field:
    """The allowed value that is nearest to this one."""
    if piece.one_of:
        return value if value in piece.one_of else piece.one_of[0]
    if piece.type == "string":
        shortest, longest = _lengths(piece, named)
        kept = "".join(character for character in value if character in piece.alphabet)
        return kept[:longest].ljust(shortest, kept[-1:] or piece.alphabet[0])
    low, high = bounds(piece, named)
    if piece.type == "int":
        low, high, value = math.ceil(low), math.floor(high), int(value)
    value = min(max(value, low), high)
    if value == piece.never or (piece.other_than and value == named.get(piece.other_than)):
        value += _unit(piece) if value + _unit(piece) <= high else -_unit(piece)
    return value


def drawn(piece: Piece, named: Mapping[str, Field], random: Random, style: str) -> Field:
    if piece.one_of:
        return random.choice(piece.one_of)
    if piece.type == "string":
        letters = random.choices(piece.alphabet, k=2) if style == "few" else piece.alphabet
        length = _between(*_lengths(piece, named), random, "any")
        return "".join(random.choices(letters, k=length))
    unit = _unit(piece)
    low, high = bounds(piece, named)
    # Whole numbers are what makes a point lie on a line, or two quotients equal.
    unit = 1 if style in ("few", "small") and high - low >= 2 and 1 % unit == 0 else unit
    first, last = (low, high) if unit == 1 else (low / unit, high / unit)
    steps = _between(math.ceil(first), max(math.floor(last), math.ceil(first)), random, style)
    return fitted(piece, steps * unit, named)


def echo_of(piece: Piece, earlier: str, named: Mapping[str, Field], random: Random) -> str:
    """A part of an earlier string, or its letters in another order. Chance gives neither."""
    length = random.randint(*_lengths(piece, named))
    start = random.choice((0, len(earlier) - length, random.randint(0, len(earlier) - 1)))
    part = earlier[max(start, 0) :][:length]
    shuffled = "".join(random.sample(earlier, len(earlier)))
    return str(fitted(piece, random.choice((part, part, part, shuffled)), named))


def _between(low: int, high: int, random: Random, style: str) -> int:
    centre = min(max(0, low), high)
    if style in ("few", "small"):
        reach = 2 if style == "few" else 9
        return random.randint(max(low, centre - reach), min(high, centre + reach))
    high = -1 if style == "negative" and low < 0 <= high else high
    way = random.random()
    if way < 0.15:
        return random.choice([low, high, min(centre, high), min(low + 1, high)])
    if way < 0.55 or style == "large":
        return random.randint(low, high)
    # Each number of digits is as likely as the next, and round numbers are edges of their own.
    limit = 10 ** random.randint(1, len(str(max(abs(low), abs(high)))))
    value = random.randint(-limit, limit) if low < 0 else random.randint(0, limit)
    value -= value % (10 ** random.randrange(len(str(limit)) - 1)) if way > 0.85 else 0
    return value if low <= value <= high else random.randint(low, high)


def varied(
    piece: Piece,
    value: Field,
    others: Sequence[Field],
    constants: Sequence[Constant],
    random: Random,
) -> Field:
    """It may leave the range, so `fitted` comes after."""
    if piece.one_of:
        return random.choice(piece.one_of)
    if piece.type == "string":
        return varied_text(value, piece.alphabet, constants, random)
    numbers = [each for each in constants if not isinstance(each, str)] or [0]
    peers = [each for each in others if not isinstance(each, str)]
    unit, constant = _unit(piece), random.choice(numbers)
    near = random.choice(peers) + random.choice((0, 0, 0, unit, -unit))
    multiple = round(value / constant) * constant if constant else 0
    summed = random.choice(peers) + random.choice((1, -1)) * random.choice(peers)
    edge = constant + random.choice((0, 0, unit, -unit))
    found = random.choice((near, near, edge, multiple, summed, -value, value + unit, value - unit))
    return found if piece.type == "int" else round(found / unit) * unit


def varied_text(text: str, alphabet: str, constants: Sequence[Constant], random: Random) -> str:
    pieces = [each for each in texts_among(constants) if set(each) <= set(alphabet)]
    piece = random.choice(pieces) if pieces and random.random() < 0.4 else random.choice(alphabet)
    at = random.randint(0, len(text))
    head, tail = text[:at], text[at:]
    inserted, replaced = head + piece + tail, head + piece + tail[1:]
    doubled, mirrored = head + head[-1:] + tail, head + head[::-1]
    return random.choice((inserted, replaced, replaced, head + tail[1:], doubled, mirrored, piece))


def texts_among(constants: Sequence[Constant]) -> list[str]:
    """The strings, and the characters that the numbers may stand for."""
    codes = [chr(each) for each in constants if isinstance(each, int) and 32 <= each < 127]
    return [each for each in constants if isinstance(each, str) and each] + codes


def simpler_values(piece: Piece, value: Field) -> Iterator[Field]:
    if piece.one_of:
        yield piece.one_of[0]
    elif piece.type == "string":
        yield from (value[: len(value) // 2], value[len(value) // 2 :])
        yield from (value[:at] + value[at + 1 :] for at in range(min(len(value), 20)))
    else:
        halved = value // 2 if value > 0 else -(-value // 2)
        yield from (0, 1, abs(value), int(value), halved, value - (1 if value > 0 else -1))


def text_of(piece: Piece, value: Field) -> str:
    if piece.type == "int":
        return f"{value:0{piece.width}d}"
    if piece.type == "real":
        text = f"{Decimal(f'{value + 0.0:.15g}'):f}"
        return text if "." in text else f"{text}.0"
    return str(value)


def read(piece: Piece, text: str, at: int) -> tuple[Field, int] | None:
    """The value at this place, and where it ends."""
    if piece.one_of:
        pattern = "|".join(map(re.escape, sorted(piece.one_of, key=len, reverse=True)))
    else:
        letters = f"[{re.escape(piece.alphabet)}]{'+' if piece.min_length else '*'}"
        pattern = {"int": INTEGER, "real": REAL}.get(piece.kind, letters)
    found = re.compile(pattern).match(text, at)
    parse = {"int": int, "real": float}.get(piece.kind, str)
    return (parse(found[0]), found.end()) if found else None


def _unit(piece: Piece) -> Field:
    return 1 if piece.type == "int" else piece.step


def _lengths(piece: Piece, named: Mapping[str, Field]) -> tuple[int, int]:
    if piece.length_from and piece.length_from in named:
        return max(named[piece.length_from], 0), max(named[piece.length_from], 0)
    if piece.as_long_as and piece.as_long_as in named:
        return len(named[piece.as_long_as]), len(named[piece.as_long_as])
    return piece.min_length, piece.max_length
