"""Reading a class, an archive or a starter into source sets."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from pathlib import Path

from grader.assignment.loader import load_assignment
from grader.basics.storage import digest
from grader.batch.graded import GradedBatch
from grader.errors import UsageError
from grader.gradebook.enrolment import enrol
from grader.gradebook.roster import Roster
from grader.intake.download import open_class
from grader.intake.gather import gather_upload
from grader.intake.student import Student, assign_ids
from grader.intake.tree import disk_file, disk_folder
from grader.languages.lowerings import is_source
from grader.languages.source_text import convert_source
from grader.records.outcome import Verdict
from grader.records.submission import Unusable, listed
from grader.similarity.source_set import SourceSet

MAX_MB_OF_SOURCES = 8
# Flat files are taken to be named `STUDENT_TASK.c` if this share of them have one ending.
COMMON_ENDING_SHARE = 0.75


@dataclass(frozen=True)
class ClassSources:
    title: str
    sets: list[SourceSet]
    # About the download as a whole.
    notes: tuple[str, ...] = ()
    # The starter's files, where the source knows them.
    starter: dict[str, str] = field(default_factory=dict)


def read_download(source: Path, out: Path, roster: Roster | None = None) -> ClassSources:
    with open_class(None, source, skip=out) as download:
        enrolled = enrol(_without_common_ending(download.students), roster)
        sets = [
            _source_set(members, *_read_sources(partial(download.files, members[0])))
            for members in _by_upload(enrolled.students)
        ]
        return ClassSources(source.resolve().name, sets, (*download.notes, *enrolled.notes))


def read_batch(batch: GradedBatch) -> ClassSources:
    """The files that were graded, with each student's wrong answers."""
    sets = []
    for members in _by_upload(batch.students):
        report = batch.report(members[0])
        wrong = (c.outcome for c in report.cases if c.outcome.verdict is Verdict.WRONG_ANSWER)
        files = {source.name: source.text for source in report.sources}
        reason = report.status_reason or "The batch holds no source of it."
        sets.append(
            replace(
                _source_set(members, files, [] if files else [reason]),
                wrong_answers={digest(c.name, c.signature): c.name for c in wrong if c.signature},
            )
        )
    starter = {name: text for name, text in batch.starter.items() if is_source(name)}
    return ClassSources(batch.title, sets, starter=starter)


def _by_upload(students: Iterable[Student]) -> list[list[Student]]:
    """Those who handed something in, with the members of a group together."""
    groups: dict[str, list[Student]] = {}
    for student in students:
        if student.upload is not None:
            groups.setdefault(student.upload, []).append(student)
    return list(groups.values())


def _source_set(
    members: Sequence[Student], files: dict[str, str], problems: list[str]
) -> SourceSet:
    return SourceSet(
        ids=tuple(member.id for member in members),
        names=tuple(member.name for member in members),
        files=files,
        problems=tuple(problems),
        partners=frozenset(partner for member in members for partner in member.partners),
        rivals=frozenset(rival for member in members for rival in member.rivals),
    )


def read_path(path: Path, option: str) -> dict[str, str]:
    """All the sources in a file, a folder or a zip, every one of which must be readable."""
    if not path.exists():
        raise UsageError(f"{path} does not exist. {option} takes a source file, a folder or a zip.")
    real = path.resolve()
    node = disk_folder(real) if real.is_dir() else disk_file(real, real.stat().st_size)
    sources, problems = _read_sources(lambda: gather_upload([node]))
    if problems:
        raise UsageError(f"{option} {path} cannot be used. {problems[0]}")
    return sources


def read_starter(path: Path) -> dict[str, str]:
    """Of an assignment's folder, only its starter: the model solution was not handed out."""
    if not (path / "assignment.yaml").is_file():
        return read_path(path, "--starter")
    assignment = load_assignment(path)
    files = assignment.files_under(assignment.spec.starter)
    return {name: convert_source(name, data)[0] for name, data in files.items() if is_source(name)}


def _read_sources(
    list_files: Callable[[], Mapping[str, bytes]],
) -> tuple[dict[str, str], list[str]]:
    """Every source, since a copy may be in any, and why each of the others could not be read."""
    try:
        files = list_files()
    except Unusable as unusable:
        return {}, [str(unusable)]
    names = sorted(filter(is_source, files))
    if not names:
        held = f" It holds {listed(files)}." if files else ""
        return {}, [f"There is no source file in a known language.{held}"]
    sources, problems, size = {}, [], 0
    for name in names:
        if size > MAX_MB_OF_SOURCES * 2**20:
            problems.append(f"{name} and later files are past the limit of {MAX_MB_OF_SOURCES} MB.")
            break
        try:
            sources[name] = convert_source(name, files[name])[0]
            size += len(sources[name])
        except Unusable as unusable:
            problems.append(str(unusable))
    if not problems and not any(text.strip() for text in sources.values()):
        problems.append(f"There is no code in {listed(sources)}.")
    return sources, problems


def _without_common_ending(students: Sequence[Student]) -> Sequence[Student]:
    """A batch files `sone_poker.c` under `sone`. Here the task's name must be inferred."""
    flat = [s for s in students if s.upload and is_source(s.upload) and s.upload.startswith(s.id)]
    split = [m for s in flat if (m := re.fullmatch(r"(.+)[ _.-]([^\W_]+)", s.id))]
    ending, count = max(Counter(m[2] for m in split).items(), key=itemgetter(1), default=("", 0))
    if count < max(2, COMMON_ENDING_SHARE * len(students)):
        return students
    shorter = {m[0]: m[1] for m in split if m[2] == ending}
    ids = assign_ids(shorter.get(student.id, student.id) for student in students)
    return [replace(student, id=id_) for student, id_ in zip(students, ids, strict=True)]
