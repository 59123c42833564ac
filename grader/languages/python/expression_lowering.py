"""Python expressions in the normal form."""

from typing import ClassVar

from tree_sitter import Node

from grader.languages.lowering import Lowering, parts
from grader.languages.normal_form import (
    ASSIGN,
    BRANCH,
    CALL,
    CHOICE,
    FALSE,
    INDEX,
    LOOP,
    MEMBER,
    STRING,
    TRUE,
    Expression,
    Name,
    negation,
    operation,
    without_negation,
)

# As the `type` of a name.
MODULE, IMPORTED = "module", "imported"
_OPERATORS = {"and": "&&", "or": "||", "is": "==", "is not": "!="}
SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple")
# Calling these changes nothing, so a value made with them and never used is dead.
_PURE = frozenset(
    [
        "abs",
        "all",
        "any",
        "bool",
        "dict",
        "float",
        "frozenset",
        "int",
        "len",
        "list",
        "max",
        "min",
        "range",
        "round",
        "set",
        "sorted",
        "str",
        "sum",
        "tuple",
    ]
)


class PythonExpressionLowering(Lowering):
    def target(self, node: Node | None) -> Expression:
        """What is assigned to. The first assignment to a name in a scope declares it."""
        if node is None:
            return ""
        if node.type == "identifier":
            spelling = self.text(node)
            if self.scopes and spelling in self.scopes[-1]:
                return self.scopes[-1][spelling]
            name = self.declare(spelling)
            name.local = True
            return name
        if node.type in SEQUENCES:
            flat = (self.expression if p.type in SEQUENCES else self.target for p in parts(node))
            return ("tuple", *(lower(p) for lower, p in zip(flat, parts(node), strict=True)))
        if attribute := node.child_by_field_name("attribute"):
            self.declare_member(self.text(attribute))
        return self.expression(node)

    def binary(self, node: Node) -> Expression:
        token = node.child_by_field_name("operator")
        operator = _OPERATORS.get(token.type, token.type) if token else ""
        return operation(operator, self.field(node, "left"), self.field(node, "right"))

    def comparison(self, node: Node) -> Expression:
        """`a < b < c` is `a < b and b < c`."""
        operands, tests = self.expressions(node), []
        tokens = node.children_by_field_name("operators")
        for token, left, right in zip(tokens, operands, operands[1:], strict=False):
            if token.type == "not in":
                tests.append(negation(("in", left, right)))
            else:
                tests.append(operation(_OPERATORS.get(token.type, token.type), left, right))
        return tests[0] if len(tests) == 1 else ("&&", *tests)

    def call(self, node: Node) -> Expression:
        function = self.field(node, "function")
        listed = node.child_by_field_name("arguments")
        is_list = listed is not None and listed.type == "argument_list"
        arguments = self.expressions(listed) if is_list else [self.expression(listed)]
        if not isinstance(function, Name) or function.spelling not in _PURE:
            self.has_effect = True
        elif not arguments and function.spelling in ("list", "tuple", "dict"):
            return (function.spelling.replace("dict", "dictionary"),)
        return (CALL, function, *arguments)

    def attribute(self, node: Node) -> Expression:
        """`math.sqrt` is `sqrt`, so that it does not matter which module holds a function."""
        owner, member = self.field(node, "object"), node.child_by_field_name("attribute") or node
        if isinstance(owner, Name) and owner.type == MODULE:
            name = self.global_name(self.text(member))
            name.type = name.type or IMPORTED
            self.reads.append(name)
            return name
        return (MEMBER, owner, self.member(member))

    def conditional(self, node: Node) -> Expression:
        then, test, otherwise, *_ = *self.expressions(node), "", "", ""
        return (CHOICE, test, then, otherwise)

    def string_literal(self, node: Node) -> Expression:
        pieces = node.named_children
        values = [self.field(p, "expression") for p in pieces if p.type == "interpolation"]
        return ("format", *values) if values else STRING

    def comprehension(self, node: Node) -> Expression:
        with self.scope():
            clauses = [self.expression(clause) for clause in parts(node)[1:]]
            return ("comprehension", self.field(node, "body"), *clauses)

    def iteration(self, node: Node) -> Expression:
        items = self.field(node, "right")
        return (LOOP, ("in", self.target(node.child_by_field_name("left")), items))

    def parameters(self, node: Node) -> list[Expression]:
        listed, names = node.child_by_field_name("parameters"), []
        for parameter in parts(listed) if listed else ():
            while parameter.named_child_count:
                parameter = parameter.named_children[0]
            names.append(self.target(parameter))
        return names

    def lambda_expression(self, node: Node) -> Expression:
        with self.scope():
            return ("lambda", *self.parameters(node), self.field(node, "body"))

    def named_expression(self, node: Node) -> Expression:
        self.has_effect = True
        return (ASSIGN, self.target(node.child_by_field_name("name")), self.field(node, "value"))

    EXPRESSIONS: ClassVar = {
        **dict.fromkeys(("integer", "float"), lambda self, node: self.text(node)),
        **dict.fromkeys(("binary_operator", "boolean_operator"), binary),
        **dict.fromkeys(SEQUENCES, lambda self, node: ("tuple", *self.expressions(node))),
        **dict.fromkeys(
            (
                *("list_comprehension", "set_comprehension", "dictionary_comprehension"),
                "generator_expression",
            ),
            comprehension,
        ),
        "identifier": Lowering.identifier,
        "true": lambda self, node: TRUE,
        "false": lambda self, node: FALSE,
        "string": string_literal,
        "not_operator": lambda self, node: negation(self.field(node, "argument")),
        "comparison_operator": comparison,
        "call": call,
        "attribute": attribute,
        "subscript": lambda self, node: (INDEX, *self.expressions(node)),
        "conditional_expression": conditional,
        "for_in_clause": iteration,
        "if_clause": lambda self, node: (BRANCH, without_negation(self.last_part(node))),
        "lambda": lambda_expression,
        "named_expression": named_expression,
        "as_pattern_target": lambda self, node: self.target(next(iter(parts(node)), node)),
        "keyword_argument": Lowering.last_part,
        "parenthesized_expression": Lowering.last_part,
    }
