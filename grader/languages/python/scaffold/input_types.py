"""The declared type of an input, from its hint and from the values that samples give it."""

import ast
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from grader.languages.plans import Declared

# A property of all samples is taken as a condition when chance would give it less often than this.
_CHANCE = 0.05
_SMALL = 20
_LONGEST = 8
_LETTERS = "abcdeABz 1.,"
_CONTAINERS = {
    **dict.fromkeys(("list", "sequence", "iterable", "collection", "mutablesequence"), "list"),
    **dict.fromkeys(("dict", "mapping", "mutablemapping"), "dict"),
    "set": "set",
    "tuple": "tuple",
}


def hinted(hint: ast.expr | None, *, is_item: bool = False) -> Declared | None:
    """A lone number starts at 0. The search finds negatives if the solution has code for them."""
    match hint:
        case ast.Constant(str(text)) if text.isidentifier() or "[" in text:
            return hinted(getattr(ast.parse(text).body[0], "value", None), is_item=is_item)
        case ast.Name("int" | "float" as name):
            return {"type": name, "min": -_SMALL * is_item, "max": _SMALL}
        case ast.Name("bool"):
            return {"type": "bool"}
        case ast.Name("str"):
            return {"type": "str", "alphabet": _LETTERS, "max_length": 4 if is_item else 12}
        case ast.BinOp(left, ast.BitOr(), right):
            return _union([left, right], is_item)
        case ast.Subscript(ast.Name(name) | ast.Attribute(_, name), inner):
            parts = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            return _generic(name.lower(), parts, is_item)
    return None


def _union(parts: Sequence[ast.expr], is_item: bool) -> Declared | None:
    given = [part for part in parts if getattr(part, "value", ...) is not None]
    first = hinted(given[0], is_item=is_item) if given else None
    return first and first | ({"nullable": True} if len(given) < len(parts) else {})


def _generic(name: str, parts: list[ast.expr], is_item: bool) -> Declared | None:
    if name in ("optional", "union"):
        return _union([*parts, *[ast.Constant(None)] * (name == "optional")], is_item)
    if name == "literal" and all(isinstance(getattr(p, "value", 0), str) for p in parts):
        return {"type": "enum", "values": [getattr(part, "value", "") for part in parts]}
    is_open = getattr(parts[-1], "value", None) is ...
    inner = [hinted(part, is_item=True) for part in parts[: len(parts) - is_open]]
    if name not in _CONTAINERS or not inner or None in inner:
        return None
    kind = _CONTAINERS[name]
    if kind == "tuple" and not is_open:
        return {"type": kind, "fields": {str(at): of for at, of in enumerate(inner)}}
    keys = {"keys": inner[0]} if kind == "dict" else {}
    return {"type": kind, **keys, "of": inner[-1], "max_length": 4 if is_item else _LONGEST}


def learnt(values: Sequence[Any], words: Sequence[set[str]] = ()) -> Declared | None:
    """`words` are the groups of texts that other inputs take, from `vocabularies`."""
    given = [value for value in values if value is not None]
    kinds = Counter(map(type, given))
    if not kinds:
        return None
    kind = float if kinds.keys() == {int, float} else kinds.most_common(1)[0][0]
    if kind in (list, tuple) and kinds.keys() <= {list, tuple}:
        own = given
    else:
        own = [value for value in given if kind is float or type(value) is kind]
    found: Declared | None = None
    if kind is bool:
        found = {"type": "bool"}
    elif kind in (int, float):
        found = _numbers(kind.__name__, [each for each in own if type(each) in (int, float)])
    elif kind is str:
        found = _texts(own, words)
    elif kind in (list, tuple, set, dict):
        found = _container(kind, own, words)
    return found and found | ({"nullable": True} if len(given) < len(values) else {})


def vocabularies(columns: Sequence[Sequence[Any]]) -> list[set[str]]:
    """The texts that are used again and again, as names of things are, in groups that meet."""
    groups: list[list[str]] = []
    for texts in (each for column in columns for each in _texts_by_place(column)):
        met = [group for group in groups if set(group) & set(texts)]
        groups = [g for g in groups if g not in met] + [[t for g in (texts, *met) for t in g]]
    return [set(group) for group in groups if 3 * len(set(group)) <= len(group)]


