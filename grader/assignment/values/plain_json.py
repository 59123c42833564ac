"""Plain values as JSON: numbers, text, None, and lists, tuples, dicts and sets of them.

Both ends of the sandbox use this module, so it suits Python 3.8 and imports little. A value is read
through the methods of its built-in type: what a subclass overrides, `__eq__` above all, is not run.
"""

from __future__ import annotations

import json
import sys
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DEPTH = 60
MAX_ITEMS_OF_AN_ITERATOR = 100_000
# Python refuses to read very long decimals, which take quadratic time.
_MAX_DECIMAL_BITS = 2000
_BY_THEIR_TEXT = ("fractions", "decimal", "datetime", "pathlib")

# A value of a further type, such as a dataclass, by the type's name and the plain data in it.
Described = namedtuple("Described", "name content")
# The content of an object that holds no data which could be compared.
OPAQUE = ...
OPAQUE_MARK = '{"opaque":0}'
# An argument that is left out of a call.
ABSENT = Described("", None)


def dumps(value: Any) -> str:
    return _encode(_tagged(value, MAX_DEPTH))


def loads(text: str | bytes) -> Any:
    """Raises ValueError, and nothing else, for text that `dumps` did not make."""
    try:
        return _decode(text if isinstance(text, str) else text.decode("ascii"))
    except (TypeError, KeyError, RecursionError) as error:
        raise ValueError(repr(error)) from None


def _tagged(value: Any, depth: int) -> Any:
    kind = type(value)
    if value is None or kind is bool or kind is str or kind is float:
        return value
    if value is OPAQUE or not depth:
        return {"opaque": 0}
    if kind is int:
        return value if value.bit_length() <= _MAX_DECIMAL_BITS else {"int": hex(value)}
    if kind is Described:
        return {"object": [value.name, _tagged(value.content, depth)]}
    if _is_instance(kind, "enum", "Enum") and not issubclass(kind, (int, str)):
        return _tagged(Described(kind.__name__, value.name), depth)
    if issubclass(kind, list):
        return [_tagged(item, depth - 1) for item in list.__iter__(value)]
    if issubclass(kind, tuple):
        return {"tuple": [_tagged(item, depth - 1) for item in tuple.__iter__(value)]}
    if issubclass(kind, dict):
        return {"dict": [[_tagged(each, depth - 1) for each in item] for item in dict.items(value)]}
    for base in (set, frozenset):
        if issubclass(kind, base):
            items = [_tagged(item, depth - 1) for item in base.__iter__(value)]
            return {base.__name__: sorted(items, key=_encode)}
    if issubclass(kind, (bytes, bytearray)):
        return {"bytes": memoryview(value).hex()}
    return _tagged(_simplified(value), depth - 1)


def _simplified(value: Any) -> Any:
    kind = type(value)
    for base, exact in ((int, int.__int__), (float, float.__float__), (str, str.__str__)):
        if issubclass(kind, base):
            return exact(value)
    if _is_instance(kind, "numpy", "generic"):
        return value.item()
    if _is_instance(kind, "numpy", "ndarray"):
        return Described("array", value.tolist())
    if kind is complex:
        return Described("complex", (value.real, value.imag))
    if kind.__module__ in _BY_THEIR_TEXT:
        return Described(kind.__name__, str(value))
    if fields := getattr(kind, "__dataclass_fields__", None):
        return Described(kind.__name__, {name: getattr(value, name, None) for name in fields})
    is_view = kind.__module__ in ("builtins", "collections") and hasattr(kind, "__iter__")
    if hasattr(kind, "__next__") or is_view:
        items = [item for _, item in zip(range(MAX_ITEMS_OF_AN_ITERATOR), value)]
        return Described("iterator" if hasattr(kind, "__next__") else kind.__name__, items)
    return Described(kind.__name__, OPAQUE)


def _is_instance(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


def _untagged(tagged: dict[str, Any]) -> Any:
    [(tag, content)] = tagged.items()
    return _READERS[tag](content)


_READERS: dict[str, Any] = {
    "int": lambda text: int(text, 16),
    "tuple": tuple,
    "dict": dict,
    "set": set,
    "frozenset": frozenset,
    "bytes": bytes.fromhex,
    "object": lambda pair: Described(str(pair[0]), *pair[1:]),
    "opaque": lambda _: OPAQUE,
}
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder(object_hook=_untagged).decode
