"""What a student is told about Python that is wrong."""

import subprocess
import sys

import pytest

from grader.records.report import Status
from tests.python.course import (
    SOLUTION,
    WEATHER,
    failed,
    grader_of,
    report_on,
    said,
    weather,
    write,
)

ORDERED = "    ordered = sorted(readings)\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('    print "sorted"\n', "This is Python 2"),
        ("    for i in xrange(3): pass\n", "`xrange` is now `range`"),
        ("    if len(readings) = 1: pass\n", "Compare with `==`"),
        ("\tcount = 1\n", "Tabs and spaces are mixed"),
        ("    print((1)\n", "Count its brackets"),
        ("    print(“one”)\n", "word processor"),
        ("    median(readings)\n", "never reaches a case that ends it"),
    ],
)
def test_a_slip_is_put_in_plain_words_at_its_line(line, words):
    text = said(weather(ORDERED, line + ORDERED, feedback=True))
    assert words in text
    assert "weather.py:8" in text
    assert ".grader" not in text


@pytest.mark.parametrize("line", ["name = input('Name? ')", "exit()", "median([])"])
def test_code_that_spoils_the_import_gets_advice(line):
    text = said(weather(end=f"{line}\n", feedback=True))
    assert f"weather.py:{len(SOLUTION.splitlines()) + 1}" in text
    assert "__main__" in text


def test_code_under_main_is_not_run():
    assert weather(end="if __name__ == '__main__':\n    input()\n").score == 30


@pytest.mark.parametrize(
    ("old", "new", "call", "prints"),
    [
        ("]) / 2", "]) // 2", "median([0, 1])", "0\n"),
        (ORDERED, "    ordered = readings\n    ordered.sort()\n", "median([1, 0])", "[0, 1]\n"),
    ],
)
def test_the_smallest_input_is_shown_and_the_snippet_repeats_it(tmp_path, old, new, call, prints):
    example = failed(weather(old, new, feedback=True))["many medians"].example
    assert call in example.inputs[0].text
    [snippet] = example.reproduction
    write(tmp_path, {snippet.name: snippet.text, "weather.py": SOLUTION.replace(old, new)})
    ran = subprocess.run(
        [sys.executable, snippet.name], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout.endswith(prints)


def test_a_notebook_is_refused_with_the_reason():
    report = report_on(grader_of(WEATHER), {"weather.ipynb": '{"cells": []}'})
    assert report.status is not Status.GRADED
    assert "notebook" in report.status_reason


@pytest.mark.parametrize(
    "saved",
    [
        SOLUTION.encode("utf-8-sig"),
        SOLUTION.encode("utf-16"),
        SOLUTION.replace("\n", "\r\n").encode(),
        f"# -*- coding: latin-1 -*-\n# Température\n{SOLUTION}".encode("latin-1"),
    ],
    ids=["mark", "UTF-16", "CRLF", "Latin-1"],
)
def test_the_way_that_a_file_was_saved_changes_nothing(saved):
    assert report_on(grader_of(WEATHER), {"Weather (1).PY": saved}).score == 30
