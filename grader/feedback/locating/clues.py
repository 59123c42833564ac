"""What speaks for each line of the code as the place of a mistake."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.basics.text import count_of
from grader.feedback.locating.mending import Effect
from grader.feedback.locating.probes import Probe, Probes
from grader.languages.tracing import Line
from grader.languages.trial_edits import EditKind, TrialEdit, Watched
from grader.records.outcome import Finding, Verdict

# How often an edit of each kind that mends the cases is at the student's own mistake.
PLAUSIBILITY: Mapping[EditKind, float] = {
    "bound": 1.0,
    "format": 1.0,
    "start": 0.9,
    "operator": 0.8,
    "variable": 0.8,
    "constant": 0.8,
    "structure": 0.7,
    "deletion": 0.7,
}
_ENDLESS = (Verdict.TIMED_OUT, Verdict.OVER_LIMIT, Verdict.OUT_OF_MEMORY)


@dataclass
class Evidence:
    """For one line."""

    # The strength of each kind of clue, from 0 to 1.
    strengths: dict[str, float] = field(default_factory=dict)
    # What some of them say, as it reads on from the place.
    reasons: dict[str, str] = field(default_factory=dict)
    # The most plausible edit that makes every probe right.
    mend: TrialEdit | None = None


class Clues:
    """The evidence on one tag's failure, by line."""

    def __init__(self) -> None:
        self.by_line: dict[Line, Evidence] = defaultdict(Evidence)

    def add(self, line: Line, kind: str, strength: float = 1, reason: str = "") -> None:
        evidence = self.by_line[line]
        if strength > evidence.strengths.get(kind, 0):
            evidence.strengths[kind] = strength
            evidence.reasons[kind] = reason

    def add_findings(self, findings: Iterable[Finding]) -> None:
        for number, found in enumerate(findings):
            if found.file and found.line:
                self.add((found.file, found.line), "finding", 1 / (number + 1), found.message)

    def add_warnings(self, warnings: Iterable[Finding], reached: frozenset[Line]) -> None:
        for found in warnings:
            line = (found.file or "", found.line or 0)
            self.add(line, "warning", 1 if line in reached else 0.3, found.message)

    def add_coverage(self, watched: Mapping[Probe, Watched], noun: str) -> None:
        failing = [each.lines for probe, each in watched.items() if probe.fails]
        passing = Counter(
            n for probe, each in watched.items() if not probe.fails for n in each.lines
        )
        for line, count in Counter(line for lines in failing for line in lines).items():
            self.add(line, "reached", count / len(failing))
            self.add(line, "coverage", count / math.sqrt(len(failing) * (count + passing[line])))
            if passing and not passing[line]:
                reason = f"runs in a {noun} that goes wrong"
                self.add(line, "only_failing", count / len(failing), reason)

    def add_endings(self, watched: Mapping[Probe, Watched]) -> None:
        in_right_runs = {f.line for p, each in watched.items() if not p.fails for f in each.faults}
        for probe, each in watched.items():
            if not probe.fails:
                continue
            if each.answer is None and probe.verdict in _ENDLESS and each.endless_loop:
                self.add(each.endless_loop, "endless", 1, "starts the loop that does not end")
            elif each.answer is None and probe.verdict is not Verdict.WRONG_ANSWER and each.last:
                self.add(each.last, "last", 1, "is the last line that was reached")
            for number, fault in enumerate(each.faults):
                strength = (0.5 if fault.line in in_right_runs else 1) / (number + 1)
                self.add(fault.line, "fault", strength, fault.message)
                self.add(fault.declared, "declaration", strength, fault.of_declaration)

    def add_writers(self, watched: Mapping[Probe, Watched]) -> None:
        shares: Counter[tuple[Line, str]] = Counter()
        wrong = [(p, each) for p, each in watched.items() if p.first_wrong_byte is not None]
        for probe, each in wrong:
            offset, kind = (
                probe.first_wrong_byte or 0,
                "wording" if probe.wording_only else "writer",
            )
            at = [line for end, line in each.writers if end > offset][:1]
            before = [line for end, line in each.writers if end >= offset > 0][:1]
            for line in dict.fromkeys([*at, *before] or [n for _, n in each.writers[-1:]]):
                shares[line, kind] += 1
        for (line, kind), count in shares.items():
            words = "the wording differs" if kind == "wording" else "the output first goes wrong"
            self.add(line, kind, 0.5 + count / len(wrong) / 2, f"prints where {words}")

    def add_edits(self, edits: Sequence[TrialEdit]) -> None:
        """A line on which much can be changed is one on which much can be wrong."""
        for line, count in Counter(edit.line for edit in edits).items():
            if line in self.by_line:
                self.add(line, "intricate", min(math.log1p(count) / 4, 1))
        for edit in edits:
            if edit.kind == "bound" and edit.line in self.by_line:
                self.add(edit.line, "bounds")

    def add_effects(self, effects: Sequence[Effect], probes: Probes) -> None:
        mended = {effect.edit.line for effect in effects if effect.mends_results}
        best = max((effect.nearer for effect in effects), default=0)
        tried = f"{'all ' * (len(probes.all) > 1)}{count_of(len(probes.all), probes.noun)}"
        for effect in sorted(effects, key=lambda each: -PLAUSIBILITY[each.edit.kind]):
            line, weight = effect.edit.line, PLAUSIBILITY[effect.edit.kind]
            self.add(line, "feeds", effect.changes, "has a part in the wrong result")
            helps = f"decides some of the wrong {probes.noun}s: a small change here mends them"
            self.add(line, "gain", weight * effect.gain, helps)
            self.add(line, "nearer", weight * effect.nearer, "has a part in the wrong result")
            self.add(line, "nearest", bool(best) and effect.nearer == best)
            if effect.mends_results:
                self.add(line, "rivals", 1 / len(mended))
            if effect.mends:
                self.add(line, "mend", weight, f"needs only a small change to get {tried} right")
                self.by_line[line].mend = self.by_line[line].mend or effect.edit
