"""What `grader new` tells its user."""

import shlex
from pathlib import Path

from grader.assignment.loader import SPEC_FILE
from grader.author_tools.scaffold.draft import Draft
from grader.author_tools.scaffold.files import driver_name
from grader.basics.text import count_of


def summary_of(draft: Draft, folder: Path) -> str:
    parts = list(draft.parts.values())
    cases = sum(len(part.cases) for part in parts)
    points = sum(part.points for part in parts)
    width = max(len(part.name) for part in parts)
    lines = [f"Wrote {folder / SPEC_FILE}: {count_of(cases, 'case')}, {points} points.", ""]
    lines += [
        f"  {part.name:<{width}}  {part.points:>3} points  {_compared(draft, part.name)}".rstrip()
        for part in parts
    ]
    if draft.dropped:
        lines += ["", "Generated inputs were dropped where your solution itself misbehaves:"]
        lines += [f"  {name}: {count:,} dropped" for name, count in draft.dropped.items()]
    if draft.remarks:
        lines += ["", *draft.remarks]
    if left := draft.unworked | draft.unscored:
        places = f"{SPEC_FILE} and {driver_name(draft)}" if draft.unworked else SPEC_FILE
        lines += ["", f"Left for you, and marked TODO in {places}:"]
        lines += [f"  {name}: {reason}." for name, reason in left.items()]
    lines += [
        "",
        "Read the ranges and cases against your handout, then:",
        f"  grader validate {shlex.quote(str(folder))} --mutate",
    ]
    return "\n".join(lines)


def _compared(draft: Draft, part: str) -> str:
    binding = draft.bindings.get(part)
    if binding is None:
        return ""
    return f"({', '.join(binding.inputs)}) -> {', '.join(binding.outputs) or 'nothing'}"
