"""Starting scripts for functions that work on an object: make it, fill it, use it, free it."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from grader.assignment.value_spec import ValueType
from grader.assignment.values.drawing import draw
from grader.assignment.values.shapes import Value, shape_of
from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.binding import Binding
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.ranges import promises_empty
from grader.languages.c.scaffold.families import (
    SHARED_STATE,
    Family,
    families_of,
    frees_object,
    kind_of,
)
from grader.languages.c.scaffold.reading.c_types import Unsupported
from grader.languages.plans import Declared, DraftCase

_WORDS = ("pear", "fig", "apple", "kiwi", "plum", "date", "lime", "cherry", "mango", "quince")
_SIZES = names.CAPACITY | {"size", "n", "buckets", "slots", "length", "len"}


def script_cases(binding: Binding, bindings: Sequence[Binding]) -> Iterator[DraftCase]:
    """Candidates, of which the solution may not get through all."""
    families = families_of(bindings)
    family = families[kind_of(binding, bindings) or ""]
    plans = [
        ("a short script", 4, 0 if binding in family.makers else 4, 8),
        ("a longer script", 3, 9, 32),
    ]
    if family.makers and any(says(label, _SIZES) for label in family.makers[0].inputs):
        plans.append(("past the first capacity", 2, 6, 2))
    measures = binding in family.observers and says(binding.name, names.MEASURES)
    if family.adders and (measures or promises_empty(binding.prototype)):
        plans.append(("when empty", 1, 0, 8))
    # One forgotten `free` would otherwise fail the scripts of every function.
    keys = {"function": binding.name} | ({} if "free" in binding.facts.calls else {"leaks": "note"})
    for number, (title, weight, items, capacity) in enumerate(plans):
        name = f"{binding.name}: {title}"
        calls = _Script(families, Random(name), capacity).around(binding, family, items)
        if number == 1 and any(binding.argument(label).use.checks_null for label in binding.takes):
            # With no object alive, each handle is NULL.
            calls[:0] = _Script(families, Random(name), capacity).on_nothing(binding)
        yield DraftCase(name, weight, keys | {"calls": calls}, visible=number == 0)


class _Script:
    def __init__(self, families: dict[str, Family], random: Random, capacity: int) -> None:
        self._families = families
        self._random = random
        self._capacity = capacity
        self._calls: list[dict[str, Any]] = []
        # The kind of each object that is alive, by its name. A name that is not here is NULL.
        self._alive: dict[str, str] = {}
        self._held = 0
        # What was put in, by the name of its type, for later calls to ask about.
        self._added: dict[str, list[Value]] = {}

    def around(self, tested: Binding, family: Family, items: int) -> list[dict[str, Any]]:
        """The calls of a script that puts `items` into an object and turns on one function."""
        self._make(family, "a", tested if tested in family.makers else None)
        if tested not in family.adders or not says(tested.name, names.ADDS):
            self._fill(family, "a", items, tested if tested in family.observers else None)
        held = items if family.adders else 0
        if tested in family.destroyers:
            # With stubs that allocate nothing, there would be nothing to fail by.
            if all(maker.gives_own_struct or not maker.gives for maker in family.makers):
                for witness in [*family.observers, *family.removers][:1] if held else ():
                    self._call(witness, ["a"])
            self._call(tested, ["a"])
            if tested is family.destroyers[0] or frees_object(tested):
                return self._calls
        elif tested in family.removers:
            self._empty(tested, family, items)
            held = 0
        elif tested in family.adders:
            for _ in range(max(items, 1)):
                self._call(tested, ["a"], adds=True)
        elif tested in family.observers:
            self._observe(tested, "a")
        elif tested not in family.makers:
            self._call(tested, ["a", *self._other_objects(tested, items)])
            held = 0 if says(tested.name, names.UPDATES) else held
        alive = {"a": SHARED_STATE} if family.kind == SHARED_STATE else dict(self._alive)
        for name, kind in alive.items():
            if kind in self._families:
                self._finish(self._families[kind], name, tested, held)
        return self._calls

    def on_nothing(self, tested: Binding) -> list[dict[str, Any]]:
        if tested.gives is None and all(tested.argument(n).use.checks_null for n in tested.takes):
            self._call(tested, ["none"] * len(tested.takes))
        return self._calls

    def _empty(self, remover: Binding, family: Family, items: int) -> None:
        for left in reversed(range(max(items, 1))):
            self._call(remover, ["a"])
            if family.observers and left > 0:
                self._call(family.observers[0], ["a"])

    def _observe(self, observer: Binding, name: str) -> None:
        asks = len(observer.inputs) > len(observer.takes)
        for _ in range(2 if asks else 1):
            self._call(observer, [name])
        if asks:
            self._call(observer, [name], novel=True)

    def _make(self, family: Family, name: str, maker: Binding | None = None) -> None:
        # A structure that grows from NULL needs no call to make it.
        grows_from_null = any(adder.replaces for adder in family.adders)
        if maker is None and (not family.makers or (grows_from_null and family.makers[0].inputs)):
            if not grows_from_null and family.kind != SHARED_STATE:
                raise Unsupported(f"no function of the header makes a `{family.kind}`")
            return
        self._call(maker or family.makers[0], [], keep_as=name)

    def _fill(self, family: Family, name: str, items: int, observer: Binding | None = None) -> None:
        for number in range(items if family.adders else 0):
            self._call(family.adders[0], [name], adds=True)
            if observer is not None and number < items - 1 and number % 3 == 0:
                self._call(observer, [name])

    def _other_objects(self, binding: Binding, items: int) -> list[str]:
        others = []
        for name, kind in zip("bcdefg", list(binding.takes.values())[1:], strict=False):
            if kind not in self._families:
                raise Unsupported(f"no function of the header makes a `{kind}`")
            self._make(self._families[kind], name)
            self._fill(self._families[kind], name, min(items, 2))
            others.append(name)
        return others

    def _finish(self, family: Family, name: str, tested: Binding, held: int) -> None:
        """Looks at what the tested function left, and frees it."""
        if tested not in family.observers and tested not in family.destroyers:
            for observer in family.observers:
                if held > 0 or not family.adders or says(observer.name, names.MEASURES):
                    self._observe(observer, name)
            if family.removers and family.removers[0].outputs and not family.removers[0].replaces:
                for _ in range(held):
                    self._call(family.removers[0], [name])
        if family.destroyers:
            self._call(family.destroyers[0], [name])

    def _call(
        self,
        binding: Binding,
        objects: list[str],
        *,
        keep_as: str = "copy",
        adds: bool = False,
        novel: bool = False,
    ) -> None:
        named = dict(zip(binding.takes, objects, strict=False))
        given = {
            label: (named[label] if named[label] in self._alive else None)
            if label in named
            else self._value(binding, label, declared, adds, novel)
            for label, declared in binding.inputs.items()
        }
        call: dict[str, Any] = {"call": binding.name}
        if given:
            only = next(iter(given.values()))
            call["with"] = only if len(given) == 1 and isinstance(only, str | int) else given
        if binding.gives:
            call["as"] = named[binding.replaces] if binding.replaces else keep_as
            self._alive[call["as"]] = binding.gives
        for label, name in list(named.items())[1:]:
            if binding.argument(label).use.frees:
                self._alive.pop(name, None)
        self._calls.append(call)
        self._held += adds - says(binding.name, names.REMOVES)

    def _value(
        self, binding: Binding, label: str, declared: Declared, adds: bool, novel: bool
    ) -> Value:
        is_integer = "int" in declared["type"]
        if is_integer and not binding.takes and says(label, _SIZES):
            return self._capacity
        if is_integer and says(label, names.INDEX):
            # Fewer than were added, of which some were repeats.
            return self._random.randrange(max(self._held * 2 // 3, 1))
        earlier = self._added.setdefault(declared["type"], [])
        if earlier and not adds and not novel:
            return self._random.choice(earlier)
        # Every fourth item is a repeat, which sets and counters treat apart.
        repeats = adds and len(earlier) % 4 == 3
        value = (
            self._random.choice(earlier) if repeats else self._new_value(binding, declared, earlier)
        )
        if adds:
            earlier.append(value)
        return value

    def _new_value(self, binding: Binding, declared: Declared, earlier: list[Value]) -> Value:
        if declared["type"] == "string":
            return self._random.choice([word for word in _WORDS if word not in earlier] or _WORDS)
        if "min" in declared and declared["max"] > 5:
            # Zero and -1 are what stubs and failures return.
            return self._random.randint(max(declared["min"], 2), declared["max"])
        named = {name: _record(of) for name, of in binding.marshal.types.items()}
        return draw(shape_of(_record(declared), named), self._random)


def _record(declared: Declared) -> ValueType:
    def as_loaded(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: as_loaded(inner) for key, inner in value.items()}
        return value if isinstance(value, list | bool) else str(value)

    return ValueType.model_validate(as_loaded(declared))
