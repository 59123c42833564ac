"""What a search of the outline comes back with."""

from dataclasses import dataclass, field

from grader.languages.c.rules.outline import Place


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
