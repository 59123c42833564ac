"""Drafting the cases of functions."""

from grader.answers.reference import NoAnswer, as_answer
from grader.assignment.values.calls import typed_calls
from grader.assignment.values.shapes import signatures_of
from grader.author_tools.proof.gaps import impostor_of
from grader.author_tools.proof.probe import Probe
from grader.author_tools.scaffold.call_search import CallSearch
from grader.author_tools.scaffold.draft import POINTS_FOR_EACH_FUNCTION, DraftAssignment, DraftPart
from grader.author_tools.scaffold.settling import DraftRunner
from grader.author_tools.scaffold.structures import built_calls
from grader.languages.plans import DraftCase, FunctionPlan


def draft_library(draft: DraftAssignment, runner: DraftRunner) -> None:
    for name, function in draft.functions.items():
        has_cases = function.scripts or (function.samples and not _is_generated(function))
        cases = function.scripts if has_cases else [_first_case(name, function)]
        draft.parts[name] = DraftPart(name, POINTS_FOR_EACH_FUNCTION, list(cases))
        if function.samples:
            keys = {"function": name, "calls": function.samples}
            draft.parts[name].cases.insert(0, DraftCase(f"{name}: samples", 2, keys))
    with runner.grader() as grader:
        probe = Probe(grader)
        searches = {
            name: CallSearch(grader, probe, name, function)
            for name, function in draft.functions.items()
            if _is_generated(function)
        }
        built = built_calls(searches)
        for name, search in searches.items():
            cases = draft.parts[name].cases
            cases[-1:] = search.cases(built.get(name)) or cases[-1:]
            if search.changed:
                draft.functions[name].keys["may_change"] = search.changed
                draft.plan.remarks.append(
                    f"{name} may change {', '.join(search.changed)}, as your solution does. If "
                    "that change is part of the task, remove `may_change`."
                )
        for name, function in draft.functions.items():
            part = draft.parts[name]
            for case in part.cases:
                case.keys.setdefault("throws", function.throws)
            for case in function.scripts:
                case.keys.setdefault("guessed", True)
            for case in part.cases:
                case.keys = {key: value for key, value in case.keys.items() if value}
    if draft.plan.takes_sample_calls:
        _drop_unanswered_calls(draft, runner)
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


def _is_generated(function: FunctionPlan) -> bool:
    types = {declared["type"] for declared in function.inputs.values()}
    return bool(types) and "any" not in types and not function.scripts


def _drop_unanswered_calls(draft: DraftAssignment, runner: DraftRunner) -> None:
    """A script was drawn without running it, so it may take from what is empty."""
    drafted = {case.name: case for case in draft.cases}
    with runner.grader() as grader:
        spec = grader.assignment.spec
        for case in (case for case in spec.cases if case.calls):
            keys = drafted[case.name].keys
            calls = list(zip(typed_calls(case, signatures_of(spec)), keys["calls"], strict=True))
            while calls:
                rows = [call.row for call, _ in calls]
                answers = grader.reference.answer_calls(rows, independent=False)
                answers = [as_answer(answer, case.throws) for answer in answers]
                if not (refused := [(n, a) for n, a in enumerate(answers) if type(a) is NoAnswer]):
                    break
                call, written = calls.pop(refused[0][0])
                # Later calls need the object that this one was to make.
                calls = calls[: refused[0][0]] if call.keep_as else calls
                if not case.guessed:
                    said = f"Left out the sample {written['with']}: {refused[0][1].reason}."
                    draft.plan.remarks.append(said)
            keys["calls"] = [written for _, written in calls] or keys["calls"]


def _first_case(name: str, function: FunctionPlan) -> DraftCase:
    if not function.inputs:
        return DraftCase(f"{name}: result", 2, {"function": name, "calls": [{}]})
    keys = {"guessed": True, "function": name, "generate": {"count": 30}}
    keys |= {"throws": function.throws} if function.throws else {}
    return DraftCase(f"{name}: generated", 2, keys)
