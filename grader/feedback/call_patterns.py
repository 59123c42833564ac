"""Describing how a function's answers go wrong, without naming a cause."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from grader.assignment.modules import Modules
from grader.assignment.spec import Pattern
from grader.assignment.values.notation import text_of
from grader.assignment.values.plain import plain_of
from grader.assignment.values.rows import spread
from grader.assignment.values.shapes import BadValue, Signature, Value
from grader.assignment.values.wire import decode_call, decode_values, encode_call, thrown_in
from grader.feedback.evidence import CallEvidence
from grader.feedback.kinds.describing import MAX_OBSERVATIONS, describe_kind
from grader.feedback.kinds.observations import of_call
from grader.feedback.probing import AnsweredCall, Prober
from grader.judging.trials import differing_outputs

CALLS_VARIED = 12
VARIATIONS_OF_A_CALL = 24
MAX_CONFUSIONS_NAMED = 3
MAX_RIGHT_CALLS_READ = 200


class CallPatterns:
    def __init__(
        self,
        signatures: Sequence[Signature],
        declared: Sequence[Pattern],
        modules: Modules,
        prober: Prober,
        unset: Collection[int],
    ) -> None:
        self._unset = unset
        self._signatures = signatures
        self._declared = declared
        self._modules = modules
        self._prober = prober

    def describe(self, evidence: CallEvidence) -> str:
        """A sentence without its full stop. The most telling description that is true."""
        return next(self._descriptions(evidence))

    def describe_rest(self, evidence: CallEvidence, explained: Sequence[AnsweredCall]) -> str:
        """The same, for what goes wrong besides a mistake that has been named."""
        signature = evidence.signature
        if _has_telling_choices(signature):
            pairs, told = evidence.answer_pairs(), {(c.expected, c.actual) for c in explained}
            rest = [
                pair for pair, _ in pairs.most_common() if pair[0] != pair[1] and pair not in told
            ]
            if rest:
                return _some_confusions(signature, rest[:MAX_CONFUSIONS_NAMED], pairs)
        return f"{signature.symbol} also gives wrong results that this does not explain"

    def kind_of(self, wrong: Sequence[AnsweredCall], right: Sequence[AnsweredCall]) -> str | None:
        """`wrong` must be all the wrong calls."""
        sample = [right[number] for number in spread(len(right), MAX_RIGHT_CALLS_READ)]
        failing, passing = (
            [of_call(self._signatures, c.row, c.expected, c.actual or b"") for c in calls]
            for calls in (wrong, sample)
        )
        return describe_kind(failing, passing, self._unset, is_output=False)

    def _descriptions(self, evidence: CallEvidence) -> Iterator[str]:
        signature = evidence.signature
        symbol, calls = signature.symbol, [*evidence.wrong, *evidence.right]
        is_choice = [shape.kind for shape in signature.outputs.values()] in (["enum"], ["bool"])
        pairs = (
            evidence.answer_pairs()
            if is_choice
            else {(c.expected, c.actual or b""): 1 for c in calls}
        )
        given = {actual for _, actual in pairs}
        if len(given) == 1 and len({expected for expected, _ in pairs}) > 1:
            yield f"{symbol} gives {_reply_text(signature, given.pop())} whatever it is given"
        if self._changes_nothing(evidence):
            yield f"{symbol} leaves its input just as it was"
        confusions = sorted(pair for pair in pairs if pair[0] != pair[1]) if is_choice else []
        total = [pair for pair in confusions if sum(e == pair[0] for e, _ in pairs) == 1]
        is_telling = _has_telling_choices(signature)
        if is_telling and total == confusions and len(total) <= MAX_CONFUSIONS_NAMED:
            yield _some_confusions(signature, total, pairs)
        for pattern in self._declared:
            if pattern.tag == signature.name and self._holds(pattern, evidence):
                yield pattern.says
        if is_telling and len(confusions) <= MAX_CONFUSIONS_NAMED:
            yield _some_confusions(signature, confusions, pairs)
        wrong = evidence.every_wrong(MAX_OBSERVATIONS)
        if wrong and (kind := self.kind_of(wrong, evidence.right)):
            yield kind
        if is_telling:
            commonest = sorted(confusions, key=lambda pair: -pairs[pair])[:MAX_CONFUSIONS_NAMED]
            yield f"{_some_confusions(signature, commonest, pairs)}, among other wrong answers"
        outputs = {
            name
            for call in evidence.wrong
            for name in differing_outputs(signature, call.expected, call.actual or b"")
        }
        if len(outputs) == 1 and outputs.issubset(list(signature.outputs)[1:]):
            [name] = outputs
            if signature.plain and name in signature.inputs and self._is_kept(name, evidence):
                yield f'{symbol} changes its argument "{name}"'
            yield f'{symbol} gets only "{name.replace("_", " ")}" wrong'
        yield f"{symbol} gives wrong results"

    def _is_kept(self, name: str, evidence: CallEvidence) -> bool:
        """Whether the reference leaves that input as it was, in each call that went wrong."""
        signature = evidence.signature
        before, after = list(signature.inputs).index(name), list(signature.outputs).index(name)
        shape, shapes = signature.inputs[name], signature.outputs.values()
        return all(
            thrown_in(call.expected) is None
            and plain_of(shape, self._inputs(call.row)[before])
            == plain_of(shape, decode_values(shapes, call.expected)[after])
            for call in evidence.wrong
        )

    def _inputs(self, row: bytes) -> list[Value]:
        return decode_call(self._signatures, row)[1]

    def _changes_nothing(self, evidence: CallEvidence) -> bool:
        signature = evidence.signature
        shapes = list(signature.outputs.values())
        if not shapes or shapes[0].kind not in ("list", "string") or not signature.inputs:
            return False
        try:
            return all(
                outputs[0] == self._inputs(call.row)[0]
                for call in (*evidence.wrong, *evidence.right)
                if (outputs := decode_values(shapes, call.actual or b""))
            ) and any(
                decode_values(shapes, call.expected)[0] != self._inputs(call.row)[0]
                for call in evidence.wrong
            )
        except BadValue:
            return False

    def _holds(self, pattern: Pattern, evidence: CallEvidence) -> bool:
        name = pattern.only_when or pattern.varies_with
        if name is None:
            return True
        function = self._modules.function("feedback", name)
        with self._modules.blamed(f"the pattern {name}"):
            if pattern.only_when:
                # True of every input, it would tell nothing.
                return all(function(*self._inputs(c.row)) for c in evidence.wrong) and not all(
                    function(*self._inputs(c.row)) for c in evidence.right
                )
            wrong = [evidence.wrong[n] for n in spread(len(evidence.wrong), CALLS_VARIED)]
            original_of = {
                encode_call(evidence.signature, other): call
                for call in wrong
                for other in islice(function(*self._inputs(call.row)), VARIATIONS_OF_A_CALL)
            }
        return any(
            varied.expected == original_of[varied.row].expected
            and varied.actual != original_of[varied.row].actual
            for varied in self._prober.together(list(original_of))
        )


def _has_telling_choices(signature: Signature) -> bool:
    shapes = list(signature.outputs.values())
    return [shape.kind for shape in shapes] == ["enum"] and len(shapes[0].name_of) > 3


def _some_confusions(
    signature: Signature,
    named: Sequence[tuple[bytes, bytes]],
    pairs: Collection[tuple[bytes, bytes]],
) -> str:
    forms = {True: "every {} came back as {}", False: "{} sometimes came back as {}"}
    text = ", and ".join(
        forms[sum(expected == pair[0] for expected, _ in pairs) == 1].format(
            *(_reply_text(signature, reply) for reply in pair)
        )
        for pair in named
    )
    return text[0].upper() + text[1:]


def _reply_text(signature: Signature, reply: bytes) -> str:
    shapes = list(signature.outputs.values())
    try:
        values = decode_values(shapes, reply)
    except BadValue:
        return "something unreadable"
    text = text_of(shapes[0], values[0]) if len(shapes) == 1 else ""
    return text if 0 < len(text) <= 40 else "the same result"
