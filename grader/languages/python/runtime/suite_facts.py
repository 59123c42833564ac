"""What the runners of suites share: their start, and the marks of gradescope-utils on a test."""

from __future__ import annotations

import inspect
import os
import sys

from grader.languages.python.runtime.jobs import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def start_suite(*needed: str) -> Host:
    """Collecting imports the student's code, so it is timed as a job is."""
    host = Host()
    # For the programs that tests start.
    os.environ["PYTHONPATH"] = os.environ.get("GRADER_PACKAGES", "")
    host.enter(host.request["directory"], needed)
    sys.path += [host.root + folder for folder in host.request["import_folders"]]
    os.chdir(host.request["directory"])
    if files := sys.modules.get("gradescope_utils.autograder_utils.files"):
        files.SUBMISSION_BASE = host.root  # type: ignore[attr-defined]
        files.check_submitted_files.__defaults__ = (host.root,)
    host.allow(host.request["job_seconds"] + host.request["start_seconds"])
    return host


def facts_of(host: Host, key: str, file: str, function: Any, tags: Any = ()) -> dict[str, Any]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return {
        "key": key,
        "file": host.relative(code.co_filename) if code else file,
        "line": code.co_firstlineno if code else 0,
        "weight": getattr(function, "__weight__", None),
        "visibility": getattr(function, "__visibility__", "visible"),
        "tags": [str(tag) for tag in (*tags, *getattr(function, "__tags__", ()))],
    }


def score_of(function: Any) -> dict[str, Any]:
    """After a test has run. `hidden` is the text that stands for its failure."""
    score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", 0)
    share = float(score) / weight if score is not None and weight else None
    return {"share": share, "hidden": getattr(function, "__hide_errors__", None)}
