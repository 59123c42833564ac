"""Listing and running a course's pytest tests. They are collected once, and each is forked."""

from __future__ import annotations

import importlib
import io
import sys

from grader.languages.python.runtime.jobs import Host
from grader.languages.python.runtime.suite_facts import facts_of, score_of, start_suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OPTIONS = "-s -p no:cacheprovider -p no:faulthandler --tb=no --continue-on-collection-errors"


def main() -> None:
    host = start_suite("pytest")
    pytest = importlib.import_module("pytest")
    paths = [host.root + file for file in host.request["test_files"]]
    options = [*_OPTIONS.split(), f"--rootdir={host.root}", f"--basetemp={host.root}.temporary"]
    # pytest's own report goes to the stream that it finds at its start.
    said = io.StringIO()
    plugin = _Plugin(host, sys.stdout)
    sys.stdout = sys.stderr = said
    pytest.main([*options, *host.request["arguments"], *paths], [plugin])
    fault = {"types": ["UsageError"], "message": said.getvalue()[-1500:], "frames": []}
    host.tell(b"c", {"file": "", **fault})
    host.serve(lambda job: None)


class _Plugin:
    def __init__(self, host: Host, stdout: Any) -> None:
        self._host = host
        self._stdout = stdout
        self._faults: list[dict[str, Any]] = []

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            error = call.excinfo.value
            cause = error.__cause__ if type(error).__name__ == "CollectError" else None
            file = self._host.relative(str(node.path))
            self._host.tell(b"c", {"file": file, **self._host.describe(cause or error)})

    def pytest_runtest_makereport(self, call: Any) -> None:
        if call.excinfo is not None:
            self._faults.append(self._host.describe(call.excinfo.value))

    def pytest_runtestloop(self, session: Any) -> None:
        sys.stdout = sys.stderr = self._stdout
        self._items = {item.nodeid: item for item in session.items}
        self._host.serve(self._work)

    def _work(self, job: dict[str, Any]) -> None:
        if "tests" not in job:
            self._host.tell(b"l", [self._facts(item) for item in self._items.values()])
        elif job["tests"][-1] in self._items:
            run = importlib.import_module("_pytest.runner").runtestprotocol
            items = [self._items[key] for key in job["tests"] if key in self._items]
            for item, following in zip(items, [*items[1:], None]):
                self._faults = []
                # With unittest's subTest, pytest reports the first failure.
                reports = run(item, log=False, nextitem=following)
            passed = len(reports) == 3 and all(report.passed for report in reports)
            skipped = any(report.skipped for report in reports)
            result = {"passed": passed, "skipped": skipped, "faults": self._faults[:3]}
            self._host.tell(b"v", {**result, **score_of(_function(items[-1]))})

    def _facts(self, item: Any) -> dict[str, Any]:
        marks = [mark.name for mark in item.iter_markers() if mark.name != "parametrize"]
        return facts_of(self._host, item.nodeid, item.nodeid.split("::")[0], _function(item), marks)


def _function(item: Any) -> Any:
    """A TestCase's method is taken from its class, as pytest drops the object after the run."""
    name = getattr(item, "originalname", "")
    return getattr(getattr(item, "cls", None), name, None) or getattr(item, "obj", None)
