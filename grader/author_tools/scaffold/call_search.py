"""Finding one function's ranges and typed calls by trying its solution."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, cast

from grader.answers.inputs.calls import CallSpace
from grader.answers.inputs.search import Tried, fewest_covering, search
from grader.answers.inputs.simpler import in_contract
from grader.answers.tables import CaseValues
from grader.assignment.values.drawing import draw_inputs, narrowed
from grader.assignment.values.notation import same_value
from grader.assignment.values.rows import Rows
from grader.assignment.values.shapes import Shape, Signature, Value, signature_of
from grader.assignment.values.wire import decode_values, encode_call, thrown_in
from grader.author_tools.proof.measure import same_reply
from grader.author_tools.proof.probe import Probe, first_caught
from grader.author_tools.scaffold import ranges
from grader.author_tools.scaffold.typed_calls import examples_among, is_finite, is_typable, typed
from grader.engine.grader import Grader
from grader.languages.jobs import Job
from grader.languages.plans import Declared, DraftCase, FunctionPlan
from grader.languages.tracing import Tracer, trace_each

CALLS_FOR_A_RANGE = 40
MAX_NARROWINGS = 5
CALLS_WITHIN = 400
CALLS_BEYOND = 60
# A call must leave room for a student whose way is a hundred times slower.
MAX_EASY_STEPS = 100_000
MAX_EDGES = 6
MAX_BUILT_CALLS = 40
# The share of inputs on which the solution must be at ease.
_SOUND_SHARE = 0.88
_UNSIGNED = ("uint32", "uint64")
_Ranges = dict[str, Declared]


class CallSearch:
    """Changes the ranges of `function` as it learns."""

    def __init__(self, grader: Grader, probe: Probe, name: str, function: FunctionPlan) -> None:
        self._reference = grader.reference
        self._types = grader.assignment.spec.types
        self._probe = probe
        self._function = function
        self._name = name
        # The inputs that the solution changes, although it also returns something.
        self.changed: list[str] = []
        self.signature = signature_of(grader.assignment.spec, name)

    def cases(self, built: Sequence[CaseValues] | None) -> list[DraftCase]:
        """None if the solution has no sound answer. `built` are the only valid calls, if given."""
        if built:
            shown = examples_among(built)
            rest = [call for call in built if call not in shown][-MAX_BUILT_CALLS:]
            found = [self._typed("examples", 4, shown), self._typed("built", 5, rest, False)]
            return [case for case in found if case.keys["calls"]]
        function = self._function
        shapes = self.signature.inputs
        function.inputs = {n: ranges.spelt_out(of, shapes[n]) for n, of in function.inputs.items()}
        if not (sound := self._narrow()):
            return []
        self.changed = _changed_beside_a_result(self.signature, sound)
        examples = examples_among(sound)
        edges = self._edges(examples) if self._probe.solution else []
        drawn = {n: of for n, of in function.inputs.items() if n != "stdin"}
        small = {
            n: keys for n, of in drawn.items() if (keys := ranges.small(of, self._probe.constants))
        }
        cases = [self._typed("examples", 2, examples), self._typed("edge cases", 1, edges)]
        cases = [case for case in cases if case.keys["calls"]]
        cases.append(self._generated("generated", 2, 30, {}, visible=True))
        cases += [self._generated("small inputs", 2, 150, small)] * bool(small)
        return [*cases, self._generated("more generated", 3, 200, self._larger(drawn))]

    def answered_with(
        self, values: Sequence[Mapping[str, Value]], random: Random
    ) -> list[CaseValues]:
        """The sound ones among calls that have these values. Their other inputs are drawn."""
        shapes = self.signature.inputs
        others = {name: shape for name, shape in shapes.items() if values and name not in values[0]}
        calls = [dict(zip(shapes, draw_inputs(shapes, random), strict=True)) for _ in values]
        calls = [{**call, **value} for call, value in zip(calls, values, strict=True)]
        rows = [encode_call(self.signature, [*c.values()]) for c in calls if in_contract(others, c)]
        return list(filter(None, self._answers(rows)))

    def _narrow(self) -> list[CaseValues]:
        """Cuts the ranges until the solution is at ease in them, and returns its sound calls."""
        function, best = self._function, (self._function.inputs, list[CaseValues]())
        for attempt in range(MAX_NARROWINGS + 1):
            tried = self._try(function.inputs)
            answered = [call for _, call in tried if call]
            sound = [call for call in answered if not self._wraps_round(call)]
            if not best[1] or len(answered) > len(best[1]) + 2 * attempt:
                best = (function.inputs, answered)
            tighter = ranges.cut(function.inputs, [(given, call in sound) for given, call in tried])
            is_last = attempt == MAX_NARROWINGS
            if len(sound) >= _SOUND_SHARE * len(tried) and (tighter is None or is_last):
                return sound
            tighter = tighter or {label: ranges.halved(of) for label, of in function.inputs.items()}
            if tighter == function.inputs:
                break
            function.inputs = tighter
        # Such as a hash, whose answers are large whatever the input.
        function.inputs = best[0]
        return best[1]

    def _wraps_round(self, call: CaseValues) -> bool:
        """Whether small numbers give an unsigned answer so large that it may have overflowed."""
        if not all(isinstance(given, int) and abs(given) <= 100 for given in call.inputs.values()):
            return False
        shapes = self.signature.outputs
        wide = (name for name, shape in shapes.items() if shape.declared.type in _UNSIGNED)
        return any(call.outputs[name] > shapes[name].representable[1] // 64 for name in wide)

    def _larger(self, drawn: _Ranges) -> _Ranges:
        """Long inputs with wide values, or else just long ones, if the solution is at ease."""
        wide = {label: ranges.large(of, self._function.longest) for label, of in drawn.items()}
        long = {n: {"max_length": of["max_length"]} for n, of in wide.items() if "max_length" in of}
        wide = {label: keys for label, keys in wide.items() if keys}
        for keys in filter(None, (wide, long) if wide != long else (wide,)):
            tried = self._try(
                {
                    n: of | self._laid_over(of, keys.get(n, {}))
                    for n, of in self._function.inputs.items()
                },
                12,
            )
            if all(call for _, call in tried):
                return keys
        return {}

    def _laid_over(self, declared: Declared, keys: Declared) -> Declared:
        inner = (
            {"of": declared["of"] | self._laid_over(declared["of"], keys["of"])}
            if "of" in keys
            else {}
        )
        return keys | inner

    def _edges(self, examples: Sequence[CaseValues]) -> list[CaseValues]:
        """Calls for what chance seldom reaches, and for code that lies outside the ranges."""
        function, constants = self._function, self._probe.constants
        within = self._search(function.inputs, CALLS_WITHIN)
        known = {block for each in within for block in each.trace.blocks}
        beyond = []
        if function.throws or not function.has_conditions:
            found = {c for each in within for c in each.trace.constants}
            shapes, listed = self.signature.inputs, [*constants, *sorted(found, key=repr)]
            opened = {
                n: of
                | self._laid_over(
                    of, ranges.opened(of, shapes[n], listed) if n not in self._sizes else {}
                )
                for n, of in function.inputs.items()
            }
            for each in self._search(opened, CALLS_BEYOND):
                beyond += [each] * (not each.trace.blocks <= known)
                known |= each.trace.blocks
        seen = [branch for each in within for branch in each.trace.branches]
        rare = {branch for branch in set(seen) if seen.count(branch) * 8 < len(within)}
        at = fewest_covering(
            [each.trace.branches & rare for each in within[:150]], (), MAX_EDGES // 2
        )
        chosen = [within[number] for number in at]
        chosen += [
            within[n]
            for n in fewest_covering(
                [each.trace.branches for each in within],
                {b for each in within[:150] for b in each.trace.branches},
                MAX_EDGES // 2,
            )
        ]
        for _, mutant in self._probe.mutants_of(self.signature.symbol):
            catches = partial(self._differ, mutant)
            if not first_caught([*chosen, *within[:: len(within) // 20 + 1]], catches):
                chosen += filter(None, [first_caught(within, catches)])
        beyond = [
            each
            for each in beyond
            if not function.has_conditions or thrown_in(cast(bytes, each.trace.answer))
        ]
        rows = [each.given for each in beyond[:MAX_EDGES]]
        further = list(filter(None, self._answers(rows, may_throw=True)))
        for call in (call for call in further if "throws" not in call.outputs):
            function.inputs = {
                n: ranges.raised_to(of, call.inputs[n]) if n not in self._sizes else of
                for n, of in function.inputs.items()
            }
        edges = filter(None, self._answers([each.given for each in chosen], may_throw=True))
        return [call for call in (*edges, *further) if call not in examples]

    @property
    def _sizes(self) -> set[str]:
        """The inputs that give the length of another, or have one of a few meanings."""
        return {name for shape in self.signature.inputs.values() for name in shape.length_sources}

    def _search(self, inputs: _Ranges, calls: int) -> list[Tried[bytes]]:
        """The answered ones, the shortest first."""
        assert self._probe.solution is not None
        space, trace = (
            CallSpace(self.signature, self._shapes(inputs)),
            partial(trace_each, self._probe.solution),
        )
        tried = search(space, trace, Random(0), calls, constants=self._probe.constants, size=200)
        answered = [each for each in tried if isinstance(each.trace.answer, bytes)]
        return sorted(answered, key=lambda each: (len(each.given), each.given))

    def _differ(self, mutant: Tracer, tried: Sequence[Tried[bytes]]) -> list[bool]:
        [traces] = mutant.calls([Job(Rows.of(each.given for each in tried).data, "traced")])
        return [
            isinstance(right := each.trace.answer, bytes)
            and not same_reply(self.signature, right, trace.answer)
            for each, trace in zip(tried, traces, strict=False)
        ]

    def _try(
        self, inputs: _Ranges, count: int = CALLS_FOR_A_RANGE
    ) -> list[tuple[dict[str, Value], CaseValues | None]]:
        shapes, random = self._shapes(inputs), Random(0)
        space = CallSpace(self.signature, shapes)
        drawn = [space.draw(random) for _ in range(count)]
        # Trouble lies at the ends of a range, which so few draws may miss.
        at_ends = (
            space.values_of(drawn[0]) | {name: int(end)}
            for name, shape in shapes.items()
            if shape.kind == "integer"
            for end in (shape.minimum, shape.maximum)
        )
        drawn += [
            encode_call(self.signature, [*c.values()]) for c in at_ends if in_contract(shapes, c)
        ]
        rows = list(dict.fromkeys(drawn))
        quick = rows
        if tracer := self._probe.solution:
            traces = zip(rows, trace_each(tracer, rows), strict=True)
            quick = [r for r, t in traces if t.answer is not None and t.steps <= MAX_EASY_STEPS]
        answers = dict(zip(quick, self._answers(quick), strict=True))
        return [(space.values_of(row), answers.get(row)) for row in rows]

    def _answers(self, rows: Sequence[bytes], may_throw: bool = False) -> list[CaseValues | None]:
        """From the reference, and so under the memory tools. None where it is not at ease."""
        outputs, found = self.signature.outputs, list[CaseValues | None]()
        replies = self._reference.answer_calls(rows, independent=True) if rows else []
        for row, reply in zip(rows, replies, strict=True):
            values = None
            if isinstance(reply, bytes) and (thrown := thrown_in(reply)):
                is_meant = may_throw and thrown.types[0] in self._function.throws
                values = {"throws": thrown.types[0]} if is_meant else None
            elif isinstance(reply, bytes):
                values = dict(zip(outputs, decode_values(outputs.values(), reply), strict=True))
            is_sound = values is not None and is_finite(values)
            inputs = CallSpace(self.signature).values_of(row)
            found.append(CaseValues(self._name, inputs, values) if is_sound else None)
        return found

    def _shapes(self, inputs: _Ranges) -> dict[str, Shape]:
        return narrowed(
            self.signature, {n: _as_ranges(of) for n, of in inputs.items()}, self._types
        )

    def _typed(
        self, title: str, weight: int, calls: Sequence[CaseValues], visible: bool = True
    ) -> DraftCase:
        listed = [typed(self.signature, call) for call in calls if is_typable(call.inputs)]
        keys = {"guessed": True, "function": self._name, "calls": listed}
        return DraftCase(f"{self._name}: {title}", weight, keys, visible)

    def _generated(
        self, title: str, weight: int, count: int, own: _Ranges, visible: bool = False
    ) -> DraftCase:
        generate = {"count": count} | ({"ranges": own} if own else {})
        keys = {"guessed": True, "function": self._name, "generate": generate}
        return DraftCase(f"{self._name}: {title}", weight, keys, visible)


def _changed_beside_a_result(signature: Signature, calls: Sequence[CaseValues]) -> list[str]:
    if not signature.plain or all(repr(call.outputs.get("result")) == "None" for call in calls):
        return []
    return [
        name
        for name, shape in signature.inputs.items()
        if name in signature.outputs
        and not all(same_value(shape, call.inputs[name], call.outputs[name]) for call in calls)
    ]


def _as_ranges(declared: Declared) -> dict[str, Any]:
    """Its ranges alone, as the loader would have read them."""
    keys = ("min", "max", "alphabet", "min_length", "max_length")
    found: dict[str, Any] = {key: str(declared[key]) for key in keys if key in declared}
    return found | (
        {"of": _as_ranges(declared["of"])} if isinstance(declared.get("of"), dict) else {}
    )
