"""C and C++ statements in the normal form."""

from typing import ClassVar

from tree_sitter import Node

from grader.assignment.suffixes import is_cpp
from grader.languages.c.declaration_lowering import RECORDS, CDeclarationLowering
from grader.languages.c.syntax import parse, walk
from grader.languages.lowering import Lowering, parts
from grader.languages.normal_form import (
    BRANCH,
    FALSE,
    LOOP,
    TRUE,
    Name,
    NormalForm,
    operation,
    without_negation,
)


def lower_c(form: NormalForm, file: str, text: str) -> None:
    root = parse(file, text)
    # A header's name does not tell its language, and C++ is often saved as `.c`.
    if root.has_error and not is_cpp(file):
        as_cpp = parse("source.cpp", text)
        root = as_cpp if _unparsed_bytes(as_cpp) < _unparsed_bytes(root) else root
    _CLowering(form, file, text).add(root)


def _unparsed_bytes(root: Node) -> int:
    faults = walk(root, skip=lambda node: not node.has_error)
    return sum(node.end_byte - node.start_byte if node.is_error else 1 for node in faults)


class _CLowering(CDeclarationLowering):
    def compound(self, node: Node) -> None:
        with self.scope():
            self.block(node)

    def evaluation(self, node: Node) -> None:
        """An expression that stands as a statement. `out << a << b` is one for each operand."""
        operands = []
        operator = self.operator(node)
        stream: Node | None = node
        while operator in ("<<", ">>") and stream and self.operator(stream) == operator:
            operands.append(stream.child_by_field_name("right") or stream)
            stream = stream.child_by_field_name("left")
        first, reads = self.expression(stream), self.reads
        for operand in reversed(operands):
            self.reads = list(reads)
            shifted = (operator, first, self.expression(operand))
            self.has_effect = True
            self.emit(shifted, operand)
        if not operands:
            self.emit(first, node)

    def assignment_statement(self, node: Node) -> None:
        target, value = self.assigned(node)
        if isinstance(target, Name) and target in self.reads and self.operator(node) == "=":
            self.reads.remove(target)
        self.assign(target, value, node)

    def if_statement(self, node: Node) -> None:
        child = node.child_by_field_name
        self.branch(
            child("condition"), child("consequence"), lambda: self.statement(child("alternative"))
        )

    def loop_statement(self, node: Node) -> None:
        """`for`, `while` and `do` alike."""
        child = node.child_by_field_name
        with self.scope():
            self.statement(child("initializer"))
            test = child("condition")
            condition = self.expression(test) if test else TRUE
            if condition == FALSE and node.type == "do_statement":
                self.statement(child("body"))
            self.loop(condition, test or node.children[0], child("body"), child("update"))

    def range_loop(self, node: Node) -> None:
        child = node.child_by_field_name
        with self.scope():
            items = self.field(node, "right")
            item, layers = self.declared(child("declarator"), child("type"))
            if bindings := layers.get("structured_binding_declarator"):
                for binding in parts(bindings)[:-1]:
                    self.declare(self.text(binding))
            with self.under((LOOP, ("in", item, items)), node.children[0]):
                self.statement(child("body"))

    def switch(self, node: Node) -> None:
        """As the chain of `if` and `else if` that does the same."""
        body, outer = node.child_by_field_name("body"), self.parent
        subject, reads = self.field(node, "condition"), self.reads
        self.reads = []
        for case in body.named_children if body else ():
            if case.type != "case_statement":
                self.statement(case)
                continue
            label = case.child_by_field_name("value")
            if label is not None:
                self.reads = list(reads)
                test = operation("==", subject, self.expression(label))
                self.parent = self.emit((BRANCH, without_negation(test)), label)
            for child in case.named_children:
                if child != label and child.type != "break_statement":
                    self.statement(child)
        self.parent = outer

    def catch_clause(self, node: Node) -> None:
        with self.scope():
            caught = self.parameters(node)
            with self.under(("catch", *(name.type for name in caught)), node.children[0]):
                self.statement(node.child_by_field_name("body"))

    def conditional_section(self, node: Node) -> None:
        """Every arm of `#if`, but for that of `#if 0`."""
        test = node.child_by_field_name("condition") or node.child_by_field_name("name")
        if test is not None and self.text(test) == "0":
            self.statement(node.child_by_field_name("alternative"))
            return
        for child in node.named_children:
            if child != test:
                self.statement(child)

    STATEMENTS: ClassVar = {
        **dict.fromkeys(
            (
                *("translation_unit", "declaration_list", "field_declaration_list"),
                *("enumerator_list", "field_initializer_list", "else_clause", "try_statement"),
                *("labeled_statement", "namespace_definition", "template_declaration"),
                *("linkage_specification", "friend_declaration", "comma_expression"),
                *("expression_statement", "parenthesized_expression", "preproc_else"),
            ),
            Lowering.block,
        ),
        **dict.fromkeys(
            (
                *("preproc_include", "preproc_call", "using_declaration", "access_specifier"),
                *("statement_identifier", "namespace_identifier", "template_parameter_list"),
            ),
            Lowering.skip,
        ),
        **dict.fromkeys(
            ("declaration", "field_declaration", "type_definition"),
            CDeclarationLowering.declaration,
        ),
        **dict.fromkeys(
            ("preproc_def", "preproc_function_def", "enumerator", "alias_declaration"),
            CDeclarationLowering.named_constant,
        ),
        **dict.fromkeys(("preproc_if", "preproc_ifdef", "preproc_elif"), conditional_section),
        **dict.fromkeys(("for_statement", "while_statement", "do_statement"), loop_statement),
        **dict.fromkeys(("assignment_expression", "update_expression"), assignment_statement),
        **dict.fromkeys(("binary_expression", "cast_expression", "identifier"), evaluation),
        **dict.fromkeys(
            ("function_definition", "lambda_expression"), CDeclarationLowering.function
        ),
        **dict.fromkeys(RECORDS, CDeclarationLowering.record),
        "ERROR": Lowering.unparsed,
        "comment": Lowering.comment,
        "compound_statement": compound,
        "return_statement": Lowering.return_statement,
        "field_initializer": CDeclarationLowering.member_initializer,
        "if_statement": if_statement,
        "for_range_loop": range_loop,
        "switch_statement": switch,
        "catch_clause": catch_clause,
    }
