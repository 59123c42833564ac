"""Searches for what a program does: calls, recursion, loops and the like."""

from collections.abc import Iterator

from grader.assignment.rule_spec import SourceRule
from grader.languages.c.rules.outline import Function, Mention, Outline
from grader.languages.rule_evidence import RuleEvidence, Sighting, any_of


def find_statement(rule: SourceRule, outline: Outline) -> RuleEvidence:
    found = [
        Sighting(use.place, f"uses `{use.name}`")
        for use in _uses_in_reach(rule, outline)
        if use.kind == rule.subject
    ]
    return RuleEvidence("a loop" if rule.subject == "loop" else f"a `{rule.subject}`", found)


def find_call(rule: SourceRule, outline: Outline) -> RuleEvidence:
    evidence = RuleEvidence(f"a call of {any_of(rule.names)}")
    variables = _variable_names(outline)
    for use in _uses_in_reach(rule, outline):
        if use.name not in rule.names:
            continue
        if use.kind == "call":
            evidence.certain.append(Sighting(use.place, f"calls `{use.name}`"))
        elif use.kind == "mention" and use.name not in variables:
            message = f"names `{use.name}`, and may call it through a pointer"
            evidence.doubtful.append(Sighting(use.place, message))
    return evidence


def find_function(rule: SourceRule, outline: Outline) -> RuleEvidence:
    found = [
        Sighting(function.place, f"defines `{function.name}`")
        for function in outline.functions
        if function.name in rule.names
    ]
    return RuleEvidence(f"a definition of {any_of(rule.names)}", found)


def find_global_variable(rule: SourceRule, outline: Outline) -> RuleEvidence:
    found = [
        Sighting(variable.place, f"declares the global variable `{variable.name}`")
        for variable in outline.variables
        if variable.role == "global" and not variable.constant
    ]
    return RuleEvidence("a global variable", found)


def find_recursion(rule: SourceRule, outline: Outline) -> RuleEvidence:
    evidence = RuleEvidence("a recursive call")
    graph = _CallGraph(outline)
    for function in _functions_in_reach(rule, outline):
        for use, callee, certain in graph.calls_of(function):
            message = f"calls `{callee.name}`"
            message += " from itself" if callee is function else ", which leads back to here"
            if certain and id(function) in graph.reach(callee, only_certain=True):
                evidence.certain.append(Sighting(use.place, message))
            elif id(function) in graph.reach(callee):
                evidence.doubtful.append(Sighting(use.place, f"may be recursive: `{use.name}`"))
    return evidence


class _CallGraph:
    def __init__(self, outline: Outline) -> None:
        self._variables = _variable_names(outline)
        self._by_name: dict[str, list[Function]] = {}
        for function in outline.functions:
            self._by_name.setdefault(function.name, []).append(function)
        self._reach: dict[tuple[int, bool], set[int]] = {}

    def calls_of(self, function: Function) -> Iterator[tuple[Mention, Function, bool]]:
        """Each use that may run a function of the program, and whether it surely runs that one."""
        for use in function.uses:
            callees = self._by_name.get(use.name, [])
            if use.kind == "call":
                callees = [c for c in callees if c.is_method or not use.on_object]
                fitting = [c for c in callees if len(c.parameters) == use.arguments] or callees
                for callee in fitting:
                    yield use, callee, len(fitting) == 1 and not use.on_object
            elif use.kind == "mention" and use.name not in self._variables:
                yield from ((use, callee, False) for callee in callees)

    def reach(self, start: Function, *, only_certain: bool = False) -> set[int]:
        """The ids of a function and of all that it leads to."""
        key = id(start), only_certain
        if key not in self._reach:
            reached = self._reach[key] = {id(start)}
            pending = [start]
            while pending:
                for _, callee, certain in self.calls_of(pending.pop()):
                    if id(callee) not in reached and (certain or not only_certain):
                        reached.add(id(callee))
                        pending.append(callee)
        return self._reach[key]


def _functions_in_reach(rule: SourceRule, outline: Outline) -> list[Function]:
    if rule.within is None:
        return outline.functions
    graph = _CallGraph(outline)
    starts = [function for function in outline.functions if function.name == rule.within]
    reached = {key for start in starts for key in graph.reach(start)}
    return [function for function in outline.functions if id(function) in reached]


def _uses_in_reach(rule: SourceRule, outline: Outline) -> list[Mention]:
    if rule.within is None:
        return list(outline.all_uses())
    return [use for function in _functions_in_reach(rule, outline) for use in function.uses]


def _variable_names(outline: Outline) -> set[str]:
    parameters = [item for function in outline.functions for item in function.parameters]
    return {variable.name for variable in outline.variables + parameters}
