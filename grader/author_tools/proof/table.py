"""The table of `ProofRow`s, as lines of text."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import wrap

from grader.author_tools.proof.measure import ProofRow
from grader.basics.text import count_of, format_points

WIDTH = 100
MAX_LINES_NAMED = 8
MAX_UNMEASURED_ROWS = 12


def table_lines(rows: Sequence[ProofRow]) -> list[str]:
    """The table, then what it leaves open. The text is the author's, and not yet `printable`."""
    if len(rows) > MAX_UNMEASURED_ROWS and not any(row.lines or row.gap for row in rows):
        rows = [ProofRow("all", sum(row.points for row in rows), f"{len(rows)} groups of cases")]
    cells = [("", "Lines", "Mutants", "Inputs"), ("", "reached", "caught", "dropped")]
    cells += [(r.name, _share(r.lines), _share(r.mutants), f"{r.dropped:,}") for r in rows]
    told = ["", "Ranges", *(row.inputs + " (guessed)" * row.unconfirmed for row in rows)]
    widths = [max(len(each[column]) for each in cells) for column in range(4)]
    lines = []
    for (name, *figures), words in zip(cells, told, strict=True):
        padded = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        start = "  ".join([name.ljust(widths[0]), *padded, ""])
        first, *rest = wrap(words, max(WIDTH - len(start), 40), break_on_hyphens=False) or [""]
        lines += [(start + first).rstrip(), *(" " * len(start) + line for line in rest)]
    unreached = sorted({line for row in rows for line in row.unreached})
    for file, own in groupby(unreached, key=lambda line: line[0]):
        numbers = [str(number) for _, number in own]
        more = len(numbers) - MAX_LINES_NAMED
        listed = ", ".join(numbers[:MAX_LINES_NAMED]) + f" and {more} more" * (more > 0)
        lines.append(f"Not reached in {file}: line{'s' * (len(numbers) > 1)} {listed}.")
    return lines + [
        f"GAP  {row.name}: {row.gap} passes all of its cases, which carry "
        + (f"{format_points(row.points)} points." if row.points else "no points yet.")
        for row in rows
        if row.gap
    ]


def closing_line(failed_checks: int, rows: Sequence[ProofRow]) -> str:
    """It says that all is well only where the table shows nothing open."""
    if failed_checks:
        return f"{count_of(failed_checks, 'check')} failed."
    if gaps := [row.name for row in rows if row.gap]:
        return (
            f"No check failed, but the cases of {', '.join(gaps)} prove nothing yet. "
            "Type inputs with other answers, and give them points."
        )
    if any(row.unconfirmed for row in rows):
        return (
            "All checks passed, on guessed ranges. Read them against your handout, and then set "
            "`guesses_confirmed: true`."
        )
    return "All checks passed."


def _share(figures: tuple[int, int] | None) -> str:
    return f"{figures[0]}/{figures[1]}" if figures and figures[1] else "-"
