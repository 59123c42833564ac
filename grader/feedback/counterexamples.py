"""Making each failure's example small, repeatable, and pinned to a line where it crashed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.answers.reference import Reference
from grader.assignment.modules import Modules
from grader.assignment.values.calls import call_text, typed_calls
from grader.assignment.values.drawing import narrowed
from grader.assignment.values.shapes import Signature, Value
from grader.assignment.values.wire import END, decode_call, function_number
from grader.feedback.probing import AnsweredCall, Prober, last_reply
from grader.feedback.reproducer import Reproducer
from grader.feedback.shrinking import shrink_call, shrink_run
from grader.judging.examination import Examination
from grader.judging.examples import MAX_REPRODUCTION_CHARACTERS, call_example, trial_example
from grader.judging.program_cases import ProgramCases, worst_failure
from grader.judging.trials import CallTrial
from grader.languages.jobs import JobEnding, JobResult
from grader.records.outcome import CaseOutcome, Finding, Verdict

# For each function or tag, and for its visible and hidden cases apart.
MAX_SHRUNK = 2
MAX_CRASHES_EXPLAINED = 4
MAX_EARLIER_CALLS = 20
MAX_LOOKED_AT = 200
_REPEATABLE = (Verdict.WRONG_ANSWER, Verdict.CRASHED, Verdict.EXITED)


@dataclass(frozen=True)
class _Counterexample:
    call: AnsweredCall
    # Calls that must come first. None if it could not be made to fail again.
    earlier: Sequence[bytes] | None = ()
    printed: bytes = b""
    shrunk: bool = False


class CallCounterexamples:
    """Better examples for failed function cases, gathered in `improved` by case."""

    def __init__(self, examination: Examination, prober: Prober, reproducer: Reproducer) -> None:
        self._examination = examination
        self._spec = examination.spec
        self._signatures = list(examination.signatures.values())
        self._prober = prober
        self._reproducer = reproducer
        self.improved: dict[str, CaseOutcome] = {}
        # By case, the function that should have freed what it leaks.
        self.leaking: dict[str, str] = {}
        self._spent: Counter[tuple[str, str, bool]] = Counter()

    def improve(self, trials: Sequence[CallTrial]) -> None:
        """They are probed in one start of the host, so do not mix visible and hidden ones."""
        failed = [trial for trial in trials if trial.failing_call is not None]
        repeatable = [t for t in failed if t.table.independent and t.verdict in _REPEATABLE]
        numbers = [_shortest_failing_call(trial) for trial in repeatable]
        alone = self._prober.apart(
            [[t.table.inputs[n]] for t, n in zip(repeatable, numbers, strict=True)]
        )
        for trial, number, result in zip(repeatable, numbers, alone, strict=True):
            self._show(trial, self._counterexample(trial, number, result))
        for trial in failed:
            number = trial.failing_call or 0
            if not trial.table.independent:
                number = self._charge_leak(trial) if trial.verdict is Verdict.LEAKED else number
                script = typed_calls(trial.case, self._examination.signatures)[: number + 1]
                self._add_snippet(trial, [(c.signature, c.inputs, c.keep_as) for c in script])
                self._explain_crash(trial, trial.table.inputs.span(0, number + 1))
            elif trial.verdict in (Verdict.TIMED_OUT, Verdict.LEAKED, Verdict.OUT_OF_MEMORY):
                self._show(
                    trial, _Counterexample(_answered(trial, number), printed=trial.result.printed)
                )

    def _charge_leak(self, trial: CallTrial) -> int:
        """Shows the call that should have freed, and not the one that allocated. Its number."""
        number = self._prober.losing_call(trial.table.inputs)
        if number is None:
            return trial.failing_call or 0
        symbol = self._signatures[function_number(trial.table.inputs[number])].symbol
        self.leaking[trial.case.name] = symbol
        said = Finding("leak", f"starts `{symbol}`, which should have freed that memory")
        found, outcome = (
            self._examination.build.listing.at_definition(said, symbol),
            self._outcome(trial),
        )
        self.improved[trial.case.name] = replace(
            outcome,
            summary=outcome.summary.replace("memory leaks", f"{symbol} leaks memory"),
            example=trial_example(self._examination.signatures, trial, number),
            findings=(*outcome.findings, *[found] * bool(found.file)),
        )
        return number

    def _counterexample(self, trial: CallTrial, number: int, alone: JobResult) -> _Counterexample:
        call = _answered(trial, number)
        if not self._fails_alike(trial, call, alone):
            return self._with_earlier_calls(trial, number)
        counterexample = _Counterexample(
            replace(call, actual=last_reply(alone)), printed=alone.printed
        )
        generate = trial.case.generate
        if number < trial.table.typed or not generate or not self._may("shrink", trial, MAX_SHRUNK):
            return counterexample
        signature = self._signatures[function_number(call.row)]
        shapes = narrowed(signature, generate.ranges, self._spec.types)
        small = shrink_call(
            self._prober, self._signatures, shapes, counterexample.call, alone.ending
        )
        [again] = self._prober.apart([[small.row]])
        if small.row == call.row or not self._fails_alike(trial, small, again):
            return counterexample
        return _Counterexample(
            replace(small, actual=last_reply(again)), (), again.printed, shrunk=True
        )

    def _with_earlier_calls(self, trial: CallTrial, number: int) -> _Counterexample:
        call = _answered(trial, number)
        starts = sorted({max(number - 1, 0), max(number - MAX_EARLIER_CALLS, 0)}, reverse=True)
        scripts = [list(trial.table.inputs.pick(range(start, number + 1))) for start in starts]
        for script, result in zip(scripts, self._prober.apart(scripts), strict=True):
            if self._fails_alike(trial, call, result):
                return _Counterexample(
                    replace(call, actual=last_reply(result)), script[:-1], result.printed
                )
        return _Counterexample(call, None)

    def _fails_alike(self, trial: CallTrial, call: AnsweredCall, result: JobResult) -> bool:
        if result.ending is not trial.result.ending:
            return False
        signature = self._signatures[function_number(call.row)]
        is_finished = result.ending is JobEnding.FINISHED
        return not is_finished or replace(call, actual=last_reply(result)).is_wrong(signature)

    def _show(self, trial: CallTrial, counterexample: _Counterexample) -> None:
        call, earlier = counterexample.call, counterexample.earlier or ()
        signature, inputs = decode_call(self._signatures, call.row)
        before = [call_text(*decode_call(self._signatures, row)) for row in earlier]
        example = call_example(
            signature, inputs, call.expected, call.actual, counterexample.printed, before
        )
        files = (
            ()
            if counterexample.earlier is None
            else self._reproducer.files(call.row, call.expected, earlier)
        )
        example = replace(
            example,
            shrunk=counterexample.shrunk,
            reproduction=files,
            reproduction_command=self._spec.reproducer_command if files else "",
        )
        self.improved[trial.case.name] = replace(self._outcome(trial), example=example)
        if counterexample.earlier is not None and not files:
            calls = (decode_call(self._signatures, row) for row in (*earlier, call.row))
            self._add_snippet(trial, [(*each, None) for each in calls])
        self._explain_crash(trial, b"".join(row + END for row in (*earlier, call.row)))

    def _add_snippet(
        self, trial: CallTrial, calls: Sequence[tuple[Signature, Sequence[Value], str | None]]
    ) -> None:
        outcome = self._outcome(trial)
        if (example := outcome.example) is None:
            return
        texts = [call_text(*call, most=MAX_REPRODUCTION_CHARACTERS) for call in calls]
        expected = "; ".join(f"{each.label} {each.text}" for each in example.expected)
        snippet = self._examination.build.snippet(texts, " ".join(expected.split()))
        if snippet and sum(map(len, texts)) < MAX_REPRODUCTION_CHARACTERS:
            example = replace(example, reproduction=snippet[:1], reproduction_command=snippet[1])
            self.improved[trial.case.name] = replace(outcome, example=example)

    def _explain_crash(self, trial: CallTrial, rows: bytes) -> None:
        if trial.verdict is Verdict.CRASHED and self._may("explain", trial, MAX_CRASHES_EXPLAINED):
            findings = self._examination.build.explain_calls(rows)
            self.improved[trial.case.name] = _with_findings(self._outcome(trial), findings)

    def _outcome(self, trial: CallTrial) -> CaseOutcome:
        return self.improved.get(trial.case.name) or self._examination.outcomes[trial.case.name]

    def _may(self, work: str, trial: CallTrial, most: int) -> bool:
        key = (work, self._spec.tag_of(trial.case), trial.case.visible)
        self._spent[key] += 1
        return self._spent[key] <= most


def improve_runs(
    examination: Examination, programs: ProgramCases, modules: Modules, reference: Reference
) -> dict[str, CaseOutcome]:
    """The outcomes of program cases that have a smaller example, or the line of their crash."""
    improved: dict[str, CaseOutcome] = {}
    shrunk: set[tuple[str, bool]] = set()
    crashes: dict[bool, tuple[Finding, ...]] = {}
    for case in examination.spec.cases:
        failure = worst_failure(programs.trials.get(case.name, ()))
        if failure is None or not (case.points or case.required):
            continue
        key = (examination.spec.tag_of(case), case.visible)
        outcome = examination.outcomes[case.name]
        if failure.expected.generated and failure.verdict in _REPEATABLE and key not in shrunk:
            shrunk.add(key)
            small = shrink_run(programs, modules, reference, case, failure)
            if small is not failure:
                summary = outcome.summary.replace(failure.complaint, small.complaint)
                example = replace(small.example, shrunk=True)
                outcome = replace(outcome, summary=summary, example=example)
        if failure.verdict is Verdict.CRASHED and case.visible not in crashes:
            crashes[case.visible] = examination.build.explain_run(failure.expected.given)
            outcome = _with_findings(outcome, crashes[case.visible])
        improved[case.name] = outcome
    return improved


def _with_findings(outcome: CaseOutcome, findings: tuple[Finding, ...]) -> CaseOutcome:
    return replace(outcome, findings=findings + outcome.findings)


def _shortest_failing_call(trial: CallTrial) -> int:
    first = trial.failing_call or 0
    generated = [number for number in trial.wrong[:MAX_LOOKED_AT] if number >= trial.table.typed]
    # In a seeded case the typed calls are there for contrast, and are not what it is about.
    if trial.ending or not generated:
        return first
    lengths = map(len, trial.table.inputs.pick(generated))
    return min(zip(lengths, generated, strict=True))[1]


def _answered(trial: CallTrial, number: int) -> AnsweredCall:
    replies = trial.result.replies
    actual = replies[number] if number < len(replies) else None
    return AnsweredCall(trial.table.inputs[number], trial.table.answers[number], actual)
