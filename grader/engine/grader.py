"""An assignment made ready in a sandbox, to examine one submission after another."""

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.answers.comparing import OutputJudge
from grader.answers.output_validator import program_checkers
from grader.answers.reference import PythonReference, Reference
from grader.answers.tables import CaseValues, Prepared
from grader.answers.variants import PythonVariants, Variants
from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.assignment.modules import Modules
from grader.assignment.values.shapes import signatures_of
from grader.authoring import Reading
from grader.basics.code_digest import judging_code_digest
from grader.basics.lazy import once
from grader.basics.recent import Recent
from grader.basics.storage import digest
from grader.basics.text import did_you_mean, printable
from grader.engine.build_cache import BuildPolicy, cached_builds
from grader.engine.case_cache import cached_cases
from grader.engine.revision import Edition, Revision, edition_of
from grader.engine.sessions import OpenSession, SessionOpener
from grader.errors import SandboxError, UsageError
from grader.judging.context import Context
from grader.judging.examination import Examination
from grader.judging.scheduler import judge_cases
from grader.languages.registry import language_for
from grader.records.outcome import CaseOutcome, Outcome, TextFile, Toolchain
from grader.records.submission import Submission
from grader.sandbox.protocol import Run, Sandbox

if TYPE_CHECKING:
    from grader.answers.answer_book import AnswerBook
    from grader.answers.preparer import Preparer
    from grader.feedback.explain import Explainer

_OVERLAPPING_STEPS = 4
_FEEDBACK_FAILED = (
    "Some feedback could not be worked out, through no fault of yours; the score is not affected. "
    "Staff can see why by checking this submission with GRADER_DEBUG=1."
)


