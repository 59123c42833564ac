"""One run of `grader batch`, from the download to the dashboard."""

from collections import deque
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.model import Assignment
from grader.basics.cores import usable_cores
from grader.basics.storage import write_atomically
from grader.basics.text import count_of
from grader.batch.attention import attention_queue
from grader.batch.class_list import ClassList, read_class
from grader.batch.cluster_pool import ClusterPool
from grader.batch.dashboard import dashboard_html
from grader.batch.examination import examine_all
from grader.batch.examiner import Examiner, WorkerSettings
from grader.batch.folder import BatchFolder, claim_folder
from grader.batch.groups import group_by_behaviour
from grader.batch.history import record_run, standings_of
from grader.batch.local_pool import LocalPool
from grader.batch.pages import PageWriter, StudentSubmission
from grader.batch.pool import Pool, TaskFault, run_tasks
from grader.batch.progress import Display
from grader.batch.result import ClassResult
from grader.batch.statistics import case_rates
from grader.batch.store import OutcomeStore
from grader.batch.summary import Summary
from grader.engine.grader import Grader
from grader.errors import SandboxError
from grader.gradebook.book import write_gradebook
from grader.gradebook.lateness import Deadline
from grader.gradebook.roster import Roster
from grader.records.outcome import Outcome, Problem, Toolchain
from grader.records.submission import Submission
from grader.render.wording import Notice
from grader.sandbox.choose import choose_sandbox
from grader.sandbox.protocol import Sandbox


@dataclass(frozen=True)
class BatchOptions:
    sandbox: str = "auto"
    seed: int | None = None
    jobs: int | None = None
    use_cache: bool = True
    published: bool = False
    scheduler: str | None = None
    roster: Roster | None = None
    deadline: Deadline | None = None


def run_batch(
    assignment: Assignment, source: Path, out: Path, options: BatchOptions, display: Display
) -> ClassResult:
    # What can be refused is refused before the folder is made.
    class_list = read_class(assignment, source, out, options.roster)
    sandbox = choose_sandbox(options.sandbox, allow_unprotected=False)
    with closing(sandbox), claim_folder(out, assignment.spec.name) as folder:
        run = _Run(assignment, sandbox, folder, options, display)
        works = run.examine(class_list)
        result = run.conclude(class_list, run.write_pages(works))
        write_atomically(folder.dashboard, dashboard_html(result))
    return result


