"""Naming a known mistake, but only where the answers leave no doubt."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from grader.answers.comparing import OutputJudge
from grader.answers.variants import Variants
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec, Mistake
from grader.assignment.values.rows import spread
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import decode_call, encode_call
from grader.feedback.evidence import CallEvidence
from grader.feedback.probing import AnsweredCall, Prober
from grader.judging.program_cases import RunTrial
from grader.judging.trials import differing_outputs
from grader.languages.programs import output_of
from grader.records.outcome import Verdict

MAX_FAILURES_TRACED = 1000
CALLS_GLANCED_AT = 40
LEAST_CALLS_OF_A_MISTAKE = 8
# Where two bugs meet, the answer is that of neither variant.
LEAST_SHARE_ALIKE = 0.8


def mistakes_in_calls(
    spec: AssignmentSpec, variants: Variants, evidence: CallEvidence
) -> list[Mistake]:
    signature = evidence.signature

    def matches(variant: str) -> bool:
        for calls, must_predict in ((evidence.wrong, True), (evidence.right, False)):
            for call in calls:
                reply = variants.reply(variant, call.row)
                if (
                    must_predict
                    if reply is None
                    else differing_outputs(signature, reply, call.actual or b"")
                ):
                    return False
        return True

    return _matching(spec, signature.name, matches)


def mistakes_in_runs(
    spec: AssignmentSpec,
    variants: Variants,
    judge: OutputJudge,
    tag: str,
    trials: Sequence[tuple[CaseSpec, RunTrial]],
) -> list[Mistake]:
    def agrees(variant: str, case: CaseSpec, trial: RunTrial) -> bool:
        output = variants.output(variant, trial.expected.given)
        if output is None:
            return trial.verdict is Verdict.PASSED
        if case.facts is None:
            return judge.compare(case, output, output_of(trial.execution)).right
        predicted = judge.facts(case.facts, output.stdout)
        return predicted is not None and predicted == judge.facts(
            case.facts, trial.execution.stdout
        )

    wrong_first = sorted(trials, key=lambda pair: pair[1].verdict is Verdict.PASSED)
    return _matching(spec, tag, lambda variant: all(agrees(variant, *pair) for pair in wrong_first))


def mistakes_in_some_calls(
    spec: AssignmentSpec, variants: Variants, evidence: CallEvidence
) -> list[tuple[Mistake, list[AnsweredCall]]]:
    """For code with several bugs: up to two mistakes, each with the wrong calls that it causes.

    The code must go wrong wherever the variant does, and nearly always with the same answer.
    """
    signature, wrong = evidence.signature, list(dict.fromkeys(evidence.wrong))
    is_choice = all(shape.kind in ("enum", "bool") for shape in signature.outputs.values())
    answered_rightly = {call.expected for call in evidence.right}

    def departing(
        variant: str, calls: Iterable[AnsweredCall]
    ) -> Iterator[tuple[AnsweredCall, bool]]:
        """The calls on which the variant is wrong, and whether the code answers as it does."""
        for call in calls:
            reply = variants.reply(variant, call.row)
            if reply is not None and differing_outputs(signature, call.expected, reply):
                yield call, not differing_outputs(signature, reply, call.actual or b"")

    def caused_by(variant: str) -> list[AnsweredCall]:
        glance = (wrong[number] for number in spread(len(wrong), CALLS_GLANCED_AT))
        if not any(alike for _, alike in departing(variant, glance)):
            return []
        if any(departing(variant, evidence.right)):
            return []
        found = list(departing(variant, wrong))
        caused = [call for call, alike in found if alike]
        # Code that never gives some answer would agree with any variant that lacks it.
        is_telling = not is_choice or any(call.expected in answered_rightly for call in caused)
        return caused if is_telling and len(caused) >= LEAST_SHARE_ALIKE * len(found) else []

    own = [mistake for mistake in spec.mistakes if mistake.tag == signature.name]
    candidates = [(mistake, caused_by(variant)) for mistake in own for variant in mistake.variants]
    named: list[tuple[Mistake, list[AnsweredCall]]] = []
    for _ in range(2):
        told = {call for _, calls in named for call in calls}
        rest = [(m, [c for c in calls if c not in told]) for m, calls in candidates]
        rest = [pair for pair in rest if all(pair[0].name != m.name for m, _ in named)]
        most = max((len(calls) for _, calls in rest), default=0)
        best = [pair for pair in rest if len(pair[1]) == most]
        if most < LEAST_CALLS_OF_A_MISTAKE or len({mistake.name for mistake, _ in best}) > 1:
            break
        named.append(best[0])
    return named


def _matching(spec: AssignmentSpec, tag: str, matches: Callable[[str], bool]) -> list[Mistake]:
    return [m for m in spec.mistakes if m.tag == tag and any(map(matches, m.variants))]


def base_calls(spec: AssignmentSpec, signatures: Sequence[Signature], row: bytes) -> list[bytes]:
    """The calls that the function of `row` is likely to make of the one that it builds on."""
    signature, inputs = decode_call(signatures, row)
    builds_on = spec.functions[signature.name].builds_on
    if builds_on is None:
        return []
    base = next(each for each in signatures if each.name == builds_on.function)
    named = dict(zip(signature.inputs, inputs, strict=True))
    return [encode_call(base, [named[name]]) for name in builds_on.inputs]


def follows_from_base(
    spec: AssignmentSpec,
    signatures: Sequence[Signature],
    prober: Prober,
    evidence: CallEvidence,
    base: Signature,
) -> bool:
    """Whether each wrong call involves an input that the base function gets wrong too."""
    wrong = [evidence.wrong[n] for n in spread(len(evidence.wrong), MAX_FAILURES_TRACED)]
    involved = [base_calls(spec, signatures, call.row) for call in wrong]
    answered = prober.together([row for rows in involved for row in rows])
    also_wrong = {call.row for call in answered if call.is_wrong(base)}
    return all(also_wrong.intersection(rows) for rows in involved)
