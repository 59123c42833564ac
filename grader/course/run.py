"""One run of `grader course`: a batch for each assignment, in order of due date."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.batch.graded import GradedBatch
from grader.batch.progress import Display
from grader.batch.result import ClassResult
from grader.batch.run import BatchOptions, run_batch
from grader.course.manifest import (
    FORMAT_VERSION,
    RunOptions,
    TermManifest,
    check_folder,
    read_manifest,
    write_manifest,
)
from grader.course.people import term_rosters
from grader.course.spec import Course, Coursework, load_course
from grader.course.standing import TermResult
from grader.course.term_page import write_term
from grader.errors import UsageError
from grader.gradebook.roster import Roster
from grader.intake.download import open_class


def run_course(
    course: Course, out: Path, options: RunOptions, display: Display, *, use_cache: bool = True
) -> TermResult:
    check_folder(out)
    # What can be refused is refused before anything is graded.
    rosters = _rosters(course, out)
    manifest = _record(course, out, dict.fromkeys(rosters, options))
    for each in course.spec.assignments:
        if each.source is None:
            display.say(f"{each.name} has no source yet, and is left out.")
    said_by: dict[str, list[str]] = {}
    for work in course.works:
        result = _grade(work, rosters[work.spec.name], out, options, display, use_cache)
        for notice in result.notices:
            said_by.setdefault(notice.text, []).append(work.spec.name)
    notes = tuple(f"{', '.join(names)}: {text}" for text, names in said_by.items())
    return replace(write_term(out, manifest), notes=notes)


def regrade_in_term(
    folder: Path, display: Display, *, use_cache: bool = True, **changes: Any
) -> ClassResult:
    """Grades one assignment of a term again. `changes` replace fields of its `RunOptions`."""
    out, name = folder.resolve().parent, folder.resolve().name
    last = read_manifest(out)
    if last is None or not (out / last.course_file).is_file():
        raise UsageError(f"The course file of {out} has moved. Run `grader course` with it again.")
    course = load_course(Path(os.path.normpath(out / last.course_file)))
    rosters = _rosters(course, out)
    if name not in rosters:
        raise UsageError(f'{course.path} no longer has an assignment "{name}" with a source.')
    own = last.assignments[name]
    options = {each: last.assignments.get(each, own) for each in rosters}
    options[name] = replace(own, **changes)
    manifest = _record(course, out, options)
    results = {}
    for work in course.works:
        each = work.spec.name
        if each == name or not _is_current(out / each, work, rosters[each]):
            cached = use_cache or each != name
            results[each] = _grade(work, rosters[each], out, options[each], display, cached)
        elif results:
            GradedBatch(out / each).refresh()
    write_term(out, manifest)
    return results[name]


def _rosters(course: Course, out: Path) -> dict[str, Roster]:
    uploads = {}
    for work in course.works:
        with open_class(work.assignment, work.source, skip=out) as download:
            uploads[work.spec.name] = download.students
    return term_rosters(course, uploads)


def _record(course: Course, out: Path, options: Mapping[str, RunOptions]) -> TermManifest:
    course_file = os.path.relpath(course.path.absolute(), out.resolve())
    manifest = TermManifest(FORMAT_VERSION, course.spec.title, course_file, dict(options))
    write_manifest(out, manifest)
    return manifest


def _grade(
    work: Coursework,
    roster: Roster,
    out: Path,
    options: RunOptions,
    display: Display,
    use_cache: bool,
) -> ClassResult:
    display.say(f"{work.spec.name}: {work.assignment.spec.title}, due {work.deadline}", "bold")
    batch = BatchOptions(
        sandbox=options.sandbox,
        seed=work.spec.seed if options.seed is None else options.seed,
        jobs=options.jobs,
        use_cache=use_cache,
        published=work.spec.published if options.published is None else options.published,
        scheduler=options.scheduler,
        roster=roster,
        deadline=work.deadline,
    )
    return run_batch(work.assignment, work.source, out / work.spec.name, batch, display)


def _is_current(folder: Path, work: Coursework, roster: Roster) -> bool:
    """Whether a batch still has the term's people, extensions and rules."""

    def facts(each: Any) -> tuple[object, ...]:
        return each.term_id, each.late_days, each.extension_days, each.extended_to, each.excused

    try:
        results = GradedBatch(folder).result.book.results
    except UsageError:
        return False
    stored = {facts(entry.student) for entry in results.entries if entry.student.term_id}
    return results.late_policy.deadline == work.deadline and stored == set(
        map(facts, roster.members)
    )
