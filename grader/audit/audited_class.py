"""A finished batch with its assignment, and the distinct submissions that ran in it."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.loader import load_assignment
from grader.assignment.model import Assignment
from grader.batch.class_list import read_class
from grader.batch.command import last_command
from grader.batch.folder import open_folder
from grader.batch.graded import GradedBatch
from grader.course.manifest import read_manifest
from grader.course.spec import load_course
from grader.engine.grader import Grader
from grader.errors import UsageError
from grader.languages.registry import select_submission
from grader.records.outcome import CaseOutcome, Outcome
from grader.records.submission import Submission


@dataclass(frozen=True)
class Origin:
    """What a batch was made from."""

    assignment: Assignment
    source: Path
    sandbox: str
    jobs: int | None


@dataclass(frozen=True)
class GradedWork:
    """One distinct submission, and all who handed it in."""

    submission: Submission
    students: tuple[str, ...]
    # With verdicts and signatures, and nothing bulky.
    outcome: Outcome
    has_full_marks: bool
    # The cases with points that it fails.
    failed: tuple[str, ...]

    @property
    def key(self) -> str:
        return self.students[0]


def origin_of(root: Path) -> Origin:
    folder, term, name = open_folder(root), root.resolve().parent, root.resolve().name
    manifest = read_manifest(term)
    if manifest is None or name not in manifest.assignments:
        command = last_command(folder)
        assignment = load_assignment(command.assignment)
        return Origin(assignment, Path(command.source), command.sandbox, command.jobs)
    options = manifest.assignments[name]
    for work in load_course((term / manifest.course_file).resolve()).works:
        if work.spec.name == name:
            return Origin(work.assignment, work.source, options.sandbox, options.jobs)
    raise UsageError(f'The course file no longer has an assignment "{name}" with a source.')


def require_current(batch: GradedBatch, grader: Grader) -> None:
    """Leads are measured against the batch's verdicts, so those must be this grader's."""
    weights = {case.name: case.points for case in grader.assignment.spec.cases}
    graded = {case.outcome.name: case.max_score for case in batch.outline.cases}
    fingerprint = None
    with suppress(OSError, ValueError, KeyError, TypeError):
        fingerprint = json.loads(batch.folder.standings.read_bytes())["standings"]["fingerprint"]
    if weights != graded or fingerprint != grader.fingerprint:
        raise UsageError(
            f"The assignment, its tools or grader changed since {batch.folder.root} was graded. "
            "Run `grader regrade` on it first."
        )


def graded_works(batch: GradedBatch, origin: Origin) -> list[GradedWork]:
    """Those that were built and run, in the order of the class."""
    sharing = defaultdict(list)
    for summary, grade in zip(batch.summaries, batch.result.grades, strict=True):
        if summary.ran and not grade.set_aside:
            sharing[summary.entry.submission_digest].append(summary.entry.student.id)
    works, downloaded = [], None
    for digest, students in sharing.items():
        report = batch.report(students[0])
        files = {source.name: source.text.encode() for source in report.sources}
        submission = select_submission(origin.assignment, files)
        if submission.digest != digest:
            # A report spells out control characters, and forgets which files were compiled.
            downloaded = downloaded or _downloaded(batch, origin)
            if digest not in downloaded:
                raise UsageError(
                    f"The work of {students[0]} in {origin.source} is not what was graded. "
                    "Run `grader regrade` first."
                )
            submission = downloaded[digest]
        outcomes = (case.outcome for case in report.cases)
        cases = (
            CaseOutcome(c.name, c.verdict, signature=c.signature, share=c.share) for c in outcomes
        )
        regular = (case for part in report.parts if not part.extra_credit for case in part.cases)
        works.append(
            GradedWork(
                submission,
                tuple(students),
                Outcome(report.seed, tuple(cases), warned=report.penalty is not None),
                all(case.score >= case.max_score for case in regular),
                tuple(
                    c.outcome.name for c in report.cases if c.max_score and c.outcome.verdict.failed
                ),
            )
        )
    return works


def _downloaded(batch: GradedBatch, origin: Origin) -> dict[str, Submission]:
    return read_class(origin.assignment, origin.source, batch.folder.root, None).submissions
