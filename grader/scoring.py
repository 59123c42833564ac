"""Attaching an assignment's weights and policies to an outcome, and deciding who sees what."""

from collections.abc import Mapping
from dataclasses import replace

from grader.assignment.case_spec import CaseSpec, PartSpec
from grader.assignment.model import Assignment
from grader.assignment.spec import AssignmentSpec, Policies
from grader.basics.text import count_of, format_points, quoted
from grader.languages.source_text import guess_in_code
from grader.records.final_report import FinalGrade, FinalReport, TotalLine
from grader.records.outcome import CaseOutcome, Outcome, Verdict
from grader.records.report import CaseReport, PartReport, Penalty, Report, Status

MAX_SUSPECTS = 3
WARNINGS_REASON = "The compiler warns, and this assignment is built with -Werror."
_STATUS_OF_PROBLEM = {
    "missing": Status.MISSING,
    "ambiguous": Status.NEEDS_REVIEW,
    "refused": Status.NEEDS_REVIEW,
    "error": Status.ERROR,
}
_WHATEVER_THE_INPUT = (Verdict.NOT_BUILT, Verdict.MISSING, Verdict.BANNED, Verdict.RULE_BROKEN)
# A fault's own words are for staff: they may quote a hidden input or a path.
_ERROR_FOR_STUDENT = "This score is not your grade. Try again, or tell the course staff."


def score(assignment: Assignment, outcome: Outcome, command: str | None = None) -> Report:
    """`command` is what a student types to run the check, before any option."""
    spec = assignment.spec
    command = command or f"grader check {quoted(assignment.argument)}"
    if outcome.seed != spec.seed:
        command += f" --seed {outcome.seed}"
    outcomes = {case.name: case for case in outcome.cases}
    if outcome.problem is not None:
        outcomes = {c.name: CaseOutcome(c.name, Verdict.NOT_RUN, "Not run.") for c in spec.cases}

    penalty = _penalty(spec.policies) if outcome.warned else None
    forfeited = penalty is not None and penalty.points is None

    def case_report(part: PartSpec, case: CaseSpec, number: str) -> CaseReport:
        return CaseReport(
            outcome=outcomes[case.name],
            number=number,
            tag=spec.tag_of(case),
            visibility=case.visibility,
            required=case.required and not part.extra_credit,
            score=_earned(case.points, outcomes[case.name]),
            max_score=case.points,
            rerun_command=f"{command} --only {quoted(case.name)}",
            unconfirmed=case.points > 0
            and not forfeited
            and _lost_to_a_guess(spec, case, outcomes),
        )

    parts = []
    for part_number, part in enumerate(spec.parts, 1):
        cases = tuple(
            case_report(part, case, f"{part_number}.{number}")
            for number, case in enumerate(part.cases, 1)
            if case.name in outcomes or not outcome.partial
        )
        if cases:
            parts.append(PartReport(part.name, part.extra_credit, cases))
    status, reason = _status(outcome)
    return Report(
        assignment=spec.name,
        title=spec.title,
        status=status,
        status_reason=reason,
        parts=tuple(parts),
        penalty=penalty,
        manual_points=spec.manual_points,
        provisional=outcome.toolchain.shortfalls,
        notes=outcome.notes,
        built=outcome.built,
        diagnostics=outcome.diagnostics,
        compiler_output=outcome.compiler_output,
        sources=outcome.sources,
        advice=outcome.advice,
        visible_advice=outcome.visible_advice,
        seed=outcome.seed,
        toolchain=outcome.toolchain,
        sandbox=outcome.sandbox,
        protections=outcome.protections,
        seconds=outcome.seconds,
        partial=outcome.partial,
        from_kit=spec.reference.answers is not None,
        suspects=outcome.suspects[:MAX_SUSPECTS],
    )


def for_the_record(report: Report) -> Report:
    """The report as a class's grade, which waits for a person if points were left unchecked."""
    if report.status is not Status.GRADED or not report.unchecked_points:
        return report
    reason = (
        f"Cases worth {format_points(report.unchecked_points)} points were not run, because a "
        "tool is missing where the class was graded."
    )
    return replace(report, status=Status.NEEDS_REVIEW, status_reason=reason)


