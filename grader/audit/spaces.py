"""Spaces of inputs beyond those of one case's ranges: unions, generators and scripts."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Generic

from grader.answers.inputs.calls import CallSpace
from grader.answers.inputs.space import Constant, Input, InputSpace
from grader.assignment.values.shapes import Signature
from grader.assignment.values.wire import END, decode_call, encode_call
from grader.basics.lazy import once

MAX_GENERATED = 200
MAX_GENERATOR_STARTS = 30
MAX_SCRIPT_CALLS = 40


class UnionSpace(Generic[Input]):
    """The inputs of several spaces. `key_of` says which group of them an input belongs to."""

    def __init__(
        self,
        groups: Mapping[Hashable, Sequence[InputSpace[Input]]],
        key_of: Callable[[Input], Hashable],
    ) -> None:
        self._groups = groups
        self._key_of = key_of

    def draw(self, random: Random) -> Input:
        return random.choice(random.choice(list(self._groups.values()))).draw(random)

    def vary(self, given: Input, random: Random, constants: Sequence[Constant] = ()) -> Input:
        holders = self._holders(given)
        return (
            random.choice(holders).vary(given, random, constants) if holders else self.draw(random)
        )

    def simpler(self, given: Input) -> Iterator[Input]:
        return (each for space in self._holders(given) for each in space.simpler(given))

    def allows(self, given: Input) -> bool:
        return bool(self._holders(given))

    def _holders(self, given: Input) -> list[InputSpace[Input]]:
        return [s for s in self._groups.get(self._key_of(given), ()) if s.allows(given)]


class GeneratorSpace(Generic[Input]):
    """What an author's generator yields under other seeds, and what feedback shrinks that to."""

    def __init__(
        self,
        generate: Callable[[Random], Iterable[Input]],
        simpler: Callable[[Input], Iterable[Input]],
        seed: str,
    ) -> None:
        self._generate = generate
        self._simpler = simpler
        self._seed = seed

    @once
    def inputs(self) -> list[Input]:
        random, found = Random(self._seed), list[Input]()
        for _ in range(MAX_GENERATOR_STARTS):
            room = range(MAX_GENERATED - len(found))
            found += [given for _, given in zip(room, self._generate(random), strict=False)]
        return found

    def draw(self, random: Random) -> Input:
        return random.choice(self.inputs)

    def vary(self, given: Input, random: Random, constants: Sequence[Constant] = ()) -> Input:
        return self.draw(random)

    def simpler(self, given: Input) -> Iterator[Input]:
        return iter(self._simpler(given))

    def allows(self, given: Input) -> bool:
        """Only its author knows what a generator could yield."""
        return True


class ScriptSpace:
    """Scripts like the typed ones, each as its rows joined by END.

    A call that makes a handle stays, and so does the last use of each, which may free it. The
    others are repeated, dropped, moved and given other values.
    """

    def __init__(self, signatures: Sequence[Signature], scripts: Sequence[bytes]) -> None:
        self._signatures = signatures
        self._scripts = scripts

    def draw(self, random: Random) -> bytes:
        script = random.choice(self._scripts)
        for _ in range(random.randint(1, 6)):
            script = self.vary(script, random)
        return script

    def vary(self, given: bytes, random: Random, constants: Sequence[Constant] = ()) -> bytes:
        rows = given.split(END)
        free = self._free(rows)
        at, way = random.choice(free or range(len(rows))), random.random()
        if not free or way < 0.4:
            at = random.randrange(len(rows))
            rows[at] = self._with_other_values(rows, at, random, constants)
        elif way < 0.5:
            del rows[at]
        else:
            # Only within a stretch of free calls is a handle sure to be alive.
            first = last = at
            while first - 1 in free:
                first -= 1
            while last + 1 in free:
                last += 1
            for _ in range(min(random.choice((1, 1, 1, 2, 9)), MAX_SCRIPT_CALLS - len(rows))):
                to = random.randint(first, last + 1)
                rows.insert(to, self._with_other_values(rows, at, random, constants))
                at += to <= at
        return END.join(rows)

    def simpler(self, given: bytes) -> Iterator[bytes]:
        rows = given.split(END)
        free = self._free(rows)
        for size in sorted({len(free) // 2, len(free) // 4, 1} - {0}, reverse=True):
            for start in range(0, len(free), size):
                dropped = free[start : start + size]
                yield END.join(row for at, row in enumerate(rows) if at not in dropped)

    def allows(self, given: bytes) -> bool:
        return True

    def _free(self, rows: Sequence[bytes]) -> list[int]:
        fixed, last_uses = set(), dict[int, int]()
        for at, row in enumerate(rows):
            signature, inputs = decode_call(self._signatures, row)
            for shape, value in zip(signature.inputs.values(), inputs, strict=True):
                if shape.kind == "handle" and value is not None:
                    last_uses[value] = at
            if signature.keeps_handle:
                fixed |= {at, last_uses.pop(row[-1], at)}
        return [at for at in range(len(rows)) if at not in fixed | set(last_uses.values())]

    def _with_other_values(
        self, rows: Sequence[bytes], at: int, random: Random, constants: Sequence[Constant]
    ) -> bytes:
        signature, inputs = decode_call(self._signatures, rows[at])
        values = dict(zip(signature.inputs, inputs, strict=True))
        shapes = {n: shape for n, shape in signature.inputs.items() if shape.kind != "handle"}
        if shapes and not any(shape.contains("any") for shape in shapes.values()):
            plain = replace(signature, inputs=shapes, outputs={})
            space = CallSpace(plain)
            row = encode_call(plain, [values[name] for name in shapes])
            row = space.vary(row, random, constants) if space.allows(row) else space.draw(random)
            # A value that the script has used already is what makes a key collide.
            earlier = decode_call(self._signatures, random.choice(rows))
            reused = {
                name: value
                for (name, shape), value in zip(earlier[0].inputs.items(), earlier[1], strict=True)
                if shapes.get(name) == shape and len(shapes) == 1
            }
            values |= reused if reused and random.random() < 0.5 else space.values_of(row)
        return encode_call(signature, list(values.values()), rows[at][-1])
