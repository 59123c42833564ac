"""The report on a terminal: the score, the parts, and one thing to fix next."""

from dataclasses import replace
from pathlib import Path

from rich.console import Console

from grader.records.outcome import Verdict
from grader.records.report import CaseReport, PartReport, Report
from grader.render import focus, wording
from grader.render.lines import (
    BRIEF,
    FEATURED,
    FULL,
    Detail,
    Line,
    advice_lines,
    case_lines,
    findings_lines,
    step_lines,
    suspect_lines,
)
from grader.render.screen import STYLES, Screen

OTHER_FAILURES_NAMED = 5
BAR_WIDTH = 16
# One wrong character can cause a page of errors, and only the first of them is sure.
FIRST_DIAGNOSTICS = replace(BRIEF, findings=3)
ALL_DIAGNOSTICS = replace(FULL, findings=100)


def print_report(
    report: Report,
    *,
    everything: bool = False,
    console: Console | None = None,
    reproduction_folder: Path | None = None,
) -> None:
    """`reproduction_folder` is where the files of `focus.next_step(report).case` were written."""
    screen = Screen(console or Console())
    everything = everything or report.partial
    _heading(screen, report)
    if not wording.nothing_ran(report):
        _parts(screen, report)
        for notice in wording.score_notices(report):
            _notice(screen, notice)
        step = focus.next_step(report)
        if step is not None:
            _step(screen, step, everything, reproduction_folder)
        _other_suspects(screen, report, step)
        if everything:
            _rest_in_full(screen, report, step)
        else:
            _rest_in_brief(screen, report, step)
    _notes(screen, report, FULL if everything else BRIEF)
    _footer(screen, report)
    screen.flush()


def _heading(screen: Screen, report: Report) -> None:
    screen.say((report.title, "bold"))
    if notice := wording.status_notice(report):
        _notice(screen, notice)
        screen.gap()
    if not wording.nothing_ran(report):
        settled = report.passed and not report.unchecked_points
        screen.say((wording.score_line(report), "bold green" if settled else "bold"))


def _notice(screen: Screen, notice: wording.Notice) -> None:
    screen.gap()
    screen.say((f"{notice.title}. ", f"bold {STYLES[notice.tone]}"), (notice.text, ""))


def _parts(screen: Screen, report: Report) -> None:
    names = [wording.part_name(part) for part in report.parts]
    scores = [wording.out_of(part.score, part.max_score) for part in report.parts]
    name_width, score_width = max(map(len, names), default=0), max(map(len, scores), default=0)
    has_room = 2 + name_width + 2 + score_width + 2 + BAR_WIDTH <= screen.width
    screen.gap()
    for part, name, score in zip(report.parts, names, scores, strict=True):
        row = f"{name:<{name_width}}  {score:>{score_width}}  " if has_room else f"{name}  {score}"
        screen.say((row, ""), *(_bar(screen, part) if has_room else ()), indent=2)
    screen.say((wording.tally(report), "dim"), indent=2)


def _bar(screen: Screen, part: PartReport) -> list[tuple[str, str]]:
    if not part.max_score:
        return [(wording.passed_of(part), "dim")]
    full, empty = ("█", "░") if screen.can_show("█░") else ("#", ".")
    filled = int(BAR_WIDTH * part.score / part.max_score)
    return [(full * filled, "green"), (empty * (BAR_WIDTH - filled), "dim")]


def _step(screen: Screen, step: focus.Step, everything: bool, folder: Path | None) -> None:
    screen.gap()
    screen.say((step.heading, "bold"))
    if step.case is None:
        screen.lines(step_lines(step, ALL_DIAGNOSTICS if everything else FIRST_DIAGNOSTICS))
        return
    screen.lines(step_lines(step, FEATURED if everything else BRIEF, folder))


def _other_suspects(screen: Screen, report: Report, step: focus.Step | None) -> None:
    for suspect in focus.other_suspects(report, step):
        screen.gap()
        screen.say((wording.suspect_heading(suspect.at), "bold"))
        screen.lines(suspect_lines([suspect]))


