"""Cases, findings and advice as labelled lines, from which every text format is laid out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from grader.basics.text import count_of, printable
from grader.records.outcome import Advice, Difference, Example, Finding, Shown, Verdict
from grader.records.report import CaseReport
from grader.render.comparison import SideBySide, comparison_of
from grader.render.focus import Step, Suspect, distinct
from grader.render.wording import finding_sentence, verdict_sentence, worth_rerunning

LABEL_WIDTH = 10
# With the label and the indent, this much of a differing line fits in 80 columns.
EXCERPT_WIDTH = 64
EXCERPT_LEAD = 36
_FINDING_LABELS = {"leak": "Leak", "evidence": "Found"}
# Commands and code are to be copied, so they are not wrapped as prose is.
Role = Literal["prose", "strong", "quiet", "good", "bad", "command", "code", "pointer"]


@dataclass(frozen=True)
class Line:
    """A `pointer` is drawn as a caret just past where its text would end."""

    text: str = ""
    label: str = ""
    role: Role = "prose"


@dataclass(frozen=True)
class Detail:
    """How much of a long thing is shown."""

    findings: int
    text_lines: int
    # A longer reproduction file is only named.
    reproduction_lines: int
    output_that_was_read: bool


BRIEF = Detail(findings=2, text_lines=30, reproduction_lines=0, output_that_was_read=False)
FULL = Detail(findings=10, text_lines=60, reproduction_lines=25, output_that_was_read=True)
# For the case that best shows a fault, whose reproduction is worth the room.
FEATURED = replace(FULL, reproduction_lines=100)


def as_text(lines: Iterable[Line]) -> str:
    """For formats whose viewer wraps long lines by itself."""
    rows = []
    for line in lines:
        text = printable(line.text)
        if line.role == "pointer":
            text = " " * len(text) + "^"
        if line.label:
            text = line.label.ljust(LABEL_WIDTH) + text.replace("\n", "\n" + " " * LABEL_WIDTH)
        rows.append(text)
    return "\n".join(rows).strip("\n")


def case_text(case: CaseReport, advice: Sequence[Advice] = ()) -> str:
    """All about one case, for a format that shows its name and points by itself."""
    diagnosis = [line for item in advice for line in advice_lines(item)]
    detail = FEATURED if any(item.case == case.outcome.name for item in advice) else FULL
    return as_text(
        [Line(verdict_sentence(case, *advice)), *diagnosis, Line(), *case_lines(case, detail)]
    )


def step_lines(step: Step, detail: Detail, folder: Path | None = None) -> Iterator[Line]:
    yield from findings_lines(step.diagnostics, detail)
    if step.compiler_output:
        yield Line(_first_lines(step.compiler_output, detail.text_lines))
    if step.advice is not None:
        yield from advice_lines(step.advice)
    yield from suspect_lines(step.suspects)
    if step.case is not None:
        if step.advice is not None or step.suspects:
            yield Line()
        yield Line(f"{step.case.number} {step.case.outcome.name}", "Case")
        yield Line(verdict_sentence(step.case, step.advice), " ")
        yield from case_lines(step.case, detail, folder)


def suspect_lines(suspects: Sequence[Suspect]) -> Iterator[Line]:
    for suspect in suspects:
        first, *source = findings_lines([suspect.finding], FULL, " ")
        yield replace(first, label=suspect.label)
        yield from source


def advice_lines(advice: Advice) -> Iterator[Line]:
    yield Line(advice.text, role="strong")
    if advice.hint:
        yield Line(f"Hint: {advice.hint}")


def case_lines(case: CaseReport, detail: Detail, folder: Path | None = None) -> Iterator[Line]:
    """The evidence on a case. `folder` is where its reproduction files were written."""
    outcome = case.outcome
    passed = outcome.verdict is Verdict.PASSED
    yield from findings_lines(distinct(outcome.findings), detail, "Where")
    if outcome.example is not None and not passed:
        yield from _example_lines(outcome.example, detail)
    for note in outcome.notes:
        yield Line(note, "Note")
    if outcome.example is not None and not passed:
        yield from _reproduction_lines(outcome.example, detail, folder)
    if worth_rerunning(case):
        yield Line(case.rerun_command, "Rerun", "command")


def findings_lines(findings: Sequence[Finding], detail: Detail, label: str = "") -> Iterator[Line]:
    under = label and " "
    for finding in findings[: detail.findings]:
        role: Role = "prose" if finding.kind == "evidence" else "bad"
        yield Line(
            finding_sentence(finding), label and _FINDING_LABELS.get(finding.kind, label), role
        )
        if finding.source_line.strip():
            yield Line(f"{finding.line or '':>4} | {finding.source_line.strip()}", under)
    if len(findings) > detail.findings:
        yield Line(f"... and {len(findings) - detail.findings:,} more", under, "quiet")


def _example_lines(example: Example, detail: Detail) -> Iterator[Line]:
    if example.earlier_calls:
        yield Line(_last_lines(example.earlier_calls, detail.text_lines // 3), "After")
    yield from _under("Input", [_value(shown, detail) for shown in example.inputs])
    if example.shrunk:
        yield Line("(the simplest failing input that was found)", " ", "quiet")
    comparison = comparison_of(example)
    if example.printed and (detail.output_that_was_read or not comparison.read_from_output):
        yield Line(_first_lines(example.printed, detail.text_lines, "| "), "Printed")
    if example.difference is not None:
        yield from _difference_lines(example.difference)
    elif example.actual:
        yield from _comparison_lines(comparison, detail)
    else:
        yield from _under("Expected", [_value(shown, detail) for shown in example.expected])


def _comparison_lines(comparison: SideBySide, detail: Detail) -> Iterator[Line]:
    wrong = comparison.wrong
    if len(wrong) > 1 and comparison.fits_in_columns:
        yield from _table([("", "Expected", "Yours"), *((p.label, *p.texts) for p in wrong)])
    else:
        for pair in wrong:
            expected, actual = (_value(Shown(pair.label, text), detail) for text in pair.texts)
            yield Line(expected.text, "Expected", "good")
            yield Line(actual.text, "Yours", "bad")
    if right := comparison.right_labels:
        yield Line(f"(right: {', '.join(right)})", " ", "quiet")


def _table(rows: Sequence[tuple[str, ...]]) -> Iterator[Line]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    joined = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return _under("Results", [Line(row, role="code") for row in joined])


def _difference_lines(difference: Difference) -> Iterator[Line]:
    place = f"{difference.where}, line {difference.line}, column {difference.column}"
    yield Line(f"{place}: {difference.remark}" if difference.remark else place, "Differs")
    too_long = max(len(difference.expected), len(difference.actual)) > EXCERPT_WIDTH
    start = max(0, difference.offset - EXCERPT_LEAD) if too_long else 0

    def excerpt(text: str) -> str:
        kept = ("..." if start else "") + text[start:]
        return kept if len(kept) <= EXCERPT_WIDTH else kept[: EXCERPT_WIDTH - 3] + "..."

    yield Line(excerpt(difference.expected), "Expected", "good")
    yield Line(excerpt(difference.actual), "Yours", "bad")
    longer = max(difference.expected, difference.actual, key=len)
    yield Line(excerpt(longer[: difference.offset]), " ", "pointer")


def _reproduction_lines(example: Example, detail: Detail, folder: Path | None) -> Iterator[Line]:
    files, command = example.reproduction, example.reproduction_command
    inputs = {shown.text.strip() for shown in example.inputs}
    unseen = [file for file in files if file.text.strip() not in inputs]
    inline = [file for file in unseen if file.text.count("\n") < detail.reproduction_lines]
    names = ", ".join(str(folder / file.name) if folder else file.name for file in files)
    if folder:
        how = f"Copy {names} to your code's folder"
    elif len(inline) == len(unseen):
        how = f"Save {names} (shown {'below' if inline else 'above'}) in your code's folder"
    else:
        how = f"Rerun with --out DIR to get {names}. Copy that to your code's folder"
    steps = [Line(f"{how}, and run:" if command else f"{how}.")] if files else []
    yield from _under("Try it", steps + ([Line(command, role="command")] if command else []))
    for file in inline:
        yield Line(f"--- {file.name} ---", " ", "quiet")
        yield from (Line(row, " ", "code") for row in file.text.rstrip("\n").split("\n"))


def _value(shown: Shown, detail: Detail) -> Line:
    if "\n" in shown.text:
        return Line(f"{shown.label}:\n{_first_lines(shown.text, detail.text_lines, '  ')}")
    text = shown.text or "(empty)"
    return Line(f"{shown.label}: {text}" if shown.label else text)


def _under(label: str, lines: Sequence[Line]) -> Iterator[Line]:
    for index, line in enumerate(lines):
        yield replace(line, label=" " if index else label)


def _first_lines(text: str, limit: int, margin: str = "") -> str:
    rows = text.removesuffix("\n").split("\n")
    kept = [margin + row.expandtabs() for row in rows[:limit]]
    if len(rows) > limit:
        kept.append(f"... and {count_of(len(rows) - limit, 'more line')}")
    return "\n".join(kept)


def _last_lines(rows: Sequence[str], limit: int) -> str:
    left_out = [f"... {count_of(len(rows) - limit, 'earlier call')}"] if len(rows) > limit else []
    return "\n".join([*left_out, *rows[-limit:]])
