"""The values of C's integer constant expressions."""

import codecs
import operator
import re
from collections.abc import Callable, Mapping

from tree_sitter import Node

from grader.languages.c.syntax import text_of

_BINARY: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    # C rounds towards zero.
    "/": lambda a, b: abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1),
    "%": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    "<<": lambda a, b: a << min(b, 64),
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": operator.invert,
    "!": lambda a: int(not a),
}


def value_of(node: Node | None, known: Mapping[str, int]) -> int | None:
    """None for what is not a constant, or needs more than its text to tell, as `sizeof(T)`."""
    try:
        return _evaluate(node, known)
    except (KeyError, ValueError, ZeroDivisionError, TypeError):
        return None


def _evaluate(node: Node | None, known: Mapping[str, int]) -> int:
    if node is None:
        raise ValueError("no expression")
    text, part = text_of(node), node.child_by_field_name
    match node.type:
        case "number_literal":
            digits = text.rstrip("uUlL").replace("'", "")
            return int(digits, 8) if re.fullmatch(r"[-+]?0\d+", digits) else int(digits, 0)
        case "char_literal":
            return ord(codecs.decode(text[1:-1], "unicode_escape"))
        case "parenthesized_expression":
            return _evaluate(node.named_children[0], known)
        case "sizeof_expression" if literal := re.fullmatch(r'sizeof\W*?"([^"\\]*)"\W*', text):
            return len(literal[1].encode()) + 1
        case "cast_expression":
            return _evaluate(part("value"), known)
        case "unary_expression":
            return _UNARY[text_of(part("operator"))](_evaluate(part("argument"), known))
        case "binary_expression":
            combine = _BINARY[text_of(part("operator"))]
            return combine(_evaluate(part("left"), known), _evaluate(part("right"), known))
    return known[text]
