"""`grader validate --mutate`: which mistakes in the model solution would cost no points."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from grader.answers.solution import model_solution
from grader.author_tools.mutation.grading import MutantGrader, MutantStatus, OnProgress
from grader.author_tools.mutation.harmless import HARMLESS_FILE, harmless_changes
from grader.basics.cores import usable_cores
from grader.basics.text import count_of, printable
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.languages.source_records import Mutant

_LISTED = {
    MutantStatus.CAUGHT_BY_HIDDEN: (
        "These pass every visible case, and only a hidden one catches them"
    ),
    MutantStatus.NEEDS_REVIEW: "These fail no case, and would be sent to staff for review",
    MutantStatus.SURVIVED: "These survive all cases",
}


def report_mutants(grader: Grader, jobs: int | None) -> int:
    """Print what becomes of each mutant. Returns how many survive all cases."""
    assignment = grader.assignment
    if not assignment.spec.reference.solution:
        raise AssignmentError(
            "There is no model solution to mutate. Name its files under `reference.solution`."
        )
    model, marks = model_solution(assignment), harmless_changes(assignment.folder)
    runs_main = any(case.kind in ("program", "dialogue") for case in assignment.spec.cases)
    mutants = [
        mutant
        for file, text in model.sources.items()
        for mutant in grader.language.mutants(file, text, spare_main=not runs_main)
    ]
    with _progress() as on_progress:
        statuses = MutantGrader(grader, model, jobs or usable_cores(), on_progress).statuses_of(
            mutants
        )

    defined = {n: grader.language.definitions(n, text) for n, text in model.sources.items()}
    functions = {
        m: next((d.name for d in defined[m.file] if d.first_line <= m.line <= d.last_line), None)
        for m in mutants
    }
    survivors = [mutant for mutant in mutants if statuses[mutant] is MutantStatus.SURVIVED]
    marked = {mark: [m for m in survivors if mark.describes(m, functions[m])] for mark in marks}
    statuses |= {mutant: MutantStatus.HARMLESS for own in marked.values() for mutant in own}

    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    _print_by_function(console, functions, statuses)
    for status, heading in _LISTED.items():
        if listed := [mutant for mutant in mutants if statuses[mutant] is status]:
            console.print(f"\n{heading} ({len(listed):,}):", style="bold")
            _print_diffs(console, listed)
    _print_counts(console, statuses)
    for mark in (mark for mark in marks if not marked[mark]):
        said = f"No survivor is `{printable(mark.becomes)}`: remove it from {HARMLESS_FILE}."
        console.print(said, style="yellow")
    for shortfall in grader.toolchain.shortfalls:
        console.print(f"The counts are provisional: {printable(shortfall)}", style="yellow")
    return sum(status is MutantStatus.SURVIVED for status in statuses.values())


@contextmanager
def _progress() -> Iterator[OnProgress]:
    console = Console(stderr=True, highlight=False)
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn())
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Checking the model solution", total=None)

        def show(stage: str, done: int, total: int) -> None:
            if done == 0:
                bar.reset(task, total=total, description=f"{stage} mutants")
            bar.update(task, completed=done)
            # A log has no bar, so it gets a line for each quarter.
            if bar.disable and done and done * 4 // total > (done - 1) * 4 // total:
                console.print(f"{stage} mutants: {done:,} of {total:,}")

        yield show


def _print_by_function(
    console: Console,
    functions: Mapping[Mutant, str | None],
    statuses: Mapping[Mutant, MutantStatus],
) -> None:
    counts: dict[str, Counter[MutantStatus]] = defaultdict(Counter)
    for mutant, status in statuses.items():
        counts[functions[mutant] or "(outside functions)"][status] += 1
    survivors = {name: own for name, own in counts.items() if own[MutantStatus.SURVIVED]}
    if survivors:
        console.print("\nSurvivors by function:", style="bold")
    for name, own in sorted(survivors.items(), key=lambda item: -item[1][MutantStatus.SURVIVED]):
        graded = sum(own[status] for status in (MutantStatus.CAUGHT_BY_VISIBLE, *_LISTED))
        console.print(f"  {own[MutantStatus.SURVIVED]:>4} of {graded:<4} {printable(name)}")


def _print_diffs(console: Console, mutants: list[Mutant]) -> None:
    for (file, line, before), alike in groupby(mutants, lambda m: (m.file, m.line, m.before)):
        console.print(f"  {printable(file)}:{line}", style="cyan")
        indent = len(before[0]) - len(before[0].lstrip())
        _print_lines(console, "-", before, indent, "red")
        for mutant in alike:
            _print_lines(console, "+", mutant.after, indent, "green")


def _print_lines(
    console: Console, mark: str, lines: tuple[str, ...], indent: int, style: str
) -> None:
    for line in lines:
        console.print(
            f"    {mark} {printable(line[:indent].lstrip() + line[indent:])}", style=style
        )


def _print_counts(console: Console, statuses: Mapping[Mutant, MutantStatus]) -> None:
    counts = Counter(statuses.values())
    console.print(f"\n{count_of(len(statuses), 'mutant')} of the model solution:", style="bold")
    for status, meaning in (
        (MutantStatus.NOT_BUILT, "set aside: did not build"),
        (MutantStatus.SAME_CODE, "set aside: compiled to the same code as the solution"),
        (MutantStatus.DUPLICATE, "set aside: compiled to the same code as another mutant"),
        (MutantStatus.HARMLESS, f"set aside: survived, and are marked in {HARMLESS_FILE}"),
        (MutantStatus.CAUGHT_BY_VISIBLE, "caught by a visible case"),
        (MutantStatus.CAUGHT_BY_HIDDEN, "caught only by a hidden case"),
        (MutantStatus.NEEDS_REVIEW, "sent for review"),
        (MutantStatus.SURVIVED, "survived all cases"),
    ):
        console.print(f"  {counts[status]:>5,}  {meaning}")
    if counts[MutantStatus.SURVIVED]:
        console.print(
            "For each survivor that breaks what the assignment promises, add a case. "
            f"Mark the others in {HARMLESS_FILE}."
        )
