"""The space of inputs that an assignment's cases allow."""

from collections.abc import Sequence
from random import Random

from grader.answers.inputs.calls import CallSpace
from grader.answers.inputs.forms import FormSpace
from grader.answers.inputs.like import LikeSpace
from grader.answers.inputs.space import InputSpace
from grader.assignment.case_spec import CaseSpec, GenerateSpec
from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.drawing import narrowed
from grader.assignment.values.shapes import signature_of
from grader.authoring import ProgramInput

MAX_RUNS = 10_000
_TRIES_FOR_EACH_RUN = 4


def run_space(
    cases: Sequence[CaseSpec], samples: Sequence[ProgramInput]
) -> InputSpace[ProgramInput] | None:
    """The last form that one of these cases states; or else what their runs, the samples, show."""
    from grader.answers.inputs.learning import learn_form

    stated = [case.generate.form for case in cases if case.generate and case.generate.form]
    if not stated and any(case.generate and case.generate.like_runs for case in cases):
        return LikeSpace(samples)
    if form := stated[-1] if stated else learn_form(samples):
        return FormSpace(form)
    return LikeSpace(samples) if samples else None


def call_space(spec: AssignmentSpec, case: CaseSpec) -> CallSpace | None:
    """None where the types do not tell the contract: for scripts, typed calls and generators."""
    if case.function is None or case.generate is None or case.generate.generator:
        return None
    signature = signature_of(spec, case.function)
    return CallSpace(signature, narrowed(signature, case.generate.ranges, spec.types))


def space_with_empty_inputs(spec: AssignmentSpec, case: CaseSpec) -> CallSpace | None:
    """A guessed range's calls, and the empty lists and strings that its samples happened to lack.

    Only for plain values, where a solution that cannot take one raises instead of making up an
    answer.
    """
    if case.function is None or case.generate is None or not spec.is_unconfirmed(case):
        return None
    signature, ranges = signature_of(spec, case.function), dict(case.generate.ranges)
    shapes = narrowed(signature, ranges, spec.types)
    never_empty = [name for name, shape in shapes.items() if shape.declared.min_length == 1]
    if case.generate.generator or not signature.plain or not never_empty:
        return None
    ranges |= {name: {**ranges.get(name, {}), "min_length": 0} for name in never_empty}
    return CallSpace(signature, narrowed(signature, ranges, spec.types))


def generated_runs(
    generate: GenerateSpec, runs: Sequence[ProgramInput], random: Random
) -> list[ProgramInput]:
    """The inputs of a `form` or of `like_runs`, without repeats. `runs` are the case's others."""
    space = FormSpace(generate.form) if generate.form else LikeSpace(runs)
    drawn = {repr(given): given for given in runs}
    wanted = len(drawn) + min(generate.count, MAX_RUNS)
    for _ in range(_TRIES_FOR_EACH_RUN * wanted):
        if len(drawn) < wanted:
            given = space.draw(random)
            drawn.setdefault(repr(given), given)
    return list(drawn.values())[len({repr(given) for given in runs}) :]
