"""How one function or method of the solution is called."""

import ast
import re
from collections.abc import Collection, Sequence
from typing import Any

from grader.languages.plans import Declared, FunctionPlan
from grader.languages.python.scaffold.input_types import hinted, learnt
from grader.languages.python.scaffold.samples import ObjectName, SampleCall
from grader.languages.python.syntax import Function, Scope

HANDLE: Declared = {"type": "handle"}
_CONDITION = re.compile(r"(?i)\b(assum|precondition|must be|guarantee|requires?\b|sorted\b)")
_ASSUMES_ORDER = re.compile(r"(?i)\b(is|are|a|already|be|given) (an? )?(sorted|ascending)")


class Unworked(Exception):
    """Why no call can be written for a function."""


def plan_for(
    node: Function,
    samples: Sequence[SampleCall],
    reached: Sequence[Scope],
    classes: Collection[str],
    words: Sequence[set[str]],
) -> FunctionPlan:
    """For a method, the first parameter must be annotated with its class."""
    arguments, text = node.args, ast.get_docstring(node) or ""
    if arguments.vararg or arguments.kwarg or isinstance(node, ast.AsyncFunctionDef):
        raise Unworked("it is `async`, or takes `*` or `**` arguments")
    parameters = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    defaults = [*[None] * (len(parameters) - len(arguments.kwonlyargs)), *arguments.defaults]
    defaults = [*defaults[len(arguments.defaults) :], *arguments.kw_defaults]
    inputs: dict[str, Declared] = {}
    for at, (parameter, default) in enumerate(zip(parameters, defaults, strict=True)):
        values = column_of(samples, at, parameter.arg)
        declared = _type_of(parameter, values, classes, words)
        if declared is None and default is not None and not values:
            # It is left to its default, and so are all after it.
            break
        if declared is None and not values:
            raise Unworked(
                f"nothing says what `{parameter.arg}` is. Give it a type hint such as `list[int]`, "
                "or a doctest, or sample calls with --samples"
            )
        declared = declared or {"type": "any"}
        if (
            declared["type"] in ("list", "tuple")
            and "of" in declared
            and _ASSUMES_ORDER.search(text)
        ):
            declared |= {"sorted": True} if declared["of"]["type"] in ("int", "float") else {}
        inputs[parameter.arg + "_" * (parameter.arg in ("result", "printed"))] = declared
    plan = FunctionPlan(inputs, _outputs(node, reached, classes))
    by_name = [each.arg for each in arguments.kwonlyargs if each.arg in inputs]
    plan.keys = {"by_name": by_name} if by_name else {}
    plan.throws = _raised(reached)
    plan.has_conditions = bool(_CONDITION.search(text))
    return plan


def column_of(samples: Sequence[SampleCall], at: int, name: str) -> list[Any]:
    in_order = [call.arguments[at] for call in samples if at < len(call.arguments)]
    return in_order + [call.keywords[name] for call in samples if name in call.keywords]


def _type_of(
    parameter: ast.arg, values: Sequence[Any], classes: Collection[str], words: Sequence[set[str]]
) -> Declared | None:
    hint = ast.unparse(parameter.annotation).strip("'\"") if parameter.annotation else ""
    if hint in classes or any(isinstance(value, ObjectName) for value in values):
        return HANDLE | {"class": hint}
    from_hint, from_samples = hinted(parameter.annotation), learnt(values, words)
    if from_hint and from_samples and from_hint["type"] == "float" == hint:
        return from_samples | {"type": "float"}
    # One or two samples show no range, though they may show a condition.
    is_thin = len(values) < 3 and not {"sorted", "distinct"} & set(from_samples or ())
    is_fuller = from_hint and (from_hint["type"] == "enum" or (is_thin and "of" in from_hint))
    return from_hint if is_fuller else from_samples or from_hint


def _outputs(
    node: Function, reached: Sequence[Scope], classes: Collection[str]
) -> dict[str, Declared]:
    returned = [n.value for n in ast.walk(node) if isinstance(n, ast.Return) and n.value]
    hint = ast.unparse(node.returns).strip("'\"") if node.returns else ""
    made = {ast.unparse(getattr(value, "func", value)) for value in returned}
    if hint in classes or not made.isdisjoint({*classes, "self"}):
        return {"result": HANDLE}
    is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(node))
    prints = any("print" in scope.names_used for scope in reached)
    return {"printed": {"type": "str"}} if prints and not (returned or is_generator) else {}


def _raised(reached: Sequence[Scope]) -> list[str]:
    raised = (n.exc for scope in reached for n in scope.nodes if isinstance(n, ast.Raise) and n.exc)
    names = {ast.unparse(getattr(each, "func", each)).rpartition(".")[2] for each in raised}
    return sorted(name for name in names if name[:1].isupper() and name.isidentifier())
