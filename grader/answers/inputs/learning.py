"""Learning a form from sample inputs. It claims no more than the samples show.

A range is the one that the samples span, and whatever holds in all of them is kept: a sign, an
order, one number being at most another. Only from one or two values is a range made up.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any

from grader.answers.inputs.fields import INTEGER, REAL
from grader.answers.inputs.forms import FormSpace
from grader.answers.inputs.layouts import Match, Node, Position, Seen, layout_of, matches
from grader.assignment.form_spec import FormSpec, Piece
from grader.authoring import ProgramInput

# Longer samples are left out of the learning, and no generated list is longer.
MAX_SAMPLE_CHARACTERS = 4000
MAX_SAMPLES = 30
MAX_COUNT = 100
_DIGITS_OF_A_NUMBER = 10
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_Keys = dict[str, Any]


class _NoForm(Exception):
    """The values at one position are not of one kind, or are text with a syntax of its own."""


def learn_form(
    samples: Sequence[ProgramInput], hint: FormSpec | None = None, keywords: Collection[str] = ()
) -> FormSpec | None:
    """None if no form fits. `hint` settles doubts; `keywords` are strings of the solution."""
    short = [each for each in samples if len(repr(each)) <= MAX_SAMPLE_CHARACTERS][:MAX_SAMPLES]
    if not short or any(each.files.keys() != short[0].files.keys() for each in short):
        return None
    hint, names = hint or FormSpec(), iter("nmkpqrstuvwxyz" + "".join(_CLASSES[1]))

    def learn(texts: list[str], hinted: Sequence[Piece]) -> list[Any]:
        if not any(texts):
            return []
        if not all(each.isprintable() or each.isspace() for text in texts for each in set(text)):
            raise _NoForm
        for match in matches(texts, layout_of(hinted)):
            try:
                pieces = _Fitter(match, keywords, len(texts)).pieces(names)
            except _NoForm:
                continue
            ending = Counter(text[len(text.rstrip()) :] for text in texts).most_common(1)[0][0]
            return pieces + ["\n"] * ("\n" in ending)
        raise _NoForm

    try:
        args = [each.args for each in short]
        form = {
            "args": [f"{each}\n" for each in args[0]]
            if len(set(args)) == 1
            else learn(["\n".join(each) for each in args], hint.args),
            "stdin": learn([each.stdin for each in short], hint.stdin),
            "files": {
                name: learn([each.files[name] for each in short], hint.files.get(name, ()))
                for name in short[0].files
            },
        }
    except (_NoForm, StopIteration):
        return None
    learnt = FormSpec.model_validate({key: value for key, value in form.items() if value})
    space = FormSpace(learnt)
    is_sound = not any(learnt.mistakes()) and all(space.read(each) is not None for each in short)
    return learnt if is_sound and space.pieces else None


class _Fitter:
    """Turns what a layout matched into pieces."""

    def __init__(self, match: Match, keywords: Collection[str], samples: int) -> None:
        self._match = match
        self._keywords = keywords
        self._samples = samples
        self._values: dict[Position, _Keys] = {}
        # Each key that is to hold the name of the number at a position.
        self._references: list[tuple[_Keys, str, Position, str]] = []

    def pieces(self, names: Iterator[str]) -> list[Any]:
        pieces = self._sequence(self._match.layout, ())
        for keys, key, at, suffix in sorted(self._references, key=lambda each: each[2]):
            kinds = {"at_least": "real", "at_most": "real", "as_long_as": "string"}
            if self._values[at].get("type") not in ("int", kinds.get(key, "int")):
                raise _NoForm
            if "name" not in self._values[at]:
                self._values[at]["name"] = next(names)
            keys[key] = self._values[at]["name"] + suffix
        return pieces

    def _sequence(self, nodes: Sequence[Node], above: Position) -> list[Any]:
        pieces: list[Any] = []
        for number, node in enumerate(nodes):
            at = (*above, number)
            pieces += filter(None, [self._blank(at) if number else ""])
            texts = {each.text for each in self._match.values.get(at, ())}
            before = nodes[number - 1]
            if node.body:
                pieces.append(self._repeat(node, at))
            elif number and before.body and before.count is None and len(texts) == 1:
                self._exclude((*above, number - 1, 0), *texts)
                pieces += texts
            else:
                self._values[at] = self._value(at)
                pieces.append(self._values[at])
        return pieces

    def _blank(self, at: Position) -> str:
        seen = self._match.blanks.get(at) or Counter(" ")
        blank = seen.most_common(1)[0][0]
        return "\n" if "\n" in blank else blank[:1]

    def _exclude(self, at: Position, end_mark: str) -> None:
        keys = self._values.get(at, {})
        if "min" in keys and re.fullmatch(INTEGER, end_mark):
            keys |= {"never": int(end_mark)} if keys["min"] <= int(end_mark) <= keys["max"] else {}

    def _repeat(self, node: Node, at: Position) -> _Keys:
        counts = self._match.counts[at]
        keys: _Keys = {"repeat": str(node.count), "of": self._sequence(node.body, at)}
        if node.counter is not None:
            self._references.append(
                (keys, "repeat", node.counter, f"{node.count:+}" * bool(node.count))
            )
            counter = self._values[node.counter]
            if "max" in counter:
                counter["max"] = min(counter["max"], max(counter["min"], MAX_COUNT))
        elif node.count is None:
            gaps = [self._match.blanks[(*at, n)] for n in range(-1, len(node.body))]
            is_by_chance = min(counts) == 0 and len(self._match.layout) > 2
            if is_by_chance or any(len({"\n" in blank for blank in seen}) > 1 for seen in gaps):
                # Lines of several lengths mean something that is not understood.
                raise _NoForm
            low, high = _span(counts)
            keys["repeat"] = f"{low}..{min(high, max(low, MAX_COUNT))}"
        if (between := self._blank((*at, -1))) != " ":
            keys["between"] = between
        if len(node.body) == 1 and "min" in keys["of"][0]:
            keys |= _order(self._match.values[(*at, 0)], keys["of"][0])
        elif len(node.body) > 1 and not any(each.body for each in node.body):
            keys |= self._keep_apart([(*at, n) for n in range(len(node.body))])
        return keys

    def _keep_apart(self, members: list[Position]) -> _Keys:
        """Records are often pieces on a board or edges of a graph, which a handout keeps apart."""
        rows = list(zip(*(self._match.values[at] for at in members), strict=False))
        first, second = (self._values.get(at, {}) for at in members[:2])
        are_integers = first.get("type") == second.get("type") == "int"
        if are_integers and all(int(row[0].text) != int(row[1].text) for row in rows):
            self._references.append((second, "other_than", members[0], ""))
        records = {(row[0].run, *(each.text for each in row)) for row in rows}
        return {"distinct": True} if len(records) == len(rows) else {}

    def _value(self, at: Position) -> _Keys:
        texts = [each.text for each in self._match.values[at]]
        if not texts:
            raise _NoForm
        if keys := _number(texts):
            # So many digits are text, and their number may be part of the contract.
            if max(map(len, texts)) <= _DIGITS_OF_A_NUMBER or not self._match_length(at, keys):
                self._relate(at, keys)
            return keys
        keys = _words(texts, self._keywords)
        if keys.get("max_length", 0) > 1 and self._match_length(at, keys):
            return keys
        for other in self._earlier_numbers(at) if "alphabet" in keys and len(texts) > 1 else ():
            if all(each.earlier[other] == str(len(each.text)) for each in self._match.values[at]):
                self._references.append((keys, "length_from", other, ""))
                del keys["min_length"], keys["max_length"]
                break
        return keys

    def _match_length(self, at: Position, keys: _Keys) -> bool:
        """Whether it is as long as a value beside it in every sample. It then stays so."""
        seen = self._match.values[at]
        for other, theirs in self._values.items():
            is_peer = other[:-1] == at[:-1] and theirs.get("type") == keys["type"] != "real"
            if is_peer and all(len(each.text) == len(each.earlier.get(other, "")) for each in seen):
                self._references.append((keys, "as_long_as", other, ""))
                return True
        return False

    def _earlier_numbers(self, at: Position) -> list[Position]:
        """The nearest first, and only those that are at hand wherever this value is."""
        known = [other for other, keys in self._values.items() if "min" in keys and len(other) < 3]
        return [other for other in reversed(known) if at[: len(other) - 1] == other[:-1]]

    def _relate(self, at: Position, keys: _Keys) -> None:
        seen, related = self._match.values[at], set()
        for other in self._earlier_numbers(at):
            gaps = [float(each.text) - float(each.earlier[other]) for each in seen]
            theirs = self._values[other]
            is_index = keys["type"] == theirs["type"] == "int" and keys["min"] == 0
            if max(gaps) <= 0 and keys["max"] > theirs["min"] - is_index:
                key = "below" if is_index and max(gaps) < 0 else "at_most"
            elif min(gaps) >= 0 and keys["min"] < theirs["max"] and len(other) == len(at):
                key = "at_least"
            else:
                continue
            if key not in related:
                related.add(key)
                self._references.append((keys, key, other, ""))


def _span(values: Sequence[Any]) -> tuple[Any, Any]:
    """From one or two values: half as far again each way, but no new sign or further digit."""
    low, high = min(values), max(values)
    if len(set(values)) > 2:
        return low, high

    def outwards(value: Any) -> Any:
        # A round number may be the very limit that the handout sets.
        if value >= 10 and value % 5 == 0:
            return value
        return max(value, min(int(value) * 3 // 2 + 1, 10 ** len(str(int(value))) - 1))

    return (-outwards(-low) if low < 0 else min(low, max(2, int(low) // 2))), (
        outwards(high) if high > 0 else high
    )


def _number(texts: list[str]) -> _Keys | None:
    if not all(re.fullmatch(REAL, text) for text in texts):
        return None
    if not all(re.fullmatch(INTEGER, text) for text in texts):
        low, high = (int(end) if end % 1 == 0 else end for end in _span(list(map(float, texts))))
        step = next(s for s in (0.25, 2**-5, 2**-10, 2**-40) if high - low >= 4 * s or s < 1e-9)
        return {"type": "real", "min": low, "max": high} | ({"step": step} if step < 0.25 else {})
    digits = "".join(texts)
    is_padded = any(re.match(r"0+[1-9]", text) for text in texts)
    is_binary = len(digits) > 2 * len(texts) + 6 and set(digits) <= set("01")
    if is_binary or (is_padded and len(set(map(len, texts))) > 1):
        return None
    low, high = _span(list(map(int, texts)))
    return {"type": "int", "min": low, "max": high} | (
        {"width": len(texts[0])} if is_padded else {}
    )


def _words(texts: list[str], keywords: Collection[str]) -> _Keys:
    distinct, characters = list(dict.fromkeys(texts)), "".join(texts)
    kinds = {
        "number" if re.fullmatch(REAL, text) else "word" if text.isalnum() else "marks"
        for text in texts
    }
    is_character = len(characters) == len(texts)
    is_mixed = any(re.search(r"\w", text) and re.search(r"\W", text) for text in texts)
    # A board such as `x.o` is rows of one length over a few marks.
    is_board = len(set(characters)) <= 5 and len(characters) >= 4 * len(set(characters))
    is_one_kind = (len(kinds) == 1 and not is_mixed) or (is_character and characters.isalnum())
    # Marks are no syntax where some words do without them, and the solution never names them.
    marks = set(re.findall(r"\W", characters))
    is_free = kinds == {"word", "marks"} and marks.isdisjoint(keywords)
    if marks & set("\"'\\") or not (is_one_kind or is_board or is_free):
        raise _NoForm
    if len(distinct) == 1 and not characters.isalnum():
        return {"text": texts[0]}
    is_menu = len(distinct) * 2 <= len(texts) and len(distinct) <= 8
    if is_menu or set(distinct) <= set(keywords) or (is_character and "marks" in kinds):
        return {"one_of": distinct}
    seen = set(characters)
    if len(characters) < 4 * len(seen) or len(seen) > 6:
        seen |= {each for kind in _CLASSES if not seen.isdisjoint(kind) for each in kind}
    low, high = (1, 1) if is_character else _span(list(map(len, texts)))
    alphabet = "".join(sorted(seen))
    return {"type": "string", "alphabet": alphabet, "min_length": low, "max_length": high}


def _order(seen: list[Seen], item: _Keys) -> _Keys:
    lists = defaultdict(list)
    for each in seen:
        lists[each.run].append(float(each.text))
    steps = [after - before for held in lists.values() for before, after in pairwise(held)]
    keys: _Keys = {}
    if len(steps) > 1 and any(steps) and (min(steps) >= 0 or max(steps) <= 0):
        keys["sorted"] = "ascending" if min(steps) >= 0 else "descending"
    # Values are taken to be distinct only where chance would have repeated some.
    pairs = sum(len(held) * (len(held) - 1) / 2 for held in lists.values())
    if item["type"] == "int" and pairs / (item["max"] - item["min"] + 1) >= 2.5:
        keys |= {"distinct": True} if all(len(set(h)) == len(h) for h in lists.values()) else {}
    return keys
