"""The speed and memory of `grader similar`, beside copydetect and compare50.

Run it as `python -m benchmarks.similarity`. The peers are installed once, under `build/`.
"""

import argparse
import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.made_up_programs import program
from benchmarks.table import Row, hardware, markdown
from benchmarks.timing import GRADER, BenchmarkError, Timed, timed
from grader.basics.resources import DATA

PEERS = ("copydetect==0.5.0", "compare50==1.2.15")
VENV = DATA / "build" / "similarity-peers"
SCALE_FACTOR = 10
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


def similarity_rows(work: Path, size: int) -> Iterator[Row]:
    ours = time_ours(work / "small", size)
    students = sorted(f"class/{path.name}" for path in (work / "small" / "class").iterdir())
    for peer, arguments, limit in (
        ("copydetect", ["--test-dirs", "class", "--extensions", "c", "--disable-autoopen"], 0.5),
        ("compare50", [*students, "--output", "compare50"], 1),
    ):
        theirs = timed([_peers_python(), "-m", peer, *arguments], cwd=work / "small")
        basis = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s"
        measure = f"`similar` on {size:,} submissions, over {peer}"
        yield Row(measure, ours.seconds / theirs.seconds, limit, " x", basis)
    large = time_ours(work / "large", size * SCALE_FACTOR)
    measure = f"`similar` on {size * SCALE_FACTOR:,}"
    basis = f"{large.seconds:.1f} s against {ours.seconds:.1f} s"
    yield Row(f"{measure}, over {size:,}", large.seconds / ours.seconds, 15, " x", basis)
    yield Row(f"{measure}: peak memory", large.peak_mb, 1024, " MB", "sampled twice a second")


def _peers_python() -> Path:
    if not (VENV / "bin" / "compare50").exists():
        timed([sys.executable, "-m", "venv", VENV])
        timed([VENV / "bin" / "pip", "install", "--quiet", *PEERS])
    return VENV / "bin" / "python"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.similarity", description=__doc__)
    parser.add_argument("--size", type=int, default=300, help="submissions (%(default)s)")
    size, machine = parser.parse_args().size, hardware()
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as scratch:
        try:
            rows = list(similarity_rows(Path(scratch), size))
        except BenchmarkError as error:
            sys.exit(str(error))
    print(f"{markdown(rows)}\n\nMeasured on {machine}.")


if __name__ == "__main__":
    main()
