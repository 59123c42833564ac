"""Binding what a function returns."""

from grader.languages.c.scaffold.calling import demos, extents, names
from grader.languages.c.scaffold.calling.arrays import reply_value
from grader.languages.c.scaffold.calling.binding import Binding
from grader.languages.c.scaffold.calling.marshal import indented, is_text, loop
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.pointers import give_handle, lasting_object
from grader.languages.c.scaffold.reading.c_types import (
    CType,
    Pointer,
    Scalar,
    StructType,
    Unsupported,
    Void,
    declare,
)
from grader.languages.plans import Declared

_INT, _BOOL = Scalar("int", "int"), Scalar("bool", "bool")


def bind_result(binding: Binding, label: str, returns: CType, place: str = "result") -> None:
    """Also serves for a pointer that comes back through a parameter, at `place`."""
    marshal = binding.marshal
    if kind := binding.objects.handle_kind(returns):
        _bind_object(binding, label, returns, kind)
    elif linked := binding.objects.linked_at(returns):
        if binding.takes:
            _reply_truth(binding, "found", f"{place} != NULL")
            return
        binding.reply(label, linked.declared(marshal), linked.put(marshal, place), None)
        binding.driver.cleanup[:0] = linked.release(marshal, place)
    elif is_text(returns):
        shown = demos.printed(label, returns, place)
        binding.reply(
            label, {"type": "string", "nullable": True}, marshal.put(returns, place), shown
        )
        _free(binding, place)
    elif isinstance(returns, Pointer):
        _bind_pointer(binding, label, returns.target, place)
    elif binding.returns_integer and says(binding.name, names.COMPARES):
        # Only the sign of a comparison is promised.
        reply_value(binding, f"sign_of_{label}", _INT, "(result > 0) - (result < 0)")
    elif binding.returns_integer and says(binding.name, names.PREDICATES):
        reply_value(binding, label, _BOOL, "result != 0")
    else:
        reply_value(binding, label, returns, place)
        if not binding.takes:
            binding.driver.cleanup[:0] = marshal.release(returns, place)


def _bind_object(binding: Binding, label: str, returns: CType, kind: str) -> None:
    if isinstance(returns, StructType):
        binding.driver.after += [*lasting_object(binding, returns, "kept"), "*kept = result;"]
        give_handle(binding, label, kind, "kept")
    elif binding.gives or (binding.takes and not _owns_result(binding, kind)):
        _reply_truth(binding, "found", "result != NULL")
        return
    else:
        give_handle(binding, label, kind, "result")
    for taken, its_kind in binding.takes.items():
        use = binding.argument(taken).use
        if its_kind == kind and (use.returned or use.kept or use.frees):
            binding.replaces = binding.replaces or taken


def _owns_result(binding: Binding, kind: str) -> bool:
    changes = any(
        binding.argument(label).use.writes and its_kind == kind
        for label, its_kind in binding.takes.items()
    )
    return binding.facts.returns_new or changes


def _reply_truth(binding: Binding, label: str, condition: str) -> None:
    binding.reply(label, {"type": "bool"}, [f"grader_put_int({condition});"], None)


def _free(binding: Binding, place: str) -> None:
    is_result = place == "result"
    if binding.facts.returns_new if is_result else binding.facts.allocates:
        binding.driver.cleanup.append(f"{binding.marshal.use('free')}((void *){place});")
    elif binding.takes and says(binding.name, names.REMOVES) and binding.changes_object:
        # What leaves a container is its caller's, if it is a block at all.
        binding.driver.cleanup.append(f"{binding.marshal.use('wire_release')}({place});")


def _bind_pointer(binding: Binding, label: str, item: CType, place: str) -> None:
    facts = binding.facts
    source = next((a for a in binding.arguments if a.use.returned and a.use.walks), None)
    count = facts.new_count and binding.in_driver_terms(facts.new_count)
    if source and place == "result" and not facts.returns_new:
        if not source.use.writes and not isinstance(item, Void):
            code = [f"grader_put_int(result == NULL ? -1 : result - {source.name});"]
            binding.reply(f"{label}_index", {"type": "int"}, code, None)
        else:
            _reply_truth(binding, f"{label}_is_{source.label}", f"result == {source.name}")
        return
    if isinstance(item, Void):
        raise Unsupported("it returns a `void *`, whose contents the header does not tell")
    if count and facts.returns_blank:
        is_block = f"result != NULL && grader_is_block(result, {count} * sizeof *result)"
        _reply_truth(binding, "is_new_block", is_block)
    else:
        _reply_items(binding, label, item, place, _length(binding, item, place, count))
    _free(binding, place)


def _reply_items(binding: Binding, label: str, item: CType, place: str, length: str | None) -> None:
    marshal = binding.marshal
    if length is not None:
        # Programs differ in whether no items are NULL or an empty block, and both are right.
        declared: Declared = {"type": "list", "of": marshal.declared(item)}
        absent = "grader_put_uint(0);"
        present = marshal.put_list(item, place, length)
        release = loop(length, marshal.release(item, f"{place}[i]"))
    else:
        one = {"type": "list", "of": marshal.declared(item)}
        declared = marshal.declared(item) if isinstance(item, StructType) else one
        declared, absent = declared | {"nullable": True}, "grader_put_null();"
        present = ["grader_put_uint(1);", *marshal.put(item, f"*{place}")]
        release = marshal.release(item, f"*{place}")
    code = [f"if ({place} == NULL) {{", *indented([absent]), "} else {", *indented(present), "}"]
    shown = demos.printed(label, item, place if length else f"*{place}", length)
    check = f'if ({place} == NULL) return puts("{label}: NULL") < 0;'
    binding.reply(label, declared, code, shown and [check, *shown])
    if release and (binding.facts.returns_new or place != "result"):
        binding.driver.cleanup += [f"if ({place} != NULL) {{", *indented(release), "}"]


def _length(binding: Binding, item: CType, place: str, count: str | None) -> str | None:
    """How many items the pointer leads to. None for a single one."""
    clamp = "wire_clamp"
    if reported := extents.reported_length(binding):
        return f"{binding.marshal.use(clamp)}({reported.name}, WIRE_ROOM)"
    if place != "result" and binding.returns_integer:
        return f"{binding.marshal.use(clamp)}(result, WIRE_ROOM)"
    if is_text(item):
        return f"{binding.marshal.use('wire_count_texts')}((const char *const *){place})"
    if isinstance(item, Pointer):
        raise Unsupported("it returns a matrix, whose size the header does not tell")
    if count and count != "1":
        return f"{binding.marshal.use(clamp)}({count}, WIRE_ROOM)"
    if isinstance(item, StructType) or count == "1" or binding.takes:
        return None
    raise Unsupported(f"nothing tells how many `{declare(item)}` its result points to")
