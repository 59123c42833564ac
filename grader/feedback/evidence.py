"""What a function answered over a set of cases: exact counts, and a sample of the calls."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.rows import WINDOW_ROWS, spread
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import END, function_number
from grader.basics.text import count_of
from grader.feedback.probing import AnsweredCall
from grader.judging.trials import CallTrial

WRONG_SAMPLED_IN_A_CASE = 150
RIGHT_SAMPLED_IN_A_CASE = 100


@dataclass
class CallEvidence:
    signature: Signature
    wrong: list[AnsweredCall] = field(default_factory=list)
    right: list[AnsweredCall] = field(default_factory=list)
    # The trials whose generated calls are this function's.
    generated: list[CallTrial] = field(default_factory=list)
    wrong_count: int = 0
    call_count: int = 0
    wrong_in_exhaustive: int = 0
    # Whether every input that there is has been tried.
    exhaustive: bool = False

    @property
    def extent(self) -> str:
        noun = self.signature.noun
        if self.exhaustive and self.wrong_in_exhaustive:
            return f" ({count_of(self.wrong_in_exhaustive, noun)}; all others are right)"
        if self.call_count == 1 or not self.signature.inputs:
            return ""
        share = "all" if self.wrong_count == self.call_count else f"{self.wrong_count:,} of the"
        return f" (wrong for {share} {count_of(self.call_count, noun)} tried)"

    def every_wrong(self, most: int) -> list[AnsweredCall] | None:
        """All the wrong calls, and not just the sample. None if there are more than `most`."""
        if self.wrong_count > most:
            return None
        calls = list(self.wrong)
        for trial in self.generated:
            numbers = [number for number in trial.wrong if number >= trial.table.typed]
            tables = (trial.table.inputs, trial.table.answers, trial.result.replies)
            calls += map(AnsweredCall, *(each.pick(numbers) for each in tables))
        return list(dict.fromkeys(calls))

    def answer_pairs(self) -> Counter[tuple[bytes, bytes]]:
        """How often each expected answer came back as each actual one, over all the calls."""
        pairs: Counter[tuple[bytes, bytes]] = Counter()
        for trial in self.generated:
            for start in range(trial.table.typed, len(trial.result.replies), WINDOW_ROWS):
                expected, actual = (
                    rows.span(start, start + WINDOW_ROWS).split(END)[:-1]
                    for rows in (trial.table.answers, trial.result.replies)
                )
                if expected == actual:
                    pairs.update({(each, each): expected.count(each) for each in set(expected)})
                else:
                    pairs.update(zip(expected, actual, strict=False))
        for answered in (*self.wrong, *self.right):
            pairs.setdefault((answered.expected, answered.actual or b""), 1)
        return pairs


def gather(
    signatures: Sequence[Signature],
    trials: Sequence[CallTrial],
    exhaustive_cases: Sequence[CaseSpec],
) -> dict[str, CallEvidence]:
    """By the name of the function's entry. Scripts are left out: their calls do not stand alone."""
    found = {signature.name: CallEvidence(signature) for signature in signatures}
    for trial in trials:
        if not trial.table.independent:
            continue
        table, replies = trial.table, trial.result.replies
        answered = min(len(replies), len(table.inputs))
        sampled_wrong = {trial.wrong[n] for n in spread(len(trial.wrong), WRONG_SAMPLED_IN_A_CASE)}
        numbers = sorted(
            n for n in {*table.sample(RIGHT_SAMPLED_IN_A_CASE), *sampled_wrong} if n < answered
        )
        rows = (each.pick(numbers) for each in (table.inputs, table.answers, replies))
        wrong_typed = 0
        for number, call in zip(numbers, map(AnsweredCall, *rows), strict=True):
            evidence = found[signatures[function_number(call.row)].name]
            is_wrong = _holds(trial.wrong, number)
            (evidence.wrong if is_wrong else evidence.right).append(call)
            if number < table.typed:
                evidence.call_count += 1
                evidence.wrong_count += is_wrong
                wrong_typed += is_wrong
        if answered > table.typed:
            evidence = found[trial.case.function or ""]
            evidence.generated.append(trial)
            evidence.call_count += answered - table.typed
            evidence.wrong_count += len(trial.wrong) - wrong_typed
            if trial.case.generate and trial.case.generate.exhaustive:
                evidence.wrong_in_exhaustive += len(trial.wrong) - wrong_typed
    complete = {trial.case.name for trial in trials if not trial.ending}
    for name, evidence in found.items():
        sweeps = [case.name for case in exhaustive_cases if case.function == name]
        evidence.exhaustive = bool(sweeps) and complete.issuperset(sweeps)
    return found


def _holds(ascending: Sequence[int], number: int) -> bool:
    position = bisect_left(ascending, number)
    return position < len(ascending) and ascending[position] == number
