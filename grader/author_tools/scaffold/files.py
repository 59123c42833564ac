"""Turning a draft into the files of an assignment's folder."""

from typing import Any

from grader.assignment.loader import SPEC_FILE
from grader.assignment.schema import SCHEMA_FILE
from grader.assignment.spec import FORMAT_VERSION
from grader.author_tools.scaffold.draft import GENERATORS, DraftAssignment, DraftPart
from grader.author_tools.scaffold.yaml_out import as_type, block, flow
from grader.languages.plans import FunctionPlan
from grader.render.jinja import template


def files_of(draft: DraftAssignment) -> dict[str, bytes]:
    plan = draft.plan
    texts = {SPEC_FILE: _spec_text(draft), **plan.files(draft.functions, plan.unworked)}
    texts |= {f"starter/{name}": text for name, text in plan.stubs.items()}
    return {name: text.encode() for name, text in texts.items()} | draft.data


def _spec_text(draft: DraftAssignment) -> str:
    keys = draft.plan.keys(draft.functions)
    if GENERATORS in draft.data:
        keys["generators"] = GENERATORS
    if draft.policies:
        keys["policies"] = keys.get("policies", {}) | draft.policies
    types = {n: as_type(of) for each in draft.functions.values() for n, of in each.types.items()}
    return template("scaffold/assignment.yaml.j2").render(
        flow=flow,
        block=block,
        draft=draft,
        format=FORMAT_VERSION,
        schema=SCHEMA_FILE,
        points=sum(part.points for part in draft.parts.values()),
        guesses=any(case.keys.get("guessed") for case in draft.cases),
        keys=keys | ({"types": types} if types else {}),
        functions={name: _entry(function) for name, function in draft.functions.items()},
        parts=_by_class(draft),
    )


def _by_class(draft: DraftAssignment) -> dict[str, list[tuple[DraftPart, list[dict[str, Any]]]]]:
    """The methods of a class share a part, since each script calls several of them."""
    grouped: dict[str, list[tuple[DraftPart, list[dict[str, Any]]]]] = {}
    for part in draft.parts.values():
        grouped.setdefault(part.name.partition(".")[0], []).append((part, _cases(part)))
    return grouped


def _entry(function: FunctionPlan) -> dict[str, Any]:
    sides = {"inputs": function.inputs, "outputs": function.outputs}
    return function.keys | {
        side: {label: as_type(declared) for label, declared in values.items()}
        for side, values in sides.items()
        if values
    }


def _shortened(calls: list[dict[str, Any]]) -> list[Any]:
    """Calls that are only text need no key."""
    texts = [call.get("with") if len(call) == 1 else None for call in calls]
    return texts if all(isinstance(text, str) for text in texts) else calls


def _cases(part: DraftPart) -> list[dict[str, Any]]:
    return [
        {"name": case.name, "points": points}
        | ({} if case.visible else {"visibility": "after_published"})
        | ({"guessed": True} if case.keys.get("guessed") else {})
        | case.keys
        | ({"calls": _shortened(case.keys["calls"])} if "calls" in case.keys else {})
        for case, points in zip(part.cases, part.points_of_cases(), strict=True)
    ]
