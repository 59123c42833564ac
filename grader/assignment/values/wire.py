"""The bytes that calls and replies travel as. runtime/wire.c is the other end.

A row is one call (the function's number, then its inputs) or one reply. An integer from 0 to 127
is one byte, so that millions of rows stay small and are compared as plain bytes. Any other value
is a tag, text and CLOSE. END closes a row and occurs nowhere else. An exception is a whole reply:
THROWN, then the names of its type and bases with tabs between, a line with its message, and CLOSE.
A plain value, whatever its type, is one text that holds its JSON.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import index

from grader.assignment.values import plain_json
from grader.assignment.values.plain import plain_of, value_of
from grader.assignment.values.shapes import BadValue, Shape, Signature, Unnamed, Value

END = b"\xff"
THROWN = b"\x84"
SMALL_LIMIT = 0x80
_INTEGER, _FLOAT, _TEXT, _NULL, _ESCAPE, _CLOSE = 0x80, 0x81, 0x82, 0x83, 0xFD, 0xFE
_TOKEN = re.compile(rb"[\x80-\x82][^\xfe]*\xfe|.", re.DOTALL)
_RESERVED = re.compile(rb"[\xfd-\xff]")
_ESCAPED = re.compile(rb"\xfd([\x7d-\x7f])")
_SMALL = [bytes([number]) for number in range(SMALL_LIMIT)]


@dataclass(frozen=True)
class Thrown:
    """An exception that left a function."""

    # Its own type first, then those that it derives from.
    types: tuple[str, ...]
    message: str = ""


def encode_thrown(types: Sequence[str], message: str = "") -> bytes:
    # UTF-8 never holds a reserved byte.
    return THROWN + "\t".join(types).encode() + b"\n" + message.encode(errors="replace") + b"\xfe"


def thrown_in(reply: bytes) -> Thrown | None:
    if not reply.startswith(THROWN):
        return None
    types, _, message = reply[1:-1].decode(errors="replace").partition("\n")
    return Thrown(tuple(types.split("\t")), message)


def encode_integer(number: int) -> bytes:
    return _SMALL[number] if 0 <= number < SMALL_LIMIT else b"\x80%d\xfe" % number


def encode_call(signature: Signature, inputs: Sequence[Value], slot: int = 0) -> bytes:
    """A handle is given as the number of its slot. `slot` is where a returned one is kept."""
    row = encode_integer(signature.number) + encode_values(signature.inputs.values(), inputs)
    return row + encode_integer(slot) if signature.keeps_handle else row


def function_number(row: bytes) -> int:
    return row[0] if row[0] < SMALL_LIMIT else int(row[1 : row.index(_CLOSE)])


def decode_call(signatures: Sequence[Signature], row: bytes) -> tuple[Signature, list[Value]]:
    tokens = _tokens(row)
    signature = signatures[_take(tokens, int)]
    return signature, [_decode(shape, tokens) for shape in signature.inputs.values()]


def encode_values(shapes: Iterable[Shape], values: Sequence[Value]) -> bytes:
    try:
        return b"".join([_encode(*pair) for pair in zip(shapes, values, strict=True)])
    except (TypeError, KeyError, ValueError, AttributeError) as error:
        raise BadValue(f"{values!r:.200} does not fit the declared types ({error!r})") from None


def decode_values(shapes: Iterable[Shape], row: bytes) -> list[Value]:
    """Raises BadValue, and nothing else, for bytes that are not such values."""
    tokens = _tokens(row)
    values = [_decode(shape, tokens) for shape in shapes]
    if any(True for _ in tokens):
        raise BadValue("there are more values than are declared")
    return values


def _encode(shape: Shape, value: Value) -> bytes:
    kind = shape.kind
    if shape.plain:
        return b"\x82%s\xfe" % plain_json.dumps(plain_of(shape, value)).encode()
    if value is None and (kind in ("string", "handle") or shape.declared.nullable):
        return bytes([_NULL])
    if kind == "enum":
        return encode_integer(value if isinstance(value, int) else shape.number_of[value])
    if shape.item is not None:
        if shape.declared.length not in (None, len(value)):
            raise ValueError(f"the list must have {shape.declared.length} items")
        items = b"".join([_encode(shape.item, item) for item in value])
        return encode_integer(len(value)) + items if shape.carries_length else items
    if kind == "struct":
        members = b"".join([_encode(member, value[key]) for key, member in shape.fields.items()])
        return encode_integer(1) + members if shape.declared.nullable else members
    if kind == "float":
        return b"\x81%.17g\xfe" % value
    if kind == "string":
        data = value.encode("utf-8", "surrogateescape")
        data = _RESERVED.sub(lambda match: bytes([_ESCAPE, match[0][0] - 0x80]), data)
        return bytes([_TEXT]) + data + bytes([_CLOSE])
    return encode_integer(ord(value) if kind == "char" else index(value))


def _tokens(row: bytes) -> Iterator[Value]:
    if row.isascii():
        return iter(row)
    return map(_token_value, _TOKEN.findall(row))


def _token_value(token: bytes) -> Value:
    tag, body = token[0], token[1:-1]
    if tag < SMALL_LIMIT:
        return tag
    if tag == _NULL:
        return None
    if len(token) == 1:
        raise BadValue("a value is cut short")
    if tag == _TEXT:
        data = _ESCAPED.sub(lambda match: bytes([match[1][0] + 0x80]), body)
        return data.decode("utf-8", "surrogateescape")
    try:
        return float(body) if tag == _FLOAT else int(body)
    except ValueError:
        raise BadValue("a number is damaged") from None


def _take(tokens: Iterator[Value], wanted: type, *, nullable: bool = False) -> Value:
    token = next(tokens, ...)
    if isinstance(token, wanted) or (token is None and nullable):
        return token
    raise BadValue("a value is missing" if token is ... else "a value has another type")


def _decode(shape: Shape, tokens: Iterator[Value]) -> Value:
    kind, nullable = shape.kind, shape.declared.nullable
    if shape.plain:
        try:
            return value_of(shape, plain_json.loads(_take(tokens, str)))
        except ValueError:
            raise BadValue("a value is damaged") from None
    if shape.item is not None:
        length = shape.declared.length
        if shape.carries_length:
            length = _take(tokens, int, nullable=nullable)
        return None if length is None else [_decode(shape.item, tokens) for _ in range(length)]
    if kind == "struct":
        if nullable and _take(tokens, int, nullable=True) is None:
            return None
        return {key: _decode(member, tokens) for key, member in shape.fields.items()}
    if kind == "string":
        return _take(tokens, str, nullable=True)
    if kind == "float":
        return _take(tokens, float)
    number = _take(tokens, int, nullable=kind == "handle")
    if kind == "enum":
        return shape.name_of[number] if number in shape.name_of else Unnamed(number)
    if kind == "char":
        return chr(number & 0xFF)
    if kind == "bool":
        return bool(number) if number in (0, 1) else Unnamed(number)
    return number
