"""Answering rules about a submission's structure from its syntax trees."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from grader.assignment.rule_spec import Construct, SourceRule
from grader.basics.text import printable
from grader.languages.c.rules import control_rules, data_rules
from grader.languages.c.rules.evidence import RuleEvidence, Sighting
from grader.languages.c.rules.outline import Outline
from grader.languages.c.rules.parse import outline_of
from grader.languages.c.rules.preprocess import TooLarge
from grader.languages.protocol import RuleResult
from grader.records.outcome import Finding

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
_MAX_FINDINGS = 5
_MAX_LINE_CHARACTERS = 200


def check_rule(rule: SourceRule, sources: Mapping[str, str]) -> RuleResult:
    outline = _cached_outline(tuple(sorted(sources.items())))
    if outline is None:
        return RuleResult(None, "The source is too large or too deeply nested to be examined.")
    if rule.within and not outline.unparsed and not _defines(outline, rule.within):
        return RuleResult(False, f"The function `{rule.within}` is not defined.")
    evidence = _SEARCHES[rule.subject](rule, outline)
    where = f"`{rule.within}`, with its helpers," if rule.within else "The source"

    def result(met: bool | None, summary: str, sightings: list[Sighting]) -> RuleResult:
        if met is False and rule.hint:
            summary += f" {rule.hint}"
        cited = list(dict.fromkeys(sightings))[: 1 if met else _MAX_FINDINGS]
        return RuleResult(met, summary, tuple(_finding(item, sources) for item in cited))

    if evidence.certain and rule.requires:
        return result(True, f"{where} has {evidence.sought}.", evidence.certain)
    if evidence.certain:
        return result(False, f"{where} has {evidence.sought}, which is banned.", evidence.certain)
    doubts = evidence.doubtful or [Sighting(p, "could not be parsed") for p in outline.unparsed]
    if doubts:
        return result(None, f"A person must decide whether there is {evidence.sought}.", doubts)
    if rule.requires:
        return result(False, f"{where} lacks {evidence.sought}.", evidence.near_misses)
    return result(True, f"{where} does without {evidence.sought}.", [])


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


def _finding(sighting: Sighting, sources: Mapping[str, str]) -> Finding:
    place = sighting.place
    line = sources[place.file].split("\n")[place.line - 1].rstrip()
    return Finding(
        "evidence",
        printable(sighting.message[:_MAX_LINE_CHARACTERS]),
        place.file,
        place.line,
        printable(line[:_MAX_LINE_CHARACTERS]),
    )
