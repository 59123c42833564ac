"""Reading C and C++ source as a syntax tree."""

from collections.abc import Callable, Iterator

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from grader.assignment.suffixes import is_cpp
from grader.languages.source_records import Definition

_NAMES = ("identifier", "field_identifier", "type_identifier", "primitive_type")


def parse(file: str, text: str) -> Node:
    """The tree of `text`, in the language that the file's name tells."""
    grammar = tree_sitter_cpp if is_cpp(file) else tree_sitter_c
    return Parser(Language(grammar.language())).parse(text.encode("utf-8", "replace")).root_node


def text_of(node: Node | None) -> str:
    return "" if node is None or node.text is None else node.text.decode("utf-8", "replace")


def walk(root: Node, skip: Callable[[Node], bool] = lambda node: False) -> Iterator[Node]:
    """The named nodes in source order, without those that `skip` picks and all below them."""
    pending = [root]
    while pending:
        node = pending.pop()
        if not skip(node):
            yield node
            pending.extend(reversed(node.named_children))


def inner_declarator(node: Node) -> Node | None:
    """One step towards the name in a declarator such as `*rows[3]`."""
    if node.type in ("parenthesized_declarator", "reference_declarator", "attributed_declarator"):
        return node.named_children[0]
    if node.type == "abstract_parenthesized_declarator":
        return node.named_children[-1]
    return node.child_by_field_name("declarator")


def declared_name(node: Node | None) -> str:
    """The name that a declarator, a parameter or a function definition introduces, if any."""
    while node is not None and node.type not in _NAMES:
        node = inner_declarator(node)
    return text_of(node)


def definitions(file: str, text: str) -> list[Definition]:
    """The functions and methods that have a body, in source order."""
    return [
        Definition(
            declared_name(node),
            node.start_point.row + 1,
            node.end_point.row + 1,
            text_of(node.child_by_field_name("body")),
        )
        for node in walk(parse(file, text))
        if node.type == "function_definition"
    ]
