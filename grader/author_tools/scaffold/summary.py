"""What `grader new` tells its user."""

import shlex
from pathlib import Path

from grader.assignment.loader import SPEC_FILE
from grader.author_tools.proof.table import table_lines
from grader.author_tools.scaffold.draft import DraftAssignment
from grader.basics.text import count_of


def summary_of(draft: DraftAssignment, folder: Path) -> str:
    plan, cases = draft.plan, list(draft.cases)
    points = sum(part.points for part in draft.parts.values())
    lines = [*table_lines(draft.proof), ""]
    lines += [f"Wrote {folder / SPEC_FILE}: {count_of(len(cases), 'case')}, {points} points."]
    lines += plan.remarks
    if left := plan.unworked | draft.unscored:
        places = f"{SPEC_FILE} and {plan.driver}" if plan.unworked and plan.driver else SPEC_FILE
        lines += ["", f"Left for you, and marked TODO in {places}:"]
        lines += [f"  {name}: {reason}." for name, reason in left.items()]
    if any(case.keys.get("guessed") for case in cases):
        lines += [
            "",
            "The ranges are a guess. Read them against your handout, and then set",
            "`guesses_confirmed: true`. Until then, a batch holds the totals that they affect.",
        ]
    lines += ["", "To see which mistakes would go unnoticed:"]
    return "\n".join([*lines, f"  grader validate {shlex.quote(str(folder))} --mutate"])
