"""Finding how the instructor's files compile, and seeing them as the compiler does."""

import re
from dataclasses import dataclass

from grader.basics.text import clip, printable
from grader.errors import SandboxError, UsageError
from grader.languages.c.build.identity import identify
from grader.languages.c.scaffold.reading.sources import Sources
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Session

_LIMITS = Limits(cpu_seconds=30, memory_mb=1024, output_bytes=16 << 20)
_WARNINGS = ("-Wall", "-Wextra")
_LINE_MARKER = re.compile(r'# \d+ "(?:\./)?(.*)"')
# Strict C comes second for a header that declares its own `getline` or `index`.
_C_STANDARDS = ("-std=gnu17", "-std=c17", "-std=gnu2x")
_CPP_STANDARDS = ("-std=gnu++17", "-std=gnu++20")


@dataclass(frozen=True)
class CompilerSettings:
    compiler: str
    substitute: str
    # Its `family` and `version`.
    identity: dict[str, object]
    flags: tuple[str, ...]
    # System headers that the assignment's header needs and does not include.
    prelude: tuple[str, ...]
    # Both are preprocessed, and without the text of system headers.
    header_text: str
    solution_texts: dict[str, str]


def find_build(session: Session, sources: Sources) -> CompilerSettings:
    compilers = ["g++", "clang++"] if sources.cpp else ["gcc", "clang"]
    files = {name: text.encode() for name, text in (sources.solutions | sources.headers).items()}
    probe = "grader-probe.cpp" if sources.cpp else "grader-probe.c"

    def run(*arguments: str, probe_text: str = "") -> Execution:
        given = files | {probe: probe_text.encode()}
        return session.run(Command((compilers[0], *arguments), _LIMITS, given))

    if run("--version").ending is Ending.NOT_FOUND:
        compilers.reverse()
        if run("--version").ending is Ending.NOT_FOUND:
            raise SandboxError(f"Neither {' nor '.join(compilers)} is installed. Install one.")

    refusals = []
    for standard in _CPP_STANDARDS if sources.cpp else _C_STANDARDS:
        checked = run(standard, "-fsyntax-only", *sources.solutions)
        if checked.succeeded:
            break
        refusals.append(checked)
    else:
        raise _refusal("The solution does not compile", refusals[0])

    header_text, prelude = "", []
    if sources.header is not None:
        for prelude in ([], sources.system_includes):
            includes = [*(f"<{name}>" for name in prelude), f'"{sources.header}"']
            probe_text = "".join(f"#include {name}\n" for name in includes)
            checked = run(standard, "-fsyntax-only", probe, probe_text=probe_text)
            if checked.succeeded:
                break
        else:
            raise _refusal(f"{sources.header} does not compile on its own", checked)
        header_text = _own_lines(run(standard, "-E", probe, probe_text=probe_text), sources)
    found = identify(session.run, compilers[0])
    identity = {"family": found.family, "version": found.major} if found else {}
    return CompilerSettings(
        compiler=compilers[0],
        substitute=compilers[1],
        identity={key: value for key, value in identity.items() if value},
        flags=(standard, *_WARNINGS),
        prelude=tuple(prelude),
        header_text=header_text,
        solution_texts={
            name: _own_lines(run(standard, "-E", "-DNDEBUG", name), sources)
            for name in sources.solutions
        },
    )


def _refusal(what: str, execution: Execution) -> UsageError:
    said = clip(printable(execution.stderr), 3000).strip() or "It ran out of time or memory."
    return UsageError(f"{what}. Fix it and run this again; nothing was written.\n{said}")


def _own_lines(preprocessed: Execution, sources: Sources) -> str:
    if not preprocessed.succeeded:
        raise _refusal("The preprocessor failed", preprocessed)
    kept, is_own = [], False
    for line in preprocessed.stdout.decode("utf-8", "replace").split("\n"):
        if marker := _LINE_MARKER.match(line):
            is_own = marker[1] in sources.solutions or marker[1] in sources.headers
        elif is_own and not line.startswith("#"):
            kept.append(line)
    return "\n".join(kept)
