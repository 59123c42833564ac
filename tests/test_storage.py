"""The cache stays within its bound, whatever is stored in it."""

import os

import pytest

from grader.basics import storage
from grader.basics.storage import BLOCK_BYTES, cached, read_cached, write_cached

BOUND = 40 * BLOCK_BYTES


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    monkeypatch.setattr(storage, "MAX_CACHE_BYTES", BOUND)
    monkeypatch.setattr(storage, "TRIM_INTERVAL_BYTES", 8 * BLOCK_BYTES)
    return tmp_path


def age(cache):
    """A file system's clock may be too coarse to order writes that follow at once."""
    for path in cache.glob("entries/*/*"):
        os.utime(path, (0, path.stat().st_mtime - 1))


@pytest.mark.parametrize("size", [1, 3 * BLOCK_BYTES, 12 * BLOCK_BYTES])
def test_all_kinds_share_one_bound_and_what_is_in_use_stays(cache, size):
    write_cached("tools", "in use", b"kept")
    for number in range(100):
        age(cache)
        assert read_cached("tools", "in use") == b"kept"
        write_cached(f"kind-{number % 7}", str(number), bytes(size))
        assert sum(max(BLOCK_BYTES, p.stat().st_size) for p in cache.glob("entries/*/*")) <= BOUND
    assert read_cached("kind-1", "99") == bytes(size)
    assert read_cached("kind-0", "0") is None


def test_nothing_else_in_the_folder_is_removed(cache):
    other = cache / "notes" / ("0" * 32)
    other.parent.mkdir()
    other.write_bytes(bytes(BOUND))
    assert cached("cases", "too large", lambda: bytes(BOUND)) == bytes(BOUND)
    assert read_cached("cases", "too large") is None
    assert other.exists()
