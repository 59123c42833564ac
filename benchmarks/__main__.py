"""Measures the chosen rows and prints them as a Markdown table."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.marking import marking_rows
from benchmarks.one_student import check_rows, first_run_rows, help_rows, watch_rows
from benchmarks.python import python_rows
from benchmarks.settings import Settings, why_not
from benchmarks.similarity import similarity_rows
from benchmarks.suites import suite_rows
from benchmarks.table import Row, hardware, markdown
from benchmarks.timing import BenchmarkError
from benchmarks.whole_class import (
    SCALE_FACTOR,
    bridge_rows,
    docker_rows,
    locating_rows,
    poker_rows,
    scale_rows,
)
from grader.errors import GraderError

SMALL_ASSIGNMENT = Path(__file__).with_name("dates")
ROWS: dict[str, Callable[[Settings], Iterator[Row]]] = {
    "help": help_rows,
    "check": check_rows,
    "first-run": first_run_rows,
    "watch": watch_rows,
    "suites": suite_rows,
    "python": python_rows,
    "poker": poker_rows,
    "locating": locating_rows,
    "bridge": bridge_rows,
    "docker": docker_rows,
    "scale": scale_rows,
    "similar": similarity_rows,
    "marking": marking_rows,
}


def main() -> int:
    options = _parse_options()
    machine = hardware()
    rows: list[Row] = []
    status = 0
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as scratch:
        os.environ["GRADER_CACHE"] = str(Path(scratch, "cache"))
        settings = Settings(
            work=Path(scratch),
            sandbox=options.sandbox or ("process" if why_not("bubblewrap") else "bubblewrap"),
            repeats=options.repeats,
            class_size=options.size,
            sample=options.sample,
            scale_assignment=options.scale_assignment,
        )
        for name in dict.fromkeys(options.rows or ROWS):
            print(f"{time.strftime('%H:%M:%S')} measuring {name}", file=sys.stderr)
            try:
                for row in ROWS[name](settings):
                    rows.append(row)
                    print("  " + " | ".join(row.cells()), file=sys.stderr)
            except (BenchmarkError, GraderError) as error:
                print(f"  {name} failed: {error}", file=sys.stderr)
                status = 1
    print(f"{markdown(rows)}\n\nMeasured on {machine}.")
    return status


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all")
    add("--size", type=_positive, default=36, help="students in a poker batch (%(default)s)")
    add("--repeats", type=_positive, default=3, help="runs behind each median (%(default)s)")
    add("--sample", type=_positive, default=6, help="examples behind a class (%(default)s)")
    add("--sandbox", choices=("bubblewrap", "process"), help="for the rows without Docker")
    add(
        "--scale-assignment",
        default=str(SMALL_ASSIGNMENT),
        metavar="ASSIGNMENT",
        help=f"for the class of {SCALE_FACTOR} times the size; by default a small one",
    )
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    if sys.platform != "linux":
        parser.error("the benchmarks need Linux")
    return options


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)


if __name__ == "__main__":
    sys.exit(main())
