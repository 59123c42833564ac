"""Sorting the functions that work on an object by what they do to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.binding import Binding
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.reading.c_types import Void

# The object of functions that share variables of their file, and take no handle.
SHARED_STATE = "(shared)"


def kind_of(binding: Binding, bindings: Sequence[Binding]) -> str | None:
    """The object that a function works on. None if each of its calls stands alone."""
    if kind := next(iter(binding.takes.values()), binding.gives):
        return kind
    for variable in binding.facts.globals_used:
        users = [other for other in bindings if variable in other.facts.globals_used]
        written = any(variable in user.facts.globals_written for user in users)
        # A table that only saves work makes no call depend on another.
        if written and not all(user.inputs and user.outputs for user in users):
            return SHARED_STATE
    return None


@dataclass
class Family:
    """The functions of one kind of object, by what they do to it."""

    kind: str
    makers: list[Binding] = field(default_factory=list)
    adders: list[Binding] = field(default_factory=list)
    removers: list[Binding] = field(default_factory=list)
    observers: list[Binding] = field(default_factory=list)
    destroyers: list[Binding] = field(default_factory=list)

    def admit(self, binding: Binding) -> None:
        name, takes_values = binding.name, len(binding.inputs) > len(binding.takes)
        if self.kind == SHARED_STATE:
            changes, frees = bool(binding.facts.globals_written), "free" in binding.facts.calls
            makes = says(name, names.INITIALISES | {"reset"})
        else:
            frees, makes = frees_object(binding), not binding.takes
            changes = binding.changes_object or binding.replaces is not None
        is_void = isinstance(binding.prototype.returns, Void)
        ends = (says(name, names.DESTROYS) and (frees or changes)) or (frees and is_void)
        takes_out = says(name, names.ENDS | names.REMOVES - names.DESTROYS)
        if makes:
            self.makers.append(binding)
        elif len(binding.takes) > 1:
            return
        elif ends and not takes_values and not takes_out:
            self.destroyers.append(binding)
        elif not changes and binding.gives is None:
            self.observers.append(binding)
        elif says(name, names.REMOVES) and not says(name, names.ADDS):
            self.removers.append(binding)
        elif changes and takes_values:
            self.adders.append(binding)
        elif changes and binding.outputs and binding.replaces is None:
            self.removers.append(binding)

    def rank(self) -> None:
        """Puts first the simplest of each, which the scripts of the others then use."""
        self.makers.sort(key=lambda maker: ("node" in maker.name.lower(), len(maker.inputs)))
        self.adders.sort(key=lambda adder: (not says(adder.name, names.ADDS), len(adder.inputs)))
        self.removers.sort(key=lambda remover: (not remover.outputs, len(remover.inputs)))
        self.destroyers.sort(key=lambda destroyer: not frees_object(destroyer))


def frees_object(binding: Binding) -> bool:
    return any(binding.argument(label).use.frees for label in binding.takes)


def families_of(bindings: Sequence[Binding]) -> dict[str, Family]:
    families: dict[str, Family] = {}
    for binding in bindings:
        if kind := kind_of(binding, bindings):
            families.setdefault(kind, Family(kind)).admit(binding)
    for family in families.values():
        family.rank()
    return families


def settle_lifetimes(bindings: Sequence[Binding]) -> None:
    """A block leaks when no variable leads to it, so the driver's own must tell the truth."""
    for family in families_of(bindings).values():
        givers = [binding for binding in bindings if binding.gives == family.kind]
        if not family.destroyers:
            for giver in givers:
                giver.driver.cleanup.append(f"{giver.marshal.use('wire_keep')}({giver.given_at});")
        elif any(giver.gives_own_struct for giver in givers):
            destroyer = family.destroyers[0]
            name = destroyer.argument(next(iter(destroyer.takes))).name
            forget = destroyer.marshal.use("wire_forget")
            destroyer.driver.cleanup.append(f"{forget}({name}, sizeof *{name});")
