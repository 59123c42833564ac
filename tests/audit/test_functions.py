"""An audit of function cases, from the command to the regrade."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from grader.assignment.loader import load_assignment
from grader.audit.accepting import accept
from grader.audit.record import read_audit
from grader.errors import UsageError
from tests.audit.classes import DIGITS, LARGEST, NUMBERS, NUMBERS_CLASS, AuditedCourse, leads_of
from tests.render.test_browser import OFFLINE
from tests.support import needs, run_grader

pytestmark = pytest.mark.slow
FROZEN = Path(__file__).parent / "audit-format-1.json"


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    files = {"assignment.yaml": NUMBERS, "work.py": LARGEST + DIGITS}
    course = AuditedCourse(tmp_path_factory.mktemp("audit"), files, "work.py", NUMBERS_CLASS)
    course.before = course.grade()
    course.grades = (course.out / "grades.csv").read_bytes()
    course.run = run_grader("audit", course.out)
    course.found = read_audit(course.out)
    return course


@pytest.fixture
def course(audited):
    record = (audited.out / "audit.json").read_bytes()
    yield audited
    audited.yaml.write_text(NUMBERS)
    (audited.out / "audit.json").write_bytes(record)


def test_it_lists_its_leads_and_changes_no_score(course):
    assert course.run.returncode == 0, course.run.stderr
    assert (course.out / "grades.csv").read_bytes() == course.grades
    assert course.yaml.read_text() == NUMBERS
    assert all(lead.id in course.run.stdout for lead in course.found.leads)
    assert (course.found.students, course.found.searched) == (11, 6)
    assert 'href="audit.html"' in (course.out / "index.html").read_text()


def test_each_bug_gets_its_smallest_input(course):
    bugs = leads_of(course.found, "missed_bug")
    assert {students: lead.input for students, lead in bugs.items()} == {
        ("zero-1", "zero-2"): "largest([-1])",
        ("needle",): "largest([7351])",
    }
    lead = bugs["zero-1", "zero-2"]
    assert (lead.expected, [group.answer for group in lead.answers]) == ("-1", ["0"])


def test_those_who_agree_against_the_reference_make_a_case_suspect(course):
    [(students, lead)] = leads_of(course.found, "suspect_case").items()
    assert students == ("sign-1", "sign-2", "sign-3")
    assert all(note.startswith("digits(-") for note in lead.retirement.inputs.values())
    assert [group.students for group in lead.answers] == [students]
    assert any("narrow the case's ranges" in caution for caution in lead.cautions)


def test_it_repeats_exactly_under_another_job_count(course):
    first = course.stored()
    course.audit(jobs=2)
    assert course.stored() == first


@needs("chromium")
def test_the_page_shows_each_lead_and_keeps_text_as_text(course):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 380, "height": 800})
        page.goto((course.out / "audit.html").as_uri())
        for lead in course.found.leads:
            expect(page.locator(f"#{lead.id}")).to_contain_text(lead.input)
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        page.get_by_role("link", name="needle").first.click()
        assert page.url.endswith("staff/needle.html")


def test_scores_move_as_each_lead_says(course):
    after = course.check_moves(
        leads_of(course.found, "missed_bug")["zero-1", "zero-2"], course.before
    )
    assert (after["zero-1"], after["right"]) == (19, 20)
    [suspect] = leads_of(course.found, "suspect_case").values()
    assert course.check_moves(suspect, course.before)["sign-1"] == 20


def test_accepting_all_leaves_nothing_to_find(course):
    first, *others = (lead.id for lead in course.found.leads)
    run = run_grader("audit", course.out, "--accept", first, *others)
    assert (run.returncode, "grader regrade" in run.stdout) == (0, True), run.stderr
    text = course.yaml.read_text()
    assert "\n\n  # What students find hard.\n  - name: digits\n" in text
    assert load_assignment(course.assignment).spec.points == 20
    said, written = accept(course.out, [first, *others])
    assert (written, {line.split(": ")[1] for line in said}) == ([], {"already accepted."})
    with pytest.raises(UsageError, match="Run `grader regrade`"):
        course.audit()
    scores = course.grade()
    full = {student for student, points in scores.items() if points == 20}
    assert full == {"right", "twin", "sorts", "sign-1", "sign-2", "sign-3"}
    # Retiring inputs does not narrow the range, which the next audit says in its turn.
    assert list(leads_of(course.audit(), "missed_bug")) == [("sign-1", "sign-2", "sign-3")]


def test_a_stored_audit_can_still_be_accepted(course):
    shutil.copy(FROZEN, course.out / "audit.json")
    accept(course.out, [lead.id for lead in read_audit(course.out).leads])
    scores = course.grade()
    assert [scores[name] for name in ("right", "sign-1", "zero-1", "needle")] == [20, 20, 19, 19]


def test_one_lead_that_does_not_fit_stops_all(course):
    edited = NUMBERS.replace("name: examples", "name: renamed")
    course.yaml.write_text(edited)
    with pytest.raises(UsageError, match=r'Nothing was written.*no longer a case "examples"'):
        accept(course.out, [lead.id for lead in course.found.leads])
    assert course.yaml.read_text() == edited


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "without --accept"),
        ("{", "is damaged"),
        ('{"format": 1}', "is damaged"),
        ('{"format": 2}', "newer grader"),
        (FROZEN, 'no lead "bug-0"'),
    ],
)
def test_what_cannot_be_accepted_is_explained(course, content, message):
    (path := course.out / "audit.json").unlink()
    if content:
        path.write_text(content.read_text() if isinstance(content, Path) else content)
    with pytest.raises(UsageError, match=message):
        accept(course.out, ["bug-0"])


def test_a_folder_that_is_no_batch_is_refused(tmp_path):
    run = run_grader("audit", tmp_path)
    assert (run.returncode, "is not a batch" in run.stderr) == (2, True)


@pytest.mark.parametrize("confirmed", [False, True])
def test_an_empty_list_is_tried_only_while_its_range_is_a_guess(tmp_path, confirmed):
    typed = 'calls: ["largest([3, 9, 4])"]'
    yaml = NUMBERS.replace(typed, "generate: {count: 9}, guessed: true")
    yaml += "guesses_confirmed: true\n" * confirmed
    solution = LARGEST.replace("max(items)", "max(items, default=0)") + DIGITS
    students = {"right": solution, "needs-one": LARGEST + DIGITS}
    files = {"assignment.yaml": yaml, "work.py": solution}
    course = AuditedCourse(tmp_path, files, "work.py", students)
    course.grade()
    leads = leads_of(course.audit(), "missed_bug")
    assert list(leads) == ([] if confirmed else [("needs-one",)])
    for lead in leads.values():
        assert "largest([])" in lead.input
        assert any("a guess" in caution for caution in lead.cautions)
