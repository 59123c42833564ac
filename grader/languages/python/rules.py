"""Answering rules about a Python submission's structure from its syntax trees."""

import ast
from collections.abc import Callable, Iterable, Mapping

from grader.assignment.rule_spec import SourceRule
from grader.errors import AssignmentError
from grader.languages.protocol import RuleResult
from grader.languages.python.syntax import Function, Scope, reached_from, scopes_of
from grader.languages.python.uses import Use, imports_of, indirect_uses, uses_of
from grader.languages.rule_evidence import Place, RuleEvidence, Sighting, any_of, verdict_on

Scopes = list[Scope]
_LOOPS = {ast.For: "uses `for`", ast.AsyncFor: "uses `for`", ast.While: "uses `while`"}
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def check_rule(rule: SourceRule, sources: Mapping[str, str]) -> RuleResult:
    if rule.subject not in _SEARCHES:
        raise AssignmentError(
            f"Python has no {rule.subject}. A rule can be about: {', '.join(_SEARCHES)}."
        )
    if (whole := scopes_of(sources)) is None:
        return RuleResult(None, "The source is too large, or too new a Python, to be examined.")
    scopes = reached_from(rule.within, whole) if rule.within else whole
    if not scopes:
        return RuleResult(False, f"The function `{rule.within}` is not defined.")
    return verdict_on(rule, _SEARCHES[rule.subject](rule, scopes, whole), sources)


def _nodes(sought: str, says: Mapping[type, str]) -> Callable[..., RuleEvidence]:
    def find(rule: SourceRule, scopes: Scopes, whole: Scopes) -> RuleEvidence:
        found = ((s, node) for s in scopes for node in s.nodes if type(node) in says)
        return RuleEvidence(sought, [_at(s, node, says[type(node)]) for s, node in found])

    return find


def _find_call(rule: SourceRule, scopes: Scopes, whole: Scopes) -> RuleEvidence:
    defined = {scope.name.rpartition(".")[2] for scope in whole} & set(rule.names)
    own = [
        _at(scope, node, f"calls `{name}`")
        for scope in scopes
        for node in scope.nodes
        if isinstance(node, ast.Call) and (name := _callee(node)) in defined and rule.requires
    ]
    certain = _sightings(uses_of(rule.names, scopes, whole), "uses `{}`")
    return RuleEvidence(f"a call of {any_of(rule.names)}", own + certain, _doubts(scopes, whole))


def _find_import(rule: SourceRule, scopes: Scopes, whole: Scopes) -> RuleEvidence:
    sought = f"an import of {any_of(rule.names)}" if rule.names else "an import"
    certain = _sightings(imports_of(rule.names or ("*",), scopes), "imports `{}`")
    return RuleEvidence(sought, certain, _doubts(scopes, whole))


def _find_function(rule: SourceRule, scopes: Scopes, whole: Scopes) -> RuleEvidence:
    named = (s for s in whole if {s.name, s.name.rpartition(".")[2]} & set(rule.names))
    found = [_at(scope, scope.nodes[0], f"defines `{scope.name}`") for scope in named]
    return RuleEvidence(f"a definition of {any_of(rule.names)}", found)


def _find_recursion(rule: SourceRule, scopes: Scopes, whole: Scopes) -> RuleEvidence:
    evidence = RuleEvidence("a recursive call")
    functions = [(s, node) for s in whole for node in s.nodes if isinstance(node, Function)]
    for is_sure, sightings in ((True, evidence.certain), (False, evidence.doubtful)):
        calls = {id(f): _calls_in(s, f, functions, is_sure) for s, f in functions}
        for scope, function in functions:
            for call, callee in calls[id(function)] if scope in scopes else ():
                reached = [callee]
                for each in reached:
                    reached += {other for _, other in calls[id(each)]} - set(reached)
                if function in reached:
                    how = " from itself" if callee is function else ", which leads back to here"
                    message = f"calls `{callee.name}`{how}" if is_sure else "may be recursive"
                    sightings.append(_at(scope, call, message))
    return evidence


def _calls_in(
    scope: Scope, function: Function, functions: list[tuple[Scope, Function]], is_sure: bool
) -> list[tuple[ast.Call, Function]]:
    """A method of an object other than `self` may be a library's of the same name."""
    inner = (n for n in ast.walk(function) if isinstance(n, Function) and n is not function)
    skipped = {id(node) for each in inner for node in ast.walk(each)}
    found = []
    for call in (n for n in ast.walk(function) if isinstance(n, ast.Call) and id(n) not in skipped):
        base = ast.unparse(call.func.value) if isinstance(call.func, ast.Attribute) else None
        for other, callee in functions:
            is_method = "." in other.name and other.nodes[0] is callee
            is_near = base in (None, "self", "cls", scope.name.partition(".")[0])
            fits = callee.name == _callee(call) and is_method == (base is not None)
            found += [(call, callee)] * (fits and base != "super()" and (is_near or not is_sure))
    return found


def _callee(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _doubts(scopes: Scopes, whole: Scopes) -> list[Sighting]:
    return _sightings(indirect_uses(scopes, whole), "uses `{}`, which can reach any name")


def _sightings(uses: Iterable[Use], form: str) -> list[Sighting]:
    return [Sighting(Place(use.scope.file, use.line), form.format(use.name)) for use in uses]


def _at(scope: Scope, node: ast.AST, message: str) -> Sighting:
    return Sighting(Place(scope.file, getattr(node, "lineno", 1)), message)


_SEARCHES: dict[str, Callable[[SourceRule, Scopes, Scopes], RuleEvidence]] = {
    "recursion": _find_recursion,
    "loop": _nodes("a loop", _LOOPS | dict.fromkeys(_COMPREHENSIONS, "loops in a comprehension")),
    "switch": _nodes("a `match`", {ast.Match: "uses `match`"}),
    "global_variable": _nodes("a global variable", {ast.Global: "uses `global`"}),
    "call": _find_call,
    "import": _find_import,
    "function": _find_function,
}
