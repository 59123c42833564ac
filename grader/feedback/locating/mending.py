"""Trying small edits of the code against the cases, within a budget."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.feedback.locating.probes import NO_ANSWER, RIGHT, RIGHT_RESULTS, Probe, Probes
from grader.languages.tracing import MAX_STEPS
from grader.languages.trial_edits import EditableBuild, TrialEdit, Watched

MAX_LEADS = 3
CALLS_IN_A_LEAD = 4
MAX_FOLLOWED = 40
MAX_FOLLOWED_OF_A_LINE = 6
MAX_PROVED = 10
# An edit may do this many times the work of the unedited code, and some more.
STEPS_FACTOR, SPARE_STEPS = 6, 15_000
# The least for a probe that the unedited code does not finish.
STEPS_WITHOUT_AN_END = 80_000


@dataclass
class Budget:
    """Counted in steps, which repeat exactly, so that one submission always gets the same lines."""

    steps: int

    def allows(self, count: int, cost: int, share: float = 1) -> int:
        """How many of so many trials can be paid from that share of what is left. They are."""
        paid = max(min(count, int(self.steps * share) // max(cost, 1)), 0)
        self.steps -= paid * cost
        return paid


@dataclass
class Effect:
    """What one edit did."""

    edit: TrialEdit
    # Whether a wrong answer became another one, or none.
    changes: bool = False
    # From 0 to 1: how much nearer the wrong answers came, less what right ones lost.
    nearer: float = 0
    # The share of watched failures that it mends, less that of right answers which it spoils.
    gain: float = 0
    # Whether all watched probes then have the right results, whatever their wording.
    mends_results: bool = False
    # Whether every probe is then right.
    mends: bool = False


class Mender:
    def __init__(
        self, build: EditableBuild, probes: Probes, watched: Mapping[Probe, Watched], budget: Budget
    ) -> None:
        self._build = build
        self._probes = probes
        self._watched = watched
        self._budget = budget
        self._before = {probe: probes.nearness(probe, w.answer) for probe, w in watched.items()}
        self._effects: dict[TrialEdit, Effect] = {}
        self._followed: set[TrialEdit] = set()

    def effects_of(self, edits: Sequence[TrialEdit]) -> list[Effect]:
        """The likeliest edits come first, since the budget may not reach the last."""
        # What goes wrong only in the graded build cannot be mended in this one.
        failing = [probe for probe, near in self._before.items() if probe.fails and near < RIGHT]
        failing = [probe for probe in failing if not probe.wording_only] or failing
        size = min(self._probes.shared_trials, CALLS_IN_A_LEAD)
        for start in range(0, len(failing), size)[:MAX_LEADS]:
            lead = failing[start : start + size]
            lines = frozenset().union(*(self._watched[probe].lines for probe in lead))
            reached = [e for e in edits if e.line in lines and e not in self._followed]
            # Only the first lead may have edits built. The others choose among the same.
            reached = [edit for edit in reached if edit in self._effects or not start]
            chosen = reached[: self._budget.allows(len(reached), self._cost(lead), share=0.6)]
            self._follow(self._promising(chosen, lead))
            if any(effect.mends_results for effect in self._effects.values()):
                break
        return list(self._effects.values())

    def _promising(self, edits: Sequence[TrialEdit], lead: Sequence[Probe]) -> list[TrialEdit]:
        found = []
        for edit, after in zip(edits, self._under(edits, lead), strict=True):
            effect = self._effects.setdefault(edit, Effect(edit))
            before = [self._before[probe] for probe in lead]
            effect.changes |= after != before
            if (progress := sum(map(_progress, before, after))) > 0:
                found.append((progress, edit))
        kept: list[TrialEdit] = []
        for _, edit in sorted(found, key=lambda pair: -pair[0]):
            kept += [edit] * (sum(e.line == edit.line for e in kept) < MAX_FOLLOWED_OF_A_LINE)
        return kept[:MAX_FOLLOWED]

    def _follow(self, edits: Sequence[TrialEdit]) -> None:
        probes = list(self._watched)
        edits = edits[: self._budget.allows(len(edits), self._cost(probes))]
        self._followed.update(edits)
        failing = sum(probe.fails for probe in probes)
        whole = []
        for edit, row in zip(edits, self._under(edits, probes), strict=True):
            effect = self._effects[edit]
            pairs = [(self._before[probe], after) for probe, after in zip(probes, row, strict=True)]
            mended = sum(_rank(after) > _rank(before) for before, after in pairs)
            spoilt = sum(_rank(after) < _rank(before) for before, after in pairs)
            effect.gain = max(min(mended / failing, 1) - spoilt / max(len(probes) - failing, 2), 0)
            effect.nearer = max(sum(_progress(*pair) for pair in pairs) / failing, 0)
            effect.mends_results = min(row) >= RIGHT_RESULTS and mended > 0
            whole += [edit] * (min(row) == RIGHT)
        self._prove(whole)

    def _prove(self, edits: Sequence[TrialEdit]) -> None:
        """It costs about what the check did for the same probes, so it is outside the budget."""
        rest = [probe for probe in self._probes.all if probe not in self._watched]
        # One edit of each line goes first, so that no rival line is left untried.
        firsts = list({edit.line: edit for edit in reversed(edits)}.values())[::-1]
        edits = list(dict.fromkeys([*firsts, *edits]))[: MAX_PROVED if rest else None]
        size = self._probes.shared_trials
        for start in range(0, len(rest), size):
            rows = zip(edits, self._under(edits, rest[start : start + size]), strict=True)
            verdicts = {edit: min(row) == RIGHT for edit, row in rows}
            edits = [edit for edit in edits if verdicts[edit]]
            for edit, holds in verdicts.items():
                self._effects[edit].mends_results = holds
        for edit in edits:
            self._effects[edit].mends = True

    def _under(self, edits: Sequence[TrialEdit], probes: Sequence[Probe]) -> list[list[float]]:
        steps = max(map(self._limit, probes))
        return self._probes.under(self._build, edits, probes, steps) if edits else []

    def _limit(self, probe: Probe) -> int:
        watched = self._watched.get(probe)
        if watched is None:
            return MAX_STEPS
        if watched.answer is not None:
            return STEPS_FACTOR * watched.steps + SPARE_STEPS
        ended = (each.steps for each in self._watched.values() if each.answer is not None)
        return max(STEPS_FACTOR * max(ended, default=0), STEPS_WITHOUT_AN_END)

    def _cost(self, probes: Sequence[Probe]) -> int:
        starts = -(-len(probes) // self._probes.shared_trials)
        steps = (min(self._watched[probe].steps, self._limit(probe)) for probe in probes)
        return starts * self._build.steps_of_a_start + sum(steps)


def _rank(nearness: float) -> int:
    return (nearness >= RIGHT_RESULTS) + (nearness == RIGHT)


def _progress(before: float, after: float) -> float:
    """From -1 to 1: the share of the way to a right answer that was made, or lost."""
    before, after = (-0.1 if each == NO_ANSWER else each for each in (before, after))
    return (after - before) / (RIGHT - before) if after > before else after - before
