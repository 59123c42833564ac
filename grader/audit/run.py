"""One audit, from a batch folder to audit.json and audit.html."""

from contextlib import closing, suppress
from pathlib import Path

from grader.audit.audited_class import graded_works, origin_of, require_current
from grader.audit.bug_leads import BugLeads
from grader.audit.dispatch import Dispatcher
from grader.audit.lead_parts import students_of
from grader.audit.missed_bugs import BugSearch, by_subject
from grader.audit.page import write_page
from grader.audit.record import FORMAT_VERSION, Audit, write_audit
from grader.audit.suspect_cases import SuspectSearch
from grader.audit.suspect_leads import SuspectLeads
from grader.audit.worker import Judge, Worker
from grader.basics.cores import usable_cores
from grader.batch.graded import GradedBatch
from grader.batch.local_pool import LocalPool
from grader.batch.progress import Display
from grader.engine.grader import Grader
from grader.errors import UsageError
from grader.sandbox.choose import choose_sandbox


def run_audit(root: Path, sandbox_choice: str | None, jobs: int | None, display: Display) -> Audit:
    """Without a choice, the sandbox and the jobs are those of the batch."""
    origin, batch = origin_of(root), GradedBatch(root)
    choice = sandbox_choice or origin.sandbox
    with closing(choose_sandbox(choice, allow_unprotected=False)) as sandbox:
        grader = Grader(origin.assignment, sandbox, batch.outline.seed, builds="reuse")
        require_current(batch, grader)
        works, spec = graded_works(batch, origin), grader.assignment.spec
        grader.prepare()
        worker = Worker(grader, choice)
        searched = [work for work in works if work.has_full_marks and worker.subjects]
        if searched:
            worker.prepare()
        suspects = SuspectSearch(spec, grader.prepared, works)
        with LocalPool(worker, jobs or origin.jobs or usable_cores(), worker.close) as pool:
            dispatcher = Dispatcher(pool, display)
            bugs = BugSearch(spec, worker.subjects, searched, dispatcher)
            chosen = bugs.chosen()
            # The whole class meets the chosen inputs, so that each lead can say how scores move.
            tasks = []
            for work in works:
                new = by_subject(c for c in chosen if work.key not in bugs.verdicts[c.key])
                if (cases := suspects.cases_to_repeat(work)) or new:
                    tasks.append((work, Judge(work.submission, new, cases)))
            results = dispatcher.results("Comparing", tasks)
        failed = {}
        for (work, _), found in zip(tasks, results, strict=True):
            if found is not None:
                failed[work.key] = found.failed_inputs
                for each in chosen:
                    bugs.verdicts[each.key].setdefault(work.key, found.failures.get(each.key))
        loaded = origin.assignment
        audit = Audit(
            format=FORMAT_VERSION,
            assignment=spec.name,
            seed=grader.seed,
            students=len(batch.students),
            searched=len(students_of(searched)),
            runs=dispatcher.runs,
            leads=(
                *BugLeads(loaded, grader, worker.subjects, works).leads(chosen, bugs.verdicts),
                *SuspectLeads(loaded, grader, batch, works, suspects, failed).leads(),
            ),
            notes=tuple(worker.notes),
            faults=dict(sorted(dispatcher.faults.items())),
        )
    write_audit(root, audit)
    write_page(batch, loaded, audit)
    # For its link to the page. A batch that holds the folder will write the dashboard itself.
    with suppress(UsageError):
        batch.refresh(students=())
    return audit
