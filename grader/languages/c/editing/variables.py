"""The variables in scope at a statement, with as much of their types as edits need."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from tree_sitter import Node

from grader.languages.c.editing.changes import callee_of, first_in, operator_of, part
from grader.languages.c.syntax import declared_name, inner_declarator, text_of

_INTEGER = re.compile(r"\b(?:int|long|short|unsigned|signed|bool|_Bool|s?size_t|u?int\d+_t)\b")
_REAL_FUNCTIONS = ("sqrt", "pow", "fabs", "floor", "ceil", "round", "sin", "cos", "log", "exp")
NUMBERS = ("integer", "char", "real")


@dataclass(frozen=True)
class ValueKind:
    # One of NUMBERS, or else the name of the type.
    base: str
    # How many pointers and arrays lie around that.
    depth: int = 0

    @property
    def is_number(self) -> bool:
        return not self.depth and self.base in NUMBERS


@dataclass(frozen=True)
class Variable:
    name: str
    kind: ValueKind
    line: int
    # How many of its outer levels are arrays whose length `sizeof` tells.
    dimensions: int = 0
    is_constant: bool = False
    # Whether it is a local that was declared without a value.
    starts_unset: bool = False


Scope = Mapping[str, Variable]


def declared_in(declaration: Node, *, is_local: bool = False) -> Iterator[Variable]:
    """The variables of a declaration or a parameter."""
    written = text_of(part(declaration, "type"))
    words = {text_of(each) for each in declaration.named_children}
    for declarator in declaration.children_by_field_name("declarator"):
        levels, node = [], declarator
        while inner := inner_declarator(node):
            levels.append(node.type)
            node = inner
        if "function_declarator" in levels or not (name := declared_name(declarator)):
            continue
        arrays, pointers = levels.count("array_declarator"), levels.count("pointer_declarator")
        is_sized = declaration.type == "declaration" and "parenthesized_declarator" not in levels
        yield Variable(
            name,
            ValueKind(_base(written), arrays + pointers),
            declarator.start_point.row + 1,
            dimensions=arrays if is_sized and "extern" not in words else 0,
            is_constant=bool(words & {"const", "constexpr"}) and not pointers,
            starts_unset=is_local and "init_declarator" not in levels and "static" not in words,
        )


def _base(written: str) -> str:
    if "<" in written:
        return written
    if re.search(r"\b(?:float|double)\b", written):
        return "real"
    if re.search(r"\bchar\b", written):
        return "char"
    return "integer" if _INTEGER.search(written) else written


def kind_of(node: Node | None, scope: Scope) -> ValueKind | None:
    """A guess. An edit that a wrong guess lets through does not compile, and is dropped."""
    if node is None:
        return None
    match node.type:
        case "identifier":
            variable = scope.get(text_of(node))
            return variable.kind if variable else None
        case "number_literal":
            return ValueKind("real" if "." in text_of(node) else "integer")
        case "char_literal":
            return ValueKind("char")
        case "string_literal" | "concatenated_string":
            return ValueKind("char", 1)
        case "parenthesized_expression":
            return kind_of(first_in(node), scope)
        case "update_expression" | "unary_expression":
            return kind_of(part(node, "argument"), scope)
        case "subscript_expression" | "pointer_expression":
            inner = kind_of(part(node, "argument"), scope)
            step = 1 if operator_of(node) == "&" else -1
            known = inner is not None and inner.depth + step >= 0
            return replace(inner, depth=inner.depth + step) if inner and known else None
        case "cast_expression":
            written = text_of(part(node, "type"))
            return ValueKind(_base(written), written.count("*"))
        case "call_expression" if callee_of(node) in _REAL_FUNCTIONS:
            return ValueKind("real")
        case "binary_expression" if operator_of(node) in ("+", "-", "*", "/", "%"):
            kinds = [k for side in ("left", "right") if (k := kind_of(part(node, side), scope))]
            return max(kinds, key=lambda k: (not k.is_number, k.base == "real"), default=None)
    return None
