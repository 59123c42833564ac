"""Making either kind of bundle, and writing it as a zip."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from grader.assignment.model import Assignment
from grader.basics.storage import write_atomically
from grader.basics.text import count_of
from grader.bundle.archive import zipped
from grader.bundle.gradescope import gradescope_bundle, tier_warning, toolchain_warning
from grader.bundle.kit import student_kit
from grader.errors import UsageError
from grader.sandbox.choose import choose_sandbox


def write_gradescope_zip(assignment: Assignment, out: Path, packages: Sequence[str]) -> list[str]:
    """Returns what staff should be told."""
    _require_bundleable(assignment, out)
    spec = assignment.spec
    write_atomically(out, zipped(gradescope_bundle(assignment, packages=packages)))
    return [
        "Upload it as it is, under Configure Autograder, with the Ubuntu 22.04 base image.",
        f"Set the autograder's points to {spec.points:g}.",
        "It holds the solution and the hidden cases: never give it to students.",
        *filter(None, [tier_warning(spec), toolchain_warning(spec)]),
    ]


def write_kit_zip(
    assignment: Assignment, out: Path, packages: Sequence[str], allowed: Sequence[str], sandbox: str
) -> list[str]:
    """Returns what staff should be told."""
    _require_bundleable(assignment, out)
    with closing(choose_sandbox(sandbox, allow_unprotected=True)) as chosen:
        kit = student_kit(assignment, chosen, packages=packages, allowed=allowed)
    write_atomically(out, zipped(kit.files))
    advice = [
        f"It holds the starter and {count_of(kit.cases, 'visible case')}. No reference, model "
        "solution, example or hidden case was found in it"
        f"{', apart from what --allow names' if allowed else ''}."
    ]
    if kit.unsearched:
        advice.append(
            f"The cases need these, which cannot be searched: {', '.join(kit.unsearched)}."
        )
    return [*advice, "Students unpack it and run: python3 check.py"]


def _require_bundleable(assignment: Assignment, out: Path) -> None:
    if out.is_dir():
        raise UsageError(f"--out {out} is a folder. Name the zip, as in {out / 'bundle.zip'}.")
    # This also keeps a slip of the hand from overwriting a source file.
    if out.suffix.lower() != ".zip":
        raise UsageError(f"--out {out} must end in .zip.")
    if in_the_way := next((parent for parent in out.parents if parent.is_file()), None):
        raise UsageError(f"--out {out} cannot be written, as {in_the_way} is a file.")
    if assignment.spec.reference.answers is not None:
        raise UsageError(
            f"{assignment.folder} is a student kit's copy. Bundle the assignment itself."
        )