def student_view(report: Report, *, published: bool = False) -> Report:
    """The report without all that a student may not see yet. Nothing else decides this."""

    def shown(case: CaseReport) -> bool:
        return case.visibility == "visible" or (published and case.visibility != "hidden")

    parts = [replace(part, cases=tuple(filter(shown, part.cases))) for part in report.parts]
    withheld = sum(not shown(case) for case in report.cases)
    view = replace(
        report,
        parts=tuple(part for part in parts if part.cases),
        advice=report.visible_advice if withheld else report.advice,
        withheld_cases=report.withheld_cases + withheld,
        suspects=tuple(replace(suspect, edit="") for suspect in report.suspects),
    )
    if report.status is Status.ERROR:
        return replace(view, status_reason=_ERROR_FOR_STUDENT)
    if any(case.outcome.verdict is Verdict.NEEDS_REVIEW for case in report.cases):
        return replace(view, status_reason=_review_reason([case.outcome for case in view.cases]))
    return view


def final_student_view(final: FinalReport, *, published: bool = True) -> FinalReport:
    """The student's view, with their grade. While the total waits, none of the marks is shown."""
    view = student_view(final.report, published=published)
    grade = final.grade
    if grade.total is None:
        shown = FinalGrade(None, grade.max_total, lateness=grade.lateness, remark=grade.remark)
        return FinalReport(view, shown)
    names = {"", *(case.outcome.name for case in view.cases)}

    def shown_line(line: TotalLine) -> TotalLine:
        case = line.case if line.case in names else "a hidden case"
        return replace(line, case=case, items=tuple(map(shown_line, line.items)))

    return FinalReport(view, replace(grade, lines=tuple(map(shown_line, grade.lines)), concerns=()))


def _lost_to_a_guess(
    spec: AssignmentSpec, case: CaseSpec, outcomes: Mapping[str, CaseOutcome]
) -> bool:
    """Whether it failed on inputs that nobody has confirmed: its own, or those that it repeats."""
    verdict = outcomes[case.name].verdict
    if not verdict.failed or verdict in _WHATEVER_THE_INPUT:
        return False
    repeated = spec.repeated_by(case) if case.memory else []
    shared = [other for other in spec.cases if other.name == case.runs_of]
    return any(map(spec.is_unconfirmed, (case, *repeated, *shared)))


def _earned(points: float, outcome: CaseOutcome) -> float:
    if outcome.verdict is Verdict.PASSED:
        return points
    if outcome.verdict is Verdict.NOT_RUN or not outcome.share > 0:
        return 0
    return round(points * min(outcome.share, 1), 6)


def _status(outcome: Outcome) -> tuple[Status, str]:
    if outcome.problem is not None:
        return _STATUS_OF_PROBLEM[outcome.problem.kind], outcome.problem.message
    if any(case.verdict is Verdict.NEEDS_REVIEW for case in outcome.cases):
        return Status.NEEDS_REVIEW, _review_reason(list(outcome.cases))
    failed = not outcome.built or outcome.warned or any(c.verdict.failed for c in outcome.cases)
    if failed and (guess := guess_in_code(outcome.notes)):
        return Status.NEEDS_REVIEW, f"The failures may come from the file's encoding. {guess}"
    return Status.GRADED, ""


def _review_reason(cases: list[CaseOutcome]) -> str:
    doubtful = [case for case in cases if case.verdict is Verdict.NEEDS_REVIEW]
    if not doubtful:
        return "A case could not be judged automatically."
    return f"{count_of(len(doubtful), 'case')} could not be judged. {doubtful[0].summary}"


def _penalty(policies: Policies) -> Penalty | None:
    if policies.warnings == "fail":
        return Penalty(WARNINGS_REASON, None)
    if policies.warnings == "deduct":
        return Penalty(WARNINGS_REASON, policies.warning_deduction)
    return None
