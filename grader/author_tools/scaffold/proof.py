"""Trying a draft with the real engine, and taking out whatever does not hold."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignment.loader import load_assignment
from grader.author_tools.scaffold.calling.binding import Binding
from grader.author_tools.scaffold.cases import Call
from grader.author_tools.scaffold.draft import Case, Draft, Part
from grader.author_tools.scaffold.files import driver_name, driver_text, files_of
from grader.basics.resources import RUNTIME
from grader.basics.storage import write_atomically
from grader.basics.text import printable
from grader.engine.grader import Grader
from grader.errors import AssignmentError, UsageError
from grader.languages.registry import select_submission
from grader.records.outcome import CaseOutcome, Verdict
from grader.sandbox.protocol import Command, Sandbox

Answers = Mapping[str, list[Call]]


class Proof:
    def __init__(self, draft: Draft, sandbox: Sandbox) -> None:
        self._draft = draft
        self._sandbox = sandbox

    def check_driver(self) -> None:
        draft = self._draft
        if self._driver_error(list(draft.bindings.values())) is None:
            return
        for binding in list(draft.bindings.values()):
            if error := self._driver_error([binding]):
                draft.give_up_on(binding.name, f"the call written for it does not compile: {error}")

    def _driver_error(self, bindings: list[Binding]) -> str | None:
        draft, name = self._draft, driver_name(self._draft)
        texts = draft.sources.headers | {name: driver_text(draft, bindings)}
        files = {file: text.encode() for file, text in texts.items()}
        files["grader.h"] = (RUNTIME / "grader.h").read_bytes()
        strict = () if draft.sources.cpp else ("-Werror=incompatible-pointer-types",)
        argv = (draft.build.compiler, *draft.build.flags, *strict, "-fsyntax-only", name)
        with self._sandbox.session() as session:
            compiled = session.run(Command(argv, files=files))
        if compiled.succeeded:
            return None
        return printable(compiled.stderr).partition("error: ")[2].partition("\n")[0] or "no reason"

    def answers(self, cases: Sequence[str]) -> dict[str, list[Call] | str]:
        """The calls of each case with their answers, or why it has none."""
        found: dict[str, list[Call] | str] = {}
        with self._grader() as grader:
            for name in cases:
                try:
                    found[name] = [(call.inputs, call.outputs) for call in grader.answered(name)]
                except AssignmentError as error:
                    _, named, reason = str(error).partition(f'case "{name}": ')
                    if not named:
                        raise
                    found[name] = reason.partition(": ")[2].partition("\n")[0] or reason
        return found

    def keep_answered_cases(self) -> Answers:
        draft = self._draft
        found = self.answers([case.name for part in draft.parts.values() for case in part.cases])
        for part in list(draft.parts.values()):
            reasons = [reason for case in part.cases if isinstance(reason := found[case.name], str)]
            part.cases = [case for case in part.cases if isinstance(found[case.name], list)]
            if reasons and not part.cases:
                self._give_up(part, f"on the inputs that were tried, {reasons[0]}")
        self._tidy()
        return {name: calls for name, calls in found.items() if isinstance(calls, list)}

    def settle(self) -> None:
        """Leaves only cases that the solution passes and the starter fails."""
        draft = self._draft
        while self._mend(self._outcomes(draft.sources.solutions)):
            self._tidy()
        starter = self._outcomes(draft.stubs)
        for part in draft.parts.values():
            failed = [case for case in part.cases if starter[case.name].verdict.failed]
            if any(not case.is_memory for case in failed):
                part.cases = [case for case in part.cases if case in failed or case.is_memory]
            else:
                part.points = 0
                draft.unscored[part.name] = (
                    "an empty stub passes every case that was tried, so they carry no points. "
                    "Type inputs that tell it from your solution, and give them points"
                )
        self._tidy()
        with self._grader() as grader:
            grader.prepare()
            draft.dropped = dict(grader.dropped_inputs)

    def _mend(self, outcomes: Mapping[str, CaseOutcome]) -> bool:
        """Whether the solution failed a case, and the draft was changed for it."""
        changed = False
        for part in list(self._draft.parts.values()):
            failed = [case for case in part.cases if outcomes[case.name].verdict.failed]
            if not failed:
                continue
            changed, first = True, outcomes[failed[0].name]
            place = next((f" ({found.place})" for found in first.findings if found.place), "")
            if (
                first.verdict is Verdict.LEAKED
                and "leaks" not in failed[0].keys
                and not failed[0].is_memory
            ):
                for case in part.cases:
                    case.keys |= {} if case.is_memory else {"leaks": "note"}
                self._remark(part, f"leaks cost no points, as your solution leaks here too{place}.")
            elif all(case.is_memory for case in failed):
                part.cases = [case for case in part.cases if case not in failed]
                self._remark(
                    part, f"no memory case, as your solution fails it{place}. {first.summary}"
                )
            else:
                self._give_up(
                    part, f"your solution fails its own cases{place}. {first.summary}".rstrip(".")
                )
        return changed

    def _remark(self, part: Part, text: str) -> None:
        self._draft.remarks.append(f"{part.name}: {text}")

    def _give_up(self, part: Part, reason: str) -> None:
        if self._draft.sources.header is None:
            raise UsageError(
                f"No case could be made: {reason}. The program must end by itself, and give the "
                "same output each time, when its input comes from a file. Nothing was written."
            )
        self._draft.give_up_on(part.name, reason)

    def _tidy(self) -> None:
        """Every part needs a case that students see."""
        draft = self._draft
        while empty := [part for part in draft.parts.values() if not _judging(part)]:
            draft.give_up_on(empty[0].name, "its scripts need a function that was left out")
        for part in draft.parts.values():
            _judging(part)[0].visible = True

    def _outcomes(self, sources: Mapping[str, str]) -> dict[str, CaseOutcome]:
        draft = self._draft
        texts = {**sources, **(draft.sources.headers if draft.sources.header is None else {})}
        with self._grader() as grader:
            files = {name: text.encode() for name, text in texts.items()}
            outcome = grader.examine(select_submission(grader.assignment, files), feedback=False)
        if outcome.problem or not outcome.built:
            reason = outcome.problem.message if outcome.problem else outcome.compiler_output
            raise UsageError(f"The assignment does not build, so nothing was written.\n{reason}")
        return {case.name: case for case in outcome.cases}

    @contextmanager
    def _grader(self) -> Iterator[Grader]:
        draft = self._draft
        if not draft.parts:
            reasons = "".join(f"\n  {name}: {why}." for name, why in draft.unworked.items())
            raise UsageError(f"No function could be worked out, so nothing was written.{reasons}")
        with TemporaryDirectory(prefix="grader-new-") as folder:
            for name, text in files_of(draft).items():
                write_atomically(Path(folder, name), text)
            yield Grader(load_assignment(folder), self._sandbox)


def _judging(part: Part) -> list[Case]:
    return [case for case in part.cases if not case.is_memory]
