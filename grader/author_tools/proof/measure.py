"""The figures that `new` and `validate` open with, for each function or program."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.answers.comparing import OutputJudge
from grader.answers.tables import CaseValues, ExpectedRun
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import LimitsSpec
from grader.assignment.values.drawing import narrowed
from grader.assignment.values.notation import same_value
from grader.assignment.values.rows import Rows, spread
from grader.assignment.values.shapes import BadValue, Signature, signatures_of
from grader.assignment.values.wire import decode_values, function_number
from grader.author_tools.proof.gaps import STUB, impostor_of
from grader.author_tools.proof.probe import PROGRAM, Probe, first_caught
from grader.author_tools.proof.wording import form_in_words, shapes_in_words
from grader.authoring import ProgramOutput
from grader.basics.text import count_of
from grader.engine.grader import Grader
from grader.languages.jobs import Job
from grader.languages.registry import select_submission
from grader.languages.tracing import Line, Trace, Tracer
from grader.records.outcome import Verdict

# Of a larger case, so many are spread evenly.
MAX_CALLS_OF_A_CASE = 250
MAX_RUNS = 150


@dataclass(frozen=True)
class ProofRow:
    """What is known of the cases of one function, one program or one tag."""

    name: str
    points: float
    inputs: str
    dropped: int = 0
    unconfirmed: bool = False
    # What would pass all of its cases in the solution's place.
    gap: str | None = None
    # So many of so many. None where nothing could be measured.
    lines: tuple[int, int] | None = None
    mutants: tuple[int, int] | None = None
    unreached: tuple[Line, ...] = ()


def measure(grader: Grader, stub_passes: Collection[str] | None = None) -> list[ProofRow]:
    """`stub_passes` are the cases that the starter passes, if that is known already."""
    spec = grader.assignment.spec
    subjects: dict[str, list[CaseSpec]] = {}
    for case in spec.cases:
        if case.kind != "rule" and "memory" not in case.kind:
            name = PROGRAM if case.kind in ("program", "dialogue") else spec.tag_of(case)
            subjects.setdefault(name, []).append(case)
    with grader.builder.author_session.kept_open():
        passed = _passed_by_starter(grader) if stub_passes is None else stub_passes
        # A case without points proves nothing about grades, unless there is no other.
        scored = {n: [c for c in own if c.points] or own for n, own in subjects.items()}
        tables = _Tables(grader, scored)
        rows = [tables.row(name, passed) for name in scored]
        return tables.traced(rows) if spec.reference.solution else rows


def without_memory_cases(grader: Grader, limits: LimitsSpec | None = None) -> Grader:
    """A quicker grader of the same inputs."""
    spec = grader.assignment.spec
    parts = tuple(
        part.model_copy(update={"cases": tuple(c for c in part.cases if not c.memory)})
        for part in spec.parts
    )
    spec = spec.model_copy(update={"parts": parts, "limits": limits or spec.limits})
    quicker = Grader(replace(grader.assignment, spec=spec), grader.sandbox, grader.seed)
    quicker.prepared = grader.prepared
    return quicker


def _passed_by_starter(grader: Grader) -> set[str]:
    assignment = grader.assignment
    starter = select_submission(assignment, assignment.files_under(assignment.spec.starter))
    outcome = without_memory_cases(grader).examine(starter, feedback=False)
    return {case.name for case in outcome.cases if case.verdict is Verdict.PASSED}


def same_reply(signature: Signature, expected: bytes, actual: object) -> bool:
    if actual == expected or not isinstance(actual, bytes):
        return actual == expected
    shapes = signature.outputs.values()
    try:
        return all(map(same_value, shapes, *(decode_values(shapes, r) for r in (expected, actual))))
    except BadValue:
        return False


def same_output(expected: object, actual: object) -> bool:
    if not isinstance(actual, ProgramOutput) or not isinstance(expected, ProgramOutput):
        return False
    return (expected.stdout, dict(expected.files)) == (actual.stdout, dict(actual.files))


@dataclass(frozen=True)
class _Calls:
    """Some of a case's calls, with their right replies."""

    rows: list[bytes]
    replies: list[bytes]
    independent: bool

    @property
    def job(self) -> Job:
        return Job(Rows.of(self.rows).data, "traced", self.independent)


