"""The page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.render.test_browser import OFFLINE, OPEN_ALL, WEAKEST_CONTRAST
from tests.similarity.classes import compare, independent, work
from tests.support import needs

pytestmark = [needs("chromium"), pytest.mark.slow]
MARKUP = "<img src=x onerror=alert(1)>"
SIGNED = f'// By Student One </script>{MARKUP}\nchar *by = "sone {MARKUP}";\n'


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Pair 1 is `sone` and a disguised copy. Three others form a cluster."""
    students = independent(10) | {
        "sone": {"sone.c": SIGNED + work(30, lines=200)},
        MARKUP: {f"{MARKUP}.c": SIGNED + work(30, lines=200, disguise=1)},
        "t1": work(3, disguise=1),
        "t2": work(3, disguise=2),
        "scanned": {"scanned.c": b"%PDF-1.7"},
    }
    return compare(tmp_path_factory.mktemp("page"), students)


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def page(chromium, found):
    page, unwanted = chromium.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: unwanted.append(what))
    page.on("request", lambda sent: sent.is_navigation_request() or unwanted.append(sent.url))
    page.goto(found.page_path.as_uri())
    yield page
    page.close()
    assert unwanted == []


def open_first_pair(page):
    page.get_by_role("link", name="Pair 1", exact=True).click()
    expect(page.locator("#pair-title")).to_contain_text("Pair 1")
    return page.locator(".side").all()


def test_leads_are_narrowed_by_cluster_or_by_name(page):
    rows = page.locator("#leads tbody tr:visible")
    expect(rows).to_have_count(4)
    page.get_by_role("button", name="Cluster 1: 3 submissions").click()
    expect(rows).to_have_count(3)
    page.get_by_role("button", name="Cluster 1").click()
    page.get_by_role("searchbox").press_sequentially("SONE")
    expect(rows).to_have_count(1)
    expect(page.locator("#unread")).to_contain_text("scanned.c is a PDF document")


def test_the_keyboard_brings_each_passage_into_view_on_both_sides(page):
    sides = open_first_pair(page)
    expect(page.get_by_role("status")).to_have_text("10 passages")
    for key, number in (("n", 1), ("n", 2), ("p", 1), ("p", 10), ("p", 9)):
        page.keyboard.press(key)
        expect(page.get_by_role("status")).to_have_text(f"Passage {number} of 10")
        left, right = (side.locator(".current").first for side in sides)
        for line in (left, right):
            expect(line).to_be_in_viewport()
            expect(line).to_have_attribute("data-label", str(number))
            expect(line).to_contain_text("(int *data")
        colour = left.evaluate("line => getComputedStyle(line).backgroundColor")
        expect(right).to_have_css("background-color", colour)
    page.keyboard.press("]")
    expect(page.locator("#pair-title")).to_contain_text("Pair 2")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Pair 2", exact=True)).to_be_focused()


def test_a_click_finds_the_other_side_and_inserted_code_is_not_coloured(page):
    copy, original = open_first_pair(page)
    original.locator("[data-passage='6']").first.click()
    expect(copy.locator(".current").first).to_be_in_viewport()
    expect(copy.locator(".current").first).to_have_attribute("data-passage", "6")
    assert copy.locator(".line", has_text="spare").count() > 10
    expect(copy.locator("[data-passage]", has_text="spare")).to_have_count(0)
    expect(original.locator(".line:not([data-passage])", has_text="+=")).to_have_count(0)


def test_hiding_names_hides_them_in_file_names_comments_and_strings_too(page):
    page.evaluate(OPEN_ALL)
    page.get_by_label("Hide names").check()
    overview = page.inner_text("body")
    open_first_pair(page)
    shown = overview + page.inner_text("body")
    assert "Submission 2" in shown
    for name in ("sone", "Student One", "s03", "scanned"):
        assert name not in shown
    page.keyboard.press("h")
    expect(page.locator("#pair")).to_contain_text("By Student One")


def test_students_text_stays_text(page):
    copy, _ = open_first_pair(page)
    expect(copy.locator("h3")).to_contain_text(MARKUP)
    expect(copy.locator("h4")).to_have_text(f"{MARKUP}.c")
    expect(copy.locator(".line").first).to_contain_text(f"</script>{MARKUP}")
    expect(page.locator("img")).to_have_count(0)


def test_a_pair_prints_whole_and_without_anyone_else(page):
    open_first_pair(page)
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert "No other pair of the class scores as high" in printed
    assert "Made on" in printed
    assert "s03" not in printed
    assert "Next passage" not in printed
    clipped = "boxes => boxes.some(box => box.scrollHeight > box.clientHeight)"
    assert not page.locator(".files").evaluate_all(clipped)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_and_fits_a_phone(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    open_first_pair(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(WEAKEST_CONTRAST) >= 4.5
