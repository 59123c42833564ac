"""From an LMS's download to final reports and the feedback zip."""

import io
import re
import shutil
import tarfile
import zipfile
from dataclasses import replace

import pytest

from grader.batch.feedback_zip import feedback_zip
from grader.batch.graded import GradedBatch
from grader.intake.student import Student
from tests.batch.course import CENTURY_MISSED, HIDDEN_INPUT, NOT_C, RIGHT, Course
from tests.intake.layouts import lay_out, write_files, write_roster, zip_bytes
from tests.support import run_grader

pytestmark = pytest.mark.slow
WORK = {"Student One": NOT_C, "Student Two": CENTURY_MISSED, "Student Three": RIGHT}
ONE, TWO, THREE = "Student One_71", "Student Two_72", "Student Three_73"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moodle")
    course = Course(folder, {})
    course.edit("after_published", "hidden")
    work = {name: {"dates.c": text.encode()} for name, text in WORK.items()}
    course.source = lay_out("moodle", folder, work)
    course.grade("--published", "--roster", write_roster(folder / "roster.csv", WORK))
    return course.out


@pytest.fixture
def course(tmp_path, graded):
    """Marked since the batch, and without its assignment, download or stored outcomes."""
    course = Course(tmp_path, {})
    shutil.copytree(graded, course.out, ignore=shutil.ignore_patterns(".state"))
    shutil.rmtree(course.assignment)
    course.mark(ONE, override="17", reason="One typo.", manual="4", comment="Tidy work.")
    course.mark(TWO, manual="5")
    return course


def export(course, to, *options, status=0):
    run = run_grader("export", course.out, "--to", to, *options)
    assert run.returncode == status, run.stdout + run.stderr
    return run


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def first_figure(page):
    return re.search(r'class="total"><strong>(.*?)</strong> / ([\d.]+)', page).groups()


def test_moodle_gets_each_finished_report_and_every_page_shows_its_total(course):
    run = export(course, "moodle-feedback", status=1)
    assert re.search(f"not marked.\n +{THREE}", run.stdout)
    pages = {
        name: data.decode() for name, data in entries(course.out / "moodle-feedback.zip").items()
    }
    one, two = (pages.pop(f"{each}_assignsubmission_file_/report.html") for each in (ONE, TWO))
    assert pages == {}
    assert (one, two) == (course.report(ONE), course.report(TWO))
    assert first_figure(one) == first_figure(course.staff_page(ONE)) == ("21", "25")
    assert "One typo." in one and "Tidy work." in one
    assert first_figure(two) == ("19", "25")
    for secret in (HIDDEN_INPUT, "centuries", "Student One", "Tidy work."):
        assert secret not in two
    assert "not final yet" in course.report(THREE)
    dashboard = (course.out / "index.html").read_text()
    assert re.findall('class="sum">(.*?)<', dashboard) == [
        row["total"] or "–" for row in course.rows().values()
    ]
    assert "Mean 11.3" in dashboard


def test_the_export_of_grades_refreshes_the_pages_too(course, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Identifier,Full name,Grade,Maximum Grade\nParticipant 71,Student One,,25\n")
    run_grader("export", course.out, "--to", "moodle", sheet)
    assert first_figure(course.report(ONE)) == ("21", "25")


@pytest.mark.parametrize(
    ("to", "options", "message"),
    [
        ("canvas-feedback", (), "not graded from a Canvas download"),
        ("moodle-feedback", ("--out", "download.zip"), "not an earlier feedback zip"),
        ("moodle-feedback", ("--out", "marks.csv"), "ends in .zip"),
        ("moodle-feedback", ("--scale",), "takes no"),
    ],
)
def test_bad_usage_writes_nothing(course, to, options, message):
    (course.out / "download.zip").write_bytes(zip_bytes({"a": "b"}))
    before = {path: path.read_bytes() for path in course.out.rglob("*.*")}
    run = run_grader("export", ".", "--to", to, *options, cwd=course.out)
    assert (run.returncode, message in run.stderr) == (2, True)
    assert {path: path.read_bytes() for path in course.out.rglob("*.*")} == before


def test_canvas_gets_what_opens_under_the_name_of_the_upload(tmp_path):
    course = Course(tmp_path, {})
    course.edit("manual_points: 5", "manual_points: 0")
    code, tar = CENTURY_MISSED.encode(), io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        archive.add(course.assignment / "dates.c", "dates.c")
    uploads = {
        "onestudent_LATE_41_900_notes.pdf": b"%PDF",
        "onestudent_LATE_41_901_dates.c": code,
        "twostudent_42_902_work.zip": zip_bytes({"dates.c": code}),
        "threestudent_43_903_linked.tar.gz": tar.getvalue(),
    }
    write_files(course.source, uploads)
    course.grade()
    assert "visible cases only" in export(course, "canvas-feedback").stdout
    export(course, "canvas-feedback")

    files = entries(course.out / "canvas-feedback.zip")
    # Canvas takes the first two numbers, and ignores a name whose last part starts with "link".
    by_ids = {tuple(re.findall(r"(?<=_)\d+(?=_)", name)[:2]): data for name, data in files.items()}
    assert by_ids.keys() == {("41", "901"), ("42", "902"), ("43", "903")}
    assert not [name for name in files if name.split("_")[-1].startswith("link")]
    text = by_ids["41", "901"].decode()
    assert "Total: 14 / 20" in text and "centuries" not in text and "<html" not in text
    page = entries(io.BytesIO(by_ids["42", "902"]))["report.html"].decode()
    assert first_figure(page) == ("14", "20")
    with tarfile.open(fileobj=io.BytesIO(by_ids["43", "903"]), mode="r:gz") as archive:
        assert first_figure(archive.extractfile("report.html").read().decode()) == ("20", "20")


def test_a_teams_shared_file_holds_no_members_own_marks(course):
    """Two of the rows are made a team, as a roster would."""
    course.mark(THREE, manual="1", comment="For one member alone.")
    batch = GradedBatch(course.out)
    upload = batch.summary(TWO).entry.student.upload
    grades = tuple(
        replace(g, entry=replace(g.entry, student=replace(g.student, upload=upload)))
        if g.student.id == THREE
        else g
        for g in batch.result.grades
    )
    batch.refresh((), replace(batch.result.book, grades=grades))
    result = feedback_zip(batch, "moodle", course.out / "feedback.zip")
    assert [sorted(ids) for ids in result.remarks.values()] == [[THREE, TWO]]
    files = entries(io.BytesIO(result.content))
    [page] = [data.decode() for name, data in files.items() if not name.startswith(ONE)]
    for own in ("For one member alone.", "Student T", "Marked by hand"):
        assert own not in page


def test_a_fix_by_staff_goes_back_to_the_upload_that_it_replaced(course):
    batch = GradedBatch(course.out)
    grades = {grade.student.id: grade for grade in batch.result.grades}
    fix = Student(TWO, upload="fix", rivals=(THREE,))
    grades[TWO] = replace(grades[TWO], entry=replace(grades[TWO].entry, student=fix))
    grades[THREE] = replace(grades[THREE], set_aside="Replaced.")
    batch.refresh((), replace(batch.result.book, grades=tuple(grades.values())))
    files = entries(io.BytesIO(feedback_zip(batch, "moodle", course.out / "a.zip").content))
    page = files[f"{THREE}_assignsubmission_file_/report.html"].decode()
    assert first_figure(page) == ("19", "25")
