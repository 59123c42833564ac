"""Comparing the replies of one function case with its expected answers."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import ne

from grader.answers.tables import CallTable
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.notation import same_value
from grader.assignment.values.rows import WINDOW_ROWS
from grader.assignment.values.shapes import BadValue, Signature
from grader.assignment.values.wire import END, THROWN, decode_values, function_number, thrown_in
from grader.languages.endings import describe_job, describe_thrown
from grader.languages.jobs import JobEnding, JobResult
from grader.records.outcome import Verdict


@dataclass(frozen=True)
class CallTrial:
    case: CaseSpec
    table: CallTable
    result: JobResult
    # The numbers of the calls that were answered wrongly.
    wrong: Sequence[int]
    verdict: Verdict
    # How it ended, if badly, as it reads on from the function's name.
    ending: str = ""
    # The call that it ended badly on, if later calls were still made.
    threw_at: int | None = None

    @property
    def failing_call(self) -> int | None:
        last = len(self.table.inputs) - 1
        if self.threw_at is not None:
            return self.threw_at
        if self.ending:
            return min(len(self.result.replies), last)
        if self.wrong:
            return self.wrong[0]
        if self.verdict is Verdict.LEAKED and self.result.leak:
            return min(self.result.leak.first_call, last)
        return None


def judge_job(
    spec: AssignmentSpec,
    signatures: Sequence[Signature],
    case: CaseSpec,
    table: CallTable,
    result: JobResult,
) -> CallTrial:
    wrong = _wrong_calls(signatures, table, result)
    if ending := describe_job(result, spec.limits):
        return CallTrial(case, table, result, wrong, *ending)
    if len(result.replies) != len(table.answers):
        return CallTrial(
            case, table, result, wrong, Verdict.CRASHED, "overwrote the grader's memory"
        )
    if wrong and THROWN in result.replies.data:
        rows = zip(wrong, table.answers.pick(wrong), result.replies.pick(wrong), strict=True)
        for number, answer, reply in rows:
            if (thrown := thrown_in(reply)) and not thrown_in(answer):
                words = describe_thrown(
                    thrown.types[0], thrown.message, raised=spec.has_plain_values
                )
                return CallTrial(case, table, result, wrong, Verdict.CRASHED, words, number)
    if wrong:
        return CallTrial(case, table, result, wrong, Verdict.WRONG_ANSWER)
    if result.leak and (case.leaks or spec.policies.leaks) == "fail":
        return CallTrial(case, table, result, wrong, Verdict.LEAKED)
    return CallTrial(case, table, result, wrong, Verdict.PASSED)


def differing_outputs(signature: Signature, expected: bytes, actual: bytes) -> list[str]:
    if expected == actual:
        return []
    wanted, thrown = thrown_in(expected), thrown_in(actual)
    if wanted or thrown:
        is_right = wanted and thrown and wanted.types[0] in thrown.types
        return [] if is_right else list(signature.outputs) or ["reply"]
    shapes = signature.outputs
    try:
        pairs = zip(*(decode_values(shapes.values(), r) for r in (expected, actual)), strict=True)
    except BadValue:
        return list(shapes) or ["reply"]
    return [
        name
        for name, pair in zip(shapes, pairs, strict=True)
        if not same_value(shapes[name], *pair)
    ]


def _wrong_calls(
    signatures: Sequence[Signature], table: CallTable, result: JobResult
) -> Sequence[int]:
    answers, replies = table.answers, result.replies
    wrong = array("I")
    if result.ending is JobEnding.FINISHED and replies.data == answers.data:
        return wrong
    answered = min(len(answers), len(replies))
    for start in range(0, answered, WINDOW_ROWS):
        stop = min(start + WINDOW_ROWS, answered)
        expected, actual = answers.span(start, stop), replies.span(start, stop)
        if expected != actual:
            wrong.extend(compress(count(start), map(ne, expected.split(END), actual.split(END))))
    called = table.inputs.pick(range(min(table.typed + 1, len(table.inputs))))
    tolerant = any(signatures[function_number(call)].tolerates_other_bytes for call in called)
    if not tolerant and THROWN not in answers.data:
        return wrong
    rows = zip(wrong, *(rows.pick(wrong) for rows in (table.inputs, answers, replies)), strict=True)
    return [
        number
        for number, call, expected, actual in rows
        if differing_outputs(signatures[function_number(call)], expected, actual)
    ]
