"""Lists with an invariant, such as a heap, built by the function that adds to them."""

from collections.abc import Mapping
from random import Random

from grader.answers.tables import CaseValues
from grader.assignment.values.shapes import Value
from grader.author_tools.proof.gaps import impostor_of
from grader.author_tools.scaffold.call_search import CallSearch

CHAINS = 4
LONGEST = 8


def built_calls(searches: Mapping[str, CallSearch]) -> dict[str, list[CaseValues]]:
    """For each function that takes such a list, calls on lists that the library itself made."""
    found: dict[str, list[CaseValues]] = {}
    for builder in searches.values():
        for label, shape in builder.signature.inputs.items():
            if shape.kind != "list" or shape.plain or not (states := _states(builder, label)):
                continue
            for name, search in searches.items():
                own = search.signature.inputs.get(label)
                if own and own.kind == "list" and name not in found:
                    calls = search.answered_with(label, states, Random(name))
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
        calls = builder.answered_with(label, current * 2, random)
        steps = [(c.inputs[label], c.outputs[label]) for c in calls]
        grown = [(old, new) for old, new in steps if len(new or ()) == len(old) + 1]
        if not (current := [new for _, new in grown][:CHAINS]):
            return []
        rearranges |= any(old not in (new[:-1], new[1:]) for old, new in grown)
        states += current
    return [[], *states] if rearranges else []
