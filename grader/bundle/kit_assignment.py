"""The assignment as a student kit holds it: visible cases, their answers, and nothing more."""

from dataclasses import replace
from typing import TYPE_CHECKING

from grader.answers.answer_book import (
    AnswerBook,
    RecordedCalls,
    RecordedOutput,
    RecordedRun,
    run_key,
)
from grader.assignment.case_spec import CaseSpec, GenerateSpec
from grader.assignment.retired import RetiredSpec
from grader.assignment.rubric_spec import RubricSpec
from grader.assignment.spec import AssignmentSpec, ReferenceSpec
from grader.assignment.values.shapes import signatures_of
from grader.assignment.values.wire import function_number
from grader.bundle.portable import files_of
from grader.errors import AssignmentError
from grader.feedback.diagnosis import base_calls

if TYPE_CHECKING:
    from grader.engine.grader import Grader

ANSWERS_FILE = "answers.json"
MAX_GENERATED_FOR_FEEDBACK = 500


def kit_assignment_files(grader: "Grader") -> dict[str, bytes]:
    spec = _visible_part(grader.assignment.spec, grader.seed)
    book = _record(grader, spec)
    files = {**grader.assignment.files, ANSWERS_FILE: book.model_dump_json(indent=1).encode()}
    return files_of(replace(grader.assignment, files=files), spec)


def _visible_part(spec: AssignmentSpec, seed: int) -> AssignmentSpec:
    parts = []
    for part in spec.parts:
        if cases := tuple(_without_generator(case) for case in part.cases if case.visible):
            points = round(sum(case.points for case in cases), 6)
            parts.append(part.model_copy(update={"cases": cases, "points": points}))
    if not parts:
        raise AssignmentError("No case is visible, so a kit would check nothing. Make one visible.")
    cases_kept = [case for part in parts for case in part.cases]
    tags = {*spec.functions, *map(spec.tag_of, cases_kept)}
    changes = {
        "parts": tuple(parts),
        "points": round(sum(part.points for part in parts if not part.extra_credit), 6),
        "seed": seed,
        "reference": ReferenceSpec(answers=ANSWERS_FILE),
        "mistakes": tuple(mistake for mistake in spec.mistakes if mistake.tag in tags),
        "patterns": (),
        "data": (),
        "rubric": RubricSpec(),
        "retired": RetiredSpec(),
    }
    return spec.model_copy(update=changes | dict.fromkeys(("examples", "generators", "feedback")))


def _without_generator(case: CaseSpec) -> CaseSpec:
    return case.model_copy(update={"generate": GenerateSpec()}) if case.generate else case


def _record(grader: "Grader", spec: AssignmentSpec) -> AnswerBook:
    prepared, signatures = grader.prepared, list(signatures_of(spec).values())
    names = [case.name for case in spec.cases]
    tables = {name: prepared.tables[name] for name in names if name in prepared.tables}
    runs = {name: prepared.runs[name] for name in names if name in prepared.runs}
    book = AnswerBook(
        wording=prepared.wording,
        calls={
            name: RecordedCalls(
                inputs=t.inputs.data,
                answers=t.answers.data,
                typed=t.typed,
                independent=t.independent,
            )
            for name, t in tables.items()
        },
        runs={
            name: [
                RecordedRun(
                    given=r.given, output=RecordedOutput.of(r.output), generated=r.generated
                )
                for r in expected
            ]
            for name, expected in runs.items()
        },
    )
    rows = [
        row
        for table in tables.values()
        if table.independent
        for row in table.inputs.pick(table.sample(MAX_GENERATED_FOR_FEEDBACK))
    ]
    further = [base for row in rows for base in base_calls(spec, signatures, row)]
    answers = grader.reference.answer_calls(further, independent=True) if further else []
    book.further_replies = {
        row.hex(): answer
        for row, answer in zip(further, answers, strict=True)
        if isinstance(answer, bytes)
    }
    for mistake in spec.mistakes:
        own_rows = [row for row in rows if signatures[function_number(row)].name == mistake.tag]
        own_cases = [case for case in spec.cases if spec.tag_of(case) == mistake.tag]
        inputs = [run.given for case in own_cases for run in runs.get(case.name, ())]
        for variant in mistake.variants:
            for row in own_rows:
                if (reply := grader.variants.reply(variant, row)) is not None:
                    book.variant_replies.setdefault(variant, {})[row.hex()] = reply
            for given in inputs:
                if (output := grader.variants.output(variant, given)) is not None:
                    recorded = RecordedOutput.of(output)
                    book.variant_outputs.setdefault(variant, {})[run_key(given)] = recorded
    return book
