"""Choosing what a report leads with, and sorting the rest so that nothing is said twice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from grader.records.outcome import Advice, CaseOutcome, Finding, SuspectLine, Verdict
from grader.records.report import CaseReport, Report

RUN_TIME_FAULTS = ("memory", "leak", "crash")
MAX_SUSPECT_TEXT = 400


@dataclass(frozen=True)
class Suspect:
    """A suspect line, with its text."""

    at: SuspectLine
    source_line: str

    @property
    def label(self) -> str:
        return "Cause" if self.at.proved else "Look here"

    @property
    def finding(self) -> Finding:
        return Finding("evidence", self.at.reason, self.at.file, self.at.line, self.source_line)


@dataclass(frozen=True)
class Step:
    """One thing to fix: what the compiler said, or some advice and a case that shows it."""

    title: str
    diagnostics: tuple[Finding, ...] = ()
    # Only when the compiler's words could not be taken apart into diagnostics.
    compiler_output: str = ""
    advice: Advice | None = None
    case: CaseReport | None = None
    # Nothing that is required is wrong.
    optional: bool = False
    suspects: tuple[Suspect, ...] = ()

    @property
    def in_doubt(self) -> bool:
        return self.case is not None and self.case.outcome.verdict is Verdict.NEEDS_REVIEW

    @property
    def heading(self) -> str:
        if self.in_doubt:
            return f"To review: {self.title}"
        return f"{'Optional' if self.optional else 'Fix this next'}: {self.title}"


def next_step(report: Report) -> Step | None:
    """It gets the suspect lines of its own tag. `other_suspects` has the rest."""
    return compiler_step(report) or case_step(report)


def suspects_of(report: Report) -> tuple[Suspect, ...]:
    sources = {source.name: source.text for source in report.sources}

    def text_of(at: SuspectLine) -> str:
        return "".join(sources.get(at.file, "").split("\n")[at.line - 1 : at.line])

    return tuple(Suspect(at, text_of(at)[:MAX_SUSPECT_TEXT]) for at in report.suspects)


def other_suspects(report: Report, step: Step | None) -> list[Suspect]:
    others = [each for each in suspects_of(report) if step is None or each not in step.suspects]
    return beside(others, step.case.outcome.findings if step and step.case else ())


def beside(suspects: Iterable[Suspect], findings: Iterable[Finding]) -> list[Suspect]:
    """Those that say more than these findings, which are shown too."""
    told = {(finding.place, finding.message) for finding in findings}
    return [s for s in suspects if s.at.proved or (s.finding.place, s.at.reason) not in told]


def compiler_step(report: Report) -> Step | None:
    """What the compiler said, if it costs points."""
    if report.built and report.penalty is None:
        return None
    title = "the compiler's warnings" if report.built else "the code does not build"
    errors = tuple(finding for finding in report.diagnostics if finding.kind == "error")
    diagnostics = report.diagnostics if report.built else errors
    if not diagnostics and not report.compiler_output:
        return None
    return Step(title, diagnostics, "" if diagnostics else report.compiler_output)


def case_step(report: Report) -> Step | None:
    if report.advice:
        step = advice_step(report, report.advice[0])
    elif cases := open_cases(report):
        step = Step(cases[0].tag, case=cases[0], optional=report.passed)
    else:
        return None
    own = (each for each in suspects_of(report) if each.at.tag in ("", step.title))
    findings = step.case.outcome.findings if step.case else ()
    return replace(step, suspects=tuple(beside(own, findings)))


def advice_step(report: Report, advice: Advice) -> Step:
    cases = open_cases(report)
    named = [case for case in cases if case.outcome.name == advice.case]
    shown_by = named or [case for case in cases if explains(advice, case)]
    case = shown_by[0] if shown_by else None
    return Step(advice.tag, advice=advice, case=case, optional=report.passed)


def open_cases(report: Report) -> list[CaseReport]:
    """The failures, required ones first, and then the cases that need review."""
    failed = [case for case in report.cases if case.outcome.verdict.failed]
    failed.sort(key=lambda case: (case.outcome.verdict is Verdict.NOT_REACHED, not case.required))
    return failed + [c for c in report.cases if c.outcome.verdict is Verdict.NEEDS_REVIEW]


def explains(advice: Advice, case: CaseReport) -> bool:
    """A diagnosis of wrong answers says nothing of a crash or a leak in the same function."""
    if advice.case == case.outcome.name:
        return True
    wrong_answer = case.outcome.verdict is Verdict.WRONG_ANSWER
    return advice.tag == case.tag and advice.kind != "fault" and wrong_answer


def advice_on(case: CaseReport, advice: Sequence[Advice]) -> list[Advice]:
    return [item for item in advice if explains(item, case)]


def distinct(findings: Iterable[Finding]) -> list[Finding]:
    """Many cases meet the same fault. The first sighting stands for all."""
    first: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        first.setdefault((finding.place, finding.message), finding)
    return list(first.values())


def findings_in(cases: Iterable[CaseReport]) -> list[Finding]:
    return distinct(finding for case in cases for finding in case.outcome.findings)


def causes_of(cases: Iterable[CaseReport]) -> list[Finding]:
    """The findings for which these cases failed. A leak may be seen without being the cause."""
    return distinct(
        finding
        for case in cases
        if case.outcome.verdict.failed
        for finding in case.outcome.findings
        if finding.kind != "leak" or _failed_for_leaking(case.outcome)
    )


def _failed_for_leaking(outcome: CaseOutcome) -> bool:
    # A driver may count leaked blocks as one of its outputs, and the verdict is then another.
    outputs = outcome.example.actual if outcome.example else ()
    counted = any(shown.differs and "leak" in shown.label.lower() for shown in outputs)
    return counted or outcome.verdict is Verdict.LEAKED


def faults_beside(causes: Iterable[Finding], report: Report) -> list[Finding]:
    known = {(finding.place, finding.kind) for finding in causes}
    return [
        finding
        for finding in findings_in(report.cases)
        if finding.kind in RUN_TIME_FAULTS and (finding.place, finding.kind) not in known
    ]


def charged_cases(report: Report) -> list[CaseReport]:
    """The cases that lost points for a memory error, a leak or a crash."""

    def at_fault(case: CaseReport) -> bool:
        found = any(finding.kind in RUN_TIME_FAULTS for finding in causes_of([case]))
        return found or case.outcome.verdict in (Verdict.MEMORY_ERROR, Verdict.LEAKED)

    return [case for case in report.cases if case.score < case.max_score and at_fault(case)]


def charged_and_free(report: Report) -> tuple[list[Finding], list[Finding]]:
    """For a marker: the faults that have cost points already, and those that have not."""
    charged = causes_of(charged_cases(report))
    return charged, faults_beside(charged, report)


def seen_only_in_losses(finding: Finding, report: Report) -> list[CaseReport]:
    """The cases that show this fault, if each lost points. It may then be why they did."""
    cases = [
        case
        for case in report.cases
        if any((f.place, f.kind) == (finding.place, finding.kind) for f in case.outcome.findings)
    ]
    return cases if all(case.score < case.max_score for case in cases) else []


def free_findings(report: Report) -> list[Finding]:
    """Faults for which no case failed, such as a leak where leaks are only noted."""
    return faults_beside(causes_of(report.cases), report)


def free_diagnostics(report: Report) -> tuple[Finding, ...]:
    """Warnings that cost nothing."""
    return report.diagnostics if report.built and report.penalty is None else ()


def general_notes(report: Report) -> list[str]:
    """The notes on the submission, and those of passed cases, which nobody would open."""
    passed = (case for case in report.cases if case.outcome.verdict is Verdict.PASSED)
    of_cases = (note for case in passed for note in case.outcome.notes)
    return list(dict.fromkeys((*report.notes, *of_cases)))
