"""The small changes to what runs after or under what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from grader.languages.c.editing.changes import LOOPS, Change, Splice, operator_of, part, splice
from grader.languages.c.editing.expression_edits import is_written, nodes_of
from grader.languages.c.editing.variables import Scope, declared_in
from grader.languages.c.syntax import text_of, walk

MAX_REARRANGED_BYTES = 700
MAX_RESETS = 3
_SIMPLE = ("expression_statement", "return_statement")
_FIXED = ("labeled_statement", "case_statement", "goto_statement", "ERROR")


@dataclass(frozen=True)
class Rearrangement:
    """A change within one statement of a block, or within it and the next."""

    change: Change
    last: Node


def rearrangements(statement: Node, scope: Scope) -> Iterator[Rearrangement]:
    if not _can_move(statement):
        return
    for change in _within(statement, scope):
        yield Rearrangement(change, statement)
    following = statement.next_named_sibling
    if following is not None and _can_move(following):
        for splices in _with_the_next(statement, following):
            yield Rearrangement(Change("structure", splices), following)


def loop_guards(statements: Sequence[Node]) -> list[Splice]:
    """What makes the loops of a plain copy of these statements count their steps."""
    return [
        (condition.start_byte + inside, condition.start_byte + inside, "grader_trial_step(), ")
        for statement in statements
        for node in walk(statement)
        if node.type in LOOPS and (condition := part(node, "condition"))
        for inside in [int(node.type != "for_statement")]
    ]


def _can_move(statement: Node) -> bool:
    if statement.end_byte - statement.start_byte > MAX_REARRANGED_BYTES:
        return False
    return statement.type.endswith(("_statement", "_loop")) and not any(
        node.type in _FIXED or node.type.startswith("preproc") for node in walk(statement)
    )


def _body_of(statement: Node) -> Node | None:
    if statement.type == "if_statement" and not part(statement, "alternative"):
        return part(statement, "consequence")
    return part(statement, "body") if statement.type in LOOPS[:2] else None


def _within(statement: Node, scope: Scope) -> Iterator[Change]:
    if (body := _body_of(statement)) is None:
        return
    end, inner = body.end_byte, body.named_children if body.type == "compound_statement" else []
    if inner and (last := inner[-1]).type in (*_SIMPLE, "if_statement") and len(inner) > 1:
        yield from [Change("structure", (splice(last, ""), (end, end, f" {text_of(last)}")))] * (
            _can_leave(last, statement)
        )
    if statement.type not in LOOPS:
        return
    if "printf" in text_of(body):
        yield Change("structure", ((end, end, ' printf("\\n");'),))
    # What a loop adds up or flags may have to start afresh in each round.
    for name in _changed_below(body, scope)[:MAX_RESETS]:
        for value in "01":
            opening = (body.start_byte, body.start_byte, f"{{ {name} = {value}; ")
            yield Change("start", (opening, (end, end, " }")))


def _can_leave(moved: Node, statement: Node) -> bool:
    """Whether it would still compile outside the statement."""
    declarations = (node for node in walk(statement) if node.type == "declaration")
    own = {variable.name for node in declarations for variable in declared_in(node)}
    return not any(text_of(node) in (*own, "break;", "continue;") for node in walk(moved))


def _changed_below(body: Node, scope: Scope) -> list[str]:
    """The numbers that are changed in the inner loops of a loop."""
    loops = [part(node, "body") for node in walk(body) if node.type in LOOPS]
    statements = [n for each in loops if each for n in walk(each) if n.type == _SIMPLE[0]]
    names = [
        text_of(node)
        for statement in statements
        for node in nodes_of(statement)
        if node.type == "identifier" and is_written(node) and node.parent
        if operator_of(node.parent) != "&"
    ]
    return [name for name in dict.fromkeys(names) if name in scope and scope[name].kind.is_number]


def _with_the_next(statement: Node, following: Node) -> Iterator[tuple[Splice, ...]]:
    body, start = _body_of(statement), following.start_byte
    if body is not None and text_of(body) == ";":
        yield (splice(body, ""),)
    elif body is not None and following.type in _SIMPLE:
        moved = f" {text_of(following)} }}"
        opening = (body.start_byte, body.start_byte, "{ ")
        yield splice(following, ""), opening, (body.end_byte, body.end_byte, moved)
    if _takes_else(statement) and following.type in (*_SIMPLE, "if_statement"):
        yield ((start, start, "else "),)
    if statement.type == following.type == _SIMPLE[0]:
        yield splice(statement, text_of(following)), splice(following, text_of(statement))


def _takes_else(statement: Node) -> bool:
    while clause := part(statement, "alternative"):
        statement = clause.named_children[-1]
    return statement.type == "if_statement"
