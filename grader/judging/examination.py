"""One submission's way through its builds and cases, inside one sandbox."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from grader.answers.comparing import OutputJudge
from grader.answers.tables import Prepared
from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.shapes import signatures_of
from grader.basics.lazy import once
from grader.judging.function_cases import FunctionCases, banned_finding
from grader.judging.memory_cases import NOT_WORTH_REPEATING, judge_memory
from grader.judging.program_cases import ProgramCases
from grader.judging.tool_runs import ToolRun, repeat_calls, repeat_runs
from grader.languages.c.build.build import Build, Built
from grader.languages.c.driver import Tool
from grader.records.outcome import CaseOutcome, Verdict

T = TypeVar("T")


class Examination:
    """With a pool, builds and tools overlap. The verdicts are the same either way."""

    def __init__(
        self,
        build: Build,
        prepared: Callable[[], Prepared],
        judge: OutputJudge,
        pool: Executor | None,
    ) -> None:
        self.build = build
        self.spec = build.prebuilt.assignment.spec
        self.signatures = signatures_of(self.spec)
        self.outcomes: dict[str, CaseOutcome] = {}
        self.functions: FunctionCases | None = None
        self.programs: ProgramCases | None = None
        self.failed_link: Built | None = None
        self._prepared = prepared
        self._judge = judge
        self._pool = pool

    def run(self, cases: Sequence[CaseSpec], *, first_failure: bool = False) -> None:
        memory = [case for case in cases if case.memory]
        needed = {other.name for case in memory for other in self.spec.repeated_by(case)}
        wanted = needed | {case.name for case in cases if not case.memory}
        plain = [case for case in self.spec.cases if case.name in wanted]
        if any(case.function for case in memory):
            self._build_ahead()
        if not self._builds():
            summary = "The submission does not build."
            self._record([CaseOutcome(c.name, Verdict.NOT_BUILT, summary) for c in cases])
            return
        # Visible cases end before hidden ones start, so no hidden input can show in their output.
        visible, hidden = ([c for c in plain if c.visible is shown] for shown in (True, False))
        self._run_functions(visible)
        if first_failure:
            self._run_until_a_failure(visible, hidden, memory)
            return
        call_runs = self._start_call_tools([c for c in visible + hidden if c.name in needed])
        self._run_others(visible)
        self._run_functions(hidden)
        self._run_others(hidden)
        self._judge_memory(memory, call_runs)

    @property
    def notes(self) -> list[str]:
        """What is worth telling and costs nothing. None of it draws on a hidden case."""
        notes = [*self.build.notes, *(self.programs.notes if self.programs else ())]
        if self.functions is None:
            return notes
        if "main" in self.build.symbols.defined:
            notes.append("Your file has a main function. It was not run, and costs nothing here.")
        printing = [
            t.case for t in self.functions.trials.values() if t.result.printed and not t.ending
        ]
        if tags := dict.fromkeys(self.spec.tag_of(case) for case in printing if case.visible):
            notes.append(
                f"Debugging output (from {', '.join(tags)}) was ignored, and costs nothing."
            )
        return notes

    def _run_until_a_failure(
        self, visible: list[CaseSpec], hidden: list[CaseSpec], memory: list[CaseSpec]
    ) -> None:
        def check_memory(shown: bool, plain: list[CaseSpec]) -> None:
            if chosen := [case for case in memory if case.visible is shown]:
                self._judge_memory(chosen, self._start_call_tools(plain))

        steps: list[Callable[[], None]] = [
            *(partial(self._run_others, [case]) for case in visible),
            partial(check_memory, True, visible),
            partial(self._run_functions, hidden),
            *(partial(self._run_others, [case]) for case in hidden),
            partial(check_memory, False, visible + hidden),
        ]
        worth_points = {case.name for case in self.spec.cases if case.points}
        for step in steps:
            if any(o.verdict.failed and o.name in worth_points for o in self.outcomes.values()):
                return
            step()

    def _start(self, work: Callable[[], T]) -> Callable[[], T]:
        """Returns what to call for the result. Without a pool, the work is done then."""
        return work if self._pool is None else self._pool.submit(work).result

    def _build_ahead(self) -> None:
        tools, build = self.build.prebuilt.tools, self.build
        self._start(lambda: tools.valgrind and build.valgrind_module)
        self._start(lambda: tools.has_sanitizers and build.sanitized_module)

    def _builds(self) -> bool:
        build = self.build
        if build.objects.failed:
            return False
        is_library = any(case.kind == "function" for case in self.spec.cases)
        runs_programs = any(case.kind == "program" for case in self.spec.cases)
        if not is_library and not runs_programs:
            return True
        linked = build.module if is_library else build.program
        if linked.binary is None:
            self.failed_link = linked
            return False
        if is_library:
            self.functions = FunctionCases(build, linked.binary, self.signatures)
        return True

    def _run_functions(self, cases: Sequence[CaseSpec]) -> None:
        chosen = [case for case in cases if case.kind == "function"]
        if chosen and self.functions:
            self._record(self.functions.run(chosen, self._prepared().tables))

    def _run_others(self, cases: Sequence[CaseSpec]) -> None:
        self._record([self._run_program(case) for case in cases if case.kind == "program"])
        self._record([self._check_rule(case) for case in cases if case.rule is not None])

    def _run_program(self, case: CaseSpec) -> CaseOutcome:
        linked = self.build.program
        if linked.binary is None:
            summary = "The whole program does not link."
            return CaseOutcome(case.name, Verdict.NOT_BUILT, summary, findings=linked.diagnostics)
        if self._banned_in_program:
            findings = tuple(banned_finding(self.build, name) for name in self._banned_in_program)
            summary = f"The program {findings[0].message}."
            return CaseOutcome(case.name, Verdict.BANNED, summary, None, findings, (), summary)
        self.programs = self.programs or ProgramCases(self.build, linked.binary, self._judge)
        return self.programs.run(case, self._prepared().runs[case.name])

    @once
    def _banned_in_program(self) -> list[str]:
        """In a library, the function that uses one has already paid."""
        banned = self.spec.policies.banned_symbols
        if not banned or self.functions is not None:
            return []
        return sorted(self.build.symbols.undefined.intersection(banned))

    def _check_rule(self, case: CaseSpec) -> CaseOutcome:
        from grader.languages.c.rules import check_rule

        assert case.rule is not None
        result = check_rule(case.rule, self.build.listing.sources)
        verdicts = {True: Verdict.PASSED, False: Verdict.RULE_BROKEN, None: Verdict.NEEDS_REVIEW}
        signature = "" if result.met else "rule not met"
        return CaseOutcome(
            case.name, verdicts[result.met], result.summary, None, result.findings, (), signature
        )

    @property
    def _memory_tools(self) -> list[Tool]:
        """The sanitizers first, whose findings say more."""
        tools = self.build.prebuilt.tools
        present: dict[Tool, object] = {
            "sanitizers": tools.has_sanitizers,
            "valgrind": tools.valgrind,
        }
        return [tool for tool, found in present.items() if found]

    def _start_call_tools(self, cases: Sequence[CaseSpec]) -> list[Callable[[], ToolRun]]:
        """What is repeated depends on visible cases alone: the others may still be running."""
        functions = self.functions
        if functions is None:
            return []
        cases = [c for c in cases if c.kind == "function" and functions.refusal(c) is None]
        visible = [case for case in cases if case.visible]
        chosen = [c for c in visible if self.outcomes[c.name].verdict not in NOT_WORTH_REPEATING]
        left_out = {c.name for c in visible} - {c.name for c in chosen}
        troubled = {self.spec.tag_of(case) for case in visible if case.name in left_out}
        chosen += [c for c in cases if not c.visible and self.spec.tag_of(c) not in troubled]
        if not chosen:
            return []
        tables = self._prepared().tables
        # Valgrind is the slower to start, so it goes first.
        started = [
            self._start(partial(repeat_calls, self.build, tool, chosen, tables))
            for tool in reversed(self._memory_tools)
        ]
        return started[::-1]

    def _judge_memory(
        self, cases: Sequence[CaseSpec], call_runs: Sequence[Callable[[], ToolRun]]
    ) -> None:
        runs = [result() for result in call_runs]
        repeated = {c.name: c for m in cases if not m.function for c in self.spec.repeated_by(m)}
        programs = [
            c for c in repeated.values() if self.outcomes[c.name].verdict not in NOT_WORTH_REPEATING
        ]
        if programs:
            programs.sort(key=lambda case: not case.visible)
            expected = self._prepared().runs
            runs += [repeat_runs(self.build, t, programs, expected) for t in self._memory_tools]
        for case in cases:
            refusal = self.functions.refusal(case) if self.functions and case.function else None
            self._record([refusal or judge_memory(self.build, case, runs, self.outcomes)])

    def _record(self, outcomes: Sequence[CaseOutcome]) -> None:
        self.outcomes |= {outcome.name: outcome for outcome in outcomes}
