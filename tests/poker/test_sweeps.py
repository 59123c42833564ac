"""The sweeps hold what they claim, and the calls of a block do have one answer."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from tests.poker.support import (
    HANDS_BY_CATEGORY,
    MODULES,
    SPEC,
    cases_of,
    generated,
    inputs_in,
    reference,
)

EXHAUSTIVE = [case for case in SPEC.cases if case.generate and case.generate.exhaustive]
RANKS = bytes(number // 4 for number in range(256))
SUITS = bytes(number % 4 for number in range(256))


def rows_of(cards):
    return zip(*(cards[place::5] for place in range(5)), strict=True)


def case_named(name):
    return next(case for case in SPEC.cases if case.name == name)


def test_the_exhaustive_cases_add_up_to_the_known_totals():
    totals = Counter()
    for block in (block for case in EXHAUSTIVE for block in generated(case)):
        category = reference("hand_evaluate")(*next(inputs_in(block, "hand_evaluate")))
        totals[category] += len(block.rows) // 5
    assert totals == HANDS_BY_CATEGORY


@pytest.mark.slow
def test_each_hand_comes_once_and_in_a_block_of_its_own_strength():
    ranks_seen = set()
    hands = 0
    for block in (block for case in EXHAUSTIVE for block in generated(case, seed=2)):
        rows = block.rows
        assert max(rows) < 52
        different = set(map(frozenset, rows_of(rows)))
        assert len(different) == len(rows) // 5
        assert set(map(len, different)) == {5}
        # Ranks and suitedness are all that an answer depends on. No two blocks share both, so no
        # hand can be in two.
        [ranks] = {tuple(sorted(row)) for row in set(rows_of(rows.translate(RANKS)))}
        [suited] = {len(set(row)) == 1 for row in set(rows_of(rows.translate(SUITS)))}
        assert (ranks, suited) not in ranks_seen
        ranks_seen.add((ranks, suited))
        hands += len(different)
    assert (len(ranks_seen), hands) == (7462, 2_598_960)


def test_the_seed_decides_the_order_of_the_cards():
    wheels = case_named("hand_evaluate on all A-2-3-4-5 hands")
    assert generated(wheels, seed=1) == generated(wheels, seed=1)
    assert generated(wheels, seed=1) != generated(wheels, seed=2)


def test_the_wheel_comes_in_all_120_orders():
    blocks = generated(case_named("hand_evaluate on all A-2-3-4-5 hands"))
    assert len({row for block in blocks for row in rows_of(block.rows.translate(RANKS))}) == 120


def test_the_block_of_all_orders_holds_one_hand():
    blocks = generated(case_named("hand_evaluate on all 120 orders of a hand of each category"))
    assert len(blocks) == 9
    for block in blocks:
        assert len(set(rows_of(block.rows))) == 120
        assert len(set(map(frozenset, rows_of(block.rows)))) == 1


def test_every_strength_meets_itself_and_its_neighbours_in_blocks_of_one_result():
    strength, compare = reference("strength"), reference("hand_compare")
    met = set()
    for block in (block for case in cases_of("hand_compare") for block in generated(case)):
        calls = list(inputs_in(block, "hand_compare"))
        assert len({compare(a, b) for a, b in calls}) == 1
        met |= {(strength(a), strength(b)) for a, b in calls}
    strengths = sorted({a for a, _ in met})
    assert len(strengths) == 7462
    assert all((each, each) in met for each in strengths)
    assert all((a, b) in met and (b, a) in met for a, b in pairwise(strengths))


def test_a_misspelt_group_is_refused_rather_than_swept_as_empty():
    with pytest.raises(ValueError, match="no hand is in the group 'Flushes'"):
        list(MODULES.function("generators", "every_hand")(Random(1), group="Flushes"))
