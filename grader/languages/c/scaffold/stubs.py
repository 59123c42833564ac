"""The starter: a definition of each function that compiles without a warning and does nothing."""

from collections.abc import Mapping, Sequence

from grader.languages.c.scaffold.reading.c_types import (
    CType,
    Enum,
    Pointer,
    Prototype,
    Scalar,
    Unknown,
    Void,
    declare,
)
from grader.languages.c.scaffold.reading.sources import Sources
from grader.languages.c.scaffold.templates import rendered


def function_stubs(
    sources: Sources,
    prelude: Sequence[str],
    prototypes: Sequence[Prototype],
    file_of: Mapping[str, str],
) -> dict[str, str]:
    first = next(iter(sources.solutions))
    return {
        file: rendered(
            "stubs.c.j2",
            header=sources.header,
            prelude=prelude,
            functions=[
                (prototype, _nothing(prototype.returns, sources.cpp))
                for prototype in prototypes
                if file_of.get(prototype.name, first) == file
            ],
        )
        for file in sources.solutions
    }


def program_stubs(sources: Sources) -> dict[str, str]:
    name = "main.cpp" if sources.cpp else "main.c"
    if len(sources.solutions) == 1:
        [name] = sources.solutions
    return {name: rendered("main.c.j2", cpp=sources.cpp)}


def _nothing(ctype: CType, cpp: bool) -> str | None:
    if isinstance(ctype, Void):
        return None
    if isinstance(ctype, Pointer):
        return "NULL"
    if isinstance(ctype, Scalar):
        return "0"
    if cpp:
        return "{}"
    if isinstance(ctype, Enum):
        return ctype.values[0][0]
    return "0" if isinstance(ctype, Unknown) and not ctype.spelling else f"({declare(ctype)}){{0}}"
