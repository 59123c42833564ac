"""Reading the types and prototypes out of a preprocessed header."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from grader.languages.c.scaffold.reading.c_types import (
    Array,
    CType,
    Enum,
    Parameter,
    Pointer,
    Prototype,
    ReferenceType,
    Scalar,
    Stream,
    StructType,
    Unknown,
    Void,
)
from grader.languages.c.scaffold.reading.constants import value_of
from grader.languages.c.scaffold.reading.wording import (
    comment_on,
    function_declarator,
    parameters_of,
    signature_text,
    written_declarations,
)
from grader.languages.c.syntax import declared_name, inner_declarator, parse, text_of

# System headers are not parsed. Every platform that the harness runs on has 64-bit longs.
_LIBRARY_KINDS = {
    **dict.fromkeys(("size_t", "uintptr_t", "uintmax_t", "ulong", "u_long"), "uint64"),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t", "intmax_t", "time_t", "off_t"), "int64"),
    **dict.fromkeys(("uint", "u_int", "char32_t"), "uint32"),
    **dict.fromkeys(("ushort", "u_short", "char16_t"), "uint16"),
    **dict.fromkeys(("bool", "_Bool"), "bool"),
    "u_char": "uint8",
    "wchar_t": "int",
}
_KEYWORDS = {"signed", "unsigned", "short", "long", "int", "char", "float", "double"}


@dataclass(frozen=True)
class Header:
    prototypes: tuple[Prototype, ...]
    # Every name that it declares, which a driver's variables must avoid.
    names: frozenset[str]
    constants: Mapping[str, int]


def read_header(
    file: str, preprocessed: str, written: str, parameter_names: Mapping[str, Sequence[str]]
) -> Header:
    """`file` tells the language. `parameter_names` stand in where the header gives none."""
    scope = _Scope()
    as_written = written_declarations(parse(file, written))
    prototypes: dict[str, Prototype] = {}
    provided = set()
    for node in _top_level(parse(file, preprocessed)):
        if node.type == "function_definition":
            provided.add(declared_name(node))
        elif node.type == "type_definition":
            scope.add_typedefs(node)
        elif node.type.endswith("_specifier"):
            scope.specified(node)
        elif node.type == "declaration":
            base = scope.specified(node.child_by_field_name("type"))
            for declarator in node.children_by_field_name("declarator"):
                name = declared_name(declarator)
                if name and name != "main" and function_declarator(declarator):
                    original = as_written.get(name, declarator)
                    given = parameter_names.get(name, ())
                    prototypes.setdefault(name, scope.prototype(base, declarator, original, given))
    return Header(
        prototypes=tuple(found for name, found in prototypes.items() if name not in provided),
        names=frozenset({*prototypes, *provided, *scope.typedefs, *scope.constants}),
        constants=scope.constants,
    )


def _top_level(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        if child.type in ("linkage_specification", "declaration_list"):
            yield from _top_level(child)
        else:
            yield child


def _is_const(node: Node | None) -> bool:
    return node is not None and any(text_of(child) == "const" for child in node.children)


class _Scope:
    def __init__(self) -> None:
        self.typedefs: dict[str, CType] = {}
        self.constants: dict[str, int] = {}
        self._tagged: dict[str, CType] = {}

    def add_typedefs(self, node: Node) -> None:
        base = self.specified(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            name = declared_name(declarator)
            ctype = self._derived(base, _is_const(node), declarator)
            if isinstance(ctype, StructType):
                if not ctype.spelling or ctype.spelling.startswith("struct "):
                    ctype.spelling = name
            elif not isinstance(ctype, Array | ReferenceType):
                ctype = replace(ctype, spelling=name)
            self.typedefs[name] = ctype

    def prototype(
        self, base: CType, declarator: Node, original: Node, given_names: Sequence[str]
    ) -> Prototype:
        function = function_declarator(declarator)
        assert function is not None
        parameters = []
        for position, node in enumerate(parameters_of(function)):
            spare = given_names[position] if position < len(given_names) else f"input{position + 1}"
            ctype = self.specified(node.child_by_field_name("type"))
            ctype = self._derived(ctype, _is_const(node), node.child_by_field_name("declarator"))
            parameters.append(Parameter(declared_name(node) or spare, ctype))
        names = [parameter.name for parameter in parameters]
        return Prototype(
            name=declared_name(declarator),
            returns=self._derived(base, _is_const(declarator.parent), declarator, until=function),
            parameters=tuple(parameters),
            variadic="..." in text_of(function.child_by_field_name("parameters")),
            text=signature_text(original, names) or signature_text(declarator, names),
            comment=comment_on(original),
        )

    def specified(self, node: Node | None) -> CType:
        """The type that a specifier such as `unsigned long` or `struct point {...}` names."""
        if node is None:
            return Scalar("int", "int")
        if node.type == "struct_specifier":
            return self._struct(node)
        if node.type == "enum_specifier":
            return self._enum(node)
        if node.type == "union_specifier":
            return Unknown(f"union {text_of(node.child_by_field_name('name'))}", "a union")
        spelling = " ".join(word for word in text_of(node).split() if word != "const")
        if known := self.typedefs.get(spelling) or self._tagged.get(spelling):
            return known
        return _built_in(spelling)

    def _derived(
        self, ctype: CType, const: bool, declarator: Node | None, until: Node | None = None
    ) -> CType:
        while declarator is not None and declarator != until:
            kind = declarator.type.removeprefix("abstract_")
            if kind == "pointer_declarator":
                ctype, const = Pointer(ctype, const), _is_const(declarator)
            elif kind == "reference_declarator":
                ctype = ReferenceType(ctype, const)
            elif kind == "array_declarator":
                size = declarator.child_by_field_name("size")
                length = value_of(size, self.constants)
                named = length is None and size is not None and size.type == "identifier"
                ctype = Array(ctype, const, length, text_of(size) if named else None)
            elif kind == "function_declarator":
                ctype = Unknown("", "a function pointer")
            declarator = inner_declarator(declarator)
        return replace(ctype, const=True) if const and isinstance(ctype, Array) else ctype

    def _struct(self, node: Node) -> CType:
        tag = text_of(node.child_by_field_name("name"))
        struct = self._tagged.get(tag)
        if not isinstance(struct, StructType):
            struct = StructType(f"struct {tag}" if tag else "")
            if tag:
                self._tagged[tag] = struct
        if body := node.child_by_field_name("body"):
            struct.members = dict(self._members(body))
        return struct

    def _members(self, body: Node) -> Iterator[tuple[str, CType]]:
        for member in body.named_children:
            base = self.specified(member.child_by_field_name("type"))
            declarators = member.children_by_field_name("declarator")
            if member.type != "field_declaration" or not declarators:
                yield "(unnamed)", Unknown("", "a member without a name")
                continue
            for declarator in declarators:
                yield declared_name(declarator), self._derived(base, _is_const(member), declarator)

    def _enum(self, node: Node) -> CType:
        tag = text_of(node.child_by_field_name("name"))
        spelling = f"enum {tag}" if tag else ""
        body = node.child_by_field_name("body")
        if body is None:
            return self._tagged.get(tag) or Scalar(spelling, "int")
        values: dict[str, int] = {}
        following = 0
        ctype: CType = Scalar(spelling, "int")
        for enumerator in body.named_children:
            given = enumerator.child_by_field_name("value")
            value = following if given is None else value_of(given, self.constants)
            if value is None:
                break
            name = text_of(enumerator.child_by_field_name("name"))
            self.constants[name], following = value, value + 1
            if value not in values.values():
                values[name] = value
        else:
            ctype = Enum(spelling, tuple(values.items()))
        if tag:
            self._tagged[tag] = ctype
        return ctype


def _built_in(spelling: str) -> CType:
    name = spelling.removeprefix("std::")
    if name == "void":
        return Void()
    if name == "FILE":
        return Stream()
    if sized := re.fullmatch(r"(u?int)(?:_least|_fast)?(8|16|32|64)_t", name):
        return Scalar(spelling, sized[1] + sized[2])
    if name in _LIBRARY_KINDS:
        return Scalar(spelling, _LIBRARY_KINDS[name])
    words = set(name.split())
    if not words <= _KEYWORDS:
        return Unknown(spelling, f"the type `{spelling}`")
    if words & {"float", "double"}:
        return Scalar(spelling, "float" if "float" in words else "double")
    if name == "char":
        return Scalar(spelling, "char")
    bits = 8 if "char" in words else 16 if "short" in words else 64 if "long" in words else 32
    kind = f"uint{bits}" if "unsigned" in words else f"int{bits}"
    return Scalar(spelling, "int" if kind == "int32" else kind)
