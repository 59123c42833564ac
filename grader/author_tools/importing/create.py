"""From a course's folder to a proven assignment on disk."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from grader.assignment.answer_files import find_pairs
from grader.assignment.loader import SPEC_FILE
from grader.assignment.spec import DEBIAN_PACKAGE
from grader.author_tools.answer_folders import create as answer_folders
from grader.author_tools.answer_folders.kattis import is_problem
from grader.author_tools.importing.course_folder import TakenOver, take_over
from grader.author_tools.importing.draft import SuiteDraft, folder_keys, folders_of
from grader.author_tools.new_folder import name_for, refuse_to_overwrite, write_all
from grader.basics.text import clip, count_of, format_points
from grader.engine.grader import Grader
from grader.errors import AssignmentError, UsageError
from grader.judging.suite_cases import summary_of
from grader.languages.importers import importer_for, importers
from grader.languages.registry import select_submission
from grader.languages.suites import Proposal
from grader.records.outcome import Verdict
from grader.records.submission import listed
from grader.sandbox.protocol import Sandbox

MAX_FAILURES_SHOWN = 8


def check_request(
    folder: Path, source: Path, solutions: Sequence[Path] = (), packages: Sequence[str] = ()
) -> None:
    """Refuses what is plainly wrong before a sandbox is started."""
    refuse_to_overwrite(folder)
    if not source.is_dir():
        raise UsageError(f"{source} is not a folder. Give --from the folder of one assignment.")
    for path in solutions:
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give --solution once for each file in it.")
    for name in packages:
        if not re.fullmatch(DEBIAN_PACKAGE, name):
            raise UsageError(
                f"--package {name!r} is not the name of a Debian package, such as libgmp-dev. "
                "Give the option once for each package."
            )


def import_course(
    folder: Path,
    source: Path,
    solutions: Sequence[Path],
    sandbox: Sandbox,
    packages: Sequence[str] = (),
) -> str:
    """Writes the assignment, and returns what to tell the instructor."""
    import_answers = partial(
        answer_folders.import_answer_files, folder, source, solutions, sandbox, packages=packages
    )
    importer = next(filter(None, (importer_for(path.name) for path in solutions)), None)
    # A contest's problem holds many programs, and none of them is a test or a build.
    if importer is None or is_problem(source):
        if answer_folders.holds_answer_files(source):
            return import_answers()
        raise _not_understood(source, solutions)
    taken = take_over(source, solutions, folder)
    sandbox = sandbox.with_packages(packages)
    proposals = (_with(each, packages) for each in importer.proposals(taken.course, sandbox))
    if _answer_files(source):
        # Beside answer files, a main without a framework is the program that reads the inputs.
        proposals = (each for each in proposals if each.keys["suite"]["framework"] != "plain")
    draft = _best_draft(name_for(folder), taken, proposals, sandbox)
    if draft is not None:
        starter = _starter_line(draft, sandbox)
        write_all(folder, draft.files)
        return _summary(folder, source, draft, starter)
    if not answer_folders.holds_answer_files(source):
        raise _not_understood(source, solutions)
    program = importer.program_proposal(taken.course, sandbox)
    return import_answers(*_own_build(source, taken, program) if program else ())


def _with(proposal: Proposal, packages: Sequence[str]) -> Proposal:
    build = proposal.keys["build"]
    named = list(dict.fromkeys([*build.get("packages", ()), *packages]))
    return (
        replace(proposal, keys={**proposal.keys, "build": {**build, "packages": named}})
        if named
        else proposal
    )


def _best_draft(
    name: str, taken: TakenOver, proposals: Iterator[Proposal], sandbox: Sandbox
) -> SuiteDraft | None:
    """The first in which the solution passes every test, or else that in which it passes most."""
    drafts, errors = [], []
    for proposal in proposals:
        try:
            drafts.append(SuiteDraft(name, taken, proposal).proven(sandbox))
        except AssignmentError as error:
            errors.append(error)
            continue
        if drafts[-1].tried and not drafts[-1].failed:
            break
    if not drafts and errors:
        raise UsageError(f"Nothing was written. {errors[0]}")
    best = max(drafts, key=lambda draft: len(draft.tried) - len(draft.failed), default=None)
    if best is not None and len(best.failed) == len(best.tried):
        reasons = "\n".join(_failures(best))
        raise UsageError(
            f"Your solution passes no test, so nothing was written.\n{reasons}".strip()
        )
    return best


def _own_build(
    source: Path, taken: TakenOver, proposal: Proposal
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The keys and files with which a course's own build makes the program for answer files."""
    # A program finds the course's files in its folder, so the answers must not be among them.
    given = taken.course.files if proposal.files is None else proposal.files
    answers = _answer_files(source)
    kept = {path: data for path, data in given.items() if path not in answers}
    keys = {**folder_keys(taken), **proposal.keys}
    return keys, folders_of(taken, replace(proposal, files=kept))


