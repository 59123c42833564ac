"""Making `records/` for a folder of version 0.1, from its outcomes, results and pages."""

import html
import json
import re
import zlib
from dataclasses import replace
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter

from grader.basics.text import quoted
from grader.batch.folder import BatchFolder
from grader.batch.groups import group_by_behaviour, identical_work
from grader.batch.record import FORMAT_VERSION, ClassRecord, ReportStore, write_class_record
from grader.batch.summary import summarise
from grader.errors import UsageError
from grader.gradebook.book import BatchResults, Entry, read_gradebook
from grader.records.outcome import CaseOutcome, Outcome, Toolchain, Verdict
from grader.records.report import CaseReport, PartReport, Penalty, Report
from grader.render.gradescope import PENALTY_TAG
from grader.scoring import WARNINGS_REASON

_OUTCOME = TypeAdapter(Outcome)
_PART_HEADING = re.compile(r'<h2 id="part-(\d+)">(.*?) <span')


def record_from_pages(folder: BatchFolder) -> None:
    """Writes nothing unless every report adds up to the score that the gradebook has."""
    results = read_gradebook(folder.root).results
    try:
        old = _OldFolder(folder, results)
        for entry in results.entries:
            report = old.report(entry)
            if entry.score not in (None, report.score) or entry.max_score != report.max_score:
                raise ValueError(entry.student.id)
        outline = old.report(results.entries[0])
        published = "Hidden feedback released" in folder.dashboard.read_text("utf-8")
    except (OSError, ValueError, LookupError, zlib.error) as error:
        raise UsageError(
            f"{folder.root} does not hold the students' reports in a form that this grader can "
            "open. Run `grader batch` on it once more: it keeps every mark."
        ) from error
    store = ReportStore(folder)
    reports = map(old.report, results.entries)
    summaries = [
        summarise(report, entry, store.add(report))
        for entry, report in zip(results.entries, reports, strict=True)
    ]
    groups, further_groups = group_by_behaviour(summaries, store.read)
    record = ClassRecord(
        format=FORMAT_VERSION,
        outline=replace(outline, sources=()),
        layout="",
        published=published,
        summaries=tuple(summaries),
        groups=tuple(groups),
        further_groups=further_groups,
        identical=identical_work(summaries, store.read, {}),
    )
    write_class_record(folder, record)


class _OldFolder:
    def __init__(self, folder: BatchFolder, results: BatchResults) -> None:
        self._folder = folder
        self._results = results
        fingerprint = json.loads(folder.standings.read_bytes())["standings"]["fingerprint"]
        self._outcomes = folder.outcomes / fingerprint
        # Only the page of a submission that ran names the parts.
        pages = (folder.files_of(entry.student.id).staff_page for entry in results.entries)
        headings = (_PART_HEADING.findall(page.read_text("utf-8")) for page in pages)
        self._part_names = dict(next(filter(None, headings), []))

    def report(self, entry: Entry) -> Report:
        written = json.loads(self._folder.files_of(entry.student.id).results.read_bytes())
        tests = [test for test in written["tests"] if test["tags"] != [PENALTY_TAG]]
        about = written["extra_data"]
        outcome = Outcome(about["seed"], toolchain=Toolchain(tuple(about["toolchain"].items())))
        if any(test["extra_data"]["verdict"] != Verdict.NOT_RUN.value for test in tests):
            packed = (self._outcomes / entry.submission_digest).read_bytes()
            outcome = _OUTCOME.validate_python(json.loads(zlib.decompress(packed))["outcome"])
        outcomes = {case.name: case for case in outcome.cases}
        parts = []
        for number, group in groupby(tests, key=lambda test: test["number"].partition(".")[0]):
            name = html.unescape(self._part_names.get(number, f"Part {number}"))
            extra = entry.extra_credit > 0 and "extra" in name.lower()
            cases = tuple(self._case(test, outcomes, required=not extra) for test in group)
            parts.append(PartReport(name, extra, cases))
        lost = round(sum(test["score"] for test in tests) - written["score"], 6)
        penalty = Penalty(WARNINGS_REASON, lost if written["score"] else None)
        notes = re.findall(r"^Note: (.*)$", written["output"], re.MULTILINE)
        return Report(
            assignment=self._results.assignment,
            title=self._results.title,
            status=entry.status,
            status_reason=entry.reason,
            parts=tuple(parts),
            penalty=penalty if len(tests) < len(written["tests"]) else None,
            manual_points=self._results.manual_points,
            provisional=entry.provisional,
            notes=tuple(notes),
            built=outcome.built,
            diagnostics=outcome.diagnostics,
            compiler_output=outcome.compiler_output,
            sources=outcome.sources,
            advice=outcome.advice,
            visible_advice=outcome.visible_advice,
            seed=outcome.seed,
            toolchain=outcome.toolchain,
            sandbox=outcome.sandbox,
            protections=outcome.protections,
            seconds=outcome.seconds,
        )

    def _case(
        self, test: dict[str, Any], outcomes: dict[str, CaseOutcome], *, required: bool
    ) -> CaseReport:
        name = test["name"]
        return CaseReport(
            outcome=outcomes[name] if outcomes else CaseOutcome(name, Verdict.NOT_RUN, "Not run."),
            number=test["number"],
            tag=test["tags"][0],
            visibility=test["visibility"],
            required=required,
            score=test["score"],
            max_score=test["max_score"],
            rerun_command=f"grader check {quoted(self._results.assignment)} --only {quoted(name)}",
        )
