"""The student kit: the starter, with a checker that holds only the visible cases."""

import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.answers.answer_book import AnswerBook
from grader.assignment.loader import load_assignment
from grader.assignment.model import Assignment
from grader.basics.storage import write_atomically
from grader.basics.text import format_points
from grader.bundle.contents import bundle_contents, inside, rendered, verbatim
from grader.bundle.kit_assignment import kit_assignment_files
from grader.bundle.leaks import Disclosure, find_leaks, opaque_kind
from grader.bundle.manifest import HARNESS
from grader.bundle.model_solution import require_model_to_pass
from grader.bundle.phrases import phrases
from grader.bundle.portable import portable_name
from grader.engine.grader import Grader
from grader.errors import AssignmentError, UsageError
from grader.judging.suite_listing import visible_course_files
from grader.languages.registry import language_for, select_submission
from grader.sandbox.protocol import Sandbox
from grader.scoring import score

FOLDER = ".grader"
COMMAND = "python3 check.py"
# A starter that earns more than this share of the points is taken for a solution.
LARGEST_SHARE_OF_A_STARTER = 0.5
_LIBRARY_SUFFIXES = (".o", ".a", ".so")
# So that git neither ignores a file of the checker nor converts its line ends.
_GIT_SETTINGS = {
    ".gitignore": b"!*\n__pycache__/\n.DS_Store\n",
    ".gitattributes": b"* -text linguist-vendored\n",
}


@dataclass(frozen=True)
class Kit:
    files: Mapping[str, bytes]
    cases: int
    # Supplied objects and binary inputs, which ship although no search can vouch for them.
    unsearched: Sequence[str]


def student_kit(
    assignment: Assignment,
    sandbox: Sandbox,
    *,
    packages: Sequence[str] = (),
    allowed: Sequence[str] = (),
) -> Kit:
    """The kit, verified. `allowed` names files that ship whatever they resemble."""
    grader = Grader(assignment, sandbox)
    assignment = grader.assignment
    course = _course_files(grader)
    visible = kit_assignment_files(grader)
    if assignment.spec.course_files:
        folder = portable_name(assignment.spec.course_files)
        visible = {
            name: data for name, data in visible.items() if not name.startswith(f"{folder}/")
        }
        visible |= inside(folder, course)
    kit = _assemble(assignment, visible, course, packages)
    unsearched = _supplied_binaries(assignment, course)
    _refuse_leaks(kit, grader, allowed, set(unsearched.values()))
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in visible.items():
            write_atomically(Path(scratch, name), content)
        shipped = load_assignment(Path(scratch))
    _require_visible_cases_only(shipped, assignment)
    require_model_to_pass(assignment, Grader(shipped, sandbox))
    return Kit(kit, len(shipped.spec.cases), sorted(unsearched))


def _course_files(grader: Grader) -> dict[str, bytes]:
    """The course's own build and tests, with the hidden tests cut out."""
    assignment = grader.assignment
    if assignment.spec.suite is None:
        return assignment.files_under(assignment.spec.course_files)
    return visible_course_files(assignment, grader.builder)


def _supplied_binaries(assignment: Assignment, course: Mapping[str, bytes]) -> dict[str, bytes]:
    """An object named as a submitted file is left out of these: it may be a built solution."""
    spec = assignment.spec
    own = {PurePosixPath(name).stem for name in (*spec.submission.files, *spec.reference.solution)}
    own |= {f"lib{stem}" for stem in own}
    libraries = {
        name: content
        for name, content in course.items()
        if PurePosixPath(name).suffix in _LIBRARY_SUFFIXES
        and PurePosixPath(name).name.partition(".")[0] not in own
    }
    inputs = {
        path: assignment.files[path] for c in spec.cases if c.visible for _, path in c.paths()
    }
    for path in spec.kit_data:
        inputs |= {
            n: data for n, data in assignment.files.items() if PurePosixPath(n).is_relative_to(path)
        }
    supplied = libraries | inputs
    return {name: content for name, content in supplied.items() if opaque_kind(content)}


def _assemble(
    assignment: Assignment,
    visible: Mapping[str, bytes],
    course: Mapping[str, bytes],
    packages: Sequence[str],
) -> dict[str, bytes]:
    spec = assignment.spec
    starter = assignment.by_base_name(spec.build.headers) | assignment.files_under(spec.starter)
    starter = {**course, **starter}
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
        programs=language_for(spec).system_needs(spec).programs,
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
    kit: Mapping[str, bytes], grader: Grader, allowed: Sequence[str], supplied: Collection[bytes]
) -> None:
    assignment = grader.assignment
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
    plain = starter.sources.items() if report.built and not solves else ()
    given = frozenset().union(*(phrases(name, text) for name, text in plain))
    leaks = find_leaks(kit, f"{FOLDER}/{HARNESS}", assignment, given)
    if solves:
        problem = f"already earns {format_points(earned)} of {format_points(report.max_score)}"
        named = {leak.file for leak in leaks}
        leaks += [
            Disclosure(file, problem) for file in starter.origins.values() if file not in named
        ]
    allowed_contents = {*supplied, *(kit[name] for name in allowed)}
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
