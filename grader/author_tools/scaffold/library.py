"""Drafting the cases of functions."""

from grader.author_tools.proof.gaps import impostor_of
from grader.author_tools.proof.probe import Probe
from grader.author_tools.scaffold.call_search import CallSearch
from grader.author_tools.scaffold.draft import POINTS_FOR_EACH_FUNCTION, DraftAssignment, DraftPart
from grader.author_tools.scaffold.settling import DraftRunner
from grader.author_tools.scaffold.structures import built_calls
from grader.languages.plans import DraftCase, FunctionPlan


def draft_library(draft: DraftAssignment, runner: DraftRunner) -> None:
    for name, function in draft.functions.items():
        cases = function.scripts or [_first_case(name, function)]
        draft.parts[name] = DraftPart(name, POINTS_FOR_EACH_FUNCTION, list(cases))
    with runner.grader() as grader:
        probe = Probe(grader)
        searches = {
            name: CallSearch(grader, probe, name, function)
            for name, function in draft.functions.items()
            if function.inputs and not function.scripts
        }
        built = built_calls(searches)
        for name, search in searches.items():
            draft.parts[name].cases = search.cases(built.get(name)) or draft.parts[name].cases
    for name, function in draft.functions.items():
        if function.samples:
            keys = {"function": name, "calls": function.samples}
            draft.parts[name].cases.insert(0, DraftCase(f"{name}: samples", 2, keys))
        for case in function.scripts:
            case.keys.setdefault("guessed", True)
    answers = runner.keep_answered(list(draft.cases))
    for name, part in draft.parts.items():
        # A case with one answer throughout would reward a function that returns it always.
        plain = [c for c in part.cases if "generate" in c.keys and impostor_of(answers[c.name])]
        part.cases = [case for case in part.cases if case not in plain] or part.cases
        if draft.plan.has_memory_cases:
            part.cases.append(DraftCase(f"{name}: memory", 1, {"function": name, "memory": True}))
    if bound := [name for name in draft.parts if draft.functions[name].has_conditions]:
        draft.plan.remarks.append(
            f"The comments set conditions on the inputs of {', '.join(bound)}. "
            "Check that the cases keep to them."
        )


def _first_case(name: str, function: FunctionPlan) -> DraftCase:
    if not function.inputs:
        return DraftCase(f"{name}: result", 2, {"function": name, "calls": [{}]})
    keys = {"guessed": True, "function": name, "generate": {"count": 30}}
    return DraftCase(f"{name}: generated", 2, keys)
