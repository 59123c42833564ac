"""What the terminal says when a batch is done."""

import shlex
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

from grader.basics.text import count_of, format_points, printable
from grader.batch.attention import CONFIRM_REMEDY, Concern
from grader.batch.regrade import Move
from grader.batch.result import ClassResult
from grader.records.report import Status
from grader.render.workflow_commands import defused

LINES_LISTED = 10
CASES_LISTED = 2
GROUPS_LISTED = 3

Line = tuple[str, str]  # text and style


def print_batch_report(result: ClassResult, console: Console | None = None) -> None:
    console = console or Console(highlight=False)
    for section in (_notices, _figures, _queue, _regrade, _places):
        lines = list(section(result))
        if lines:
            console.print()
        for text, style in lines:
            console.print(Text(defused(printable(text).replace("\n", " ")), style), soft_wrap=True)


def _notices(result: ClassResult) -> Iterator[Line]:
    for notice in result.notices[:LINES_LISTED]:
        yield f"{notice.title}: {notice.text}", "yellow" if notice.tone == "warn" else ""
    yield from _more(len(result.notices), "on the dashboard")


def _figures(result: ClassResult) -> Iterator[Line]:
    counts = ", ".join(
        f"{result.count(status):,} {status.value.replace('_', ' ')}"
        for status in Status
        if result.count(status)
    )
    yield f"{result.outline.title}: {counts}", "bold"
    if scores := result.scores:
        median, mean = statistics.median(scores), statistics.fmean(scores)
        top = format_points(result.outline.max_score)
        yield f"  Median {format_points(median)}, mean {mean:.1f}, out of {top}.", ""
    for group in result.groups[:GROUPS_LISTED]:
        if len(group.members) > 1:
            what = f"{group.behaviour.title} ({group.behaviour.tag})"
            yield f"  {count_of(len(group.members), 'student')}: {what}", ""
    if identical := result.record.identical:
        students = count_of(sum(map(len, identical)), "student")
        yield f"  {students} handed in the same code as another: see the dashboard.", ""
    if suspect := [rate.name for rate in result.rates if rate.suspect]:
        cases = count_of(len(suspect), "case")
        yield f'  Nearly everyone fails {cases}, such as "{suspect[0]}".', "yellow"


def _queue(result: ClassResult) -> Iterator[Line]:
    counts = Counter(item.concern for item in result.queue)
    if counts:
        kinds = ", ".join(f"{concern.value.lower()}: {n:,}" for concern, n in counts.items())
        yield f"Needs a human ({kinds})", "bold"
    for case in result.unconfirmed[:LINES_LISTED]:
        hit = count_of(len(case.members), "student")
        given = f" Its smallest failing input is {case.smallest_input}" * bool(case.smallest_input)
        yield f'  The guessed case "{case.name}" took points from {hit}.{given}', "yellow"
    if result.unconfirmed:
        yield f"  Those totals wait. {CONFIRM_REMEDY}", "yellow"
    for item in result.student_queue[:LINES_LISTED]:
        style = "red" if item.concern is Concern.ERROR else ""
        yield f"  {item.student.id}: {item.concern.value}. {item.reason}", style
    yield from _more(len(result.student_queue), "on the dashboard")
    if counts[Concern.ERROR]:
        yield "  An error has no score. The same command tries those submissions again.", "red"


def _regrade(result: ClassResult) -> Iterator[Line]:
    regrade = result.regrade
    if regrade is None or not result.regraded_now:
        return
    yield f"Since the last run, {count_of(regrade.count, 'score')} moved", "bold"
    for move in regrade.moves[:LINES_LISTED]:
        yield f"  {_described(move)}", ""
    yield from _more(regrade.count, f"in {result.folder.root / regrade.changes_file}")


def _described(move: Move) -> str:
    change = f"{move.before} → {move.after}"
    if move.before == move.after and move.total_before is not None:
        after = "withheld" if move.total_after is None else format_points(move.total_after)
        change = f"total {format_points(move.total_before)} → {after}"
    details = [", ".join(move.causes), *map(str, move.cases[:CASES_LISTED])]
    if len(move.cases) > CASES_LISTED:
        details.append(count_of(len(move.cases) - CASES_LISTED, "more case"))
    return f"{move.student}: {change} ({'; '.join(details)})"


def _places(result: ClassResult) -> Iterator[Line]:
    root = result.folder.root
    yield f"Dashboard  {result.folder.dashboard.resolve()}", "bold"
    yield f"Grades     {result.folder.grades}", ""
    report = Path(root, "students", "ID", "report.html")
    yield f"Hand back  {report} (all other files are for staff)", ""
    if result.unmarked:
        how = f"grader mark {shlex.quote(str(root))}, or {root / 'marks.csv'}"
        yield f"Mark       {how} ({result.unmarked:,} unmarked)", ""
    yield f"Export     grader export {shlex.quote(str(root))} --to canvas|moodle FILE.csv", ""
    yield "           and --to canvas-feedback|moodle-feedback for the reports", ""


def _more(total: int, where: str) -> Iterator[Line]:
    if total > LINES_LISTED:
        yield f"  ... and {total - LINES_LISTED:,} more {where}", "dim"
