"""Binding the parameters that are passed by value."""

from grader.languages.c.scaffold.calling import demos, names
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.extents import integers, is_index
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.ranges import Span
from grader.languages.c.scaffold.reading.c_types import CType, Scalar, declare
from grader.languages.c.scaffold.reading.facts import ParameterUse
from grader.languages.plans import Declared

# With a first and a last index, the one is drawn below this and the other from it on.
_MIDDLE = 3


def bind_value(binding: Binding, argument: Argument, span: Span | None = None) -> None:
    take_value(binding, argument, argument.type, span)
    argument.passed = argument.name


def take_value(
    binding: Binding, argument: Argument, ctype: CType, span: Span | None = None
) -> None:
    """Reads the input into a variable of the argument's name."""
    marshal, name = binding.marshal, argument.name
    declared = marshal.declared(ctype, span) if span else _declared(binding, argument, ctype)
    code = [f"{declare(ctype, name)} = {marshal.read(ctype)};"]
    binding.take(argument.label, declared, code, demos.variable(ctype, name, argument.label))
    binding.driver.cleanup += marshal.release(ctype, name)


def _declared(binding: Binding, argument: Argument, ctype: CType) -> Declared:
    if not isinstance(ctype, Scalar):
        return binding.marshal.declared(ctype)
    sequences = [key for key, of in binding.inputs.items() if of["type"] in ("list", "string")]
    indexed = [key for key in sequences if argument.label in _indexers(binding, key)]
    may_index = (
        ctype.is_integer
        and sequences
        and (indexed or is_index(argument) or says(argument.label, names.LENGTH))
    )
    if may_index and (declared := _index(binding, argument, ctype, (indexed or sequences)[0])):
        return declared
    if ctype.is_integer and binding.takes and says(argument.label, names.INDEX):
        return {"type": ctype.kind, "min": 0, "max": 1}
    beside_items = bool(sequences or binding.takes)
    return binding.ranges.number(argument.label, ctype, argument.use, beside_items=beside_items)


def _indexers(binding: Binding, label: str) -> list[str]:
    return [key for a in binding.arguments if a.label == label for key in a.use.indexed_by]


def _index(binding: Binding, argument: Argument, scalar: Scalar, sequence: str) -> Declared | None:
    held = binding.inputs[sequence]
    free = [a.label for a in integers(binding) if a.label not in binding.lengths]
    has_first = any(says(label, names.FIRST_INDEX) for label in free)
    is_span = has_first and any(says(label, names.LAST_INDEX | names.LENGTH) for label in free)
    use = binding.argument(sequence).use if sequence not in ("stdin", "spare") else ParameterUse()
    used_so = argument.label in use.indexed_by + use.bounds
    # `from` and `to` may as well be values to replace, and `low` and `high` limits on values.
    if is_span and "max_length" in held and (used_so or not use.bounds or use.indexed_by):
        held |= {"min_length": 2 * _MIDDLE, "max_length": max(held["max_length"], 2 * _MIDDLE)}
        if says(argument.label, names.LAST_INDEX):
            return {"type": scalar.kind, "min": _MIDDLE - 1, "max": 2 * _MIDDLE - 1}
        return {
            "type": scalar.kind,
            "min": 0,
            "max": _MIDDLE - says(argument.label, names.FIRST_INDEX),
        }
    if argument.label in use.indexed_by or says(argument.label, names.INDEX | {"start", "offset"}):
        return {"type": scalar.kind, "index_of": sequence}
    return None
