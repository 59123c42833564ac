"""Drafting function cases from a header."""

from collections.abc import Sequence

from grader.author_tools.scaffold.calling.bind import bind
from grader.author_tools.scaffold.calling.binding import Binding, without_ranges
from grader.author_tools.scaffold.calling.objects import find_objects
from grader.author_tools.scaffold.calling.ranges import (
    MAX_CAUTION,
    longest_allowed,
    shortened,
    states_precondition,
    tamed,
)
from grader.author_tools.scaffold.cases import (
    examples_case,
    first_case,
    hidden_cases,
    is_typable,
    memory_case,
)
from grader.author_tools.scaffold.draft import POINTS_FOR_EACH_FUNCTION, Case, Draft, Part
from grader.author_tools.scaffold.families import kind_of, settle_lifetimes
from grader.author_tools.scaffold.proof import Answers, Proof
from grader.author_tools.scaffold.reading.c_types import Unsupported
from grader.author_tools.scaffold.reading.declarations import read_header
from grader.author_tools.scaffold.reading.solution import Solution
from grader.author_tools.scaffold.scripts import script_cases
from grader.author_tools.scaffold.stubs import function_stubs
from grader.errors import UsageError

# Ranges are narrowed when fewer of the first case's inputs than this get a usable answer.
_FEWEST_USABLE = 18


def draft_library(draft: Draft, solution: Solution, proof: Proof) -> None:
    bind_all(draft, solution)
    settle_lifetimes(list(draft.bindings.values()))
    proof.check_driver()
    bindings = list(draft.bindings.values())
    longest = longest_allowed("\n".join(draft.sources.headers.values()))
    for binding in bindings:
        shortened(binding.inputs, binding.marshal.types.values(), longest)
    scripted = [binding for binding in bindings if kind_of(binding, bindings)]
    _try_ranges(draft, [binding for binding in bindings if binding not in scripted], proof)
    for binding in scripted:
        try:
            _set_cases(draft, binding, list(script_cases(binding, bindings)))
        except Unsupported as reason:
            draft.give_up_on(binding.name, str(reason))
    for binding in scripted:
        binding.inputs = {label: without_ranges(of) for label, of in binding.inputs.items()}
    for binding in bindings:
        if binding.name in draft.parts and binding not in scripted:
            draft.parts[binding.name].cases += hidden_cases(binding, longest)
    answers = proof.keep_answered_cases()
    for name, part in draft.parts.items():
        if draft.bindings[name] not in scripted:
            _add_examples(draft.bindings[name], part, answers)
        part.cases.append(memory_case(name))
    if bound := [n for n in draft.parts if states_precondition(draft.bindings[n].prototype)]:
        draft.remarks.append(
            f"The header sets conditions on the inputs of {', '.join(bound)}. "
            "Check that the cases keep to them."
        )
    draft.parts = {name: draft.parts[name] for name in draft.bindings if name in draft.parts}


def bind_all(draft: Draft, solution: Solution) -> None:
    sources = draft.sources
    header = read_header(
        next(iter(sources.solutions)),
        draft.build.header_text,
        "\n".join(sources.headers.values()),
        {name: solution.parameter_names(name) for name in solution.definitions},
    )
    if not header.prototypes:
        raise UsageError(
            f"{sources.header} declares no function for students to write (the members of a "
            "C++ class do not count). Give the header with the prototypes, or leave out --header "
            "to grade a whole program."
        )
    draft.prototypes = header.prototypes
    draft.stubs = function_stubs(sources, draft.build.prelude, header.prototypes, solution.file_of)
    facts = {p.name: found for p in header.prototypes if (found := solution.facts_of(p.name))}
    objects = find_objects([p for p in header.prototypes if p.name in facts], facts)
    for prototype in header.prototypes:
        try:
            if prototype.name not in facts:
                raise Unsupported("the solution does not define it")
            binding = bind(prototype, facts[prototype.name], objects, header.names)
            draft.bindings[prototype.name] = binding
        except Unsupported as reason:
            draft.give_up_on(prototype.name, str(reason))


def _set_cases(draft: Draft, binding: Binding, cases: list[Case]) -> None:
    draft.parts[binding.name] = Part(binding.name, POINTS_FOR_EACH_FUNCTION, cases)


def _try_ranges(draft: Draft, bindings: Sequence[Binding], proof: Proof) -> None:
    """Narrows each function's ranges until the solution is at ease in them."""
    for binding in bindings:
        _set_cases(draft, binding, [first_case(binding)])
    usual = {binding.name: binding.inputs for binding in bindings}
    for caution in range(1, MAX_CAUTION + 1):
        if not bindings:
            return
        answers = proof.answers([first_case(binding).name for binding in bindings])
        bindings = [b for b in bindings if b.inputs and _is_uneasy(answers[first_case(b).name])]
        for binding in bindings:
            binding.inputs = {key: tamed(of, caution) for key, of in usual[binding.name].items()}


def _is_uneasy(calls: object) -> bool:
    """A NaN or an infinity is a sign of inputs that the function was not meant for."""
    return not isinstance(calls, list) or len(calls) < _FEWEST_USABLE or not is_typable(calls)


def _add_examples(binding: Binding, part: Part, answers: Answers) -> None:
    calls = [call for case in part.cases for call in answers[case.name]]
    if examples := examples_case(binding, calls):
        # A case with one answer throughout would reward a function that returns it always.
        varied = [c for c in part.cases if len({repr(out) for _, out in answers[c.name]}) > 1]
        part.cases = [examples, *(varied or part.cases)]
