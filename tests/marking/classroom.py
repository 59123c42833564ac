"""A small Canvas class, graded for real, and a marker who works it through the page's API."""

import re
import secrets
import subprocess
import sys
import zipfile
from contextlib import contextmanager

from grader.marking.access import TokenGate
from grader.marking.anonymity import handle_of
from grader.marking.app import create_app
from grader.marking.page_refresh import PageRefresher
from grader.marking.session import MarkingSession
from tests.support import host_sandbox, run_grader

ASSIGNMENT = """\
format: 1
name: sums
title: Sums
points: 10
manual_points: 5
rubric:
  max_line_length: 70
  sections:
    - name: Style
      items:
        - {id: names, points: -1, text: Unclear names.}
        - {id: long-lines, points: -0.5, text: Long lines., evidence: long_line}
build: {c: {compiler: gcc}}
reference: {solution: [solution/sum.c]}
policies: {late_penalty_percent: 10}
parts:
  - name: sums
    points: 10
    cases:
      - {name: positive, points: 6, runs: [{stdin: "1 2\\n"}]}
      - {name: negative, points: 4, runs: [{stdin: "-4 1\\n"}]}
"""
RIGHT = """\
#include <stdio.h>
int main(void) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\\n", a + b);
    return 0;
}
"""
HOSTILE = "// By Student One </code><img src=x onerror=\"document.title='run'\"> & <script>\n"
WRONG = RIGHT.replace("a + b", "a < 0 ? b - a : a + b")
# The same, but for names and layout.
TWIN = """\
#include <stdio.h>

int main(void)
{
  int x, y;
  if (scanf("%d %d", &x, &y) != 2)
    return 1;
  printf("%d\\n", x<0 ? y-x : x+y);
  return 0;
}
"""
UPLOADS = {
    "onestudent_1_901_sum.c": HOSTILE + RIGHT,
    "twostudent_LATE_2_902_sum.c": WRONG,
    "threestudent_3_903_sum.c": TWIN,
    "fourstudent_4_904_first.c": RIGHT,
    "fourstudent_4_905_second.c": WRONG,
    "fivestudent_5_906_sum.c": "int main(void) { return 0; }\n",
    # A fix that staff dropped in under the student's login.
    "five/sum.c": HOSTILE + RIGHT,
}
ONE, TWO, THREE, FOUR, FIVE, FIX = (
    *("onestudent_1", "twostudent_2", "threestudent_3", "fourstudent_4", "fivestudent_5"),
    "five",
)
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Sums (11)\n    Points Possible,,,,,15\n"
    + "".join(
        f'"{name}, Student",{n},00{n},{name.lower()},A,\n'
        for n, name in enumerate(("One", "Two", "Three", "Four", "Five"), 1)
    )
)


def grade_class(folder, uploads=UPLOADS, assignment=ASSIGNMENT):
    (folder / "sums" / "solution").mkdir(parents=True, exist_ok=True)
    (folder / "sums" / "assignment.yaml").write_text(assignment)
    (folder / "sums" / "solution" / "sum.c").write_text(RIGHT)
    (folder / "canvas.csv").write_text(GRADEBOOK)
    with zipfile.ZipFile(folder / "submissions.zip", "w") as download:
        for name, text in uploads.items():
            download.writestr(name, text)
    command = "batch sums submissions.zip --out out --roster canvas.csv --published --jobs 1"
    result = run_grader(*command.split(), "--sandbox", host_sandbox().name, cwd=folder)
    assert result.returncode in (0, 1), result.stderr


@contextmanager
def served(out):
    """The real command's process, and the address that it printed."""
    command = [sys.executable, "-m", "grader", "mark", out, "--no-browser", "--marker", "marker-a"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in process.stdout)
            yield process, next(filter(None, found))[0]
        finally:
            process.kill()


class Site:
    """The application, without a socket."""

    def __init__(self, out):
        self.session = MarkingSession(out)
        self.access = TokenGate(announce=lambda address: None)
        self.access.port = 8000
        self.origin = "http://127.0.0.1:8000"
        self.app = create_app(self.session, self.access, PageRefresher(out), "marker-a")

    def total(self, student):
        return self.session.grades[student].total


class Marker:
    """One browser tab."""

    def __init__(self, site, name="marker-a"):
        self.site, self.client = site, site.app.test_client()
        self.viewer = {"marker": name, "tab": secrets.token_hex(4)}
        self.client.get(site.access.address)

    def post(self, route, headers=None, **body):
        url = f"{self.site.origin}{self.site.access.prefix}/api/{route}"
        headers = {"Origin": self.site.origin} if headers is None else headers
        return self.client.post(url, json=self.viewer | body, headers=headers)

    def open(self, student=None, to="here"):
        if student is not None:
            self.viewer["student"] = handle_of(student)
        return self._shown(self.post("move", to=to))

    def request(self, type, options=None, **action):
        seen = {key: self.view[key] for key in ("basis", "seen")}
        body = {"id": secrets.token_hex(8), "action": {"type": type, **action}, **seen}
        return self.post("change", **body | (options or {}))

    def do(self, type, options=None, **action):
        """Agrees to any preview, which it keeps."""
        response = self.request(type, options, **action)
        assert response.status_code == 200, response.text
        if preview := response.json.get("preview"):
            self.preview = preview
            return self.do(type, (options or {}) | {"confirmed": preview["digest"]}, **action)
        return self._shown(response)

    def refusal(self, type, **action):
        response = self.request(type, **action)
        assert response.status_code == 422
        return response.text

    def settle(self, label):
        options = (each for concern in self.view["concerns"] for each in concern["options"])
        return self.do(**next(each for each in options if label in each["label"])["action"])

    def notes(self, kind):
        return [(note["line"], note["text"]) for note in self.view["notes"] if note["kind"] == kind]

    def _shown(self, response):
        assert response.status_code == 200, response.text
        self.view, self.remark = response.json["view"], response.json["remark"]
        self.viewer["student"] = self.view["handle"]
        return self.view
