"""A finished batch, opened again with no sandbox and no assignment folder."""

import os
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

from grader.assignment.spec import AssignmentSpec
from grader.basics.storage import write_atomically
from grader.batch.attention import Item
from grader.batch.dashboard import dashboard_html
from grader.batch.folder import MANIFEST, locked, open_folder
from grader.batch.groups import BehaviourGroup
from grader.batch.history import last_regrade
from grader.batch.migration import record_from_pages
from grader.batch.pages import PageWriter
from grader.batch.record import ClassRecord, ReportStore, read_class_record
from grader.batch.result import ClassResult
from grader.batch.summary import Summary
from grader.errors import UsageError
from grader.gradebook.book import Gradebook, read_gradebook, write_grades
from grader.intake.student import Student
from grader.records.final_report import FinalReport
from grader.records.outcome import TextFile
from grader.records.report import Report


class GradedBatch:
    """A batch folder's students, reports and grades. Threads may share one.

    Marks are read when first needed, and again by each `refresh`.
    """

    def __init__(self, root: Path) -> None:
        """Raises UsageError, with the remedy, unless `root` is a finished batch."""
        self.folder = open_folder(root)
        self._reports = ReportStore(self.folder)
        self._lock = threading.RLock()
        self._result: ClassResult | None = None
        self._load()

    @staticmethod
    def is_batch(path: Path) -> bool:
        return (path / MANIFEST).is_file()

    @property
    def outline(self) -> Report:
        """The assignment's name, title, parts, cases and points, as a report with nothing run."""
        return self.record.outline

    @property
    def title(self) -> str:
        return self.outline.title

    @property
    def spec(self) -> AssignmentSpec | None:
        """None for a folder that was written before batches kept it."""
        stored = self.record.spec
        return None if stored is None else AssignmentSpec.model_validate(stored)

    @property
    def starter(self) -> Mapping[str, str]:
        return self.record.starter

    @property
    def students(self) -> tuple[Student, ...]:
        return tuple(summary.entry.student for summary in self.record.summaries)

    @property
    def summaries(self) -> tuple[Summary, ...]:
        return self.record.summaries

    @property
    def unmatched_ids(self) -> frozenset[str]:
        return frozenset(self.record.unmatched_ids)

    @property
    def groups(self) -> tuple[BehaviourGroup, ...]:
        """The largest groups of shared mistakes. Members are positions in `students`."""
        return self.record.groups

    @property
    def result(self) -> ClassResult:
        """The class with its grades."""
        with self._lock:
            if self._result is None:
                self._result = self._with_marks(read_gradebook(self.folder.root))
            return self._result

    @property
    def queue(self) -> tuple[Item, ...]:
        return self.result.queue

    def summary(self, student: Student | str) -> Summary:
        return self.record.summaries[self._position(student)]

    def report(self, student: Student | str) -> Report:
        """The full report, with hidden cases."""
        return self._reports.read(self.summary(student).report_key)

    def sources(self, student: Student | str) -> tuple[TextFile, ...]:
        return self.report(student).sources

    def final_report(self, student: Student | str) -> FinalReport:
        """For staff. `scoring.final_student_view` gives the student's."""
        contents = self.result.page_contents(self._position(student))
        return FinalReport(self.report(student), contents.grade)

    def refresh(
        self, students: Iterable[Student | str] | None = None, book: Gradebook | None = None
    ) -> ClassResult:
        """Bring grades.csv, the dashboard and these students' pages (or all) up to date.

        `book` saves reading the marks again. Pages that are current are not written.
        """
        with self._lock, locked(self.folder):
            if self._version != self._stored_version():
                self._load()
            self._result = result = self._with_marks(book or read_gradebook(self.folder.root))
            write_grades(self.folder.root, result.book)
            write = PageWriter(self.folder, published=self.record.published)
            chosen = self._positions if students is None else students
            pages = (result.page_contents(self._position(student)) for student in chosen)
            write.write_assets()
            write.keep_stamps({contents.student.id: write(contents) for contents in pages})
            write_atomically(self.folder.dashboard, dashboard_html(result))
            return result

    def link_similarity(self, page: Path) -> None:
        """Make the dashboard link to this page, now and for as long as it exists."""
        relative = os.path.relpath(page.resolve(), self.folder.root.resolve())
        write_atomically(self.folder.similarity_link, os.fsencode(relative))
        self.refresh(students=())

    def _load(self) -> None:
        if not self.folder.reports.exists():
            record_from_pages(self.folder)
        self._version = self._stored_version()
        self.record: ClassRecord = read_class_record(self.folder)
        self._positions = {student.id: n for n, student in enumerate(self.students)}
        self._result = None

    def _stored_version(self) -> int | None:
        path = self.folder.class_record
        return path.stat().st_mtime_ns if path.exists() else None

    def _position(self, student: Student | str) -> int:
        return self._positions[student if isinstance(student, str) else student.id]

    def _with_marks(self, book: Gradebook) -> ClassResult:
        stored = (summary.entry for summary in self.record.summaries)
        if [(e.student.id, e.submission_digest, e.score) for e in stored] != [
            (e.student.id, e.submission_digest, e.score) for e in book.results.entries
        ]:
            raise UsageError(
                f"The last batch in {self.folder.root} did not finish. "
                "Run it again: it keeps every mark."
            )
        return ClassResult(self.folder, self.record, book, last_regrade(self.folder))
