"""What a mention of a variable leads to, and what the C library does with its arguments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from grader.languages.c.scaffold.reading.facts import ParameterUse
from grader.languages.c.syntax import text_of, walk

LOOPS = ("for_statement", "while_statement", "do_statement")
_FILLS_FIRST = re.compile(r"strn?cpy|stpcpy|strlcpy|v?sn?printf|mem(cpy|move|set)|fgets|fread")
_CHANGES_FIRST = re.compile(r"str[nl]?cat|strtok(_r)?|qsort|realloc")
_RETURNS_INTO_FIRST = re.compile(r"str(r?chr|str|pbrk|tok|tok_r|n?cpy|n?cat)|mem(chr|cpy)|bsearch")
_TAKES_STRINGS = re.compile(r"str\w+|ato[ifl]+|\w*printf|f?puts|sscanf|fgets|fopen")


def field_text(node: Node | None, name: str) -> str:
    return text_of(node.child_by_field_name(name)) if node else ""


def names_in(node: Node | None) -> list[str]:
    return [text_of(found) for found in walk(node) if found.type == "identifier"] if node else []


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


@dataclass(frozen=True)
class Access:
    """A mention of a variable, taken out to the widest expression that only leads on from it."""

    node: Node
    # How many pointers were followed.
    depth: int
    moves: bool
    indexes: list[Node]


def access_at(node: Node) -> Access:
    depth, moves, indexes = 0, False, list[Node]()
    while (parent := node.parent) is not None:
        operator, is_base = field_text(parent, "operator"), parent.named_children[0] == node
        if parent.type == "subscript_expression" and is_base:
            if depth == len(indexes):
                index = parent.named_children[-1]
                # The C++ grammar wraps an index in a list.
                indexes.append(index.named_children[0] if index.type.endswith("_list") else index)
            depth += 1
        elif parent.type == "pointer_expression":
            depth += 1 if operator == "*" else -1
        elif parent.type == "field_expression":
            depth += operator == "->"
        elif depth == 0 and operator in ("+", "-", "++", "--"):
            moves = True
            if parent.type == "binary_expression" and is_base:
                indexes = parent.named_children[-1:]
        elif not _passes_value_on(parent, is_base):
            break
        node = parent
    return Access(node, depth, moves, indexes)


def _passes_value_on(parent: Node, from_first_child: bool) -> bool:
    if parent.type == "conditional_expression":
        return not from_first_child
    is_condition = parent.parent is not None and parent.parent.type in ("if_statement", *LOOPS)
    return parent.type in ("parenthesized_expression", "cast_expression") and not is_condition


def library_use(function: str, position: int) -> ParameterUse:
    if function == "free":
        return ParameterUse(frees=True)
    first = position == 0
    filled = first and bool(_FILLS_FIRST.fullmatch(function))
    scanned_into = "scanf" in function and position >= (1 if function == "scanf" else 2)
    writes = filled or scanned_into or (first and bool(_CHANGES_FIRST.fullmatch(function)))
    takes_strings = bool(_TAKES_STRINGS.fullmatch(function)) and not scanned_into
    return ParameterUse(
        reads=not (filled or scanned_into),
        reads_first=not (filled or scanned_into),
        writes=writes,
        frees=first and function == "realloc",
        returned=first and bool(_RETURNS_INTO_FIRST.fullmatch(function)),
        scans=takes_strings,
        walks=takes_strings or function in ("qsort", "bsearch", "memchr"),
    )
