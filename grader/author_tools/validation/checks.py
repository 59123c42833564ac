"""The checks of `grader validate`. Each says what it found, and lists what is wrong."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from grader.answers.solution import model_solution
from grader.answers.tables import Prepared
from grader.author_tools.proof.measure import without_memory_cases
from grader.author_tools.validation.examples import departures, example_folders
from grader.basics.text import count_of, format_points
from grader.engine.grader import Grader
from grader.errors import UsageError
from grader.intake.single import read_submission
from grader.languages.registry import select_submission
from grader.records.outcome import Verdict
from grader.records.report import Report
from grader.records.submission import Submission
from grader.scoring import score

# The model solution must pass with this share of each time limit, and half of the memory.
TIME_SHARE = 0.2
STARTER_SHARE = 0.05


@dataclass(frozen=True)
class Checked:
    title: str
    found: str
    problems: tuple[str, ...] = ()
    skipped: bool = False


def run_checks(grader: Grader, only: str | None, jobs: int) -> Iterator[Checked]:
    if only is None:
        yield from check_assignment(grader)
    yield from _examples(grader, only, jobs)


def check_assignment(grader: Grader) -> Iterator[Checked]:
    return (check(grader) for check in (_points, _reference, _model, _margins, _starter))


def _points(grader: Grader) -> Checked:
    """The loader has refused sums that differ."""
    spec = grader.assignment.spec
    visible = sum(case.points for case in spec.cases if case.visible)
    total = f"{count_of(len(spec.cases), 'case')} add up to {format_points(spec.points)} points"
    return Checked("points", f"{total}; {format_points(visible)} points are visible")


def _reference(grader: Grader) -> Checked:
    spec = grader.assignment.spec
    if spec.reference.answers:
        return Checked("reference", "a kit holds recorded answers", skipped=True)
    if not (spec.reference.solution or spec.reference.python):
        return Checked("reference", "the cases state their own answers", skipped=True)
    if not any(case.kind in ("function", "program") for case in spec.cases):
        return Checked("reference", "the tests hold their own answers", skipped=True)
    with grader.builder.author_session.kept_open():
        first, second = grader.prepared, grader.preparer().everything()
    again = _contents(second)
    problems = [
        f'"{name}" has other inputs or answers the second time; seed all that is random'
        for name, content in _contents(first).items()
        if again.get(name) != content
    ]
    names = [v for mistake in spec.mistakes for v in mistake.variants]
    for name in filter(None, (*names, *(p.only_when or p.varies_with for p in spec.patterns))):
        grader.modules.function("feedback", name)
    pins = sum(
        "expect" in each.model_fields_set for c in spec.cases for each in (*c.calls, *c.runs)
    )
    found = f"agrees with {count_of(pins, 'pinned answer')}, and with itself"
    if dropped := sum(first.dropped.values()):
        found += f"; it gave no answer for {count_of(dropped, 'generated input')}, now dropped"
    return Checked("reference", found, tuple(problems))


def _contents(prepared: Prepared) -> dict[str, object]:
    tables = {name: (t.inputs.data, t.answers.data) for name, t in prepared.tables.items()}
    return {**tables, **prepared.runs}


def _model(grader: Grader) -> Checked:
    if not grader.assignment.spec.reference.solution:
        return Checked("model solution", "none is named", skipped=True)
    report = _grade(grader, model_solution(grader.assignment))
    problems = _shortcomings(report)
    leaks = {f for case in report.cases for f in case.outcome.findings if f.kind == "leak"}
    problems += sorted(f"{leak.place} {leak.message}" for leak in leaks)
    return Checked("model solution", f"scores {format_points(report.score)}", tuple(problems))


def _margins(grader: Grader) -> Checked:
    assignment = grader.assignment
    if not assignment.spec.reference.solution:
        return Checked("limits", "no model solution is named", skipped=True)
    limits = assignment.spec.limits
    tighter = {
        "call_cpu_seconds": limits.call_cpu_seconds * TIME_SHARE,
        "case_cpu_seconds": limits.case_cpu_seconds * TIME_SHARE,
        "memory_mb": limits.memory_mb // 2,
    }
    strict = without_memory_cases(grader, limits.model_copy(update=tighter))
    over = (Verdict.TIMED_OUT, Verdict.OUT_OF_MEMORY, Verdict.OVER_LIMIT)
    cases = strict.examine(model_solution(assignment), feedback=False).cases
    problems = [
        f'"{c.name}" leaves too little room; raise the limits' for c in cases if c.verdict in over
    ]
    found = "the model solution needs under a fifth of the time and half of the memory"
    return Checked("limits", found, tuple(problems))


def _starter(grader: Grader) -> Checked:
    assignment = grader.assignment
    submission = select_submission(assignment, assignment.files_under(assignment.spec.starter))
    if submission.problem is not None:
        return Checked("starter", "it holds nothing to hand in", skipped=True)
    report = _grade(grader, submission)
    # The stub of a course's own suite may be unfinished on purpose.
    may_not_build = assignment.spec.suite is not None
    problems = (
        [] if report.built or may_not_build else [f"it does not build:\n{report.compiler_output}"]
    )
    if report.score_before_penalty > STARTER_SHARE * report.max_score:
        passed = [f'"{case.outcome.name}"' for case in report.cases if case.score]
        problems.append(f"it earns over {STARTER_SHARE:.0%} by passing {', '.join(passed)}")
    return Checked(
        "starter", f"scores {format_points(report.score_before_penalty)}", tuple(problems)
    )


def _examples(grader: Grader, only: str | None, jobs: int) -> Iterator[Checked]:
    folders = [f for f in example_folders(grader.assignment) if (only or "") in f.name]
    if only is not None and not folders:
        raise UsageError(f'No example has "{only}" in its name.')
    if not folders:
        yield Checked("examples", "there are none", skipped=True)

    def check(folder: Path) -> Checked:
        report = _grade(grader, read_submission(grader.assignment, folder), overlap=jobs == 1)
        found = f"scores {format_points(report.score)}"
        return Checked(f"example {folder.name}", found, tuple(departures(folder, report)))

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(check, folders)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _grade(grader: Grader, submission: Submission, *, overlap: bool = True) -> Report:
    return score(grader.assignment, grader.examine(submission, overlap=overlap))


def _shortcomings(report: Report) -> list[str]:
    if not report.built or report.penalty:
        return [f"it does not build cleanly:\n{report.compiler_output}"]
    unpassed = (case.outcome for case in report.cases if case.outcome.verdict is not Verdict.PASSED)
    return [f'"{outcome.name}": {outcome.summary}' for outcome in unpassed]
