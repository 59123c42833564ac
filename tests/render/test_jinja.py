import os
import subprocess
import sys

RENDER = "from grader.render.jinja import template; print(template('report/base.css').render())"


def rendered(cache):
    environment = os.environ | {"GRADER_CACHE": str(cache)}
    return subprocess.run(
        [sys.executable, "-c", RENDER], env=environment, capture_output=True, check=True
    ).stdout


def test_a_damaged_or_unwritable_cache_changes_nothing(tmp_path):
    first = rendered(tmp_path)
    (entry,) = (tmp_path / "entries/templates").iterdir()
    entry.write_bytes(entry.read_bytes()[:100])
    assert b"--accent" in first
    assert rendered(tmp_path) == first
    assert rendered(entry / "below a file") == first
