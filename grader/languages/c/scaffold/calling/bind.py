"""Working out how to call a function from its prototype and from what its solution does."""

from collections.abc import Collection

from grader.languages.c.scaffold.calling import arrays, extents, grids, names, pointers, strings
from grader.languages.c.scaffold.calling.binding import Argument, Binding
from grader.languages.c.scaffold.calling.marshal import indented, is_text
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.numbers import bind_value
from grader.languages.c.scaffold.calling.objects import Objects
from grader.languages.c.scaffold.calling.results import bind_result
from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Pointer,
    Prototype,
    ReferenceType,
    Scalar,
    Stream,
    Unsupported,
    Void,
    declare,
    is_char,
    target_of,
)
from grader.languages.c.scaffold.reading.facts import Facts

_BYTE = Scalar("unsigned char", "uint8")


def bind(prototype: Prototype, facts: Facts, objects: Objects, taken: Collection[str]) -> Binding:
    """Raises Unsupported for what cannot be worked out."""
    if prototype.variadic:
        raise Unsupported("it takes a varying number of arguments")
    if len(facts.uses) != len(prototype.parameters):
        raise Unsupported("the header and the solution give it different parameters")
    if facts.calls & {"rand", "random", "time", "clock"} and "srand" not in facts.calls:
        raise Unsupported("its answer depends on chance or on the clock")
    if "fopen" in facts.calls:
        raise Unsupported("it opens a file, which suits a program case better")
    binding = Binding(prototype, facts, objects, taken)
    for argument in binding.arguments:
        _bind_object(binding, argument)
    # Arrays go first, since they claim the parameters that give their sizes.
    for argument in sorted(binding.arguments, key=_turn):
        if not argument.passed:
            _bind_argument(binding, argument)
    _bind_returned(binding)
    _reply_contents(binding)
    _bind_streams(binding)
    if not (binding.outputs or binding.takes or facts.globals_written or "free" in facts.calls):
        raise Unsupported("it has no result that a case could compare")
    return binding


def _bind_object(binding: Binding, argument: Argument) -> None:
    target = target_of(argument.type)
    if kind := binding.objects.handle_kind(argument.type):
        pointers.bind_handle(binding, argument, kind)
    elif isinstance(target, Pointer) and (kind := binding.objects.handle_kind(target)):
        if argument.use.walks:
            raise Unsupported(f"`{argument.label}` is an array of objects")
        pointers.bind_handle_pointer(binding, argument, target, kind)


def _only_fills(argument: Argument) -> bool:
    return argument.use.writes and not argument.use.reads_first


def _turn(argument: Argument) -> int:
    if target_of(argument.type) is None:
        return 3
    if extents.is_counter_pointer(argument):
        return 2
    return int(_only_fills(argument))


def _bind_argument(binding: Binding, argument: Argument) -> None:
    ctype, use, objects = argument.type, argument.use, binding.objects
    target = target_of(ctype)
    if isinstance(ctype, ReferenceType):
        pointers.bind_single(binding, argument, ctype.target)
    elif target is None:
        bind_value(binding, argument)
    elif isinstance(target, Stream):
        pointers.bind_stream(binding, argument)
    elif linked := objects.linked_at(ctype) or objects.linked_at(target):
        pointers.bind_linked(binding, argument, linked, indirect=isinstance(target, Pointer))
    elif isinstance(target, Pointer) and not use.walks and isinstance(ctype, Pointer):
        _bind_returned_pointer(binding, argument, target)
    elif _is_string(argument, target):
        if _only_fills(argument) and not _fills_some(binding, argument):
            strings.bind_output_string(binding, argument)
        else:
            strings.bind_input_string(binding, argument)
    elif use.stride or (target_of(target) and not _is_text_row(binding, argument, target)):
        grids.bind_grid(binding, argument)
    elif _is_array(binding, argument):
        item = _BYTE if isinstance(target, Void) else target
        starts_blank = _only_fills(argument) or (use.tallies and use.writes)
        if starts_blank and not _fills_some(binding, argument):
            arrays.bind_output_array(binding, argument, item)
        else:
            arrays.bind_input_array(binding, argument, item)
    else:
        pointers.bind_single(binding, argument, target)


