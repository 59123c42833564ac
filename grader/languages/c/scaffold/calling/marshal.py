"""For each C type: how the YAML declares it, and the C that reads, replies and frees it."""

from dataclasses import dataclass, field

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.calling.ranges import ITEMS, TEXT, Span, member_span, ranged
from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Enum,
    Pointer,
    Scalar,
    StructType,
    Unknown,
    Unsupported,
    Void,
    declare,
    is_char,
    is_integer,
    short_name,
    target_of,
)
from grader.languages.plans import Declared

_BUILT_IN_TYPES = ("list", "string", "handle", "bool")


def loop(count: str | int, body: list[str], counter: str = "i") -> list[str]:
    head = f"for (size_t {counter} = 0; {counter} < {count}; {counter}++)"
    if len(body) == 1:
        return [f"{head} {body[0]}"]
    return [f"{head} {{", *indented(body), "}"] if body else []


def indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def is_text(ctype: CType | None) -> bool:
    return is_char(target_of(ctype))


@dataclass(frozen=True)
class Counted:
    """A struct's array, of which another member tells how much is in use."""

    items: str
    count: str
    capacity: str | None


def counted_member(struct: StructType) -> Counted | None:
    members = struct.members or {}
    arrays = [name for name, ctype in members.items() if target_of(ctype) and not is_text(ctype)]
    integers = [name for name, ctype in members.items() if is_integer(ctype)]
    capacity = next((name for name in integers if says(name, names.CAPACITY)), None)
    counts = [name for name in integers if says(name, names.LENGTH) and name != capacity]
    if len(arrays) != 1 or len(counts) != 1:
        return None
    return Counted(
        arrays[0], counts[0], capacity if isinstance(members[arrays[0]], Pointer) else None
    )


