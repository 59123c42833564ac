"""The dashboard of a really graded class, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.batch.course import (
    CENTURY_MISSED,
    LONG_FEBRUARY,
    NOT_C,
    PATIENCE_SECONDS,
    RIGHT,
    Course,
    varied,
)
from tests.render.test_browser import OFFLINE, OPEN_ALL, WEAKEST_CONTRAST
from tests.support import needs

pytestmark = [needs("chromium"), pytest.mark.slow, pytest.mark.xdist_group("dashboard")]
MARKUP_ID = '<img src=x onerror="alert(1)"> #1?%20'
FIRST_ROWS = 100
CROWD = 520


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    students = {f"crowd-{n}": varied(CENTURY_MISSED, n % 2) for n in range(CROWD - 1)}
    students |= {
        "Zoë": RIGHT,
        "Łucja Sørensen": CENTURY_MISSED,
        MARKUP_ID: RIGHT,
        "february-1": varied(LONG_FEBRUARY, 1),
        "february-2": varied(LONG_FEBRUARY, 2),
        "february-other": RIGHT.replace("leap ? 29 : 28", "28 + 0 * leap"),
        "typo": NOT_C,
    }
    course = Course(tmp_path_factory.mktemp("dashboard"), students)
    course.hand_in("essay", "Dear staff", "essay.txt")
    course.grade()
    return course


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def page(browser, course):
    """Afterwards it must have been quiet, and have fetched nothing from outside the folder."""
    unwanted = []
    page = browser.new_page()
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.on("console", lambda message: unwanted.append(message.text))
    page.on("pageerror", lambda error: unwanted.append(error))
    own = course.out.as_uri()
    page.on("request", lambda sent: sent.url.startswith(own) or unwanted.append(sent.url))
    page.goto((course.out / "index.html").as_uri())
    yield page
    page.context.close()
    assert unwanted == []


def names(page):
    return page.locator(".roll td:first-child > a").all_text_contents()


def test_sorting_is_numeric_and_no_score_comes_last(page):
    page.click("#show-all")
    by_score = page.get_by_title("Sort by Score")
    by_score.click()
    assert names(page)[:3] == ["typo", "february-1", "february-2"]
    assert names(page)[-1] == "essay"
    by_score.click()
    assert set(names(page)[:2]) == {"Zoë", MARKUP_ID}
    assert names(page)[-2:] == ["typo", "essay"]
    page.get_by_title("Sort by Student").click()
    assert names(page)[1:12] == [f"crowd-{n}" for n in range(11)]


def test_search_reaches_rows_that_are_not_drawn_and_ignores_accents(page):
    assert len(names(page)) == FIRST_ROWS and "Zoë" not in names(page)
    page.fill("#search", "zoe")
    assert names(page) == ["Zoë"]
    expect(page.locator(".roll tbody tr")).to_be_visible()
    page.fill("#search", "century RULE")
    expect(page.locator("#shown")).to_have_text(f"{CROWD} of {CROWD + 7}")
    page.fill("#search", "missing")
    assert names(page) == ["essay"]


def test_links_lead_to_both_pages_and_back_and_a_name_stays_text(page):
    for link, heading in ((MARKUP_ID, "Staff page"), ("their report", "Calendar Functions")):
        page.fill("#search", "onerror")
        page.locator(".roll").get_by_role("link", name=link).click()
        expect(page.locator("header")).to_contain_text(MARKUP_ID)
        expect(page.locator("header")).to_contain_text(heading)
        if link == MARKUP_ID:
            page.get_by_role("link", name="All students").click()
            assert page.locator("img").count() == 0


def test_students_are_grouped_only_when_they_are_wrong_in_the_same_way(page):
    groups = page.locator("#groups .group")
    sizes = groups.locator("> summary > strong").all_text_contents()
    assert sizes == [f"{CROWD} students", "2 students", "1 student", "1 student"]
    expect(groups.first).to_contain_text("century rule missed")
    expect(groups.first.locator(".example")).to_contain_text("Expected")
    groups.nth(1).locator("> summary").click()
    groups.nth(1).get_by_role("button", name="List all 2").click()
    assert names(page) == ["february-1", "february-2"]
    page.click("#filter")
    assert len(names(page)) == FIRST_ROWS


def test_the_queue_gives_each_zero_its_reason(page):
    zero, missing = page.locator(".queue > li").all()
    expect(zero).to_contain_text("Zero typo It does not compile:")
    expect(missing).to_contain_text("Missing essay")


def test_the_case_that_nearly_everyone_fails_is_flagged_and_figures_filter_the_table(page):
    expect(page.locator("#suspects .name")).to_have_text(["centuries hidden"])
    page.locator("#cases .group li", has_text="February").get_by_role("button").click()
    assert names(page) == ["february-1", "february-2", "february-other"]
    page.locator('.histogram [data-low="20"]').click()
    assert set(names(page)) == {"Zoë", MARKUP_ID}
    page.locator('.counts [data-status="missing"]').click()
    assert names(page) == ["essay"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_and_fits_a_phone(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 375, "height": 700})
    page.evaluate(OPEN_ALL)
    assert page.evaluate(WEAKEST_CONTRAST) >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("typed", ["Sorensen, Lucja", "sørensen,łucja", "ŁUCJA"])
def test_search_takes_a_name_in_any_order_and_spelling(page, typed):
    page.fill("#search", typed)
    assert names(page) == ["Łucja Sørensen"]


def test_back_returns_to_the_same_filter_search_and_order(page):
    page.locator('.counts [data-status="graded"]').click()
    page.fill("#search", "february-")
    page.get_by_title("Sort by Student").dblclick()
    page.get_by_role("link", name="Students", exact=True).click()
    listed = ["february-other", "february-2", "february-1"]
    assert names(page) == listed
    page.locator(".roll").get_by_role("link", name="february-2").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 246, 248)")
    expect(page.get_by_role("button", name="Copy").first).to_be_visible()
    page.go_back()
    expect(page.locator(".roll td:first-child > a")).to_have_text(listed)
    expect(page.locator("#search")).to_have_value("february-")
    expect(page.locator("#filter")).to_contain_text("Graded")


def test_the_page_that_the_queue_links_to_gives_the_reason(page):
    page.locator(".queue").get_by_role("link", name="typo").click()
    expect(page.locator(".notice").first).to_contain_text("Zero: It does not compile")


def test_a_phone_shows_the_score_and_the_total(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for heading in ("Score", "Total"):
        box = page.get_by_title(f"Sort by {heading}").bounding_box()
        assert box["x"] + box["width"] <= 360


def test_paper_gets_every_row_column_section_and_bar(page):
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(names(page)) == CROWD + 7
    assert page.locator("details:not([open])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    expect(page.get_by_title("Sort by Mistakes")).to_be_visible()
    expect(page.locator(".column").first).to_have_css("print-color-adjust", "exact")
