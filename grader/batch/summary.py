"""The little that a run keeps of each report, so that a class of thousands fits in memory."""

from collections import defaultdict
from dataclasses import dataclass

from grader.basics.storage import digest
from grader.basics.text import clip, format_points
from grader.gradebook.book import Entry
from grader.records.outcome import CaseOutcome, Example, Verdict
from grader.records.report import Report

PASSED, FAILED, UNDECIDED = "P", "F", "-"
BUILD_TAG = "build"
# The signature of a case that fails for its wording alone.
_WORDING_ONLY = "wording"
MAX_INPUT_CHARACTERS = 600


@dataclass(frozen=True)
class Behaviour:
    """One way of being wrong."""

    # Equal for students who are wrong in just the same way.
    key: str
    tag: str
    title: str
    # Whether the assignment knows it as a mistake by this title.
    named: bool = False
    # The case that shows it.
    case: str = ""


@dataclass(frozen=True)
class Summary:
    entry: Entry
    # Whether the cases were run: it was handed in, and built.
    ran: bool
    # A letter for each case of the assignment, in order.
    results: str
    part_scores: tuple[float, ...]
    # What warnings cost.
    penalty: float
    # Why the score is zero, if it is.
    zero_reason: str
    behaviours: tuple[Behaviour, ...]
    sandbox: str
    # Where the ReportStore has the whole report.
    report_key: str
    # Equal for the same code under any file names. Empty when there is none.
    code_digest: str = ""
    # The part of its points that each case with partial credit earned, by name.
    shares: tuple[tuple[str, float], ...] = ()
    # Each unconfirmed case that cost points, with the input on which it failed.
    unconfirmed: tuple[tuple[str, str], ...] = ()


def summarise(report: Report, entry: Entry, report_key: str) -> Summary:
    outcomes = [case.outcome for case in report.cases]
    texts = sorted(source.text for source in report.sources)
    return Summary(
        entry=entry,
        ran=report.built and any(outcome.verdict is not Verdict.NOT_RUN for outcome in outcomes),
        results="".join(map(_letter, outcomes)),
        part_scores=tuple(part.score for part in report.parts),
        penalty=round(report.score_before_penalty - report.score, 6),
        zero_reason=_zero_reason(report) if report.score == 0 else "",
        behaviours=behaviours_of(report),
        sandbox=report.sandbox,
        report_key=report_key,
        code_digest=digest(*texts) if texts else "",
        shares=tuple(
            (case.outcome.name, case.score / case.max_score)
            for case in report.cases
            if 0 < case.score < case.max_score
        ),
        unconfirmed=tuple(
            (case.outcome.name, _input_of(case.outcome))
            for case in report.cases
            if case.unconfirmed
        ),
    )


def behaviours_of(report: Report) -> tuple[Behaviour, ...]:
    """At most one for the build and one for each tag. What follows from another has none."""
    found = []
    if not report.built or report.penalty is not None:
        what = "Does not compile" if not report.built else "Compiler warning"
        title = f"{what}: {_first_diagnostic(report)}"
        found.append(Behaviour(digest(BUILD_TAG, title), BUILD_TAG, title))
    if not report.built:
        return tuple(found)
    failures: dict[str, list[CaseOutcome]] = defaultdict(list)
    for case in report.cases:
        if case.outcome.verdict.failed and case.outcome.verdict is not Verdict.NOT_REACHED:
            failures[case.tag].append(case.outcome)
    # A tag without points, such as a whole program's transcript, only echoes the others.
    costly = {case.tag for case in report.cases if case.tag in failures and case.max_score}
    for tag, all_failed in failures.items():
        # A misspelt prompt must not split the group of a wrong result.
        failed = [case for case in all_failed if case.signature != _WORDING_ONLY] or all_failed
        if costly and tag not in costly:
            continue
        advice = [item for item in report.advice if item.tag == tag]
        mistake = next((item for item in advice if item.kind == "mistake"), None)
        if mistake is not None:
            key = digest(tag, mistake.name)
            found.append(Behaviour(key, tag, mistake.name, True, mistake.case or failed[0].name))
        elif not any(item.kind == "consequence" for item in advice):
            key = digest(tag, *(part for case in failed for part in _identity(case)))
            title = advice[0].name if advice else failed[0].summary or failed[0].name
            case_name = (advice[0].case if advice else "") or failed[0].name
            found.append(Behaviour(key, tag, title, False, case_name))
    return tuple(found)


def _identity(case: CaseOutcome) -> tuple[str, ...]:
    return case.name, case.verdict.value, case.signature or case.summary


def _input_of(case: CaseOutcome) -> str:
    example = case.example or Example()
    inputs = (f"{shown.label}: {shown.text}".removeprefix(": ") for shown in example.inputs)
    return clip("\n".join((*example.earlier_calls, *inputs)), MAX_INPUT_CHARACTERS)


def _letter(outcome: CaseOutcome) -> str:
    if outcome.verdict is Verdict.PASSED:
        return PASSED
    return FAILED if outcome.verdict.failed else UNDECIDED


def _zero_reason(report: Report) -> str:
    if not report.built:
        return f"It does not compile: {_first_diagnostic(report)}"
    if report.penalty is not None and report.score_before_penalty > 0:
        points = format_points(report.score_before_penalty)
        return f"It would score {points} but for a warning: {_first_diagnostic(report)}"
    first = next((case.outcome for case in report.cases if case.outcome.verdict.failed), None)
    detail = report.advice[0].text if report.advice else first.summary if first else ""
    return f"It passes no case that has points. {detail}".rstrip()


def _first_diagnostic(report: Report) -> str:
    errors = [finding for finding in report.diagnostics if finding.kind == "error"]
    first = next(iter(errors or report.diagnostics), None)
    return first.message if first else "see the compiler's output"
