import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from grader.records.outcome import Example, TextFile, Verdict
from grader.render.html import report_html
from tests.render import reports
from tests.support import needs

pytestmark = [needs("chromium"), pytest.mark.slow]
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
]
OPEN_ALL = "document.querySelectorAll('details').forEach(box => box.open = true)"
# The weakest contrast of any text with what lies behind it, as WCAG defines it.
WEAKEST_CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => part / 255).map((c) => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (box) => {
    const colour = getComputedStyle(box).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(box.parentElement) : colour;
  };
  const hasText = (box) => [...box.childNodes].some((n) => n.nodeType === 3 && n.data.trim());
  return Math.min(...[...document.querySelectorAll("body *")].filter(hasText).map((box) => {
    const ratio = light(getComputedStyle(box).color) / light(behind(box));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report's page, and afterwards requires that it was quiet and fetched nothing."""
    path, unwanted = tmp_path / "report.html", []

    def visit(report, fragment="", **options):
        path.write_text(report_html(report, staff=True), encoding="utf-8")
        page = browser.new_page(**options)
        page.on("console", lambda message: unwanted.append(message.text))
        page.on("pageerror", lambda error: unwanted.append(error))
        page.on("request", lambda sent: sent.is_navigation_request() or unwanted.append(sent.url))
        page.goto(path.as_uri() + fragment)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert unwanted == []


def test_links_open_the_case_or_the_line(visit):
    page = visit(reports.failing(), "#case-1.5")
    expect(page.locator('[id="case-1.5"] .facts')).to_be_visible()
    expect(page.locator('[id="case-1.2"] .tiles').first).to_be_hidden()
    page.get_by_role("link", name="See case 1.2").click()
    expect(page.locator('[id="case-1.2"] .tiles').first).to_be_in_viewport()
    page.get_by_role("link", name="game.c:9").first.click()
    expect(page.locator("#source-1-9")).to_be_in_viewport()


@pytest.mark.parametrize("text", ['\n#include <a.h>\n\t"&amp; ♠"\n', "100%\r\n\x03"])
def test_a_reproduction_is_downloaded_and_copied_as_it_is(visit, text):
    file = TextFile("try.c", text)
    failed = reports.case("a", Verdict.CRASHED, example=Example(reproduction=(file,)))
    page = visit(reports.report(failed), permissions=["clipboard-read", "clipboard-write"])
    step = page.locator(".next")
    step.get_by_text("Save try.c").click()
    with page.expect_download() as download:
        step.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == file.name
    assert download.value.path().read_bytes() == file.text.encode()
    step.get_by_role("button", name="Copy").first.click()
    expect(step.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == file.text


@pytest.mark.parametrize("report", [reports.failing(), reports.saying("w" * 300)])
def test_a_phone_needs_no_sideways_scrolling(visit, report):
    page = visit(report, viewport={"width": 360, "height": 700})
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("scheme", "background"), [("light", "rgb(245, 246, 248)"), ("dark", "rgb(17, 20, 26)")]
)
def test_all_text_is_readable_in_both_schemes(visit, scheme, background):
    page = visit(reports.warned(base=reports.failing), color_scheme=scheme)
    expect(page.locator("body")).to_have_css("background-color", background)
    assert page.evaluate(WEAKEST_CONTRAST) >= 4.5


def test_back_undoes_a_jump(visit):
    page = visit(reports.failing(), viewport={"width": 800, "height": 400})
    link = page.get_by_role("link", name="See case 1.2")
    link.click()
    expect(link).not_to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()


def test_printing_opens_what_is_closed_and_closes_it_again(visit):
    page = visit(reports.failing())
    closed = page.locator("details:not([open])")
    count = closed.count()
    note = "window.closedInPrint = document.querySelectorAll('details:not([open])').length"
    page.evaluate(f"addEventListener('beforeprint', () => {note})")
    page.pdf()
    assert (page.evaluate("closedInPrint"), closed.count()) == (0, count)
