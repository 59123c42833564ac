"""Binding arrays."""

from grader.languages.c.scaffold.calling import demos, extents, names
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.marshal import is_text, loop
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.numbers import bind_value
from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Pointer,
    Scalar,
    Unsupported,
    declare,
    target_of,
)
from grader.languages.plans import Declared


def bind_input_array(binding: Binding, array: Argument, item: CType) -> None:
    marshal, name, use = binding.marshal, array.name, array.use
    length = extents.length_of(binding, array)
    fixed = _fixed_length(binding, array, length)
    declared: Declared = {"type": "list"}
    count = f"{name}_length"
    if fixed:
        declared["length"] = fixed
        length = None
    elif length and (owner := binding.lengths.get(length.label)):
        declared["same_length_as"] = owner
    else:
        declared |= binding.ranges.lengths(use, length.use if length else None)
        if isinstance(array.type, Array) and array.type.length:
            declared["max_length"] = min(declared["max_length"], array.type.length)
    declared["of"] = declared_item(binding, item)

    code = [f"size_t {count} = {fixed or 'grader_uint()'};"]
    nullable = "min_length" in declared and binding.may_be_null(array)
    if nullable:
        declared["nullable"] = True
        code = [
            f"int no_{name} = grader_null();",
            f"size_t {count} = no_{name} ? 0 : grader_uint();",
        ]
    demo = [f"size_t {count} = {{{{ {demos.given(array.label)} | length }}}};"]
    if length and not length.passed:
        binding.lengths[length.label] = array.label
        _pass_size(length, count, code, demo)
    room = _room(binding, array, length, code, demo)
    allocate = marshal.use("malloc") if use.frees else "grader_scratch"
    code += [allocation(item, name, allocate, room)]
    code += loop(count, marshal.read_into(item, f"{name}[i]"))
    spelled = demos.list_literal(item, demos.given(array.label))
    size = "" if room == count else f"{{{{ {demos.given(array.label)} | length + 8 }}}}"
    demo += [f"{declare(item, f'{name}[{size}]')} = {spelled};"]
    binding.take(
        array.label, declared, code, demo if spelled and not (use.frees or nullable) else None
    )
    array.passed = f"no_{name} ? NULL : " * nullable + as_passed(item, name)
    if use.frees and use.writes:
        raise Unsupported(f"it may move `{array.label}` to another block")
    if use.writes:
        _reply(binding, array, item, _length_afterwards(binding, array, length, count, room))
    if length and target_of(length.type) and length.use.writes:
        reply_value(binding, length.label, target_of(length.type) or item, length.name)
    if not is_text(item):
        binding.driver.cleanup += loop(count, marshal.release(item, f"{name}[i]"))


def _fixed_length(binding: Binding, array: Argument, length: Argument | None) -> int | None:
    use = array.use
    declared = array.type.length if isinstance(array.type, Array) else None
    certain = length is not None and (
        length.label in use.bounds or says(length.label, names.LENGTH - {"n", "m", "num"})
    )
    if not certain and (declared or use.reach > 1):
        return declared or use.reach
    if length is None and not any(map(extents.is_index, extents.integers(binding))):
        if not use.walks:
            return 1
        raise Unsupported(f"nothing tells how many items `{array.label}` has")
    return None


def _pass_size(size: Argument, value: str, code: list[str], demo: list[str]) -> None:
    if target := target_of(size.type):
        line = f"{declare(target, size.name)} = ({declare(target)}){value};"
        code.append(line)
        demo.append(line)
        size.passed = f"&{size.name}"
    else:
        cast = "" if declare(size.type) == "size_t" else f"({declare(size.type)})"
        size.passed = cast + value


