"""Python statements in the normal form."""

import builtins
from functools import cache
from typing import ClassVar

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from grader.languages.lowering import Lowering, parts
from grader.languages.normal_form import (
    BRANCH,
    CALL,
    CLASS,
    FALSE,
    FUNCTION,
    LOOP,
    TRUE,
    Expression,
    Name,
    NormalForm,
    operation,
    without_negation,
)
from grader.languages.python.expression_lowering import (
    IMPORTED,
    MODULE,
    SEQUENCES,
    PythonExpressionLowering,
)


def lower_python(form: NormalForm, file: str, text: str) -> None:
    lowering = _PythonLowering(form, file, text)
    root = _parser().parse(lowering.source).root_node
    lowering.add(root)
    if root.has_error:
        # The error may hide a definition, so only what is known to be a library's stays one.
        for key, name in form.names.items():
            if key == name.spelling and not name.type and not hasattr(builtins, key):
                name.own = True


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_python.language()))


class _PythonLowering(PythonExpressionLowering):
    def in_class(self) -> bool:
        return self.parent is not None and self.parent.expression == (CLASS,)

    def assignment(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and self.in_class():
            self.declare_member(self.text(left))
        if left is None or right is None:
            return
        if right.type == "assignment":
            self.statement(right)
            right = right.child_by_field_name("right") or right
        if left.type in SEQUENCES and right.type in SEQUENCES:
            pairs = list(zip(parts(left), parts(right), strict=False))
        else:
            pairs = [(left, right)]
        for target, source in pairs:
            value = self.expression(source)
            name = self.target(target)
            if isinstance(name, Name):
                name.constant = isinstance(value, str)
            self.assign(name, value, node)

    def augmented_assignment(self, node: Node) -> None:
        token, target = node.child_by_field_name("operator"), self.field(node, "left")
        value = operation(token.type[:-1] if token else "", target, self.field(node, "right"))
        self.assign(target, value, node)

    def evaluation(self, node: Node) -> None:
        self.emit(self.expression(node), node)

    def if_statement(self, node: Node) -> None:
        """Each `elif` goes under the test before it, as an `if` inside `else` would."""
        outer = self.parent
        for arm in (node, *node.children_by_field_name("alternative")):
            test = arm.child_by_field_name("condition")
            condition = self.expression(test) if test else TRUE
            if condition == FALSE:
                continue
            if test is not None and condition != TRUE:
                self.parent = self.emit((BRANCH, without_negation(condition)), test)
            self.statement(arm.child_by_field_name("consequence" if test else "body"))
        self.parent = outer

    def while_statement(self, node: Node) -> None:
        child = node.child_by_field_name
        self.loop(self.field(node, "condition"), child("condition") or node, child("body"))
        self.statement(child("alternative"))

    def for_statement(self, node: Node) -> None:
        """A loop over `range` is the `while` loop that counts in the same way."""
        child = node.child_by_field_name
        place = node.children[0]
        items, item = self.field(node, "right"), self.target(child("left"))
        if bounds := _range_bounds(items):
            start, stop, step = bounds
            reads, self.reads = self.reads, []
            self.assign(item, start, place)
            counter = [item] if isinstance(item, Name) else []
            self.reads = reads + counter
            downwards = isinstance(step, tuple) and step[0] == "unary_operator"
            with self.under((LOOP, operation(">" if downwards else "<", item, stop)), place):
                self.statement(child("body"))
                self.reads = counter
                change = ("-", item, step[-1]) if isinstance(step, tuple) and downwards else None
                self.assign(item, change or ("+", item, step), place)
        else:
            with self.under((LOOP, ("in", item, items)), place):
                self.statement(child("body"))
        self.statement(child("alternative"))

    def definition(self, node: Node) -> None:
        """Of a function or a class."""
        title = node.child_by_field_name("name")
        if title is None:
            return
        name = self.declare(self.text(title))
        if self.in_class():
            self.declare_member(name.spelling)
        with self.scope():
            is_class = node.type == "class_definition"
            header = (CLASS,) if is_class else (FUNCTION, name, *self.parameters(node))
            with self.under(header, title):
                self.statement(node.child_by_field_name("body"))

    def import_statement(self, node: Node) -> None:
        for module in node.children_by_field_name("name"):
            self.global_name(self.text(module.child_by_field_name("alias") or module)).type = MODULE

    def import_from(self, node: Node) -> None:
        for imported in node.children_by_field_name("name"):
            self.global_name(self.text(imported)).type = IMPORTED

    def outer_names(self, node: Node) -> None:
        """`global` and `nonlocal`."""
        for part in parts(node) if self.scopes else ():
            self.scopes[-1][self.text(part)] = self.resolve(self.text(part))

    def clause(self, node: Node) -> None:
        """`with`, `except`, `match` and `case`: a header and its block."""
        *header, body = parts(node) or [node]
        with self.under((node.type, *map(self.expression, header)), node.children[0]):
            self.statement(body if body != node else None)

    STATEMENTS: ClassVar = {
        **dict.fromkeys(
            (
                *("module", "block", "expression_statement", "else_clause", "try_statement"),
                *("finally_clause", "decorated_definition"),
            ),
            Lowering.block,
        ),
        **dict.fromkeys(
            ("pass_statement", "line_continuation"),
            Lowering.skip,
        ),
        **dict.fromkeys(("comment", "string"), Lowering.comment),
        **dict.fromkeys(("function_definition", "class_definition"), definition),
        **dict.fromkeys(("global_statement", "nonlocal_statement"), outer_names),
        **dict.fromkeys(
            ("with_statement", "except_clause", "match_statement", "case_clause"), clause
        ),
        **dict.fromkeys(("call", "binary_operator", "identifier", "integer", "none"), evaluation),
        "ERROR": Lowering.unparsed,
        "import_statement": import_statement,
        "import_from_statement": import_from,
        "assignment": assignment,
        "augmented_assignment": augmented_assignment,
        "return_statement": Lowering.return_statement,
        "if_statement": if_statement,
        "while_statement": while_statement,
        "for_statement": for_statement,
    }


def _range_bounds(items: Expression) -> tuple[Expression, Expression, Expression] | None:
    """The start, stop and step, if this is a call of `range`."""
    if not isinstance(items, tuple) or items[0] != CALL:
        return None
    match items[1:]:
        case (Name(spelling="range"), stop):
            return "0", stop, "1"
        case (Name(spelling="range"), start, stop):
            return start, stop, "1"
        case (Name(spelling="range"), start, stop, step):
            return start, stop, step
    return None