@dataclass
class Marshal:
    """Also collects the named types and the driver's helpers that its answers rely on."""

    types: dict[str, Declared] = field(default_factory=dict)
    # The text of each helper function by its name, callees first.
    helpers: dict[str, str] = field(default_factory=dict)
    # The helpers that the driver's template holds.
    stock: set[str] = field(default_factory=set)

    def declared(
        self, ctype: CType, span: Span = ITEMS, within: tuple[StructType, ...] = ()
    ) -> Declared:
        if isinstance(ctype, Scalar):
            return ranged(ctype, span)
        if isinstance(ctype, Enum):
            numbered = [number for _, number in ctype.values] != list(range(len(ctype.values)))
            values = dict(ctype.values) if numbered else [name for name, _ in ctype.values]
            return self._named(ctype, {"type": "enum", "values": values})
        if isinstance(ctype, StructType):
            return self._named(ctype, {"type": "struct", "fields": self._fields(ctype, within)})
        if is_text(ctype):
            room = ctype.length - 1 if isinstance(ctype, Array) and ctype.length else 8
            return {"type": "string", "alphabet": TEXT, "max_length": min(room, 8)}
        if isinstance(ctype, Array) and ctype.length:
            item = self.declared(ctype.target, span, within)
            return {"type": "list", "length": ctype.length, "of": item}
        raise Unsupported(f"it uses {_described(ctype)}")

    def _named(self, ctype: StructType | Enum, declared: Declared) -> Declared:
        name = short_name(ctype)
        name += "_type" if name in _BUILT_IN_TYPES else ""
        self.types[name] = declared
        return {"type": name}

    def _fields(self, struct: StructType, within: tuple[StructType, ...]) -> dict[str, Declared]:
        if not struct.members or struct in within:
            raise Unsupported(f"it uses `{struct.spelling}`, which is opaque or points to itself")
        counted, fields = counted_member(struct), {}
        for name, ctype in struct.members.items():
            if counted and name == counted.items and isinstance(ctype, Pointer | Array):
                item = self.declared(ctype.target, member_span(name), (*within, struct))
                room = ctype.length if isinstance(ctype, Array) and ctype.length else 6
                fields[name] = {"type": "list", "max_length": min(room, 6), "of": item}
            elif not (counted and name in (counted.count, counted.capacity)):
                fields[name] = self.declared(ctype, member_span(name), (*within, struct))
        return fields

    def read(self, ctype: CType) -> str:
        """An expression for the next input, of a type that can be assigned."""
        if isinstance(ctype, StructType):
            body = [f"{declare(ctype, 'value')};", *self._read_members(ctype), "return value;"]
            return (
                self.helper(
                    f"static {declare(ctype)} ", f"wire_read_{short_name(ctype)}", "void", body
                )
                + "()"
            )
        if is_text(ctype):
            return "grader_string(0)"
        kind = ctype.kind if isinstance(ctype, Scalar) else "int"
        source = "double" if kind in ("float", "double") else "uint" if "uint" in kind else "int"
        return f"({declare(ctype)})grader_{source}()"

    def read_into(self, ctype: CType, place: str, *, owned: bool = False) -> list[str]:
        """An `owned` string is on the heap, where the function may free or replace it."""
        if isinstance(ctype, Array) and is_text(ctype):
            return [f"{self.use('wire_read_text')}({place}, sizeof {place});"]
        if isinstance(ctype, Array):
            counter = _counter(place)
            items = self.read_into(ctype.target, f"{place}[{counter}]", owned=owned)
            return loop(ctype.length or 0, items, counter)
        if is_text(ctype) and owned:
            return [f"{place} = {self.use('wire_read_owned_text')}();"]
        return [f"{place} = {self.read(ctype)};"]

    def _read_members(self, struct: StructType) -> list[str]:
        counted, lines = counted_member(struct), []
        for name, ctype in (struct.members or {}).items():
            if isinstance(ctype, Array) and not ctype.length:
                raise Unsupported(f"no function of the header makes a `{struct.spelling}`")
            if counted and name == counted.items and isinstance(ctype, Pointer | Array):
                lines += [f"value.{counted.count} = grader_uint();"]
                count = f"(size_t)value.{counted.count}"
                if counted.capacity:
                    lines += [f"value.{counted.capacity} = value.{counted.count} + 1;"]
                if isinstance(ctype, Pointer):
                    size = f"({count} + 1) * sizeof *value.{name}"
                    pointer = declare(Pointer(ctype.target))
                    lines += [f"value.{name} = ({pointer}){self.use('malloc')}({size});"]
                lines += loop(count, self.read_into(ctype.target, f"value.{name}[i]", owned=True))
            elif not (counted and name in (counted.count, counted.capacity)):
                lines += self.read_into(ctype, f"value.{name}", owned=True)
        return lines

    def put(self, ctype: CType, place: str) -> list[str]:
        if isinstance(ctype, StructType):
            return [
                f"{self._struct_helper('put', ctype, self._put_members(ctype))}({_address(place)});"
            ]
        if isinstance(ctype, Array) and is_text(ctype):
            return [f"grader_put_text({place}, sizeof {place});"]
        if isinstance(ctype, Array):
            counter = _counter(place)
            return loop(ctype.length or 0, self.put(ctype.target, f"{place}[{counter}]"), counter)
        if is_text(ctype):
            return [f"grader_put_string({place});"]
        kind = ctype.kind if isinstance(ctype, Scalar) else "int"
        if kind == "char":
            return [f"grader_put_int((unsigned char){place});"]
        sink = "double" if kind in ("float", "double") else "uint" if "uint" in kind else "int"
        return [f"grader_put_{sink}({place});"]

    def put_list(self, item: CType, place: str, length: str) -> list[str]:
        return [f"grader_put_uint({length});", *loop(length, self.put(item, f"{place}[i]"))]

    def _put_members(self, struct: StructType) -> list[str]:
        counted, lines = counted_member(struct), []
        for name, ctype in (struct.members or {}).items():
            if counted and name == counted.items and isinstance(ctype, Pointer | Array):
                room = ctype.length if isinstance(ctype, Array) and ctype.length else "WIRE_ROOM"
                lines += [
                    f"size_t count = {self.use('wire_clamp')}(value->{counted.count}, {room});"
                ]
                lines += self.put_list(ctype.target, f"value->{name}", "count")
            elif not (counted and name in (counted.count, counted.capacity)):
                lines += self.put(ctype, f"value->{name}")
        return lines

    def release(self, ctype: CType, place: str) -> list[str]:
        """Frees the heap blocks that a value points to, if it still has them."""
        if isinstance(ctype, Pointer):
            return [f"{self.use('wire_release')}({place});"]
        if isinstance(ctype, Array):
            counter = _counter(place)
            return loop(
                ctype.length or 0, self.release(ctype.target, f"{place}[{counter}]"), counter
            )
        if not isinstance(ctype, StructType):
            return []
        counted, lines = counted_member(ctype), []
        for name, member in (ctype.members or {}).items():
            if counted and name == counted.items and isinstance(member, Pointer | Array):
                items = self.release(member.target, f"value->{name}[i]")
                lines += loop(f"(size_t)value->{counted.count}", items)
                if isinstance(member, Array):
                    continue
            lines += self.release(member, f"value->{name}")
        return (
            [f"{self._struct_helper('release', ctype, lines)}({_address(place)});"] if lines else []
        )

    def _struct_helper(self, verb: str, struct: StructType, body: list[str]) -> str:
        name = f"wire_{verb}_{short_name(struct)}"
        return self.helper("static void ", name, f"const {declare(struct)} *value", body)

    def helper(self, returns: str, name: str, parameters: str, body: list[str]) -> str:
        self.helpers[name] = "\n".join([f"{returns}{name}({parameters}) {{", *indented(body), "}"])
        return name

    def use(self, name: str) -> str:
        self.stock.add(name)
        return name


def is_plain(struct: StructType) -> bool:
    """Whether it can travel as a value."""
    try:
        Marshal().declared(struct)
    except Unsupported:
        return False
    return True


def _address(place: str) -> str:
    return place[1:] if place.startswith("*") else f"&{place}"


def _counter(place: str) -> str:
    return "ijkl"[min(place.count("["), 3)]


def _described(ctype: CType) -> str:
    while isinstance(ctype, Pointer | Array):
        if isinstance(ctype.target, Void):
            return "a `void *`, whose contents the header does not tell"
        if not isinstance(ctype.target, Unknown | Pointer | Array):
            return f"a pointer to an unknown number of `{declare(ctype.target)}`"
        ctype = ctype.target
    return ctype.description if isinstance(ctype, Unknown) else f"a `{declare(ctype)}`"