def _room(
    binding: Binding, array: Argument, length: Argument | None, code: list[str], demo: list[str]
) -> str:
    count = f"{array.name}_length"
    if not array.use.writes or length is None:
        return count
    if (capacity := extents.capacity_of(binding)) and "spare" not in binding.inputs:
        declared = {"type": "uint8", "min": 0, "max": 3}
        shown = f"size_t spare = {{{{ {demos.given('spare')} }}}};"
        binding.take("spare", declared, ["size_t spare = grader_uint();"], [shown])
        _pass_size(capacity, f"({count} + spare)", code, demo)
        return f"({count} + spare)"
    return f"({count} + 1)" if says(binding.name, names.ADDS) else count


def _length_afterwards(
    binding: Binding, array: Argument, length: Argument | None, count: str, room: str
) -> str:
    if length is not None and target_of(length.type):
        return _clamped(binding, length.name, room)
    if reported := extents.reported_length(binding):
        return _clamped(binding, reported.name, room)
    if _returns_count(binding, array) or (
        length and binding.returns_integer and binding.returns_mention(length)
    ):
        return _clamped(binding, "result", room)
    return room if room.endswith("+ 1)") else count


def _returns_count(binding: Binding, array: Argument) -> bool:
    counts = array.use.written_at & binding.facts.returned_names
    return binding.returns_integer and bool(counts)


def bind_output_array(binding: Binding, array: Argument, item: CType) -> None:
    """For an array that the function only fills."""
    fixed = array.type.length if isinstance(array.type, Array) else None
    if size := extents.room_of(binding, array):
        bind_value(binding, size, (0 if "loop" in size.use.roles else 1, 10))
    given = f"(size_t){size.name}" if size else None
    limits = [key for key in binding.lengths if key in array.use.bounds]
    known = given or _total_length(binding, limits) or fixed or array.use.reach
    reported = extents.reported_length(binding)
    if reported or _returns_count(binding, array) or (binding.returns_integer and not known):
        room = str(given or fixed or "WIRE_ROOM")
        length = _clamped(binding, reported.name if reported else "result", room)
    elif known or (binding.lengths and not array.use.tallies):
        room = length = str(known or _total_length(binding, list(binding.lengths)))
    else:
        raise Unsupported(f"nothing tells how many items `{array.label}` has room for")
    binding.prepare(
        [allocation(item, array.name, binding.marshal.use("wire_blank"), room)],
        [f"static {declare(item, f'{array.name}[WIRE_ROOM]')};"],
    )
    array.passed = array.name
    _reply(binding, array, item, length)


def _total_length(binding: Binding, sizes: list[str]) -> str:
    """C for the summed lengths of the inputs that these parameters measure."""
    terms = [f"{binding.argument(binding.lengths[size]).name}_length" for size in sizes]
    return f"({' + '.join(terms)})" if len(terms) > 1 else "".join(terms)


def _reply(binding: Binding, array: Argument, item: CType, length: str) -> None:
    declared = {"type": "list", "of": binding.marshal.declared(item)}
    code = binding.marshal.put_list(item, array.name, length)
    binding.reply(array.label, declared, code, demos.printed(array.label, item, array.name, length))


def reply_value(binding: Binding, label: str, ctype: CType, place: str) -> None:
    declared, code = binding.marshal.declared(ctype), binding.marshal.put(ctype, place)
    binding.reply(label, declared, code, demos.printed(label, ctype, place))


def declared_item(binding: Binding, item: CType) -> Declared:
    if isinstance(item, Scalar):
        return binding.ranges.item(item)
    return binding.marshal.declared(item)


def allocation(item: CType, name: str, allocate: str, count: str) -> str:
    pointer = Pointer(item)
    return f"{declare(pointer, name)} = ({declare(pointer)}){allocate}({count} * sizeof *{name});"


def as_passed(item: CType, name: str) -> str:
    # C adds `const` by itself at the first level only.
    if isinstance(item, Pointer) and item.const and not item.spelling:
        return f"(const {declare(Pointer(item))}){name}"
    return name


def _clamped(binding: Binding, value: str, room: str) -> str:
    return f"{binding.marshal.use('wire_clamp')}({value}, {room})"
