"""Reading names and types out of tree-sitter's declaration nodes."""

from dataclasses import dataclass, replace

from tree_sitter import Node

from grader.languages.c.rules.outline import Type
from grader.languages.c.syntax import inner_declarator, text_of

STRUCT_NODES = ("struct_specifier", "class_specifier")
_NAMED_BY_FIELD = (
    *STRUCT_NODES,
    "enum_specifier",
    "union_specifier",
    "qualified_identifier",
    "template_type",
    "template_function",
    "template_method",
)


@dataclass(frozen=True)
class Declared:
    name: str
    type: Type
    value: Node | None
    # Present when a function is declared, and not for a pointer to one.
    parameters: Node | None
    # The class or namespace in `Scope::name`.
    scope: str


def plain_name(node: Node | None) -> str:
    """A name without its namespace, keyword or template arguments."""
    while node is not None and node.type in _NAMED_BY_FIELD:
        inner = node.child_by_field_name("name")
        if inner is None:
            return f"(unnamed, line {node.start_point[0] + 1})"
        node = inner
    return text_of(node)


def type_of(node: Node | None) -> Type:
    if node is None:
        return Type("int")
    if node.type == "type_descriptor":
        base = type_of(node.child_by_field_name("type"))
        return declared(node.child_by_field_name("declarator"), base).type
    if node.type == "qualified_identifier":
        return type_of(node.child_by_field_name("name"))
    if node.type in ("template_type", "template_function"):
        arguments = node.child_by_field_name("arguments")
        return Type(
            plain_name(node), tuple(map(type_of, arguments.named_children if arguments else ()))
        )
    return Type(plain_name(node))


def declared(node: Node | None, base: Type) -> Declared:
    """Unwraps a declarator such as `*rows[4] = {0}` down to its name."""
    value = parameters = None
    pointers = 0
    dimensions: list[str] = []
    while node is not None and node.type.endswith("_declarator"):
        kind = node.type.removeprefix("abstract_")
        if kind == "init_declarator":
            value = node.child_by_field_name("value")
        elif kind == "function_declarator":
            parameters = node.child_by_field_name("parameters")
        elif kind == "array_declarator":
            dimensions.insert(0, text_of(node.child_by_field_name("size")))
        elif kind == "pointer_declarator":
            pointers += 1
            parameters = None
        node = inner_declarator(node) if node.named_child_count else None
    scope = plain_name(node.child_by_field_name("scope")) if node is not None else ""
    type_ = replace(base, pointers=pointers, dimensions=tuple(dimensions))
    return Declared(plain_name(node), type_, value, parameters, scope)
