"""Calls on plain values as an author types them: `top([3, 1], k=1)`, `s = Stack()`, `s.pop()`."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.assignment.values.plain_json import ABSENT
from grader.assignment.values.shapes import BadValue, Signature
from grader.basics.text import did_you_mean

_WORDS = {"true": True, "false": False, "inf": float("inf"), "-inf": float("-inf")}
_UNREADABLE = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)


@dataclass(frozen=True)
class WrittenCall:
    signature: Signature
    # Plain values, and for a handle its name.
    inputs: list[Any]
    keep_as: str | None


class _Floats(ast.NodeTransformer):
    """Makes constants of `float('inf')` and its like, for which Python has no literal."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node:
            case ast.Call(ast.Name("float"), [ast.Constant(str(text))], []):
                return ast.Constant(float(text))
        return node


def _evaluated(node: ast.AST) -> Any:
    return ast.literal_eval(_Floats().visit(node))


def read_literal(typed: Any) -> Any:
    """The plain value of what the YAML holds. Text that is no literal stands for itself."""
    if isinstance(typed, list):
        return [read_literal(item) for item in typed]
    if isinstance(typed, dict):
        return {read_literal(key): read_literal(item) for key, item in typed.items()}
    if not isinstance(typed, str):
        return typed
    try:
        return _evaluated(ast.parse(typed.lstrip(" \t"), mode="eval"))
    except _UNREADABLE:
        return _WORDS.get(typed, typed)


def read_call(text: str, signatures: Mapping[str, Signature], own: str) -> WrittenCall:
    """`own` is the case's function, whose class is meant when several have a method."""
    try:
        [statement] = ast.parse(text.strip()).body
    except _UNREADABLE:
        statement = ast.Pass()
    node = getattr(statement, "value", None)
    targets = [getattr(target, "id", "") for target in getattr(statement, "targets", ())]
    call = node if isinstance(node, ast.Call) else None
    callee = call.func if call else node
    if not (call or isinstance(callee, ast.Attribute)) or len(targets) > 1 or not all(targets):
        raise BadValue(
            f'"{text}" is not a call; write one such as {own}(...), and quote it if it holds ": "'
        )
    assert callee is not None
    signature, receiver = _callee(callee, signatures, own)
    given = dict(zip(signature.inputs, [*receiver, *(call.args if call else ())], strict=False))
    if call and len(receiver) + len(call.args) > len(signature.inputs):
        raise BadValue(f'"{text}" has more arguments than the "inputs" of {signature.name}')
    for keyword in call.keywords if call else ():
        if keyword.arg is None or keyword.arg not in signature.inputs:
            suggestion = did_you_mean(keyword.arg or "", signature.inputs)
            raise BadValue(f'{signature.name} has no input "{keyword.arg}"{suggestion}')
        given[keyword.arg] = keyword.value
    inputs = [
        _argument(given[name], is_handle=shape.kind == "handle") if name in given else ABSENT
        for name, shape in signature.inputs.items()
    ]
    return WrittenCall(signature, inputs, targets[0] if targets else None)


def _callee(
    node: ast.expr, signatures: Mapping[str, Signature], own: str
) -> tuple[Signature, list[ast.expr]]:
    """With the object on which a method is called."""
    name = ast.unparse(node)
    entries = sorted(signatures.values(), key=lambda each: each.name != own)
    for signature in entries:
        if name in (signature.name, signature.symbol):
            return signature, []
    if isinstance(node, ast.Attribute):
        methods = [each for each in entries if each.symbol.endswith(f".{node.attr}")]
        owner = signatures[own].symbol.partition(".")[0] if own in signatures else ""
        methods = [each for each in methods if each.symbol == f"{owner}.{node.attr}"] or methods
        if methods:
            return methods[0], [node.value]
    raise BadValue(f'unknown function "{name}"{did_you_mean(name, signatures)}')


def _argument(node: ast.expr, *, is_handle: bool) -> Any:
    if is_handle and isinstance(node, ast.Name):
        return node.id
    try:
        plain = _evaluated(node)
    except _UNREADABLE:
        raise BadValue(
            f"{ast.unparse(node):.80} is not a literal value; put text in quotes"
        ) from None
    if is_handle and plain is not None:
        raise BadValue(f"{plain!r:.80} stands where the name of an object belongs")
    return plain
