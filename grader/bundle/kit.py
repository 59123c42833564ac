"""The student kit: the starter, with a checker that holds only the visible cases."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.answers.answer_book import AnswerBook
from grader.assignment.loader import load_assignment
from grader.assignment.model import Assignment
from grader.basics.storage import write_atomically
from grader.basics.text import format_points
from grader.bundle.contents import bundle_contents, compilers, inside, rendered, verbatim
from grader.bundle.kit_assignment import kit_assignment_files
from grader.bundle.leaks import Disclosure, find_leaks
from grader.bundle.manifest import HARNESS
from grader.bundle.model_solution import require_model_to_pass
from grader.bundle.phrases import phrases
from grader.engine.grader import Grader
from grader.errors import AssignmentError, UsageError
from grader.languages.registry import select_submission
from grader.sandbox.protocol import Sandbox
from grader.scoring import score

FOLDER = ".grader"
COMMAND = "python3 check.py"
# A starter that earns more than this share of the points is taken for a solution.
LARGEST_SHARE_OF_A_STARTER = 0.5
# So that git neither ignores a file of the checker nor converts its line ends.
_GIT_SETTINGS = {
    ".gitignore": b"!*\n__pycache__/\n.DS_Store\n",
    ".gitattributes": b"* -text linguist-vendored\n",
}


def student_kit(
    assignment: Assignment,
    sandbox: Sandbox,
    *,
    packages: Sequence[str] = (),
    allowed: Sequence[str] = (),
) -> dict[str, bytes]:
    """The kit's files, verified. `allowed` names files that ship whatever they resemble."""
    grader = Grader(assignment, sandbox)
    visible = kit_assignment_files(grader)
    kit = _assemble(assignment, visible, packages)
    _refuse_leaks(kit, assignment, grader, allowed)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in visible.items():
            write_atomically(Path(folder, name), content)
        shipped = load_assignment(Path(folder))
    _require_visible_cases_only(shipped, assignment)
    require_model_to_pass(assignment, shipped, Grader(shipped, sandbox))
    return kit


def _assemble(
    assignment: Assignment, visible: Mapping[str, bytes], packages: Sequence[str]
) -> dict[str, bytes]:
    spec = assignment.spec
    starter = assignment.by_base_name(spec.build.headers) | assignment.files_under(spec.starter)
    checker = bundle_contents(spec, visible, "students", packages) | _GIT_SETTINGS
    checker["classroom50/autograder.py"] = verbatim("workflows/classroom50.py")
    essential = inside(FOLDER, checker) | {"check.py": verbatim("kit/check.py")}
    # Students' file systems may ignore case.
    taken = {name.casefold() for name in starter}
    if "check.py" in taken:
        raise AssignmentError(
            "The starter has a check.py, a name that the kit's checker needs. "
            f"Rename it or remove it from {assignment.folder / (spec.starter or '')}."
        )
    guide = rendered(
        "kit/README.md.j2",
        spec=spec,
        command=COMMAND,
        compilers=compilers(spec),
        visible=sum(case.visible for case in spec.cases),
        hidden=sum(not case.visible for case in spec.cases),
        has_makefile="makefile" in taken,
    )
    workflows = {
        ".github/workflows/check.yml": verbatim("workflows/github.yml"),
        ".gitlab-ci.yml": verbatim("workflows/gitlab.yml"),
    }
    guide_name = "CHECKING.md" if "readme.md" in taken else "README.md"
    return workflows | {guide_name: guide} | starter | essential


def _refuse_leaks(
    kit: Mapping[str, bytes], assignment: Assignment, grader: Grader, allowed: Sequence[str]
) -> None:
    for name in allowed:
        if name not in kit:
            raise UsageError(
                f"--allow {name}: the kit has no such file. Give the name that the refusal gave."
            )
    starter = select_submission(assignment, assignment.files_under(assignment.spec.starter))
    report = score(assignment, grader.examine(starter, feedback=False))
    earned = report.score_before_penalty
    solves = earned > LARGEST_SHARE_OF_A_STARTER * report.max_score
    # Only a starter that was seen to solve little vouches for the code in it.
    plain = starter.sources.values() if report.built and not solves else ()
    given = frozenset().union(*map(phrases, plain))
    leaks = find_leaks(kit, f"{FOLDER}/{HARNESS}", assignment, given)
    if solves:
        problem = f"already earns {format_points(earned)} of {format_points(report.max_score)}"
        named = {leak.file for leak in leaks}
        leaks += [
            Disclosure(file, problem) for file in starter.origins.values() if file not in named
        ]
    allowed_contents = {kit[name] for name in allowed}
    if leaks := [leak for leak in leaks if kit.get(leak.file) not in allowed_contents]:
        listed = "".join(f"  {leak.file} {leak.problem}\n" for leak in leaks)
        raise AssignmentError(
            f"No kit was written, as it could give answers away:\n{listed}"
            f"Take that out of the starter, headers or driver in {assignment.folder}. "
            "If students are meant to have such a file, name it with --allow."
        )


def _require_visible_cases_only(shipped: Assignment, assignment: Assignment) -> None:
    """Judged on the kit's assignment as a student's machine will load it."""
    spec = shipped.spec
    withheld = (spec.reference.python, spec.reference.solution, spec.generators, spec.feedback)
    visible = {case.name for case in assignment.spec.cases if case.visible}
    book = AnswerBook.of(shipped)
    names = {*(case.name for case in spec.cases), *book.calls, *book.runs}
    if any(withheld) or spec.examples or names != visible:
        raise RuntimeError("the kit's assignment is not just the visible cases; nothing is written")
