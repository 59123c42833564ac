"""Inputs with an invariant, such as a heap, built by the library's own functions."""

import re
from collections.abc import Mapping
from random import Random

from grader.answers.tables import CaseValues
from grader.assignment.values.shapes import Shape, Value
from grader.author_tools.proof.gaps import impostor_of
from grader.author_tools.scaffold.call_search import CallSearch

CHAINS = 4
LONGEST = 8
MADE = 30
TEXTS_TRIED = 300
MIN_ROUND_TRIPS = 6
_MAKES = re.compile(r"(?i)create|make|(\b|_)new|init|from")
_UNDOES = re.compile(r"(?i)(\b|_)(de|un)[a-z]")
_Built = dict[str, list[CaseValues]]


def built_calls(searches: Mapping[str, CallSearch]) -> dict[str, list[CaseValues]]:
    """For each function that takes such an input, calls on ones that the library itself made."""
    return _round_trips(searches) | _on_made_structs(searches) | _on_grown_lists(searches)


def _on_made_structs(searches: Mapping[str, CallSearch]) -> _Built:
    """A struct that has a constructor holds only what that can put into it."""
    found: _Built = {}
    for maker_name, maker in searches.items():
        made = maker.signature.outputs.get("result")
        if not made or made.kind != "struct" or not _MAKES.search(maker_name):
            continue
        random = Random(0)
        values = [call.outputs["result"] for call in maker.answered_with([{}] * MADE, random)]
        for name, search in searches.items() if all(values) else ():
            labels = [n for n, of in search.signature.inputs.items() if _same_struct(of, made)]
            # Two inputs are the same now and then.
            given = [{n: random.choice((v, random.choice(values))) for n in labels} for v in values]
            if labels and search is not maker and (calls := search.answered_with(given, random)):
                found.setdefault(name, calls)
    return found


def _same_struct(one: Shape, other: Shape) -> bool:
    first, second = ({n: of.declared.type for n, of in s.fields.items()} for s in (one, other))
    return first == second


def _round_trips(searches: Mapping[str, CallSearch]) -> _Built:
    """Where one function undoes another, only text that survives the trip is sure to be valid."""
    found: _Built = {}
    on_text = [name for name, search in searches.items() if _maps_text(search)]
    for undoer in filter(_UNDOES.search, on_text):
        for doer in (name for name in on_text if not _UNDOES.search(name)):
            forth, share = _trips(searches[doer], searches[undoer])
            if sum(len(_given(a)) != len(_given(b)) for a, b in forth) >= MIN_ROUND_TRIPS:
                trips = forth + [pair[::-1] for pair in _trips(searches[undoer], searches[doer])[0]]
                # The plainest few, and an even sample of the rest.
                trips.sort(key=lambda pair: abs(len(_given(pair[0])) - len(_given(pair[1]))))
                trips = [*trips[: MADE // 5], *trips[MADE // 5 :: max(len(trips) // MADE, 1)]]
                found[undoer] = [back for _, back in trips]
                found |= {doer: [there for there, _ in trips]} if share < 1 else {}
    return found


def _maps_text(search: CallSearch) -> bool:
    shapes = [*search.signature.inputs.values(), *search.signature.outputs.values()]
    return len(search.signature.inputs) == 1 and [each.kind for each in shapes] == ["string"] * 2


def _given(call: CaseValues) -> Value:
    return next(iter(call.inputs.values()))


def _trips(
    first: CallSearch, second: CallSearch
) -> tuple[list[tuple[CaseValues, CaseValues]], float]:
    """The pairs of calls in which the second gives back the first one's input, and their share."""
    random, [label] = Random(0), second.signature.inputs
    calls = first.answered_with([{}] * TEXTS_TRIED, random)
    there = {_given(c): c for c in calls if None not in (_given(c), *c.outputs.values())}
    answers = [{label: answer} for call in there.values() for answer in call.outputs.values()]
    pairs = [
        (there[text], back)
        for back in second.answered_with(answers, random)
        for text in back.outputs.values()
        if text in there and _given(back) in there[text].outputs.values()
    ]
    pairs = list({_given(pair[0]): pair for pair in pairs}.values())
    return pairs, len(pairs) / max(len(there), 1)


def _on_grown_lists(searches: Mapping[str, CallSearch]) -> _Built:
    found: dict[str, list[CaseValues]] = {}
    for builder in searches.values():
        for label, shape in builder.signature.inputs.items():
            if shape.kind != "list" or shape.plain or not (states := _states(builder, label)):
                continue
            for name, search in searches.items():
                own = search.signature.inputs.get(label)
                if own and own.kind == "list" and name not in found:
                    calls = search.answered_with([{label: each} for each in states], Random(name))
                    # What makes or checks the invariant has nothing to do on lists that have it.
                    found |= {name: calls} if calls and not impostor_of(calls) else {}
    return found


def _states(builder: CallSearch, label: str) -> list[Value]:
    """The lists that come of adding to an empty one, if items do not simply go to one end."""
    inputs, random = builder.signature.inputs, Random(0)
    has_index = any(shape.declared.index_of for shape in inputs.values())
    if label not in builder.signature.outputs or has_index or not 2 <= len(inputs) <= 3:
        return []
    states: list[Value] = []
    current: list[Value] = [[] for _ in range(CHAINS)]
    rearranges = False
    for _ in range(LONGEST):
        # A call may find no room, and leave its list as it was.
        calls = builder.answered_with([{label: each} for each in current * 2], random)
        steps = [(c.inputs[label], c.outputs[label]) for c in calls]
        grown = [(old, new) for old, new in steps if len(new or ()) == len(old) + 1]
        if not (current := [new for _, new in grown][:CHAINS]):
            return []
        rearranges |= any(old not in (new[:-1], new[1:]) for old, new in grown)
        states += current
    return [[], *states] if rearranges else []
