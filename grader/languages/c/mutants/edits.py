"""The small mistakes that can be made at each kind of node in a C or C++ syntax tree."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from grader.languages.c.syntax import text_of

_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPERATORS = {
    "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "!=", "!=": "==",
    "&&": "||", "||": "&&", "and": "or", "or": "and",
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/",
    "<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "|",
    "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=", "%=": "/=",
    "<<=": ">>=", ">>=": "<<=", "&=": "|=", "|=": "&=", "^=": "|=",
    "++": "--", "--": "++",
}  # fmt: skip
_INTEGER = re.compile(r"(-?)(0[xX][\da-fA-F]+|0[bB][01]+|\d+)([uUlLzZ]*)")
_FRACTION = re.compile(r"(-?[\d.]+(?:[eE][+-]?\d+)?)([fFlL]?)")
# Escapes and printf conversions come first, so that only a plain character is captured.
_STRING_PIECE = re.compile(r"\\(?:x[\da-fA-F]+|\d+|.)|%[-+ #\d.*]*[hlzjtL]*.|([ A-Za-z0-9])")
_STREAM = re.compile(r"\b(?:cout|cerr|cin|endl)\b|\"")
_NAMED_CONSTANT = re.compile(r"([A-Z][A-Z\d]*)_[A-Z\d_]+")


@dataclass(frozen=True)
class Edit:
    start_byte: int
    end_byte: int
    replacement: str
    kind: str


def edits_at(node: Node, named_constants: Sequence[str]) -> Iterator[Edit]:
    """`named_constants` are those of the whole file, so that one can be taken for another."""
    if node.type == "identifier":
        yield from _neighbouring_constant(node, named_constants)
    elif node.type in _BY_NODE_TYPE:
        yield from _BY_NODE_TYPE[node.type](node)


def is_named_constant(node: Node) -> bool:
    return node.type == "identifier" and _NAMED_CONSTANT.fullmatch(text_of(node)) is not None


def _replace(node: Node, replacement: str, kind: str) -> Edit:
    return Edit(node.start_byte, node.end_byte, replacement, kind)


def _operator(node: Node) -> Iterator[Edit]:
    operator = node.child_by_field_name("operator")
    if operator is None:
        return
    symbol = text_of(operator)
    if symbol in ("<<", ">>") and _STREAM.search(text_of(node)):
        return
    if symbol in _BOUNDS:
        yield _replace(operator, _BOUNDS[symbol], "bound")
    if symbol in _OPERATORS:
        yield _replace(operator, _OPERATORS[symbol], "operator")
    if symbol in ("+=", "|=", "*="):
        yield _replace(operator, "=", "operator")
    if symbol in ("&&", "||", "and", "or"):
        neutral = "1" if symbol in ("&&", "and") else "0"
        for side in ("left", "right"):
            operand = node.child_by_field_name(side)
            if operand is not None and not _has_operator(operand, symbol):
                yield _replace(operand, neutral, "condition")


def _has_operator(node: Node, symbol: str) -> bool:
    return text_of(node.child_by_field_name("operator")) == symbol


def _unary(node: Node) -> Iterator[Edit]:
    operator = node.child_by_field_name("operator")
    if operator is not None and text_of(operator) in ("!", "-", "~", "not"):
        yield _replace(operator, "", "operator")


def _condition(node: Node) -> Iterator[Edit]:
    condition = node.child_by_field_name("condition")
    if condition is None:
        return
    bracketed = condition.type in ("parenthesized_expression", "condition_clause")
    # A loop that never ends fails any case, and costs a time-out to show it.
    for value in ("0", "1") if node.type in ("if_statement", "conditional_expression") else ("0",):
        yield _replace(condition, f"({value})" if bracketed else value, "condition")


def _number(node: Node) -> Iterator[Edit]:
    literal = text_of(node).strip().replace("'", "")
    if match := _INTEGER.fullmatch(literal):
        sign, digits, suffix = match.groups()
        base = 8 if re.fullmatch(r"0[0-7]+", digits) else 0 if digits[1:2].isalpha() else 10
        value = int(sign + digits, base)
        # A longer array is no mistake.
        is_size = node.parent is not None and node.parent.type == "array_declarator"
        for changed in (value - 1,) if is_size else (value + 1, value - 1):
            spelled = f"{changed:#x}" if "x" in digits.lower() and changed >= 0 else str(changed)
            # In `a-0` the sign would otherwise join the operator.
            spelled = f"({spelled}{suffix})" if changed < 0 <= value else spelled + suffix
            yield _replace(node, spelled, "constant")
    elif match := _FRACTION.fullmatch(literal):
        yield _replace(node, f"{float(match[1]) + 1}{match[2]}", "constant")


def _character(node: Node) -> Iterator[Edit]:
    inside = text_of(node)[1:-1]
    if len(inside) == 1 and inside.isascii() and inside.isalnum():
        for step in (1, -1):
            yield _replace(node, f"'{chr(ord(inside) + step)}'", "constant")
    else:
        yield _replace(node, "'x'", "constant")


def _string(node: Node) -> Iterator[Edit]:
    literal = text_of(node)
    for piece in _STRING_PIECE.finditer(literal, literal.index('"')):
        if piece[1]:
            other = "Y" if piece[1] in "xX" else "X"
            changed = literal[: piece.start()] + other + literal[piece.end() :]
            yield _replace(node, changed, "constant")
            return


def _truth(node: Node) -> Iterator[Edit]:
    yield _replace(node, "false" if node.type == "true" else "true", "constant")


def _neighbouring_constant(node: Node, named_constants: Sequence[str]) -> Iterator[Edit]:
    if not is_named_constant(node) or node.parent is None:
        return
    if node.parent.type in ("case_statement", "enumerator", "preproc_def", "call_expression"):
        return
    name = text_of(node)
    family = [other for other in named_constants if other.split("_")[0] == name.split("_")[0]]
    if name in family and len(family) > 1:
        yield _replace(node, family[(family.index(name) + 1) % len(family)], "constant")


def _statement(node: Node) -> Iterator[Edit]:
    if node.type == "return_statement" and _ends_its_function(node):
        return
    if text_of(node) != ";":
        yield _replace(node, ";", "dropped statement")


def _ends_its_function(statement: Node) -> bool:
    block = statement.parent
    return (
        block is not None
        and block.parent is not None
        and block.parent.type in ("function_definition", "lambda_expression")
    )


_BY_NODE_TYPE: dict[str, Callable[[Node], Iterator[Edit]]] = {
    "binary_expression": _operator,
    "assignment_expression": _operator,
    "update_expression": _operator,
    "unary_expression": _unary,
    "if_statement": _condition,
    "conditional_expression": _condition,
    "while_statement": _condition,
    "do_statement": _condition,
    "for_statement": _condition,
    "number_literal": _number,
    "preproc_arg": _number,
    "char_literal": _character,
    "string_literal": _string,
    "true": _truth,
    "false": _truth,
    "expression_statement": _statement,
    "return_statement": _statement,
    "break_statement": _statement,
    "continue_statement": _statement,
}
