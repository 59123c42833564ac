"""Where a submission imports a module or uses a library's function, under whatever alias."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from grader.languages.python.syntax import Function, Scope

# With these, any name can be reached without spelling it.
_INDIRECT = frozenset({"eval", "exec", "__import__", "import_module", "__builtins__"})


@dataclass(frozen=True)
class Use:
    name: str
    scope: Scope
    line: int


def imports_of(names: Collection[str], scopes: Sequence[Scope]) -> Iterator[Use]:
    """`*` stands for any module."""
    for scope in scopes:
        for node in scope.nodes:
            for module in _imported(node).values():
                if any(name == "*" or f"{module}.".startswith(f"{name}.") for name in names):
                    yield Use(module, scope, getattr(node, "lineno", 1))


def uses_of(names: Collection[str], scopes: Sequence[Scope], whole: Sequence[Scope]) -> list[Use]:
    """`sort` fits `items.sort`, and `math.sqrt` fits `sqrt` once that is imported from `math`.

    A variable of the student's own, such as one called `max`, is no use of the library's.
    """
    aliases = {a: m for scope in whole for node in scope.nodes for a, m in _imported(node).items()}
    starred = [module for alias, module in aliases.items() if alias.endswith("*")]
    own_globals = {n for scope in whole if not scope.name for n in _bound(scope)}
    own_globals |= {scope.name for scope in whole}
    own_methods = {scope.name.rpartition(".")[2] for scope in whole if "." in scope.name}
    found = []
    for scope in scopes:
        own = own_globals | _bound(scope)
        for node in scope.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in own:
                spellings = {aliases.get(node.id, node.id), *(f"{m}.{node.id}" for m in starred)}
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                base = getattr(node.value, "id", "")
                is_own = base not in aliases and node.attr in own_methods
                spellings = set() if is_own else {f"{aliases.get(base, base)}.{node.attr}"}
            else:
                continue
            fitting = (n for n in names if any(f".{s}".endswith(f".{n}") for s in spellings))
            found += [Use(name, scope, node.lineno) for name in fitting]
    return sorted(found, key=lambda use: (use.scope.file, use.line))


def indirect_uses(scopes: Sequence[Scope], whole: Sequence[Scope]) -> list[Use]:
    return uses_of(_INDIRECT, scopes, whole)


def _imported(node: ast.AST) -> dict[str, str]:
    """Full names by their aliases."""
    if isinstance(node, ast.Import):
        return {each.asname or each.name: each.name for each in node.names}
    if isinstance(node, ast.ImportFrom) and (module := node.module):
        starred = {f"{module}.*": module for each in node.names if each.name == "*"}
        return starred or {each.asname or each.name: f"{module}.{each.name}" for each in node.names}
    return {}


def _bound(scope: Scope) -> set[str]:
    """Apart from a name that is given the builtin of that same name."""
    names = {n.id for n in scope.nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
    names |= {node.arg for node in scope.nodes if isinstance(node, ast.arg)}
    inner = scope.nodes[1:]
    names |= {node.name for node in inner if isinstance(node, Function | ast.ClassDef)}
    assignments = (node for node in scope.nodes if isinstance(node, ast.Assign))
    pairs = ((ast.dump(a.targets[0]), a.value) for a in assignments)
    return names - {
        v.id for target, v in pairs if isinstance(v, ast.Name) and f"'{v.id}'" in target
    }
