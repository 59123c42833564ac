"""Classes in which no two submissions are alike, made from an assignment's examples."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from random import Random

from benchmarks.floor import RecordingSandbox, write_script
from benchmarks.timing import BenchmarkError
from grader.assignment.loader import load_assignment
from grader.assignment.model import Assignment
from grader.bundle.portable import portable_assignment_files
from grader.engine.grader import Grader
from grader.intake.single import read_submission
from grader.records.outcome import Verdict
from grader.records.report import Report, Status
from grader.records.submission import Submission
from grader.sandbox.choose import choose_sandbox
from grader.scoring import score

SEED = 1
# Waiting for a limit takes as long with a harness as without, which would flatter the ratios.
_AT_A_LIMIT = (Verdict.TIMED_OUT, Verdict.OUT_OF_MEMORY, Verdict.OVER_LIMIT)
_VARIANT = "\nint benchmark_variant_{number} = {number};\n"
# It ends the output with a line of blanks that spells the number.
_SIGNATURE = """
#ifdef __cplusplus
extern "C"
#endif
long benchmark_write(int, const char *, unsigned long) __asm__("write");
__attribute__((destructor)) static void benchmark_sign(void) {{
    benchmark_write(1, "\\n{blanks}\\n", {size});
}}
"""


@dataclass(frozen=True)
class Original:
    """An example that members of the class are varied from."""

    submission: Submission
    score: float
    floor_script: Path


def choose_originals(
    assignment: Assignment, count: int, sandbox: str, work: Path
) -> list[Original]:
    """A seeded choice of examples, right and wrong ones by turns, each with its floor."""
    originals: list[Original] = []
    recorder = RecordingSandbox(choose_sandbox(sandbox, allow_unprotected=False))
    with closing(recorder):
        grader = Grader(assignment, recorder, shortcuts=False)
        # What this builds is cached, and is no part of a floor.
        grader.prepare()
        for folder in _examples_by_turns(assignment):
            submission = read_submission(assignment, folder)
            recorder.steps.clear()
            report = score(assignment, grader.examine(submission, overlap=False, feedback=False))
            if _is_ordinary(report):
                script = write_script(recorder.steps, work / folder.name)
                originals.append(Original(submission, report.score, script))
            if len(originals) == count:
                break
    if not originals:
        raise BenchmarkError(f"{assignment.spec.name} has no example that builds and is graded.")
    return originals


def _examples_by_turns(assignment: Assignment) -> Iterator[Path]:
    examples = assignment.folder / (assignment.spec.examples or "examples")
    verdicts = sorted(examples.glob("*/verdict.yaml"))
    Random(SEED).shuffle(verdicts)
    wrong = [path for path in verdicts if "loses:" in path.read_text()]
    right = [path for path in verdicts if path not in wrong]
    return (path.parent for pair in zip_longest(right, wrong) for path in pair if path)


def _is_ordinary(report: Report) -> bool:
    limited = any(case.outcome.verdict in _AT_A_LIMIT for case in report.cases)
    complete = report.status is Status.GRADED and not report.unchecked_points
    return complete and report.built and not limited


def write_variant(submission: Submission, number: int, folder: Path, signed: bool = False) -> Path:
    """The same behaviour in another source and another object file, so no cache can answer.

    A `signed` one also has an output of its own.
    """
    mark = _VARIANT.format(number=number)
    if signed:
        blanks = f"{number:b}".translate(str.maketrans("01", " \t"))
        mark += _SIGNATURE.format(blanks=blanks, size=len(blanks) + 2)
    for name, text in submission.sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + mark * (name == submission.units[0]), encoding="utf-8")
    return folder


def write_class(
    originals: Sequence[Original], size: int, folder: Path, *, signed: bool = False
) -> dict[str, float]:
    """Returns the score that each student must get."""
    scores = {}
    for number in range(size):
        original, student = originals[number % len(originals)], f"student-{number:04}"
        write_variant(original.submission, number, folder / student, signed)
        scores[student] = original.score
    return scores


def check_scores(out: Path, expected: dict[str, float], factor: float = 1) -> None:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {row["student"]: row["score"] for row in csv.DictReader(file)}
    wrong = (
        student
        for student, points in expected.items()
        if not found.get(student) or abs(float(found[student]) - factor * points) > 0.01
    )
    if some := list(islice(wrong, 3)):
        raise BenchmarkError(f"{out} does not give the expected score to {', '.join(some)}.")


def editable_copy(name: str, folder: Path) -> Path:
    for path, content in portable_assignment_files(load_assignment(name)).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
