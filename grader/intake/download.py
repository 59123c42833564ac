"""A whole class, from a folder or an archive in any layout that is known."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from grader.assignment.model import Assignment
from grader.assignment.suffixes import SOURCE_SUFFIXES
from grader.basics.text import printable
from grader.errors import UsageError
from grader.intake.archives import is_archive, open_archive, open_zip
from grader.intake.attempt import Attempt, Layout
from grader.intake.canvas import read_canvas
from grader.intake.gather import gather_upload
from grader.intake.gradescope import read_gradescope
from grader.intake.lms import read_blackboard, read_brightspace, read_moodle
from grader.intake.plain import is_one_submission, read_plain
from grader.intake.student import Student, assign_ids
from grader.intake.tree import OUTSIDE, File, Folder, Node, disk_file, disk_folder
from grader.languages.file_names import is_clutter, suffix_of
from grader.languages.registry import select_submission
from grader.records.outcome import Problem
from grader.records.submission import Submission, Unusable, listed

MAX_WRAPPERS = 5
# The strictest pattern comes first, and wins a tie.
_LMS_READERS = (read_moodle, read_blackboard, read_brightspace, read_canvas)


@dataclass(frozen=True)
class Download:
    """Holds names only. A submission is read when it is asked for, and not kept."""

    layout: str
    notes: tuple[str, ...]
    students: tuple[Student, ...]
    _assignment: Assignment | None
    _attempts: Mapping[str, Attempt]

    def submission(self, student: Student) -> Submission:
        if student.upload is None:
            return Submission(problem=Problem("missing", "Nothing was handed in."))
        assert self._assignment is not None, "without an assignment, ask for `files`"
        try:
            return select_submission(self._assignment, self.files(student))
        except Unusable as unusable:
            return unusable.submission

    def files(self, student: Student) -> Mapping[str, bytes]:
        """All of the upload, by path. Listing it and reading a file can raise `Unusable`."""
        return {} if student.upload is None else _files(self._attempts[student.upload])


@contextmanager
def open_class(
    assignment: Assignment | None, source: Path, skip: Path | None = None
) -> Iterator[Download]:
    """Nothing under `skip`, the folder of the results, is taken for a submission."""
    with ExitStack() as open_files:
        try:
            root = _open_source(source, skip, open_files)
            layout = _detect(assignment, root)
        except Unusable as unusable:
            raise UsageError(str(unusable)) from unusable
        yield _download(assignment, source, layout)


def _open_source(source: Path, skip: Path | None, open_files: ExitStack) -> Folder:
    advice = "Give the zip that you downloaded, or a folder with an entry for each student."
    if source.is_dir():
        return disk_folder(source.resolve(), skip.resolve() if skip else None)
    if not source.is_file():
        raise UsageError(f"{source} does not exist. {advice}")
    stream = open_files.enter_context(source.open("rb"))
    if stream.read(2) == b"PK":
        return open_zip(source.name, stream)
    if not is_archive(source.name):
        raise UsageError(f"{source} is not a zip or a folder. {advice}")
    return open_archive(disk_file(source.resolve(), source.stat().st_size))


def _detect(assignment: Assignment | None, root: Folder) -> Layout:
    """Looks through the folders and archives that only wrap the class."""
    folders = [root]
    passed_over: list[Node] = []
    while True:
        nodes = _entries(folders[-1])
        if layout := _lms_layout(nodes):
            break
        layout = read_plain(assignment, nodes)
        inner = _sole_folder(layout)
        if inner is None or len(folders) > MAX_WRAPPERS:
            if len(folders) > 1 and is_one_submission(assignment, nodes):
                return read_plain(assignment, _entries(_class_of_one(folders)))
            break
        passed_over += layout.strays
        folders.append(inner)
    beside = [node for node in passed_over if node.name != "index.html"]
    return Layout(layout.name, layout.attempts, layout.strays + beside)


def _sole_folder(layout: Layout) -> Folder | None:
    match [node for attempt in layout.attempts for node in attempt.nodes]:
        case [Folder() as folder]:
            return folder
        case [File() as file] if is_archive(file.name):
            # A bad archive is one student's problem, and is reported when that one is read.
            with suppress(Unusable):
                return open_archive(file)
    return None


def _class_of_one(folders: list[Folder]) -> Folder:
    """Which of these nested folders is the class, when the rest are its only student's."""
    for outer, inner in pairwise(folders):
        if any(node.name == ".git" for node in inner.children()):
            return outer
    # A zip of a class usually holds the class's folder; a folder is the class itself.
    zipped = folders[0].path is None and not is_archive(folders[1].name)
    return folders[1 if zipped and len(folders) > 2 else 0]


def _entries(folder: Folder) -> list[Node]:
    return [node for node in folder.children() if not is_clutter(node.name)]


