"""The peer: check50, offline, with 50 seeded poker cases and one valgrind check."""

import json
import runpy
import shutil
import sys
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.timing import BenchmarkError, timed
from grader.basics.resources import BUILT_IN_ASSIGNMENTS, DATA

VERSION = "3.5.0"
CASE_COUNT = 50
SEED = 1
VENV = DATA / "build" / f"check50-{VERSION}"


class Check50:
    def __init__(self, work: Path) -> None:
        self._program = _installed()
        self._checks = work / "check50"
        shutil.copytree(Path(__file__).with_name("check50_poker"), self._checks)
        shutil.copy(BUILT_IN_ASSIGNMENTS / "poker/starter/poker.h", self._checks)
        reference = runpy.run_path(str(DATA / "reference/poker.py"))
        random = Random(SEED)
        cases = [_case(reference, random, number) for number in range(CASE_COUNT)]
        (self._checks / "cases.json").write_text(json.dumps(cases))

    def seconds(self, submission: Path) -> float:
        """For a folder with a right poker.c."""
        results = self._checks.with_name("check50.json")
        options = ("--output", "json", "--output-file", str(results), "--log-level", "error")
        run = timed([self._program, "--dev", self._checks, *options], cwd=submission)
        checks = json.loads(results.read_text()).get("results", [])
        if sum(check["passed"] is True for check in checks) != CASE_COUNT + 2:
            raise BenchmarkError(f"check50 did not pass every check:\n{results.read_text()[:2000]}")
        return run.seconds


def _installed() -> Path:
    """In an environment of its own, which is kept for the next run."""
    program = VENV / "bin" / "check50"
    if not program.exists():
        timed([sys.executable, "-m", "venv", VENV])
        timed([VENV / "bin" / "pip", "install", "--quiet", f"check50=={VERSION}"])
    return program


def _case(reference: dict[str, Any], random: Random, number: int) -> tuple[str, str]:
    """The arguments of ask.c, and the line that it must print."""
    deck = reference["NEW_DECK"]
    kind = ("shuffle", "sort", "evaluate", "evaluate", "compare")[number % 5]
    if kind == "shuffle":
        seed = random.getrandbits(32)
        return f"shuffle {seed}", " ".join(reference["shuffled"](deck, seed)[:-6:-1])
    places = random.sample(range(len(deck)), 10 if kind == "compare" else 5)
    cards = [deck[place] for place in places]
    if kind == "sort":
        answer = " ".join(reference["hand_sort"](cards))
    elif kind == "evaluate":
        answer = str(reference["strength"](cards).category)
    else:
        answer = reference["hand_compare"](cards[:5], cards[5:])
    return " ".join([kind, *map(str, places)]), answer
