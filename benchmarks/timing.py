"""Running a command under a stopwatch."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

GRADER = (str(Path(sys.executable).with_name("grader")),)
SAMPLE_SECONDS = 0.5
# CI's variables switch on annotations, and an installed package always has its bytecode.
_LEFT_OUT = ("GITHUB_", "PYTHONDONTWRITEBYTECODE")


class BenchmarkError(Exception):
    """A command did not do its work, so its time would mean nothing."""


@dataclass(frozen=True)
class Timed:
    seconds: float
    # Both streams.
    output: str
    peak_mb: float


def inherited_environment() -> dict[str, str]:
    """Locating wrong lines is off, as it has a budget and a row of its own."""
    kept = {key: value for key, value in os.environ.items() if not key.startswith(_LEFT_OUT)}
    return kept | {"GRADER_LOCATE": "0"}


def timed(
    argv: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    watch_memory: bool = False,
) -> Timed:
    """The wall time of a command that must succeed."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        started = time.perf_counter()
        with (
            subprocess.Popen(
                argv,
                cwd=cwd,
                env={**inherited_environment(), **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            ) as process,
            _memory_samples(process.pid, watch_memory) as samples,
        ):
            status = process.wait()
            seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read()
    if status != 0:
        raise BenchmarkError(f"{' '.join(map(str, argv))} ended with {status}:\n{output[-2000:]}")
    return Timed(seconds, output, max(samples, default=0))


@contextmanager
def _memory_samples(pid: int, wanted: bool) -> Iterator[list[float]]:
    samples: list[float] = []
    over = threading.Event()

    def sample() -> None:
        while not over.wait(SAMPLE_SECONDS):
            samples.append(_harness_mb(pid))

    if wanted:
        threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        over.set()


def _harness_mb(pid: int) -> float:
    """A process and the workers forked from it, with each shared page counted once (PSS)."""
    kilobytes = 0
    with suppress(OSError):
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        for member in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
            with suppress(OSError):
                if Path(f"/proc/{member}/cmdline").read_bytes() == command:
                    totals = Path(f"/proc/{member}/smaps_rollup").read_text()
                    kilobytes += sum(map(int, re.findall(r"^Pss:\s*(\d+)", totals, re.MULTILINE)))
    return kilobytes / 1024
