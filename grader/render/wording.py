"""What every format says about a report as a whole, so that they all say the same."""

from dataclasses import dataclass
from typing import Literal

from grader.basics.text import count_of, format_points
from grader.records.final_report import TotalLine
from grader.records.outcome import Advice, Finding, SuspectLine, Verdict
from grader.records.report import CaseReport, PartReport, Report, Status

NOT_FINAL = "Not final: staff must review"
WORTH_FIXING = "Worth fixing, though no case failed for it"
Tone = Literal["good", "bad", "warn", "info"]

VERDICT_LABELS = {
    Verdict.PASSED: "Passed",
    Verdict.WRONG_ANSWER: "Wrong answer",
    Verdict.CRASHED: "Crashed",
    Verdict.EXITED: "Exited early",
    Verdict.TIMED_OUT: "Timed out",
    Verdict.OUT_OF_MEMORY: "Out of memory",
    Verdict.OVER_LIMIT: "Over a limit",
    Verdict.MEMORY_ERROR: "Memory error",
    Verdict.LEAKED: "Memory leak",
    Verdict.MISSING: "Missing",
    Verdict.BANNED: "Not allowed",
    Verdict.RULE_BROKEN: "Requirement not met",
    Verdict.NOT_BUILT: "Not built",
    Verdict.NOT_REACHED: "Not reached",
    Verdict.NOT_RUN: "Not run",
    Verdict.NEEDS_REVIEW: "Needs review",
}


@dataclass(frozen=True)
class Notice:
    """Something that the reader must know to take the score rightly."""

    tone: Tone
    title: str
    text: str


def tone_of(verdict: Verdict) -> Tone:
    if verdict is Verdict.PASSED:
        return "good"
    return "bad" if verdict.failed else "warn"


def nothing_ran(report: Report) -> bool:
    """Whether grading stopped before any case, so that there is no score to show."""
    return report.status is not Status.GRADED and all(
        case.outcome.verdict is Verdict.NOT_RUN for case in report.cases
    )


def out_of(score: float, max_score: float) -> str:
    return f"{format_points(score)} / {format_points(max_score)}"


def points_text(points: float) -> str:
    amount = format_points(points)
    return f"{amount} point" if amount == "1" else f"{amount} points"


def score_label(report: Report) -> str:
    """What the number is: it is a plain "Score" only when it is the whole, settled grade."""
    if report.partial:
        label = "Score on the chosen cases"
    elif report.withheld_cases or report.from_kit:
        label = "Score on the visible cases"
    else:
        label = "Score"
    if report.status is not Status.GRADED:
        return f"{label} so far"
    return f"{label} (provisional)" if report.provisional or report.unchecked_points else label


def score_line(report: Report) -> str:
    if nothing_ran(report):
        return "No score"
    return f"{score_label(report)}: {out_of(report.score, report.max_score)}"


def tally(report: Report) -> str:
    """As in "41 cases: 38 passed, 2 failed, 1 not run"."""
    if not report.built:
        return "No case could run"
    verdicts = [case.outcome.verdict for case in report.cases]
    counts = {
        "passed": verdicts.count(Verdict.PASSED),
        "failed": sum(verdict.failed for verdict in verdicts),
        "to review": verdicts.count(Verdict.NEEDS_REVIEW),
        "not run": verdicts.count(Verdict.NOT_RUN),
    }
    if len(verdicts) == counts["passed"] > 1:
        return f"All {len(verdicts):,} cases passed"
    listed = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    return f"{count_of(len(verdicts), 'case')}: {listed}" if verdicts else "No cases to show"


def verdict_sentence(case: CaseReport, *beside: Advice | None) -> str:
    """The case's verdict and summary, less what the advice shown beside it says already."""
    label, summary = VERDICT_LABELS[case.outcome.verdict], case.outcome.summary
    credit = ""
    if 0 < case.score < case.max_score:
        credit = f" Partial credit: {out_of(case.score, case.max_score)}."
    if any(advice is not None and summary in advice.text for advice in beside):
        return f"{label}.{credit}"
    says_so = label.lower().removesuffix(" answer") in summary.lower()
    return (summary if says_so else f"{label}. {summary}".strip()) + credit


