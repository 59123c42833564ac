"""A change to source text, and the few questions about a syntax tree that all editors ask."""

from collections.abc import Iterable
from dataclasses import dataclass

from tree_sitter import Node

from grader.languages.c.syntax import text_of
from grader.languages.trial_edits import EditKind

# The bytes from a start to an end, and the text that takes their place.
Splice = tuple[int, int, str]
LOOPS = ("for_statement", "while_statement", "do_statement", "for_range_loop")


@dataclass(frozen=True)
class Change:
    """One edit. It is told at the line of its first splice."""

    kind: EditKind
    splices: tuple[Splice, ...]


def replacing(kind: EditKind, node: Node, text: str) -> Change:
    return Change(kind, (splice(node, text),))


def splice(node: Node, text: str) -> Splice:
    return node.start_byte, node.end_byte, text


def spliced(source: bytes, start: int, end: int, splices: Iterable[Splice]) -> str:
    """That part of the source with those of the splices that lie in it. They must not overlap."""
    pieces, at = [], start
    for first, last, text in sorted(splices, key=lambda each: each[:2]):
        if at <= first and last <= end:
            pieces += [source[at:first], text.encode()]
            at = last
    return b"".join((*pieces, source[at:end])).decode(errors="replace")


def part(node: Node | None, field: str) -> Node | None:
    return None if node is None else node.child_by_field_name(field)


def operator_of(node: Node) -> str:
    return text_of(part(node, "operator"))


def callee_of(node: Node | None) -> str:
    is_call = node is not None and node.type == "call_expression"
    return text_of(part(node, "function")).removeprefix("std::") if is_call else ""


def index_of(subscript: Node) -> Node | None:
    """C++ has a list of indexes where C has one."""
    indexes = part(subscript, "indices")
    return first_in(indexes) if indexes else part(subscript, "index")


def first_in(node: Node) -> Node | None:
    return next(iter(node.named_children), None)
