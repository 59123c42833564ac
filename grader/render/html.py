"""The report as one self-contained web page, for a student or for staff."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from grader import __version__
from grader.basics.text import printable
from grader.records.final_report import FinalGrade
from grader.records.outcome import Verdict
from grader.records.report import CaseReport, PartReport, Report
from grader.render import focus, wording
from grader.render.highlight import highlight
from grader.render.jinja import script_hash, template
from grader.render.listing import link_to, listings
from grader.render.used_style import used_style

__all__ = ["highlight", "page_assets", "report_html"]


@dataclass(frozen=True)
class TagGroup:
    """The cases of one tag in one part."""

    tag: str
    score: float
    max_score: float
    # Those with something to show get a row that opens; the others only their names.
    detailed: tuple[CaseReport, ...]
    compact: Mapping[Verdict, Sequence[CaseReport]]


def report_html(
    report: Report,
    *,
    grade: FinalGrade | None = None,
    staff: bool = False,
    student: str = "",
    identity: str = "",
    back_link: str = "",
    assets: str = "",
    extra_notes: Sequence[str] = (),
    highlighted: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """Shows all that `report` holds, so a student's page takes `student_view(report)`.

    `highlighted` holds stored results of `highlight`, by the name of the source. With `assets`,
    the page loads its style and script from that folder, which must hold `page_assets()`.
    """
    listed = listings(report, highlighted or {}, grade.line_comments if grade else ())
    step = focus.next_step(report)
    later = [item for item in report.advice if step is None or item is not step.advice]
    charged = focus.charged_cases(report) if staff else []
    page = template("report/page.html").render(
        report=report,
        grade=grade,
        staff=staff,
        student=student,
        identity=identity,
        back_link=back_link,
        assets=assets,
        other_suspects=focus.other_suspects(report, step),
        notes=[*extra_notes, *focus.general_notes(report)],
        step=step,
        later_steps=[focus.advice_step(report, item) for item in later if report.built],
        groups=_groups,
        charged_cases=charged,
        charged_numbers={case.number for case in charged},
        listings=listed,
        link_to=partial(link_to, listed=listed),
        wording=wording,
        focus=focus,
        version=__version__,
        script_hash=script_hash("report/page.js"),
    )
    style = "" if assets else page_assets()["report.css"]
    return printable(page.replace(style, used_style(style, page), 1) if style else page)


@cache
def page_assets() -> dict[str, str]:
    """The files that pages share when they need not stand alone."""
    style = template("report/style.css").render()
    return {"report.css": style, "report.js": template("report/page.js").render()}


def _groups(part: PartReport) -> list[TagGroup]:
    by_tag: dict[str, list[CaseReport]] = {}
    for case in part.cases:
        by_tag.setdefault(case.tag, []).append(case)
    return [_group(tag, cases) for tag, cases in by_tag.items()]


def _group(tag: str, cases: Sequence[CaseReport]) -> TagGroup:
    passed = [case for case in cases if case.outcome.verdict is Verdict.PASSED]
    # One passed run is enough to show how the output was read.
    first_read = next((case for case in passed if case.outcome.example), None)
    detailed: list[CaseReport] = []
    compact: dict[Verdict, list[CaseReport]] = {}
    for case in cases:
        verdict = case.outcome.verdict
        cites_lines = any(finding.kind == "evidence" for finding in case.outcome.findings)
        if cites_lines or case is first_read or verdict not in (Verdict.PASSED, Verdict.NOT_BUILT):
            detailed.append(case)
        else:
            compact.setdefault(verdict, []).append(case)
    detailed.sort(key=lambda case: case.outcome.verdict is Verdict.PASSED)
    score, max_score = sum(c.score for c in cases), sum(c.max_score for c in cases)
    return TagGroup(tag, score, max_score, tuple(detailed), compact)