def worth_rerunning(case: CaseReport) -> bool:
    return case.outcome.verdict not in (Verdict.PASSED, Verdict.NOT_RUN, Verdict.NOT_BUILT)


def part_name(part: PartReport) -> str:
    unsaid = part.extra_credit and "extra" not in part.name.lower()
    return f"{part.name} (extra credit)" if unsaid else part.name


def passed_of(part: PartReport) -> str:
    """All there is to say of a part that carries no points."""
    passed = sum(case.outcome.verdict is Verdict.PASSED for case in part.cases)
    return f"{passed} of {len(part.cases)} passed"


def suspect_heading(suspect: SuspectLine) -> str:
    return f"For {suspect.tag}" if suspect.tag else "For the failing cases"


def line_points(line: TotalLine) -> str:
    """As in "8 / 10" or "-2"."""
    if line.points is None:
        return "" if line.out_of is None else f"– / {format_points(line.out_of)}"
    if line.out_of is not None:
        return out_of(line.points, line.out_of)
    return ("+" if line.signed and line.points > 0 else "") + format_points(line.points)


def line_label(line: TotalLine) -> str:
    return f"{line.label}: {line.case}" if line.case else line.label


def finding_sentence(finding: Finding) -> str:
    if finding.kind in ("error", "warning"):
        return ": ".join(filter(None, (finding.place, finding.kind, finding.message)))
    if finding.place:
        return f"{finding.place} {finding.message}"
    return finding.message


def status_notice(report: Report) -> Notice | None:
    """Why the result is not a grade. Every format puts it first."""
    if report.status is Status.GRADED:
        return None
    if report.status is Status.MISSING:
        return Notice("bad", "Nothing to grade", report.status_reason)
    if report.status is Status.ERROR:
        blame = "This is a fault of the grader or its machine, not of the submission."
        return Notice("warn", NOT_FINAL, f"{blame} {report.status_reason}")
    return Notice("warn", NOT_FINAL, report.status_reason)


def score_notices(report: Report) -> list[Notice]:
    """What qualifies the score, the weightiest first."""
    if nothing_ran(report):
        return []
    notices = []
    if report.penalty is not None:
        points = report.penalty.points
        cost = "the whole score" if points is None else points_text(points)
        awaiting = out_of(report.score_before_penalty, report.max_score)
        text = f"{report.penalty.reason} Once that is fixed, these results earn {awaiting}."
        notices.append(Notice("bad", f"Warnings cost {cost}", text))
    if reasons := [*report.provisional, *_cases_not_run(report)]:
        notices.append(Notice("warn", "Provisional", " ".join(map(_sentence, reasons))))
    if report.sandbox == "none":
        text = "The code ran unprotected, with access to this machine's files and network."
        notices.append(Notice("warn", "No sandbox", text))
    if report.partial:
        text = "Only some of the cases were run, so this is not the assignment's score."
        notices.append(Notice("info", "Partial run", text))
    return notices


def scope_remarks(report: Report, *, marked: bool = False) -> list[str]:
    """What the score leaves out. `marked` says that the manual points are shown beside it."""
    remarks = []
    extra = sum(part.score for part in report.parts if part.extra_credit)
    if extra and report.score:
        remarks.append(f"The score includes {points_text(extra)} of extra credit.")
    if report.withheld_cases:
        hidden = count_of(report.withheld_cases, "hidden case")
        remarks.append(f"The score shown leaves out {hidden}.")
    if report.from_kit:
        remarks.append(
            "Passing the visible cases is necessary, not sufficient: "
            "the final grade may use further cases."
        )
    if report.manual_points and not report.partial and not marked:
        remarks.append(f"Staff mark a further {points_text(report.manual_points)} by hand.")
    return remarks


def _cases_not_run(report: Report) -> list[str]:
    count = sum(case.outcome.verdict is Verdict.NOT_RUN for case in report.cases)
    if not count:
        return []
    worth = points_text(report.unchecked_points)
    return [f"Not run, so neither passed nor failed: {count_of(count, 'case')} worth {worth}."]


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
