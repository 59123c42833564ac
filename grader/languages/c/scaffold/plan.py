"""From an instructor's C or C++ files to a `SolutionPlan`."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.basics.resources import RUNTIME
from grader.basics.text import printable
from grader.errors import UsageError
from grader.languages.c.scaffold.calling.bind import bind
from grader.languages.c.scaffold.calling.binding import without_ranges
from grader.languages.c.scaffold.calling.objects import find_objects
from grader.languages.c.scaffold.calling.ranges import (
    longest_allowed,
    shortened,
    states_precondition,
)
from grader.languages.c.scaffold.families import kind_of, settle_lifetimes
from grader.languages.c.scaffold.files import CFiles
from grader.languages.c.scaffold.program_input import InputGuess
from grader.languages.c.scaffold.reading.c_types import Unsupported
from grader.languages.c.scaffold.reading.compiling import find_build
from grader.languages.c.scaffold.reading.declarations import read_header
from grader.languages.c.scaffold.reading.solution import Solution
from grader.languages.c.scaffold.reading.sources import gather
from grader.languages.c.scaffold.scripts import script_cases
from grader.languages.c.scaffold.stubs import function_stubs, program_stubs
from grader.languages.plans import FunctionPlan, SolutionPlan
from grader.sandbox.protocol import Command, Sandbox, Session

# A NaN that only steers a comparison, as the slope 0/0 does, leaves no other sign in the output.
_REPORT_OF_NAN = """
#include <fenv.h>
#include <stdio.h>
__attribute__((destructor))
static void grader_nan(void) { if (fetestexcept(FE_INVALID)) puts("nan"); }
"""


def plan_of(solutions: Sequence[Path], header: Path | None, sandbox: Sandbox) -> SolutionPlan:
    sources = gather(solutions, header)
    with sandbox.session() as session:
        folder = CFiles(sources, find_build(session, sources))
        solution = Solution(folder.build.solution_texts)
        return _library(folder, solution, session) if header else _program(folder, solution)


def _program(folder: CFiles, solution: Solution) -> SolutionPlan:
    if "main" not in solution.definitions:
        raise UsageError(
            "The solution has no `main`, so it is not a whole program. To grade its functions, "
            "add --header with the file that declares them."
        )
    sources, guess = folder.sources, InputGuess(solution)
    plan = SolutionPlan(
        sources.solutions | sources.headers, program_stubs(sources), folder.keys, folder.files
    )
    plan.form, plan.output_files = guess.form, tuple(guess.output_files)
    if any(re.search(r"\b(float|double)\b", text) for text in plan.solution.values()):
        plan.rounding_variant = {name: _in_double(text) for name, text in plan.solution.items()}
        plan.rounding_variant[solution.file_of["main"]] += _REPORT_OF_NAN
    return plan


def _in_double(text: str) -> str:
    """`printf` takes `%lf` too."""
    if not re.search(r"\bfloat\b", text):
        return text
    return re.sub(r"(%[-+\d.]*)([feg])", r"\1l\2", re.sub(r"\bfloat\b", "double", text))


def _library(folder: CFiles, solution: Solution, session: Session) -> SolutionPlan:
    sources, unworked = folder.sources, _bind_all(folder, solution)
    settle_lifetimes(list(folder.bindings.values()))
    if _driver_error(folder, folder.bindings, session):
        for name in list(folder.bindings):
            if error := _driver_error(folder, [name], session):
                unworked[name] = f"the call written for it does not compile: {error}"
                del folder.bindings[name]
    bindings, functions = list(folder.bindings.values()), {}
    longest = longest_allowed("\n".join(sources.headers.values()))
    for binding in bindings:
        shortened(binding.inputs, binding.marshal.types.values(), longest)
    for binding in bindings:
        function = FunctionPlan(binding.inputs, binding.outputs, binding.marshal.types)
        function.longest = longest
        function.has_conditions = states_precondition(binding.prototype)
        try:
            if kind_of(binding, bindings):
                function.scripts = list(script_cases(binding, bindings))
                function.inputs = {key: without_ranges(of) for key, of in binding.inputs.items()}
            functions[binding.name] = function
        except Unsupported as reason:
            unworked[binding.name] = str(reason)
    stubs = function_stubs(sources, folder.build.prelude, folder.prototypes, solution.file_of)
    return SolutionPlan(
        sources.solutions, stubs, folder.keys, folder.files, functions, unworked, folder.driver
    )


def _bind_all(folder: CFiles, solution: Solution) -> dict[str, str]:
    """Returns why each function that got no binding has none."""
    sources, unworked = folder.sources, {}
    header = read_header(
        next(iter(sources.solutions)),
        folder.build.header_text,
        "\n".join(sources.headers.values()),
        {name: solution.parameter_names(name) for name in solution.definitions},
    )
    if not header.prototypes:
        raise UsageError(
            f"{sources.header} declares no function for students to write (the members of a "
            "C++ class do not count). Give the header with the prototypes, or leave out --header "
            "to grade a whole program."
        )
    folder.prototypes = header.prototypes
    facts = {p.name: found for p in header.prototypes if (found := solution.facts_of(p.name))}
    objects = find_objects([p for p in header.prototypes if p.name in facts], facts)
    for prototype in header.prototypes:
        name = prototype.name
        try:
            if name not in facts:
                raise Unsupported("the solution does not define it")
            folder.bindings[name] = bind(prototype, facts[name], objects, header.names)
        except Unsupported as reason:
            unworked[name] = str(reason)
    return unworked


def _driver_error(folder: CFiles, functions: Collection[str], session: Session) -> str | None:
    sources, build = folder.sources, folder.build
    texts = sources.headers | {folder.driver: folder.driver_text(functions, {})}
    files = {file: text.encode() for file, text in texts.items()}
    files["grader.h"] = (RUNTIME / "grader.h").read_bytes()
    strict = () if sources.cpp else ("-Werror=incompatible-pointer-types",)
    argv = (build.compiler, *build.flags, *strict, "-fsyntax-only", folder.driver)
    compiled = session.run(Command(argv, files=files))
    if compiled.succeeded:
        return None
    return printable(compiled.stderr).partition("error: ")[2].partition("\n")[0] or "no reason"
