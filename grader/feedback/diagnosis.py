"""Naming a known mistake, but only where the answers leave no doubt."""

from collections.abc import Callable, Sequence

from grader.answers.comparing import OutputJudge
from grader.answers.variants import Variants
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec, Mistake
from grader.assignment.values.rows import spread
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import decode_call, encode_call
from grader.feedback.evidence import CallEvidence
from grader.feedback.probing import Prober
from grader.judging.program_cases import RunTrial
from grader.judging.trials import differing_outputs
from grader.languages.programs import output_of
from grader.records.outcome import Verdict

MAX_FAILURES_TRACED = 1000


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
