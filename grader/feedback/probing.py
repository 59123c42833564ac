"""Asking the student's code, and the reference, about calls that no case holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.answers.reference import Reference
from grader.assignment.values.rows import Rows
from grader.assignment.values.shapes import Signature
from grader.judging.trials import differing_outputs
from grader.languages.jobs import Driver, Job, JobEnding, JobResult

# A probe that times out is not asked again with the full limit.
GROUP = "probes"


@dataclass(frozen=True)
class AnsweredCall:
    row: bytes
    expected: bytes
    # None when the call did not return.
    actual: bytes | None

    def is_wrong(self, signature: Signature) -> bool:
        return self.actual is None or bool(differing_outputs(signature, self.expected, self.actual))


class Prober:
    def __init__(self, driver: Driver, reference: Reference) -> None:
        self._driver = driver
        self._reference = reference
        driver.timed_out_groups.add(GROUP)

    def expected(self, rows: Sequence[bytes]) -> dict[bytes, bytes]:
        """The right answers, for the rows that have one."""
        unique = list(dict.fromkeys(rows))
        answers = self._reference.answer_calls(unique, independent=True) if unique else []
        return {row: a for row, a in zip(unique, answers, strict=True) if isinstance(a, bytes)}

    def together(self, rows: Sequence[bytes]) -> list[AnsweredCall]:
        """In one process, as far as it gets."""
        expected = self.expected(rows)
        if not expected:
            return []
        [result] = self._driver.run([Job(Rows.of(expected).data, GROUP)])
        answered = zip(expected.items(), result.replies, strict=False)
        return [AnsweredCall(row, answer, reply) for (row, answer), reply in answered]

    def losing_call(self, script: Rows) -> int | None:
        """The number of the first call of a script that leaves a block which nothing can free."""
        [result] = self._driver.run([Job(script.data, GROUP, independent=False, finds_losses=True)])
        return min(result.leak.first_call, len(script) - 1) if result.leak else None

    def apart(self, scripts: Sequence[Sequence[bytes]]) -> list[JobResult]:
        """Each in a process of its own."""
        return self._driver.run([Job(Rows.of(rows).data, GROUP) for rows in scripts])


def last_reply(result: JobResult) -> bytes | None:
    if result.ending is not JobEnding.FINISHED or not len(result.replies):
        return None
    return result.replies[len(result.replies) - 1]
