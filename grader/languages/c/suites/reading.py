"""From one run of a test program to the test's result, with its assertions and lines."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.basics.text import clip, printable
from grader.languages.c.build.symbols import Frame, locate
from grader.languages.c.lexer import COMMENTS_AND_LITERALS, blanked
from grader.languages.c.project.build import ProjectBuild
from grader.languages.c.suites.channel import AdapterMessage, ProgramRun
from grader.languages.c.suites.frameworks import Framework
from grader.languages.endings import describe_run, describe_thrown
from grader.languages.suites import FailedCheck, SuiteResult
from grader.records.outcome import Finding, Verdict
from grader.sandbox.protocol import Command, Ending

MAX_PRINTED_CHARACTERS = 4000
MAX_MESSAGE_CHARACTERS = 1500
MAX_SOURCE_LINES = 6
# A framework's words come last, and no pattern need read all that a test can print.
MAX_READ_BYTES = 20_000
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_VALUES = re.compile(r"Expected (.+?) Was (.+?)\.?")
# GoogleTest's layout, which makes no sense on one line.
_EQUALITY = re.compile(
    r"\AExpected equality of these values:" + 2 * r"\n  (.+)(?:\n    Which is: (.*))?"
)
# Linux's numbers, as the program may have run on another system than this one.
_SIGNALS = {4: "SIGILL", 6: "SIGABRT", 7: "SIGBUS", 8: "SIGFPE", 11: "SIGSEGV"}


class RunReader:
    """Reads the runs of one test program."""

    def __init__(self, build: ProjectBuild, framework: Framework, binary: bytes) -> None:
        self._build = build
        self._framework = framework
        self._binary = binary
        self._frames: dict[int, Frame | None] = {}

    def result(self, run: ProgramRun) -> SuiteResult:
        execution = run.execution
        streams = (_COLOUR.sub(b"", each) for each in (execution.stdout, execution.stderr))
        said = "".join(printable(each[-MAX_READ_BYTES:]) for each in streams)
        verdict, words, findings = self._judged(run)
        printed = re.sub(self._framework.noise, "", said, flags=re.MULTILINE).strip("\n")
        return SuiteResult(
            verdict=verdict,
            words=words,
            checks=tuple(dict.fromkeys(self._checks(run, said))),
            findings=findings,
            printed=clip(printed, MAX_PRINTED_CHARACTERS),
            skipped=run.verdict == "skipped",
            cpu_seconds=execution.cpu_seconds,
        )

    def own_lines(self, records: Sequence[AdapterMessage], finding: Finding) -> tuple[Finding, ...]:
        """The finding at the innermost line of the student's in each of these stacks."""
        listing = self._build.listing
        unknown = {at for record in records for at in record.addresses} - set(self._frames)
        # In one step, since other threads read it.
        self._frames |= dict.fromkeys(unknown) | locate(self._build.run, self._binary, unknown)
        found = []
        for record in records:
            frames = filter(None, map(self._frames.get, record.addresses))
            own = next((frame for frame in frames if listing.own_name(frame.file)), None)
            found += [listing.at(finding, own.file, own.line)] if own else []
        return tuple(dict.fromkeys(found))

    def _judged(self, run: ProgramRun) -> tuple[Verdict, str, tuple[Finding, ...]]:
        execution, limits = run.execution, self._build.spec.limits
        returned = len(run.of_kind("returned")) >= max(len(run.of_kind("begin")), 1)
        if run.verdict == "passed" and (returned or run.of_kind("expects ending")):
            return Verdict.PASSED, "", ()
        if missing := run.of_kind("missing"):
            words = f"calls `{self._readable(missing[0].text)}`, which your code does not define"
            return Verdict.MISSING, words, ()
        if run.verdict == "skipped":
            return Verdict.WRONG_ANSWER, "was skipped", ()
        if run.verdict is not None and returned:
            first = next((each for each in run.records if each.kind in ("thrown", "check")), None)
            if first and first.kind == "thrown":
                here = self.own_lines([first], Finding("evidence", "threw the exception here"))
                return Verdict.WRONG_ANSWER, describe_thrown(first.name), here
            return Verdict.WRONG_ANSWER, "", ()
        if crashes := run.of_kind("crash"):
            name = _SIGNALS.get(crashes[0].number, "a signal")
            execution = replace(execution, ending=Ending.SIGNALED, signal_name=name)
        findings = self.own_lines(crashes[:1], Finding("crash", "crashed here"))
        if ending := describe_run(execution, limits):
            if not self._framework.adapter and crashes and not findings:
                # The test's own `assert`.
                is_told = b": Assertion `" in execution.stderr
                return Verdict.WRONG_ANSWER, "" if is_told else ending[1], ()
            return *ending, findings
        exits = run.of_kind("exit") or run.of_kind("child exit")
        findings = self.own_lines(exits, Finding("evidence", "ended the program here"))[:1]
        if exits and not findings and not self._framework.adapter:
            if exits[0].number == 0 and exits[0].is_signed and exits[0].kind == "exit":
                return Verdict.PASSED, "", ()
            return Verdict.WRONG_ANSWER, f"ended with status {exits[0].number}", ()
        if run.verdict == "failed" and run.of_kind("check") and not findings:
            return Verdict.WRONG_ANSWER, "", ()
        if b"ERROR: AddressSanitizer" in execution.stderr or b"runtime error:" in execution.stderr:
            return Verdict.CRASHED, "was stopped by the course's sanitizer", ()
        status = f" (exit status {exits[0].number})" if exits else ""
        return Verdict.EXITED, f"never finished, as the whole program was ended{status}", findings

    def _checks(self, run: ProgramRun, said: str) -> Iterator[FailedCheck]:
        reported = [(each.text, each.number, each.name) for each in run.of_kind("check")]
        printed = [
            (match["file"], int(match["line"][:9]), match["message"].replace("\n[----]  ", "\n"))
            for match in re.finditer(self._framework.failure, said, re.MULTILINE)
            if "Unexpected signal" not in match["message"]
        ]
        for file, line, message in printed or reported:
            path = posixpath.normpath(file) if file else ""
            message = clip(printable(message).strip(), MAX_MESSAGE_CHARACTERS)
            message = message.removeprefix("Assertion Failed").strip()
            message = _EQUALITY.sub(lambda m: f"{m[2] or m[1]} == {m[4] or m[3]} is false", message)
            values = _VALUES.fullmatch(message)
            yield FailedCheck(
                message,
                printable(f"{path}:{line}") if path else "",
                self._statement(path, line),
                *(values.groups() if values else ()),
            )

    def _statement(self, path: str, line: int) -> str:
        """The text at this line, as far as its brackets reach."""
        lines = printable(self._build.tree.files.get(path, b"")).split("\n")
        if not 1 <= line <= len(lines):
            return ""
        first = last = line - 1

        def depth() -> int:
            code = blanked("\n".join(lines[first : last + 1]), COMMENTS_AND_LITERALS)
            return code.count("(") - code.count(")")

        while (open_brackets := depth()) and last - first < MAX_SOURCE_LINES:
            first, last = (first, last + 1) if open_brackets > 0 else (max(first - 1, 0), last)
            if first == 0 and open_brackets < 0:
                break
        return clip(" ".join(each.strip() for each in lines[first : last + 1]), 500)

    def _readable(self, symbol: str) -> str:
        if symbol.startswith("_Z"):
            plain = self._build.run(Command(("c++filt", "--no-params", symbol))).stdout
            symbol = re.sub(r"\[abi:\w+\]", "", plain.decode(errors="replace").strip()) or symbol
        return clip(printable(symbol), 200)