class _Run:
    def __init__(
        self,
        assignment: Assignment,
        sandbox: Sandbox,
        folder: BatchFolder,
        options: BatchOptions,
        display: Display,
    ) -> None:
        self._assignment = assignment
        self._sandbox = sandbox
        self._folder = folder
        self._options = options
        self._display = display
        self._jobs = options.jobs or usable_cores()
        self._grader = grader = Grader(assignment, sandbox, options.seed)
        self._store = OutcomeStore(folder.outcomes, grader.fingerprint)
        blank = Outcome(grader.seed, toolchain=grader.toolchain)
        self._writer = PageWriter(
            assignment, folder, self._store, blank, published=options.published
        )

    def examine(self, class_list: ClassList) -> list[StudentSubmission]:
        """Afterwards each entry has a stored outcome, or the problem that explains why not."""
        distinct = class_list.submissions
        wanted = {
            digest: submission
            for digest, submission in distinct.items()
            if not (self._options.use_cache and self._store.holds(digest))
        }
        for notice in _toolchain_notices(self._grader.toolchain):
            self._display.warn(f"{notice.title}. {notice.text}")
        self._display.say(
            f"{count_of(len(class_list.works), 'student')} ({class_list.layout}), "
            f"{count_of(len(distinct), 'distinct submission')}: {len(wanted):,} to run "
            f"(sandbox: {self._sandbox.name}), {len(distinct) - len(wanted):,} already done."
        )
        faults = self._examine_anew(list(wanted.values())) if wanted else {}
        return [
            replace(work, problem=Problem("error", faults[work.digest].message))
            if work.problem is None and work.digest in faults
            else work
            for work in class_list.works
        ]

    def _examine_anew(self, submissions: list[Submission]) -> dict[str, TaskFault]:
        grader = self._grader
        # Here, so that an author's mistake is told once, and forked workers share the cases.
        grader.prepare()
        settings = WorkerSettings(
            self._assignment,
            self._options.sandbox,
            grader.seed,
            grader.fingerprint,
            grader.toolchain,
        )
        examiner = Examiner(settings, grader, self._sandbox)
        with (
            self._pool(examiner) as pool,
            self._display.meter("Grading", len(submissions)) as meter,
        ):
            # So that a run with --no-cache, if it is stopped, resumes without the old outcomes.
            for submission in submissions:
                self._store.forget(submission.digest)
            return examine_all(pool, submissions, examiner.probe, self._store, meter)

    def _pool(self, examiner: Examiner) -> AbstractContextManager[Pool[Submission, bytes]]:
        if self._options.scheduler is not None:
            return ClusterPool(examiner, self._options.scheduler, self._display.warn)
        return LocalPool(examiner, self._jobs, examiner.close)

    def write_pages(self, works: Sequence[StudentSubmission]) -> list[Summary]:
        self._folder.keep_only({work.student.id for work in works})
        summaries: dict[str, Summary] = {}
        with (
            LocalPool(self._writer, min(self._jobs, usable_cores())) as pool,
            self._display.meter("Writing reports", len(works)) as meter,
        ):
            for work, result in run_tasks(pool, deque(works), meter.refresh):
                if isinstance(result, TaskFault):
                    result = self._write_error_pages(work, result)
                summaries[work.student.id] = result
                meter.advance()
        return [summaries[work.student.id] for work in works]

    def _write_error_pages(self, work: StudentSubmission, fault: TaskFault) -> Summary:
        problem = Problem("error", f"The report could not be written. {fault.message}")
        try:
            return self._writer(replace(work, problem=problem))
        except OSError as error:
            raise SandboxError(
                f"Cannot write the pages of {work.student.id} in {self._folder.root}: "
                f"{error.strerror}. Finished submissions are kept: "
                "check the disk and the folder's permissions, and repeat the command."
            ) from error

    def conclude(self, class_list: ClassList, summaries: list[Summary]) -> ClassResult:
        spec, grader, deadline = self._assignment.spec, self._grader, self._options.deadline
        entries = [summary.entry for summary in summaries]
        book = write_gradebook(self._folder.root, self._assignment, entries, deadline)
        standings = standings_of(spec, grader.fingerprint, summaries, book.grades)
        regrade, regraded_now = record_run(self._folder, standings)
        groups, further_groups = group_by_behaviour(summaries, self._writer.report_of)
        return ClassResult(
            spec=spec,
            folder=self._folder,
            layout=class_list.layout,
            deadline=str(deadline or ""),
            seed=grader.seed,
            toolchain=grader.toolchain,
            published=self._options.published,
            notices=(
                *_toolchain_notices(grader.toolchain),
                *(Notice("warn", "Gradebook", warning) for warning in book.warnings),
                *(Notice("info", "Download", note) for note in class_list.notes),
            ),
            summaries=tuple(summaries),
            grades=book.grades,
            queue=tuple(attention_queue(summaries, book.grades, class_list.unmatched_ids)),
            rates=tuple(case_rates(spec, summaries)),
            groups=tuple(groups),
            further_groups=further_groups,
            regrade=regrade,
            regraded_now=regraded_now,
        )


def _toolchain_notices(toolchain: Toolchain) -> list[Notice]:
    if not toolchain.shortfalls:
        return []
    reasons = " ".join(text.rstrip(".") + "." for text in toolchain.shortfalls)
    remedy = "Scores are provisional. `grader doctor` says what to install."
    return [Notice("warn", "Not the assignment's own toolchain", f"{reasons} {remedy}")]
