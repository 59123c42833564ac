"""The calls that an instructor has written down: in doctests, beside the solution, or in files."""

import ast
import doctest
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from grader.assignment.values.plain import literal_of
from grader.errors import UsageError
from grader.languages.python.syntax import Function, tree_of

_SPECIAL = {"len": "__len__", "str": "__str__", "print": "__str__", "bool": "__bool__"}
_NO_LITERAL = (ValueError, TypeError, SyntaxError, RecursionError, MemoryError)


@dataclass(frozen=True)
class ObjectName:
    name: str


@dataclass(frozen=True)
class SampleCall:
    # A function, a class or `Class.method`.
    symbol: str
    # Plain values, or the names of objects. A method's first is its object.
    arguments: tuple[Any, ...]
    keywords: Mapping[str, Any]
    keep_as: str | None = None
    is_read: bool = False

    @property
    def text(self) -> str:
        def written(value: Any) -> str:
            return value.name if isinstance(value, ObjectName) else literal_of(value)

        parts = [*map(written, self.arguments)]
        parts += [f"{name}={written(value)}" for name, value in self.keywords.items()]
        _, is_method, member = self.symbol.partition(".")
        callee = f"{parts.pop(0)}.{member}" if is_method else self.symbol
        text = callee if self.is_read else f"{callee}({', '.join(parts)})"
        return f"{self.keep_as} = {text}" if self.keep_as else text


@dataclass
class Samples:
    functions: Collection[str]
    classes: Collection[str]
    calls: list[SampleCall] = field(default_factory=list)
    # Calls on objects, each list in its order.
    scripts: list[list[SampleCall]] = field(default_factory=list)
    # The exceptions that doctests show.
    raised: set[str] = field(default_factory=set)
    _constants: dict[str, Any] = field(default_factory=dict)

    def read_solution(self, tree: ast.Module) -> None:
        statements = [node for node in tree.body if not isinstance(node, Function | ast.ClassDef)]
        self._read(statements, self._constants)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | Function):
                self._read_doctest(ast.get_docstring(node) or "")

    def read_files(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            known = len(self.calls) + len(self.scripts)
            self._read((tree_of(text) or ast.Module([], [])).body, dict(self._constants))
            if len(self.calls) + len(self.scripts) == known:
                raise UsageError(
                    f"The sample {name} holds no call of the solution on literal values. Write "
                    "calls such as `f([1, 2], 3)` in it, one to a line. Nothing was written."
                )

    def _read_doctest(self, text: str) -> None:
        with suppress(ValueError):
            examples = doctest.DocTestParser().get_examples(text)
            messages = (example.exc_msg for example in examples if example.exc_msg)
            self.raised |= {said.partition(":")[0].strip().rpartition(".")[2] for said in messages}
            trees = filter(None, (tree_of(example.source) for example in examples))
            self._read([node for tree in trees for node in tree.body], dict(self._constants))

    def _read(self, statements: Sequence[ast.stmt], values: dict[str, Any]) -> None:
        script: list[SampleCall] = []
        classes: dict[str, str] = {}
        for statement in _flattened(statements):
            value = getattr(statement, "value", None)
            targets = getattr(statement, "targets", ())
            name = getattr(targets[0], "id", None) if targets else None
            if name and value:
                with suppress(*_NO_LITERAL):
                    values[name] = _literal(value, values)
            for node in _outermost(statement):
                if (
                    call := self._call(node, values, classes, name if node is value else None)
                ) is None:
                    continue
                if call.symbol in self.functions:
                    self.calls.append(SampleCall(call.symbol, call.arguments, call.keywords))
                    continue
                script.append(call)
                if call.keep_as:
                    classes[call.keep_as] = call.symbol
                    values[call.keep_as] = ObjectName(call.keep_as)
        self.scripts += [script] * (len(script) > 1)

    def _call(
        self, node: ast.AST, values: Mapping[str, Any], classes: Mapping[str, str], name: str | None
    ) -> SampleCall | None:
        match node:
            case ast.Attribute(ast.Name(owner), member) if owner in classes:
                return SampleCall(f"{classes[owner]}.{member}", (values[owner],), {}, is_read=True)
            case ast.Call(ast.Name(use), [ast.Name(owner)]) if use in _SPECIAL and owner in classes:
                return SampleCall(f"{classes[owner]}.{_SPECIAL[use]}", (values[owner],), {})
            case ast.Call(ast.Name(symbol), arguments) if symbol in {
                *self.functions,
                *self.classes,
            }:
                pass
            case ast.Call(ast.Attribute(ast.Name(owner) as first, member), rest) if (
                owner in classes
            ):
                symbol, arguments, name = f"{classes[owner]}.{member}", [first, *rest], None
            case _:
                return None
        try:
            keywords = {each.arg or "": _literal(each.value, values) for each in node.keywords}
            given = tuple(_literal(each, values) for each in arguments)
        except _NO_LITERAL:
            return None
        return SampleCall(symbol, given, keywords, name)


def _flattened(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in statements:
        yield from _flattened(statement.body) if isinstance(statement, ast.If) else [statement]


def _outermost(statement: ast.stmt) -> Iterator[ast.AST]:
    """The calls, and the attributes that are read and not called."""
    nodes = list(ast.walk(statement))
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    return (n for n in nodes if isinstance(n, ast.Call | ast.Attribute) and id(n) not in called)


def _literal(node: ast.expr, values: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.Name) and node.id in values:
        return values[node.id]
    return ast.literal_eval(node)
