import html
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.records.outcome import Example, Shown, TextFile, Verdict
from grader.render.html import highlight, report_html
from grader.scoring import student_view
from tests.render import reports
from tests.render.reports import SECRET, case, failing, report


class Page(HTMLParser):
    def __init__(self, report, **options):
        super().__init__()
        self.elements, self._texts = [], []
        self.source = report_html(report, **options)
        self.feed(re.sub(r"<(style|script)>.*?</\1>", "", self.source, flags=re.DOTALL))
        self.text = " ".join("".join(self._texts).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._texts.append(data)

    def values_of(self, name):
        return [attributes[name] for _, attributes in self.elements if name in attributes]


@pytest.mark.parametrize("staff", [False, True])
@pytest.mark.parametrize("kind", reports.EVERY_KIND)
def test_the_page_stands_alone_and_every_link_has_its_target(kind, staff):
    page = Page(reports.EVERY_KIND[kind], staff=staff)
    ids = page.values_of("id")
    assert len(ids) == len(set(ids))
    assert set(page.values_of("href")) <= {"data:,", *(f"#{name}" for name in ids)}
    assert not re.search(r"\bsrc=|url\(|@import", page.source)


def test_it_leads_with_the_diagnosis_and_draws_tiles():
    page = Page(failing())
    assert "Fix this next: rank_of The wheel is missed" in page.text
    assert page.text.index("An ace may be low") < page.text.index("three cards")
    assert "AS 2D 3C 4H 5S" in page.values_of("aria-label")
    assert '<span class="tile ink-red">2<i>♦</i></span>' in page.source
    assert '<span class="tile ink-black">K<i>♠</i></span>' in page.source
    assert '<span class="tile ink-red differs">10<i>♥</i></span>' in page.source


def test_output_stands_beside_what_was_read_even_when_it_passed():
    text = Page(report(case("deal", example=reports.READ))).text
    assert "Points = 9 Points = 17 What was read from it ExpectedRead North 9 9" in text


def test_long_facts_stand_one_above_the_other_with_the_difference_marked():
    expected = Shown("North", "clubs A 4 diamonds K Q 2 hearts J")
    actual = Shown("North", "clubs A 4 diamonds Q K 2 hearts J", differs=True)
    example = Example(
        expected=(expected,), actual=(actual,), printed="North", read_from_output=True
    )
    page = report_html(report(case("deal", Verdict.WRONG_ANSWER, example=example)))
    assert '<td>clubs A 4 diamonds <mark class="good">K Q</mark> 2 hearts J</td>' in page
    assert '<td>clubs A 4 diamonds <mark class="bad">Q K</mark> 2 hearts J</td>' in page


def test_a_functions_debug_print_is_not_taken_for_its_answer():
    printing = replace(reports.WHEEL, printed="got here")
    text = Page(report(case("wheel", Verdict.WRONG_ANSWER, example=printing))).text
    assert "HIGH_CARD Printed got here" in text
    assert "read from" not in text


def test_a_difference_is_marked_where_it_starts():
    assert "Total: 3<mark>·</mark>" in report_html(failing())


def test_findings_link_to_their_lines_and_keep_the_tools_words():
    page = Page(failing())
    assert "#source-1-9" in page.values_of("href")
    assert "count[hand[i]]++; Line 9 wrote past the end of count return" in page.text
    assert "What AddressSanitizer said==1==ERROR" in page.text
    assert "return count[2]; Line 10, error: expected ';'" in Page(reports.not_built()).text


def test_a_students_view_holds_nothing_hidden():
    page = Page(student_view(failing()))
    assert SECRET not in page.source
    assert "Score on the visible cases 2.5 / 11" in page.text
    assert "leaves out 2 hidden cases" in page.text


def test_only_the_staff_page_marks_what_is_charged_and_what_is_hidden():
    text = Page(failing(), staff=True, student="Student One", back_link="../index.html").text
    assert re.search("Already charged.*game.c:9 wrote.*Not charged.*game.c:14 allocated", text)
    assert "memory Memory error already charged" in text
    assert "flushes hidden" in text
    assert "7.5 / 20" in text
    assert "charged" not in Page(failing()).text.lower()


def test_a_leak_that_was_charged_is_not_offered_again():
    leaked = case("free", Verdict.LEAKED, findings=(reports.LEAK,))
    text = Page(report(case("pair", findings=(reports.LEAK,)), leaked), staff=True).text
    assert "Already charged" in text
    assert "Not charged" not in text


def test_a_leak_that_the_driver_counted_is_charged():
    counted = Example(actual=(Shown("blocks leaked", "1", differs=True),))
    failed = case("create", Verdict.WRONG_ANSWER, example=counted, findings=(reports.LEAK,))
    text = Page(report(failed), staff=True).text
    assert "Already charged" in text
    assert "Not charged" not in text


@pytest.mark.parametrize(
    "failed",
    [
        case("wrong, and leaks too", Verdict.WRONG_ANSWER, findings=(reports.LEAK,)),
        case("worth nothing", Verdict.MEMORY_ERROR, 0, findings=(reports.OVERFLOW,)),
    ],
)
def test_a_fault_that_cost_no_points_is_not_called_charged(failed):
    text = Page(report(failed), staff=True).text
    assert "Not charged" in text
    assert "already charged" not in text.lower()


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("warned", "these results earn 7.5 / 20"),
        ("in review", "Not final: staff must review"),
        ("without valgrind", "memory Not run 0 / 2"),
        ("missing", "There is no game.c"),
        ("error", "not of the submission"),
    ],
)
def test_what_qualifies_a_score_is_said(kind, said):
    assert said in Page(reports.EVERY_KIND[kind]).text


