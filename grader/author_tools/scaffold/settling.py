"""Trying a draft with the real engine, and taking out whatever does not hold."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.answers.tables import CaseValues
from grader.assignment.loader import load_assignment
from grader.author_tools.new_folder import write_all
from grader.author_tools.proof.gaps import STUB
from grader.author_tools.proof.measure import measure, without_memory_cases
from grader.author_tools.scaffold.draft import DraftAssignment, DraftPart
from grader.author_tools.scaffold.files import files_of
from grader.engine.grader import Grader
from grader.errors import AssignmentError, UsageError
from grader.languages.plans import DraftCase
from grader.languages.registry import select_submission
from grader.records.outcome import CaseOutcome, Verdict
from grader.sandbox.protocol import Sandbox


class DraftRunner:
    """Loads a draft as the assignment that it would be, and grades with it."""

    def __init__(self, draft: DraftAssignment, sandbox: Sandbox) -> None:
        self._draft = draft
        self._sandbox = sandbox

    @contextmanager
    def grader(self) -> Iterator[Grader]:
        """For the draft as it is now."""
        draft = self._draft
        if not draft.parts:
            reasons = "".join(f"\n  {name}: {why}." for name, why in draft.plan.unworked.items())
            raise UsageError(f"No function could be worked out, so nothing was written.{reasons}")
        with TemporaryDirectory(prefix="grader-new-") as folder:
            write_all(Path(folder), files_of(draft))
            grader = Grader(load_assignment(folder), self._sandbox)
            with grader.builder.author_session.kept_open():
                yield grader

    def keep_answered(self, cases: Iterable[DraftCase]) -> dict[str, list[CaseValues]]:
        """The answers of these cases. One that has none is taken out of the draft."""
        found: dict[str, list[CaseValues]] = {}
        reasons: dict[str, str] = {}
        with self.grader() as grader:
            for name in [case.name for case in cases]:
                try:
                    found[name] = grader.answered(name)
                except AssignmentError as error:
                    _, named, reason = str(error).partition(f'case "{name}": ')
                    if not named:
                        raise
                    reasons[name] = reason.partition(": ")[2].partition("\n")[0] or reason
        for part in list(self._draft.parts.values()):
            own = [reasons[case.name] for case in part.cases if case.name in reasons]
            part.cases = [case for case in part.cases if case.name not in reasons]
            if own and not part.cases:
                self._give_up(part, f"on the inputs that were tried, {own[0]}")
        self._tidy()
        return found

    def settle(self) -> None:
        """Leaves cases that the solution passes, and points only where they prove something."""
        draft = self._draft
        self._tidy()
        while self._mend(self._outcomes(draft.plan.solution)):
            self._tidy()
        starter = self._outcomes(draft.plan.stubs, memory=False)
        passed = {name for name, outcome in starter.items() if not outcome.verdict.failed}
        for part in draft.parts.values():
            if any(case.name not in passed and case.weight for case in _judging(part)):
                self._drop(part, [c for c in _judging(part) if c.name in passed and c.weight])
        self._tidy()
        with self.grader() as grader:
            draft.proof = measure(grader, passed)
        for number, row in enumerate(draft.proof):
            if row.gap and row.name in draft.parts:
                draft.parts[row.name].points, draft.proof[number] = 0, replace(row, points=0)
                passes = "passes every case" if row.gap == STUB else "answers every input"
                draft.unscored[row.name] = (
                    f"{row.gap} {passes} that was tried, so the cases carry no points. "
                    "Type inputs that tell it from your solution, and give them points"
                )

    def _drop(self, part: DraftPart, cases: list[DraftCase]) -> None:
        """Also the cases that borrow their runs."""
        names = {case.name for case in cases}
        part.cases = [c for c in part.cases if names.isdisjoint((c.name, c.keys.get("runs_of")))]

    def _mend(self, outcomes: Mapping[str, CaseOutcome]) -> bool:
        """Whether the solution failed a case, and the draft was changed for it."""
        changed, remarks = False, self._draft.plan.remarks
        for part in list(self._draft.parts.values()):
            failed = [case for case in part.cases if outcomes[case.name].verdict.failed]
            if not failed:
                continue
            changed, first = True, outcomes[failed[0].name]
            place = next((f" ({found.place})" for found in first.findings if found.place), "")
            only_leaks = first.verdict is Verdict.LEAKED and "leaks" not in failed[0].keys
            if only_leaks and not failed[0].is_memory:
                for case in _judging(part):
                    case.keys |= {"leaks": "note"}
                remarks.append(
                    f"{part.name}: leaks cost no points, as your solution leaks here too{place}."
                )
            elif all(case.is_memory for case in failed):
                self._drop(part, failed)
                remarks.append(
                    f"{part.name}: no memory case, as your solution fails it{place}. "
                    + first.summary
                )
            else:
                self._give_up(
                    part, f"your solution fails its own cases{place}. {first.summary}".rstrip(".")
                )
        return changed

    def _give_up(self, part: DraftPart, reason: str) -> None:
        if self._draft.plan.functions is None:
            raise UsageError(
                f"No case could be made: {reason}. The program must end by itself, and give the "
                "same output each time, when its input comes from a file. If it needs input of a "
                "certain form, give some with --samples. Nothing was written."
            )
        self._draft.give_up_on(part.name, reason)

    def _tidy(self) -> None:
        """Every part needs a case that students see. A memory case shares in what it repeats."""
        draft = self._draft
        while empty := [part for part in draft.parts.values() if not _judging(part)]:
            self._give_up(empty[0], "its scripts need a function that was left out")
        for part in draft.parts.values():
            _judging(part)[0].visible = True
            guesses = any(case.visible and case.keys.get("guessed") for case in _judging(part))
            for case in part.cases:
                case.keys |= {"guessed": True} if case.is_memory and guesses else {}

    def _outcomes(self, sources: Mapping[str, str], memory: bool = True) -> dict[str, CaseOutcome]:
        with self.grader() as grader:
            files = {name: text.encode() for name, text in sources.items()}
            submission = select_submission(grader.assignment, files)
            outcome = (grader if memory else without_memory_cases(grader)).examine(
                submission, feedback=False
            )
        if outcome.problem or not outcome.built:
            reason = outcome.problem.message if outcome.problem else outcome.compiler_output
            raise UsageError(f"The assignment does not build, so nothing was written.\n{reason}")
        return {case.name: case for case in outcome.cases}


def _judging(part: DraftPart) -> list[DraftCase]:
    return [case for case in part.cases if not case.is_memory]
