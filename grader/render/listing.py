"""The student's files, with each finding and comment at its line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from grader.records.final_report import SourceComment
from grader.records.outcome import Finding, Verdict
from grader.records.report import Report
from grader.render.focus import beside, distinct, findings_in, suspects_of
from grader.render.highlight import highlight
from grader.render.wording import Tone

# Past this many lines of a page, only the neighbourhoods of findings are listed.
MAX_LINES = 3_000
MAX_FINDINGS = 200
CONTEXT_LINES = 3
# Elements that mean nothing to a screen reader, for the commonest classes of `highlight`.
_TAGS = {"key": "b", "type": "u", "num": "var", "com": "i"}
_COLOURED = re.compile(rf'<span class="({"|".join(_TAGS)})">([^<]*)</span>')
_TONES: dict[str, Tone] = {"evidence": "info", "warning": "warn"}


@dataclass(frozen=True)
class Remark:
    """What the page says under a line."""

    file: str | None
    line: int | None
    tone: Tone
    text: str
    label: str = ""
    # A marker's words, which keep their line breaks.
    typed: bool = False


@dataclass(frozen=True)
class Passage:
    """Consecutive lines, and the remarks at the last of them."""

    html: Markup
    remarks: tuple[Remark, ...] = ()
    lines_left_out_after: int = 0


@dataclass(frozen=True)
class AnnotatedSource:
    name: str
    anchor: str
    line_count: int
    remark_count: int
    passages: tuple[Passage, ...]
    # The lines that can be linked to.
    listed: frozenset[int]


def listings(
    report: Report,
    highlighted: Mapping[str, Sequence[str]],
    comments: Sequence[SourceComment] = (),
) -> list[AnnotatedSource]:
    remarks = list(_remarks(report, comments))
    result = []
    room = MAX_LINES
    for number, source in enumerate(report.sources, 1):
        lines = highlighted.get(source.name) or highlight(source)
        at_line: dict[int, list[Remark]] = {}
        for remark in remarks:
            if remark.file == source.name and remark.line and remark.line <= len(lines):
                at_line.setdefault(remark.line, []).append(remark)
        result.append(_listing(source.name, f"source-{number}", lines, at_line, room))
        room = max(0, room - len(lines))
    return result


def link_to(at: Finding | SourceComment, listed: Sequence[AnnotatedSource]) -> str:
    """The address of its line on the page, or "" if that line is not on it."""
    for listing in listed:
        if listing.name == at.file and at.line in listing.listed:
            return f"#{listing.anchor}-{at.line}"
    return ""


def _remarks(report: Report, comments: Sequence[SourceComment]) -> Iterator[Remark]:
    for comment in comments:
        yield Remark(comment.file, comment.line, "info", comment.text, "comment", typed=True)
    findings = distinct((*report.diagnostics, *findings_in(report.cases)))[:MAX_FINDINGS]
    failed = (case for case in report.cases if case.outcome.verdict is not Verdict.PASSED)
    at_fault = {(finding.place, finding.message) for finding in findings_in(failed)}
    for suspect in beside(suspects_of(report), findings):
        tone: Tone = "bad" if suspect.at.proved else "warn"
        yield Remark(
            suspect.at.file, suspect.at.line, tone, suspect.at.reason, suspect.label.lower()
        )
    for finding in findings:
        label: str = finding.kind if finding.kind in ("error", "warning") else ""
        tone = _TONES.get(finding.kind, "bad")
        if finding.kind == "evidence" and (finding.place, finding.message) not in at_fault:
            label, tone = "requirement met", "good"
        yield Remark(finding.file, finding.line, tone, finding.message, label)


def _short_tags(html: str) -> str:
    return _COLOURED.sub(lambda span: f"<{_TAGS[span[1]]}>{span[2]}</{_TAGS[span[1]]}>", html)


def _listing(
    name: str, anchor: str, lines: Sequence[str], at_line: Mapping[int, list[Remark]], room: int
) -> AnnotatedSource:
    near = {line + step for line in at_line for step in range(-CONTEXT_LINES, CONTEXT_LINES + 1)}
    numbers = [n for n in range(1, len(lines) + 1) if n <= room or n in near]
    first = numbers[0] if numbers else len(lines) + 1
    passages = [Passage(Markup(), (), first - 1)] if first > 1 else []
    rows: list[str] = []
    for number, following in zip(numbers, [*numbers[1:], len(lines) + 1], strict=False):
        remarks = tuple(at_line.get(number, ()))
        # Rows are joined here: a template's loop over every line would take longer than the rest.
        # They are as short as HTML allows, because they are most of a batch folder.
        style = "cited" if all(remark.tone == "good" for remark in remarks) else "marked"
        opening = f'<li class="{style}" id="{anchor}-{number}">' if remarks else "<li>"
        rows.append(f"{opening}{lines[number - 1]}\n")
        if remarks or following > number + 1 or number == len(lines):
            html = f'<ol start="{number + 1 - len(rows)}">{_short_tags("".join(rows))}</ol>'
            passages.append(Passage(Markup(html), remarks, following - number - 1))
            rows = []
    remark_count = sum(map(len, at_line.values()))
    return AnnotatedSource(
        name, anchor, len(lines), remark_count, tuple(passages), frozenset(at_line)
    )
