"""What every language shares in turning a syntax tree into the normal form."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from tree_sitter import Node

from grader.languages.normal_form import (
    ASSIGN,
    BRANCH,
    CHOICE,
    FALSE,
    LOOP,
    MEMBER,
    RETURN,
    TRUE,
    Expression,
    Name,
    NormalForm,
    Statement,
    without_negation,
)

# What is nested deeper is read as bare tokens, well before Python's stack would overflow.
MAX_DEPTH = 80
MAX_FRAGMENT_TOKENS = 12


def parts(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type != "comment"]


class Lowering:
    """Adds one file to a normal form. A language fills in the two tables, by type of node.

    A node with no entry keeps its type as its operator, so that new syntax is still compared.
    """

    STATEMENTS: ClassVar[Mapping[str, Callable[[Any, Node], object]]]
    EXPRESSIONS: ClassVar[Mapping[str, Callable[[Any, Node], Expression]]]

    def __init__(self, form: NormalForm, file: str, text: str) -> None:
        self.form = form
        self.file = file
        self.source = text.encode("utf-8", "replace")
        self.scopes: list[dict[str, Name]] = []
        self.parent: Statement | None = None
        # These two describe what was lowered since the last statement was emitted.
        self.reads: list[Name] = []
        self.has_effect = False
        self._depth = 0
        self._declared = 0

    def add(self, root: Node) -> None:
        if root.has_error:
            self.form.files_with_syntax_errors.append(self.file)
        self.statement(root)

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def statement(self, node: Node | None) -> None:
        if node is None:
            return
        if self._depth > MAX_DEPTH:
            self.fragments([node])
            return
        self._depth += 1
        if lower := self.STATEMENTS.get(node.type):
            lower(self, node)
        else:
            self.effect(node)
        self._depth -= 1

    def expression(self, node: Node | None) -> Expression:
        if node is None:
            return ""
        if self._depth > MAX_DEPTH:
            self.fragments([node])
            return ""
        self._depth += 1
        if lower := self.EXPRESSIONS.get(node.type):
            result = lower(self, node)
        else:
            result = (node.type, *self.expressions(node)) if node.child_count else node.type
        self._depth -= 1
        return result

    def expressions(self, node: Node | None) -> list[Expression]:
        return [] if node is None else [self.expression(part) for part in parts(node)]

    def field(self, node: Node, name: str) -> Expression:
        return self.expression(node.child_by_field_name(name))

    def emit(self, expression: Expression, node: Node, assigns: Name | None = None) -> Statement:
        first, last = node.start_point[0] + 1, node.end_point[0] + 1
        statement = Statement(
            expression, self.file, first, last, self.parent, self.reads, self.has_effect, assigns
        )
        self.form.statements.append(statement)
        self.reads, self.has_effect = [], False
        return statement

    @contextmanager
    def under(self, header: Expression, node: Node) -> Iterator[None]:
        """Emits a header, such as a loop's, as the parent of what is emitted inside."""
        outer, self.parent = self.parent, self.emit(header, node)
        yield
        self.parent = outer

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append({})
        yield
        self.scopes.pop()

    def global_name(self, spelling: str, prefix: str = "") -> Name:
        name = self.form.names.get(prefix + spelling)
        if name is None:
            name = self.form.names[prefix + spelling] = Name(spelling, spelling)
        return name

    def declare(self, spelling: str) -> Name:
        """In the innermost scope, or else for the whole submission."""
        self.form.spellings.add(spelling)
        if not self.scopes:
            name = self.global_name(spelling)
            name.own = True
            return name
        self._declared += 1
        key = f"{self.file}:{self._declared}"
        name = self.scopes[-1][spelling] = Name(spelling, key, own=True, local=True)
        return name

    def declare_member(self, spelling: str) -> None:
        self.form.spellings.add(spelling)
        self.global_name(spelling, MEMBER).own = True

    def resolve(self, spelling: str) -> Name:
        for scope in reversed(self.scopes):
            if spelling in scope:
                return scope[spelling]
        return self.global_name(spelling)

    def identifier(self, node: Node) -> Expression:
        name = self.resolve(self.text(node))
        self.reads.append(name)
        return name

    def member(self, node: Node) -> Expression:
        name = self.global_name(self.text(node), MEMBER)
        self.reads.append(name)
        return name

    def last_part(self, node: Node) -> Expression:
        """For what only wraps an expression, as brackets and casts do."""
        inner = parts(node)
        return self.expression(inner[-1]) if inner else ""

    def comment(self, node: Node) -> None:
        self.form.spellings.update(line.strip() for line in self.text(node).splitlines())

    def skip(self, node: Node) -> None:
        """For what says nothing about how a program works."""

    def block(self, node: Node) -> None:
        for child in node.named_children:
            self.statement(child)

    def effect(self, node: Node) -> None:
        expression = self.expression(node)
        self.has_effect = True
        self.emit(expression, node)

    def assign(self, target: Expression, value: Expression, node: Node) -> None:
        if target is value:
            self.reads = []
        elif isinstance(value, tuple) and value[0] == CHOICE:
            self._choose(value, node, lambda arm: self.assign(target, arm, node))
        elif isinstance(target, Name) and target.local:
            self.emit((ASSIGN, target, value), node, target)
        else:
            self.has_effect = True
            self.emit((ASSIGN, target, value), node)

    def return_statement(self, node: Node) -> None:
        self._return(self.last_part(node), node)

    def _return(self, value: Expression, node: Node) -> None:
        if isinstance(value, tuple) and value[0] == CHOICE:
            self._choose(value, node, lambda arm: self._return(arm, node))
        else:
            self.has_effect = True
            self.emit((RETURN, value), node)

    def _choose(
        self, choice: tuple[Expression, ...], node: Node, use: Callable[[Expression], None]
    ) -> None:
        with self.under((BRANCH, without_negation(choice[1])), node):
            use(choice[2])
            use(choice[3])

    def branch(self, test: Node | None, then: Node | None, otherwise: Callable[[], None]) -> None:
        """Both arms go under one header. An arm that can never run is left out."""
        condition = self.expression(test)
        if condition == FALSE:
            otherwise()
        elif condition == TRUE or test is None:
            self.statement(then)
        else:
            with self.under((BRANCH, without_negation(condition)), test):
                self.statement(then)
                otherwise()

    def loop(self, condition: Expression, place: Node, *body: Node | None) -> None:
        if condition != FALSE:
            with self.under((LOOP, condition), place):
                for node in body:
                    self.statement(node)

    def unparsed(self, node: Node) -> None:
        """A stretch with a syntax error: the statements that were recognised, and loose tokens."""
        loose: list[Node] = []
        for child in node.children:
            if child.is_named and child.type in self.STATEMENTS:
                self.fragments(loose)
                loose = []
                self.statement(child)
            else:
                loose.append(child)
        self.fragments(loose)

    def fragments(self, nodes: Iterable[Node]) -> None:
        """Tokens without structure, as a statement for each line or each few of them."""
        run: list[Node] = []
        for token in _tokens(nodes):
            if run and (
                len(run) == MAX_FRAGMENT_TOKENS or token.start_point[0] != run[0].start_point[0]
            ):
                self._fragment(run)
                run = []
            run.append(token)
        if run:
            self._fragment(run)

    def _fragment(self, tokens: list[Node]) -> None:
        words = [
            self.identifier(token) if token.type.endswith("identifier") else self.text(token)
            for token in tokens
        ]
        self.has_effect = True
        self.emit(("tokens", *words), tokens[0])


def _tokens(nodes: Iterable[Node]) -> Iterator[Node]:
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        if node.child_count:
            waiting.extend(reversed(node.children))
        elif node.type != "comment" and not node.is_missing:
            yield node
