"""The suspect lines of one examination."""

from collections.abc import Mapping, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.rows import spread
from grader.basics.lazy import once
from grader.feedback.locating.clues import PLAUSIBILITY, Clues
from grader.feedback.locating.mending import Budget, Mender
from grader.feedback.locating.models import Outline
from grader.feedback.locating.probes import CallProbes, Probe, Probes, RunProbes
from grader.feedback.locating.ranking import ranked, score_of
from grader.judging.examination import Examination
from grader.languages.protocol import Language
from grader.languages.trial_edits import EditableBuild
from grader.records.outcome import Advice, Finding, SuspectLine, Verdict

MAX_TAGS = 3
MAX_TAGS_MENDED = 2
# Of the failing probes, and again of the passing ones.
MAX_WATCHED = 5
# More are kept than are shown, so that a batch can rank them anew beside the classmates' code.
MAX_KEPT = 12
# For the trial edits of one submission. A check with more failures is longer, and may spend more.
BASE_STEPS, STEPS_FOR_A_CASE, MAX_BUDGET = 24_000_000, 400_000, 60_000_000


class Locator:
    def __init__(
        self, examination: Examination, language: Language, solution: Mapping[str, str]
    ) -> None:
        self._examination = examination
        self._spec = examination.spec
        self._language = language
        self._solution = solution
        self._listing = examination.build.listing

    def suspects(self, cases: Sequence[CaseSpec], advice: Sequence[Advice]) -> list[SuspectLine]:
        """`advice` must be that on visible cases. The first lines are for what it puts first."""
        outcomes = self._examination.outcomes
        visible = [
            c for c in cases if c.visible and c.name in outcomes and (c.points or c.required)
        ]
        roots = [each for each in advice if each.kind != "consequence"]
        tags = list(dict.fromkeys(each.tag for each in roots))
        shown = {(each.tag, each.case) for each in roots}
        # Cases that pass play no part, so that a regrade which edits them changes no line.
        failed = sum(outcomes[case.name].verdict.failed for case in visible)
        steps = min(BASE_STEPS + STEPS_FOR_A_CASE * failed, MAX_BUDGET)
        mended = min(len(tags), MAX_TAGS_MENDED)
        rankings = [
            self._of_tag(
                tag,
                [c for c in visible if self._spec.tag_of(c) == tag or (tag, c.name) in shown],
                Budget(steps // mended if number < mended else 0),
            )
            for number, tag in enumerate(tags[:MAX_TAGS])
        ]
        return _merged([each for each in rankings if each])

    def _of_tag(self, tag: str, cases: Sequence[CaseSpec], budget: Budget) -> list[SuspectLine]:
        probes = self._probes(cases)
        clues = self.clues(cases, probes, budget)
        return ranked(clues, tag) or self._definition(tag, cases)

    def clues(self, cases: Sequence[CaseSpec], probes: Probes | None, budget: Budget) -> Clues:
        clues, outcomes = Clues(), [self._examination.outcomes[case.name] for case in cases]
        clues.add_findings(
            finding
            for outcome in outcomes
            # The last finding of a leak is the function that should have freed.
            for finding in outcome.findings[:: -1 if outcome.verdict is Verdict.LEAKED else 1]
            if outcome.verdict.failed and finding.kind != "evidence"
            if finding.kind != "leak" or outcome.verdict is Verdict.LEAKED
        )
        if probes is None or (build := self._editable) is None:
            return clues
        chosen = _worth_watching(probes.all)
        watched = dict(zip(chosen, probes.watch(build, chosen), strict=True))
        clues.add_coverage(watched, probes.noun)
        reached = frozenset(clues.by_line)
        clues.add_endings(watched)
        clues.add_writers(watched)
        # A slip in a function that the failing calls never enter explains nothing.
        warnings = [w for w in build.warnings if self._is_near(w, reached)]
        clues.add_warnings(warnings, reached)
        clues.add_edits(build.edits)
        self._add_differences(clues)
        scores = {line: score_of(evidence) for line, evidence in clues.by_line.items()}
        edits = [edit for edit in build.edits if edit.line in scores]
        if all(probe.wording_only for probe in chosen if probe.fails):
            edits = [edit for edit in edits if edit.kind in ("format", "structure", "deletion")]
        edits.sort(key=lambda edit: -scores[edit.line] - 6 * PLAUSIBILITY[edit.kind])
        clues.add_effects(Mender(build, probes, watched, budget).effects_of(edits), probes)
        return clues

    def _probes(self, cases: Sequence[CaseSpec]) -> Probes | None:
        """None if no run or call of these cases fails."""
        functions, programs = self._examination.functions, self._examination.programs
        options: list[Probes] = [RunProbes(programs, cases)] if programs else []
        if functions:
            trials = [functions.trials[c.name] for c in cases if c.name in functions.trials]
            trials = [trial for trial in trials if trial.verdict is not Verdict.MISSING]
            options.insert(0, CallProbes(list(self._examination.signatures.values()), trials))
        return next((each for each in options if any(probe.fails for probe in each.all)), None)

    @once
    def _editable(self) -> EditableBuild | None:
        return self._examination.build.editable()

    def _is_near(self, finding: Finding, reached: frozenset[tuple[str, int]]) -> bool:
        name, line = finding.file or "", finding.line or 0
        around = [
            range(each.first_line, each.last_line + 1)
            for each in self._language.definitions(name, self._listing.sources[name])
            if each.first_line <= line <= each.last_line
        ]
        return not around or any((name, number) in reached for number in around[0])

    def _add_differences(self, clues: Clues) -> None:
        if not self._solution:
            return
        own, model = (Outline(self._language, s) for s in (self._listing.sources, self._solution))
        found = {"unusual": own.unusual_lines([model]), "differs": own.differing_lines(model)}
        for kind, strengths in found.items():
            for line in strengths.keys() & clues.by_line.keys():
                clues.add(line, kind, strengths[line])

    def _definition(self, tag: str, cases: Sequence[CaseSpec]) -> list[SuspectLine]:
        """The last resort: the function that the cases are about, or that their names mention."""
        failed = [case for case in cases if self._examination.outcomes[case.name].verdict.failed]
        names = " ".join((tag, *(case.name for case in failed if case.kind == "suite"))).lower()
        defined = [
            (name, each)
            for name, text in self._listing.sources.items()
            for each in self._language.definitions(name, text)
        ]
        named = [pair for pair in defined if pair[1].name == tag]
        named = named or [p for p in defined if len(p[1].name) > 2 and p[1].name.lower() in names]
        if not named and len(defined) == 1 and any(case.kind != "rule" for case in failed):
            named = defined
        return [
            SuspectLine(
                name, each.first_line, f"starts `{each.name}`, which is tested here", tag=tag
            )
            for name, each in sorted(named, key=lambda pair: -len(pair[1].name))[:1]
        ]


def _worth_watching(probes: Sequence[Probe]) -> list[Probe]:
    """Failures first, from the middle size outwards: the least inputs are often special."""
    chosen: list[Probe] = []
    for fails in (True, False):
        alike = sorted((p for p in probes if p.fails is fails), key=lambda probe: probe.size)
        picked = [alike[number] for number in spread(len(alike), MAX_WATCHED)]
        # Each way of failing is seen at least once.
        ways = {(probe.verdict, probe.wording_only): probe for probe in reversed(alike)}
        seen = {(probe.verdict, probe.wording_only) for probe in picked}
        middle = len(picked) // 2
        chosen += [*picked[middle:], *picked[:middle], *(ways[w] for w in ways if w not in seen)]
    return chosen


def _merged(rankings: Sequence[Sequence[SuspectLine]]) -> list[SuspectLine]:
    """The best line of each tag, and then the first tag's others. A proof needs no others."""
    if not rankings:
        return []
    first, *others = rankings
    # Another tag's mere guess would push out a better one for what is to be fixed first.
    best = [each[0] for each in others if each[0].proved or len(first) == 1 or first[0].proved]
    rest = [each for each in first[1:] if not first[0].proved or each.edit]
    unique: dict[tuple[str, int], SuspectLine] = {}
    for each in (first[0], *best, *rest):
        unique.setdefault((each.file, each.line), each)
    return list(unique.values())[:MAX_KEPT]
