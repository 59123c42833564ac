"""Inputs and answers, and the author's mistakes that only show once the reference runs."""

import pytest

from grader.assignment.loader import load_assignment
from grader.bundle.kit_assignment import kit_assignment_files
from grader.bundle.portable import portable_assignment_files
from grader.errors import AssignmentError, SandboxError, UsageError
from tests.engine.library import DRIVER, failures, grader_of, report_on, source, write_library
from tests.support import needs

pytestmark = needs("gcc")
IN_PYTHON = ("reference: {", "reference: {python: answers.py, ")
ANSWERS = """\
def twice(n): return 2 * n
def total(items): return sum(items)
def twice_total(items): return 2 * sum(items)
def box_new(value): return [value]
def box_get(box): return box[0]
def box_free(box): box.clear()
"""


def unpack(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_python_reference_and_a_c_solution_give_the_same_tables(tmp_path, library):
    in_python = grader_of(write_library(tmp_path, IN_PYTHON, answers_py=ANSWERS)).prepared.tables
    for name, table in library.prepared.tables.items():
        assert (table.inputs.data, table.answers.data) == (
            in_python[name].inputs.data,
            in_python[name].answers.data,
        )


def test_the_seed_changes_generated_inputs_only(tmp_path):
    folder = write_library(tmp_path, IN_PYTHON, answers_py=ANSWERS)
    first, second = (grader_of(folder, seed).prepared.tables for seed in (1, 2))
    changed = {name for name in first if first[name].inputs.data != second[name].inputs.data}
    assert changed == {"twice seeded", "total seeded", "twice_total seeded"}


def test_inputs_on_which_the_solution_misbehaves_are_dropped(tmp_path):
    overflowing = (
        "int twice(int n) { volatile int big = n > 50 ? 2147483647 : 0; big += n; return 2 * n; }"
    )
    grader = grader_of(write_library(tmp_path, solution_c=source(twice=overflowing)))
    kept = [call.inputs["n"] for call in grader.answered("twice seeded")]
    assert max(kept) <= 50
    assert grader.dropped_inputs == {"twice seeded": 50 - len(kept)} != {"twice seeded": 0}


@pytest.mark.parametrize(
    ("changes", "files", "message"),
    [
        ([("expect: 8", "expect: 9")], {}, r"yaml:\d+: .*expects returned to be 9, but .* says 8"),
        ([IN_PYTHON], {"answers_py": ANSWERS.replace("twice(", "twise(")}, 'did you mean "twise"'),
        ([IN_PYTHON], {"answers_py": ANSWERS.replace("2 * n", "n.x")}, r"answers\.py:1: Attribute"),
        ([IN_PYTHON], {"answers_py": ANSWERS.replace("2 * n", "'a'")}, "does not fit the declared"),
        ([IN_PYTHON], {"answers_py": "def ("}, "SyntaxError"),
        ([], {"driver_c": DRIVER + "oops"}, r"driver\.c does not compile"),
        ([], {"driver_c": DRIVER.replace("(box_get)", "(other)")}, r"no GRADER_FUNCTION\(box_get"),
        (
            [],
            {"driver_c": DRIVER.replace("twice((int)grader_int())", "8")},
            "did not read the inputs",
        ),
        ([], {"solution_c": source(twice="int twice(")}, "model solution does not build"),
        ([], {"solution_c": source(twice="int twice(int n) { abort(); }")}, "crashed with SIGABRT"),
        ([("-std=c17", "-std=c1717")], {}, "flags under"),
    ],
)
def test_the_authors_mistake_is_an_error_and_never_a_score(tmp_path, changes, files, message):
    grader = grader_of(write_library(tmp_path, *changes, **files))
    with pytest.raises(AssignmentError, match=message):
        report_on(grader, source(), only="twice typed", overlap=False)


def test_no_compiler_is_a_fault_of_the_machine(tmp_path):
    grader = grader_of(write_library(tmp_path, ("compiler: gcc", "compiler: no-such-cc")))
    with pytest.raises(SandboxError, match="found no no-such-cc"):
        report_on(grader, source())


def test_weights_are_no_part_of_the_fingerprint(tmp_path):
    def fingerprint(*changes):
        return grader_of(write_library(tmp_path, *changes)).fingerprint

    reweighted = fingerprint(("points: 20", "points: 24"), ("points: 4", "points: 6"))
    assert fingerprint() == reweighted != fingerprint(("1 2 3", "1 2 4"))


def test_a_kit_judges_visible_cases_as_the_assignment_does(tmp_path, library):
    files = kit_assignment_files(library)
    assert set(files) == {"assignment.yaml", "answers.json", "lib.h", "driver.c"}
    kit = grader_of(unpack(files, tmp_path))
    report = report_on(kit, source(total="int total(const int *v, int n) { return n; }"))
    assert failures(report) == dict.fromkeys(("total typed", "twice_total seeded"), "wrong_answer")
    assert (report.from_kit, report.max_score, report.advice[-1].kind) == (True, 12, "consequence")
    with pytest.raises(UsageError, match="one seed only"):
        grader_of(tmp_path, seed=99)


@pytest.mark.parametrize("name", ["poker", "bridge"])
def test_a_portable_copy_has_the_same_cases_and_stays_in_its_folder(tmp_path, name):
    original = load_assignment(name)
    copy = load_assignment(unpack(portable_assignment_files(original), tmp_path))
    assert copy.spec.parts == original.spec.parts
    assert sorted(copy.files.values()) == sorted(original.files.values())
    assert not any(".." in path for path in copy.files)
