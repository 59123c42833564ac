"""audit.json: the leads of one audit, each with the edit that accepting it makes."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from grader.basics.storage import write_atomically
from grader.errors import UsageError

FORMAT_VERSION = 1
RECORD = "audit.json"


@dataclass(frozen=True)
class AnswerGroup:
    """Students who go wrong on a lead's input in the same way."""

    students: tuple[str, ...]
    summary: str
    # Empty if it crashed before it gave one.
    answer: str


@dataclass(frozen=True)
class ScoreMove:
    student: str
    # None while a case waits for review.
    before: float | None
    after: float | None


@dataclass(frozen=True)
class NewCase:
    # As the YAML will hold them.
    keys: dict[str, Any]
    # The case that gives up as many points. The new one goes into the same list.
    points_from: str
    # Inputs too long for the YAML, or not text: base64 by path.
    files: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Retirement:
    """What is added under `retired`."""

    # A note for people, by id.
    inputs: dict[str, str] = field(default_factory=dict)
    # Each case goes once all these inputs are retired, by this lead and others.
    cases: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Lead:
    id: str
    kind: Literal["missed_bug", "suspect_case"]
    # Those with full marks who fail the input; or those who fail nothing but the inputs.
    students: tuple[str, ...]
    tag: str
    title: str
    input: str
    expected: str
    # The largest group first.
    answers: tuple[AnswerGroup, ...]
    # Reasons to doubt it, and what the moves leave out.
    cautions: tuple[str, ...] = ()
    # If this lead alone is accepted.
    moves: tuple[ScoreMove, ...] = ()
    # At most one of these. With neither, the cautions say what to do by hand.
    new_case: NewCase | None = None
    retirement: Retirement | None = None


@dataclass(frozen=True)
class Audit:
    format: int
    assignment: str
    seed: int
    students: int
    # Those with full marks whose code was searched.
    searched: int
    # Calls and runs of students' code.
    runs: int
    leads: tuple[Lead, ...]
    # What was not looked at, and why.
    notes: tuple[str, ...] = ()
    # Students whom a fault of the machine kept out, with the fault.
    faults: dict[str, str] = field(default_factory=dict)


def write_audit(root: Path, audit: Audit) -> None:
    write_atomically(root / RECORD, TypeAdapter(Audit).dump_json(audit, indent=1) + b"\n")


def read_audit(root: Path) -> Audit:
    path = root / RECORD
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT_VERSION:
            raise UsageError(f"{path} was written by a newer grader. Upgrade grader.")
        return TypeAdapter(Audit).validate_python(data)
    except FileNotFoundError:
        raise UsageError(f"There is no {path} yet. Run `grader audit` without --accept.") from None
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path} is damaged. Run `grader audit` again without --accept.") from None
