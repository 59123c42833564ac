"""The folder that a batch writes to: its layout, its version and its lock."""

import errno
import fcntl
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from grader.basics.storage import write_atomically
from grader.errors import UsageError
from grader.gradebook.book import RESULTS_FILE

FORMAT_VERSION = 1
MANIFEST = "batch.json"
_STATE = ".state"
_HALF_WRITTEN = ".*.partial"
# A file manager leaves these in a folder that its user takes for empty.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", _HALF_WRITTEN, _STATE)


@dataclass(frozen=True)
class StudentFiles:
    report: Path
    results: Path
    staff_page: Path

    @property
    def pages(self) -> tuple[Path, ...]:
        return self.report, self.results, self.staff_page


@dataclass(frozen=True)
class BatchFolder:
    root: Path

    @property
    def dashboard(self) -> Path:
        return self.root / "index.html"

    @property
    def audit_page(self) -> Path:
        return self.root / "audit.html"

    @property
    def grades(self) -> Path:
        return self.root / "grades.csv"

    @property
    def history(self) -> Path:
        return self.root / "history"

    @property
    def outcomes(self) -> Path:
        return self.root / _STATE / "outcomes"

    @property
    def standings(self) -> Path:
        return self.root / _STATE / "standings.json"

    @property
    def class_record(self) -> Path:
        return self.root / "records" / "class.json.gz"

    @property
    def reports(self) -> Path:
        return self.root / "records" / "reports"

    @property
    def similarity_link(self) -> Path:
        """Holds the path of the similarity page, relative to the folder."""
        return self.root / "records" / "similarity-page.txt"

    @property
    def stamps(self) -> Path:
        return self.root / _STATE / "stamps.json"

    @property
    def assets(self) -> Path:
        return self.root / "staff" / "assets"

    @property
    def last_command(self) -> Path:
        return self.root / "records" / "command.json"

    def files_of(self, student_id: str) -> StudentFiles:
        return StudentFiles(
            report=self.root / "students" / student_id / "report.html",
            results=self.root / "students" / student_id / "results.json",
            staff_page=self.root / "staff" / f"{student_id}.html",
        )

    def keep_only(self, student_ids: Collection[str]) -> None:
        """Remove the pages of everyone else. Files that staff put beside them stay."""
        present = {path.name for path in self.root.glob("students/*") if path.is_dir()}
        for student_id in present.difference(student_ids):
            files = self.files_of(student_id)
            for path in files.pages:
                path.unlink(missing_ok=True)
            with suppress(OSError):
                files.report.parent.rmdir()


@contextmanager
def claim_folder(root: Path, assignment_name: str) -> Iterator[BatchFolder]:
    """Hold `root` for one run. It must be new, empty, or an earlier batch of this assignment."""
    _check_contents(root, assignment_name)
    folder = BatchFolder(root)
    with locked(folder):
        # Another run may have started and finished since the first look.
        _check_contents(root, assignment_name)
        manifest = {"format": FORMAT_VERSION, "assignment": assignment_name}
        write_atomically(root / MANIFEST, json.dumps(manifest) + "\n")
        for leftover in root.rglob(_HALF_WRITTEN):
            leftover.unlink(missing_ok=True)
        yield folder


def open_folder(root: Path) -> BatchFolder:
    """`root` must be an earlier batch, of any assignment."""
    if _assignment_of(root) is None:
        raise UsageError(f"{root} is not a batch. Give the --out folder of a `grader batch`.")
    return BatchFolder(root)


@contextmanager
def locked(folder: BatchFolder) -> Iterator[None]:
    """Keep other processes from writing the folder's pages."""
    root = folder.root
    try:
        (root / _STATE).mkdir(parents=True, exist_ok=True)
        lock = os.open(root / _STATE / "lock", os.O_RDWR | os.O_CREAT, 0o666)
    except (PermissionError, NotADirectoryError) as error:
        raise UsageError(
            f"Cannot write to {root}: {error.strerror}. Choose another folder for --out."
        ) from error
    try:
        _take_lock(lock, root)
        yield
    finally:
        os.close(lock)


def _take_lock(lock: int, root: Path) -> None:
    # Unlike flock, this kind of lock is not inherited by forked workers. It ends with this
    # process however that ends, so a killed run never blocks the next.
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EAGAIN):
            raise UsageError(
                f"Another `grader batch` is writing to {root}. Wait for it, or stop it."
            ) from error
        raise UsageError(
            f"Cannot lock {root}: {error.strerror}. Choose a folder on a local disk for --out."
        ) from error


def _check_contents(root: Path, assignment_name: str) -> None:
    if not root.exists():
        return
    if not root.is_dir():
        raise UsageError(f"{root} is a file. --out needs a folder.")
    held = _assignment_of(root)
    if held not in (None, assignment_name):
        raise UsageError(
            f"{root} holds the grades of {held}, not of {assignment_name}. "
            "Choose a new folder for --out."
        )
    if held is not None:
        return
    if (root / MANIFEST).exists():
        raise UsageError(
            f"{root / MANIFEST} is damaged, or not from `grader batch`. "
            "Choose a new folder for --out, and copy marks.csv into it after the first run."
        )
    foreign = sorted(p.name for p in root.iterdir() if not any(map(p.match, _LITTER)))
    if foreign:
        raise UsageError(
            f"{root} is not an earlier batch and is not empty (it holds {foreign[0]}). "
            "Choose a new folder for --out."
        )


def _assignment_of(root: Path) -> str | None:
    """The name in the manifest or, if that is lost or damaged, the one in the gradebook."""
    for name in (MANIFEST, RESULTS_FILE):
        with suppress(FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            stored = json.loads((root / name).read_bytes())
            if name == MANIFEST and (version := int(stored["format"])) > FORMAT_VERSION:
                raise UsageError(
                    f"{root} was written by a newer grader (format {version}; this one reads "
                    f"{FORMAT_VERSION}). Upgrade grader, or choose a new folder for --out."
                )
            return str(stored["assignment"])
    return None
