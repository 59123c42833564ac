"""The two ways in: all that a student handed in, or one file that was asked for by name."""

from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import cast

from grader.assignment.model import Assignment
from grader.languages.c.select.outline import includes_of
from grader.languages.c.select.program import select_program
from grader.languages.c.select.required import select_required
from grader.languages.c.select.submitted_files import SubmittedFiles
from grader.records.submission import Submission, Unusable


def select_submission(
    assignment: Assignment, files: Mapping[str, bytes], *, prefer_top: bool = False
) -> Submission:
    """`files` has POSIX paths as keys, and only those that matter are looked up.

    `prefer_top` is for a student's working folder, where the file at the top is the one meant.
    """
    submitted = SubmittedFiles(assignment, files)
    try:
        return _select(submitted, None, prefer_top)
    except Unusable as unusable:
        return replace(unusable.submission, rejected_digest=submitted.digest_of_all_read)


def select_file(
    assignment: Assignment, name: str, data: bytes, list_beside: Callable[[], Mapping[str, bytes]]
) -> Submission:
    """This file whatever its name, with what it needs from its folder."""
    try:
        submitted = SubmittedFiles(assignment, {name: data})
        headers = set(assignment.by_base_name(assignment.spec.build.headers))
        quoted = [include.name for include in includes_of(submitted.text(name)) if include.quoted]
        if len(assignment.spec.submission.files) > 1 or not headers.issuperset(quoted):
            beside = cast(dict[str, bytes], list_beside())
            submitted = SubmittedFiles(assignment, ChainMap({name: data}, beside))
        return _select(submitted, name, prefer_top=False)
    except Unusable as unusable:
        return unusable.submission


def _select(submitted: SubmittedFiles, given: str | None, prefer_top: bool) -> Submission:
    select = select_required if submitted.spec.submission.files else select_program
    return select(submitted, given=given, prefer_top=prefer_top)
