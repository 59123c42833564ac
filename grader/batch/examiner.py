"""The work that a worker does, whether it is forked, spawned or on another machine."""

import threading
from dataclasses import dataclass
from functools import cached_property

from grader.assignment.model import Assignment
from grader.batch.earlier import EarlierRun
from grader.batch.store import pack, unpack
from grader.engine.build_cache import BuildPolicy
from grader.engine.grader import Grader
from grader.errors import SandboxError
from grader.languages.registry import language_for, select_submission
from grader.languages.shortcuts import Preamble
from grader.records.outcome import Toolchain
from grader.records.submission import Submission
from grader.sandbox.choose import choose_sandbox
from grader.sandbox.protocol import Sandbox


@dataclass(frozen=True)
class WorkerSettings:
    """All that another process needs to grade as this one does, and to prove that it will."""

    assignment: Assignment
    sandbox_choice: str
    seed: int
    fingerprint: str
    toolchain: Toolchain
    builds: BuildPolicy = "discard"
    earlier: EarlierRun | None = None
    preambles: tuple[Preamble, ...] = ()
    locate: bool = True


class Examiner:
    """Turns a submission into a packed outcome. A pickled one builds its own Grader."""

    def __init__(
        self, settings: WorkerSettings, grader: Grader | None = None, sandbox: Sandbox | None = None
    ) -> None:
        self._settings = settings
        self._grader = grader
        self._sandbox = sandbox
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Examiner"], tuple[WorkerSettings]]:
        return Examiner, (self._settings,)

    def __call__(self, submission: Submission) -> bytes:
        grader, earlier = self._own_grader(), self._settings.earlier
        if earlier and (packed := earlier.outcomes.get(submission.digest)):
            outcome = grader.reexamine(submission, unpack(packed), earlier.revision)
        else:
            outcome = grader.examine(submission, overlap=False)
        if outcome.problem is not None and outcome.problem.kind == "error":
            raise SandboxError(outcome.problem.message)
        return pack(outcome)

    def close(self) -> None:
        """Wait until all that this process started in the sandbox is removed."""
        if self._sandbox is not None:
            self._sandbox.close()

    @cached_property
    def probe(self) -> Submission:
        """A harmless submission. If this one cannot be examined, the machine is at fault."""
        assignment = self._settings.assignment
        files = assignment.by_base_name(assignment.spec.reference.solution)
        solution = select_submission(assignment, files)
        if solution.problem is None:
            return solution
        return select_submission(assignment, language_for(assignment.spec).idle_files(assignment))

    def _own_grader(self) -> Grader:
        with self._lock:
            if self._grader is None:
                self._sandbox = choose_sandbox(
                    self._settings.sandbox_choice, allow_unprotected=False, progress=False
                )
                self._grader = _grader_like(self._settings, self._sandbox)
            return self._grader


def _grader_like(settings: WorkerSettings, sandbox: Sandbox) -> Grader:
    grader = Grader(
        settings.assignment, sandbox, settings.seed, builds=settings.builds, locate=settings.locate
    )
    if grader.toolchain != settings.toolchain:
        ours, theirs = set(grader.toolchain.versions), set(settings.toolchain.versions)
        raise SandboxError(
            f"Its toolchain differs: it has {_listed(ours - theirs)} where the batch has "
            f"{_listed(theirs - ours)}. Install the same tools on every machine."
        )
    if grader.fingerprint != settings.fingerprint:
        raise SandboxError("It has another version of grader. Install the same on every machine.")
    grader.sessions.prepare(settings.preambles)
    return grader


def _listed(versions: set[tuple[str, str]]) -> str:
    return "; ".join(version for _, version in sorted(versions)) or "nothing"
