"""The entries and the scripted cases of a class of the solution."""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Any

from grader.assignment.value_spec import ValueType
from grader.assignment.values.drawing import draw
from grader.assignment.values.plain import plain_of
from grader.assignment.values.shapes import shape_of
from grader.languages.plans import Declared, DraftCase, FunctionPlan
from grader.languages.python.scaffold.samples import ObjectName, SampleCall
from grader.languages.python.syntax import Function

# Each of these is seen through other methods, or is a matter of taste.
_UNGRADED = {"__repr__", "__hash__", "__post_init__", "__del__", "__new__", "__enter__", "__exit__"}


def members_of(node: ast.ClassDef) -> Iterator[tuple[str, Function]]:
    """By their symbols, the constructor first. `self` is annotated, or for that left out."""
    methods = [each for each in node.body if isinstance(each, Function)]
    constructor = next((each for each in methods if each.name == "__init__"), None)
    if constructor is None:
        fields = [each for each in node.body if isinstance(each, ast.AnnAssign)]
        listed = "".join(f", {ast.unparse(each)}" for each in fields if node.decorator_list)
        made = ast.parse(f"def __init__(self{listed}): pass").body[0]
        assert isinstance(made, Function)
        constructor = made
    constructor = copy.deepcopy(constructor)
    del constructor.args.args[:1]
    constructor.returns = ast.Name(node.name)
    yield node.name, constructor
    for method in methods:
        is_private = method.name.startswith("_") and not method.name.endswith("__")
        decorators = set(map(ast.unparse, method.decorator_list)) - {"property"}
        is_graded = method.name not in (*_UNGRADED, "__init__") and method.args.args
        if is_graded and not (is_private or decorators):
            method = copy.deepcopy(method)
            method.args.args[0].annotation = ast.Name(node.name)
            yield f"{node.name}.{method.name}", method


def add_scripts(
    name: str, members: Mapping[str, FunctionPlan], written: Sequence[Sequence[SampleCall]]
) -> None:
    """`written` are the instructor's own scripts, which go to the constructor."""
    throws = sorted({each for member in members.values() for each in member.throws})
    common = {"throws": throws} if throws else {}
    drawable = {symbol: each for symbol, each in members.items() if _is_drawable(name, each)}
    for symbol, member in members.items():
        own = [
            s for s in written if symbol == name or symbol not in drawable or name not in drawable
        ]
        scripts = [(s, False) for s in own if any(call.symbol == symbol for call in s)]
        if symbol in drawable and name in drawable:
            random = Random(symbol)
            steps = (0,) if symbol == name else (5, 10, 16)
            scripts += [(_drawn(name, symbol, drawable, count, random), True) for count in steps]
        for number, (script, guessed) in enumerate(scripts, 1):
            calls = [{"with": call.text} for call in script if call.symbol in members]
            keys = {"guessed": guessed, "function": symbol, **common, "calls": calls}
            uses = frozenset(call.symbol for call in script)
            member.scripts.append(
                DraftCase(f"{symbol}: script {number}", 2, keys, number < 3, uses)
            )


def _is_drawable(name: str, member: FunctionPlan) -> bool:
    return all(
        declared["type"] != "any" and declared.get("class", name) in (name, "")
        for declared in member.inputs.values()
    )


def _drawn(
    name: str, subject: str, members: Mapping[str, FunctionPlan], steps: int, random: Random
) -> list[SampleCall]:
    """It ends by asking each object all that can be asked without an argument."""
    objects: list[ObjectName] = []
    used: list[Any] = []

    def value(declared: Declared) -> Any:
        if declared["type"] == "handle":
            return random.choice(objects) if objects else None
        # An earlier value makes a look-up find something.
        shape = shape_of(ValueType.model_validate(_as_text(declared)), {}, plain=True)
        fresh = plain_of(shape, draw(shape, random))
        alike = [each for kind, each in used if kind == declared["type"]]
        chosen = random.choice(alike) if alike and random.random() < 0.5 else fresh
        used.append((declared["type"], chosen))
        return chosen

    def call(symbol: str, on: ObjectName | None = None) -> SampleCall:
        member = members[symbol]
        given = {label: value(declared) for label, declared in member.inputs.items()}
        keywords = {label: given.pop(label) for label in member.keys.get("by_name", ())}
        arguments = (on,) if on else tuple(given.values())
        keep_as = chr(ord("a") + len(objects)) if member.outputs.get("result") else None
        objects.extend([ObjectName(keep_as)] if keep_as else [])
        return SampleCall(symbol, arguments, keywords, keep_as, "attribute" in member.keys)

    methods = [symbol for symbol in members if symbol != name]
    takes_two = any(
        sum(each["type"] == "handle" for each in member.inputs.values()) > 1
        for member in members.values()
    )
    script = [call(name) for _ in range(1 + takes_two)]
    for step in range(steps if methods else 0):
        is_own = subject != name and (random.random() < 0.3 or step == steps - 1)
        feeding = [symbol for symbol in methods if len(members[symbol].inputs) > 1]
        script.append(call(subject if is_own else random.choice(feeding * 2 + methods)))
    asked = [
        s for s in methods if len(members[s].inputs) == 1 and not members[s].outputs.get("result")
    ]
    return script + [call(symbol, each) for each in objects[-3:] for symbol in asked]


def _as_text(declared: Any) -> Any:
    if not isinstance(declared, dict):
        return declared
    return {k: str(v) if k in ("min", "max") else _as_text(v) for k, v in declared.items()}
