"""The first half of a run: an outcome for each submission that has none yet."""

from collections import deque
from collections.abc import Sequence

from grader.batch.pool import Pool, TaskFault, run_tasks
from grader.batch.progress import Meter
from grader.batch.store import OutcomeStore
from grader.batch.suspects import SuspectStore
from grader.errors import SandboxError
from grader.records.submission import Submission


def examine_all(
    pool: Pool[Submission, bytes],
    submissions: Sequence[Submission],
    probe: Submission,
    store: OutcomeStore | SuspectStore,
    meter: Meter,
) -> dict[str, TaskFault]:
    """Store each outcome as it arrives. Returns, by digest, the faults that a retry did not cure.

    Faults are not stored, so the next run tries those submissions again. After each, `probe` is
    examined, to tell one troublesome submission from a machine on which nothing works.
    """
    faults: dict[str, TaskFault] = {}
    waiting = deque(submissions)
    for submission, result in run_tasks(pool, waiting, meter.refresh):
        if submission is probe:
            if isinstance(result, TaskFault):
                raise SandboxError(
                    f"Stopped, because nothing can be graded here. {result.message}\n"
                    "Finished submissions are kept and no grade was changed. "
                    "`grader doctor` may show the cause; then repeat the command."
                )
            continue
        if isinstance(result, TaskFault):
            faults[submission.digest] = result
            waiting.appendleft(probe)
        else:
            store.write(submission.digest, result)
        meter.advance()
    return faults