def _answer_files(source: Path) -> set[str]:
    try:
        return {path for pair in find_pairs(source) for path in pair.by_role.values()}
    except AssignmentError:
        return set()


def _starter_line(draft: SuiteDraft, sandbox: Sandbox) -> str:
    if not draft.taken.starter:
        return "There is no starter, as the folder has no other version of your solution's files."
    with draft.loaded() as assignment:
        assignment = Grader(assignment, sandbox).assignment
        assert assignment.spec.suite is not None
        # The sanitizers would change no verdict here.
        suite = assignment.spec.suite.model_copy(update={"sanitizers": False})
        spec = assignment.spec.model_copy(update={"suite": suite})
        grader = Grader(replace(assignment, spec=spec), sandbox)
        submission = select_submission(assignment, draft.taken.starter)
        outcome = grader.examine(submission, feedback=False)
    if outcome.problem or not outcome.built:
        return "The starter scores 0, as it does not build with the tests until it is filled in."
    passed = [case.name for case in outcome.cases if case.verdict is Verdict.PASSED]
    if len(passed) == len(outcome.cases):
        return "WARNING: the starter passes every test too, so they cannot tell work from none."
    return f"The starter passes {f'{len(passed)}: {listed(passed)}' if passed else 'none'}."


def _failures(draft: SuiteDraft) -> list[str]:
    lines = [f"  {e.test.id}: {clip(summary_of(e.result), 200)}" for e in draft.failed]
    more = len(lines) - MAX_FAILURES_SHOWN
    return [*lines[:MAX_FAILURES_SHOWN], *([f"  and {more:,} more"] if more > 0 else [])]


def _summary(folder: Path, source: Path, draft: SuiteDraft, starter: str) -> str:
    tests, suite = count_of(len(draft.tried), "test"), draft.proposal.keys["suite"]
    lines = [
        f"Wrote {folder / SPEC_FILE}: {tests} ({suite['framework']}), "
        f"{format_points(draft.points)} point{'s' * (draft.points != 1)}.",
        f"Students hand in {listed(draft.taken.course.solution)}.",
        "",
    ]
    if draft.failed:
        lines += [
            f"WARNING: your solution fails {len(draft.failed)} of them, and they keep their "
            "points. Mend it or them before you grade:",
            *_failures(draft),
        ]
    else:
        lines.append("Your solution passes them all.")
    lines += [starter, *draft.taken.remarks, *draft.proposal.remarks]
    if draft.skipped:
        lines.append(f"Left out, as they are skipped: {listed(draft.skipped)}.")
    if draft.policies:
        lines.append("Warnings cost nothing, as your solution has some under -Werror here.")
    passed = (each for each in draft.tried if each not in draft.failed)
    if found := {f"{f.place} {f.message}".strip() for e in passed for f in e.result.findings}:
        lines.append(
            f"Not held against students, as it is so with your solution: {listed(sorted(found))}."
        )
    if _answer_files(source):
        lines.append(
            "The folder has answer files too. `answer_files` in a part makes cases of them."
        )
    lines += ["", "Set points and visibility in the YAML, then:"]
    return "\n".join([*lines, f"  grader validate {shlex.quote(str(folder))}"])


def _not_understood(source: Path, solutions: Sequence[Path]) -> UsageError:
    looked_for = [*(each.LOOKED_FOR for each in importers()), answer_folders.LOOKED_FOR]
    remedy = "" if solutions else "\nFor tests, name your solution's files with --solution."
    return UsageError(
        f"Found nothing to grade with in {source}, so nothing was written. Looked for:"
        + "".join(f"\n  {each}" for each in looked_for)
        + remedy
    )
