"""The zip of final reports that Canvas or Moodle hands back to students."""

import io
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from grader.batch.graded import GradedBatch
from grader.errors import UsageError
from grader.gradebook.grade import Grade
from grader.intake.canvas import CanvasFile, canvas_files
from grader.intake.lms import moodle_folder
from grader.records.final_report import FinalGrade
from grader.records.report import Report, Status
from grader.render.final_text import final_text
from grader.render.html import report_html
from grader.scoring import final_student_view

REPORT_NAME = "report.html"
_OUR_COMMENT = b"Feedback written by grader"
# Under these names, text would not open.
_NOT_TEXT = (".7z", ".bz2", ".doc", ".docx", ".gz", ".jpeg", ".jpg", ".odt", ".pdf", ".png", ".rar")
_ARCHIVE_FORMATS = {".zip": "zip", ".tar": "tar", ".tgz": "gztar", ".tar.gz": "gztar"}
_TEAM_DIFFERS = (
    "The team's grades differ and all of it gets the same file, so that has no total or marks."
)
_NO_ATTACHMENT = (
    "Canvas takes feedback only under the name of an uploaded file, and none of theirs could hold "
    "it. Attach students/ID/report.html to a comment by hand."
)


@dataclass
class FeedbackZip:
    """The zip, and students' ids by the reason for leaving them out or remarking on them."""

    content: bytes = b""
    students: int = 0
    held: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


@dataclass(frozen=True)
class _Feedback:
    """What everyone behind one upload may see."""

    report: Report
    grade: FinalGrade | None
    student: str

    def html(self) -> str:
        return report_html(self.report, grade=self.grade, student=self.student)


def feedback_zip(batch: GradedBatch, lms: str, target: Path) -> FeedbackZip:
    """`lms` is canvas or moodle. The caller writes the result to `target`."""
    _check_replaceable(target)
    teams: dict[str, list[Grade]] = defaultdict(list)
    for grade in batch.result.grades:
        if grade.student.upload and not grade.set_aside and not grade.student.excused:
            teams[grade.student.upload].append(grade)
    from_lms = canvas_files if lms == "canvas" else moodle_folder
    set_aside = {g.student.id: g.student for g in batch.result.grades if g.set_aside}
    if not any(map(from_lms, batch.students)):
        raise UsageError(
            f"{batch.folder.root} was not graded from a {lms.title()} download, whose file names "
            "say where feedback goes. Hand back each students/ID/report.html instead."
        )
    result, buffer = FeedbackZip(), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _OUR_COMMENT
        for team in teams.values():
            ids = [grade.student.id for grade in team]
            if waiting := next((grade for grade in team if grade.total is None), None):
                if waiting.status is Status.MISSING:
                    result.remarks["Left out, as there was nothing to grade."] += ids
                else:
                    result.held[" ".join(waiting.holds)] += ids
                continue
            # A fix by staff goes back to the student's own upload, which it replaced.
            own = team[0].student
            replaced = (set_aside[each] for each in own.rivals if each in set_aside)
            uploaders = (own, *(each for each in replaced if not each.partners))
            if (uploader := next(filter(from_lms, uploaders), None)) is None:
                result.held[f"The upload is not from {lms.title()}. Hand it back by hand."] += ids
                continue
            feedback = _feedback(batch, team)
            if lms == "moodle":
                archive.writestr(f"{moodle_folder(uploader)}/{REPORT_NAME}", feedback.html())
            elif file := _best_attachment(canvas_files(uploader), feedback.report):
                archive.writestr(_canvas_name(file), _canvas_content(file, feedback))
            else:
                result.held[_NO_ATTACHMENT] += ids
                continue
            result.students += len(team)
            if feedback.grade is None:
                result.remarks[_TEAM_DIFFERS] += ids
    return replace(result, content=buffer.getvalue())


def _check_replaceable(target: Path) -> None:
    """The download of the submissions is a zip too, and may be the only copy."""
    if target.exists() and not target.read_bytes().endswith(_OUR_COMMENT):
        raise UsageError(
            f"{target} exists and is not an earlier feedback zip. Choose another file with --out."
        )


def _feedback(batch: GradedBatch, team: Sequence[Grade]) -> _Feedback:
    published = batch.record.published
    views = [final_student_view(batch.final_report(g.student), published=published) for g in team]
    if len(team) == 1:
        return _Feedback(views[0].report, views[0].grade, team[0].student.name)
    # Late days are each member's own.
    grades = {replace(view.grade, lateness="") for view in views}
    return _Feedback(views[0].report, grades.pop() if len(grades) == 1 else None, "")


def _best_attachment(files: Sequence[CanvasFile], report: Report) -> CanvasFile | None:
    """Canvas shows feedback under the attachment's name, so it must open as such a file does."""
    suffixes = {PurePosixPath(source.name).suffix for source in report.sources}
    usable = [
        file
        for file in files
        if file.attachment_id and (_archive_format(file) or not _has_suffix(file, *_NOT_TEXT))
    ]
    return min(usable, key=lambda f: not _has_suffix(f, *suffixes), default=None)


def _canvas_name(file: CanvasFile) -> str:
    """The name in the download, unless Canvas could misread that."""
    parts = [part for part in file.entry.split("_") if part != "LATE"]
    numbers = [part for part in parts if part.isdecimal()]
    plain = not file.user_id or (
        numbers[:2] == [file.user_id, file.attachment_id] and parts[0] != "anon"
    )
    if plain and not parts[-1].startswith("link"):
        return file.entry
    owner = f"feedback_{file.user_id}" if file.user_id else file.owner
    return f"{owner}_{file.attachment_id}_report{PurePosixPath(file.name).suffix}"


def _canvas_content(file: CanvasFile, feedback: _Feedback) -> bytes:
    if archive_format := _archive_format(file):
        with tempfile.TemporaryDirectory() as work:
            Path(work, REPORT_NAME).write_text(feedback.html(), encoding="utf-8")
            packed = shutil.make_archive(f"{work}/packed", archive_format, work, REPORT_NAME)
            return Path(packed).read_bytes()
    if _has_suffix(file, ".html", ".htm"):
        return feedback.html().encode()
    return final_text(feedback.report, feedback.grade, feedback.student).encode()


def _archive_format(file: CanvasFile) -> str:
    return next((kind for end, kind in _ARCHIVE_FORMATS.items() if _has_suffix(file, end)), "")


def _has_suffix(file: CanvasFile, *suffixes: str) -> bool:
    return file.name.lower().endswith(suffixes)
