import io
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from grader.records.outcome import Advice, Difference, Example, Shown, TextFile, Verdict
from grader.records.report import PartReport
from grader.render.terminal import print_report
from tests.render import reports
from tests.render.reports import case, failing, report


def printed(report, *, width=80, encoding="utf-8", colour=False, **options):
    file = io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    console = Console(file=file, width=width, force_terminal=colour, no_color=not colour)
    print_report(report, console=console, **options)
    file.seek(0)
    return file.read()


def words(report, **options):
    return " ".join(printed(report, **options).split())


def test_the_score_and_the_parts_come_before_one_thing_to_fix():
    text = words(failing())
    in_order = [
        "Score: 7.5 / 20",
        "Hands 7.5 / 20",
        "Fix this next: rank_of The wheel is missed",
        "Hint: An ace may be low.",
        "Input hand: AS 2D 3C 4H 5S Expected result: STRAIGHT Yours result: HIGH_CARD",
        "--out DIR to get try.c",
        "make try",
        "grader check game --only 'wheel'",
        "1.2 three cards",
        "--all",
    ]
    places = [text.index(phrase) for phrase in in_order]
    assert places == sorted(places)
    assert "KS 2C 10H" not in text
    assert "int main" not in text


@pytest.mark.parametrize("options", [{"everything": True}, {"partial": True}])
def test_all_and_only_show_each_failure_in_full(options):
    text = words(failing(partial="partial" in options), everything="everything" in options)
    assert "Yours hand: KS 2C 10H" in text
    assert "game.c:9 wrote past the end of `count` 9 | count[hand[i]]++;" in text
    assert "int main(void) { return 1 < 2; }" in text
    assert "Wrong only with a ten." in text
    assert ("not the assignment's score" in text) == ("partial" in options)


def test_a_written_reproduction_is_named():
    assert "out/try.c" in words(failing(), reproduction_folder=Path("out"))


def test_a_long_reproduction_is_not_printed():
    example = Example(reproduction=(TextFile("try.c", "filler;\n" * 200),))
    text = words(report(case("a", Verdict.CRASHED, example=example)), everything=True)
    assert "filler" not in text
    assert "--out DIR" in text


def test_warnings_come_first_and_the_score_that_awaits_is_shown():
    text = words(reports.warned(base=failing))
    assert "Score: 0 / 20" in text
    assert "these results earn 7.5 / 20" in text
    assert "Fix this next: the compiler's warnings game.c:14: warning: unused variable" in text
    assert "Also failing 1.2 three cards 1.3 wheel 1.4 memory (memory error)" in text


def test_a_failed_build_shows_its_errors_and_not_every_case():
    text = words(reports.not_built())
    assert "game.c:10: error: expected ';' after return 10 | return count[2]" in text
    assert "unused variable" not in text
    assert "Also failing" not in text


def test_a_failed_build_without_diagnostics_shows_what_the_compiler_said():
    broken = replace(reports.not_built(), diagnostics=(), compiler_output="ld: no `main'")
    assert "ld: no `main'" in words(broken)


def test_a_warning_that_costs_nothing_does_not_lead():
    text = words(failing(diagnostics=(reports.WARNING,)))
    assert text.index("Fix this next: rank_of") < text.index("unused variable")


def test_a_required_failure_leads_before_an_optional_one():
    optional = replace(case("extra", Verdict.WRONG_ANSWER, tag="sorted"), required=False)
    assert "Fix this next: rank_of" in words(report(optional, case("pair", Verdict.CRASHED)))


def test_extra_credit_alone_is_optional_and_is_named_in_the_score():
    optional = replace(case("extra", Verdict.WRONG_ANSWER, tag="sorted"), required=False)
    extra = PartReport("Order", True, (optional, case("more", points=2)))
    text = words(reports.perfect(parts=(*reports.perfect().parts, extra)))
    assert "Score: 12 / 10" in text
    assert "Optional: sorted" in text
    assert "includes 2 points of extra credit" in text


