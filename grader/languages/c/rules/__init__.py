"""Answering rules about a submission's structure from its syntax trees."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from grader.assignment.rule_spec import Construct, SourceRule
from grader.errors import AssignmentError
from grader.languages.c.rules import control_rules, data_rules
from grader.languages.c.rules.outline import Outline
from grader.languages.c.rules.parse import outline_of
from grader.languages.c.rules.preprocess import TooLarge
from grader.languages.protocol import RuleResult
from grader.languages.rule_evidence import RuleEvidence, verdict_on

_SEARCHES: dict[Construct, Callable[[SourceRule, Outline], RuleEvidence]] = {
    "struct": data_rules.find_struct,
    "array": data_rules.find_array,
    "struct_argument": data_rules.find_struct_argument,
    "recursion": control_rules.find_recursion,
    "loop": control_rules.find_statement,
    "goto": control_rules.find_statement,
    "switch": control_rules.find_statement,
    "global_variable": control_rules.find_global_variable,
    "call": control_rules.find_call,
    "function": control_rules.find_function,
}
_MAX_SOURCE_CHARACTERS = 500_000


def check_rule(rule: SourceRule, sources: Mapping[str, str]) -> RuleResult:
    if rule.subject not in _SEARCHES:
        raise AssignmentError(f"A rule about `{rule.subject}` is for Python only. Remove it.")
    outline = _cached_outline(tuple(sorted(sources.items())))
    if outline is None:
        return RuleResult(None, "The source is too large or too deeply nested to be examined.")
    if rule.within and not outline.unparsed and not _defines(outline, rule.within):
        return RuleResult(False, f"The function `{rule.within}` is not defined.")
    return verdict_on(rule, _SEARCHES[rule.subject](rule, outline), sources, outline.unparsed)


@lru_cache(maxsize=8)
def _cached_outline(sources: tuple[tuple[str, str], ...]) -> Outline | None:
    """The rules of one submission share one parse."""
    if sum(len(text) for _, text in sources) > _MAX_SOURCE_CHARACTERS:
        return None
    try:
        return outline_of(dict(sources))
    except (TooLarge, RecursionError):
        return None


def _defines(outline: Outline, name: str) -> bool:
    return any(function.name == name for function in outline.functions)