class _Tables:
    def __init__(self, grader: Grader, subjects: dict[str, list[CaseSpec]]) -> None:
        self._grader = grader
        self._spec = grader.assignment.spec
        self._subjects = subjects
        self._signatures = signatures_of(self._spec)
        self._numbered = list(self._signatures.values())
        self._calls = {name: self._calls_of(cases) for name, cases in subjects.items()}
        runs = [
            (case, run)
            for case in subjects.get(PROGRAM, ())
            for run in grader.prepared.runs.get(case.name, ())
        ]
        self._cases_of: dict[str, list[CaseSpec]] = {}
        for case, run in runs:
            self._cases_of.setdefault(repr(run.given), []).append(case)
        self._judge = OutputJudge(self._spec, grader.modules)
        unique = list({repr(run.given): run for _, run in runs}.values())
        self._runs = [unique[number] for number in spread(len(unique), MAX_RUNS)]

    def row(self, name: str, stub_passes: Collection[str]) -> ProofRow:
        cases = self._subjects[name]
        is_stubbed = all(case.name in stub_passes for case in cases)
        return ProofRow(
            name,
            sum(case.points for case in cases),
            self._inputs_in_words(cases),
            sum(self._grader.prepared.dropped.get(case.name, 0) for case in cases),
            any(map(self._spec.is_unconfirmed, cases)),
            STUB if is_stubbed else self._impostor(name),
        )

    def traced(self, rows: list[ProofRow]) -> list[ProofRow]:
        has_inputs = self._runs or any(self._calls.values())
        if not has_inputs or (tracer := (probe := Probe(self._grader)).solution) is None:
            return rows
        calls = [each for own in self._calls.values() for each in own]
        traces = [
            t for found in (tracer.calls([c.job for c in calls]) if calls else ()) for t in found
        ]
        own_runs = tracer.runs([run.given for run in self._runs]) if self._runs else []
        reached = set[Line]().union(*(trace.lines for trace in traces + own_runs))
        # A mutant is held to what the solution printed, as an answer file may be a pattern.
        self._runs = [
            replace(run, output=trace.answer)
            for run, trace in zip(self._runs, own_runs, strict=True)
            if isinstance(trace.answer, ProgramOutput)
        ]
        return [self._with_figures(row, probe, tracer.lines, reached) for row in rows]

    def _with_figures(
        self, row: ProofRow, probe: Probe, lines: Collection[Line], reached: set[Line]
    ) -> ProofRow:
        own = {line for line in lines if probe.owns(row.name, line)}
        if not own or not (self._runs if row.name == PROGRAM else self._calls[row.name]):
            return row
        caught = total = 0
        for mutant, tracer in probe.mutants_of(row.name):
            is_caught = self._catches(tracer, row.name)
            caught += is_caught
            total += is_caught or not probe.is_same_code(mutant)
        figures = (len(own & reached), len(own))
        unreached = tuple(sorted(own - reached))
        return replace(row, lines=figures, mutants=(caught, total), unreached=unreached)

    def _catches(self, tracer: Tracer, subject: str) -> bool:
        def by_runs(runs: Sequence[ExpectedRun]) -> list[bool]:
            traces = tracer.runs([run.given for run in runs])
            return [self._refuses(r, t.answer) for r, t in zip(runs, traces, strict=True)]

        if subject == PROGRAM:
            return first_caught(self._runs, by_runs) is not None
        # The scripts of other functions call this one too.
        scripts = [c for own in self._calls.values() for c in own if not c.independent]
        own = self._calls[subject]
        calls = own + [each for each in scripts if each not in own and not own[0].independent]
        return first_caught(calls, partial(self._differ, tracer)) is not None

    def _refuses(self, run: ExpectedRun, answer: object) -> bool:
        """Another text is not enough where a reader or a checker decides."""
        if not isinstance(answer, ProgramOutput):
            return True
        return not same_output(run.output, answer) and any(
            not (case.facts or case.checker)
            or not self._judge.compare(case, run.output, answer, run.given).right
            for case in self._cases_of[repr(run.given)]
        )

    def _differ(self, tracer: Tracer, cases: Sequence[_Calls]) -> list[bool]:
        def differs(row: bytes, reply: bytes, trace: Trace) -> bool:
            signature = self._numbered[function_number(row)]
            return not same_reply(signature, reply, trace.answer) or (
                trace.leaked and self._spec.policies.leaks == "fail"
            )

        found = zip(cases, tracer.calls([each.job for each in cases]), strict=True)
        return [any(map(differs, each.rows, each.replies, traces)) for each, traces in found]

    def _calls_of(self, cases: Sequence[CaseSpec]) -> list[_Calls]:
        tables = (self._grader.prepared.tables.get(case.name) for case in cases)
        return [
            _Calls(list(t.inputs.pick(chosen)), list(t.answers.pick(chosen)), t.independent)
            for t in tables
            if t is not None and (chosen := t.sample(MAX_CALLS_OF_A_CASE))
        ]

    def _impostor(self, name: str) -> str | None:
        if name == PROGRAM:
            is_plain = all(c.kind == "program" and not c.checker for c in self._subjects[name])
            runs = [CaseValues("", run.given, run.output) for run in self._runs]
            return impostor_of(runs) if is_plain else None
        tables = [self._grader.prepared.tables.get(case.name) for case in self._subjects[name]]
        answered = [
            each
            for table, calls in zip(filter(None, tables), self._calls[name], strict=True)
            for each in replace(
                table, inputs=Rows.of(calls.rows), answers=Rows.of(calls.replies)
            ).answered(self._numbered)
        ]
        is_plain = all(calls.independent for calls in self._calls[name])
        return (
            impostor_of(answered) if is_plain and len({a.function for a in answered}) == 1 else None
        )

    def _inputs_in_words(self, cases: Sequence[CaseSpec]) -> str:
        generated = [(case, case.generate) for case in cases if case.generate]
        if forms := [generate.form for _, generate in generated if generate.form]:
            return form_in_words(forms[-1])
        drawn = [
            narrowed(self._signatures[case.function], generate.ranges, self._spec.types)
            for case, generate in generated
            if case.function == cases[0].function and case.function and not generate.generator
        ]
        if drawn:
            return "; ".join(f"{n}: {shapes_in_words([d[n] for d in drawn])}" for n in drawn[0])
        if any(generate.generator for _, generate in generated):
            return "from a generator"
        if generated:
            return "the samples, with other words and numbers"
        typed = sum(len(case.calls) + len(case.runs) for case in cases)
        noun = "typed call" if cases[0].function else "typed run"
        return count_of(typed, noun) if typed else count_of(len(cases), "case")