class Grader:
    """One assignment, made ready in one sandbox, that turns submissions into outcomes.

    Whatever does not depend on a submission is made once. Threads may share a Grader.
    """

    def __init__(
        self,
        assignment: Assignment,
        sandbox: Sandbox,
        seed: int | None = None,
        *,
        strict: bool = False,
        builds: BuildPolicy = "discard",
        locate: bool = True,
        shortcuts: bool = True,
    ) -> None:
        """With `strict`, a mistake in the assignment's feedback raises instead of being noted.

        Without `locate`, no suspect lines are looked for. Without `shortcuts`, every command
        runs as it is written.
        """
        spec = assignment.spec
        if spec.reference.answers and seed not in (None, spec.seed):
            raise UsageError("A student kit holds the answers for one seed only. Leave out --seed.")
        if spec.build.packages:
            sandbox = sandbox.with_packages(spec.build.packages)
        self.assignment = assignment
        self.seed = spec.seed if seed is None else seed
        self.language = language_for(spec)
        self.builder = self.language.builder(assignment, sandbox)
        # The builder may have added the assignment's libraries to it.
        self.sandbox = self.builder.author_session.sandbox
        if spec.suite is not None:
            from grader.judging.suite_listing import with_tests_as_cases

            assignment = with_tests_as_cases(assignment, self.builder)
        # Score with this one: each test of a suite is a case in it.
        self.assignment = assignment
        self._builds = builds
        self.sessions = SessionOpener(self.builder, self.sandbox, shortcuts=shortcuts)
        self._readings: Recent[bytes, Reading] = Recent()
        self.locates = locate and spec.policies.locate and os.environ.get("GRADER_LOCATE") != "0"
        self.modules = Modules(
            assignment, program_checkers(assignment, self.builder.author_session)
        )
        self._strict = strict or bool(os.environ.get("GRADER_DEBUG"))

    @once
    def toolchain(self) -> Toolchain:
        with self.builder.author_session.kept_open():
            return self.builder.toolchain

    @once
    def fingerprint(self) -> str:
        """Equal wherever one submission is bound to get one outcome."""
        return digest(self._inputs_key, repr(self.toolchain))

    @once
    def edition(self) -> Edition:
        """What a later Grader compares itself with, to carry this one's outcomes over."""
        return edition_of(self.assignment, digest(self._settings_key, repr(self.toolchain)))

    @once
    def reference(self) -> Reference:
        spec = self.assignment.spec
        if spec.reference.answers:
            return self._answer_book
        if spec.reference.python:
            return PythonReference(self.modules, signatures_of(spec))
        from grader.answers.solution import SolutionReference

        return SolutionReference(self.assignment, self.builder)

    @once
    def variants(self) -> Variants:
        spec = self.assignment.spec
        return (
            self._answer_book
            if spec.reference.answers
            else PythonVariants(self.modules, signatures_of(spec))
        )

    @once
    def prepared(self) -> Prepared:
        spec = self.assignment.spec
        if spec.reference.answers:
            return self._answer_book.prepared(self.assignment, OutputJudge(spec, self.modules))
        tools = "" if spec.reference.python else repr(self.toolchain)
        key, settings = digest(self._inputs_key, tools), digest(self._settings_key, tools)
        with self.builder.author_session.kept_open():
            return cached_cases(self.assignment, key, settings, self.preparer)

    @property
    def dropped_inputs(self) -> dict[str, int]:
        """For each case, how many generated inputs the reference gave no answer for."""
        return dict(self.prepared.dropped)

    def preparer(self) -> "Preparer":
        """Works out cases afresh, one by one or all at once."""
        from grader.answers.preparer import Preparer

        return Preparer(self.assignment, self.seed, self.modules, self.reference)

    def answered(self, case_name: str) -> list[CaseValues]:
        """One case's inputs and expected outputs as Python values, whatever ails other cases."""
        [case] = self.cases_named(case_name)
        with self.builder.author_session.kept_open():
            if case.kind == "program":
                return [CaseValues("", run.given, run.output) for run in self.preparer().runs(case)]
            table = self.preparer().table(case)
        return list(table.answered(list(signatures_of(self.assignment.spec).values())))

    def prepare(self) -> None:
        """Does now what the first submission would otherwise wait for."""
        with (
            self.builder.author_session.kept_open(),
            ThreadPoolExecutor(_OVERLAPPING_STEPS) as pool,
        ):
            steps = [lambda: self.prepared, lambda: self.toolchain, *self.builder.preparations()]
            for step in [pool.submit(step) for step in steps]:
                step.result()

    def examine(
        self,
        submission: Submission,
        *,
        only: str | None = None,
        overlap: bool = True,
        feedback: bool = True,
        first_failure: bool = False,
        standby: OpenSession | None = None,
    ) -> Outcome:
        """`overlap` uses several cores. `first_failure` stops early, visible cases first."""
        cases = self.cases_named(only)
        return self._examine(submission, cases, overlap, feedback, first_failure, standby=standby)

    @contextmanager
    def standby(self, only: str | None = None) -> Iterator[OpenSession]:
        """A sandbox that is ready for one call of `examine`, before there is a submission."""
        with self.sessions.open() as opened:
            self.sessions.start_early(opened, self.cases_named(only))
            yield opened

    def reexamine(self, submission: Submission, earlier: Outcome, revision: Revision) -> Outcome:
        """The outcome that `examine` would reach, with no more work than the revision calls for."""
        kept = revision.carried_over(earlier)
        if kept and revision.needs_a_run:
            cases = [c for c in self.assignment.spec.cases if c.name in revision.to_judge]
            judged = self._examine(submission, cases, known=kept.cases, all_must_pass=True)
            kept = revision.completed(kept, judged)
        return kept or self.examine(submission, overlap=False)

    def _examine(
        self,
        submission: Submission,
        cases: Sequence[CaseSpec],
        overlap: bool = False,
        feedback: bool = False,
        first_failure: bool = False,
        known: Sequence[CaseOutcome] = (),
        all_must_pass: bool = False,
        standby: OpenSession | None = None,
    ) -> Outcome:
        started = time.monotonic()
        outcome = Outcome(
            seed=self.seed,
            problem=submission.problem,
            sources=tuple(TextFile(n, printable(text)) for n, text in submission.sources.items()),
            notes=tuple(submission.notes),
            sandbox=self.sandbox.name,
            partial=first_failure or len(cases) < len(self.assignment.spec.cases),
        )
        if submission.problem is not None:
            return replace(outcome, toolchain=self.toolchain)
        steps = [lambda: self.prepared, *self.builder.preparations()]
        pool = ThreadPoolExecutor(len(steps) + _OVERLAPPING_STEPS) if overlap else None
        # The sessions are left first, which ends whatever the pool's threads still wait for.
        with pool or nullcontext(), self.builder.author_session.kept_open():
            ahead = [pool.submit(step) for step in steps] if pool else []
            # On first use this probes the tools, so it waits until the other steps are under way.
            outcome = replace(outcome, toolchain=self.toolchain)
            with (
                nullcontext(standby) if standby else self.sessions.open(submission) as opened,
                self._context(submission, opened.run, pool) as context,
            ):
                if pool and not standby and not first_failure:
                    pool.submit(self.sessions.start_early, opened, cases)
                context.outcomes.update((case.name, case) for case in known)
                examination = judge_cases(
                    context, cases, first_failure=first_failure, all_must_pass=all_must_pass
                )
                for step in ahead:
                    step.result()
                outcome = replace(outcome, protections=opened.session.protections)
                outcome = self._conclude(
                    outcome, examination, cases, feedback and not first_failure
                )
        return replace(outcome, seconds=round(time.monotonic() - started, 2))

    @contextmanager
    def opened(self, submission: Submission) -> Iterator[Context]:
        """The submission in a sandbox of its own, to be tried on inputs that no case holds."""
        with (
            self.sessions.open(submission) as opened,
            self._context(submission, opened.run, None) as context,
        ):
            yield context

    @contextmanager
    def _context(
        self, submission: Submission, run: Run, pool: Executor | None
    ) -> Iterator[Context]:
        with self._maker(submission, run) as make:
            build = self.builder.build(submission, run, make)
            judge = OutputJudge(self.assignment.spec, self.modules, self._readings)
            yield Context(self.assignment, build, lambda: self.prepared, judge, pool)

    def _maker(self, submission: Submission, run: Run) -> AbstractContextManager[Run]:
        if self._builds == "discard":
            return nullcontext(run)
        tools = self.builder.author_session.fingerprint
        key = digest(judging_code_digest(), tools, self.assignment.spec.name, submission.digest)
        return cached_builds(key, run, reuse=self._builds == "reuse")

    def object_digest(self, submission: Submission) -> str | None:
        """Equal for sources that compile to the same code. None if it does not compile."""
        with self.sandbox.session() as session:
            build = self.builder.build(submission, session.run)
            return build.code_digest()

    def cases_named(self, only: str | None) -> Sequence[CaseSpec]:
        """The case of just this name; or else those of this tag, or whose name holds the text."""
        spec = self.assignment.spec
        if only is None:
            return spec.cases
        chosen = [case for case in spec.cases if case.name == only] or [
            case
            for case in spec.cases
            if only.lower() in case.name.lower() or only == spec.tag_of(case)
        ]
        if not chosen:
            known = dict.fromkeys([*map(spec.tag_of, spec.cases), *(c.name for c in spec.cases)])
            raise UsageError(f'No case or function matches "{only}"{did_you_mean(only, known)}.')
        return chosen

    def _conclude(
        self, outcome: Outcome, examination: Examination, cases: Sequence[CaseSpec], feedback: bool
    ) -> Outcome:
        result, found = examination.build.result, examination.outcomes
        outcome = replace(
            outcome,
            notes=(*outcome.notes, *examination.notes),
            diagnostics=result.diagnostics,
            compiler_output=result.output,
            built=result.built,
            warned=result.warned,
        )
        failed = any(each.verdict.failed for each in examination.outcomes.values())
        if feedback and failed and outcome.built:
            try:
                told = self._explainer.explain(examination, cases)
                found = told.outcomes
                outcome = replace(
                    outcome, advice=tuple(told.advice), visible_advice=tuple(told.visible_advice)
                )
                if self.locates:
                    suspects = self._explainer.locate(examination, cases, told)
                    outcome = replace(outcome, suspects=tuple(suspects))
                outcome = replace(outcome, unlocated=not self.locates and bool(told.visible_advice))
            except Exception as error:
                # The verdicts stand, so a fault in explaining them must not cost the grade.
                if self._strict or isinstance(error, SandboxError):
                    raise
                outcome = replace(outcome, notes=(*outcome.notes, _FEEDBACK_FAILED))
        return replace(outcome, cases=tuple(found[c.name] for c in cases if c.name in found))

    @once
    def _settings_key(self) -> str:
        return digest(judging_code_digest(), self.assignment.settings_digest, str(self.seed))

    @once
    def _inputs_key(self) -> str:
        return digest(judging_code_digest(), self.assignment.behaviour_digest, str(self.seed))

    @once
    def _answer_book(self) -> "AnswerBook":
        from grader.answers.answer_book import AnswerBook

        return AnswerBook.of(self.assignment)

    @once
    def _explainer(self) -> "Explainer":
        from grader.feedback.explain import Explainer

        return Explainer(self.assignment, self.modules, self.reference, self.variants)
