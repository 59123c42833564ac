"""Calling a Python submission's functions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from grader.assignment.values.rows import Rows
from grader.assignment.values.shapes import signatures_of
from grader.languages.jobs import Job, JobResult
from grader.languages.python.environment import Environment
from grader.languages.python.host import Host
from grader.languages.python.outline import module_name
from grader.records.submission import Submission
from grader.sandbox.protocol import Run


def calling_host(environment: Environment, run: Run, submission: Submission) -> Host:
    spec = environment.assignment.spec
    functions = [
        {
            "symbol": each.symbol,
            "inputs": [*each.inputs],
            "outputs": [*each.outputs],
            "by_name": [*each.by_name],
            "attribute": each.attribute,
            "is_method": each.is_method,
            "keeps_handle": each.keeps_handle,
        }
        for each in signatures_of(spec).values()
    ]
    settings = {
        "functions": functions,
        "modules": list(map(module_name, submission.units)) if functions else [],
        "program": submission.units[0],
    }
    return Host(environment, run, submission.sources, "calls", settings)


def call_job(job: Job, **more: Any) -> dict[str, Any]:
    fields = {"group": job.group, "rows": job.inputs, "independent": job.independent}
    return {"kind": "calls", **fields, **more}


class PythonDriver:
    """A `Driver` that starts the interpreter once, and forks it for each job."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.timed_out_groups: set[str] = set()

    def run(self, jobs: Sequence[Job]) -> list[JobResult]:
        served = self._host.serve(list(map(call_job, jobs)), self.timed_out_groups)
        return [replace(each.result, replies=Rows.of(each.contents(b"r"))) for each in served]
