"""The smallest input that fails in the same way, found under a fixed budget."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from grader.answers.inputs.simpler import simpler_inputs
from grader.answers.reference import Reference
from grader.assignment.case_spec import CaseSpec
from grader.assignment.modules import Modules
from grader.assignment.values.shapes import Shape, Signature
from grader.assignment.values.wire import decode_call, encode_call
from grader.authoring import ProgramInput, ProgramOutput
from grader.feedback.probing import AnsweredCall, Prober, last_reply
from grader.judging.program_cases import ProgramCases, RunTrial
from grader.judging.trials import differing_outputs
from grader.languages.jobs import JobEnding

MAX_CALL_ROUNDS = 40
CALLS_IN_A_ROUND = 48
MAX_CRASH_ROUNDS = 12
CRASHES_IN_A_ROUND = 12
MAX_RUNS = 40

T = TypeVar("T")
C = TypeVar("C")


def shrink(
    failure: T,
    candidates: Callable[[T], Iterable[C]],
    first_alike: Callable[[Sequence[C]], T | None],
    *,
    rounds: int,
    round_size: int,
) -> T:
    untried = iter(candidates(failure))
    for _ in range(rounds):
        batch = list(islice(untried, round_size))
        if not batch:
            break
        if (smaller := first_alike(batch)) is not None:
            failure, untried = smaller, iter(candidates(smaller))
    return failure


def shrink_call(
    prober: Prober,
    signatures: Sequence[Signature],
    shapes: dict[str, Shape],
    failure: AnsweredCall,
    ending: JobEnding,
) -> AnsweredCall:
    signature, _ = decode_call(signatures, failure.row)

    def candidates(current: AnsweredCall) -> Iterable[bytes]:
        _, inputs = decode_call(signatures, current.row)
        return (encode_call(signature, simpler) for simpler in simpler_inputs(shapes, inputs))

    def first_wrong(rows: Sequence[bytes]) -> AnsweredCall | None:
        kind = _kind_of_error(signature, failure)
        return next(
            (a for a in prober.together(rows) if _kind_of_error(signature, a) == kind), None
        )

    def first_crash(rows: Sequence[bytes]) -> AnsweredCall | None:
        expected = prober.expected(rows)
        results = zip(expected, prober.apart([[row] for row in expected]), strict=True)
        alike = (
            AnsweredCall(row, expected[row], last_reply(r))
            for row, r in results
            if r.ending is ending
        )
        return next(alike, None)

    if failure.actual is None:
        return shrink(
            failure,
            candidates,
            first_crash,
            rounds=MAX_CRASH_ROUNDS,
            round_size=CRASHES_IN_A_ROUND,
        )
    return shrink(
        failure, candidates, first_wrong, rounds=MAX_CALL_ROUNDS, round_size=CALLS_IN_A_ROUND
    )


def _kind_of_error(signature: Signature, answered: AnsweredCall) -> object:
    """Which outputs are wrong; and where all are enums, which was taken for which."""
    if all(shape.kind == "enum" for shape in signature.outputs.values()):
        return answered.expected, answered.actual
    return differing_outputs(signature, answered.expected, answered.actual or b"")


def shrink_run(
    programs: ProgramCases,
    modules: Modules,
    reference: Reference,
    case: CaseSpec,
    failure: RunTrial,
) -> RunTrial:
    simpler = modules.optional_function("feedback", "simpler")
    if simpler is None:
        return failure

    def first_alike(inputs: Sequence[ProgramInput]) -> RunTrial | None:
        [given] = inputs
        output = reference.answer_run(given)
        if not isinstance(output, ProgramOutput):
            return None
        trial = programs.try_one(
            case, replace(failure.expected, given=given, output=output, reading=None)
        )
        return trial if trial.verdict is failure.verdict else None

    with modules.blamed("simpler"):
        return shrink(
            failure,
            lambda trial: simpler(trial.expected.given),
            first_alike,
            rounds=MAX_RUNS,
            round_size=1,
        )
