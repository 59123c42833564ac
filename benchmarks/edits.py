"""The edits that an instructor makes to an assignment between two runs of a batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from grader.assignment.loader import SPEC_FILE

SMALL_CASE = "hand_sort handles two cards, one card and none"


def double_weights(folder: Path) -> None:
    with _editing(folder) as spec:
        for holder in (spec, *spec["parts"], *_cases(spec)):
            holder["points"] = 2 * float(holder["points"])


def reword_hint_and_starter(folder: Path) -> None:
    with _editing(folder) as spec:
        for mistake in spec["mistakes"]:
            mistake["hint"] += " Take your time."
    with (folder / "starter/poker.c").open("a", encoding="utf-8") as starter:
        starter.write("\n// Good luck.\n")


def rename_small_case(folder: Path) -> None:
    with _editing(folder) as spec:
        _small_case(spec)["name"] += " at all"


def change_small_case(folder: Path) -> None:
    """Two memory cases repeat it, so the new call must also run under both tools."""
    with _editing(folder) as spec:
        _small_case(spec)["calls"][0] = {"with": "4H QD", "expect": "QD 4H"}


def _small_case(spec: Any) -> Any:
    return next(case for case in _cases(spec) if case["name"].startswith(SMALL_CASE))


def _cases(spec: Any) -> list[Any]:
    return [case for part in spec["parts"] for case in part["cases"]]


@contextmanager
def _editing(folder: Path) -> Iterator[Any]:
    spec = yaml.safe_load((folder / SPEC_FILE).read_bytes())
    yield spec
    (folder / SPEC_FILE).write_text(yaml.safe_dump(spec, sort_keys=False), encoding="utf-8")
