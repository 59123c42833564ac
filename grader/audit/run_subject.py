"""The subject of program cases that are judged by the same rules."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from grader.answers.input_ids import run_id
from grader.answers.inputs.contract import run_space
from grader.answers.inputs.forms import size_of
from grader.answers.inputs.space import InputSpace
from grader.answers.results import ResultJudge, Results, Sample
from grader.answers.tables import ExpectedRun
from grader.assignment.case_spec import CaseSpec
from grader.audit.spaces import GeneratorSpace, UnionSpace
from grader.audit.subject import ENDED, ROUNDED, WRONG, AnsweredInput, Failure
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.storage import digest
from grader.engine.grader import Grader
from grader.judging.context import Context
from grader.judging.program_cases import MAX_SAMPLES, ProgramCases, RunTrial
from grader.languages.programs import encoded, text_of
from grader.languages.tracing import Trace, Tracer
from grader.records.outcome import Verdict

# The keys of a case that say how its runs are judged.
RULES = {"compare", "ignore", "tolerance", "checker", "facts", "output_files"}
MAX_TYPED_CHARACTERS = 300
_FRACTION = re.compile(rb"-?\d+\.\d+")
# A float holds about seven digits, and a few operations spoil the last.
_FLOAT_ERROR = 1e-5


class RunSubject:
    """Runs like those of these cases, which all have the same `RULES`."""

    def __init__(self, grader: Grader, cases: Sequence[CaseSpec], budget: int) -> None:
        self._grader = grader
        self._spec = spec = grader.assignment.spec
        self.cases = cases
        self.budget = budget
        runs = {run_id(r.given): r for case in cases for r in grader.prepared.runs[case.name]}
        by_answer = {run.output.stdout: run for run in reversed(runs.values())}
        self.known: Sequence[AnsweredInput[ProgramInput]] = [
            AnsweredInput(r.given, r.output) for r in by_answer.values()
        ][-MAX_SAMPLES:]
        self._states_status = any(run.output.exit_status is not None for run in runs.values())
        lent = {case.runs_of for case in cases}
        owners = [c for c in spec.cases if c.generate and (c in cases or c.name in lent)]
        samples = [run.given for run in runs.values()]
        stated = [(case, self._space_of(case, samples)) for case in owners]
        self._stated = [s for case, s in stated if s and not spec.is_unconfirmed(case)]
        spaces = [s for _, s in stated if s] or list(filter(None, [run_space((), samples)]))
        self.space: InputSpace[ProgramInput] = (
            spaces[0] if len(spaces) == 1 else UnionSpace({0: spaces}, lambda _: 0)
        )

    def _space_of(
        self, case: CaseSpec, samples: Sequence[ProgramInput]
    ) -> InputSpace[ProgramInput] | None:
        if (generate := case.generate) is None or generate.generator is None:
            return run_space([case], samples)
        modules = self._grader.modules
        generator = partial(modules.function("generators", generate.generator), **generate.options)

        def inputs(random: Random) -> Iterator[ProgramInput]:
            with modules.blamed(f'the generator of "{case.name}"'):
                yield from generator(random)

        simpler = modules.optional_function("feedback", "simpler") or (lambda _: ())
        space = GeneratorSpace(inputs, simpler, f"audit:{self._grader.seed}:{case.name}")
        return space if space.inputs else None

    def tag_of(self, given: ProgramInput) -> str:
        return self._spec.tag_of(self.cases[0])

    def id_of(self, given: ProgramInput) -> str:
        return run_id(given)

    def size_of(self, given: ProgramInput) -> tuple[int, str]:
        return size_of(given)

    def is_guessed(self, given: ProgramInput) -> bool:
        return not any(space.allows(given) for space in self._stated)

    def trace(self, tracer: Tracer, inputs: Sequence[ProgramInput]) -> Sequence[Trace]:
        return tracer.runs(inputs)

    def answer_in(self, given: ProgramInput, trace: Trace) -> Any:
        return self._as_answer(trace.answer)

    def answers(self, inputs: Sequence[ProgramInput]) -> list[Any]:
        return [self._as_answer(self._grader.reference.answer_run(given)) for given in inputs]

    def _as_answer(self, output: object) -> ProgramOutput | None:
        wanted = self.cases[0].output_files
        if not isinstance(output, ProgramOutput) or any(n not in output.files for n in wanted):
            return None
        # Answer files that never state an exit status promise none.
        return output if self._states_status else replace(output, exit_status=None)

    def screen(
        self, context: Context, known: Sequence[Trace]
    ) -> Callable[[AnsweredInput[ProgramInput], Trace], str | None]:
        case = self.cases[0]
        tolerance = case.tolerance if case.compare == "results" else 0
        samples = [
            _sample(each, trace.answer)
            for each, trace in zip(self.known, known, strict=True)
            if isinstance(trace.answer, ProgramOutput)
        ]
        results = ResultJudge(self._grader.prepared.wording, samples)

        def differs(each: AnsweredInput[ProgramInput], trace: Trace) -> str | None:
            if not isinstance(output := trace.answer, ProgramOutput):
                return ENDED

            def compare() -> Results:
                return results.compare(_sample(each, output), tolerance)

            # A trace has no standard error.
            answer = replace(each.answer, stderr=None)
            by_results = compare if case.compare == "results" else None
            found = context.output_judge.compare(case, answer, output, each.given, by_results)
            if found.right or found.unreadable:
                return None
            return ROUNDED if _is_rounding(answer.stdout, output.stdout) else WRONG

        return differs

    def judge(
        self, context: Context, inputs: Sequence[AnsweredInput[ProgramInput]]
    ) -> list[Failure | None]:
        programs, case = ProgramCases(context), self.cases[0]
        runs = (ExpectedRun(each.given, each.answer, None, True) for each in inputs)
        if programs.refusal(case):
            return [None] * len(inputs)
        return [failure_of_run(programs.try_one(case, run)) for run in runs]

    def case_keys(
        self, given: ProgramInput, stem: str
    ) -> tuple[dict[str, Any], Mapping[str, bytes]]:
        files: dict[str, bytes] = {}

        def path_of(text: str) -> str | None:
            if len(text) <= MAX_TYPED_CHARACTERS and "".join(text.split()).isprintable():
                return None
            files[path := f"{stem}-{len(files) + 1}.in"] = encoded(text)
            return path

        run: dict[str, Any] = {"args": list(given.args), "stdin_file": path_of(given.stdin)}
        run["stdin"] = None if run["stdin_file"] else given.stdin
        run["data_files"] = {n: path for n, text in given.files.items() if (path := path_of(text))}
        run["files"] = {n: text for n, text in given.files.items() if n not in run["data_files"]}
        case = self.cases[0]
        if not self._states_status and self._spec.policies.ending == "compare":
            # The reference's answer would bring its exit status along.
            [answer] = self.answers([given])
            text = answer.stdout.decode("utf-8", "surrogateescape")
            run["stdout_file"] = path_of(text) if text else None
            run["stdout"] = None if run["stdout_file"] else text
            for name in case.output_files:
                files[path := f"{stem}-{len(files) + 1}.out"] = answer.files[name]
                run.setdefault("expected_files", {})[name] = path
        run["binary"] = bool(files)
        keys = case.model_dump(mode="json", include={*RULES, "tag"}, exclude_defaults=True)
        kept = {key: value for key, value in run.items() if value or (key, value) == ("stdout", "")}
        return keys | {"runs": [kept]}, files


def failure_of_run(trial: RunTrial) -> Failure | None:
    if trial.verdict is Verdict.PASSED:
        return None
    printed = trial.execution.stdout
    is_wrong = trial.verdict is Verdict.WRONG_ANSWER
    return Failure(
        trial.verdict,
        digest(trial.behaviour or printed),
        f"The program {trial.complaint}.",
        replace(trial.example, reproduction=()),
        is_wrong and _is_rounding(trial.expected.output.stdout, printed),
    )


def _sample(each: AnsweredInput[ProgramInput], output: ProgramOutput) -> Sample:
    return Sample(encoded(text_of(each.given)), each.answer.stdout, output.stdout)


def _is_rounding(expected: bytes, actual: bytes) -> bool:
    """Whether some fractions differ, but no more than rounding or a float's error explains."""
    wanted, found = _FRACTION.findall(expected), _FRACTION.findall(actual)
    wholes = (re.findall(rb"\d+", _FRACTION.sub(b"", text)) for text in (expected, actual))
    if wanted == found or len(wanted) != len(found) or next(wholes) != next(wholes):
        return False

    def is_near(a: bytes, b: bytes) -> bool:
        last_digit = 10.0 ** -len(a.partition(b".")[2])
        return abs(float(a) - float(b)) <= 1.5 * last_digit + _FLOAT_ERROR * abs(float(a))

    return all(map(is_near, wanted, found))
