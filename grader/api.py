"""Grading from Python."""

from contextlib import closing
from os import PathLike, fspath
from pathlib import Path

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.intake.single import read_submission
from grader.records.report import Report
from grader.sandbox.choose import choose_sandbox
from grader.scoring import score


def grade(
    assignment: str | PathLike[str],
    submission: str | PathLike[str],
    *,
    sandbox: str = "auto",
    seed: int | None = None,
) -> Report:
    """Grades a file, folder or zip against a built-in assignment or an assignment's folder.

    The student's faults are in the report; any other raises a GraderError. Where no sandbox
    works, "auto" raises UsageError: running code unprotected takes `sandbox="none"`.
    """
    loaded = load_assignment(fspath(assignment))
    handed_in = read_submission(loaded, Path(submission))
    with closing(choose_sandbox(sandbox, allow_unprotected=False, progress=False)) as chosen:
        grader = Grader(loaded, chosen, seed)
        return score(grader.assignment, grader.examine(handed_in))
