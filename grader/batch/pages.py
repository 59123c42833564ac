"""The last step of a run: each student's pages, made from their stored report and their grade."""

import zlib
from contextlib import suppress
from dataclasses import dataclass

from grader.basics.code_digest import whole_code_digest
from grader.basics.storage import digest, write_atomically
from grader.batch.folder import BatchFolder, StudentFiles
from grader.batch.record import ReportStore
from grader.batch.scorer import StudentSubmission as StudentSubmission
from grader.intake.student import Student
from grader.records.final_report import FinalGrade, FinalReport
from grader.records.outcome import TextFile
from grader.render.gradescope import results_json
from grader.render.highlight import highlight, highlighter_digest
from grader.render.html import report_html
from grader.scoring import final_student_view, student_view


@dataclass(frozen=True)
class PageContents:
    """All that one student's pages are made from."""

    student: Student
    report_key: str
    grade: FinalGrade


class PageWriter:
    """Called with PageContents, it brings that student's pages up to date."""

    def __init__(self, folder: BatchFolder, *, published: bool) -> None:
        self._folder = folder
        self._reports = ReportStore(folder)
        self._published = published

    def __call__(self, contents: PageContents) -> None:
        files = self._folder.files_of(contents.student.id)
        made_from = digest(whole_code_digest(), repr((self._published, contents)))
        with suppress(OSError):
            if files.stamp.read_bytes() == _stamp(made_from, files):
                return
        final = FinalReport(self._reports.read(contents.report_key), contents.grade)
        highlighted = self._highlighted(final.report.sources)
        staff_page = report_html(
            final.report,
            grade=final.grade,
            staff=True,
            student=contents.student.name,
            back_link="../index.html",
            extra_notes=contents.student.notes,
            highlighted=highlighted,
        )
        write_atomically(files.report, self._own_page(contents.student, final, highlighted))
        write_atomically(files.results, results_json(final.report))
        write_atomically(files.staff_page, staff_page)
        write_atomically(files.stamp, _stamp(made_from, files))

    def own_page(self, student: Student, final: FinalReport) -> str:
        """The page that the student may be given."""
        return self._own_page(student, final, self._highlighted(final.report.sources))

    def _own_page(
        self, student: Student, final: FinalReport, highlighted: dict[str, tuple[str, ...]]
    ) -> str:
        if not self._published:
            view = student_view(final.report)
            return report_html(view, student=student.name, highlighted=highlighted)
        shown = final_student_view(final)
        return report_html(
            shown.report, grade=shown.grade, student=student.name, highlighted=highlighted
        )

    def _highlighted(self, sources: tuple[TextFile, ...]) -> dict[str, tuple[str, ...]]:
        return {source.name: self._lines_of(source) for source in sources}

    def _lines_of(self, source: TextFile) -> tuple[str, ...]:
        # Colouring costs more than all else in a regrade, so it is kept.
        path = self._folder.highlighted / digest(highlighter_digest(), source.name, source.text)
        with suppress(OSError, zlib.error):
            return tuple(zlib.decompress(path.read_bytes()).decode().split("\n"))
        lines = highlight(source)
        with suppress(OSError):
            write_atomically(path, zlib.compress("\n".join(lines).encode()))
        return lines


def _stamp(made_from: str, files: StudentFiles) -> bytes:
    """It covers the pages' own bytes, so one that is damaged or half replaced is made again."""
    return digest(made_from, *(page.read_bytes() for page in files.pages)).encode()
