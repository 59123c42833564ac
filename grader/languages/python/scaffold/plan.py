"""From an instructor's Python files to a `SolutionPlan`."""

import ast
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.basics.text import read_saved_text
from grader.errors import UsageError
from grader.languages.plans import FunctionPlan, SolutionPlan
from grader.languages.python.importing import packages_for
from grader.languages.python.outline import is_entry_point
from grader.languages.python.scaffold.classes import add_scripts, members_of
from grader.languages.python.scaffold.input_types import vocabularies
from grader.languages.python.scaffold.interface import HANDLE, Unworked, column_of, plan_for
from grader.languages.python.scaffold.program_input import form_of, reads_input
from grader.languages.python.scaffold.samples import Samples
from grader.languages.python.scaffold.stubs import PROGRAM_STUB, is_exception, stub_of
from grader.languages.python.syntax import Function, reached_from, scopes_of
from grader.languages.source_text import convert_source
from grader.records.submission import Unusable


def plan_of(
    solutions: Sequence[Path], header: Path | None, samples: Mapping[str, bytes]
) -> SolutionPlan:
    if header is not None:
        raise UsageError("Python needs no --header: functions are read from the solution.")
    sources = {path.name: _text_of(path) for path in solutions}
    trees = {name: _parsed(name, text) for name, text in sources.items()}
    packages = packages_for(sources)
    keys = {
        "submission": {"files": list(sources)},
        "build": {"python": {"packages": packages} if packages else {}},
        "reference": {"solution": [f"solution/{name}" for name in sources]},
    }
    files = {f"solution/{name}": text for name, text in sources.items()}
    stubs = dict.fromkeys(sources, PROGRAM_STUB)
    plan = SolutionPlan(sources, stubs, lambda _: dict(keys), lambda *_: files)
    plan.has_memory_cases = False
    plan.remarks += [f"These packages are installed once: {', '.join(packages)}."] * bool(packages)
    first, tree = next(iter(trees.items()))
    public = [node for each in trees.values() for node in _public(each)]
    is_documented = any(">>>" in (ast.get_docstring(node) or "") for node in public)
    is_run = is_entry_point(sources[first]) and reads_input(tree)
    if public and (not is_run or (is_documented and not samples)):
        _plan_library(plan, trees, public, samples)
        return plan
    plan.form = form_of(tree)
    if reads_input(tree) and not samples and not (plan.form and plan.form.stdin):
        raise UsageError(
            f"{first} is a program, and its source does not show what its input looks like. Give "
            "some valid inputs with --samples. Nothing was written."
        )
    return plan


def _text_of(path: Path) -> str:
    if not path.stem.isidentifier() and path.suffix == ".py":
        raise UsageError(f"Python cannot import a file called {path.name}. Rename it, as in hw.py.")
    try:
        return convert_source(path.name, path.read_bytes())[0]
    except Unusable as unusable:
        problem = unusable.submission.problem
        raise UsageError(problem.message if problem else f"{path} cannot be read.") from None


def _parsed(name: str, text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError) as error:
        place = f"{name}:{getattr(error, 'lineno', None) or 1}"
        raise UsageError(
            f"{place} is not valid Python 3 ({getattr(error, 'msg', error)}). Mend it; nothing was "
            "written."
        ) from None


def _public(tree: ast.Module) -> list[Function | ast.ClassDef]:
    return [
        node
        for node in tree.body
        if isinstance(node, Function) or (isinstance(node, ast.ClassDef) and not is_exception(node))
        if not node.name.startswith(("_", "test_")) and node.name != "main"
    ]


def _plan_library(
    plan: SolutionPlan,
    trees: Mapping[str, ast.Module],
    public: Sequence[Function | ast.ClassDef],
    files: Mapping[str, bytes],
) -> None:
    classes = {node.name: node for node in public if isinstance(node, ast.ClassDef)}
    nodes = {node.name: node for node in public if isinstance(node, Function)}
    samples = Samples(set(nodes), set(classes))
    for tree in trees.values():
        samples.read_solution(tree)
    samples.read_files({name: read_saved_text(data).text for name, data in files.items()})
    calls = [*samples.calls, *(call for script in samples.scripts for call in script)]
    nodes |= {symbol: member for node in classes.values() for symbol, member in members_of(node)}
    by_symbol = {symbol: [c for c in calls if c.symbol == symbol] for symbol in nodes}
    words = vocabularies([column_of(own, at, "") for own in by_symbol.values() for at in range(8)])
    scopes, functions = scopes_of(plan.solution) or [], dict[str, FunctionPlan]()
    for symbol, node in nodes.items():
        try:
            found = plan_for(node, by_symbol[symbol], reached_from(symbol, scopes), classes, words)
        except Unworked as reason:
            plan.unworked[symbol] = str(reason)
            continue
        found.throws = sorted({*found.throws, *samples.raised})
        found.keys |= {"attribute": True} if "." in symbol and node.decorator_list else {}
        functions[symbol] = found
        if symbol in samples.functions:
            found.samples = [{"with": text} for text in {c.text: 0 for c in by_symbol[symbol]}]
    for call in (call for call in calls if call.is_read and call.symbol not in nodes):
        functions[call.symbol] = FunctionPlan({"self": HANDLE}, {}, keys={"attribute": True})
    for name in classes.keys() & functions.keys():
        members = {s: each for s, each in functions.items() if s.partition(".")[0] == name}
        add_scripts(name, members, [s for s in samples.scripts if s[0].symbol == name])
    for symbol, function in list(functions.items()):
        function.inputs = {n: HANDLE if "class" in of else of for n, of in function.inputs.items()}
        if (
            HANDLE in (*function.inputs.values(), *function.outputs.values())
            and not function.scripts
        ):
            plan.unworked[symbol] = "no script of calls on its objects could be written"
            del functions[symbol]
    plan.functions, plan.takes_sample_calls = functions, True
    names = [node.name for node in public]
    plan.stubs = {name: stub_of(tree, names) for name, tree in trees.items()}
