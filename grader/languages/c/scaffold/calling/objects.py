"""Telling which of a header's structs are objects, used through calls and never looked into."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.linked import Linked, linked_shape
from grader.languages.c.scaffold.calling.marshal import counted_member, is_plain, is_text
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Pointer,
    Prototype,
    StructType,
    Void,
    target_of,
)
from grader.languages.c.scaffold.reading.facts import Facts


@dataclass(frozen=True)
class Objects:
    handles: frozenset[StructType]
    linked: Mapping[StructType, Linked]

    def handle_kind(self, ctype: CType | None) -> str | None:
        """The name of the object that this type is, or points to."""
        if isinstance(ctype, Pointer) and isinstance(ctype.target, Void):
            return ctype.spelling or None
        struct = ctype.target if isinstance(ctype, Pointer) else ctype
        if not isinstance(struct, StructType) or struct not in self.handles:
            return None
        return struct.spelling or (ctype.spelling if isinstance(ctype, Pointer) else None)

    def shows_items(self, ctype: CType | None) -> StructType | None:
        """The object behind a pointer, if the header shows it to be items and their number."""
        struct = ctype.target if isinstance(ctype, Pointer) else None
        if not isinstance(struct, StructType) or struct not in self.handles or not is_plain(struct):
            return None
        counted = counted_member(struct)
        # With a further member, such as the head of a ring, the order is the student's own.
        told = {counted.items, counted.count, counted.capacity} if counted else set()
        return struct if counted and told >= set(struct.members or ()) else None

    def linked_at(self, ctype: CType | None) -> Linked | None:
        node = ctype.target if isinstance(ctype, Pointer) else None
        return self.linked.get(node) if isinstance(node, StructType) else None


def initialises(prototype: Prototype, struct: CType | None) -> bool:
    """Whether it sets up a struct that its caller supplies."""
    first = prototype.parameters[0].type if prototype.parameters else None
    returns_it = target_of(prototype.returns) is struct
    return says(prototype.name, names.INITIALISES) and target_of(first) is struct and not returns_it


def find_objects(prototypes: Sequence[Prototype], facts: Mapping[str, Facts]) -> Objects:
    handles, linked = set(), {}
    for struct in dict.fromkeys(_structs_in(prototypes)):
        makers = [
            prototype
            for prototype in prototypes
            if initialises(prototype, struct)
            or (target_of(prototype.returns) is struct and facts[prototype.name].returns_new)
            or (prototype.returns is struct and says(prototype.name, names.INITIALISES))
        ]
        users = [p for p in prototypes if struct in _structs_among([q.type for q in p.parameters])]
        if shape := linked_shape(struct):
            # A node that is made from nothing is a list's own head, and holds no item.
            if any(not maker.parameters for maker in makers):
                handles.add(struct)
            else:
                linked[struct] = shape
        elif not is_plain(struct) or (makers and users and _holds_items(struct)):
            handles.add(struct)
    return Objects(frozenset(handles), linked)


def _holds_items(struct: StructType) -> bool:
    members = struct.members or {}
    has_cursor = any(name in ("top", "head", "front", "capacity", "len") for name in members)
    return any(
        isinstance(ctype, Pointer | Array) and (has_cursor or not is_text(ctype))
        for ctype in members.values()
    )


def _structs_in(prototypes: Sequence[Prototype]) -> Iterator[StructType]:
    for prototype in prototypes:
        yield from _structs_among([prototype.returns, *(p.type for p in prototype.parameters)])


def _structs_among(ctypes: list[CType]) -> Iterator[StructType]:
    for ctype in ctypes:
        while isinstance(ctype, Pointer | Array):
            ctype = ctype.target
        if isinstance(ctype, StructType):
            yield ctype
