"""One check of a Catch2 or GoogleTest assignment, beside the course's own clean `make test`."""

import shutil
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.settings import Settings
from benchmarks.table import Row
from benchmarks.timing import GRADER, BenchmarkError, timed

SOLUTION = Path(__file__).with_name("word_index")
TESTS = 20
MAX_ROUNDS = 5
_MAKEFILE = """\
CXXFLAGS = -std=c++17 -Wall -Wextra
test: tests.out
\t./tests.out
tests.out: $(patsubst %.cpp,%.o,$(wildcard *.cpp))
\tg++ $^ {libraries} -o $@
%.o: %.cpp word_index.hpp
\tg++ $(CXXFLAGS) -c $<
"""


@dataclass(frozen=True)
class SuiteCourse:
    title: str
    limit: float
    header: str
    # How a test begins, and how it asserts equality and an exception.
    test: str
    equal: str
    throws: str
    libraries: str = ""
    main: str = ""


COURSES = (
    SuiteCourse(
        "Catch2",
        0.2,
        "catch2/catch.hpp",
        'TEST_CASE("lines {}")',
        "REQUIRE({} == {});",
        "REQUIRE_THROWS_AS({}, {});",
        main="#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n",
    ),
    SuiteCourse(
        "GoogleTest",
        0.5,
        "gtest/gtest.h",
        "TEST(WordIndex, lines_{})",
        "EXPECT_EQ({}, {});",
        "EXPECT_THROW({}, {});",
        libraries="-lgtest_main -lgtest -pthread",
    ),
)


def suite_rows(settings: Settings) -> Iterator[Row]:
    for course in COURSES:
        folder = settings.work / course.title
        write_course(course, folder / "course")
        sandbox = ("--sandbox", settings.sandbox)
        solution = [word for path in sorted(SOLUTION.iterdir()) for word in ("--solution", path)]
        timed([*GRADER, "new", "hw", "--from", "course", *solution, *sandbox], cwd=folder)
        rounds = [_round(settings, folder, n) for n in range(1 + min(settings.repeats, MAX_ROUNDS))]
        # The first is the warm-up.
        own, provided, clean = map(statistics.median, zip(*rounds[1:], strict=True))
        measures = {
            f"One check of a {course.title} assignment, over its clean `make test`": own,
            "The same where the student's header is the solution's": provided,
        }
        for measure, seconds in measures.items():
            basis = f"{seconds:.2f} s against {clean:.2f} s"
            yield Row(measure, seconds / clean, course.limit, " x", basis)


def _round(settings: Settings, folder: Path, number: int) -> list[float]:
    """The seconds of both checks and of `make test`, taken by turns since the machine drifts."""
    seconds = []
    for own_header in (True, False):
        student = _write_submission(folder / f"student-{own_header}-{number}", number, own_header)
        check = timed([*GRADER, "check", "hw", student, "--sandbox", settings.sandbox], cwd=folder)
        if f"Score: {TESTS} / {TESTS}" not in check.output:
            raise BenchmarkError(f"A right submission lost points:\n{check.output}")
        seconds.append(check.seconds)
    return [*seconds, timed(["make", "--always-make", "test"], cwd=folder / "course").seconds]


def write_course(course: SuiteCourse, folder: Path) -> None:
    shutil.copytree(SOLUTION, folder)
    (folder / "Makefile").write_text(_MAKEFILE.format(libraries=course.libraries))
    if course.main:
        (folder / "main.cpp").write_text(course.main)
    lines = [f"#include <{course.header}>", '#include "word_index.hpp"']
    for count in range(1, TESTS + 1):
        lines += [
            course.test.format(count) + " {",
            "WordIndex index;",
            f'for (int at = 0; at < {count}; at++) index.add_line(at ? "a Rose" : "rose is");',
            course.equal.format("index.lines()", f"{count}u"),
            course.equal.format('index.lines_with("ROSE").back()', count),
            course.equal.format("index.to_string().substr(0, 2)", '"a:"' if count > 1 else '"is"'),
            course.throws.format('index.lines_with("tulip")', "std::out_of_range"),
            "}",
        ]
    (folder / "tests.cpp").write_text("\n".join([*lines, ""]))


def _write_submission(folder: Path, number: int, own_header: bool) -> Path:
    """With a header of the student's own, the tests must be compiled anew."""
    folder.mkdir()
    for path in SOLUTION.iterdir():
        text = path.read_text()
        if path.suffix == ".cpp":
            text += f"int variant_{number} = {number};\n"
        elif own_header:
            text = text.replace("private:", f"private: int own[{number + 1}];")
        (folder / path.name).write_text(text)
    return folder
