"""Binding strings: read, changed in place, or written to a buffer."""

from grader.languages.c.scaffold.calling import demos, extents, names
from grader.languages.c.scaffold.calling.arrays import reply_value
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.marshal import is_text
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.numbers import bind_value
from grader.languages.c.scaffold.calling.ranges import LONGEST, promises_empty
from grader.languages.c.scaffold.reading.c_types import Array, Pointer, Scalar, declare, target_of
from grader.languages.plans import Declared

TEXT = Pointer(Scalar("char", "char"))
_SPARE_BYTES = 256
_LENGTHENS = names.ADDS | {"expand", "pad", "repeat", "cat", "concat", "escape", "replace"}


def text_input(binding: Binding, *, shortest: int = 0) -> Declared:
    lengths = {"min_length": shortest} if shortest else {}
    return {"type": "string", "alphabet": binding.ranges.alphabet, **lengths, "max_length": LONGEST}


def bind_input_string(binding: Binding, text: Argument) -> None:
    marshal, name, use = binding.marshal, text.name, text.use
    fixed = text.type.length if isinstance(text.type, Array) else None
    others = [a for a in binding.arguments if a is not text and is_text(a.type)]
    grows = use.writes and (bool(others) or says(binding.name, _LENGTHENS))
    spare = (fixed or _SPARE_BYTES) if grows or (fixed and use.writes) else 0
    if use.frees:
        source = f"{marshal.use('wire_read_owned_text')}()"
    elif use.kept:
        source = f"{marshal.use('wire_read_lasting_text')}()"
    else:
        source = f"grader_string({spare})"
    room = f"{LONGEST + 1 + spare}" if spare else ""
    demo = [f"char {name}[{room}] = {demos.literal(TEXT, demos.given(text.label))};"]
    declared = _declared(binding, text, fixed)
    if binding.may_be_null(text) and extents.length_of(binding, text) is None:
        declared["nullable"], given = True, demos.given(text.label)
        spelled = demos.literal(TEXT, f'({given} or "")')
        demo = [f'const char *{name} = {{{{ "1 ? NULL : " if {given} is none }}}}{spelled};']
    binding.take(text.label, declared, [f"char *{name} = {source};"], None if use.frees else demo)
    text.passed = _as_passed(text)
    _pass_length(binding, text, spare if grows else 0)
    # What strtok leaves behind is seldom part of the task, nor what lies before a returned tail.
    by_product = "strtok" in binding.facts.calls or (use.returned and "stepped" in use.roles)
    if use.writes and not use.frees and not by_product:
        reply_value(binding, text.label, TEXT, name)


def _declared(binding: Binding, text: Argument, fixed: int | None) -> Declared:
    is_sought = says(text.label, names.SOUGHT) and bool(binding.inputs)
    needs_character = is_sought and not promises_empty(binding.prototype)
    declared = text_input(binding, shortest=int(needs_character))
    if fixed:
        declared["max_length"] = min(LONGEST, fixed - 1)
    elif is_sought:
        # A short text is found more often.
        declared["max_length"] = 3
    return declared


def _pass_length(binding: Binding, text: Argument, spare: int) -> None:
    """For a string that is read by a count and not to its end, or that may grow up to a size."""
    length, use = extents.length_of(binding, text), text.use
    if length is None or target_of(length.type):
        return
    ends_itself = any(other.use.scans for other in binding.arguments if is_text(other.type))
    if length.label in binding.lengths and not ends_itself:
        declared = binding.inputs[text.label]
        del declared["max_length"]
        declared["same_length_as"] = binding.lengths[length.label]
    is_room = spare > 0 and says(length.label, names.CAPACITY | {"size"})
    is_slice = any(says(other.label, names.FIRST_INDEX) for other in extents.integers(binding))
    is_limit = length.label in use.bounds or "loop" in length.use.roles
    is_count = is_limit and not ends_itself and not is_slice
    if not length.passed and (is_room or is_count):
        measure = f"{binding.marshal.use('wire_length')}({text.name})" + f" + {spare}" * is_room
        line = f"size_t {text.name}_length = {measure};"
        binding.prepare([line], [line])
        binding.lengths[length.label] = text.label
        length.passed = f"({declare(length.type)}){text.name}_length"


def bind_output_string(binding: Binding, buffer: Argument) -> None:
    name = buffer.name
    fixed = buffer.type.length if isinstance(buffer.type, Array) else None
    room = str(fixed or "WIRE_ROOM")
    if not fixed and (size := extents.room_of(binding, buffer)):
        # A count of characters leaves the terminator to come on top; a size includes it.
        is_size = (
            says(size.label, names.CAPACITY | {"size", "sz"}) or "snprintf" in binding.facts.calls
        )
        bind_value(binding, size, (1, 24) if is_size else (0, 8))
        room = f"(size_t){size.name}" if is_size else room
    binding.prepare(
        [f"char *{name} = {binding.marshal.use('wire_text_buffer')}({room});"],
        [f'char {name}[WIRE_ROOM] = "\\0################################";'],
    )
    buffer.passed = _as_passed(buffer)
    code = [f"grader_put_text({name}, {room});"]
    binding.reply(buffer.label, {"type": "string"}, code, demos.printed(buffer.label, TEXT, name))


def _as_passed(text: Argument) -> str:
    return (
        text.name
        if is_text(text.type)
        else f"({declare(Pointer(target_of(text.type) or TEXT))}){text.name}"
    )
