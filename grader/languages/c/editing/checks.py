"""An expression with checks for unset values and for indexes outside their arrays."""

from dataclasses import dataclass

from tree_sitter import Node

from grader.languages.c.editing.changes import Splice, index_of, operator_of, part, spliced
from grader.languages.c.editing.expression_edits import is_written, nodes_of
from grader.languages.c.editing.variables import Scope, Variable, kind_of
from grader.languages.c.syntax import text_of
from grader.languages.tracing import Line


@dataclass(frozen=True)
class Check:
    """One place at which a watched run can report a fault."""

    line: Line
    # The value that is read, as it is written. Empty for a check of an index.
    value: str
    variable: Variable


def checked(file: str, source: bytes, root: Node, scope: Scope, checks: list[Check]) -> str | None:
    """Adds its checks to the list, whose positions number them. None if it needs none."""
    opening: list[Splice] = []
    closing: list[Splice] = []

    def wrap(node: Node, check: Check, before: str, after: str) -> None:
        opening.append((node.start_byte, node.start_byte, f"{before}({len(checks)}, "))
        closing.insert(0, (node.end_byte, node.end_byte, f"{after})"))
        checks.append(check)

    # An index is wrapped before what it holds, as a parent is before its children.
    indexes: dict[Node, tuple[Variable, str]] = {}
    for node in nodes_of(root):
        line = (file, node.start_point.row + 1)
        if node in indexes:
            array, row = indexes[node]
            length = f", sizeof {row} / sizeof {row}[0]"
            wrap(node, Check(line, "", array), "grader_trial_index", length)
        variable, depth = _root_of(node, scope)
        if variable is None:
            continue
        index = index_of(node) if depth else None
        if index and depth <= variable.dimensions and not _is_addressed(node):
            indexes[index] = variable, variable.name + "[0]" * (depth - 1)
        kind = kind_of(node, scope)
        may_be_unset = variable.starts_unset or (depth and not variable.dimensions)
        if kind and kind.is_number and may_be_unset and _is_read(node):
            wrap(node, Check(line, text_of(node), variable), "GRADER_TRIAL_READ", "")
    return spliced(source, root.start_byte, root.end_byte, closing + opening) if opening else None


def _root_of(node: Node, scope: Scope) -> tuple[Variable | None, int]:
    """The variable of `a` or `a[i][j]`, and the number of indexes."""
    depth, inner = 0, node
    while inner.type == "subscript_expression" and (argument := part(inner, "argument")):
        depth, inner = depth + 1, argument
    return (scope.get(text_of(inner)) if inner.type == "identifier" else None), depth


def _is_addressed(node: Node) -> bool:
    """The address just past an array is a valid one, unless something is read into it."""
    parent = node.parent
    if parent is None or parent.type != "pointer_expression" or operator_of(parent) != "&":
        return False
    call = parent.parent and parent.parent.parent
    return "scanf" not in text_of(part(call, "function"))


def _is_read(node: Node) -> bool:
    parent = node.parent
    if parent is None or not is_written(node):
        # A function of C++ may take it by reference, to set it.
        return parent is None or parent.type != "argument_list" or "printf" in _callee(parent)
    return parent.type == "update_expression" or operator_of(parent) in ("+=", "-=", "*=", "/=")


def _callee(arguments: Node) -> str:
    return text_of(part(arguments.parent, "function"))
