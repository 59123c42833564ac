"""The records of a course's own build (`build.project`) and its own tests (`suite`)."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BeforeValidator

from grader.assignment.record import Record, about

Framework = Literal[
    "criterion",
    "unity",
    "check",
    "cmocka",
    "googletest",
    "catch2",
    "doctest",
    "plain",
    "pytest",
    "unittest",
    "tap",
    "junit",
]
# One pattern may be written without its brackets.
Patterns = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: (given,) if isinstance(given, str) else given)
]


class ProjectSpec(Record):
    tool: Literal["make", "cmake"] = about("What builds `course_files`.")
    directory: str = about("The folder of `course_files` that holds its build file.", ".")
    targets: tuple[str, ...] = about("The targets to build. With none, the default one.", ())
    options: tuple[str, ...] = about(
        "Further arguments of the tool, such as `DEBUG=1` or `-DBUILD_TESTS=ON`.", ()
    )
    program: str | None = about("The product that program cases run, such as `bin/calc`.", None)


class SuiteSpec(Record):
    framework: Framework = about("What the tests are written for, or the report that they write.")
    files: tuple[str, ...] = about(
        "The test programs that the build makes, or the test modules, inside `course_files`.", ()
    )
    directory: str = about("The folder of `course_files` in which the tests start.", ".")
    arguments: tuple[str, ...] = about("Arguments for each test program.", ())
    command: tuple[str, ...] = about(
        "For `tap` and `junit`: a command that runs all tests, if `files` do not by themselves.", ()
    )
    report: str | None = about(
        "For `tap` and `junit`: the file that the run writes. Without it, standard output.", None
    )
    in_order: bool = about(
        "Whether tests rely on what earlier ones leave behind. Each then runs after those earlier "
        "ones that ran to their end.",
        False,
    )
    run_ignored: bool = about("Whether Unity tests go on past a bare `TEST_IGNORE()`.", False)
    sanitizers: bool = about(
        "Whether tests are repeated under the sanitizers, to show leaks and memory errors. They "
        "cost points only in a memory case.",
        True,
    )


def specificity(patterns: Iterable[str], names: Iterable[str]) -> int:
    """The length, less wildcards, of the longest pattern that fits one of the names, or -1."""
    known = list(names)
    fitting = (
        len(pattern.replace("*", ""))
        for pattern in patterns
        if any(map(re.compile(".*".join(map(re.escape, pattern.split("*")))).fullmatch, known))
    )
    return max(fitting, default=-1)
