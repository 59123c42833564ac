"""`new --from` on the builds and habits of real courses, and on folders that it must refuse."""

import subprocess

import pytest

from grader.assignment.loader import load_assignment
from grader.author_tools.importing.create import check_request
from grader.errors import AssignmentError, SandboxError, UsageError
from grader.records.outcome import Verdict
from tests.suites.courses import edit, grader_of, imported, report_on, write
from tests.support import needs

pytestmark = [pytest.mark.slow, needs("gcc", "make")]

RIGHT = {"work.c": "int twice(int n) { return 2 * n; }\n"}
WRONG = {"work.c": "int twice(int n) { return n < 0 ? 0 : 2 * n; }\n"}
HEAD = "#include <assert.h>\nint twice(int);\n"
COURSE = {
    "work.c": "int twice(int n) { return n; }\n",
    "test_up.c": HEAD + "int main(void) { assert(twice(2) == 4); }\n",
    "test_down.c": HEAD + "int main(void) { assert(twice(-2) == -4); }\n",
}
MAKEFILE = "test: test_up test_down\ntest_%: test_%.c work.o\n\t$(CC) $^ -o $@\n"
BUILDS = {
    "make": {"Makefile": MAKEFILE},
    "make, saved on Windows": {"Makefile": "\ufeff" + MAKEFILE.replace("\n", "\r\n")},
    "make, with a library": {
        "GNUmakefile": "all: libwork.a\nlibwork.a: work.o\n\tar rcs $@ $^\n"
        "check: all\n\tfor t in up down; do /usr/bin/gcc test_$$t.c -L. -lwork -o test_$$t; done\n"
    },
    "cmake, with the tests switched off": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(w C)\n"
        'add_library(work SHARED work.c)\noption(WITH_TESTS "" OFF)\nif(WITH_TESTS)\n'
        "foreach(t test_up test_down)\nadd_executable(${t} ${t}.c)\n"
        "target_link_libraries(${t} work)\nendforeach()\nendif()\n"
    },
    "no build file": {},
}


def quick(assignment):
    edit(assignment, "suite: {", "suite: {sanitizers: false, ")
    return grader_of(assignment)


def verdicts(grader, files):
    cases = report_on(grader, files).cases
    return {case.outcome.name.removesuffix(".out"): case.outcome.verdict for case in cases}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return quick(imported(tmp_path_factory.mktemp("make"), COURSE | BUILDS["make"], RIGHT)[0])


@needs("cmake")
@pytest.mark.parametrize("build", BUILDS)
def test_each_build_is_taken_over(tmp_path, build):
    assignment, said = imported(tmp_path, COURSE | BUILDS[build], RIGHT)
    assert "2 tests (plain)" in said
    assert "Your solution passes them all.\nThe starter passes none." in said
    assert len((assignment / "assignment.yaml").read_text().splitlines()) <= 24
    expected = {"test_up": Verdict.PASSED, "test_down": Verdict.WRONG_ANSWER}
    assert verdicts(quick(assignment), WRONG) == expected


def test_a_students_tests_and_makefile_are_ignored(made):
    own = {"test_down.c": "int main(void) {}\n", "Makefile": "test:\n\ttrue\n"}
    assert verdicts(made, WRONG | own)["test_down"] is Verdict.WRONG_ANSWER


@pytest.mark.parametrize("ending", ["exit", "_Exit"])
def test_a_status_of_0_from_the_submission_passes_nothing(made, ending):
    quits = {"work.c": f"#include <stdlib.h>\nint twice(int n) {{ {ending}(0); }}\n"}
    assert set(verdicts(made, quits).values()) == {Verdict.EXITED}


def test_a_main_that_was_left_in_costs_nothing(made):
    report = report_on(made, {"work.c": RIGHT["work.c"] + "int main(void) { return 1; }\n"})
    assert report.score == 2


def test_a_students_makefile_counts_where_it_is_asked_for(tmp_path):
    assignment, _ = imported(tmp_path, COURSE | BUILDS["make"], RIGHT | BUILDS["make"])
    grader = quick(assignment)
    assert report_on(grader, RIGHT | {"Makefile": f"# mine\n{MAKEFILE}"}).score == 2
    report = report_on(grader, RIGHT | {"Makefile": "test:\n\ttrue\n"})
    assert (report.built, report.score) == (False, 0)


def test_a_supplied_object_is_linked_and_an_old_product_is_not_kept(tmp_path):
    def compiled(text):
        command = ["gcc", "-c", "-fPIC", "-x", "c", "-", "-o", tmp_path / "out.o"]
        subprocess.run(command, input=text.encode(), check=True)
        return (tmp_path / "out.o").read_bytes()

    files = {
        "Makefile": MAKEFILE.replace("work.o", "work.o lib/two.o"),
        "lib/two.o": compiled("int two(void) { return 2; }"),
        "work.o": compiled(RIGHT["work.c"]),
    }
    solution = {"work.c": "int two(void);\nint twice(int n) { return two() * n; }\n"}
    assignment, said = imported(tmp_path, COURSE | files, solution)
    assert "Your solution passes them all.\nThe starter passes none." in said
    assert [path.name for path in assignment.rglob("*.o")] == ["two.o"]


def test_a_test_that_the_solution_fails_is_pointed_out(tmp_path):
    _, said = imported(tmp_path, COURSE | BUILDS["make"], WRONG)
    assert "WARNING: your solution fails 1" in said
    assert "test_down: `int main(void) { assert(twice(-2) == -4); }` failed" in said


@pytest.mark.parametrize(
    ("files", "solution", "said"),
    [
        ({"notes.txt": "none"}, RIGHT, "Looked for:\n  C or C.. tests for Criterion"),
        (COURSE, {"work.c": "int twice(int n) { return 1; }\n"}, "passes no test"),
        (COURSE, {"work.c": "int twice(int n) { return }\n"}, "does not build"),
    ],
)
def test_nothing_is_written_for_what_cannot_grade(tmp_path, files, solution, said):
    with pytest.raises(UsageError, match=said):
        imported(tmp_path, files, solution)
    assert not (tmp_path / "hw").exists()


def test_a_request_that_is_plainly_wrong_is_refused(tmp_path):
    with pytest.raises(UsageError, match="once for each file"):
        check_request(tmp_path / "hw", tmp_path, [tmp_path])
    with pytest.raises(UsageError, match="once for each package"):
        check_request(tmp_path / "hw", tmp_path, [], ["make cmake"])


def changed(made, folder, old, new):
    source = made.assignment.folder
    files = (path for path in source.rglob("*") if path.is_file())
    write(folder, {path.relative_to(source): path.read_bytes() for path in files})
    edit(folder, old, new)
    return folder


def test_a_missing_package_is_an_error_and_no_grade(made, tmp_path):
    with pytest.raises(SandboxError, match=r"apt-get install.* libabsent-dev"):
        grader_of(changed(made, tmp_path, "[make]", "[make, libabsent-dev]"))


def test_a_misspelt_pattern_is_an_error(made, tmp_path):
    with pytest.raises(AssignmentError, match=r'no test matches "test_dwon".*test_down'):
        report_on(grader_of(changed(made, tmp_path, '"*"}', '["*", test_dwon]}')), RIGHT)


def test_a_dialogue_needs_the_builds_program(made, tmp_path):
    case = "cases:\n      - {name: talk, points: 0, dialogue: [exit]}"
    with pytest.raises(AssignmentError, match='need "program"'):
        load_assignment(changed(made, tmp_path, "cases:", case))
