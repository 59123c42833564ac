"""A batch folder as it is open for marking: its grades, kept in step with what is on disk."""

import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.batch.attention import Item, attention_queue
from grader.batch.graded import GradedBatch
from grader.errors import UsageError
from grader.gradebook.book import RESULTS_FILE, gradebook_of, read_class_marks
from grader.gradebook.grade import Grade
from grader.gradebook.marks import MARKS_FILE
from grader.gradebook.marks_class import ClassMarks
from grader.gradebook.marks_log import CLASS, Change, MarksLog
from grader.gradebook.marks_unused import UNUSED_FILE
from grader.marking.anonymity import handle_of
from grader.marking.offers import EarlierMarks
from grader.marking.shapes import SourceFile
from grader.records.outcome import TextFile
from grader.records.report import Status

# A tab that has not been heard from for this long no longer keeps others from its student.
PRESENCE_SECONDS = 90


class Refusal(UsageError):
    """A request that changes nothing, with the reason for the marker."""


@dataclass(frozen=True)
class MarkingGroup:
    """Students who can be marked at once: they share a mistake, or an upload."""

    title: str
    members: list[str]
    case: str = ""


@dataclass(frozen=True)
class Visit:
    student: str
    marker: str
    at: float


class MarkingSession:
    """Callers hold `lock`, and call `sync` before they read anything."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.lock = threading.Lock()
        # Grows with each change, so that a page can tell that it is behind.
        self.revision = 0
        self.visits: dict[str, Visit] = {}
        self._log = MarksLog(root)
        self._earlier: EarlierMarks | None = None
        self._load()

    def sync(self) -> None:
        """Take in a regrade, a saved marks.csv, and the changes of other servers and copies."""
        damaged = self._log.damaged
        students = self._log.reread()
        if self._stamp != self._files_stamp() or damaged != self._log.damaged:
            self._load()
        elif students:
            self._update(students)

    def commit(self, change: Change) -> None:
        self._update(self._log.append(change))

    def grades_after(self, change: Change) -> list[Grade]:
        """The grades that the change concerns, as they would be."""
        draft = self.marks.with_log(self._log.with_change(change))
        return list(map(draft.grade, (draft.entries[id] for id in self._concerned(change))))

    def student_of(self, handle: str) -> str:
        if handle not in self._handles:
            raise Refusal("That student is no longer in this batch.")
        return self._handles[handle]

    def files_of(self, student: str) -> list[SourceFile]:
        return list(map(_source_file, self.batch.sources(student)))

    @property
    def earlier(self) -> EarlierMarks:
        if self._earlier is None:
            self._earlier = EarlierMarks(self._log)
        return self._earlier

    def is_waiting(self, student: str) -> bool:
        """Whether the student's work is still to be marked or, with no points to give, read."""
        grade = self.grades[student]
        if grade.max_manual:
            return grade.unmarked
        skipped = grade.status is Status.MISSING or grade.set_aside or grade.student.excused
        return not skipped and not any(
            key.field == "manual" and value.flag for key, value, _ in self._log.values_of(student)
        )

    def visit(self, tab: str, student: str, marker: str) -> None:
        now = time.monotonic()
        self.visits = {t: v for t, v in self.visits.items() if now - v.at < PRESENCE_SECONDS}
        self.visits[tab] = Visit(student, marker, now)

    def others_at(self, tab: str) -> dict[str, str]:
        """The marker who has each student open, in any tab but this."""
        now = time.monotonic()
        return {
            visit.student: visit.marker
            for other, visit in self.visits.items()
            if other != tab and now - visit.at < PRESENCE_SECONDS
        }

    def _load(self) -> None:
        stamp = self._files_stamp()
        batch = GradedBatch(self.root)
        results, marks = read_class_marks(self.root, self._log)
        graded = [(s.entry.student.id, s.entry.submission_digest) for s in batch.summaries]
        if graded != [(entry.student.id, entry.submission_digest) for entry in results.entries]:
            raise UsageError(
                f"A batch is writing to {self.root}, or did not finish. Wait for it, or run it "
                "again: it keeps every mark."
            )
        book = gradebook_of(results, marks)
        self.batch, self.results = batch, results
        self.marks: ClassMarks = marks
        self.warnings = book.warnings
        self.grades: dict[str, Grade] = {}
        self.concerns: dict[str, list[Item]] = {}
        self.starter = [_source_file(TextFile(*each)) for each in batch.starter.items()]
        self.groups = _groups(batch)
        self._unmatched = batch.unmatched_ids
        self._handles = {handle_of(id): id for id in marks.entries}
        self._keep(book.grades)
        self._stamp = stamp

    def _update(self, students: set[str]) -> None:
        before = self.marks.rubric.warnings
        self.marks = marks = self.marks.with_log(self._log)
        kept = (warning for warning in self.warnings if warning not in before)
        self.warnings = (*kept, *marks.rubric.warnings)
        self._keep(marks.grade(marks.entries[id]) for id in self._with_rivals(students))

    def _keep(self, grades: Iterable[Grade]) -> None:
        for grade in grades:
            id = grade.student.id
            queue = attention_queue([self.batch.summary(id)], [grade], self._unmatched)
            self.grades[id] = grade
            self.concerns[id] = queue
        self._earlier = None
        self.revision += 1

    def _concerned(self, change: Change) -> list[str]:
        return self._with_rivals({edit.key.student for edit in change.edits})

    def _with_rivals(self, students: set[str]) -> list[str]:
        return [
            id
            for id, entry in self.marks.entries.items()
            if CLASS in students or id in students or not students.isdisjoint(entry.student.rivals)
        ]

    def _files_stamp(self) -> list[tuple[int, int, int] | None]:
        paths = (self.root / name for name in (RESULTS_FILE, MARKS_FILE, UNUSED_FILE))
        found = (path.stat() if path.exists() else None for path in paths)
        return [stat and (stat.st_mtime_ns, stat.st_size, stat.st_ino) for stat in found]


@lru_cache(maxsize=64)
def _source_file(source: TextFile) -> SourceFile:
    return SourceFile(source)


def _groups(batch: GradedBatch) -> dict[str, MarkingGroup]:
    groups: dict[str, MarkingGroup] = {}
    for summary in batch.summaries:
        student = summary.entry.student
        found = [(b.key, f"{b.tag}: {b.title}", b.case) for b in summary.behaviours]
        if student.upload:
            found.append((handle_of(student.upload), "The team that shares this upload", ""))
        for key, title, case in found:
            groups.setdefault(key, MarkingGroup(title, [], case)).members.append(student.id)
    return {key: group for key, group in groups.items() if len(group.members) > 1}
