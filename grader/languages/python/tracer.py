"""A Python submission under the runtime's recorder: a `Tracer` and an `EditableBuild`."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.rows import Rows
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.lazy import once
from grader.languages.jobs import Job
from grader.languages.programs import encoded
from grader.languages.python.driver import call_job
from grader.languages.python.edits import applied, edits_of
from grader.languages.python.host import Host, Served
from grader.languages.python.syntax import Function, tree_of
from grader.languages.source_records import Mutant
from grader.languages.tracing import MAX_STEPS, Line, Trace
from grader.languages.trial_edits import TrialEdit, Watched
from grader.records.outcome import Finding

# A recorded line takes as long as so many steps of compiled code.
STEPS_OF_A_LINE = 50
_GROUP = "traced"


class PythonTracer:
    build_cost = 1
    steps_of_a_start = 150_000
    warnings: Sequence[Finding] = ()

    def __init__(self, host: Host, spec: AssignmentSpec, sources: Mapping[str, str]) -> None:
        self._host = host
        self._sources = {name: text for name, text in sources.items() if name.endswith(".py")}
        self._names = list(self._sources)
        self._collect = list({name: 0 for case in spec.cases for name in case.output_files})
        self._is_library = bool(spec.functions)

    @once
    def lines(self) -> frozenset[Line]:
        found = set()
        for name, text in self._sources.items():
            tree = tree_of(text) or ast.Pass()
            functions = [node for node in ast.walk(tree) if isinstance(node, Function)]
            for top in functions if self._is_library else [tree]:
                statements = (n for n in ast.walk(top) if isinstance(n, ast.stmt) and n is not top)
                found |= {(name, each.lineno) for each in statements if _is_step(each)}
        return frozenset(found)

    def calls(self, jobs: Sequence[Job]) -> list[list[Trace]]:
        served = self._serve([call_job(job, max_steps=_lines_in(MAX_STEPS)) for job in jobs])
        found = []
        for job, each in zip(jobs, served, strict=True):
            replies = each.contents(b"r")
            traces = list(map(self._trace, each.facts(b"t"), replies))
            found.append(traces + [Trace()] * (len(traces) < len(Rows(job.inputs))))
        return found

    def runs(self, inputs: Sequence[ProgramInput]) -> list[Trace]:
        served = self._serve([self._run_job(given, MAX_STEPS) for given in inputs])
        return [
            self._trace(facts[0], _output(each)) if (facts := each.facts(b"t")) else Trace()
            for each in served
        ]

    @once
    def edits(self) -> Sequence[TrialEdit]:
        return list(self._mutants)

    def watch_run(self, given: ProgramInput) -> Watched:
        [served] = self._serve([self._run_job(given, MAX_STEPS) | {"writers": True}])
        return self._watched(served, _output(served))

    def watch_calls(self, scripts: Sequence[Sequence[bytes]]) -> list[Watched]:
        served = self._serve([self._calls_job(rows, MAX_STEPS) for rows in scripts])
        replies = [each.contents(b"r") for each in served]
        return [
            self._watched(each, own[-1] if len(own) == len(rows) else None)
            for each, own, rows in zip(served, replies, scripts, strict=True)
        ]

    def run_with(
        self, edits: Sequence[TrialEdit], given: ProgramInput, max_steps: int
    ) -> list[ProgramOutput | None]:
        job = self._run_job(given, max_steps)
        return list(map(_output, self._serve([job | self._edit(edit) for edit in edits])))

    def call_with(
        self, edits: Sequence[TrialEdit | None], rows: Sequence[bytes], max_steps: int
    ) -> list[list[bytes]]:
        job = self._calls_job(rows, max_steps)
        return [each.contents(b"r") for each in self._serve([job | self._edit(e) for e in edits])]

    @once
    def _mutants(self) -> dict[TrialEdit, Mutant]:
        found: dict[TrialEdit, Mutant] = {}
        for name, text in self._sources.items():
            for edit in edits_of(text, spare_main=self._is_library)[:3000]:
                mutant = applied(name, text, edit)
                after = mutant.after[0].strip()
                found[TrialEdit(len(found) + 1, edit.kind, (name, mutant.line), after)] = mutant
        return found

    def _edit(self, edit: TrialEdit | None) -> dict[str, Any]:
        return {"edit": (self._mutants[edit].file, self._mutants[edit].text)} if edit else {}

    def _serve(self, jobs: Sequence[Mapping[str, Any]]) -> list[Served]:
        return self._host.serve(jobs, set())

    def _calls_job(self, rows: Sequence[bytes], max_steps: int) -> dict[str, Any]:
        return call_job(Job(Rows.of(rows).data, _GROUP), max_steps=_lines_in(max_steps))

    def _run_job(self, given: ProgramInput, max_steps: int) -> dict[str, Any]:
        return {
            "kind": "run",
            "group": _GROUP,
            "args": list(given.args),
            "stdin": encoded(given.stdin),
            "files": {name: encoded(text) for name, text in given.files.items()},
            "collect": self._collect,
            "max_steps": _lines_in(max_steps),
            "writers": False,
        }

    def _line(self, number: int) -> Line:
        return self._names[number >> 20], number & 0xFFFFF

    def _trace(self, facts: Any, answer: bytes | ProgramOutput | None) -> Trace:
        arcs, steps, *_ = facts
        return Trace(
            answer=answer,
            lines=frozenset(self._line(line) for _, line, _ in arcs),
            branches=frozenset(hash((a, b, min(count.bit_length(), 3))) for a, b, count in arcs),
            steps=steps * STEPS_OF_A_LINE,
            blocks=frozenset(line for _, line, _ in arcs),
        )

    def _watched(self, served: Served, answer: bytes | ProgramOutput | None) -> Watched:
        if not (facts := served.facts(b"t")):
            return Watched()
        trace, (_, _, last, recent, writers) = self._trace(facts[-1], answer), facts[-1]
        lines = sorted(map(self._line, set(recent))) if answer is None else []
        texts = ((line, self._sources[line[0]].split("\n")[line[1] - 1].split()) for line in lines)
        loops = sorted((words[0] == "for", at) for at, words in texts if words[:1] in _LOOPS)
        return Watched(
            answer,
            frozenset().union(*(self._trace(each, None).lines for each in facts)),
            trace.steps,
            tuple((offset, self._line(line)) for offset, line in writers if line),
            self._line(last) if last else None,
            loops[0][1] if loops else None,
        )


_LOOPS = (["while"], ["for"])


def _lines_in(steps: int) -> int:
    return max(steps // STEPS_OF_A_LINE, 1000)


def _is_step(node: ast.AST) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_silent = isinstance(node, ast.Global | ast.Nonlocal | ast.Try | ast.Pass)
    return not (is_text or is_silent)


def _output(served: Served) -> ProgramOutput | None:
    for status, texts in served.facts(b"o"):
        files = {name: text.encode("latin-1") for name, text in texts.items()}
        return ProgramOutput(files.pop(""), status, files)
    return None
