"""Reading the one submission that `grader check` is pointed at."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from grader.assignment.model import Assignment
from grader.errors import UsageError
from grader.intake.archives import is_archive
from grader.intake.gather import Files, gather_upload, gather_working_folder
from grader.intake.tree import Node, disk_file, disk_folder, tidy_name
from grader.languages.registry import language_for, select_submission
from grader.records.submission import Submission, Unusable


def read_submission(assignment: Assignment, path: Path | None) -> Submission:
    """A file, a folder or an archive; with `None`, whatever is under the current folder.

    It reads only the sources that matter, so it is cheap enough to poll for saves.
    """
    own_folder = assignment.folder.resolve()
    try:
        if path is None:
            files = gather_working_folder(disk_folder(Path.cwd(), own_folder))
            return select_submission(assignment, files, prefer_top=True)
        if path.is_dir():
            return read_upload(assignment, disk_folder(path.resolve(), own_folder).children())
        if not path.is_file():
            reason = "is not a file or a folder" if path.exists() else "does not exist"
            raise UsageError(f"{path} {reason}. Give a source file, a folder or a zip.")
        # The user named this path, so a link is followed here and nowhere below it.
        file = replace(disk_file(path.resolve(), path.stat().st_size), name=tidy_name(path.name))
        if is_archive(file.name):
            return read_upload(assignment, [file])
        beside = disk_folder(path.parent.resolve(), own_folder)
        data = Files({file.name: file})[file.name]
        return language_for(assignment.spec).select_file(
            assignment, file.name, data, lambda: gather_working_folder(beside)
        )
    except Unusable as unusable:
        return unusable.submission


def read_upload(assignment: Assignment, nodes: Iterable[Node]) -> Submission:
    try:
        return select_submission(assignment, gather_upload(nodes))
    except Unusable as unusable:
        return unusable.submission
