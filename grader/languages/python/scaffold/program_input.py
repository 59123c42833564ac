"""The form of a program's input, where the source reads it one plain value to a line."""

import ast
from typing import Any

from grader.assignment.form_spec import FormSpec

_PIECES: dict[str, dict[str, Any]] = {
    "int": {"type": "int", "min": 1, "max": 20},
    "float": {"type": "real", "min": 1, "max": 50},
}
_WORD = {"type": "string", "alphabet": "abeimnoruzABE", "max_length": 7}
_REPEATING = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)


def names_in(tree: ast.AST) -> set[str]:
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in ast.walk(tree)}


def reads_input(tree: ast.AST) -> bool:
    return not names_in(tree).isdisjoint({"input", "stdin", "argv", "argparse", "fileinput"})


def form_of(tree: ast.Module) -> FormSpec | None:
    """None where only samples can tell. For arguments it says just that there are some."""
    names = names_in(tree)
    if names & {"argv", "argparse"} and not names & {"input", "stdin"}:
        return FormSpec.model_validate({"args": [_PIECES["int"], "\n"]})
    repeated = (names_in(node) for node in ast.walk(tree) if isinstance(node, _REPEATING))
    if names & {"stdin", "split", "argv", "eval"} or any("input" in each for each in repeated):
        return None
    calls = [n for n in ast.walk(tree) if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)]
    reads = sorted((n for n in calls if "input" in names_in(n.func)), key=_place)
    converted = {id(call.args[0]): ast.unparse(call.func) for call in calls if call.args}
    pieces = [_PIECES.get(converted.get(id(read), ""), _WORD) for read in reads]
    lines = [each for piece in pieces for each in (piece, "\n")]
    return FormSpec.model_validate({"stdin": lines}) if lines else None


def _place(call: ast.Call) -> tuple[int, int]:
    return call.lineno, call.col_offset