def _other_cases(report: Report, step: focus.Step | None) -> list[CaseReport]:
    return [
        case
        for case in focus.open_cases(report)
        if (step is None or case is not step.case)
        and (report.built or case.outcome.verdict is not Verdict.NOT_BUILT)
    ]


def _rest_in_brief(screen: Screen, report: Report, step: focus.Step | None) -> None:
    others = _other_cases(report, step)
    if others:
        failed = any(case.outcome.verdict.failed for case in others)
        screen.gap()
        screen.say(("Also failing" if failed else "Also to review", "bold"))
    named = _one_of_each_tag_first(others)[:OTHER_FAILURES_NAMED]
    for case in sorted(named, key=report.cases.index):
        _name_case(screen, case)
    unnamed = len(others) - OTHER_FAILURES_NAMED
    if unnamed > 0:
        screen.say((f"... and {unnamed:,} more.", "dim"), indent=2)
    if others or (step is not None and len(step.diagnostics) > FIRST_DIAGNOSTICS.findings):
        screen.say(("Add --all to see the rest in full.", "dim"), indent=2)
    elif step is not None and step.case is not None:
        screen.gap()
        screen.say(("Add --all to see it in full.", "dim"))


def _name_case(screen: Screen, case: CaseReport) -> None:
    verdict = case.outcome.verdict
    as_expected = verdict in (Verdict.PASSED, Verdict.WRONG_ANSWER)
    label = "" if as_expected else f" ({wording.VERDICT_LABELS[verdict].lower()})"
    if 0 < case.score < case.max_score:
        label += f" ({wording.out_of(case.score, case.max_score)})"
    number = f"{case.number:<4} "
    screen.say((number, "dim"), (case.outcome.name, ""), (label, "dim"), indent=2, hang=len(number))


def _one_of_each_tag_first(cases: list[CaseReport]) -> list[CaseReport]:
    """So that the many failures of one function do not hide that another fails too."""
    first = {case.tag: case for case in reversed(cases)}
    return sorted(cases, key=lambda case: first[case.tag] is not case)


def _rest_in_full(screen: Screen, report: Report, step: focus.Step | None) -> None:
    later = [item for item in report.advice if step is None or item is not step.advice]
    for advice in later if report.built else ():
        screen.gap()
        screen.say((f"Then: {advice.tag}", "bold"))
        screen.lines(advice_lines(advice))
    not_run = [case for case in report.cases if case.outcome.verdict is Verdict.NOT_RUN]
    for case in _other_cases(report, step) + not_run:
        points = wording.out_of(case.score, case.max_score)
        screen.gap()
        screen.say((f"{case.number} {case.outcome.name}", "bold"), (f"  {points}", "dim"))
        screen.lines([Line(wording.verdict_sentence(case)), *case_lines(case, FULL)])
    passed = [case for case in report.cases if case.outcome.verdict is Verdict.PASSED]
    if passed:
        screen.gap()
        screen.say(("Passed", "bold green"))
    for case in passed:
        _name_case(screen, case)


def _notes(screen: Screen, report: Report, detail: Detail) -> None:
    notes = focus.general_notes(report)
    findings = [*focus.free_findings(report), *focus.free_diagnostics(report)]
    if notes:
        screen.gap()
        screen.say(("Notes", "bold"))
    for note in notes:
        screen.say((f"- {note}", ""), indent=2, hang=2)
    if findings:
        screen.gap()
        screen.say((wording.WORTH_FIXING, "bold"))
        screen.lines(findings_lines(findings, detail))


def _footer(screen: Screen, report: Report) -> None:
    if wording.nothing_ran(report):
        return
    screen.gap()
    for remark in wording.scope_remarks(report):
        screen.say((remark, ""))
    facts = [f"Seed {report.seed}", f"sandbox {report.sandbox}", f"{report.seconds:.1f} s"]
    screen.say((", ".join(facts), "dim"))
