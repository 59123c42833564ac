"""Suspect lines and partial credit, in every format."""

import io
import json
from dataclasses import replace

import pytest
from rich.console import Console

from grader.records.outcome import SuspectLine, Verdict
from grader.render.classroom50 import result_json
from grader.render.final_text import final_text
from grader.render.github import annotations, job_summary
from grader.render.gradescope import results_json
from grader.render.html import report_html
from grader.render.junit import junit_xml
from grader.render.terminal import print_report
from grader.scoring import student_view
from tests.render.reports import RUNNER, case, failing, report

EDIT = "the-trial-edit"
PROVED = SuspectLine("game.c", 9, "decides the wrong answer", True, "rank_of", EDIT)
LIKELY = SuspectLine("game.c", 14, "runs only in failing cases", tag="order")


def terminal(shown):
    console = Console(file=io.StringIO(), width=100)
    print_report(shown, console=console)
    return console.file.getvalue()


FORMATS = {
    "terminal": terminal,
    "html": report_html,
    "results": results_json,
    "annotations": lambda shown: annotations(shown, {"game.c": "src/game.c"}),
    "text": lambda shown: final_text(shown, None),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_shows_the_lines_and_how_sure_they_are_but_no_edit(name):
    text = FORMATS[name](failing(suspects=(PROVED, LIKELY)))
    assert PROVED.reason in text and LIKELY.reason in text
    assert "Cause" in text and "Look here" in text
    assert EDIT not in text
    assert "Cause" not in FORMATS[name](failing(suspects=(LIKELY,)))


def test_the_lines_are_marked_where_they_are():
    shown = failing(suspects=(PROVED, LIKELY))
    assert json.loads(results_json(shown))["extra_data"]["suspect_lines"] == [
        {"file": "game.c", "line": 9},
        {"file": "game.c", "line": 14},
    ]
    assert "::notice file=src/game.c,line=14,title=Look here" in FORMATS["annotations"](shown)
    assert "Line 9, cause:" in report_html(shown)


def test_only_staff_see_the_edit():
    shown = failing(suspects=(PROVED,))
    assert EDIT in report_html(shown, staff=True)
    assert EDIT not in repr(student_view(shown, published=True))


@pytest.mark.parametrize(
    "render",
    [terminal, report_html, results_json, job_summary, junit_xml, lambda r: result_json(r, RUNNER)],
)
def test_partial_credit_is_said(render):
    half = replace(case("runs", Verdict.WRONG_ANSWER, 4, summary="2 of 4 are wrong."), score=2)
    assert "Partial credit: 2 / 4" in render(report(half))
