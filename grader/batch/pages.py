"""The second half of a run: scoring each student's outcome, and writing their pages."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.assignment.model import Assignment
from grader.basics.code_digest import whole_code_digest
from grader.basics.storage import digest, write_atomically
from grader.batch.folder import BatchFolder, StudentFiles
from grader.batch.store import Examined, OutcomeStore, unpack
from grader.batch.summary import Summary, summarise
from grader.gradebook.book import entry_of
from grader.intake.student import Student
from grader.records.outcome import Outcome, Problem
from grader.records.report import Report
from grader.render.gradescope import results_json
from grader.render.html import report_html
from grader.scoring import for_the_record, score, student_view


@dataclass(frozen=True)
class StudentSubmission:
    """What intake knows of one student's work. The sources are in the stored outcome."""

    student: Student
    digest: str
    notes: tuple[str, ...]
    # Why there is no stored outcome.
    problem: Problem | None


class PageWriter:
    """Called with a StudentSubmission, it brings that student's pages up to date."""

    def __init__(
        self,
        assignment: Assignment,
        folder: BatchFolder,
        store: OutcomeStore,
        blank: Outcome,
        *,
        published: bool,
    ) -> None:
        """`blank` holds the seed and the toolchain, for work that was never run."""
        self._assignment = assignment
        self._folder = folder
        self._store = store
        self._blank = blank
        self._published = published
        self._command = os.environ.get("GRADER_COMMAND")
        self._settings = digest(
            assignment.spec.model_dump_json(),
            repr((assignment.argument, self._command, published, blank)),
            whole_code_digest(),
        )

    def __call__(self, work: StudentSubmission) -> Summary:
        packed = b"" if work.problem else self._store.read(work.digest)
        examined = self._examined(work, packed)
        report = self._scored(examined.outcome)
        files = self._folder.files_of(work.student.id)
        stamp = digest(self._settings, repr(work), packed)
        if not _is_current(files, stamp):
            # Removed first, so that pages of a run that was killed here never pass for current.
            files.stamp.unlink(missing_ok=True)
            self._write_pages(files, work.student, report, examined)
            write_atomically(files.stamp, stamp)
        return summarise(report, entry_of(work.student, report, work.digest))

    def report_of(self, submission_digest: str) -> Report:
        return self._scored(unpack(self._store.read(submission_digest)).outcome)

    def _examined(self, work: StudentSubmission, packed: bytes) -> Examined:
        if work.problem is not None:
            return Examined(replace(self._blank, problem=work.problem, notes=work.notes), {})
        shared = unpack(packed)
        notes = work.notes + shared.outcome.notes
        return replace(shared, outcome=replace(shared.outcome, notes=notes))

    def _scored(self, outcome: Outcome) -> Report:
        return for_the_record(score(self._assignment, outcome, self._command))

    def _write_pages(
        self, files: StudentFiles, student: Student, report: Report, examined: Examined
    ) -> None:
        view = student_view(report, published=self._published)
        highlighted = examined.current_highlighting
        own_page = report_html(view, student=student.name, highlighted=highlighted)
        staff_page = report_html(
            report,
            staff=True,
            student=student.name,
            back_link="../index.html",
            extra_notes=student.notes,
            highlighted=highlighted,
        )
        write_atomically(files.report, own_page)
        write_atomically(files.results, results_json(report))
        write_atomically(files.staff_page, staff_page)


def _is_current(files: StudentFiles, stamp: str) -> bool:
    with suppress(OSError):
        # A power cut can leave a file empty.
        whole = all(page.stat().st_size for page in files.pages)
        return whole and files.stamp.read_bytes() == stamp.encode()
    return False
