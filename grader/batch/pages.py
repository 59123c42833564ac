"""The last step of a run: each student's pages, made from their stored report and their grade."""

import pickle
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter

from grader.basics.code_digest import whole_code_digest
from grader.basics.storage import cached, digest, write_atomically
from grader.batch.folder import BatchFolder, StudentFiles
from grader.batch.record import ReportStore
from grader.intake.student import Student
from grader.records.final_report import FinalGrade, FinalReport
from grader.records.outcome import TextFile
from grader.render.gradescope import results_json
from grader.render.highlight import highlight, highlighter_digest
from grader.render.html import page_assets, report_html
from grader.scoring import final_student_view

_HIGHLIGHTED = "highlighted"
_STAMPS = TypeAdapter(dict[str, str])


@dataclass(frozen=True)
class PageContents:
    """All that one student's pages are made from."""

    student: Student
    report_key: str
    grade: FinalGrade


class PageWriter:
    """Called with PageContents, it brings that student's pages up to date.

    It returns their stamp: a digest of the pages and of what they were made from. So a page that
    is damaged, or that a killed run left half replaced, is made again.
    """

    def __init__(self, folder: BatchFolder, *, published: bool) -> None:
        self._folder = folder
        self._reports = ReportStore(folder)
        self._published = published
        self._stamps: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._stamps = _STAMPS.validate_json(folder.stamps.read_bytes())

    def __call__(self, contents: PageContents) -> str:
        student = contents.student
        files = self._folder.files_of(student.id)
        made_from = digest(whole_code_digest(), repr((self._published, contents)))
        with suppress(OSError):
            if (stamp := _stamp(made_from, files)) == self._stamps.get(student.id):
                return stamp
        final = FinalReport(self._reports.read(contents.report_key), contents.grade)
        highlighted = self._highlighted(final.report.sources)
        person = student.person
        known_as = dict.fromkeys(filter(None, (student.name, student.id, person.sid, person.email)))
        staff_page = report_html(
            final.report,
            grade=final.grade,
            staff=True,
            student=student.name,
            identity=" · ".join(list(known_as)[1:]),
            back_link="../index.html",
            assets=self._folder.assets.name,
            extra_notes=student.notes,
            highlighted=highlighted,
        )
        write_atomically(files.report, self._own_page(student, final, highlighted))
        write_atomically(files.results, results_json(final.report))
        write_atomically(files.staff_page, staff_page)
        return _stamp(made_from, files)

    def write_assets(self) -> None:
        """The style and the script that staff pages share."""
        for name, text in page_assets().items():
            path = self._folder.assets / name
            if not path.is_file() or path.read_bytes() != text.encode():
                write_atomically(path, text)

    def keep_stamps(self, stamps: Mapping[str, str]) -> None:
        write_atomically(self._folder.stamps, _STAMPS.dump_json({**self._stamps, **stamps}))

    def _own_page(
        self, student: Student, final: FinalReport, highlighted: dict[str, tuple[str, ...]]
    ) -> str:
        shown = final_student_view(final, published=self._published)
        notes = [] if self._published and shown.grade.lines else [shown.grade.lateness]
        return report_html(
            shown.report,
            grade=shown.grade if self._published else None,
            student=student.name,
            extra_notes=list(filter(None, notes)),
            highlighted=highlighted,
        )

    def _highlighted(self, sources: tuple[TextFile, ...]) -> dict[str, tuple[str, ...]]:
        return {source.name: self._lines_of(source) for source in sources}

    def _lines_of(self, source: TextFile) -> tuple[str, ...]:
        # Colouring costs more than all else in a regrade, so it is kept.
        key = digest(highlighter_digest(), source.name, source.text)
        stored = cached(_HIGHLIGHTED, key, lambda: zlib.compress(pickle.dumps(highlight(source))))
        lines: tuple[str, ...] = pickle.loads(zlib.decompress(stored))
        return lines


def _stamp(made_from: str, files: StudentFiles) -> str:
    return digest(made_from, *(page.read_bytes() for page in files.pages))
