import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    """Each test runs inside its own copy of the samples, so that the originals stay frozen."""
    copy = shutil.copytree(Path(__file__).parent / "samples", tmp_path / "samples")
    monkeypatch.chdir(copy)
    return copy
