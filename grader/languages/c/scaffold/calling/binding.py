"""One function's place in the assignment: its inputs, its outputs, and the C between them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from grader.languages.c.scaffold.calling.marshal import Marshal
from grader.languages.c.scaffold.calling.objects import Objects
from grader.languages.c.scaffold.calling.ranges import Ranges, states_precondition
from grader.languages.c.scaffold.reading.c_types import CType, Prototype, is_integer
from grader.languages.c.scaffold.reading.facts import Facts, ParameterUse
from grader.languages.plans import Declared

# The driver's own variables.
_RESERVED = ("result", "spare", "kept", "i", "j", "k")
_GENERATION_KEYS = {"min", "max", "alphabet", "min_length", "max_length", "sorted", "distinct"}
_GENERATION_KEYS |= {"same_length_as", "index_of", "length_from"}


@dataclass(eq=False)
class Argument:
    # As the YAML and the student see it, and as the driver spells it.
    label: str
    name: str
    type: CType
    # Other parameters go by their labels here.
    use: ParameterUse
    # The expression that the call passes, once that is decided.
    passed: str = ""


@dataclass
class Code:
    """Statements around a call."""

    before: list[str] = field(default_factory=list)
    # After all inputs are read.
    buffers: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    cleanup: list[str] = field(default_factory=list)


class Binding:
    def __init__(
        self, prototype: Prototype, facts: Facts, objects: Objects, taken: Collection[str]
    ) -> None:
        """`taken` are the names that the header declares."""
        self.prototype = prototype
        self.name = prototype.name
        self.facts = facts
        self.objects = objects
        self.ranges = Ranges(prototype, facts)
        self.marshal = Marshal()
        self.inputs: dict[str, Declared] = {}
        self.outputs: dict[str, Declared] = {}
        self.driver = Code()
        # The reproducer's, with Jinja for the values. None once a step has no such form.
        self.demo: Code | None = Code()
        # The input whose length each size parameter is.
        self.lengths: dict[str, str] = {}
        # The kind of object behind each handle that it takes, and behind the one that it gives.
        self.takes: dict[str, str] = {}
        self.gives: str | None = None
        self.given_at = ""
        # Whether that object is a variable of the driver's, and not a block of the heap.
        self.gives_own_struct = False
        # The input whose object moves to the handle that it gives.
        self.replaces: str | None = None

        self._labels = dict(zip(facts.uses, (p.name for p in prototype.parameters), strict=True))
        self.arguments = [
            Argument(
                parameter.name,
                parameter.name + "_" * (parameter.name in taken or parameter.name in _RESERVED),
                parameter.type,
                self._relabelled(use),
            )
            for parameter, use in zip(prototype.parameters, facts.uses.values(), strict=True)
        ]

    def _relabelled(self, use: ParameterUse) -> ParameterUse:
        return replace(
            use,
            bounds=[self._labels[name] for name in use.bounds],
            inner_bounds=[self._labels[name] for name in use.inner_bounds],
            indexed_by=[self._labels[name] for name in use.indexed_by],
            stride=use.stride and self._labels[use.stride],
        )

    def argument(self, label: str) -> Argument:
        return next(argument for argument in self.arguments if argument.label == label)

    @property
    def returns_integer(self) -> bool:
        return is_integer(self.prototype.returns)

    @property
    def changes_object(self) -> bool:
        return any(self.argument(label).use.writes for label in self.takes)

    def may_be_null(self, argument: Argument) -> bool:
        use = argument.use
        is_plain = not (use.writes or use.frees or use.kept or use.returned or self.takes)
        return use.checks_null and is_plain and not states_precondition(self.prototype)

    def returns_mention(self, argument: Argument) -> bool:
        return argument.label in map(self._labels.get, self.facts.returned_names)

    def in_driver_terms(self, expression: str) -> str:
        """C from the solution, with each parameter replaced by what is passed for it."""

        def passed(word: re.Match[str]) -> str:
            label = self._labels.get(word[0])
            return self.argument(label).passed if label else word[0]

        return re.sub(r"(?<![.>\w])[A-Za-z_]\w*", passed, expression)

    @property
    def call(self) -> str:
        return f"{self.name}({', '.join(argument.passed for argument in self.arguments)})"

    def take(self, label: str, declared: Declared, code: list[str], demo: list[str] | None) -> None:
        self.inputs[label] = declared
        self.driver.before += code
        self._show("before", demo)

    def prepare(self, code: list[str], demo: list[str] | None) -> None:
        self.driver.buffers += code
        self._show("buffers", demo)

    def reply(
        self, label: str, declared: Declared, code: list[str], demo: list[str] | None
    ) -> None:
        self.outputs[label] = without_ranges(declared)
        self.driver.after += code
        self._show("after", demo)

    def _show(self, stage: str, lines: list[str] | None) -> None:
        if lines is None:
            self.demo = None
        elif self.demo is not None:
            getattr(self.demo, stage).extend(lines)


def without_ranges(declared: Declared) -> Declared:
    kept: dict[str, Any] = {k: v for k, v in declared.items() if k not in _GENERATION_KEYS}
    if "of" in kept:
        kept["of"] = without_ranges(kept["of"])
    if "fields" in kept:
        kept["fields"] = {name: without_ranges(member) for name, member in kept["fields"].items()}
    return kept
