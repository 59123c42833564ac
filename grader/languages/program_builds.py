"""How a whole program is built when a course does not say."""

from collections.abc import Collection, Mapping
from typing import Any

from grader.assignment.suffixes import CPP_UNIT_SUFFIXES, PYTHON_SUFFIXES
from grader.basics.text import clip, printable
from grader.errors import AssignmentError, SandboxError
from grader.languages.author_session import AuthorSession
from grader.languages.c.build.identity import identify
from grader.languages.file_names import suffix_of
from grader.languages.programs import Launch
from grader.sandbox.protocol import Command, Ending, Limits, Run

_TOOL_LIMITS = Limits(cpu_seconds=120, memory_mb=2048)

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


def authors_program(files: Mapping[str, bytes], session: AuthorSession, what: str) -> Launch:
    """A tool of the author's, from a folder of its sources. Raises AssignmentError."""
    key = _language_of(files, what)
    sources = sorted(name for name in files if suffix_of(name) in _BUILDS[key][0])
    if key == "python":
        mains = [name for name in sources if name in ("main.py", "__main__.py")] or sources
        if len(mains) > 1:
            raise AssignmentError(f"{what} has several Python files. Call the first main.py.")
        command, launch = Command(("python3", "-V")), Launch(("python3", "-B", mains[0]), files)
        ran = session.run(command)
    else:
        units = (f"./{name}" for name in sources)
        argv = (_BUILDS[key][1]["compiler"], "-O2", "-w", *units, "-lm", "-o", "_tool")
        command = Command(argv, _TOOL_LIMITS, files, collect=("_tool",))
        ran = session.make(command)
        launch = Launch(("./_tool",), {**files, **ran.files})
    if ran.ending is Ending.NOT_FOUND:
        raise SandboxError(f"{what} needs {command.argv[0]}, which is not installed.")
    if not ran.succeeded:
        raise AssignmentError(f"{what} does not build:\n{clip(printable(ran.stderr), 2000)}")
    return launch


def packages_for_program(names: Collection[str], what: str) -> list[str]:
    """The Debian packages that `authors_program` needs for these files."""
    return [_BUILDS[_language_of(names, what)][1].get("compiler", "python3")]


def _language_of(names: Collection[str], what: str) -> str:
    used = set(map(suffix_of, names))
    if key := next((k for k in ("cpp", "c", "python") if used.intersection(_BUILDS[k][0])), None):
        return key
    raise AssignmentError(f"{what} has no source in C, C++ or Python. Write a checker instead.")
