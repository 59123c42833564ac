"""The class on one page, which needs neither a server nor a network."""

import os
import shlex
import statistics
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote

from grader import __version__
from grader.basics.text import printable
from grader.batch.attention import CONFIRM_REMEDY, Concern
from grader.batch.folder import BatchFolder
from grader.batch.result import ClassResult
from grader.batch.statistics import histogram
from grader.gradebook.names import plain
from grader.intake.student import Student
from grader.records.report import Status
from grader.render.jinja import script_hash, template
from grader.render.wording import VERDICT_LABELS

STATUS_TONES = {
    Status.GRADED: "good",
    Status.NEEDS_REVIEW: "warn",
    Status.MISSING: "plain",
    Status.ERROR: "bad",
}
CONCERN_TONES = {
    Concern.ERROR: "bad",
    Concern.REVIEW: "warn",
    Concern.UNCONFIRMED: "warn",
    Concern.FLAG: "info",
    Concern.ZERO: "bad",
    Concern.UNMATCHED: "info",
    Concern.MISSING: "plain",
}


def dashboard_html(result: ClassResult) -> str:
    scores = result.scores
    outline = result.outline
    extra_credit = sum(part.max_score for part in outline.parts if part.extra_credit)
    page = template("dashboard/page.html").render(
        result=result,
        outline=outline,
        rows=list(zip(result.summaries, result.grades, strict=True)),
        students={grade.student.id: grade.student for grade in result.grades},
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        full_marks=sum(score >= outline.max_score for score in scores),
        bins=histogram(scores, outline.max_score + extra_credit),
        sandboxes=sorted({summary.sandbox for summary in result.summaries} - {""}),
        show_lateness=any(g.days_late is not None or g.student.marked_late for g in result.grades),
        show_total=bool(outline.manual_points) or any(g.total != g.score for g in result.grades),
        labels=_labels([grade.student for grade in result.grades]),
        folder_name=shlex.quote(result.folder.root.resolve().name),
        similarity_link=_similarity_link(result.folder),
        confirm_remedy=CONFIRM_REMEDY,
        status_tones=STATUS_TONES,
        concern_tones=CONCERN_TONES,
        verdict_labels=VERDICT_LABELS,
        staff_link=_staff_link,
        report_link=_report_link,
        version=__version__,
        script_hash=script_hash("dashboard/page.js"),
    )
    return printable(page)


def _labels(students: Sequence[Student]) -> dict[str, str]:
    """What to call each student, by id. Those who share a name are told apart by their ids."""
    names = Counter(plain(student.name) for student in students)

    def label(student: Student) -> str:
        if names[plain(student.name)] == 1:
            return student.name
        return student.id if student.name in student.id else f"{student.name} ({student.id})"

    return {student.id: label(student) for student in students}


def _similarity_link(folder: BatchFolder) -> str:
    with suppress(OSError):
        relative = folder.similarity_link.read_bytes()
        if (folder.root / os.fsdecode(relative)).is_file():
            return quote(relative)
    return ""


def _staff_link(student: Student) -> str:
    return f"staff/{quote(student.id)}.html"


def _report_link(student: Student) -> str:
    return f"students/{quote(student.id)}/report.html"
