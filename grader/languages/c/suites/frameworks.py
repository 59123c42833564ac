"""The table of test frameworks: how each is recognised, adapted and read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

# Unity's way to switch a test off until a learner is ready for it.
BARE_IGNORE = re.compile(rb"\bTEST_IGNORE[ \t]*\([ \t]*\)")


@dataclass(frozen=True)
class Framework:
    title: str
    # Of the header that a file of tests includes, as the `#include` spells it.
    header: str
    # The macros that define a test, and those that only register one.
    defines: str
    registers: str = r"(?!)"
    tests_are_functions: bool = False
    # The file of `adapters/`, and the functions that it stands in front of.
    adapter: str = ""
    wraps: tuple[str, ...] = ()
    # The Debian package, for a course that does not bring the framework along, and its flags.
    package: str = ""
    libraries: str = ""
    # Its own words among what a test prints.
    noise: str = r"(?!)"
    # A failure among those words, with the groups `file`, `line` and `message`. It supplies text
    # only, and never a verdict.
    failure: str = r"(?!)"

    def is_header(self, name: str) -> bool:
        return re.fullmatch(rf"(?:.*/)?(?:{self.header})", name) is not None


FRAMEWORKS: Mapping[str, Framework] = {
    "criterion": Framework(
        title="Criterion",
        header=r"criterion/\w+\.h",
        defines=r"Test|ParameterizedTest|ParameterizedTestParameters|Theory|TheoryDataPoints",
        adapter="criterion.c",
        wraps=("criterion_internal_test_main",),
        package="libcriterion-dev",
        libraries="-lcriterion",
        noise=r"^\[(?:----|====|FAIL|PASS|SKIP|RUN |WARN)\].*\n?",
        failure=r"^\[----\] (?P<file>[^\s:]+):(?P<line>\d+): (?P<message>.*(?:\n\[----\]  .*)*)",
    ),
    "unity": Framework(
        title="Unity",
        header=r"unity(?:_fixture)?\.h",
        defines="TEST",
        registers="RUN_TEST|RUN_TEST_CASE",
        tests_are_functions=True,
        adapter="unity.c",
        wraps=("UnityDefaultTestRun", "UnityTestRunner", "UnityConcludeTest", "setUp", "tearDown"),
        noise=r"[^\s:]*:\d+:[^:\n]+:(?:PASS|FAIL|IGNORE).*\n?|^Unity test run .*\n",
        failure=r"(?P<file>[^\s:]*):(?P<line>\d+):[^:\n]+:FAIL:? ?(?P<message>.*)",
    ),
    "check": Framework(
        title="Check",
        header=r"check\.h",
        defines="START_TEST",
        registers=r"tcase_add_\w*test\w*",
        adapter="check.c",
        wraps=("_tcase_add_test", "srunner_run_all", "srunner_run"),
        package="check",
        libraries="$(shell pkg-config --libs check)",
    ),
    "cmocka": Framework(
        title="cmocka",
        header=r"cmocka\.h",
        defines=r"(?!)",
        registers=r"cmocka_unit_test\w*",
        tests_are_functions=True,
        adapter="cmocka.c",
        wraps=("_cmocka_run_group_tests", "_skip"),
        package="libcmocka-dev",
        libraries="-lcmocka",
        noise=r"^\[[A-Z =]{10}\].*\n?|^ \d+ (?:FAILED|SKIPPED) TEST.*\n?",
        failure=r"^\[  ERROR   \] --- (?P<message>(?s:.*?))\n?"
        r"(?:\[   LINE   \] --- )?(?P<file>[^\s:]+):(?P<line>\d+): error: Failure",
    ),
    "googletest": Framework(
        title="GoogleTest",
        header=r"gtest\.h|gmock\.h",
        defines=r"TEST|TEST_F|TEST_P|TYPED_TEST",
        adapter="googletest.cpp",
        package="libgmock-dev",
        libraries="-lgmock -lgtest_main -lgtest -pthread",
        noise=r"^Running main\(\) from .*\n",
    ),
    "catch2": Framework(
        title="Catch2",
        header=r"catch\.hpp|catch_amalgamated\.hpp|catch2/catch_\w+\.hpp",
        defines=r"(?:CATCH_)?(?:TEMPLATE_)?(?:TEST_CASE|SCENARIO)(?:_METHOD)?",
        adapter="catch2.cpp",
        package="catch2",
        noise=r"^~{70,}\n(?s:.*)|^Randomness seeded to: .*\n",
    ),
    "doctest": Framework(
        title="doctest",
        header=r"doctest\.h",
        defines=r"(?:DOCTEST_)?(?:TEST_CASE|SCENARIO)(?:_FIXTURE|_TEMPLATE)?",
        adapter="doctest.cpp",
        package="doctest-dev",
        noise=r"^={70,}\n(?s:.*)|^\[doctest\] .*\n",
    ),
}
_ASSERT = r"(?P<file>[^\s:]+):(?P<line>\d+): .*: Assertion `.*' failed\.(?P<message>)"
# For programs that judge by their exit status, or write a report: the channel alone.
NO_FRAMEWORK = Framework(
    title="", header=r"(?!)", defines=r"(?!)", noise=rf"^.*{_ASSERT}\n?", failure=_ASSERT
)
