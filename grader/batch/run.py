"""One run of `grader batch`, from the download to the dashboard."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.model import Assignment
from grader.basics.cores import usable_cores
from grader.basics.storage import write_atomically
from grader.basics.text import count_of
from grader.batch.class_list import ClassList, read_class
from grader.batch.cluster_pool import ClusterPool
from grader.batch.command import BatchCommand, remember_command
from grader.batch.dashboard import dashboard_html
from grader.batch.earlier import EarlierRun, earlier_run, forget_older_runs, record_edition
from grader.batch.examination import examine_all
from grader.batch.examiner import Examiner, WorkerSettings
from grader.batch.folder import BatchFolder, claim_folder
from grader.batch.groups import group_by_behaviour, identical_work
from grader.batch.history import record_run, standings_of
from grader.batch.local_pool import LocalPool
from grader.batch.pages import PageContents, PageWriter
from grader.batch.pool import Pool, Result, Task, TaskFault, run_tasks
from grader.batch.progress import Display
from grader.batch.record import FORMAT_VERSION, ClassRecord, ReportStore, write_class_record
from grader.batch.result import ClassResult
from grader.batch.scorer import Scorer, StudentSubmission
from grader.batch.store import OutcomeStore
from grader.batch.summary import Summary
from grader.batch.suspects import Classmates, SuspectStore
from grader.engine.build_cache import BuildPolicy
from grader.engine.grader import Grader
from grader.errors import SandboxError
from grader.gradebook.book import write_gradebook
from grader.gradebook.lateness import Deadline
from grader.gradebook.roster import Roster
from grader.records.outcome import Outcome, Problem, Toolchain
from grader.records.report import Status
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
    locate: bool = True
    published: bool = False
    scheduler: str | None = None
    roster: Roster | None = None
    deadline: Deadline | None = None
    # What `grader regrade` repeats.
    command: BatchCommand | None = None


def run_batch(
    assignment: Assignment, source: Path, out: Path, options: BatchOptions, display: Display
) -> ClassResult:
    # What can be refused is refused before the folder is made.
    class_list = read_class(assignment, source, out, options.roster)
    sandbox = choose_sandbox(options.sandbox, allow_unprotected=False)
    with closing(sandbox), claim_folder(out, assignment.spec.name) as folder:
        remember_command(folder, options.command)
        run = _Run(assignment, sandbox, folder, options, display)
        works = run.examine(class_list)
        result = run.record(class_list, run.score(works))
        run.write_pages(result)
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
        self._loaded = assignment
        self._sandbox = sandbox
        self._folder = folder
        self._options = options
        self._display = display
        self._jobs = options.jobs or usable_cores()
        self._builds: BuildPolicy = "reuse" if options.use_cache else "store"
        self._grader = grader = Grader(
            assignment, sandbox, options.seed, builds=self._builds, locate=options.locate
        )
        self._assignment = grader.assignment
        self._store = OutcomeStore(folder.outcomes, grader.fingerprint)
        blank = Outcome(grader.seed, toolchain=grader.toolchain)
        self._reports = ReportStore(folder)
        self._scorer = Scorer(grader.assignment, self._store, self._reports, blank)
        self._writer = PageWriter(folder, published=options.published)
        # First, so that a folder that takes no pages changes no grade.
        with self._disk_faults():
            self._writer.write_assets()

    def examine(self, class_list: ClassList) -> list[StudentSubmission]:
        """Afterwards each entry has a stored outcome, or the problem that explains why not."""
        distinct = class_list.submissions
        wanted = {
            digest: submission
            for digest, submission in distinct.items()
            if not (self._options.use_cache and self._store.holds(digest))
        }
        outcomes, edition = self._folder.outcomes, self._grader.edition
        earlier = earlier_run(outcomes, edition, wanted) if self._options.use_cache else None
        record_edition(outcomes, self._grader.fingerprint, edition)
        if earlier:
            earlier.carry_over(self._store)
            wanted = {key: each for key, each in wanted.items() if not self._store.holds(key)}
        for notice in _toolchain_notices(self._grader.toolchain):
            self._display.warn(f"{notice.title}. {notice.text}")
        self._display.say(
            f"{count_of(len(class_list.works), 'student')} ({class_list.layout}), "
            f"{count_of(len(distinct), 'distinct submission')}: {len(wanted):,} to run "
            f"(sandbox: {self._sandbox.name}), {len(distinct) - len(wanted):,} already done."
        )
        faults = self._examine_anew(list(wanted.values()), earlier, self._store) if wanted else {}
        late = SuspectStore(self._store)
        if unlocated := [
            s for key, s in distinct.items() if self._grader.locates and late.awaits(key)
        ]:
            self._display.say(
                f"Looking for suspect lines in {count_of(len(unlocated), 'submission')}."
            )
            self._examine_anew(unlocated, None, late)
        return [
            replace(work, problem=Problem("error", faults[work.digest].message))
            if work.problem is None and work.digest in faults
            else work
            for work in class_list.works
        ]

    def _examine_anew(
        self,
        submissions: list[Submission],
        earlier: EarlierRun | None,
        store: OutcomeStore | SuspectStore,
    ) -> dict[str, TaskFault]:
        grader = self._grader
        # Here, so that an author's mistake is told once, and forked workers share the cases.
        grader.prepare()
        # An earlier run's builds are in the cache.
        unbuilt = [
            each for each in submissions if not earlier or each.digest not in earlier.outcomes
        ]
        preambles = grader.sessions.common_preambles(unbuilt)
        if self._options.scheduler is None:
            grader.sessions.prepare(preambles)
        settings = WorkerSettings(
            self._loaded,
            self._options.sandbox,
            grader.seed,
            grader.fingerprint,
            grader.toolchain,
            self._builds,
            earlier,
            preambles,
            grader.locates,
        )
        examiner = Examiner(settings, grader, self._sandbox)
        with (
            self._pool(examiner) as pool,
            self._display.meter("Grading", len(submissions)) as meter,
        ):
            # So that a run with --no-cache, if it is stopped, resumes without the old outcomes.
            for submission in submissions:
                store.forget(submission.digest)
            return examine_all(pool, submissions, examiner.probe, store, meter)

    def _pool(self, examiner: Examiner) -> AbstractContextManager[Pool[Submission, bytes]]:
        if self._options.scheduler is not None:
            return ClusterPool(examiner, self._options.scheduler, self._display.warn)
        return LocalPool(examiner, self._jobs, examiner.close)

    def score(self, works: Sequence[StudentSubmission]) -> list[Summary]:
        summaries, stored = [], (work.digest for work in works if work.problem is None)
        self._scorer.classmates = Classmates(self._assignment.spec, self._store, stored)
        for work, result in zip(works, self._map("Scoring", self._scorer, works), strict=True):
            if isinstance(result, TaskFault):
                problem = Problem("error", f"The report could not be written. {result.message}")
                with self._disk_faults():
                    result = self._scorer(replace(work, problem=problem))
            summaries.append(result)
        return summaries

    def record(self, class_list: ClassList, summaries: list[Summary]) -> ClassResult:
        """Replace the last run's grades and records with this run's."""
        assignment, grader = self._assignment, self._grader
        starter = _given_sources(assignment)
        groups, further_groups = group_by_behaviour(summaries, self._reports.read)
        record = ClassRecord(
            format=FORMAT_VERSION,
            outline=self._scorer.outline,
            layout=class_list.layout,
            published=self._options.published,
            summaries=tuple(summaries),
            notices=(
                *_toolchain_notices(grader.toolchain),
                *(Notice("info", "Class", note) for note in class_list.notes),
            ),
            unmatched_ids=tuple(sorted(class_list.unmatched_ids)),
            groups=tuple(groups),
            further_groups=further_groups,
            identical=identical_work(summaries, self._reports.read, starter),
            starter=starter,
            spec=assignment.spec.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        )
        entries = [summary.entry for summary in summaries]
        book = write_gradebook(self._folder.root, assignment, entries, self._options.deadline)
        write_class_record(self._folder, record)
        self._reports.keep_only({summary.report_key for summary in summaries})
        forget_older_runs(self._folder.outcomes, grader.fingerprint)
        standings = standings_of(assignment.spec, grader.fingerprint, summaries, book.grades)
        return ClassResult(self._folder, record, book, *record_run(self._folder, standings))

    def write_pages(self, result: ClassResult) -> None:
        self._folder.keep_only({grade.student.id for grade in result.grades})
        pages = [result.page_contents(position) for position in range(len(result.grades))]
        stamps = self._map("Writing reports", self._writer, pages)
        self._writer.keep_stamps(
            {
                each.student.id: self._error_pages(each, stamp)
                if isinstance(stamp, TaskFault)
                else stamp
                for each, stamp in zip(pages, stamps, strict=True)
            }
        )
        write_atomically(self._folder.dashboard, dashboard_html(result))

    def _error_pages(self, contents: PageContents, fault: TaskFault) -> str:
        """The grade stands, but no page of an earlier run may."""
        reason = f"The report could not be written. {fault.message}"
        report = replace(self._scorer.outline, status=Status.ERROR, status_reason=reason)
        self._display.warn(f"{contents.student.id}: {reason}")
        with self._disk_faults():
            return self._writer(replace(contents, report_key=self._reports.add(report)))

    def _map(
        self, label: str, work: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> list[Result | TaskFault]:
        """The result of each task, in order, worked out on this machine's cores."""
        results = {}
        with (
            LocalPool(work, min(self._jobs, usable_cores())) as pool,
            self._display.meter(label, len(tasks)) as meter,
        ):
            for task, result in run_tasks(pool, deque(tasks), meter.refresh):
                results[id(task)] = result
                meter.advance()
        return [results[id(task)] for task in tasks]

    @contextmanager
    def _disk_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SandboxError(
                f"Cannot write the reports in {self._folder.root}: "
                f"{error.strerror}. Finished submissions are kept: "
                "check the disk and the folder's permissions, and repeat the command."
            ) from error


def _given_sources(assignment: Assignment) -> dict[str, str]:
    spec = assignment.spec
    files = assignment.by_base_name((*spec.build.headers, *spec.build.main))
    files |= assignment.files_under(spec.starter)
    texts = {name: data.decode(errors="replace") for name, data in files.items()}
    return {name: text for name, text in texts.items() if "\0" not in text}


def _toolchain_notices(toolchain: Toolchain) -> list[Notice]:
    if not toolchain.shortfalls:
        return []
    reasons = " ".join(text.rstrip(".") + "." for text in toolchain.shortfalls)
    remedy = "Scores are provisional. `grader doctor` says what to install."
    return [Notice("warn", "Not the assignment's own toolchain", f"{reasons} {remedy}")]
