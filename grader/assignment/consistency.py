"""The mistakes that no single record can see: names that lead nowhere, sums that differ."""

import math
import re
from collections.abc import Mapping

from grader.assignment.case_spec import CaseSpec
from grader.assignment.run_checks import (
    Complaints,
    check_dialogue,
    check_runs,
    needs_reference,
    plain_path,
)
from grader.assignment.spec import AssignmentSpec
from grader.assignment.suite_consistency import suite_case_complaints, suite_complaints
from grader.assignment.values.calls import typed_call
from grader.assignment.values.drawing import narrowed
from grader.assignment.values.shapes import BadValue, Signature, shape_of, signature_of
from grader.assignment.yaml_text import Document
from grader.basics.text import did_you_mean, format_points

_COMMON_KEYS = {"name", "points", "visibility", "required", "guessed"}
_KEYS_OF_KIND = {
    "function": {"function", "calls", "generate", "leaks", "throws"},
    "program": {
        "runs",
        "runs_of",
        "generate",
        "compare",
        "ignore",
        "checker",
        "credit",
        "tolerance",
        "facts",
        "output_files",
        "tag",
    },
    "dialogue": {"dialogue", "ignore", "tag"},
    "memory": {"memory", "function", "tag"},
    "rule": {"rule", "tag"},
    "suite": {"tests", "test", "ignored_findings", "tag"},
    "suite_memory": {"memory", "tests", "tag"},
}
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def check_consistency(spec: AssignmentSpec, document: Document) -> None:
    signatures: dict[str, Signature] = {}
    complaints = [*_sections(spec), *_types(spec, signatures), *_points(spec), *_feedback(spec)]
    complaints += suite_complaints(spec)
    seen: set[str] = set()
    for part_number, part in enumerate(spec.parts):
        for number, case in enumerate(part.cases):
            found = list(_case(spec, case, signatures))
            if case.name in seen:
                found.append((("name",), "another case has this name; rename one"))
            seen.add(case.name)
            complaints += [
                (("parts", part_number, "cases", number, *at), f'case "{case.name}": {message}')
                for at, message in found
            ]
    for location, message in complaints:
        document.complain(location, message)


def _sections(spec: AssignmentSpec) -> Complaints:
    build, reference = spec.build, spec.reference
    compiled = build.c or build.cpp
    if not (compiled or build.python):
        yield ("build",), 'say how to compile or run: add "c", "cpp" or "python: {}"'
    if build.python and (build.driver or build.project):
        yield ("build",), '"python" needs no "driver" and no "project"; remove it'
    if build.python and compiled and (spec.functions or spec.suite):
        yield ("build",), "only whole programs may be in either language; keep one"
    if build.python and compiled and (build.python.packages or spec.submission.files):
        yield ("build",), 'with "packages" or "submission.files", keep one language'
    if build.python and not compiled and any(case.memory for case in spec.cases):
        yield ("parts",), "Python cannot misuse memory; remove the memory cases"
    if spec.functions and build.driver is None and not build.python:
        yield ("build",), 'function cases need a "driver"'
    if needs_reference(spec) and not (reference.python or reference.solution or reference.answers):
        yield ("reference",), 'the answers need a source: add "solution" or "python"'
    if spec.policies.warnings == "deduct" and not spec.policies.warning_deduction:
        yield ("policies", "warnings"), '"deduct" needs a "warning_deduction" above 0'
    for number, name in enumerate(spec.submission.files):
        yield from plain_path(("submission", "files", number), name)
    for number, habit in enumerate(build.habits):
        try:
            re.compile(habit.pattern).sub(habit.replace or "", "")
        except (re.error, IndexError) as error:
            yield ("build", "habits", number), f"not a regular expression and replacement: {error}"


def _types(spec: AssignmentSpec, signatures: dict[str, Signature]) -> Complaints:
    """Also fills `signatures` with the functions whose types make sense."""
    reported = set()
    for name, declared in spec.types.items():
        try:
            shape_of(declared, spec.types, (name,), plain=spec.has_plain_values)
        except BadValue as error:
            if str(error) not in reported:
                yield ("types", name), str(error)
            reported.add(str(error))
    for name, function in spec.functions.items():
        if spec.has_plain_values:
            if not all(map(str.isidentifier, spec.symbol_of(name).split(".", 1))):
                yield ("functions", name), f'"{name}" must be a name, or Class.method'
        elif not _IDENTIFIER.fullmatch(name):
            yield ("functions", name), f'"{name}" must be a C identifier'
        try:
            signatures[name] = signature_of(spec, name)
        except BadValue as error:
            if str(error) not in reported:
                yield ("functions", name), f"{name}: {error}"
        if (base := function.builds_on) is None:
            continue
        at = ("functions", name, "builds_on")
        if base.function not in spec.functions:
            yield at, _unknown("function", base.function, spec.functions)
        elif len(spec.functions[base.function].inputs) != 1:
            yield at, f"{base.function} must have exactly one input"
        for key in base.inputs:
            if key not in function.inputs:
                yield at, _unknown("input", key, function.inputs)


