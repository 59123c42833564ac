"""GitHub Actions: annotations on the student's lines, and the job summary."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from grader.basics.text import clip, count_of, printable
from grader.records.outcome import Finding, Verdict
from grader.records.report import Report
from grader.render import focus, wording
from grader.render.lines import FULL, as_text, case_text, findings_lines
from grader.render.overview import step_text
from grader.render.workflow_commands import defused

# The runner drops a step's annotations past the tenth of a kind, and cuts them at 4,096.
MAX_OF_A_LEVEL = 10
MAX_MESSAGE = 3_500
# A summary past 1 MiB is dropped whole.
MAX_SUMMARY_BYTES = 500_000
MAX_BLOCK = 8_000
MAX_NAME = 200
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@dataclass(frozen=True)
class _Annotation:
    level: str
    title: str
    message: str
    file: str | None = None
    line: int | None = None


def annotations(report: Report, paths: Mapping[str, str]) -> str:
    """Workflow commands to print. `paths` gives each source's path in the repository."""
    commands: dict[str, list[str]] = {"error": [], "warning": [], "notice": []}
    for annotation in _annotations(report):
        if len(commands[annotation.level]) < MAX_OF_A_LEVEL:
            commands[annotation.level].append(_command(annotation, paths))
    return "".join(f"{command}\n" for of_level in commands.values() for command in of_level)


def _annotations(report: Report) -> Iterator[_Annotation]:
    if status := wording.status_notice(report):
        yield _Annotation("error", status.title, status.text)
    if wording.nothing_ran(report):
        return
    score = "\n".join([wording.score_line(report), *wording.scope_remarks(report)])
    yield _Annotation("notice", report.title, score)
    for notice in wording.score_notices(report):
        yield _Annotation("error" if notice.tone == "bad" else "warning", notice.title, notice.text)
    if step := focus.compiler_step(report):
        yield from (_at_its_line("error", "Compiler", finding) for finding in step.diagnostics)
        if step.compiler_output:
            yield _Annotation("error", step.heading, step.compiler_output)
    if report.built:
        yield from _failures(report)
    # As notices, so that ten errors cannot crowd them out.
    for suspect in focus.suspects_of(report):
        title = f"{suspect.label}: {suspect.at.tag}" if suspect.at.tag else suspect.label
        yield _at_its_line("notice", title, suspect.finding)
    for finding in focus.free_findings(report):
        yield _at_its_line("warning", wording.WORTH_FIXING, finding)
    for finding in focus.free_diagnostics(report):
        yield _at_its_line("warning", "Compiler", finding)


def _failures(report: Report) -> Iterator[_Annotation]:
    """One annotation for each thing to fix, not one for each case that it fails."""
    steps = [focus.advice_step(report, advice) for advice in report.advice]
    tags = {advice.tag for advice in report.advice}
    for case in focus.open_cases(report):
        if case.tag not in tags:
            tags.add(case.tag)
            steps.append(focus.Step(case.tag, case=case))
    placed = set()
    suspects = focus.suspects_of(report)
    for step in steps:
        findings = step.case.outcome.findings if step.case else ()
        own = [each.finding for each in suspects if each.at.tag == step.title and each.at.proved]
        at = next((finding for finding in (*findings, *own) if finding.line), None)
        placed.add(at.place if at else "")
        level = "warning" if step.case is not None and not step.case.required else "error"
        file, line = (at.file, at.line) if at else _first_line_naming(report, step.title)
        yield _Annotation(level, step.title, step_text(step), file, line)
    for finding in focus.causes_of(report.cases):
        if finding.line and finding.kind != "evidence" and finding.place not in placed:
            yield _at_its_line("error", finding.kind.capitalize(), finding)


