"""How a whole program is built when a course does not say."""

from collections.abc import Collection
from typing import Any

from grader.assignment.suffixes import CPP_UNIT_SUFFIXES, PYTHON_SUFFIXES
from grader.languages.c.build.identity import identify
from grader.languages.file_names import suffix_of
from grader.sandbox.protocol import Run

# By a key under `build`: the suffixes of its programs, and that key's value.
_BUILDS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "c": ((".c",), {"compiler": "gcc", "substitutes": ["clang"], "flags": ["-std=gnu17"]}),
    "cpp": (
        CPP_UNIT_SUFFIXES,
        {"compiler": "g++", "substitutes": ["clang++"], "flags": ["-std=gnu++17"]},
    ),
    "python": (PYTHON_SUFFIXES, {}),
}


def is_program_source(name: str) -> bool:
    return any(suffix_of(name) in suffixes for suffixes, _ in _BUILDS.values())


def program_build(sources: Collection[str], run: Run, *, contest: bool = False) -> dict[str, Any]:
    """The value of `build` for programs like these sources, or for any if there are none.

    A `contest` builds for speed, and a course forgives the habits of beginners.
    """
    used = set(map(suffix_of, sources))
    build: dict[str, Any] = {
        key: dict(value)
        for key, (suffixes, value) in _BUILDS.items()
        if not sources or used.intersection(suffixes)
    }
    if compiled := [value for value in build.values() if "compiler" in value]:
        for value in compiled:
            value["flags"] = [*value["flags"], *(["-O2"] if contest else [])]
            if identity := identify(run, value["compiler"]):
                value |= {"family": identity.family, "version": identity.major}
        build["link_flags"] = ["-lm"]
        build |= {} if contest else {"first_year_habits": True}
    return build
