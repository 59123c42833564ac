"""The small changes to one expression that mend a beginner's usual slips."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from tree_sitter import Node

from grader.languages.c.editing.changes import (
    Change,
    callee_of,
    index_of,
    operator_of,
    part,
    replacing,
    splice,
)
from grader.languages.c.editing.format_edits import format_changes
from grader.languages.c.editing.variables import Scope, Variable, kind_of
from grader.languages.c.syntax import text_of, walk
from grader.languages.trial_edits import EditKind

MAX_OTHER_VARIABLES = 8
MAX_SWAPPED_VARIABLES = 5
_BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPERATORS = {
    "<": (">", "=="), "<=": (">=", "=="), ">": ("<", "==", "!="), ">=": ("<=", "=="),
    "==": ("!=", "<=", ">="), "!=": ("==", "<", ">"), "&&": ("||",), "||": ("&&",),
    "+": ("-", "*"), "-": ("+",), "*": ("+", "/"), "/": ("*", "%"), "%": ("/",),
    "&": ("&&",), "|": ("||",), "++": ("--",), "--": ("++",),
    "+=": ("=", "-="), "-=": ("+=",), "*=": ("=", "+="), "/=": ("%=",),
}  # fmt: skip
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_TWINS = {"abs": "__builtin_fabs", "floor": "ceil", "ceil": "floor", "min": "max", "max": "min"}
_OPAQUE = ("sizeof_expression", "lambda_expression", "compound_statement", "type_descriptor")


def nodes_of(root: Node) -> list[Node]:
    """The parts of an expression that run with it."""
    return list(walk(root, lambda node: node.type in _OPAQUE))


def expression_changes(root: Node, scope: Scope, *, is_condition: bool) -> Iterator[Change]:
    nodes = nodes_of(root)
    for node in nodes:
        match node.type:
            case "binary_expression" | "update_expression":
                yield from _operator(node, scope)
            case "assignment_expression":
                yield from _assignment(node, scope, is_condition)
            case "unary_expression":
                yield replacing("operator", node, f"({text_of(part(node, 'argument'))})")
            case "number_literal" | "char_literal" | "true" | "false":
                yield from _literal(node, scope)
            case "identifier" if text_of(node) in scope:
                for other in _like(scope[text_of(node)], scope, is_written=is_written(node)):
                    yield replacing("variable", node, other)
            case "subscript_expression":
                yield from one_off(index_of(node), scope)
            case "call_expression":
                yield from _call(node, scope)
    yield from _all_alike(nodes, scope)
    if is_condition:
        yield replacing("operator", root, f"!({text_of(root)})")


def is_written(node: Node) -> bool:
    """Whether an expression is assigned to, or has its address taken."""
    parent = node.parent
    if parent is None:
        return False
    if parent.type == "assignment_expression":
        return part(parent, "left") == node
    is_extracted = operator_of(parent) == ">>" and "cin" in text_of(parent)
    is_address = parent.type == "pointer_expression" and operator_of(parent) == "&"
    return parent.type == "update_expression" or is_extracted or is_address


def one_off(node: Node | None, scope: Scope, kind: EditKind = "constant") -> Iterator[Change]:
    """A literal has edits of its own."""
    if node is None or node.type.endswith(("_literal", "_string", "true", "false", "null")):
        return
    if (value := kind_of(node, scope)) is None or (value.is_number and value.base != "real"):
        for sign in "+-":
            yield replacing(kind, node, f"({_bracketed(node)} {sign} 1)")


def value_changes(node: Node | None, scope: Scope) -> Iterator[Change]:
    """For an expression whose value is kept, returned or printed."""
    yield from one_off(node, scope)
    if node is not None and (kind := kind_of(node, scope)) and kind.is_number:
        text = _bracketed(node)
        if kind.base != "char" and not node.type.endswith("_literal"):
            yield replacing("operator", node, f"(-{text})")
            yield replacing("operator", node, f"({text} < 0 ? -{text} : {text})")


def _bracketed(node: Node) -> str:
    is_whole = node.type in ("identifier", "call_expression", "subscript_expression")
    return text_of(node) if is_whole else f"({text_of(node)})"


def _operator(node: Node, scope: Scope) -> Iterator[Change]:
    operator, symbol = part(node, "operator"), operator_of(node)
    left, right = part(node, "left"), part(node, "right")
    kinds = [kind for side in (left, right) if (kind := kind_of(side, scope))]
    if operator is None:
        return
    if symbol in _BOUNDS:
        yield replacing("bound", operator, _BOUNDS[symbol])
    is_real = any(kind.base == "real" for kind in kinds)
    if symbol in _COMPARISONS or all(kind.is_number for kind in kinds):
        for other in _OPERATORS.get(symbol, ()):
            yield from [replacing("operator", operator, f" {other} ")] * (
                other != "%" or not is_real
            )
    if left is None or right is None:
        return
    if symbol in _COMPARISONS:
        yield from one_off(right, scope, "bound")
    elif symbol in ("&&", "||", "+", "-"):
        yield replacing("deletion", node, text_of(left))
        yield from [replacing("deletion", node, text_of(right))] * (symbol in ("&&", "||"))
    if symbol == "/" and not is_real:
        yield replacing("operator", left, f"1.0 * {text_of(left)}")
    elif symbol == "*" and not is_real:
        yield replacing("operator", left, f"1LL * {text_of(left)}")
    if symbol in ("-", "/") and all(kind.is_number for kind in kinds):
        yield Change("operator", (splice(left, _bracketed(right)), splice(right, _bracketed(left))))


def _assignment(node: Node, scope: Scope, is_condition: bool) -> Iterator[Change]:
    operator, kind = part(node, "operator"), kind_of(part(node, "left"), scope)
    if operator is None:
        return
    if operator_of(node) == "=" and is_condition:
        yield replacing("operator", operator, "==")
    if kind is None or kind.is_number:
        others = _OPERATORS.get(operator_of(node), ("+=",) if kind else ())
        yield from (replacing("operator", operator, each) for each in others)
    if kind and kind.is_number:
        yield from value_changes(part(node, "right"), scope)


def _literal(node: Node, scope: Scope) -> Iterator[Change]:
    text, parent = text_of(node), node.parent
    is_start = parent is not None and parent.type in ("init_declarator", "assignment_expression")
    kind: EditKind = "start" if is_start else "constant"
    others: Sequence[object] = ()
    if node.type in ("true", "false"):
        others = ["true" if node.type == "false" else "false"]
    elif node.type == "char_literal":
        inner = text[1:-1]
        others = [inner] if inner.isdigit() or inner in scope else [f"{text} + 1", f"{text} - 1"]
    elif re.fullmatch(r"-?(?:0|[1-9]\d{0,8})", text):
        value = int(text)
        others = sorted({value + 1, value - 1, *((0, 1) if is_start else ())} - {value})
        if is_start and value in (0, -1):
            others += [-(1 << 30), 1 << 30]
        elif value > 1 or is_start:
            numbers = [
                v.name for v in reversed([*scope.values()]) if v.kind == kind_of(node, scope)
            ]
            for name in numbers[:MAX_SWAPPED_VARIABLES]:
                yield replacing("variable", node, name)
    for other in others:
        yield replacing(kind, node, f"({other})" if re.search("[-+]", str(other)) else str(other))


def _like(variable: Variable, scope: Scope, *, is_written: bool) -> list[str]:
    """The variables that could stand in its place, the last declared first."""
    return [
        other.name
        for other in reversed(list(scope.values()))
        if other.kind == variable.kind
        and other is not variable
        and not (is_written and (other.is_constant or other.dimensions))
    ][:MAX_OTHER_VARIABLES]


def _call(node: Node, scope: Scope) -> Iterator[Change]:
    function, listed, name = part(node, "function"), part(node, "arguments"), callee_of(node)
    if function is None or listed is None:
        return
    if name in _TWINS:
        yield replacing("operator", function, _TWINS[name])
    arguments = listed.named_children
    yield from format_changes(name, arguments, scope)
    if "scanf" not in name:
        for argument in arguments:
            yield from value_changes(argument, scope) if kind_of(argument, scope) else ()
    for first, second in pairwise(arguments):
        if (kind := kind_of(first, scope)) and kind == kind_of(second, scope):
            yield Change(
                "variable", (splice(first, text_of(second)), splice(second, text_of(first)))
            )


def _all_alike(nodes: Sequence[Node], scope: Scope) -> Iterator[Change]:
    """One slip is often made several times in an expression."""
    places: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        if node.type == "binary_expression" and (operator := part(node, "operator")):
            places[operator_of(node)].append(operator)
        elif node.type == "identifier":
            places[text_of(node)].append(node)

    def each(old: str, new: str) -> tuple[tuple[int, int, str], ...]:
        return tuple(splice(node, new) for node in places.get(old, ()))

    for old in [old for old in places if len(places[old]) > 1]:
        if old in _BOUNDS:
            yield Change("bound", each(old, _BOUNDS[old]))
        if old in (*_COMPARISONS, "&&", "||"):
            yield Change("operator", each(old, _OPERATORS[old][0]))
        elif old in _TWINS:
            yield Change("operator", each(old, _TWINS[old]))
        elif old in scope:
            for other in _like(scope[old], scope, is_written=True):
                yield Change("variable", each(old, other))
    for one, other in (("<", ">"), ("<=", ">=")):
        if one in places and other in places:
            yield Change("bound", each(one, _BOUNDS[one]) + each(other, _BOUNDS[other]))
    names = [name for name in places if name in scope and not scope[name].is_constant]
    for one, other in combinations(names[:MAX_SWAPPED_VARIABLES], 2):
        if scope[one].kind == scope[other].kind:
            yield Change("variable", each(one, other) + each(other, one))
