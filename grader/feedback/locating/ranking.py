"""Weighing the clues, and saying how sure the result is."""

from collections.abc import Mapping

from grader.basics.text import printable
from grader.feedback.locating.clues import Clues, Evidence
from grader.records.outcome import SuspectLine

# Fitted to first-year programs and their authors' own fixes, and rounded.
WEIGHTS: Mapping[str, float] = {
    "finding": 6,
    "mend": 2,
    "rivals": 2,
    "warning": 3,
    "endless": 3,
    "fault": 1.5,
    "declaration": 1,
    "last": 2,
    "wording": 4,
    "writer": 1,
    "gain": 1,
    "nearer": 1,
    "nearest": 0.5,
    "feeds": 0.5,
    "reached": 0.5,
    "coverage": 1,
    "only_failing": 0.5,
    "intricate": 1,
    "bounds": 0.5,
    "unusual": 1,
    "differs": 1,
}
# The clues that are worth telling, the most telling first.
_TOLD = (
    *("finding", "warning", "fault", "endless", "declaration", "mend", "last", "wording"),
    *("gain", "writer", "nearer", "feeds", "only_failing"),
)
_OTHERWISE = "runs when the result is wrong"


def score_of(evidence: Evidence) -> float:
    return sum(WEIGHTS[kind] * strength for kind, strength in evidence.strengths.items())


def _is_proof(evidence: Evidence) -> bool:
    """Moving or deleting a statement often makes up for a mistake that lies elsewhere."""
    if evidence.mend is None or evidence.strengths["rivals"] < 1:
        return False
    return evidence.mend.kind not in ("structure", "deletion") or "warning" in evidence.strengths


def ranked(clues: Clues, tag: str) -> list[SuspectLine]:
    """All the lines that have a clue, the likeliest first."""
    lines = sorted(clues.by_line, key=lambda line: (-score_of(clues.by_line[line]), line))
    suspects = []
    for line in lines:
        evidence = clues.by_line[line]
        proved = line == lines[0] and _is_proof(evidence)
        reason = next((evidence.reasons[k] for k in _TOLD if k in evidence.reasons), _OTHERWISE)
        edit = printable(evidence.mend.after) if evidence.mend else ""
        suspects.append(SuspectLine(*line, reason, proved, tag, edit, round(score_of(evidence), 2)))
    return suspects
