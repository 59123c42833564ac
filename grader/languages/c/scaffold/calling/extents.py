"""Guessing which parameter tells the size of which array."""

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.names import says, words_of
from grader.languages.c.scaffold.reading.c_types import Array, is_integer, target_of

_ANY_INDEX = names.INDEX | names.FIRST_INDEX | names.LAST_INDEX


def integers(binding: Binding) -> list[Argument]:
    return [argument for argument in binding.arguments if is_integer(argument.type)]


def is_index(argument: Argument) -> bool:
    return says(argument.label, _ANY_INDEX) and not says(argument.label, names.LENGTH)


def is_counter_pointer(argument: Argument) -> bool:
    target = target_of(argument.type)
    named = says(argument.label, names.LENGTH | names.CAPACITY)
    return target is not None and is_integer(target) and named and not argument.use.walks


def length_of(binding: Binding, array: Argument) -> Argument | None:
    """The parameter that says how many items an input array holds. It may be a pointer."""
    if isinstance(array.type, Array) and array.type.length_name:
        return next((a for a in integers(binding) if a.label == array.type.length_name), None)
    counters = [a for a in binding.arguments if is_counter_pointer(a) and a.use.reads_first]
    candidates = [
        argument
        for argument in [*integers(binding), *counters]
        if says(argument.label, names.LENGTH | names.CAPACITY)
        or (argument.label in array.use.bounds and not is_index(argument))
    ]
    if not candidates and not array.use.reach:
        candidates = [a for a in integers(binding) if "loop" in a.use.roles and not is_index(a)]
    position = binding.arguments.index
    lengths_lead = bool(candidates) and all(
        position(candidates[0]) < position(other)
        for other in binding.arguments
        if target_of(other.type) and other not in counters
    )

    def likelihood(argument: Argument) -> tuple[bool, bool, bool, bool, bool, int]:
        distance = position(argument) - position(array)
        return (
            not says(argument.label, names.CAPACITY),
            not set(words_of(array.label)).isdisjoint(words_of(argument.label))
            and not array.label[-1].isdigit(),
            says(argument.label, names.LENGTH),
            argument.label in array.use.bounds,
            (distance < 0) == lengths_lead,
            -abs(distance),
        )

    return max(candidates, key=likelihood, default=None)


def capacity_of(binding: Binding) -> Argument | None:
    """A parameter, not yet spoken for, that says how many items there is room for."""
    sizes = [a for a in binding.arguments if is_integer(a.type) or is_counter_pointer(a)]
    return next((a for a in sizes if not a.passed and says(a.label, names.CAPACITY)), None)


def room_of(binding: Binding, buffer: Argument) -> Argument | None:
    """A parameter, not yet spoken for, that gives the size of an output buffer."""
    free = [argument for argument in integers(binding) if not argument.passed]
    following = binding.arguments[binding.arguments.index(buffer) + 1 :][:1]
    declared = buffer.type.length_name if isinstance(buffer.type, Array) else None
    free.sort(key=lambda argument: argument not in following)
    for argument in free:
        if argument.label == declared or says(argument.label, names.CAPACITY):
            return argument
    for argument in free:
        named = says(argument.label, names.LENGTH)
        limits = argument.label in buffer.use.bounds and not is_index(argument)
        if (named and argument in following) or limits:
            return argument
    return None


def reported_length(binding: Binding) -> Argument | None:
    """An out-parameter in which the function says how many items it made."""
    return next((a for a in binding.arguments if is_counter_pointer(a) and a.use.writes), None)


def grid_sizes(binding: Binding, grid: Argument) -> tuple[Argument | None, Argument | None]:
    """The parameters for a matrix's rows and columns, where there are any."""
    sizes = {argument.label: argument for argument in integers(binding)}
    named = [label for label in sizes if says(label, names.LENGTH | names.ROWS | names.COLUMNS)]

    def first(ctype: object, bounds: list[str], words: frozenset[str]) -> Argument | None:
        declared = [ctype.length_name] if isinstance(ctype, Array) else []
        limits = [label for label in bounds if label in sizes and not is_index(sizes[label])]
        fixed = isinstance(ctype, Array) and ctype.length is not None
        guesses = [] if fixed else [label for label in named if says(label, words)] or named
        chosen = next(filter(None, [*declared, *limits, *guesses]), "")
        return sizes.get(chosen)

    use = grid.use
    inner = [use.stride] if use.stride else use.inner_bounds
    outer = [label for label in use.bounds if label != use.stride] or use.bounds
    return first(grid.type, outer, names.ROWS), first(target_of(grid.type), inner, names.COLUMNS)