def _points(spec: AssignmentSpec) -> Complaints:
    for number, part in enumerate(spec.parts):
        total = sum(case.points for case in part.cases)
        if not math.isclose(total, part.points, abs_tol=1e-6):
            yield ("parts", number, "points"), _wrong_sum(f'part "{part.name}"', part.points, total)
    total = sum(part.points for part in spec.parts if not part.extra_credit)
    if not math.isclose(total, spec.points, abs_tol=1e-6):
        yield ("points",), _wrong_sum("the assignment", spec.points, total)
    if not spec.cases:
        yield ("parts",), "there are no cases; add one"


def _wrong_sum(what: str, stated: float, total: float) -> str:
    return (
        f"{what} is worth {format_points(stated)} points, but what it holds adds up to "
        f"{total:g}; change one or the other"
    )


def _feedback(spec: AssignmentSpec) -> Complaints:
    programs = (case for case in spec.cases if case.kind == "program")
    tags = dict.fromkeys([*spec.functions, *map(spec.tag_of, programs)])
    used = {"mistakes": [m.tag for m in spec.mistakes], "patterns": [p.tag for p in spec.patterns]}
    for key, entries in used.items():
        if entries and spec.feedback is None and spec.reference.answers is None:
            yield (key,), f'"{key}" needs "feedback", the module that holds their functions'
        for number, tag in enumerate(entries):
            if tag not in tags:
                yield (key, number, "tag"), _unknown("function or tag", tag, tags)
    for number, pattern in enumerate(spec.patterns):
        if pattern.only_when and pattern.varies_with:
            yield ("patterns", number), 'give only one of "only_when" and "varies_with"'


def _case(spec: AssignmentSpec, case: CaseSpec, signatures: Mapping[str, Signature]) -> Complaints:
    given = case.model_fields_set - (set() if case.memory else {"memory"})
    for key in sorted(given - _COMMON_KEYS - _KEYS_OF_KIND[case.kind]):
        remedy = 'add "function"' if key == "calls" and case.kind == "program" else "remove it"
        yield (key,), f'"{key}" has no meaning in a {case.kind} case; {remedy}'
    if case.function is not None and case.function not in spec.functions:
        yield ("function",), _unknown("function", case.function, spec.functions)
        return
    if case.generate and case.generate.generator and spec.generators is None:
        yield ("generate",), '"with" needs "generators", the module that holds the function'
    if case.kind == "function" and len(signatures) == len(spec.functions):
        yield from _function_case(spec, case, signatures)
    elif case.kind == "program" and not case.calls:
        yield from _program_case(spec, case)
    elif case.dialogue is not None:
        yield from check_dialogue(case.dialogue)
    elif case.kind in ("suite", "suite_memory"):
        yield from suite_case_complaints(spec, case)
    elif case.kind == "memory" and not spec.repeated_by(case):
        which = "visible " if case.visible else ""
        yield ("memory",), f"there is no {which}case of the same function or program to repeat"


def _function_case(
    spec: AssignmentSpec, case: CaseSpec, signatures: Mapping[str, Signature]
) -> Complaints:
    if not case.calls and case.generate is None:
        yield (), 'it checks nothing; add "calls" or "generate"'
    handles: list[str] = []
    for number, call in enumerate(case.calls):
        try:
            typed_call(case, call, signatures, handles)
        except BadValue as error:
            yield ("calls", number), str(error)
    if case.generate is not None:
        if case.generate.form or case.generate.like_runs:
            yield ("generate",), '"form" and "like_runs" are for programs; use "ranges"'
        signature = signatures[case.function or ""]
        if any(shape.kind == "handle" for shape in signature.inputs.values()):
            yield ("generate",), 'a handle cannot be generated; script the case with "calls"'
        untyped = [name for name, shape in signature.inputs.items() if shape.contains("any")]
        if untyped and case.generate.generator is None:
            yield ("generate",), f'"any" cannot be generated; declare the type of "{untyped[0]}"'
        try:
            narrowed(signature, case.generate.ranges, spec.types)
        except BadValue as error:
            yield ("generate", "ranges"), str(error)


def _program_case(spec: AssignmentSpec, case: CaseSpec) -> Complaints:
    if not (case.runs or case.runs_of or case.generate):
        yield (), 'it checks nothing; add "function", "runs", "memory" or "rule"'
    if (generate := case.generate) and spec.reference.answers is None:
        if sum(map(bool, (generate.generator, generate.form, generate.like_runs))) != 1:
            yield ("generate",), 'runs are generated in one way: add "form", "like_runs" or "with"'
        if generate.like_runs and not (case.runs or case.runs_of):
            yield ("generate",), '"like_runs" needs "runs" or "runs_of"'
    if generate and generate.form:
        yield from ((("generate", "form"), mistake) for mistake in generate.form.mistakes())
        for name in generate.form.files:
            yield from plain_path(("generate", "form"), name)
    if case.facts is not None and spec.reader is None:
        yield ("facts",), '"facts" needs a "reader"'
    for name in case.output_files:
        yield from plain_path(("output_files",), name)
    yield from check_runs(spec, case)
    if case.runs_of is not None:
        lenders = {c.name: c for c in spec.cases if c.kind == "program" and c.runs_of is None}
        if case.runs_of not in lenders:
            yield ("runs_of",), _unknown("case with runs of its own", case.runs_of, lenders)
        elif not case.may_show(lenders[case.runs_of]):
            yield ("runs_of",), f'it would show students the hidden runs of "{case.runs_of}"'


def _unknown(what: str, name: str, known: Mapping[str, object]) -> str:
    return f'unknown {what} "{name}"{did_you_mean(name, known)}'
