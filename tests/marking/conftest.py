import shutil

import pytest

from tests.marking.classroom import Marker, Site, grade_class


@pytest.fixture(scope="session")
def graded_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    grade_class(folder)
    return folder


@pytest.fixture
def folder(graded_class, tmp_path):
    """The assignment, the download, and the batch in `out`."""
    return shutil.copytree(graded_class, tmp_path / "class")


@pytest.fixture
def site(folder):
    return Site(folder / "out")


@pytest.fixture
def marker(site):
    return Marker(site)
