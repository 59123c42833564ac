import re
from dataclasses import replace
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.records.outcome import Verdict
from grader.render.github import annotations, job_summary
from grader.render.workflow_commands import defused
from tests.render import reports
from tests.render.reports import case, failing, report

COMMAND = re.compile(r"::(error|warning|notice) ([^:]*)::(.*)")
PATHS = {"game.c": "hw 3/a,b:c%/game.c"}
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def commands(report, paths=PATHS):
    """As the runner reads them: (level, properties, message)."""
    read = []
    for row in annotations(report, paths).splitlines():
        level, listed, message = COMMAND.fullmatch(row).groups()
        pairs = (item.split("=", 1) for item in listed.split(","))
        read.append((level, {key: unquote(value) for key, value in pairs}, unquote(message)))
    return read


def at_line(report, line):
    (found,) = [item for item in commands(report) if item[1].get("line") == str(line)]
    return found


def test_findings_stand_at_their_lines():
    level, properties, message = at_line(failing(), 9)
    assert (level, properties["file"]) == ("error", PATHS["game.c"])
    assert "wrote past the end" in message
    assert at_line(failing(), 14)[0] == "warning"
    assert at_line(reports.not_built(), 10)[0] == "error"
    assert at_line(reports.warned(), 14)[0] == "error"


def test_a_diagnosis_stands_at_the_definition_of_its_function():
    assert "The wheel is missed" in at_line(failing(), 5)[2]
    assert "Wrong only with a ten" in at_line(failing(), 13)[2]


def test_a_file_outside_the_repository_gets_no_place():
    assert all(set(properties) == {"title"} for _, properties, _ in commands(failing(), {}))


def test_a_pass_gets_only_its_score():
    ((level, _, message),) = commands(reports.perfect())
    assert level == "notice"
    assert message.startswith("Score: 10 / 10")


def test_annotations_keep_to_the_runners_limits():
    crashes = [case("a", Verdict.CRASHED, tag=f"f{n}", summary="x" * 9000) for n in range(30)]
    errors = [message for level, _, message in commands(report(*crashes)) if level == "error"]
    assert len(errors) == 10
    assert max(map(len, errors)) <= 4096


@pytest.mark.parametrize("text", ["\n::error::x", "\r::add-mask::x", "a ##[error]x", "%0A::x::"])
def test_a_students_text_issues_no_command(text):
    loud = reports.saying(text)
    assert "##[" not in annotations(loud, {text: text})
    assert len(commands(loud, {text: text})) == len(commands(reports.saying("x"), {"x": "x"}))


@given(st.text(":#[ \n\t\u200b\u3000a"))
def test_defusing_only_adds_blanks_and_leaves_no_marker(text):
    safe = defused(text)
    assert safe.replace(" ", "") == text.replace(" ", "")
    seen = safe.replace("\u200b", "")
    assert "##[" not in seen
    assert not [row for row in seen.split("\n") if row.lstrip().startswith("::")]


def test_a_scope_operator_is_left_alone():
    assert defused("std::cout << a[0]; # b") == "std::cout << a[0]; # b"


def test_the_summary_has_the_score_the_next_step_and_each_failure():
    page = MARKDOWN.render(job_summary(failing()))
    assert "<strong>Score: 7.5 / 20</strong>" in page
    assert "<td>Hands</td>" in page
    assert "<h3>Fix this next: rank_of</h3>" in page
    assert page.count("<details>") == 6


MARKUP = ["```", "~~~", "\n", "\r", "</details>", "<img src=x>", "[a](b)", "# ", "|", "*a*", "    "]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(MARKUP), max_size=6).map("".join))
def test_a_students_text_adds_no_element_to_the_summary(text):
    def elements(text):
        loud = reports.saying(f"x{text}", title=f"x{text}")
        return re.findall(r"</?\w+", MARKDOWN.render(job_summary(loud)))

    assert elements(text) == elements("")


def test_the_summary_stays_under_the_size_at_which_it_is_dropped():
    loud = reports.saying("🂡" * 1500)
    summary = job_summary(replace(loud, parts=(replace(loud.parts[0], cases=loud.cases * 200),)))
    assert len(summary.encode()) < 1 << 20
    assert "There is no room for" in summary
