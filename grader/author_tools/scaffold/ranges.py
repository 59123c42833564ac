"""Changing the declared ranges of a function's inputs by what its solution does on them."""

from collections.abc import Mapping, Sequence

from grader.answers.inputs.space import Constant
from grader.assignment.values.drawing import DEFAULT_ALPHABET
from grader.assignment.values.shapes import Shape, Value
from grader.languages.plans import Declared

# A cut is made where at least this share of the inputs that it removes had no sound answer.
_CUT_PURITY = 0.75
_WIDE = {"int64": 3_000_000_000, "int8": 0, "int16": 0}
_WIDE_OTHERWISE = 30_000


def spelt_out(declared: Declared, shape: Shape) -> Declared:
    """With the ranges that it has by default, so that they can be read and changed."""
    found = dict(declared)
    if shape.kind in ("integer", "float") and "index_of" not in declared:
        found |= {"min": _plain(shape.minimum), "max": _plain(shape.maximum)}
    if shape.kind in ("list", "string") and not {"length", "length_from", "same_length_as"} & {
        *found
    }:
        found["max_length"] = shape.lengths[1]
    if shape.item is not None and isinstance(declared.get("of"), dict):
        found["of"] = spelt_out(declared["of"], shape.item)
    return found


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def cut(
    inputs: dict[str, Declared], tried: Sequence[tuple[Mapping[str, Value], bool]]
) -> dict[str, Declared] | None:
    """With the one end of one range moved that best parts sound inputs from the others."""
    best, found = 0, None
    for label, declared in inputs.items():
        keys = ("min", "max") if "min" in declared else ("min_length", "max_length")
        if keys[1] not in declared:
            continue
        size = len if keys[1] == "max_length" else _plain
        sizes = [(size(call[label]), ok) for call, ok in tried if call[label] is not None]
        for limit in {each for each, ok in sizes if ok}:
            for key, sign in zip(keys, (-1, 1), strict=True):
                removed = [ok for each, ok in sizes if (each - limit) * sign > 0]
                gain = removed.count(False) - 2 * removed.count(True)
                if gain > best and removed.count(False) >= _CUT_PURITY * len(removed):
                    # As far as the nearest failure. A later cut may take more.
                    end = min(
                        (each for each, _ in sizes if (each - limit) * sign > 0),
                        key=lambda e: e * sign,
                    )
                    end = (
                        end - sign
                        if isinstance(end, int)
                        and isinstance(limit, int)
                        and declared["type"][0] not in "fd"
                        else limit
                    )
                    best, found = gain, inputs | {label: declared | {key: end}}
    return found


def halved(declared: Declared) -> Declared:
    """The same type nearer to one, for a solution whose trouble no single cut explains."""
    tighter = dict(declared)
    if "min" in declared and declared["max"] - declared["min"] > 6:
        tighter["min"] = low = min(max(declared["min"], -(-declared["min"] // 4)), declared["max"])
        tighter["max"] = min(declared["max"], max(declared["max"] // 4, max(low, 0) + 4))
    if declared.get("max_length", 0) > 6 + declared.get("min_length", 0):
        tighter["max_length"] = declared["max_length"] * 2 // 3
    return tighter | ({"of": halved(declared["of"])} if "of" in declared else {})


def opened(declared: Declared, shape: Shape, constants: Sequence[Constant]) -> Declared:
    """The keys that give room for either sign, for nothing, and for each constant."""
    keys: Declared = {}
    if "min" in declared:
        numbers = [abs(each) for each in constants if isinstance(each, int) and abs(each) < 10**6]
        reach = max([abs(declared["min"]), declared["max"], *numbers]) * 2
        low, high = shape.representable if shape.kind == "integer" else (-reach, reach)
        keys = {"min": max(-reach, low), "max": min(reach, high)}
    if shape.kind in ("char", "string"):
        own = "".join(each for each in constants if isinstance(each, str) and each.isascii())
        keys["alphabet"] = (declared.get("alphabet") or DEFAULT_ALPHABET) + own + DEFAULT_ALPHABET
    if "max_length" in declared:
        keys["min_length"] = 0
    if shape.item and "of" in declared and (inner := opened(declared["of"], shape.item, constants)):
        keys["of"] = inner
    return keys


def raised_to(declared: Declared, value: Value) -> Declared:
    """A number's range, grown to hold a value above it for which the solution has code."""
    if "max" in declared and value is not None and value > declared["max"]:
        return declared | {"max": value}
    return declared


def small(declared: Declared, constants: Sequence[Constant]) -> Declared:
    """The keys that narrow a type until ties and repeats are common."""
    narrow: Declared = {}
    if "min" in declared and declared["max"] - declared["min"] > 12:
        low = max(declared["min"], min(-2, declared["max"] - 6))
        narrow = {"min": low, "max": low + 6}
    if len(alphabet := "".join(dict.fromkeys(declared.get("alphabet", "")))) > 6:
        own = "".join(each for each in alphabet if each in constants)
        narrow["alphabet"] = (
            own if 2 < len(own) <= 12 else "".join(dict.fromkeys(alphabet[:2] + own[:2]))
        )
    if declared.get("max_length", 0) > 5 >= declared.get("min_length", 0):
        narrow["max_length"] = 5
    if "of" in declared and (inner := small(declared["of"], constants)):
        narrow["of"] = inner
    return narrow


def large(declared: Declared, longest: int) -> Declared:
    """The keys for long inputs, and for wide values where a number has either sign already."""
    keys: Declared = {}
    wide = _WIDE.get(declared["type"], _WIDE_OTHERWISE)
    if declared.get("min", 0) <= -20 and "int" in declared["type"] and wide > declared["max"]:
        keys = {"min": -wide, "max": wide}
    if longest > declared.get("max_length", 0) >= 12:
        keys["max_length"] = longest
    if "of" in declared and (inner := large(declared["of"], 0)):
        keys["of"] = inner
    return keys
