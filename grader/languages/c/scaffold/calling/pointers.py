"""Binding pointers to one thing: a value, an object, a linked structure or a stream."""

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.arrays import reply_value
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.linked import Linked
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.numbers import take_value
from grader.languages.c.scaffold.calling.objects import initialises
from grader.languages.c.scaffold.calling.ranges import ITEMS
from grader.languages.c.scaffold.reading.c_types import (
    CType,
    Pointer,
    ReferenceType,
    Scalar,
    StructType,
    Unsupported,
    declare,
    target_of,
)

HANDLE = {"type": "handle"}
# What an output holds until it is written: not 0, which a function that forgets to start
# a count or a sum would get away with.
_UNWRITTEN = 77


def bind_single(binding: Binding, argument: Argument, target: CType) -> None:
    marshal, name, use = binding.marshal, argument.name, argument.use
    by_reference = isinstance(argument.type, ReferenceType)
    writes = use.writes or (isinstance(argument.type, ReferenceType) and not argument.type.const)
    argument.passed = name if by_reference else f"&{name}"
    if use.frees:
        _bind_freed(binding, argument, target)
        return
    fill = None
    # A function that sets some members of a struct must keep the others.
    sets_up = not isinstance(target, StructType) or not says(binding.name, names.UPDATES)
    if writes and not use.reads_first and not by_reference and sets_up:
        marshal.declared(target)
        line = f"{declare(target, name)} = {_blank(target)};"
        fill = None if use.always_writes else _fill(target)
        binding.prepare([line], [line])
        binding.driver.cleanup += marshal.release(target, name)
    else:
        take_value(binding, argument, target, ITEMS if isinstance(target, Scalar) else None)
    if writes:
        reply_value(binding, argument.label, target, name)
    if fill is not None:
        binding.outputs[argument.label]["unwritten"] = fill


def _fill(ctype: CType) -> int:
    is_truth = isinstance(ctype, Scalar) and ctype.kind == "bool"
    return 0 if is_truth or isinstance(ctype, StructType) else _UNWRITTEN


def _blank(ctype: CType) -> str:
    return "WIRE_ZEROED" if isinstance(ctype, StructType) else f"({declare(ctype)}){_fill(ctype)}"


def _bind_freed(binding: Binding, argument: Argument, target: CType) -> None:
    """The function gets a block of its own, and leaks it if it does not free it."""
    marshal, name, pointer = binding.marshal, argument.name, Pointer(target)
    allocation = f"({declare(pointer)}){marshal.use('malloc')}(sizeof *{name})"
    declared = marshal.declared(target)
    code = [f"{declare(pointer, name)} = {allocation};", *marshal.read_into(target, f"*{name}")]
    binding.take(argument.label, declared, code, None)
    argument.passed = name


def bind_handle(binding: Binding, argument: Argument, kind: str) -> None:
    name, ctype = argument.name, argument.type
    pointer = ctype if isinstance(ctype, Pointer) else Pointer(ctype)
    argument.passed = name if pointer is ctype else f"*{name}"
    is_first = argument is binding.arguments[0]
    if is_first and initialises(binding.prototype, pointer.target) and not argument.use.reads_first:
        binding.prepare(lasting_object(binding, pointer.target, name), None)
        give_handle(binding, argument.label, kind, name)
        return
    code = [f"{declare(pointer, name)} = ({declare(pointer)})grader_handle();"]
    binding.take(argument.label, HANDLE, code, None)
    binding.takes[argument.label] = kind


def lasting_object(binding: Binding, struct: CType, name: str) -> list[str]:
    """C for a struct that outlives the call and is not the submission's to free."""
    binding.gives_own_struct = True
    return [
        f"static {declare(struct, f'{name}_pool[8]')};",
        f"static size_t {name}_count;",
        f"{declare(Pointer(struct), name)} = &{name}_pool[{name}_count++ % 8];",
    ]


def bind_handle_pointer(binding: Binding, argument: Argument, pointer: CType, kind: str) -> None:
    """For `stack **s`, through which an object is made, moved or freed."""
    name, use = argument.name, argument.use
    argument.passed = f"&{name}"
    if use.writes and not use.reads_first:
        binding.prepare([f"{declare(pointer, name)} = NULL;"], None)
    else:
        code = [f"{declare(pointer, name)} = ({declare(pointer)})grader_handle();"]
        binding.take(argument.label, HANDLE, code, None)
        binding.takes[argument.label] = kind
        if says(binding.name, names.DESTROYS) and len(binding.arguments) == 1:
            return
        binding.replaces = argument.label
    give_handle(binding, argument.label, kind, name)


def give_handle(binding: Binding, label: str, kind: str, place: str) -> None:
    if binding.gives is not None:
        raise Unsupported("it hands back two objects at once")
    binding.gives, binding.given_at = kind, place
    binding.reply(label, HANDLE, [f"grader_put_handle((void *){place});"], None)


def bind_linked(binding: Binding, argument: Argument, linked: Linked, *, indirect: bool) -> None:
    if binding.takes:
        raise Unsupported(f"`{argument.label}` is a node that belongs to another object")
    marshal, name, use = binding.marshal, argument.name, argument.use
    declared = linked.declared(marshal)
    code = [f"{declare(Pointer(linked.node), name)} = {linked.read(marshal)};"]
    binding.take(argument.label, declared | binding.ranges.order(use), code, None)
    argument.passed = f"&{name}" if indirect else name
    destroys = says(binding.name, names.DESTROYS) and len(binding.arguments) == 1
    returns_list = binding.objects.linked_at(binding.prototype.returns) is not None
    if not indirect and use.frees and (returns_list or destroys or not use.writes):
        # Freeing it here would hide a node that the function unlinked and forgot.
        return
    if indirect or (use.writes and not returns_list):
        binding.reply(argument.label, declared, linked.put(marshal, name), None)
    binding.driver.cleanup += linked.release(marshal, name)


def bind_stream(binding: Binding, argument: Argument) -> None:
    """A `FILE *` becomes the standard stream that the function would use it as."""
    reads = bool(binding.facts.calls & {"fscanf", "fgets", "fgetc", "getc", "fread", "getline"})
    writes = bool(binding.facts.calls & {"fprintf", "fputs", "fputc", "putc", "fwrite"})
    streams = [a for a in binding.arguments if target_of(a.type) == target_of(argument.type)]
    if "fclose" in binding.facts.calls or not (reads or writes):
        raise Unsupported(f"it is unclear what it does with the file `{argument.label}`")
    is_input = reads and (argument is streams[0] or not writes)
    argument.passed = "stdin" if is_input else "stdout"
