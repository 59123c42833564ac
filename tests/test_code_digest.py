"""The caches are keyed by all the code that can change what they hold."""

import shutil

import pytest

from grader.basics import code_digest
from grader.basics.resources import PACKAGE


@pytest.fixture
def copy(tmp_path, monkeypatch):
    shutil.copytree(PACKAGE, tmp_path / "grader", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(code_digest, "PACKAGE", tmp_path / "grader")
    return tmp_path / "grader"


def judging_digest():
    return code_digest.judging_code_digest.__wrapped__()


@pytest.mark.parametrize("name", ["text.py", "syntax.py", "seccomp.c", "grader.h", "authoring.py"])
def test_code_below_the_verdict_changes_the_key(copy, name):
    before = judging_digest()
    with min(copy.rglob(name)).open("a") as file:
        file.write("\n")
    assert judging_digest() != before


def test_a_new_folder_changes_the_key_and_a_renderer_does_not(copy):
    before = judging_digest()
    (copy / "render" / "html.py").write_text("")
    assert judging_digest() == before
    (copy / "added").mkdir()
    (copy / "added" / "module.py").write_text("")
    assert judging_digest() != before


def test_an_exclusion_that_has_moved_is_an_error(copy):
    (copy / "render").rename(copy / "renderers")
    with pytest.raises(FileNotFoundError, match="render"):
        judging_digest()
