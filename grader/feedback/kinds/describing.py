"""One sentence on the kind of a mistake. It is true of every wrong answer that it is given."""

from collections.abc import Collection, Sequence
from itertools import combinations

from grader.feedback.kinds.answer_traits import Trait, answer_traits
from grader.feedback.kinds.input_traits import shared_trait
from grader.feedback.kinds.observations import Observation

# Past this many wrong answers nothing is claimed, since each would have to be checked.
MAX_OBSERVATIONS = 3000
_MAX_TRAITS_PAIRED = 24
# Of fewer wrong answers, chance makes each off in a way of its own.
_LEAST_FOR_TWO_BUGS = 4


def describe_kind(
    wrong: Sequence[Observation],
    right: Sequence[Observation],
    unset: Collection[int],
    *,
    is_output: bool,
) -> str | None:
    """Without its full stop. `wrong` must be all of them, and `right` may be a sample."""
    traits = [answer_traits(each, unset, is_output) for each in wrong]
    how, when = _how_off(traits), shared_trait(wrong, right)
    if how and when and not ("should be `" in how and "right answer is" in when):
        said = f"{how}, and this happens only when {when}"
    else:
        said = how or (when and f"the result is wrong only when {when}") or ""
    return said[:1].upper() + said[1:] or None


def _how_off(traits: Sequence[Sequence[Trait]]) -> str | None:
    holders: dict[Trait, set[int]] = {}
    for number, own in enumerate(traits):
        for trait in own:
            holders.setdefault(trait, set()).add(number)
    common = [trait for trait, numbers in holders.items() if len(numbers) == len(traits)]
    if common and (not common[0].is_vague or len(traits) < _LEAST_FOR_TWO_BUGS):
        return common[0].clause
    # Two bugs at once.
    widest = sorted(holders, key=lambda trait: (trait.is_vague, -len(holders[trait])))
    for one, other in combinations(widest[:_MAX_TRAITS_PAIRED], 2):
        covers = len(holders[one] | holders[other]) == len(traits)
        is_thin = other.is_vague and (common or len(holders[one]) * 2 < len(traits))
        if covers and not one.is_vague and not is_thin:
            return f"sometimes {one.clause}, and otherwise {other.clause}"
    return common[0].clause if common else None
