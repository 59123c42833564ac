"""Listing and running a course's unittest and doctest tests."""

from __future__ import annotations

import doctest
import os
import sys
import unittest
from collections.abc import Iterator
from importlib import import_module

from grader.languages.python.runtime.jobs import Host
from grader.languages.python.runtime.suite_facts import facts_of, score_of, start_suite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def main() -> None:
    host = start_suite()
    tests: dict[str, tuple[str, Any]] = {}
    for file in host.request["test_files"]:
        try:
            tests.update((f"{file}::{name}", (file, test)) for name, test in _tests_in(host, file))
        except BaseException as error:
            host.tell(b"c", {"file": file, **host.describe(error)})

    def work(job: dict[str, Any]) -> None:
        if "tests" not in job:
            listed = [facts_of(host, key, file, _method(t)) for key, (file, t) in tests.items()]
            host.tell(b"l", listed)
        elif job["tests"][-1] in tests:
            for key in filter(tests.__contains__, job["tests"]):
                result = _run(host, tests[key][1])
            host.tell(b"v", result)

    host.serve(work)


def _tests_in(host: Host, file: str) -> Iterator[tuple[str, Any]]:
    stem, suffix = os.path.splitext(file)
    if suffix != ".py":
        with open(host.root + file, encoding="utf-8-sig") as text:
            yield "", doctest.DocTestParser().get_doctest(text.read(), {}, file, file, 0)
        return
    # As `unittest discover` would from the top, and as running the file itself would.
    sys.path.append(os.path.dirname(host.root + file))
    sys.path += [host.root] * (host.root not in sys.path)
    module = import_module(stem.replace("/", "."))
    if host.request["framework"] == "doctest":
        for found in doctest.DocTestFinder().find(module):
            if found.examples:
                yield found.name[len(module.__name__) + 1 :], found
        return
    for test in _flattened(unittest.defaultTestLoader.loadTestsFromModule(module)):
        name = test.id()
        yield name[len(module.__name__) + 1 :] if name.startswith(module.__name__) else name, test


def _flattened(suite: Any) -> Iterator[Any]:
    if isinstance(suite, unittest.TestSuite):
        for member in suite:
            yield from _flattened(member)
    else:
        yield suite


def _method(test: Any) -> Any:
    return getattr(test, getattr(test, "_testMethodName", ""), None)


def _run(host: Host, test: Any) -> dict[str, Any]:
    if isinstance(test, doctest.DocTest):
        return _run_doctest(host, test)
    result = _Result(host)
    # The suite calls the set-up of the class and of the module.
    unittest.TestSuite([test]).run(result)
    is_skipped = bool(result.skipped or result.expectedFailures) and not result.faults
    passed = result.passed and not result.faults
    score = score_of(_method(test))
    return {"passed": passed, "skipped": is_skipped, "faults": result.faults[:3], **score}


class _Result(unittest.TestResult):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.passed = False
        self.faults: list[dict[str, Any]] = []

    def addSuccess(self, test: Any) -> None:
        self.passed = True

    def addError(self, test: Any, err: Any) -> None:
        self.faults.append(self._host.describe(err[1]))

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is not None:
            self.addError(test, err)


def _run_doctest(host: Host, test: doctest.DocTest) -> dict[str, Any]:
    runner = doctest.DebugRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    try:
        attempted = runner.run(test, clear_globs=False).attempted
        return {"passed": attempted > 0, "skipped": not attempted, "faults": []}
    except doctest.UnexpectedException as error:
        fault = {**host.describe(error.exc_info[1]), "source": error.example.source}
    except doctest.DocTestFailure as error:
        fault = {"types": ["AssertionError"], "message": "", "frames": []}
        fault.update(source=error.example.source, expected=error.example.want, actual=error.got)
    return {"passed": False, "skipped": False, "faults": [fault]}
