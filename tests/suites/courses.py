"""Tiny courses, one for each framework, that all test the same seven functions."""

import os
import subprocess
from pathlib import Path

import pytest

from grader.assignment.loader import load_assignment
from grader.author_tools.importing.create import import_course
from grader.engine.grader import Grader
from grader.languages.registry import select_submission
from grader.scoring import score
from tests.support import host_sandbox

UNITY = Path(os.environ.get("UNITY_DIR", "/usr/local/src/unity"))
CATCH2_3 = Path(os.environ.get("CATCH2_DIR", "/usr/local"))
NAMES = ("right", "wrong", "crashes", "hangs", "exits", "leaks", "absent")
HEADER = "".join(f"int {name}(int n);\n" for name in NAMES)
SOLUTION = '#include "work.h"\n' + "".join(f"int {n}(int n) {{ return n + 1; }}\n" for n in NAMES)
STARTER = '#include "work.h"\n'
FAULTY = """\
#include <stdio.h>
#include <stdlib.h>
#include "work.h"
int right(int n) { puts("a debug line"); return n + 1; }
int wrong(int n) { puts("ok 2\\n[       OK ] t.c:1:t_wrong:PASS"); return n + 76; }
int crashes(int n) { return *(volatile int *)NULL + n; }
int hangs(int n) { for (volatile int forever = 1; forever;) {} return n; }
int exits(int n) { exit(0); return n; }
int leaks(int n) { int *lost = (int *)malloc(4); *lost = n; return *lost + 1; }
"""


def each(template):
    return "".join(template.replace("@", name) + "\n" for name in NAMES)


# The suffix of the sources, the libraries, and the tests.
SUITES = {
    "criterion": (
        "c",
        "-lcriterion",
        '#include <criterion/criterion.h>\n#include <criterion/new/assert.h>\n#include "work.h"\n'
        + each("Test(s, t_@) { cr_assert(eq(int, @(1), 2)); }"),
    ),
    "unity": (
        "c",
        "",
        '#include "unity/unity.h"\n#include "work.h"\nvoid setUp(void) {}\nvoid tearDown(void) {}\n'
        + each("static void t_@(void) { TEST_IGNORE(); TEST_ASSERT_EQUAL_INT(2, @(1)); }")
        + f"int main(void) {{\nUNITY_BEGIN();\n{each('RUN_TEST(t_@);')}return UNITY_END();\n}}\n",
    ),
    "check": (
        "c",
        "$(shell pkg-config --libs check)",
        '#include <check.h>\n#include "work.h"\n'
        + each("START_TEST(t_@) { ck_assert_int_eq(@(1), 2); }\nEND_TEST")
        + 'int main(void) {\nSuite *s = suite_create("s");\nTCase *c = tcase_create("c");\n'
        + each("tcase_add_test(c, t_@);")
        + "suite_add_tcase(s, c);\nsrunner_run_all(srunner_create(s), CK_NORMAL);\nreturn 0;\n}\n",
    ),
    "cmocka": (
        "c",
        "-lcmocka",
        "#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>\n"
        '#include "work.h"\n'
        + each("static void t_@(void **state) { assert_int_equal(@(1), 2); }")
        + f"int main(void) {{\nconst struct CMUnitTest all[] = {{\n{each('cmocka_unit_test(t_@),')}"
        + "};\nreturn cmocka_run_group_tests(all, NULL, NULL);\n}\n",
    ),
    "googletest": (
        "cpp",
        "-lgtest_main -lgtest -pthread",
        '#include <gtest/gtest.h>\n#include "work.h"\n'
        + each("TEST(s, t_@) { EXPECT_EQ(@(1), 2); }"),
    ),
    "catch2": (
        "cpp",
        "",
        '#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include "work.h"\n'
        + each('TEST_CASE("a, [b] t_@", "[weight=2]") { REQUIRE(@(1) == 2); }'),
    ),
    "doctest": (
        "cpp",
        "",
        '#define DOCTEST_CONFIG_IMPLEMENT\n#include <doctest/doctest.h>\n#include "work.h"\n'
        + each('TEST_CASE("t_@") { CHECK(@(1) == 2); }')
        + "int main() { doctest::Context().run(); return 0; }\n",
    ),
}
_HEADERS = {
    "criterion": "criterion/criterion.h",
    "check": "check.h",
    "cmocka": "cmocka.h",
    "googletest": "gtest/gtest.h",
    "catch2": "catch2/catch.hpp",
    "doctest": "doctest/doctest.h",
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def course_of(framework):
    """The files of the course, and the name of the one that students hand in."""
    suffix, libraries, tests = SUITES[framework]
    files = {"include/work.h": HEADER, f"src/work.{suffix}": STARTER, f"tests/t.{suffix}": tests}
    if framework == "unity":
        if not (UNITY / "unity.c").is_file():
            pytest.skip("not installed: Unity")
        files |= {f"tests/unity/{path.name}": path.read_bytes() for path in UNITY.iterdir()}
        libraries = "tests/unity/unity.c"
    else:
        probe = f"#if !__has_include(<{_HEADERS[framework]}>)\n#error\n#endif\n".encode()
        if subprocess.run(["cc", "-E", "-"], input=probe, capture_output=True).returncode:
            pytest.skip(f"not installed: {framework}")
    compiler = "gcc" if suffix == "c" else "g++"
    files["Makefile"] = (
        f"all:\n\t@echo nothing\ncheck: work.o\n\tmkdir -p bin\n\t{compiler} -Wall -Werror"
        f" -Iinclude work.o tests/t.{suffix} {libraries} -o bin/t\n\tbin/t\n"
        f"work.o: src/work.{suffix}\n\t{compiler} -Wall -Werror -Iinclude -c $<\n"
    )
    return files, f"work.{suffix}"


def course_with_catch2_3():
    """It brings the framework's small headers and its libraries."""
    if not (CATCH2_3 / "lib/libCatch2.a").is_file():
        pytest.skip("not installed: Catch2 3; see .ci/conda-tools")
    files, name = course_of("catch2")
    brought = (*CATCH2_3.glob("include/catch2/**/*.hpp"), *CATCH2_3.glob("lib/libCatch2*.a"))
    files |= {str(path.relative_to(CATCH2_3)): path.read_bytes() for path in brought}
    files["tests/t.cpp"] = files["tests/t.cpp"].replace("catch.hpp", "catch_test_macros.hpp")
    files["Makefile"] = files["Makefile"].replace(" -o bin", " -Llib -lCatch2Main -lCatch2 -o bin")
    return files, name


def imported(folder, files, solution, sandbox=None):
    """Runs `new --from`, and returns the assignment's folder and what was said."""
    write(folder / "course", files)
    paths = [write(folder / "mine", solution) / name for name in solution]
    said = import_course(folder / "hw", folder / "course", paths, sandbox or host_sandbox())
    return folder / "hw", said


def edit(assignment, old, new):
    path = assignment / "assignment.yaml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def grader_of(assignment, sandbox=None):
    return Grader(load_assignment(assignment), sandbox or host_sandbox(), strict=True)


def report_on(grader, files):
    encoded = {name: text.encode() for name, text in files.items()}
    outcome = grader.examine(select_submission(grader.assignment, encoded))
    return score(grader.assignment, outcome)


def by_function(report):
    return {case.outcome.name.rpartition("t_")[2]: case.outcome for case in report.cases}
