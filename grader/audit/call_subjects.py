"""The subjects of function cases: calls that stand alone, and scripts that share handles."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from grader.answers.input_ids import ID_LENGTH, call_id
from grader.answers.inputs.calls import CallSpace
from grader.answers.inputs.contract import call_space, space_with_empty_inputs
from grader.answers.inputs.simpler import simpler_inputs
from grader.answers.inputs.space import InputSpace
from grader.answers.reference import as_answer
from grader.answers.tables import CallTable
from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.calls import call_text
from grader.assignment.values.rows import Rows, spread
from grader.assignment.values.shapes import Signature, Value, signatures_of
from grader.assignment.values.wire import END, decode_call, encode_call, function_number, thrown_in
from grader.audit.spaces import GeneratorSpace, ScriptSpace, UnionSpace
from grader.audit.subject import ENDED, WRONG, AnsweredInput, Failure
from grader.authoring import Alike
from grader.basics.storage import digest
from grader.engine.grader import Grader
from grader.judging.context import Context
from grader.judging.examples import call_example
from grader.judging.trials import CallTrial, differing_outputs, judge_job
from grader.languages.jobs import Job
from grader.languages.tracing import Trace, Tracer, trace_each
from grader.records.outcome import Verdict

CALLS_OF_A_FUNCTION = 300
MAX_CALLS = 1200
SCRIPTS = 120
KNOWN_OF_A_CASE = 3


class CallSubject:
    """Calls of any of the functions. They are one subject, so that they share round trips."""

    def __init__(self, grader: Grader, cases: Sequence[CaseSpec]) -> None:
        self._grader = grader
        self._spec = grader.assignment.spec
        self._named = signatures_of(self._spec)
        self.signatures = list(self._named.values())
        self._stated: dict[Hashable, list[InputSpace[bytes]]] = {}
        self.cases = cases
        self.known: Sequence[AnsweredInput[bytes]] = []
        self.space: InputSpace[bytes]
        self.space, self.budget = self._gather()

    def _gather(self) -> tuple[InputSpace[bytes], int]:
        groups: dict[Hashable, list[InputSpace[bytes]]] = {}
        for case in self.cases:
            signature = self._named[case.function or ""]
            table = self._grader.prepared.tables[case.name]
            chosen = spread(len(table.inputs), KNOWN_OF_A_CASE)
            self.known = [
                *self.known,
                *map(AnsweredInput, table.inputs.pick(chosen), table.answers.pick(chosen)),
            ]
            own = groups.setdefault(signature.number, [])
            if space := call_space(self._spec, case) or self._generator_space(case, signature):
                own.append(space)
                if not self._spec.is_unconfirmed(case):
                    self._stated.setdefault(signature.number, []).append(space)
            if wider := space_with_empty_inputs(self._spec, case):
                own.append(wider)
        for signature in self.signatures:
            if groups.get(signature.number) == []:
                groups[signature.number] = [CallSpace(signature)]
        budget = min(CALLS_OF_A_FUNCTION * len(groups), MAX_CALLS)
        return UnionSpace(groups, function_number), budget

    def _generator_space(self, case: CaseSpec, signature: Signature) -> InputSpace[bytes] | None:
        if (generate := case.generate) is None or generate.generator is None:
            return None
        modules = self._grader.modules
        generator = partial(modules.function("generators", generate.generator), **generate.options)

        def rows(random: Random) -> Iterator[bytes]:
            with modules.blamed(f'the generator of "{case.name}"'):
                for item in generator(random):
                    if isinstance(item, Alike):
                        return
                    yield encode_call(signature, item)

        def simpler(row: bytes) -> Iterator[bytes]:
            _, inputs = decode_call(self.signatures, row)
            return (
                encode_call(signature, each) for each in simpler_inputs(signature.inputs, inputs)
            )

        space = GeneratorSpace(rows, simpler, f"audit:{self._grader.seed}:{case.name}")
        return space if space.inputs else None

    def tag_of(self, given: bytes) -> str:
        return self.signatures[function_number(given)].symbol

    def id_of(self, given: bytes) -> str:
        return call_id(self.signatures, given)

    def size_of(self, given: bytes) -> tuple[int, str]:
        return len(given), given.hex()

    def is_guessed(self, given: bytes) -> bool:
        return not any(s.allows(given) for s in self._stated.get(function_number(given), ()))

    def trace(self, tracer: Tracer, inputs: Sequence[bytes]) -> Sequence[Trace]:
        return trace_each(tracer, inputs)

    def answer_in(self, given: bytes, trace: Trace) -> Any:
        replies = trace.answer.split(END) if isinstance(trace.answer, bytes) else [None]
        return self._as_answer(given, replies)

    def answers(self, inputs: Sequence[bytes]) -> list[Any]:
        replies = self._grader.reference.answer_calls(inputs, independent=True)
        return [
            self._as_answer(given, [reply]) for given, reply in zip(inputs, replies, strict=True)
        ]

    def _as_answer(self, given: bytes, replies: Sequence[object]) -> bytes | None:
        rows = given.split(END)
        answers = [
            as_answer(reply, self._throws(row))
            for row, reply in zip(rows, replies, strict=False)
            if isinstance(reply, bytes)
        ]
        sound = [each for each in answers if isinstance(each, bytes)]
        return END.join(sound) if len(sound) == len(rows) else None

    def _throws(self, row: bytes) -> list[str]:
        name = self.signatures[function_number(row)].name
        own = (case.throws for case in self.cases if case.function == name)
        pinned = (
            call.throws
            for case in self.cases
            for call in case.calls
            if call.throws and (call.call or case.function) == name
        )
        return sorted({*(each for throws in own for each in throws), *pinned})

    def screen(
        self, context: Context, known: Sequence[Trace]
    ) -> Callable[[AnsweredInput[bytes], Trace], str | None]:
        def differs(each: AnsweredInput[bytes], trace: Trace) -> str | None:
            if not isinstance(trace.answer, bytes):
                return ENDED
            if trace.answer != each.answer:
                texts = (each.given, each.answer, trace.answer)
                for row, answer, reply in zip(*(text.split(END) for text in texts), strict=False):
                    if differing_outputs(self.signatures[function_number(row)], answer, reply):
                        return ENDED if thrown_in(reply) else WRONG
            leaks = trace.leaked and self._model(each.given).leaks != "note"
            return WRONG if leaks and self._spec.policies.leaks == "fail" else None

        return differs

    def judge(
        self, context: Context, inputs: Sequence[AnsweredInput[bytes]]
    ) -> list[Failure | None]:
        tables = [self._table(each) for each in inputs]
        jobs = [Job(table.inputs.data, "audited", table.independent) for table in tables]
        results = context.build.driver().run(jobs) if jobs else []
        return [
            failure_of_calls(
                self.signatures,
                judge_job(self._spec, self.signatures, self._model(e.given), t, result),
            )
            for e, t, result in zip(inputs, tables, results, strict=True)
        ]

    def _table(self, each: AnsweredInput[bytes]) -> CallTable:
        rows, answers = Rows(each.given + END), Rows(each.answer + END)
        return CallTable(rows, answers, len(rows), len(rows) == 1, {})

    def case_keys(self, given: bytes, stem: str) -> tuple[dict[str, Any], Mapping[str, bytes]]:
        model, calls = self._model(given), []
        for signature, inputs, keep_as in _calls(self.signatures, given.split(END)):
            if signature.plain:
                calls.append({"with": call_text(signature, inputs, keep_as, most=10**6)})
                continue
            call: dict[str, Any] = {"call": signature.name, "as": keep_as}
            call["with"] = dict(zip(signature.inputs, inputs, strict=True))
            is_own = signature.name == model.function
            calls.append({k: v for k, v in call.items() if v and not (k == "call" and is_own)})
        throws = sorted({name for row in given.split(END) for name in self._throws(row)})
        keys = {"function": model.function, "throws": throws, "leaks": model.leaks, "calls": calls}
        return {key: value for key, value in keys.items() if value}, {}

    def _model(self, given: bytes) -> CaseSpec:
        name = self.signatures[function_number(given)].name
        return next((case for case in self.cases if case.function == name), self.cases[0])


class ScriptSubject(CallSubject):
    """Whole scripts. A script counts for the function of the typed one that it is most like."""

    def _gather(self) -> tuple[InputSpace[bytes], int]:
        tables = (self._grader.prepared.tables[case.name] for case in self.cases)
        self.known = [AnsweredInput(t.inputs.data[:-1], t.answers.data[:-1]) for t in tables]
        return ScriptSpace(self.signatures, [each.given for each in self.known]), SCRIPTS

    def tag_of(self, given: bytes) -> str:
        return self._spec.tag_of(self._model(given))

    def id_of(self, given: bytes) -> str:
        return digest(*(call_id(self.signatures, row) for row in given.split(END)))[:ID_LENGTH]

    def is_guessed(self, given: bytes) -> bool:
        return True

    def trace(self, tracer: Tracer, inputs: Sequence[bytes]) -> Sequence[Trace]:
        found = tracer.calls([Job(given + END, "traced", False) for given in inputs])
        return [_joined(traces) for traces in found]

    def answers(self, inputs: Sequence[bytes]) -> list[Any]:
        ask = partial(self._grader.reference.answer_calls, independent=False)
        return [self._as_answer(given, ask(given.split(END))) for given in inputs]

    def _model(self, given: bytes) -> CaseSpec:
        def outline(script: bytes) -> set[int]:
            return set(map(function_number, script.split(END)))

        distances = [len(outline(each.given) ^ outline(given)) for each in self.known]
        return self.cases[distances.index(min(distances))]


def failure_of_calls(signatures: Sequence[Signature], trial: CallTrial) -> Failure | None:
    if (number := trial.failing_call) is None:
        return None
    replies, rows = trial.result.replies, list(trial.table.inputs)
    reply = replies[number] if number < len(replies) else None
    # A leak shows only once all the calls are made.
    shown = rows if trial.verdict is Verdict.LEAKED else rows[: number + 1]
    *earlier, (signature, inputs, _) = calls = _calls(signatures, shown)
    last = len(calls) - 1
    example = call_example(
        signature,
        inputs,
        trial.table.answers[last],
        replies[last] if last < len(replies) else None,
        earlier=[call_text(*call) for call in earlier],
    )
    how = trial.ending or ("gave a wrong result" if trial.wrong else "leaked memory")
    thrown = reply and thrown_in(reply)
    behaviour = digest(how, str(number), thrown.types[0] if thrown else reply or b"")
    return Failure(trial.verdict, behaviour, f"{calls[number][0].symbol} {how}.", example)


def _calls(
    signatures: Sequence[Signature], rows: Sequence[bytes]
) -> list[tuple[Signature, list[Value], str | None]]:
    """With a name in place of each handle's slot."""
    calls = []
    for row in rows:
        signature, inputs = decode_call(signatures, row)
        pairs = zip(signature.inputs.values(), inputs, strict=True)
        named = [f"h{v}" if s.kind == "handle" and v is not None else v for s, v in pairs]
        calls.append(
            (signature, named, f"h{row[-1]}" if signature.keeps_handle and row[-1] else None)
        )
    return calls


def _joined(traces: Sequence[Trace]) -> Trace:
    replies = [each.answer for each in traces if isinstance(each.answer, bytes)]
    return Trace(
        answer=END.join(replies) if len(replies) == len(traces) else None,
        branches=frozenset[int]().union(*(each.branches for each in traces)),
        constants=frozenset[Any]().union(*(each.constants for each in traces)),
        steps=sum(each.steps for each in traces),
        leaked=any(each.leaked for each in traces),
    )
