"""The audit's work on single submissions, which is done in worker processes."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from random import Random
from typing import Any

from grader.assignment.model import Assignment
from grader.audit.exploring import Difference, Explorer, Oracle, shrink_together
from grader.audit.failed_inputs import FailedInputs, failed_inputs
from grader.audit.subject import AnsweredInput, Failure
from grader.audit.subjects import subjects_of
from grader.author_tools.proof.probe import Probe, constants_in
from grader.basics.lazy import once
from grader.engine.grader import Grader
from grader.records.submission import Submission
from grader.sandbox.choose import choose_sandbox

# By the number of their subject.
Inputs = Mapping[int, Sequence[AnsweredInput[Any]]]


@dataclass(frozen=True)
class Explore:
    """Search one submission. The result is an `Explored`."""

    submission: Submission
    skipped_tags: Collection[str]


@dataclass(frozen=True)
class Explored:
    differences: Mapping[int, Sequence[Difference[Any]]]
    runs: int


@dataclass(frozen=True)
class Shrink:
    """Shrink the first of these inputs that has an answer. The result is a `Shrunk`."""

    subject: int
    inputs: Sequence[Any]
    submissions: Sequence[Submission]
    avoided: Collection[str]


@dataclass(frozen=True)
class Shrunk:
    # The simplest, and the one that it came from. None if the reference answers none.
    ends: tuple[AnsweredInput[Any], AnsweredInput[Any]] | None
    runs: int


@dataclass(frozen=True)
class Judge:
    """Judge new inputs, and sort out those of some failed cases. The result is a `Judged`."""

    submission: Submission
    inputs: Inputs
    cases: Collection[str] = ()


@dataclass(frozen=True)
class Judged:
    # By subject and id.
    failures: Mapping[tuple[int, str], Failure]
    failed_inputs: FailedInputs
    runs: int


class Worker:
    """Does one task after another. A pickled one makes its own Grader."""

    def __init__(self, grader: Grader, sandbox_choice: str) -> None:
        self._grader = grader
        self._sandbox_choice = sandbox_choice
        self._session: ExitStack | None = None
        self.subjects, self.notes = subjects_of(grader)

    def __reduce__(self) -> tuple[Any, ...]:
        return _worker_for, (self._grader.assignment, self._sandbox_choice, self._grader.seed)

    @once
    def oracles(self) -> list[Oracle[Any]]:
        reference = self._grader.assignment.spec.reference
        tracer = Probe(self._grader).tracer_of({}) if reference.solution and self.subjects else None
        return [Oracle(subject, tracer, not reference.python) for subject in self.subjects]

    @once
    def shared(self) -> list[list[AnsweredInput[Any]]]:
        seed, retired = self._grader.seed, self._grader.assignment.spec.retired.inputs
        with self._grader.builder.author_session.kept_open():
            return [each.shared_inputs(Random(f"audit:{seed}"), retired) for each in self.oracles]

    def prepare(self) -> None:
        """Does once, before workers are forked, what each would otherwise do."""
        _ = self.shared

    def __call__(self, task: Explore | Shrink | Judge) -> Any:
        if self._session is None:
            self._session = ExitStack()
            self._session.enter_context(self._grader.builder.author_session.kept_open())
        if isinstance(task, Explore):
            return self._explore(task)
        return self._shrink(task) if isinstance(task, Shrink) else self._judge(task)

    def close(self) -> None:
        if self._session is not None:
            self._session.close()
        self._grader.sandbox.close()

    def _explore(self, task: Explore) -> Explored:
        constants = constants_in(self._grader.language, task.submission.sources)
        random = Random(f"audit:{self._grader.seed}:{task.submission.digest}")
        with self._grader.opened(task.submission) as context:
            tracer = context.build.tracer(with_lines=False)
            explorers = [Explorer(o, context, tracer, task.skipped_tags) for o in self.oracles]
            found = {
                number: explorer.explore(self.shared[number], random, constants)
                for number, explorer in enumerate(explorers)
            }
        return Explored(found, sum(explorer.runs for explorer in explorers))

    def _shrink(self, task: Shrink) -> Shrunk:
        oracle = self.oracles[task.subject]

        def first_answered(inputs: Sequence[Any]) -> AnsweredInput[Any] | None:
            found = (AnsweredInput(given, *oracle.subject.answers([given])) for given in inputs)
            return next((each for each in found if each.answer is not None), None)

        if (original := first_answered(task.inputs)) is None:
            return Shrunk(None, 0)
        with ExitStack() as stack:
            contexts = [stack.enter_context(self._grader.opened(s)) for s in task.submissions]
            explorers = [
                Explorer(oracle, c, c.build.tracer(with_lines=False), ()) for c in contexts
            ]
            chain = shrink_together(oracle, explorers, original.given, task.avoided)
        simplest = first_answered(chain[:0:-1]) or original
        return Shrunk((simplest, original), sum(explorer.runs for explorer in explorers))

    def _judge(self, task: Judge) -> Judged:
        failures = {}
        with self._grader.opened(task.submission) as context:
            for number, inputs in task.inputs.items():
                subject = self.subjects[number]
                for each, failure in zip(inputs, subject.judge(context, inputs), strict=True):
                    if failure is not None:
                        failures[number, subject.id_of(each.given)] = failure
            found = failed_inputs(context, [c for c in context.spec.cases if c.name in task.cases])
        return Judged(failures, found, found.runs + sum(map(len, task.inputs.values())))


def _worker_for(assignment: Assignment, sandbox_choice: str, seed: int) -> Worker:
    sandbox = choose_sandbox(sandbox_choice, allow_unprotected=False, progress=False)
    return Worker(Grader(assignment, sandbox, seed, builds="reuse"), sandbox_choice)
