"""docs/tutorial.md works as it is written."""

import csv
import zipfile

import pytest

from tests.support import needs, needs_criterion
from tests.walk_through import blocks, follow


@pytest.mark.slow
@needs("gcc", "make")
@needs_criterion
def test_the_tutorial_from_a_courses_folder_to_grades(tmp_path):
    printed = " ".join(follow("tutorial.md", tmp_path, "queue-course", "hw").split())
    for _, excerpt in blocks("tutorial.md", "text"):
        assert " ".join(excerpt.split()) in printed

    with (tmp_path / "graded/grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores == {"leaks-nodes": 17, "loses-the-tail": 16}

    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        copies = [kit.read(name) for name in kit.namelist() if name.endswith("queue_tests.c")]
    assert [text.count(b"\nTest(") for text in copies] == [3, 3]
