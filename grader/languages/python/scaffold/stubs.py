"""A starter file: the solution's headings and docstrings, without its code."""

import ast
import copy
from collections.abc import Collection

from grader.languages.python.syntax import Function

PROGRAM_STUB = '"""Write your program here."""\n'


def stub_of(tree: ast.Module, graded: Collection[str]) -> str:
    """`graded` holds the names of functions and classes. Exceptions' classes stay whole."""
    kept: list[str] = []
    for node in copy.deepcopy(tree).body:
        if isinstance(node, ast.ClassDef) and is_exception(node):
            kept.append(f"\n\n{ast.unparse(node)}\n")
        elif isinstance(node, ast.ClassDef | Function) and node.name in graded:
            kept.append(f"\n\n{ast.unparse(_emptied(node))}\n")
        elif isinstance(node, ast.Import | ast.ImportFrom) and _is_for_hints(node):
            kept.append(f"{ast.unparse(node)}\n")
    return "".join(kept).lstrip("\n")


def is_exception(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).endswith(("Error", "Exception")) for base in node.bases)


def _is_for_hints(node: ast.Import | ast.ImportFrom) -> bool:
    module = getattr(node, "module", None) or node.names[0].name
    return module in ("__future__", "typing", "collections.abc", "dataclasses", "numpy")


def _emptied(node: ast.ClassDef | Function) -> ast.stmt:
    text = node.body[:1] if ast.get_docstring(node) else []
    if isinstance(node, ast.ClassDef):
        public = (n for n in node.body if _is_public(n))
        members = [n for n in public if isinstance(n, Function | ast.AnnAssign)]
        emptied = [_emptied(n) if isinstance(n, Function) else n for n in members]
        node.body = [*text, *emptied] or [ast.Pass()]
    else:
        node.body = [*text, ast.Raise(ast.Name("NotImplementedError"))]
    return node


def _is_public(node: ast.stmt) -> bool:
    name = getattr(node, "name", "")
    return not name.startswith("_") or name.endswith("__")