def _lms_layout(nodes: list[Node]) -> Layout | None:
    if gradescope := read_gradescope(nodes):
        return gradescope
    layouts = [layout for read in _LMS_READERS if (layout := read(nodes)).attempts]
    best = min(layouts, key=lambda layout: len(layout.strays), default=None)
    if best is None:
        return None
    misfits = [n for n in best.strays if not (isinstance(n, File) and n.name.endswith(".csv"))]
    return best if len(misfits) <= len(nodes) - len(best.strays) else None


def _download(assignment: Assignment | None, source: Path, layout: Layout) -> Download:
    # What was added to a download by hand, such as work sent by email, is graded too.
    added = read_plain(assignment, layout.strays)
    if layout.name.startswith("folder of"):
        added = Layout(layout.name, [], layout.strays)
    by_owner: dict[str, list[Attempt]] = {}
    known = {key for attempt in layout.attempts for key in attempt.owners}
    for attempt in added.attempts:
        # It stays an upload of its own, as only staff can say which of the two counts.
        attempt.owners = {k + " (added)" * (k in known): p for k, p in attempt.owners.items()}
    for attempt in layout.attempts + added.attempts:
        for key in attempt.owners:
            by_owner.setdefault(key, []).append(attempt)
    if not by_owner:
        found = listed(node.name for node in layout.strays) or "nothing"
        raise UsageError(
            f"{source} holds no submissions: found {found}. It should hold a folder, an archive "
            "or a source file for each student."
        )
    ids = dict(zip(by_owner, assign_ids(by_owner), strict=True))
    students, attempts = [], {}
    for key, own in by_owner.items():
        attempt, notes = _attempt_to_grade(assignment, own)
        attempts[attempt.place] = attempt
        students.append(
            Student(
                id=ids[key],
                person=attempt.owners[key],
                upload=attempt.place,
                partners=tuple(ids[other] for other in attempt.owners if other != key),
                submitted_at=attempt.submitted_at,
                marked_late=attempt.marked_late,
                notes=(*notes, *attempt.notes),
                entries=tuple(attempt.entries),
            )
        )
    students.sort(key=lambda student: (student.id.casefold(), student.id))
    notes = _class_notes(layout.name, added)
    return Download(layout.name, notes, tuple(students), assignment, attempts)


def _attempt_to_grade(
    assignment: Assignment | None, attempts: list[Attempt]
) -> tuple[Attempt, tuple[str, ...]]:
    """The last one that holds any work: a later upload may be only a comment or a report."""
    if len(attempts) == 1:
        return attempts[0], ()
    if any(attempt.submitted_at is None for attempt in attempts):
        first = attempts[0]
        together = Attempt(first.owners, first.place, [n for each in attempts for n in each.nodes])
        together.entries = [name for each in attempts for name in each.entries]
        return together, (f"{len(attempts)} attempts, in no known order, were read together.",)
    latest_first = sorted(attempts, key=_when, reverse=True)
    attempt = next((a for a in latest_first if _holds_work(assignment, a)), latest_first[0])
    which = "the last" if attempt is latest_first[0] else "the last that holds the work"
    when = f"{attempt.submitted_at:%Y-%m-%d %H:%M}"
    return attempt, (f"Of {len(attempts)} attempts, {which} is graded ({when}).",)


def _when(attempt: Attempt) -> float:
    return attempt.submitted_at.timestamp() if attempt.submitted_at else 0


def _holds_work(assignment: Assignment | None, attempt: Attempt) -> bool:
    try:
        files = _files(attempt)
        if assignment is None:
            return any(suffix_of(path) in SOURCE_SUFFIXES for path in files)
        problem = select_submission(assignment, files).problem
    except Unusable as unusable:
        problem = unusable.submission.problem
    return problem is None or problem.kind != "missing"


def _files(attempt: Attempt) -> Mapping[str, bytes]:
    nodes = attempt.nodes
    if attempt.wrapped and len(nodes) == 1:
        if isinstance(nodes[0], Folder):
            nodes = nodes[0].children()
        elif nodes[0].is_link:
            nodes[0].read(0)
    return gather_upload(nodes)


def _class_notes(layout: str, added: Layout) -> tuple[str, ...]:
    notes = []
    if added.attempts:
        places = listed(attempt.place for attempt in added.attempts)
        notes.append(f"Not part of the {layout} download, and graded by their own names: {places}.")
    if strays := [node.name for node in added.strays if node.name != OUTSIDE]:
        notes.append(f"Not taken for anyone's submission: {listed(strays)}.")
    if any(node.name == OUTSIDE for node in added.strays):
        notes.append("The archive has entries whose paths lead outside it. They were not read.")
    return tuple(map(printable, notes))
