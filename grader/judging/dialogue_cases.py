"""Holding a scripted conversation with a program that prompts.

Nothing here goes by the clock. For each line of the script the program is started afresh with the
lines so far, on an input that stays open, and is stopped once it has nothing left to do but wait.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.answers.comparison import Comparison
from grader.answers.matching import search
from grader.answers.output_tokens import shared_start
from grader.answers.stated import stated_input
from grader.assignment.case_spec import CaseSpec
from grader.assignment.run_spec import DialogueSpec, DialogueStep
from grader.assignment.spec import LimitsSpec
from grader.authoring import ProgramInput
from grader.basics.storage import digest
from grader.basics.text import clip, printable
from grader.judging.examples import run_example
from grader.judging.program_cases import WholeProgramCases
from grader.languages.endings import describe_run
from grader.languages.programs import Program
from grader.records.outcome import CaseOutcome, Shown, Verdict
from grader.sandbox.protocol import Ending, Execution

MAX_QUOTED_CHARACTERS = 60


@dataclass(frozen=True)
class _Failure:
    verdict: Verdict
    # As it reads on from "The program".
    complaint: str
    expected: Shown


class DialogueCases(WholeProgramCases):
    """The judge of dialogues."""

    def judge(self, cases: Sequence[CaseSpec]) -> Iterator[CaseOutcome]:
        for case in cases:
            assert case.dialogue is not None
            yield self.refusal(case) or self._outcome(case, case.dialogue)

    def _outcome(self, case: CaseSpec, dialogue: DialogueSpec) -> CaseOutcome:
        given = stated_input(self.context.assignment, dialogue)
        talk = _Conversation(self.program, self.context.spec.limits, case, given)
        failure = next(filter(None, map(talk.take, dialogue.steps)), None) or talk.fault()
        if failure is None:
            return CaseOutcome(case.name, Verdict.PASSED)
        comparison = Comparison(failure.complaint, expected=(failure.expected,))
        example = run_example(talk.given, b"", talk.run, comparison)
        crashed = failure.verdict is Verdict.CRASHED
        return CaseOutcome(
            name=case.name,
            verdict=failure.verdict,
            summary=f"The program {failure.complaint}.",
            example=replace(example, printed=talk.transcript()),
            findings=self.context.build.explain_run(talk.given) if crashed else (),
            signature=digest(talk.given.stdin, failure.verdict.value, failure.complaint),
        )


class _Conversation:
    """One dialogue, as far as it has got."""

    def __init__(
        self, program: Program, limits: LimitsSpec, case: CaseSpec, given: ProgramInput
    ) -> None:
        self._program = program
        self._limits = limits
        self._case = case
        self.given = given
        self.run = program.run_until_waiting(given)
        self._input_ended = False
        # Each line that was sent, with the output that came before it.
        self._sent: list[tuple[bytes, str]] = []
        # Where in the output the next `expect` starts to look.
        self._position = 0

    def take(self, step: DialogueStep) -> _Failure | None:
        if step.send is not None:
            return self._send(step.send)
        if step.eof:
            self._input_ended = True
            self._advance(self._program.run(self.given))
            return None
        if step.reject:
            return self._reject()
        # What looked like a wait for input may have been a sleep.
        failure = self._check(step)
        return self._check(step) if failure and self._be_patient() else failure

    def fault(self, expected: Shown | None = None) -> _Failure | None:
        """A crash, or a limit passed."""
        ending = None if self._waits else describe_run(self.run, self._limits)
        return ending and _Failure(*ending, expected or Shown("next", "it goes on running"))

    def transcript(self) -> str:
        """The output with the input where it was typed, as on a terminal."""
        output, pieces, start = self.run.stdout, [], 0
        for before, line in self._sent:
            end = max(start, shared_start([before, output]))
            pieces += [output[start:end], f"{line}\n".encode()]
            start = end
        return clip(printable(b"".join([*pieces, output[start:]])), 4000)

    @property
    def _waits(self) -> bool:
        return self.run.ending is Ending.STALLED and not self._input_ended

    def _send(self, line: str) -> _Failure | None:
        if not self._waits:
            return self._failure(
                f"ended before it read {_quoted(line)}", Shown("next", "it waits for input")
            )
        self._sent.append((self.run.stdout, line))
        self.given = replace(self.given, stdin=f"{self.given.stdin}{line}\n")
        self._advance(self._program.run_until_waiting(self.given))
        return None

    def _advance(self, run: Execution) -> None:
        """What was printed before this input is no answer to it."""
        self._position = shared_start([self.run.stdout, run.stdout])
        self.run = run

    def _check(self, step: DialogueStep) -> _Failure | None:
        if step.expect is None:
            return self._exit(step)
        rest = self.run.stdout[self._position :]
        end = search(self._case, step.expect.encode(), rest, regex=step.regex)
        if end is not None:
            self._position += end
            return None
        what = "text that matches" if step.regex else "next output"
        after = f" after it was given {_quoted(self._sent[-1][1])}" if self._sent else ""
        sought = "the expected text" if step.regex else _quoted(step.expect)
        return self._failure(f"did not print {sought}{after}", Shown(what, printable(step.expect)))

    def _exit(self, step: DialogueStep) -> _Failure | None:
        wanted = Shown("exit status", str(step.exit), differs=True)
        if self.run.ending is not Ending.EXITED:
            return self._failure("waited for more input when it should have ended", wanted)
        if step.exit not in ("any", self.run.exit_status):
            return self._failure(
                f"ended with exit status {self.run.exit_status}, not {step.exit}", wanted
            )
        return None

    def _reject(self) -> _Failure | None:
        before, line = self._sent[-1]
        if self._waits:
            # To answer the same line in the same way again is to read it. Failing that, wait.
            again = replace(self.given, stdin=f"{self.given.stdin}{line}\n")
            reply = self.run.stdout.removeprefix(before)
            repeated = self._program.run_until_waiting(again).stdout
            if not reply or repeated != self.run.stdout + reply:
                self._be_patient()
        if self._waits:
            return None
        complaint = f"ended after {_quoted(line)}, which it should refuse and ask again"
        return self._failure(complaint, Shown("next", "it waits for other input"))

    def _be_patient(self) -> bool:
        """Runs it again with the full limit on waiting. False if that can change nothing."""
        if not self._waits:
            return False
        self.run = self._program.run_until_waiting(self.given, patient=True)
        return True

    def _failure(self, complaint: str, expected: Shown) -> _Failure:
        return self.fault(expected) or _Failure(Verdict.WRONG_ANSWER, complaint, expected)


def _quoted(text: str) -> str:
    shown = printable(text.rstrip("\n")).replace("\n", "↵")
    return f'"{shown[:MAX_QUOTED_CHARACTERS]}{"…" * (len(shown) > MAX_QUOTED_CHARACTERS)}"'