@pytest.mark.parametrize("text", ['"><img src=x>', "</pre></script><b>", "`<i>`", "{{ 1 }}"])
def test_a_students_text_adds_no_element(text):
    def elements(text):
        page = Page(reports.saying(text), staff=True, student=text, extra_notes=[text])
        # Again, without the tags that colour the words of a source.
        page.elements.clear()
        before, mark, listings = page.source.partition('<div class="listing">')
        page.feed(before + mark + re.sub(r"<(b|u|var|i)>\w+</\1>", "", listings))
        ours = ("span", "code")
        return [(tag, sorted(given)) for tag, given in page.elements if tag not in ours]

    assert elements(text) == elements("x")


def test_control_characters_are_spelled_out():
    page = report_html(reports.saying("a\x00\u202eb"))
    assert r"a\x00\u202eb" in page
    assert not {"\x00", "\u202e"} & set(page)


def test_a_huge_source_is_listed_only_around_its_findings():
    source = TextFile("game.c", "int filler = 1;\n" * 50_000 + "y" * 500_000)
    late = replace(reports.OVERFLOW, line=40_000)
    page = Page(report(case("a", Verdict.CRASHED, findings=(late,)), sources=(source,)))
    assert "source-1-40000" in page.values_of("id")
    assert "36,996 lines left out" in page.text
    assert "9,998 lines left out" in page.text
    assert len(page.source) < 600_000


def test_stored_highlighting_gives_the_same_page():
    stored = {"game.c": list(highlight(reports.SOURCE))}
    assert report_html(failing(), highlighted=stored) == report_html(failing())
    stored["game.c"][0] = "from the store"
    assert "from the store" in report_html(failing(), highlighted=stored)


TOKENS = ["/*", "*/", "//", '"', "'", "\\", "\n", "\f", "#if 0", "#include <a>", "int ", "}", "<&"]


@given(st.lists(st.sampled_from(TOKENS)).map("".join), st.sampled_from(["a.c", "a.cpp"]))
def test_highlighting_keeps_every_line_as_it_is(text, name):
    lines = highlight(TextFile(name, text))
    assert all(line.count("<span") == line.count("</span>") for line in lines)
    plain = [html.unescape(re.sub("<[^>]*>", "", line)) for line in lines]
    assert plain == text.removesuffix("\n").split("\n")


def test_the_lexer_follows_the_file_name():
    text = '# a note\n"""More."""\n'
    assert all('class="com"' in line for line in highlight(TextFile("a.py", text)))
    assert 'class="com"' not in "".join(highlight(TextFile("a.c", text)))
