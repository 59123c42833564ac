"""Drafting program cases from a solution that has a `main`."""

from typing import Any

from grader.author_tools.scaffold.draft import Case, Draft, Part
from grader.author_tools.scaffold.program_input import InputPlan
from grader.author_tools.scaffold.proof import Proof
from grader.author_tools.scaffold.reading.solution import Solution
from grader.author_tools.scaffold.stubs import program_stubs
from grader.errors import UsageError
from grader.render.jinja import template

POINTS = 100
EXAMPLES = 3
_LONGEST_PIN = 300


def draft_program(draft: Draft, solution: Solution, proof: Proof) -> None:
    if "main" not in solution.definitions:
        raise UsageError(
            "The solution has no `main`, so it is not a whole program. To grade its functions, "
            "add --header with the file that declares them."
        )
    plan = InputPlan(solution)
    draft.stubs = program_stubs(draft.sources)
    judged: dict[str, Any] = {"compare": "numbers" if plan.prints_fractions else "tokens"}
    if plan.output_files:
        judged["output_files"] = plan.output_files

    def generated(count: int, longest: int) -> dict[str, Any]:
        options = {"count": count, "longest": longest}
        return judged | {"generate": {"with": "inputs", "options": options}}

    part = draft.parts["program"] = Part("program", POINTS, [])
    if plan.varies:
        draft.generators = template("scaffold/generators.py.j2").render(plan=plan)
        part.cases = [
            Case("generated", 3, generated(5, 4)),
            Case("more generated", 4, generated(20, 12), visible=False),
        ]
        draft.remarks.append("generators.py guesses the form of the input from how it is read.")
    else:
        part.cases = [Case("output", 9, judged | {"runs": [{}]})]
    answers = proof.keep_answered_cases()
    if plan.varies:
        runs = [_typed(*run) for run in answers[part.cases[0].name][:EXAMPLES]]
        part.cases.insert(0, Case("examples", 2, judged | {"runs": runs}))
    part.cases.append(Case("memory", 1, {"memory": True}))


def _typed(given: Any, output: Any) -> dict[str, Any]:
    run = {"args": list(given.args), "stdin": given.stdin, "files": dict(given.files)}
    if len(output.stdout) <= _LONGEST_PIN and output.stdout.isascii():
        run["expect"] = output.stdout.decode()
    return {key: value for key, value in run.items() if value}
