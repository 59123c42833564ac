"""The syntax tree of a Python file, and what its functions refer to."""

import ast
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

MAX_CHARACTERS = 300_000
Function = ast.FunctionDef | ast.AsyncFunctionDef


@lru_cache(maxsize=32)
def tree_of(text: str) -> ast.Module | None:
    """None if grader's own interpreter cannot parse it. Callers must not change the tree."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            warnings.simplefilter("ignore", DeprecationWarning)
            return ast.parse(text) if len(text) <= MAX_CHARACTERS else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@dataclass(frozen=True, eq=False)
class Scope:
    """A function with all that is inside it, or the rest of a file under an empty name."""

    file: str
    # A method is `Class.method`.
    name: str
    nodes: tuple[ast.AST, ...]

    @property
    def names_used(self) -> set[str]:
        """Attributes come with a dot in front."""
        names = {node.id for node in self.nodes if isinstance(node, ast.Name)}
        return names | {f".{node.attr}" for node in self.nodes if isinstance(node, ast.Attribute)}


def scopes_of(sources: Mapping[str, str]) -> list[Scope] | None:
    """None if a file does not parse."""
    scopes: list[Scope] = []
    for file, text in sources.items():
        if not file.endswith(".py"):
            continue
        if (tree := tree_of(text)) is None:
            return None
        own = [Scope(file, name, tuple(ast.walk(node))) for name, node in functions_in(tree)]
        inside = {id(node) for scope in own for node in scope.nodes}
        scopes += [Scope(file, "", tuple(n for n in ast.walk(tree) if id(n) not in inside)), *own]
    return scopes


def functions_in(parent: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    """Those outside any other function."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, Function):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from functions_in(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.stmt):
            yield from functions_in(node, prefix)


def reached_from(start: str, scopes: list[Scope], stops: Collection[str] = ()) -> list[Scope]:
    """The scopes of this name, and all that they may run. Those in `stops` are not gone through."""
    reached = [scope for scope in scopes if start in _names_of(scope)]
    for scope in reached:
        if scope.name not in stops or start in _names_of(scope):
            used = scope.names_used
            reached += [s for s in scopes if s not in reached and not used.isdisjoint(_names_of(s))]
    return reached


def _names_of(scope: Scope) -> set[str]:
    owner, _, own = scope.name.rpartition(".")
    if not owner:
        return {own} - {""}
    return {scope.name, f".{own}", *[owner] * (own == "__init__")}