def _fills_some(binding: Binding, argument: Argument) -> bool:
    """Whether it writes into what is already there, as `items[count] = value` does."""
    others = [
        a for a in binding.arguments if a is not argument and not extents.is_counter_pointer(a)
    ]
    if any(target_of(other.type) for other in others):
        return False
    sets_one = bool(argument.use.indexed_by) and not argument.use.bounds
    return sets_one or says(binding.name, names.ADDS - {"write", "put"})


def _is_string(argument: Argument, target: CType) -> bool:
    use = argument.use
    if not is_char(target):
        return (
            isinstance(target, Scalar)
            and target.kind in ("uint8", "int8")
            and use.scans
            and not use.bounds
        )
    is_one_character = use.writes and not (use.walks or use.scans or use.reach)
    return isinstance(argument.type, Array) or not is_one_character


def _is_text_row(binding: Binding, argument: Argument, row: CType) -> bool:
    """Whether an array of arrays of `char` holds words, and is not a board."""
    if not is_text(row):
        return False
    if argument.use.scans:
        return True
    return isinstance(row, Pointer) and not argument.use.inner_bounds


def _is_array(binding: Binding, argument: Argument) -> bool:
    use = argument.use
    if isinstance(target_of(argument.type), Void):
        if len(extents.integers(binding)) - len(binding.lengths) > 2 or not extents.length_of(
            binding, argument
        ):
            raise Unsupported(f"`{argument.label}` is a `void *` of unknown contents")
        return True
    if isinstance(argument.type, Array) or use.walks:
        return True
    has_length = any(says(a.label, names.LENGTH) for a in extents.integers(binding))
    return bool(use.bounds) or (has_length and use.reach > 0)


def _bind_returned_pointer(binding: Binding, argument: Argument, pointer: Pointer) -> None:
    if not _only_fills(argument):
        raise Unsupported(f"it both follows and replaces the pointer behind `{argument.label}`")
    const = "const " if pointer.const and not pointer.spelling else ""
    line = f"{const}{declare(pointer, argument.name)} = NULL;"
    binding.prepare([line], [line])
    argument.passed = f"&{argument.name}"
    bind_result(binding, argument.label, pointer, argument.name)


def _bind_returned(binding: Binding) -> None:
    """The result becomes the first output, which a bare `expect` pins."""
    returns = binding.prototype.returns
    if isinstance(returns, Void):
        return
    label = "returned" if any(a.label == "result" for a in binding.arguments) else "result"
    outputs, after = binding.outputs, binding.driver.after
    binding.outputs, binding.driver.after = {}, []
    bind_result(binding, label, returns)
    binding.outputs |= outputs
    binding.driver.after += after


def _reply_contents(binding: Binding) -> None:
    """Of each object that it makes or changes, where the header shows them."""
    changed = [binding.argument(label) for label in binding.takes]
    places = [(a.label, a.name, a.type) for a in changed if a.use.writes and not a.use.frees]
    if binding.given_at == "result":
        places = [("result", "result", binding.prototype.returns)]
    for label, place, ctype in places if not says(binding.name, names.DESTROYS) else ():
        if struct := binding.objects.shows_items(ctype):
            declared = binding.marshal.declared(struct) | {"nullable": True}
            present = ["grader_put_uint(1);", *binding.marshal.put(struct, f"*{place}")]
            code = [f"if ({place} == NULL) grader_put_null();", "else {", *indented(present), "}"]
            binding.reply(f"{label}_contents", declared, code, None)


def _bind_streams(binding: Binding) -> None:
    facts, passed = binding.facts, {argument.passed for argument in binding.arguments}
    if facts.reads_stdin or "stdin" in passed:
        declared = strings.text_input(binding, shortest=1)
        if facts.calls & {"scanf", "fscanf", "cin"}:
            # Digits between blanks can be read as numbers, words or characters.
            declared |= {"alphabet": "12345    ", "min_length": 16, "max_length": 30}
        binding.take("stdin", declared, ["grader_feed_stdin(grader_string(0));"], None)
    # Beside a result, what is printed is mostly an error message or a trace.
    to_be_seen = says(binding.name, names.PRINTS) or not (
        binding.outputs or binding.changes_object or facts.globals_written
    )
    if "stdout" in passed or (facts.prints and to_be_seen):
        binding.prepare(["grader_capture_stdout();"], [])
        binding.reply("printed", {"type": "string"}, ["grader_put_captured();"], [])
