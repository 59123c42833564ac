"""C and C++ declarations and definitions in the normal form."""

import re

from tree_sitter import Node

from grader.languages.c.expression_lowering import CExpressionLowering, number
from grader.languages.lowering import parts
from grader.languages.normal_form import (
    ASSIGN,
    FUNCTION,
    STRING,
    Expression,
    Name,
)

_FUNCTION_PARTS = ("field_initializer_list", "compound_statement", "try_statement", "ERROR")
_NAMES = ("identifier", "field_identifier", "type_identifier", "operator_name")
RECORDS = ("struct_specifier", "class_specifier", "union_specifier", "enum_specifier")
_TYPE_NOISE = re.compile(r"\b(std::|struct |const )|\s|<.*", re.DOTALL)
_LITERAL = re.compile(r"\(?(-?[\d.]\w*\.?\w*|'\\?.')\)?\s*(//.*)?")


def _unwrap(declarator: Node | None) -> tuple[Node | None, dict[str, Node]]:
    """The name in a declarator such as `*rows[3]`, and the layers around it by their types."""
    layers = {}
    while declarator is not None and declarator.type not in _NAMES:
        layers[declarator.type] = declarator
        inner = declarator.child_by_field_name("declarator")
        declarator = inner or next(reversed(parts(declarator)), None)
    return declarator, layers


class CDeclarationLowering(CExpressionLowering):
    def declared(self, declarator: Node | None, kind: Node | None) -> tuple[Name, dict[str, Node]]:
        identifier, layers = _unwrap(declarator)
        name = self.declare(self.text(identifier) if identifier else "")
        if identifier is not None and identifier.type == "field_identifier":
            self.declare_member(name.spelling)
        if "reference_declarator" in layers:
            name.local = False
        if kind is not None and kind.type not in RECORDS:
            name.type = _TYPE_NOISE.sub("", self.text(kind))
        return name, layers

    def declaration(self, node: Node) -> None:
        """Only an initial value is a statement, so declarations may be split, merged and moved."""
        kind = node.child_by_field_name("type")
        if kind is not None and kind.type in RECORDS:
            self.record(kind)
        for declarator in node.children_by_field_name("declarator"):
            if self.is_prototype(declarator):
                continue
            name, layers = self.declared(declarator, kind)
            name.constant = self.source.startswith((b"const", b"static const"), node.start_byte)
            value = declarator.child_by_field_name("value")
            if value is None and "function_declarator" in layers and self.scopes:
                value = layers["function_declarator"].child_by_field_name("parameters")
            if value := value or node.child_by_field_name("default_value"):
                initial = self.initial_value(value)
                if name.local:
                    self.assign(name, initial, declarator)
                else:
                    self.emit((ASSIGN, name, initial), declarator, name)

    def is_prototype(self, declarator: Node) -> bool:
        """Of a free function, which is the student's own only if they define it."""
        identifier, layers = _unwrap(declarator)
        if identifier is None or identifier.type == "field_identifier":
            return False
        if "function_declarator" not in layers or "parenthesized_declarator" in layers:
            return False
        # In a function, `Point p(x, y);` is far likelier to construct than to declare.
        listed = layers["function_declarator"].child_by_field_name("parameters")
        arguments = [self.text(each) for each in parts(listed)] if listed else []
        return not (self.scopes and arguments and all(map(str.isidentifier, arguments)))

    def initial_value(self, node: Node) -> Expression:
        if node.type == "parameter_list":
            values = [self.field(part, "type") for part in parts(node)]
        elif node.type in ("argument_list", "initializer_list"):
            values = self.expressions(node)
        else:
            return self.expression(node)
        return values[0] if len(values) == 1 else ("initializer_list", *values)

    def record(self, node: Node) -> None:
        """It is no statement itself, since a method may be defined inside it or outside."""
        if (body := node.child_by_field_name("body")) is None:
            return
        if title := node.child_by_field_name("name"):
            self.declare(self.text(title))
        outer, self.scopes = self.scopes, []
        self.block(body)
        self.scopes = outer

    def named_constant(self, node: Node) -> None:
        """A macro, an enumerator or an alias."""
        if (title := node.child_by_field_name("name")) is None:
            return
        outer, self.scopes = self.scopes, []
        name = self.declare(self.text(title))
        self.scopes = outer
        value = node.child_by_field_name("value")
        if value is None:
            return
        text = self.text(value).strip()
        if literal := _LITERAL.fullmatch(text):
            name.constant = True
            spelled = literal[1] if literal[1].startswith("'") else number(literal[1])
            self.emit((ASSIGN, name, spelled), title, name)
        elif text.startswith('"'):
            name.constant = True
            self.emit((ASSIGN, name, STRING), title, name)

    def function(self, node: Node) -> None:
        declarator = node.child_by_field_name("declarator")
        identifier, layers = _unwrap(declarator)
        signature = layers.get("function_declarator") or declarator
        name: Expression = ""
        if identifier is not None and node.type == "function_definition":
            name = self.declared(declarator, node.child_by_field_name("type"))[0]
            if "qualified_identifier" in layers:
                self.declare_member(self.text(identifier))
        with self.scope():
            named = [name for name in self.parameters(signature) if name.spelling]
            with self.under((FUNCTION, name, *named), declarator or node.children[0]):
                for child in node.named_children:
                    if child.type in _FUNCTION_PARTS:
                        self.statement(child)

    def parameters(self, owner: Node | None) -> list[Name]:
        listed = owner.child_by_field_name("parameters") if owner else None
        fields = (each.child_by_field_name for each in (parts(listed) if listed else ()))
        return [self.declared(field("declarator"), field("type"))[0] for field in fields]

    def member_initializer(self, node: Node) -> None:
        member, *_, value = node.named_children * 2
        name = self.global_name(self.text(member))
        self.reads.append(name)
        self.assign(name, self.initial_value(value), node)
