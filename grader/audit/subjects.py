"""Which of an assignment's cases can be searched, and why the others cannot."""

from typing import Any

from grader.assignment.case_spec import CaseSpec
from grader.assignment.values.shapes import signatures_of
from grader.audit.call_subjects import CallSubject, ScriptSubject
from grader.audit.run_subject import RULES, RunSubject
from grader.audit.subject import Subject
from grader.engine.grader import Grader
from grader.records.submission import listed

RUNS = 160
MIN_RUNS = 40


def subjects_of(grader: Grader) -> tuple[list[Subject[Any]], list[str]]:
    """The subjects, and a note on each kind of case that has none."""
    spec = grader.assignment.spec
    scored = [case for case in spec.cases if case.points]
    kinds: dict[str, list[CaseSpec]] = {}
    left_out: dict[str, dict[str, None]] = {}
    for case in scored:
        if reason := _why_not(grader, case, scored):
            left_out.setdefault(reason, {})[spec.tag_of(case)] = None
        elif case.kind == "function":
            is_script = not grader.prepared.tables[case.name].independent
            kinds.setdefault("scripts" if is_script else "calls", []).append(case)
        elif case.kind == "program" and case.compare != "wording":
            kinds.setdefault(case.model_dump_json(include=RULES), []).append(case)
    subjects: list[Subject[Any]] = [
        kind(grader, kinds.pop(name))
        for name, kind in (("calls", CallSubject), ("scripts", ScriptSubject))
        if name in kinds
    ]
    subjects += [
        RunSubject(grader, own, max(RUNS // len(kinds), MIN_RUNS)) for own in kinds.values()
    ]
    notes = [
        f"No missed bugs were looked for in {listed(t)}: {why}." for why, t in left_out.items()
    ]
    return subjects, notes


def _why_not(grader: Grader, case: CaseSpec, scored: list[CaseSpec]) -> str | None:
    spec = grader.assignment.spec
    if case.kind == "suite":
        return "a course's own tests do not say what other inputs are allowed"
    if case.kind == "dialogue":
        return "dialogues are not varied"
    if case.kind not in ("function", "program"):
        return None
    if not (spec.reference.solution or spec.reference.python):
        return "nothing supplies the answers to new inputs. Add `reference.solution`"
    if case.kind == "program":
        is_partial = case.compare in ("contains", "regex") and not case.checker
        return "`contains` and `regex` say nothing of other inputs" if is_partial else None
    own = [other.generate for other in scored if other.function == case.function and other.generate]
    if any(generate.exhaustive for generate in own):
        return "the cases hold every input already"
    shapes = signatures_of(spec)[case.function or ""].inputs.values()
    if not grader.prepared.tables[case.name].independent or own:
        return None
    if any(shape.contains("any") for shape in shapes):
        return "an input of the type `any` cannot be generated. Declare its type"
    return None
