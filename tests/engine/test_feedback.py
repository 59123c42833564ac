"""Shrinking, diagnosis and root causes."""

import pytest

from grader.engine.grader import Grader
from grader.errors import AssignmentError
from tests.engine.library import (
    grader_of,
    line_holding,
    outcome_of,
    report_on,
    source,
    write_library,
)
from tests.support import needs

pytestmark = needs("gcc")
SKIPS_NEGATIVES = (
    "int total(const int *v, int n) { int s = 0; while (n--) if (v[n] > 0) s += v[n]; return s; }"
)
MISTAKES = """\
feedback: feedback.py
mistakes:
  - {name: negatives skipped, tag: total, variants: [positives], says: No negatives, hint: h}
  - {name: first skipped, tag: total, variants: [rest], says: The first is skipped, hint: h}
parts:"""
VARIANTS = """\
def positives(items): return sum(n for n in items if n > 0)
def rest(items): return sum(items[1:])
"""


def test_a_seeded_failure_shrinks_to_the_exact_minimum(library):
    report = report_on(library, source(total=SKIPS_NEGATIVES))
    example = outcome_of(report, "total seeded").example
    assert (example.shrunk, example.inputs[0].text, example.actual[0].text) == (True, "[-1]", "0")


def test_feedback_changes_no_verdict(library):
    text = source(total=SKIPS_NEGATIVES)
    verdicts = [
        [case.outcome.verdict for case in report_on(library, text, **options).cases]
        for options in ({}, {"feedback": False, "overlap": False})
    ]
    assert verdicts[0] == verdicts[1]


def test_the_root_cause_leads(library):
    advice = report_on(library, source(total=SKIPS_NEGATIVES)).advice
    assert [(each.tag, each.kind) for each in advice] == [
        ("total", "pattern"),
        ("twice_total", "consequence"),
    ]


def test_a_function_that_calls_a_broken_one_is_sent_to_it(library):
    text = source(
        twice="int twice(int n) { return total((int[]){n, n}, 2); }", total=SKIPS_NEGATIVES
    )
    advice = report_on(library, text).advice
    assert [each.tag for each in advice] == ["total", "twice", "twice_total"]
    assert advice[1].text.endswith("twice calls total, which fails too: fix total first.")


def test_a_crash_is_shrunk_and_placed(library):
    text = source(twice="int twice(int n) {\n    return n > 20 ? *(volatile int *)0 : 2 * n;\n}")
    report = report_on(library, text)
    assert report.advice[0].text == f"lib.c:{line_holding(text, 'volatile')} used a NULL pointer."
    assert outcome_of(report, "twice seeded").example.inputs[0].text == "21"


def test_a_failure_that_needs_an_earlier_call_shows_it(library):
    body = "int twice(int n) { static int calls; return 2 * n + calls++; }"
    report = report_on(library, source(twice=body))
    assert "depends on the calls that were made before it" in report.advice[0].text
    example = outcome_of(report, "twice typed").example
    assert (example.earlier_calls, example.inputs[0].text) == (("twice(4)",), "-1")


def test_a_mistake_is_named_only_when_every_answer_matches(tmp_path):
    grader = grader_of(write_library(tmp_path, ("parts:", MISTAKES), feedback_py=VARIANTS))
    exact = report_on(grader, source(total=SKIPS_NEGATIVES), only="total seeded")
    assert [(each.kind, each.name) for each in exact.advice] == [("mistake", "negatives skipped")]
    nearly = SKIPS_NEGATIVES.replace("> 0", "> 5")
    report = report_on(grader, source(total=nearly), only="total seeded")
    assert [each.kind for each in report.advice] == ["pattern"]


def test_a_broken_variant_costs_the_feedback_and_not_the_grade(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_DEBUG", raising=False)
    broken = VARIANTS.replace("sum(n for", "1 // 0 + sum(n for")
    strict = grader_of(write_library(tmp_path, ("parts:", MISTAKES), feedback_py=broken))
    text = source(total=SKIPS_NEGATIVES)
    with pytest.raises(AssignmentError, match=r"feedback\.py:1: ZeroDivisionError"):
        report_on(strict, text, only="total seeded")
    report = report_on(Grader(strict.assignment, strict.sandbox), text, only="total seeded")
    assert (report.status.value, report.advice) == ("graded", ())
    assert "no fault of yours" in report.notes[-1]
