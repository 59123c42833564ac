"""Who the marking page answers, and what the command does with a real socket."""

import json
import re
import socket
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest

from grader.gradebook.book import read_gradebook
from grader.marking.anonymity import handle_of
from tests.gradebook.classroom import read_csv
from tests.marking.classroom import ONE, served
from tests.support import needs, run_grader

pytestmark = [needs("gcc"), pytest.mark.slow]


def test_nothing_is_served_without_the_token_and_it_works_once(site):
    address, base = site.access.address, site.origin + site.access.prefix
    stranger = site.app.test_client()
    for url in (site.origin, f"{base}/", f"{base}/main.js", f"{base}/?token=é", f"{base}/?token="):
        assert stranger.get(url).status_code == 403
    assert stranger.post(f"{base}/api/move", headers={"Origin": site.origin}).status_code == 403

    owner = site.app.test_client()
    cookie = owner.get(address).headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=Strict", site.access.prefix))
    assert stranger.get(address).status_code == 403
    with owner.get(address, follow_redirects=True) as page:
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert stranger.get(site.access.address).status_code == 303


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:8001"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.example:8000", "Host": "other.example:8000"},
    ],
)
def test_other_origins_and_hosts_are_refused(marker, headers):
    assert marker.post("move").status_code == 200
    assert marker.post("move", headers).status_code == 403


def test_another_host_cannot_use_the_token(site):
    address = site.access.address
    refused = site.app.test_client().get(address, headers={"Host": "127.0.0.1.other.example"})
    assert (refused.status_code, site.access.address) == (403, address)


def test_only_the_pages_own_files_and_reports_are_served(marker, site):
    base = site.origin + site.access.prefix
    for path in ("..%2Freport%2Fpage.html", "marks.csv", "report/..%2Fmarks.csv"):
        assert marker.client.get(f"{base}/{path}").status_code == 404
    with marker.client.get(f"{base}/report/{marker.open(ONE)['handle']}") as report:
        assert "Student One" in report.text
        assert report.headers["Content-Security-Policy"].startswith("sandbox")


def test_a_failed_save_is_an_error_and_changes_no_total(marker, site, folder):
    marker.open(ONE)
    (folder / "out" / "marks-log").write_text("in the way")
    response = marker.request("done")
    assert (response.status_code, site.total(ONE)) == (507, None)
    assert "Check the disk" in response.text


@pytest.mark.parametrize("killed", [True, False], ids=["kill -9", "stopped"])
def test_a_saved_mark_outlives_the_server(folder, killed):
    with served(folder / "out") as (process, address):
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        browser.open(address).close()
        origin, base = re.match(r"(http://[^/]+)[^?]+", address).group(1, 0)

        def post(route, **body):
            data = json.dumps({"marker": "marker-a", **body}).encode()
            with browser.open(Request(f"{base}api/{route}", data, {"Origin": origin})) as answer:
                return json.load(answer)["view"]

        view = post("move", student=handle_of(ONE))
        post(
            "change",
            student=view["handle"],
            basis=view["basis"],
            id="0" * 16,
            action={"type": "done"},
        )
        process.kill() if killed else process.terminate()
        process.wait()
    assert [g.total for g in read_gradebook(folder / "out").grades if g.total] == [15]
    if not killed:
        assert process.returncode == 0
        assert "15" in [row["total"] for row in read_csv(folder / "out" / "grades.csv")]


def test_a_wrong_folder_or_a_busy_port_is_explained(folder):
    result = run_grader("mark", folder / "sums", "--no-browser")
    assert (result.returncode, "grader batch" in result.stderr) == (2, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_grader(
            "mark", folder / "out", "--no-browser", "--port", taken.getsockname()[1]
        )
    assert (result.returncode, "is in use" in result.stderr) == (2, True)
