"""Running a long list of jobs on two cores, with the results that one driver would give."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from grader.judging.context import Context
from grader.languages.jobs import Driver, Job, JobResult

# With fewer inputs than this in either part, a second driver costs more than it saves.
LEAST_PART_BYTES = 1 << 20


def run_split(context: Context, driver: Driver, jobs: Sequence[Job]) -> list[JobResult]:
    """As `driver.run(jobs)`. With a pool, a second driver takes the later jobs."""
    middle = _middle(jobs) if context.pool else None
    if middle is None:
        return driver.run(jobs)
    shortened, second = frozenset(driver.timed_out_groups), context.build.driver()
    second.timed_out_groups |= shortened
    pending = context.start(partial(second.run, jobs[middle:]))
    earlier, later = driver.run(jobs[:middle]), pending()
    if any(job.group in driver.timed_out_groups - shortened for job in jobs[middle:]):
        # The second driver gave these more time than they now have.
        return earlier + driver.run(jobs[middle:])
    driver.timed_out_groups |= second.timed_out_groups
    return earlier + later


def _middle(jobs: Sequence[Job]) -> int | None:
    """Where the parts are most alike in size. None if one would be too small."""
    before = list(accumulate((len(job.inputs) for job in jobs), initial=0))
    smaller = [min(size, before[-1] - size) for size in before]
    return smaller.index(max(smaller)) if max(smaller) >= LEAST_PART_BYTES else None
