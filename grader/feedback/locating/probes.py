"""The runs or calls of one tag, as things that can be watched and repeated under an edit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import eq
from typing import Protocol

from grader.answers.output_tokens import shared_start
from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.rows import spread
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import function_number
from grader.authoring import ProgramOutput
from grader.judging.program_cases import ProgramCases, RunTrial
from grader.judging.trials import CallTrial, differing_outputs
from grader.languages.programs import key_of
from grader.languages.trial_edits import EditableBuild, TrialEdit, Watched
from grader.records.outcome import Verdict

# How near an answer comes. Below these two, it is the likeness of the texts.
RIGHT, RIGHT_RESULTS, MOST_ALIKE = 1.0, 0.9, 0.8
NO_ANSWER = -1.0
MAX_CALLS = 1500
_MAX_COMPARED_BYTES = 4000
_PIECE = re.compile(rb"-?\d+(?:\.\d+)?|[A-Za-z]+|\S|\n")
_ANSWERED = (Verdict.PASSED, Verdict.WRONG_ANSWER, Verdict.LEAKED)


@dataclass(frozen=True)
class Probe:
    """One run, or one call with those that must come before it."""

    # Its place among the probes of its tag.
    number: int
    verdict: Verdict
    size: int
    wording_only: bool = False
    # The offset in standard output of the first wrong byte.
    first_wrong_byte: int | None = None

    @property
    def fails(self) -> bool:
        return self.verdict is not Verdict.PASSED


class Probes(Protocol):
    @property
    def all(self) -> Sequence[Probe]: ...

    @property
    def noun(self) -> str: ...

    @property
    def shared_trials(self) -> int:
        """How many probes one process can answer."""

    def watch(self, build: EditableBuild, probes: Sequence[Probe]) -> list[Watched]: ...

    def nearness(self, probe: Probe, answer: ProgramOutput | bytes | None) -> float: ...

    def under(
        self, build: EditableBuild, edits: Sequence[TrialEdit], probes: Sequence[Probe], steps: int
    ) -> list[list[float]]:
        """For each edit, how near each answer comes. `steps` is the most for one probe."""


class RunProbes:
    noun = "run"
    shared_trials = 1

    def __init__(self, programs: ProgramCases, cases: Sequence[CaseSpec]) -> None:
        self._programs = programs
        judged = [
            (case, trial)
            for case in cases
            for trial in programs.trials.get(case.name, ())
            if trial.verdict is not Verdict.NEEDS_REVIEW
        ]
        # Of several cases that judge one run, the one that finds most fault speaks for it.
        judged.sort(key=lambda pair: (pair[1].verdict.failed, pair[1].has_wrong_results))
        self._runs = list({key_of(t.expected.given): (case, t) for case, t in judged}.values())
        self.all = [_run_probe(number, trial) for number, (_, trial) in enumerate(self._runs)]
        self._known: dict[tuple[int, str], float] = {}

    def watch(self, build: EditableBuild, probes: Sequence[Probe]) -> list[Watched]:
        return [build.watch_run(self._runs[each.number][1].expected.given) for each in probes]

    def nearness(self, probe: Probe, answer: ProgramOutput | bytes | None) -> float:
        if not isinstance(answer, ProgramOutput):
            return NO_ANSWER
        if (key := (probe.number, repr(answer))) not in self._known:
            case, trial = self._runs[probe.number]
            wanted = trial.expected.output.stdout
            alike = likeness(wanted, answer.stdout)
            # Telling results from wording is slow, and few outputs come near enough to need it.
            is_near = sorted(_numbers(wanted)) == sorted(_numbers(answer.stdout)) or alike > 0.5
            by_results = is_near or case.compare == "results"
            found = self._programs.judge_output(case, trial.expected, answer, by_results)
            near = RIGHT_RESULTS + alike / 20 if found.wording_only else MOST_ALIKE * alike
            self._known[key] = RIGHT if found.right else near
        return self._known[key]

    def under(
        self, build: EditableBuild, edits: Sequence[TrialEdit], probes: Sequence[Probe], steps: int
    ) -> list[list[float]]:
        table: list[list[float]] = [[] for _ in edits]
        for probe in probes:
            outputs = build.run_with(edits, self._runs[probe.number][1].expected.given, steps)
            for number, row in enumerate(table):
                row.append(self.nearness(probe, outputs[number] if number < len(outputs) else None))
        return table


def _run_probe(number: int, trial: RunTrial) -> Probe:
    given = trial.expected.given
    size = len(given.stdin) + sum(map(len, (*given.args, *given.files.values())))
    wording_only = trial.verdict.failed and not trial.has_wrong_results
    wrong_at = trial.comparison.first_wrong_byte if trial.verdict is Verdict.WRONG_ANSWER else None
    return Probe(number, trial.verdict, size, wording_only, wrong_at)


class CallProbes:
    noun = "call"

    def __init__(self, signatures: Sequence[Signature], trials: Sequence[CallTrial]) -> None:
        self._signatures = signatures
        # The calls of each probe, and the right answer to each.
        self._scripts: list[tuple[list[bytes], list[bytes]]] = []
        self.all: list[Probe] = []
        self._independent = all(trial.table.independent for trial in trials)
        self.shared_trials = MAX_CALLS if self._independent else 1
        for trial in trials:
            self._add(trial, MAX_CALLS // len(trials) + 1)

    def _add(self, trial: CallTrial, most: int) -> None:
        table = trial.table
        ended_at = trial.failing_call if trial.verdict not in _ANSWERED else None
        if not table.independent:
            wrong = trial.wrong[0] if trial.wrong else None
            last = next(n for n in (ended_at, wrong, len(table.inputs) - 1) if n is not None)
            verdict = Verdict.PASSED if ended_at is None and wrong is None else trial.verdict
            rows, answers = (list(r.pick(range(last + 1))) for r in (table.inputs, table.answers))
            return self._add_script(rows, answers, verdict)
        wrongs = set(trial.wrong[:: len(trial.wrong) // most + 1])
        answered = min(len(trial.result.replies), len(table.inputs))
        numbers = {*range(min(table.typed, answered)), *spread(answered, most), *wrongs}
        chosen = sorted(numbers | ({ended_at} if ended_at is not None else set()))
        replies = dict(
            zip(sorted(numbers), trial.result.replies.pick(sorted(numbers)), strict=True)
        )
        picked = zip(chosen, table.inputs.pick(chosen), table.answers.pick(chosen), strict=True)
        for number, row, answer in picked:
            is_right = self._nearness(row, answer, replies.get(number)) == RIGHT
            verdict = Verdict.PASSED if is_right else Verdict.WRONG_ANSWER
            self._add_script([row], [answer], trial.verdict if number == ended_at else verdict)
        return None

    def _add_script(self, rows: list[bytes], answers: list[bytes], verdict: Verdict) -> None:
        if rows:
            self.all.append(Probe(len(self.all), verdict, sum(map(len, rows))))
            self._scripts.append((rows, answers))

    def watch(self, build: EditableBuild, probes: Sequence[Probe]) -> list[Watched]:
        return build.watch_calls([self._scripts[each.number][0] for each in probes])

    def nearness(self, probe: Probe, answer: ProgramOutput | bytes | None) -> float:
        rows, answers = self._scripts[probe.number]
        return self._nearness(rows[-1], answers[-1], answer if isinstance(answer, bytes) else None)

    def under(
        self, build: EditableBuild, edits: Sequence[TrialEdit], probes: Sequence[Probe], steps: int
    ) -> list[list[float]]:
        table: list[list[float]] = [[] for _ in edits]
        for together in [probes] if self._independent else [[each] for each in probes]:
            rows = [row for each in together for row in self._scripts[each.number][0]]
            answers = [row for each in together for row in self._scripts[each.number][1]]
            replied = build.call_with(edits, rows, steps * len(together))
            for number, near in enumerate(table):
                replies = [*(replied[number] if number < len(replied) else ()), *[None] * len(rows)]
                found = list(map(self._nearness, rows, answers, replies))
                near += found if self._independent else [min(found)]
        return table

    def _nearness(self, row: bytes, answer: bytes, reply: bytes | None) -> float:
        if reply is None:
            return NO_ANSWER
        if not differing_outputs(self._signatures[function_number(row)], answer, reply):
            return RIGHT
        return MOST_ALIKE * _likeness_of(answer, reply)


def likeness(expected: bytes, actual: bytes) -> float:
    """From 0 to 1, for two outputs."""
    return _likeness_of(
        *(_PIECE.findall(text[:_MAX_COMPARED_BYTES]) for text in (expected, actual))
    )


def _likeness_of(wanted: Sequence[object], found: Sequence[object]) -> float:
    in_place = sum(map(eq, wanted, found))
    anywhere = (Counter(wanted) & Counter(found)).total()
    longest = max(len(wanted), len(found), 1)
    return (shared_start([wanted, found]) + in_place + anywhere) / (3 * longest)


def _numbers(output: bytes) -> list[bytes]:
    return re.findall(rb"\d+", output[:_MAX_COMPARED_BYTES])
