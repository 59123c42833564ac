from dataclasses import replace

import pytest

from grader.records.final_report import FinalGrade, FinalReport, SourceComment, TotalLine
from grader.render.final_text import final_text
from grader.scoring import final_student_view
from tests.render import reports
from tests.render.test_html import Page

MARKUP = "<img src=x> `as typed`"
WAIVED = TotalLine("Waived", 3, detail="Our mistake.", signed=True, case="never shown")
GRADE = FinalGrade(
    total=17.5,
    max_total=30,
    lines=(
        TotalLine("Autograded", 10.5, 20, items=(WAIVED,)),
        TotalLine("Marked by hand", 8, 10, items=(TotalLine("Style: long lines", -2),)),
        TotalLine("Late penalty", -1, signed=True),
    ),
    comment=MARKUP,
    line_comments=(
        SourceComment("game.c", 9, "Check the index."),
        SourceComment("a", None, "Gone"),
    ),
    lateness="1 day late.",
    concerns=("For staff alone.",),
)


def as_page(final):
    return Page(final.report, grade=final.grade).text


def as_text(final):
    return " ".join(final_text(final.report, final.grade).split())


@pytest.mark.parametrize("render", [as_page, as_text])
def test_it_opens_with_the_total_and_all_that_went_into_it(render):
    text = render(final_student_view(FinalReport(reports.failing(), GRADE)))
    assert text.index("17.5 / 30") < text.index("Autograder")
    for said in ("long lines", "8 / 10", "+3", "Our mistake.", MARKUP, "Check the index.", "Gone"):
        assert said in text
    assert "1 day late." in text and "Waived: a hidden case" in text
    for secret in ("never shown", "For staff alone.", "Staff mark a further"):
        assert secret not in text


def test_a_comment_stands_at_its_line_and_stays_text():
    page = Page(reports.failing(), grade=GRADE)
    assert "count[hand[i]]++; Line 9, comment: Check the index." in page.text
    assert "img" not in [tag for tag, _ in page.elements]


def test_no_mark_is_shown_while_the_total_waits():
    text = as_page(final_student_view(FinalReport(reports.failing(), replace(GRADE, total=None))))
    assert "Your total is not final yet" in text
    assert "long lines" not in text and "Check the index." not in text


def test_a_review_that_staff_settled_is_no_longer_called_open():
    assert "Not final" not in as_page(final_student_view(FinalReport(reports.in_review(), GRADE)))