def _first_line_naming(report: Report, function: str) -> tuple[str | None, int | None]:
    """Where a function is defined, if that is plain to see: wrong answers have no other line."""
    definition = re.compile(
        rf"^(?:\w[\w \t*&:<>,]{{0,80}}[ \t*&])?{re.escape(function)}\s*\([^;{{}}]{{0,400}}\{{"
        rf"|^[ \t]*def {re.escape(function)}\(",
        re.MULTILINE,
    )
    for source in report.sources:
        if match := definition.search(source.text):
            return source.name, source.text.count("\n", 0, match.start()) + 1
    return None, None


def _at_its_line(level: str, title: str, finding: Finding) -> _Annotation:
    return _Annotation(level, title, wording.finding_sentence(finding), finding.file, finding.line)


def _command(annotation: _Annotation, paths: Mapping[str, str]) -> str:
    properties = {}
    if annotation.file is not None and annotation.file in paths:
        properties["file"] = paths[annotation.file]
        if annotation.line:
            properties["line"] = str(annotation.line)
    properties["title"] = annotation.title[:MAX_NAME]
    listed = ",".join(
        f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    message = _escaped(clip(printable(annotation.message), MAX_MESSAGE))
    return f"::{annotation.level} {listed}::{message}"


def _escaped(text: str) -> str:
    return defused(printable(text)).replace("%", "%25").replace("\n", "%0A")


def job_summary(report: Report) -> str:
    """Markdown. Whatever a student may have had a hand in stands in a code block."""
    blocks = [f"## {_inline(report.title)}"]
    if status := wording.status_notice(report):
        blocks += [f"**{status.title}**", _fenced(status.text)]
    if not wording.nothing_ran(report):
        blocks += _score_blocks(report)
        if step := focus.next_step(report):
            blocks += [f"### {_inline(step.heading)}", _fenced(step_text(step))]
    if notes := focus.general_notes(report):
        blocks += ["### Notes", _fenced("\n".join(notes))]
    if findings := [*focus.free_findings(report), *focus.free_diagnostics(report)]:
        blocks += [f"### {wording.WORTH_FIXING}", _fenced(as_text(findings_lines(findings, FULL)))]
    if report.built:
        blocks += _case_blocks(report)
    return "\n\n".join(blocks) + "\n"


def _score_blocks(report: Report) -> list[str]:
    rows = [
        f"| {_inline(wording.part_name(part))} | {wording.out_of(part.score, part.max_score)} |"
        for part in report.parts
    ]
    blocks = [
        f"**{wording.score_line(report)}** ({wording.tally(report)})",
        "\n".join(["| Part | Points |", "|---|--:|", *rows]),
        *wording.scope_remarks(report),
    ]
    for notice in wording.score_notices(report):
        blocks += [f"**{notice.title}**", _fenced(notice.text)]
    return blocks


def _case_blocks(report: Report) -> list[str]:
    cases = focus.open_cases(report)
    if not wording.nothing_ran(report):
        cases += [case for case in report.cases if case.outcome.verdict is Verdict.NOT_RUN]
    blocks = ["### Cases that did not pass"] if cases else []
    room = MAX_SUMMARY_BYTES
    for shown, case in enumerate(cases):
        label = wording.VERDICT_LABELS[case.outcome.verdict].lower()
        name = _inline(f"{case.number} {case.outcome.name} ({label})")
        body = _fenced(case_text(case, focus.advice_on(case, report.advice)))
        blocks.append(f"<details><summary>{name}</summary>\n\n{body}\n\n</details>")
        room -= len(blocks[-1].encode())
        if room < 0 and shown + 1 < len(cases):
            blocks.append(f"There is no room for {count_of(len(cases) - shown - 1, 'more case')}.")
            break
    return blocks


def _inline(text: str) -> str:
    """Numeric references are text both in Markdown and inside HTML, where backslashes are not."""
    line = " ".join(printable(text[:MAX_NAME]).split())
    return _PUNCTUATION.sub(lambda match: f"&#{ord(match[0])};", line)


def _fenced(text: str) -> str:
    text = clip(printable(text), MAX_BLOCK)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
