"""Checking one submission from the command line, once or on every save."""

import os
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from grader.assignment.cache import cached_assignment
from grader.basics.lazy import once
from grader.basics.storage import write_atomically
from grader.basics.text import printable, quoted
from grader.cli.head_start import HeadStart
from grader.engine.grader import Grader
from grader.engine.sessions import OpenSession
from grader.errors import SandboxError, UsageError
from grader.intake.single import read_submission
from grader.records.outcome import Outcome, Problem, TextFile
from grader.records.report import Report, Status
from grader.records.submission import Submission
from grader.sandbox.choose import choose_sandbox
from grader.scoring import score

POLL_SECONDS = 0.015
# Looking for a save takes at most this share of the time, however large the folder is.
MAX_POLLING_SHARE = 0.05
# Until the first tools are under way, which another busy thread would hold up.
WARMING_DELAY_SECONDS = 0.35
# Apart from the reports, so that `--out .` never overwrites a student's own file of that name.
REPRODUCTION_FOLDER = "reproduce"


@dataclass(frozen=True)
class Outputs:
    folder: Path | None
    junit: Path | None
    classroom50: Path | None
    everything: bool


class CheckCommand:
    def __init__(
        self,
        assignment: str,
        path: Path | None,
        sandbox: str,
        seed: int | None,
        only: str | None,
        outputs: Outputs,
        head_start: HeadStart | None = None,
    ) -> None:
        self._head_start = head_start
        self._assignment = cached_assignment(assignment)
        self._path = path
        self._sandbox = sandbox
        self._seed = seed
        self._only = only
        self._outputs = outputs
        if outputs.folder and outputs.folder.exists() and not outputs.folder.is_dir():
            raise UsageError(f"--out names a folder, and {outputs.folder} is a file.")
        if outputs.classroom50:
            from grader.render.classroom50 import identity

            identity(os.environ)

    def run(self) -> int:
        """The exit status."""
        return self._first_check(read_submission(self._assignment, self._path))

    def watch(self) -> int:
        """Until Ctrl-C. The exit status is that of the last check."""
        submission = read_submission(self._assignment, self._path)
        status = 1
        with suppress(KeyboardInterrupt):
            _clear_screen()
            status = self._first_check(submission)
            while True:
                print("\nWatching for the next save. Ctrl-C stops.", flush=True)
                with self._grader.standby(self._only) as standby:
                    submission = self._next_save(submission)
                    _clear_screen()
                    status = self._check(submission, standby)
        return status

    def _first_check(self, submission: Submission) -> int:
        start, standby = self._head_start, None
        if start and start.session:
            # `_check` meets the same fault, and leaves no stale results.
            with suppress(SandboxError):
                if self._grader.sandbox is start.sandbox:
                    standby = self._grader.sessions.adopt(start.session)
        status = self._check(submission, standby)
        if start and submission.problem is None:
            is_plain = not self._assignment.spec.build.packages
            cases = self._grader.cases_named(self._only) if is_plain else ()
            start.remember(self._sandbox, self._grader.sessions.slow_starters(cases))
        return status

    def _next_save(self, checked: Submission) -> Submission:
        """Work that differs from the last, and that is the same twice running."""
        seen, pause = checked, POLL_SECONDS
        while True:
            time.sleep(pause if seen == checked else POLL_SECONDS)
            started = time.thread_time()
            # Some editors take the file away for a moment as they save it.
            with suppress(UsageError):
                earlier, seen = seen, read_submission(self._assignment, self._path)
                if seen == earlier != checked:
                    return seen
            pause = max(POLL_SECONDS, (time.thread_time() - started) / MAX_POLLING_SHARE)

    def _examine(self, submission: Submission, standby: OpenSession | None) -> Outcome:
        if standby:
            # It may have waited for hours, through a restart of the engine.
            with suppress(SandboxError):
                return self._grader.examine(submission, only=self._only, standby=standby)
        return self._grader.examine(submission, only=self._only)

    @once
    def _grader(self) -> Grader:
        start = self._head_start
        sandbox = start.sandbox if start and start.note[0] == self._sandbox else None
        sandbox = sandbox or choose_sandbox(self._sandbox, allow_unprotected=True)
        grader = Grader(self._assignment, sandbox, self._seed)
        self._assignment = grader.assignment
        return grader

    def _warm_renderers(self, submission: Submission) -> None:
        """Their imports and the highlighting take a tenth of a second, spent while tools run."""
        import_module("grader.render.terminal")
        if self._outputs.folder:
            from grader.render.highlight import highlight

            import_module("grader.render.html")
            for name, text in submission.sources.items():
                highlight(TextFile(name, printable(text)))

    def _check(self, submission: Submission, standby: OpenSession | None = None) -> int:
        warming = threading.Timer(WARMING_DELAY_SECONDS, self._warm_renderers, [submission])
        warming.start()
        try:
            outcome = self._examine(submission, standby)
        except SandboxError as error:
            # An earlier run's results must not be taken for this one's.
            seed = self._assignment.spec.seed if self._seed is None else self._seed
            with suppress(OSError):
                self._write(self._score(Outcome(seed, problem=Problem("error", str(error)))))
            raise
        finally:
            warming.cancel()
        report = self._score(outcome)
        self._write(report)
        self._print(report, submission)
        if report.status is Status.ERROR:
            return SandboxError.exit_status
        return 0 if report.passed else 1

    def _score(self, outcome: Outcome) -> Report:
        command = os.environ.get("GRADER_COMMAND") or (
            f"grader check {quoted(self._assignment.argument)}"
        )
        if self._path is not None:
            command += f" {quoted(printable(str(self._path)))}"
        return score(self._assignment, outcome, command)

    def _write(self, report: Report) -> None:
        outputs = self._outputs
        if outputs.folder:
            from grader.render.gradescope import results_json
            from grader.render.html import report_html

            write_atomically(outputs.folder / "results.json", results_json(report))
            write_atomically(outputs.folder / "report.html", report_html(report))
            _write_reproduction(report, outputs.folder / REPRODUCTION_FOLDER)
        if outputs.junit:
            from grader.render.junit import junit_xml

            write_atomically(outputs.junit, junit_xml(report))
        if outputs.classroom50 and report.status is not Status.ERROR:
            from grader.render.classroom50 import result_json

            write_atomically(outputs.classroom50, result_json(report, os.environ))

    def _print(self, report: Report, submission: Submission) -> None:
        from grader.render.terminal import print_report

        folder = self._outputs.folder
        print_report(
            report,
            everything=self._outputs.everything,
            reproduction_folder=folder and folder / REPRODUCTION_FOLDER,
        )
        if folder:
            print(f"\nThe full report is {printable(str(folder / 'report.html'))}")
        if os.environ.get("GITHUB_ACTIONS") == "true":
            self._tell_github(report, submission)

    def _tell_github(self, report: Report, submission: Submission) -> None:
        from grader.render.github import annotations, job_summary

        given = self._path or Path()
        base = given if given.is_dir() else given.parent
        workspace = os.environ.get("GITHUB_WORKSPACE") or "."
        paths = {
            name: Path(os.path.relpath(base / origin, workspace)).as_posix()
            for name, origin in submission.origins.items()
        }
        print(annotations(report, paths), end="")
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(job_summary(report))


def _clear_screen() -> None:
    if sys.stdout.isatty():
        print("\x1b[H\x1b[2J", end="", flush=True)


def _write_reproduction(report: Report, folder: Path) -> None:
    from grader.render.focus import next_step

    step = next_step(report)
    example = step and step.case and step.case.outcome.example
    for file in example.reproduction if example else ():
        write_atomically(folder / file.name, file.text)
