"""The page in real browsers, with the keyboard alone."""

import zipfile

import pytest

from tests.gradebook.classroom import read_csv
from tests.marking.browsers import DOWN, ENTER, ESCAPE, TAB, chromium, firefox
from tests.marking.classroom import HOSTILE, served
from tests.support import needs, run_grader

pytestmark = [needs("gcc", "chromium", "firefox-esr"), pytest.mark.slow]


@pytest.fixture(scope="module", params=[chromium, firefox])
def page(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as page:
        yield page


@pytest.fixture
def server(page, folder):
    with served(folder / "out") as (process, address):
        page.go(address)
        page.wait_for("#status", "saved at once")
        yield process
        page.go("about:blank")


def test_a_class_goes_from_the_download_to_the_gradebook_and_the_feedback_zip(page, server, folder):
    # Keys are pressed without waiting, as a quick marker presses them.
    page.press("/two", ENTER, ":5", ENTER, "cWhy the test?", ENTER, "1")
    page.press("s", ENTER, "1", ENTER, "a+2", TAB, "Found a typo", ENTER)
    page.wait_for("#total", "11 / 15")
    page.press("/three", ENTER)
    page.wait_for(".note.offer", "Why the test?")
    page.press("y", "g", "waive", ENTER, ENTER, "Not in the handout", ENTER)
    page.wait_for("dialog.preview", "moves 2 totals")
    page.press(ENTER)
    page.wait_for("#total", "14 / 15")
    page.press("/four", ENTER, "o8", TAB, "first.c was meant", ENTER, "0")
    page.press("/fivestudent", ENTER, "s", "this upload", ENTER, "0")
    page.press("n", "fc", DOWN, ENTER, "2")
    page.wait_for("#top", "All marked")
    page.press("ena", ENTER, TAB, "-2", ENTER)
    page.wait_for("dialog.preview", "14 → 13")
    page.press(ENTER)
    page.wait_for("#status", "Saved. Changed")
    server.terminate()
    server.wait()

    for target in (["canvas", "canvas.csv"], ["canvas-feedback"]):
        result = run_grader("export", "out", "--to", *target, cwd=folder)
        assert result.returncode == 0, result.stdout + result.stderr
    rows = read_csv(folder / "out" / "canvas-import.csv")
    exported = {row["ID"]: row["Sums (11)"] for row in rows if row["ID"]}
    assert exported == {"1": "14.5", "2": "13.7", "3": "13", "4": "13", "5": "5"}
    with zipfile.ZipFile(folder / "out" / "canvas-feedback.zip") as feedback:
        [name] = [name for name in feedback.namelist() if "_2_902_" in name]
        report = feedback.read(name).decode()
    for said in ("13.7", "Why the test?", "Unclear names.", "Found a typo", "Not in the handout"):
        assert said in report
    assert "marker-a" not in report


def test_text_stays_text_and_names_can_be_hidden(page, server):
    markup = "<img src=x><b>bold</b>"
    page.press("/one", ENTER, "c", markup, ENTER, "i", markup, ENTER, "d", markup, ENTER)
    page.wait_for("p.comment", markup)
    assert HOSTILE.strip() in page.text("#code")
    assert markup in page.text(".note.comment")
    assert markup in page.text("button.item")
    assert page.evaluate("document.querySelectorAll('img, b, body script').length") == 0
    elsewhere = "performance.getEntriesByType('resource').some((e) => !e.name.startsWith(origin))"
    assert page.evaluate(elsewhere) is False

    page.press("h")
    page.wait_for("h1", "Submission")
    assert "Student One" not in page.text("html")
    page.press("h?")
    page.wait_for("dialog", "Next unmarked")
    page.press(ESCAPE, "u")
    page.wait_for("#status", "Undid: Wrote the overall comment")


def test_a_failed_save_stops_the_marker_and_can_be_tried_again(page, server, folder):
    obstacle = folder / "out" / "marks-log"
    page.press("/one", ENTER)
    page.wait_for("h1", "One")
    obstacle.write_text("in the way")
    page.press("1n2")
    page.wait_for("dialog.failed", "Check the disk")
    assert "One" in page.text("h1")
    obstacle.unlink()
    page.press(ENTER)
    page.wait_for("#total", "14 / 15")

    server.kill()
    server.wait()
    page.press("dKept in the box", ENTER)
    page.wait_for("dialog", "The server does not answer")
    assert page.evaluate("document.querySelector('textarea').value") == "Kept in the box"
    page.press(ESCAPE)
    assert "not saved" in page.text("#alerts")