def test_facts_stand_in_a_table_and_the_output_is_a_flag_away():
    actual = (Shown("North", "10", differs=True), Shown("South", "17", differs=True))
    wrong = report(case("deal", Verdict.WRONG_ANSWER, example=replace(reports.READ, actual=actual)))
    assert "Expected Yours North 9 10 South 16 17" in words(wrong)
    assert "Points = 17" not in words(wrong)
    assert "Points = 17" in words(wrong, everything=True)


def test_advice_that_repeats_its_case_is_said_once():
    broken = case("struct", Verdict.RULE_BROKEN, summary="There is no struct.")
    advice = Advice("rank_of", "fault", "no struct", "There is no struct.", case="struct")
    assert words(report(broken, advice=(advice,))).count("There is no struct.") == 1


def test_many_failures_of_one_function_do_not_hide_another():
    many = [case(f"hand {n}", Verdict.WRONG_ANSWER) for n in range(30)]
    text = words(report(*many, case("sort", Verdict.CRASHED, tag="order")))
    assert "sort (crashed)" in text
    assert "and 25 more" in text


@pytest.mark.parametrize(
    ("shown", "said", "unsaid"),
    [
        (reports.perfect(), "All 2 cases passed", "Fix this"),
        (reports.perfect(sandbox="none"), "ran unprotected", "Provisional"),
        (reports.perfect(from_kit=True), "necessary, not sufficient", "unprotected"),
        (reports.without_valgrind(), "Provisional. valgrind is not installed.", "All 2"),
        (reports.in_review(), "| something unforeseen", "Fix this"),
        (reports.EVERY_KIND["missing"], "There is no game.c", "Score"),
        (reports.EVERY_KIND["error"], "not of the submission", "0 / 1"),
    ],
)
def test_what_qualifies_a_score_is_said(shown, said, unsaid):
    assert said in words(shown)
    assert unsaid not in words(shown)


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
@pytest.mark.parametrize("kind", reports.EVERY_KIND)
def test_it_fits_80_columns_in_any_encoding(kind, encoding):
    text = printed(reports.EVERY_KIND[kind], encoding=encoding, everything=True)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "\x1b" not in text


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("same", ["", "é♠ ", "a" * 150])
def test_the_caret_stands_under_the_difference(same, encoding):
    difference = Difference("output", 1, 1, f"{same}X tail", f"{same}Q tail", len(same))
    failed = case("a", Verdict.WRONG_ANSWER, example=Example(difference=difference))
    rows = printed(report(failed), encoding=encoding).splitlines()
    (at,) = [index for index, row in enumerate(rows) if row.strip() == "^"]
    column = rows[at].index("^")
    assert (rows[at - 2][column], rows[at - 1][column]) == ("X", "Q")


def test_a_long_command_is_broken_where_a_shell_joins_it():
    command = "grader check game some/long/path/game.c --seed 41 --only 'a --name with  blanks'"
    failed = replace(case("a", Verdict.CRASHED), rerun_command=command)
    text = printed(report(failed))
    pasted = text[text.index("grader check") :].split("\n\n")[0]
    assert "\n" in pasted
    assert shlex.split(pasted.replace("\\\n", "")) == shlex.split(command)


def test_markup_and_escapes_stay_text():
    text = printed(reports.saying("[bold]x[/red] :smile: \x1b[2J\x00"), colour=True)
    assert r"[bold]x[/red] :smile: \x1b[2J\x00" in text
    assert "\x1b[2J" not in text


PIECES = ["::error::x", ":", "##[error]x", "#", "[", " ", "\n", "\r", "\u200b", "\xa0", "w" * 33]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), st.integers(40, 80))
def test_no_row_is_a_workflow_command(text, width):
    output = printed(reports.saying(text), width=width, everything=True).replace("\u200b", "")
    assert "##[" not in output
    assert not [row for row in output.splitlines() if row.lstrip().startswith("::")]
