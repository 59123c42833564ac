"""The speed and memory of `grader similar`, beside copydetect.

The peer is installed once, under `build/`.
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.made_up_programs import program
from benchmarks.settings import Settings
from benchmarks.table import Row
from benchmarks.timing import GRADER, BenchmarkError, Timed, timed
from grader.basics.resources import DATA

PEER = "copydetect==0.5.0"
VENV = DATA / "build" / "similarity-peers"
SCALE_FACTOR = 10
# A smaller class would time little but the start of each tool.
STUDENTS = 300
STUDENTS_FOR_EACH_COPY = 20


def write_class(folder: Path, size: int) -> set[frozenset[str]]:
    """Returns the pairs in which one is a disguised copy of the other."""
    copies = set()
    for number in range(size):
        is_copy = number % STUDENTS_FOR_EACH_COPY == 1
        (folder / f"s{number}").mkdir(parents=True)
        text = program(number - is_copy, disguise=is_copy)
        (folder / f"s{number}" / "main.c").write_text(text)
        if is_copy:
            copies.add(frozenset((f"s{number - 1}", f"s{number}")))
    return copies


def time_ours(folder: Path, size: int) -> Timed:
    """It counts only if the copies come out on top."""
    copies = write_class(folder / "class", size)
    run = timed([*GRADER, "similar", "class", "--out", "out"], cwd=folder, watch_memory=True)
    with (folder / "out" / "pairs.csv").open(newline="") as file:
        ranked = [frozenset((row["a"], row["b"])) for row in csv.DictReader(file)]
    if set(ranked[: len(copies)]) != copies:
        raise BenchmarkError(f"The {len(copies)} copies among {size} were not ranked first.")
    return run


def similarity_rows(settings: Settings) -> Iterator[Row]:
    work, size = settings.work / "similar", STUDENTS
    ours = time_ours(work / "small", size)
    arguments = ["--test-dirs", "class", "--extensions", "c", "--disable-autoopen"]
    theirs = timed([_peers_python(), "-m", "copydetect", *arguments], cwd=work / "small")
    basis = f"{size:,} students: {ours.seconds:.1f} s against {theirs.seconds:.1f} s"
    yield Row("`similar`, against copydetect", ours.seconds / theirs.seconds, 0.5, " x", basis)
    large = time_ours(work / "large", size * SCALE_FACTOR)
    measure = f"`similar`, against a class of 1/{SCALE_FACTOR} the size"
    many = f"{size * SCALE_FACTOR:,} students"
    basis = f"{many}: {large.seconds:.1f} s; {size:,}: {ours.seconds:.1f} s"
    yield Row(measure, large.seconds / ours.seconds, 15, " x", basis)
    yield Row("The memory of `similar`", large.peak_mb, 1024, " MB", many)


def _peers_python() -> Path:
    if not (VENV / "bin" / "copydetect").exists():
        timed([sys.executable, "-m", "venv", VENV])
        timed([VENV / "bin" / "pip", "install", "--quiet", PEER])
    return VENV / "bin" / "python"
