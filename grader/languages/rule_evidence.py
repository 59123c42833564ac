"""What a search of the source for a rule's construct finds, and the verdict that follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grader.assignment.rule_spec import SourceRule
from grader.basics.text import printable
from grader.languages.protocol import RuleResult
from grader.records.outcome import Finding

_MAX_FINDINGS = 5
_MAX_LINE_CHARACTERS = 200


@dataclass(frozen=True)
class Place:
    file: str
    line: int


@dataclass(frozen=True)
class Sighting:
    place: Place
    # Reads on from the place: "declares the struct `Point`".
    message: str


@dataclass(frozen=True)
class RuleEvidence:
    # What was looked for, to follow "has": "a `goto`".
    sought: str
    certain: list[Sighting] = field(default_factory=list)
    # A person must say whether these count.
    doubtful: list[Sighting] = field(default_factory=list)
    # These do not count, and a student may think that they do.
    near_misses: list[Sighting] = field(default_factory=list)


def verdict_on(
    rule: SourceRule,
    evidence: RuleEvidence,
    sources: Mapping[str, str],
    unparsed: Sequence[Place] = (),
) -> RuleResult:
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
    doubts = evidence.doubtful or [Sighting(place, "could not be parsed") for place in unparsed]
    if doubts:
        return result(None, f"A person must decide whether there is {evidence.sought}.", doubts)
    if rule.requires:
        return result(False, f"{where} lacks {evidence.sought}.", evidence.near_misses)
    return result(True, f"{where} does without {evidence.sought}.", [])


def any_of(names: Sequence[str]) -> str:
    return " or ".join(f"`{name}`" for name in names)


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
