"""C and C++ expressions in the normal form."""

from typing import ClassVar

from tree_sitter import Node

from grader.languages.lowering import Lowering
from grader.languages.normal_form import (
    ASSIGN,
    CALL,
    CHOICE,
    FALSE,
    INDEX,
    MEMBER,
    STRING,
    TRUE,
    Expression,
    Name,
    negation,
    operation,
)

_SPELLED_OUT = {"and": "&&", "or": "||", "not_eq": "!=", "not": "!"}
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_SYNONYMS = {"length": "size", "emplace_back": "push_back", "cbegin": "begin", "cend": "end"}
_THIS = "this"


def number(text: str) -> str:
    """One spelling for `16`, `0x10`, `16u` and `16.0`."""
    digits = text.lower().replace("'", "")
    try:
        if digits.startswith(("0x", "0b")):
            return str(int(digits.rstrip("ul"), 0))
        return f"{float(digits.rstrip('ulf')):.15g}"
    except ValueError:
        return digits


class CExpressionLowering(Lowering):
    def operator(self, node: Node) -> str:
        token = node.child_by_field_name("operator")
        return "" if token is None else _SPELLED_OUT.get(token.type, token.type)

    def binary(self, node: Node) -> Expression:
        return operation(self.operator(node), self.field(node, "left"), self.field(node, "right"))

    def unary(self, node: Node) -> Expression:
        operator, operand = self.operator(node), self.field(node, "argument")
        if operator == "*" and isinstance(operand, tuple) and operand[0] == "+":
            return (INDEX, *operand[1:])
        return negation(operand) if operator == "!" else (f"unary {operator}", operand)

    def assigned(self, node: Node) -> tuple[Expression, Expression]:
        """The target and the new value of `a = b`, `a += b` or `a++`."""
        operator = self.operator(node)
        if node.type == "update_expression":
            target = self.field(node, "argument")
            return target, (operator[:1], target, "1")
        target, value = self.field(node, "left"), self.field(node, "right")
        if operator != "=":
            return target, operation(operator[:-1], target, value)
        return target, value

    def assignment(self, node: Node) -> Expression:
        self.has_effect = True
        return (ASSIGN, *self.assigned(node))

    def call(self, node: Node) -> Expression:
        function = self.field(node, "function")
        arguments = self.expressions(node.child_by_field_name("arguments"))
        match function, arguments:
            case Name(spelling=spelling), [operand] if spelling in _CASTS:
                return operand
            case (".", owner, Name(spelling="at")), [index]:
                return (INDEX, owner, index)
            case (".", owner, Name(spelling="empty")), []:
                return negation((CALL, (MEMBER, owner, self.global_name("size", MEMBER))))
            case (".", _, Name(spelling="size")), []:
                return (CALL, function)
        self.has_effect = True
        return (CALL, function, *arguments)

    def member_access(self, node: Node) -> Expression:
        """`p->x` and `(*p).x` are `p.x`, and `this->x` is `x`."""
        owner, member = self.field(node, "argument"), self.field(node, "field")
        if isinstance(owner, tuple) and owner[0] == "unary *":
            owner = owner[1]
        if not isinstance(member, Name):
            return (MEMBER, owner, member)
        if owner == _THIS:
            return self.global_name(member.spelling)
        if member.spelling in _SYNONYMS:
            member = self.global_name(_SYNONYMS[member.spelling], MEMBER)
        return (MEMBER, owner, member)

    def subscript(self, node: Node) -> Expression:
        return (INDEX, *self.expressions(node))

    def conditional(self, node: Node) -> Expression:
        arms = (self.field(node, name) for name in ("condition", "consequence", "alternative"))
        return (CHOICE, *arms)

    def name_alone(self, node: Node) -> Expression:
        """Without a namespace or template arguments."""
        return self.field(node, "name")

    def word(self, node: Node) -> Expression:
        return self.text(node)

    def lambda_expression(self, node: Node) -> Expression:
        outer = self.reads, self.has_effect
        self.reads, self.has_effect = [], False
        self.statement(node)
        self.reads, self.has_effect = outer
        return "lambda"

    EXPRESSIONS: ClassVar = {
        "identifier": Lowering.identifier,
        "type_identifier": Lowering.identifier,
        "field_identifier": Lowering.member,
        "number_literal": lambda self, node: number(self.text(node)),
        "char_literal": word,
        "primitive_type": word,
        "string_literal": lambda self, node: STRING,
        "raw_string_literal": lambda self, node: STRING,
        "concatenated_string": lambda self, node: STRING,
        "true": lambda self, node: TRUE,
        "false": lambda self, node: FALSE,
        "null": lambda self, node: FALSE,
        "binary_expression": binary,
        "unary_expression": unary,
        "pointer_expression": unary,
        "assignment_expression": assignment,
        "update_expression": assignment,
        "call_expression": call,
        "field_expression": member_access,
        "subscript_expression": subscript,
        "conditional_expression": conditional,
        "lambda_expression": lambda_expression,
        "qualified_identifier": name_alone,
        "template_function": name_alone,
        "template_method": name_alone,
        "parenthesized_expression": Lowering.last_part,
        "condition_clause": Lowering.last_part,
        "cast_expression": Lowering.last_part,
        "subscript_argument_list": Lowering.last_part,
        "type_descriptor": lambda self, node: self.field(node, "type"),
    }
