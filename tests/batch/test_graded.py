"""Opening frozen batch folders: one with records of format 1, and one from before records."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from grader.batch.command import last_command
from grader.batch.graded import GradedBatch
from grader.errors import UsageError
from grader.records.report import Status

SAMPLES = Path(__file__).parent / "samples"


def unpacked(name, folder):
    shutil.unpack_archive(SAMPLES / f"{name}.zip", folder)
    return folder


@pytest.fixture
def folder(tmp_path):
    return unpacked("records-1", tmp_path / "out")


@pytest.mark.parametrize("sample", ["records-1", "before-records"])
def test_a_frozen_folder_opens_whole(tmp_path, sample):
    batch = GradedBatch(unpacked(sample, tmp_path))
    scores = {student.id: batch.report(student).score for student in batch.students}
    assert scores == {"century-missed": 14, "essay": 0, "right": 20, "warned": 0}
    report = batch.report("century-missed")
    assert [part.name for part in report.parts] == ["Leap years", "Months"]
    assert report.advice[0].name == "century rule missed"
    assert report.cases[1].visibility == "after_published"
    assert "is_leap_year" in batch.sources("right")[0].text
    assert batch.report("warned").score_before_penalty == 20
    assert batch.report("essay").status is Status.MISSING
    assert [item.student.id for item in batch.queue] == ["warned", "essay"]
    assert len(batch.groups) == 2

    batch.refresh()
    assert batch.final_report("right").grade.total == 24
    assert "<strong>24</strong> / 25" in (tmp_path / "students/right/report.html").read_text()


def test_the_records_hold_the_assignment_and_the_command(folder):
    batch = GradedBatch(folder)
    assert (batch.spec.manual_points, list(batch.starter)) == (5, ["dates.h"])
    assert last_command(batch.folder).published


def test_an_old_folder_without_its_outcomes_asks_for_one_batch(tmp_path):
    shutil.rmtree(unpacked("before-records", tmp_path) / ".state/outcomes")
    with pytest.raises(UsageError, match="Run `grader batch` on it once more"):
        GradedBatch(tmp_path)
    assert not (tmp_path / "records").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "damaged"), (gzip.compress(b'{"format": 2}', mtime=0), "Upgrade")],
)
def test_unreadable_records_are_refused_with_the_remedy(folder, content, message):
    (folder / "records/class.json.gz").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        GradedBatch(folder)


def test_records_of_another_run_than_the_gradebooks_give_no_pages(folder):
    book = json.loads((folder / "gradebook.json").read_text())
    book["entries"].pop()
    (folder / "gradebook.json").write_text(json.dumps(book))
    with pytest.raises(UsageError, match="did not finish"):
        GradedBatch(folder).refresh()


def test_the_dashboard_links_to_the_similarity_page_while_it_exists(folder):
    page = folder.parent / "copies #1" / "index.html"
    page.parent.mkdir()
    page.touch()
    batch = GradedBatch(folder)
    batch.link_similarity(page)
    assert 'href="../copies%20%231/index.html"' in batch.folder.dashboard.read_text()
    page.unlink()
    batch.refresh()
    assert "grader similar out --out out/similar" in batch.folder.dashboard.read_text()