def _texts_by_place(values: Sequence[Any]) -> list[list[str]]:
    texts = [value for value in values if isinstance(value, str)]
    nested = [value for value in values if isinstance(value, list | tuple | set | dict)]
    if _is_record(nested):
        places = list(zip(*nested, strict=True))
    else:
        places = [tuple(item for value in nested for item in value)] * bool(nested)
    return [texts] * bool(texts) + [each for place in places for each in _texts_by_place(place)]


def _numbers(name: str, numbers: Sequence[float]) -> Declared | None:
    if not all(abs(each) < 1e15 for each in numbers):
        return None
    low, high = math.floor(min(numbers)), math.ceil(max(numbers))
    # One sample of 3 says little, and many that are all above 0 say more.
    least = low if low < 0 else int(low > 0 and len(numbers) > 3)
    return {"type": name, "min": least, "max": max(high, 10)}


def _texts(texts: Sequence[str], words: Sequence[set[str]]) -> Declared:
    if group := next((each for each in words if each.issuperset(texts) and len(each) > 1), None):
        return {"type": "enum", "values": sorted(group)}
    alphabet = "".join(sorted(set("".join(texts)))) or _LETTERS
    lengths = set(map(len, texts))
    if len(lengths) == 1 and (len(set(texts)) > 2 or lengths == {1}):
        return {"type": "str", "alphabet": alphabet, "length": max(lengths)}
    sizes = {"min_length": min(*lengths, 1), "max_length": min(max(*lengths, 6), 40)}
    return {"type": "str", "alphabet": alphabet, **sizes}


def _is_record(values: Sequence[Any]) -> bool:
    """Tuples of one length, as points and pairs are."""
    if {type(value) for value in values} != {tuple} or len(set(map(len, values))) != 1:
        return False
    is_mixed = len({type(item) for item in values[0]}) > 1
    return len(values[0]) > 1 and (is_mixed or (len(values) > 1 and len(values[0]) <= 4))


def _container(kind: type, values: Sequence[Any], words: Sequence[set[str]]) -> Declared | None:
    if _is_record(values):
        members = [learnt(column, words) for column in zip(*values, strict=True)]
        fields = {str(at): member for at, member in enumerate(members)}
        return None if None in members else {"type": "tuple", "fields": fields}
    items = [item for value in values for item in (value.values() if kind is dict else value)]
    keys = (
        {"keys": learnt([key for value in values for key in value], words)} if kind is dict else {}
    )
    found: Declared = {"type": kind.__name__, **keys, "of": learnt(items, words)}
    if None in found.values():
        return None
    lengths = list(map(len, values))
    found["min_length"] = int(min(lengths) > 0 and len(values) > 3)
    found["max_length"] = min(max(*lengths, 6), 20)
    unique = list({repr(list(value)): list(value) for value in values}.values())
    return found | (_conditions(unique, found["of"]) if kind in (list, tuple) else {})


def _conditions(lists: Sequence[list[Any]], item: Declared) -> Declared:
    found: Declared = {}
    kinds = {type(each) for items in lists for each in items}
    if item["type"] != "enum" and (kinds <= {int, float} or kinds == {str}):
        orders = math.prod(math.factorial(min(len(set(items)), 10)) for items in lists)
        if orders > 1 / _CHANCE and all(items == sorted(items) for items in lists):
            found["sorted"] = True
    if _seldom_distinct(lists):
        found["distinct"] = True
    are_distinct = "distinct" in found
    for at in item.get("fields", ()):
        columns = [[each[int(at)] for each in items] for items in lists]
        # A member that never repeats may be the very reason why the items do not.
        if _seldom_distinct(columns) or (are_distinct and not any(map(_repeats, columns))):
            found.pop("distinct", None)
            found["distinct_by"] = at
    return found


def _repeats(items: Sequence[Any]) -> bool:
    return len(set(map(repr, items))) < len(items)


def _seldom_distinct(lists: Sequence[list[Any]]) -> bool:
    """Whether no list repeats an item, although lists drawn from the same items mostly would."""
    if any(map(_repeats, lists)):
        return False
    pool = [each for items in lists for each in items]
    is_whole = bool(pool) and all(type(each) is int for each in pool)
    choices = max(pool) - min(pool) + 1 if is_whole else len(set(map(repr, pool)))
    is_reused = is_whole or 2 * choices <= len(pool)
    pairs = sum(math.comb(len(items), 2) for items in lists)
    return is_reused and math.exp(-pairs / max(choices, 1)) < _CHANCE
