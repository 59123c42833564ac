"""What a folder of inputs and answers is to become: the files to copy, and the YAML's keys."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grader.answers.stated import is_binary
from grader.assignment.answer_files import AnswerPair, find_pairs, weight_of
from grader.assignment.loader import MAX_FILE_BYTES
from grader.assignment.spec import LimitsSpec
from grader.errors import UsageError

DEFAULT_POINTS = 100
MAX_OUTPUT_KB = 16384
HIDDEN = "after_published"
_HIDDEN_FOLDERS = ("hidden", "secret", "private")


@dataclass
class AnswerLayout:
    """An assignment before its YAML is written."""

    files: dict[str, bytes] = field(default_factory=dict)
    # The entries of `answer_files`, less the keys that all of them have.
    entries: list[dict[str, Any]] = field(default_factory=list)
    # Ways to match output, to be tried on the solution in this order.
    matches: list[dict[str, Any]] = field(default_factory=list)
    points: float = DEFAULT_POINTS
    title: str = ""
    limits: dict[str, float] = field(default_factory=dict)
    # Further top-level keys, and Debian packages.
    keys: dict[str, Any] = field(default_factory=dict)
    packages: list[str] = field(default_factory=list)
    contest: bool = False
    # Each guess, as a sentence for the instructor.
    remarks: list[str] = field(default_factory=list)
    # Programs with a known result: whether each should get full marks.
    known_programs: dict[Path, bool] = field(default_factory=dict)

    def copy(self, source: Path, pairs: Iterable[AnswerPair], to: str, below: str = "") -> None:
        """Copies the pairs' files, by their paths below a folder of the source."""
        for pair in pairs:
            for path in (*pair.by_role.values(), *pair.data_files.values()):
                name = posixpath.join(to, posixpath.relpath(path, below or "."))
                self.files[name] = read_file(source / path)
            # Room for a wordy program, whose output should be judged and not cut off.
            wanted_kb = 2 * (source / pair.by_role["stdout"]).stat().st_size >> 10
            if wanted_kb > self.limits.get("output_kb", LimitsSpec().output_kb):
                self.limits["output_kb"] = min(wanted_kb, MAX_OUTPUT_KB)


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB. Leave it out.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def course_plan(source: Path, code: bytes) -> AnswerLayout:
    """`code` is the solution's text, which may name data files."""
    plan, pairs = AnswerLayout(), find_pairs(source)
    hidden = [p for p in pairs if set(p.name.lower().split("/")[:-1]) & {*_HIDDEN_FOLDERS}]
    visible = [pair for pair in pairs if pair not in hidden]
    for to, chosen in (("tests", visible), ("hidden", hidden)):
        if chosen:
            paths = [path for pair in chosen for path in pair.by_role.values()]
            below = posixpath.commonpath([posixpath.dirname(path) for path in paths])
            # A lone test's own folder is its name, and holds its data files.
            if any(pair.name == below for pair in chosen):
                below = posixpath.dirname(below)
            plan.copy(source, chosen, to, below)
            plan.entries.append({"folder": to} | ({"visibility": HIDDEN} if to == "hidden" else {}))
    weights = [weight_of(source, pair) for pair in pairs]
    if any(weight is not None for weight in weights):
        plan.points = sum(1 if weight is None else weight for weight in weights)
    plan.matches = [{"ignore": ["trailing_blanks"]}, {"compare": "tokens"}, {"compare": "numbers"}]
    _add_shared_data(plan, source, pairs, code)
    if legacy := [name for name, content in plan.files.items() if _is_legacy_text(content)]:
        plan.remarks.append(
            f"{legacy[0]} is not UTF-8, and is used byte for byte. If it is text, save it as UTF-8."
        )
    return plan


def _add_shared_data(
    plan: AnswerLayout, source: Path, pairs: list[AnswerPair], code: bytes
) -> None:
    """Gives every run the files of the folder that the solution, an argument or an input names."""
    local = {name for pair in pairs for name in pair.data_files}
    inputs = [read_file(source / p.by_role["stdin"])[:1000] for p in pairs if "stdin" in p.by_role]
    quoted = [*re.findall(rb"""["']([\w./-]{3,200})["']""", code), *b" ".join(inputs).split()]
    names = {name.decode(errors="replace") for name in quoted}
    names |= {argument for pair in pairs for argument in pair.args}
    shared = {}
    for name in sorted(set(map(posixpath.normpath, names)) - local):
        is_plain = re.fullmatch(r"\w[\w.-]{0,100}(/\w[\w.-]{0,100}){0,8}", name, re.ASCII)
        is_header = f'include "{name}"'.encode() in code
        if is_plain and not is_header and (source / name).is_file():
            shared[name] = f"data/{name}"
            plan.files[shared[name]] = read_file(source / name)
    if shared:
        plan.remarks.append(f"Every run is given {', '.join(shared)}.")
        plan.entries = [entry | {"data_files": shared} for entry in plan.entries]


def _is_legacy_text(content: bytes) -> bool:
    is_utf_8 = content.decode(errors="replace").encode() == content
    return not (is_utf_8 or is_binary(content))
