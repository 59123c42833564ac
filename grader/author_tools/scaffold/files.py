"""Turning a draft into the files of an assignment's folder."""

from typing import Any

from grader.assignment.loader import SPEC_FILE
from grader.assignment.schema import SCHEMA_FILE, schema_text
from grader.assignment.spec import FORMAT_VERSION
from grader.author_tools.scaffold.calling.binding import Binding, Code
from grader.author_tools.scaffold.calling.demos import standalone
from grader.author_tools.scaffold.draft import Draft, Part
from grader.author_tools.scaffold.reading.c_types import Pointer, Void, declare
from grader.author_tools.scaffold.yaml_out import as_type, block, flow
from grader.render.jinja import template


def files_of(draft: Draft) -> dict[str, str]:
    sources = draft.sources
    files = {SPEC_FILE: _spec_text(draft), SCHEMA_FILE: schema_text()}
    files |= {f"solution/{name}": text for name, text in sources.solutions.items()}
    files |= {f"starter/{name}": text for name, text in draft.stubs.items()}
    files |= {f"{_header_folder(draft)}/{name}": text for name, text in sources.headers.items()}
    if draft.generators is not None:
        files["generators.py"] = draft.generators
    if sources.header is not None:
        files[driver_name(draft)] = driver_text(draft, list(draft.bindings.values()))
    if demos := _demos(draft):
        files[f"try{_suffix(draft)}.j2"] = template("scaffold/try.c.j2.j2").render(
            header=sources.header, prelude=draft.build.prelude, demos=demos
        )
    return files


def driver_name(draft: Draft) -> str:
    taken = f"driver{_suffix(draft)}" in draft.sources.solutions
    return f"{'grading_' * taken}driver{_suffix(draft)}"


def driver_text(draft: Draft, bindings: list[Binding]) -> str:
    return template("scaffold/driver.c.j2").render(
        header=draft.sources.header,
        prelude=draft.build.prelude,
        cpp=draft.sources.cpp,
        stock={name for binding in bindings for name in binding.marshal.stock},
        helpers={
            name: text for binding in bindings for name, text in binding.marshal.helpers.items()
        },
        functions={binding.name: _statements(binding, binding.driver) for binding in bindings},
        unworked=[
            (p, draft.unworked[p.name]) for p in draft.prototypes if p.name in draft.unworked
        ],
    )


def _statements(binding: Binding, code: Code) -> list[str]:
    returns, call = binding.prototype.returns, f"{binding.call};"
    if not isinstance(returns, Void):
        const = isinstance(returns, Pointer) and returns.const and not returns.spelling
        call = f"{'const ' * const}{declare(returns, 'result')} = {call}"
    return [*code.before, *code.buffers, call, *code.after, *code.cleanup]


def _demos(draft: Draft) -> dict[str, list[str]]:
    return {
        name: [standalone(line) for line in _statements(binding, binding.demo)]
        for name, binding in draft.bindings.items()
        if binding.demo is not None and not binding.facts.globals_written
    }


def _suffix(draft: Draft) -> str:
    return ".cpp" if draft.sources.cpp else ".c"


def _header_folder(draft: Draft) -> str:
    """A program's headers are its solution's own business."""
    return "solution" if draft.sources.header is None else "starter"


def _spec_text(draft: Draft) -> str:
    sources, build = draft.sources, draft.build
    has_header = sources.header is not None
    own_files = [*sources.solutions, *(() if has_header else sources.headers)]
    types = {
        name: as_type(declared)
        for binding in draft.bindings.values()
        for name, declared in binding.marshal.types.items()
    }
    return template("scaffold/assignment.yaml.j2").render(
        flow=flow,
        block=block,
        draft=draft,
        format=FORMAT_VERSION,
        schema=SCHEMA_FILE,
        points=sum(part.points for part in draft.parts.values()),
        has_header=has_header,
        language="cpp" if sources.cpp else "c",
        headers=[f"starter/{name}" for name in sources.headers],
        solution=[f"solution/{name}" for name in own_files],
        driver=driver_name(draft),
        reproducer=f"try{_suffix(draft)}" if _demos(draft) else None,
        build=build,
        types=types,
        functions={name: _entry(binding) for name, binding in draft.bindings.items()},
        parts=[(part, _cases(part)) for part in draft.parts.values()],
    )


def _entry(binding: Binding) -> dict[str, Any]:
    sides = {"inputs": binding.inputs, "outputs": binding.outputs}
    return {
        side: {label: as_type(declared) for label, declared in values.items()}
        for side, values in sides.items()
        if values
    }


def _cases(part: Part) -> list[dict[str, Any]]:
    return [
        {"name": case.name, "points": points}
        | ({} if case.visible else {"visibility": "after_published"})
        | case.keys
        for case, points in zip(part.cases, part.points_of_cases(), strict=True)
    ]
