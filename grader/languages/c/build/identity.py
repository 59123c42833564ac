"""What a compiler really is, whatever its name: on a Mac, `g++` is clang."""

import re
from dataclasses import dataclass
from typing import Literal

from grader.sandbox.protocol import Command, Run

Family = Literal["gcc", "clang"]
# Those of the Docker image, which stand for an assignment's own where it names no version.
IMAGE_VERSIONS: dict[Family, int] = {"gcc": 12, "clang": 14}
_NAME = re.compile(r"(clang\+\+|clang|gcc|g\+\+)(?:-(\d+))?")


@dataclass(frozen=True)
class CompilerIdentity:
    family: Family
    major: int

    def __str__(self) -> str:
        return f"{self.family} {self.major}"


def identify(run: Run, program: str) -> CompilerIdentity | None:
    """For `build.c.family` and `build.c.version`. None if it does not run, or is of neither."""
    return identity_in(run(Command((program, "-dM", "-E", "-x", "c", "/dev/null"))).stdout)


def identity_in(macros: bytes) -> CompilerIdentity | None:
    if clang := re.search(rb"^#define __clang_major__ (\d+)", macros, re.MULTILINE):
        return CompilerIdentity("clang", int(clang[1]))
    gcc = re.search(rb"^#define __GNUC__ (\d+)", macros, re.MULTILINE)
    return CompilerIdentity("gcc", int(gcc[1])) if gcc else None


def family_named(program: str) -> Family | None:
    if not (named := _NAME.fullmatch(program.rpartition("/")[2])):
        return None
    return "clang" if named[1].startswith("clang") else "gcc"


def version_named(program: str) -> int | None:
    named = _NAME.fullmatch(program.rpartition("/")[2])
    return int(named[2]) if named and named[2] else None


def versioned_name(program: str, family: Family | None, version: int | None) -> str | None:
    """The name, such as `g++-12`, under which Debian and Ubuntu keep a further version."""
    family = family or family_named(program)
    if family is None or "/" in program or version_named(program):
        return None
    names = {"gcc": ("gcc", "g++"), "clang": ("clang", "clang++")}[family]
    return f"{names['++' in program]}-{version or IMAGE_VERSIONS[family]}"
