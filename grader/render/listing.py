"""The student's files, with each finding at its line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from grader.records.outcome import Finding
from grader.records.report import Report
from grader.render.focus import distinct, findings_in
from grader.render.highlight import highlight

# Past this many lines of a page, only the neighbourhoods of findings are listed.
MAX_LINES = 3_000
MAX_FINDINGS = 200
CONTEXT_LINES = 3


@dataclass(frozen=True)
class Passage:
    """Consecutive lines, and the findings at the last of them."""

    html: Markup
    findings: tuple[Finding, ...] = ()
    lines_left_out_after: int = 0


@dataclass(frozen=True)
class AnnotatedSource:
    name: str
    anchor: str
    line_count: int
    finding_count: int
    passages: tuple[Passage, ...]
    listed: frozenset[int]


def listings(report: Report, highlighted: Mapping[str, Sequence[str]]) -> list[AnnotatedSource]:
    findings = distinct((*report.diagnostics, *findings_in(report.cases)))[:MAX_FINDINGS]
    result = []
    room = MAX_LINES
    for number, source in enumerate(report.sources, 1):
        lines = highlighted.get(source.name) or highlight(source)
        at_line: dict[int, list[Finding]] = {}
        for finding in findings:
            if finding.file == source.name and finding.line and finding.line <= len(lines):
                at_line.setdefault(finding.line, []).append(finding)
        result.append(_listing(source.name, f"source-{number}", lines, at_line, room))
        room = max(0, room - len(lines))
    return result


def link_to(finding: Finding, listed: Sequence[AnnotatedSource]) -> str:
    """The address of the finding's line on the page, or "" if that line is not on it."""
    for listing in listed:
        if listing.name == finding.file and finding.line in listing.listed:
            return f"#{listing.anchor}-{finding.line}"
    return ""


def _listing(
    name: str, anchor: str, lines: Sequence[str], at_line: Mapping[int, list[Finding]], room: int
) -> AnnotatedSource:
    near = {line + step for line in at_line for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    numbers = [n for n in range(1, len(lines) + 1) if n <= room or n in near]
    first = numbers[0] if numbers else len(lines) + 1
    passages = [Passage(Markup(), (), first - 1)] if first > 1 else []
    rows = []
    for number, following in zip(numbers, [*numbers[1:], len(lines) + 1], strict=False):
        findings = tuple(at_line.get(number, ()))
        # Rows are joined here: a template's loop over every line would take longer than the rest.
        rows.append(
            f'<div class="line{" marked" if findings else ""}" id="{anchor}-{number}" '
            f'data-n="{number}"><code>{lines[number - 1]}</code></div>\n'
        )
        if findings or following > number + 1 or number == len(lines):
            passages.append(Passage(Markup("".join(rows)), findings, following - number - 1))
            rows = []
    finding_count = sum(map(len, at_line.values()))
    return AnnotatedSource(
        name, anchor, len(lines), finding_count, tuple(passages), frozenset(numbers)
    )
