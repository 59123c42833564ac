"""Starting a built program, by itself or under a memory tool."""

from collections.abc import Mapping

from grader.languages.c.build.build import Build
from grader.languages.c.build.toolchain import SANITIZER_ENVIRONMENT
from grader.languages.c.lexer import string_literals
from grader.languages.c.modes import SLOWDOWN, TOOL_MEMORY_MB, VALGRIND, Tool
from grader.languages.programs import Launch, Program
from grader.sandbox.protocol import FORKS_IN_TURN, Run

PROGRAM = "program"
VALGRIND_START_SECONDS = 5
_ENVIRONMENTS: Mapping[Tool, Mapping[str, str]] = {
    # The C library then fills new and freed blocks, so that reading them repeats.
    "plain": {"MALLOC_PERTURB_": "90"},
    "sanitizers": SANITIZER_ENVIRONMENT,
    "valgrind": {},
}
_LEAK_CHECK = ("--leak-check=full", "--show-leak-kinds=definite")


def program_of(build: Build, run: Run, binary: bytes, tool: Tool = "plain") -> Program:
    texts = build.listing.sources.values() if build.spec.policies.file_names_ignore_case else ()
    under_valgrind = tool == "valgrind"
    launch = Launch(
        argv=(*((*VALGRIND, *_LEAK_CHECK) if under_valgrind else ()), f"./{PROGRAM}"),
        files={PROGRAM: binary},
        environment={**_ENVIRONMENTS[tool], **FORKS_IN_TURN},
        slowdown=SLOWDOWN[tool],
        start_seconds=VALGRIND_START_SECONDS if under_valgrind else 0,
        extra_memory_mb=TOOL_MEMORY_MB[tool],
        literals={literal for text in texts for literal in string_literals(text)},
    )
    return Program(build.spec, run, launch)
