"""The modes in which built code runs: plain, or under one of the memory tools."""

from collections.abc import Mapping
from typing import Literal

Tool = Literal["plain", "sanitizers", "valgrind"]

VALGRIND = (
    "valgrind",
    "--quiet",
    "--vgdb=no",
    "--read-inline-info=no",
    "--num-callers=24",
    "--run-libc-freeres=no",
    "--run-cxx-freeres=no",
    "--soname-synonyms=somalloc=nouserintercepts",
)
# What each tool multiplies the time limits by, and the memory that it needs for itself.
SLOWDOWN: Mapping[Tool, int] = {"plain": 1, "sanitizers": 2, "valgrind": 5}
TOOL_MEMORY_MB: Mapping[Tool, int] = {"plain": 0, "sanitizers": 150, "valgrind": 150}
