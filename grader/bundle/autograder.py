"""What a Gradescope bundle's `setup.sh` and `run_autograder` run once the harness is installed."""

import sys
import traceback
from pathlib import Path

from grader.assignment.loader import load_assignment
from grader.assignment.model import Assignment
from grader.basics.storage import write_atomically
from grader.bundle.manifest import ASSIGNMENT
from grader.bundle.model_solution import require_model_to_pass
from grader.engine.grader import Grader
from grader.errors import GraderError, SandboxError
from grader.intake.single import read_submission
from grader.records.outcome import Outcome, Problem
from grader.records.report import Report
from grader.render.gradescope import results_json
from grader.sandbox.choose import choose_sandbox
from grader.scoring import score

# What students type in their kit.
COMMAND = "python3 check.py"
ATTEMPTS = 2


def prepare(root: Path) -> None:
    """Fill the caches, and fail the image's build if this machine would not grade properly."""
    assignment = load_assignment(root / "source" / ASSIGNMENT)
    grader = _grader_with_whole_toolchain(assignment)
    grader.prepare()
    require_model_to_pass(assignment, grader)
    print(f"The autograder of {assignment.spec.name} is ready, with:")
    for _, version in grader.toolchain.versions:
        print(f"  {version}")
    if assignment.spec.reference.solution:
        print("The model solution gets full marks.")


def grade(root: Path) -> None:
    assignment = load_assignment(root / "source" / ASSIGNMENT)
    report = _report_on(assignment, root / "submission")
    write_atomically(root / "results" / "results.json", results_json(report), mode=0o600)
    print(f"Status: {report.status.value}. Protections: {'; '.join(report.protections) or '-'}")


def _report_on(assignment: Assignment, upload: Path) -> Report:
    for _ in range(ATTEMPTS):
        try:
            submission = read_submission(assignment, upload)
            grader = _grader_with_whole_toolchain(assignment)
            # One command at a time, to stay within the default container's memory.
            return score(grader.assignment, grader.examine(submission, overlap=False), COMMAND)
        except Exception as error:
            # Only staff see the log.
            traceback.print_exc()
            fault = str(error)
    failed = Outcome(assignment.spec.seed, problem=Problem("error", fault))
    return score(assignment, failed, COMMAND)


def _grader_with_whole_toolchain(assignment: Assignment) -> Grader:
    """Gradescope posts a score as the grade, so a provisional one will not do."""
    grader = Grader(assignment, choose_sandbox("process", allow_unprotected=False, progress=False))
    if shortfalls := grader.toolchain.shortfalls:
        raise SandboxError(
            f"This machine lacks part of the toolchain. {' '.join(shortfalls)}\n"
            "Choose the Ubuntu 22.04 base image, name the missing package under `build.packages`, "
            "or set `version` under `build` to that of a compiler which the image can install."
        )
    return grader


if __name__ == "__main__":
    try:
        {"prepare": prepare, "grade": grade}[sys.argv[1]](Path(sys.argv[2]))
    except GraderError as error:
        print(f"grader: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
