"""The kit's verifier, shown to refuse each kind of leak and to let an honest starter through."""

import gzip
import json
import sys
from pathlib import Path

import pytest

from grader.assignment.loader import load_assignment
from grader.basics import resources
from grader.bundle import kit
from grader.bundle.archive import zipped
from grader.bundle.kit_assignment import kit_assignment_files
from grader.bundle.leaks import find_leaks
from grader.errors import AssignmentError
from grader.sandbox.choose import choose_sandbox
from tests.bundle.support import (
    DIGITS,
    HEADER,
    MODEL_POKER,
    OTHER_SOLUTION,
    REFERENCE,
    SOLUTION,
    STUB,
    WHEEL_MISSED,
    files_of,
    make_bundle,
    write_digits,
)
from tests.support import ROOT, run_grader

MODEL = "the model solution of digits"
BODY = SOLUTION[SOLUTION.index("int digit_sum") :]
COMMENTED = "".join(f"// {line}\n" for line in SOLUTION.splitlines())
LEAKS = {
    "digits.c.bak": (SOLUTION, MODEL),
    "saved-on-windows.txt": (SOLUTION.replace("\n", "\r\n").encode("utf-16"), MODEL),
    "reformatted.c": (" ".join(SOLUTION.split()).replace("of the digits", "running"), MODEL),
    "commented.c": (STUB + COMMENTED, MODEL),
    "switched-off.c": (f"#ifdef SOLUTION\n{SOLUTION}#else\n{STUB}#endif\n", MODEL),
    "inline.h": (f"{HEADER}static inline {BODY}", "model solution of digits"),
    "old.zip": (zipped({"old/digits.c": SOLUTION.encode()}), MODEL),
    "nested.zip": (zipped({"a.zip": zipped({"a.c": b""})}), "holds a compressed archive"),
    "old.tar.gz": (gzip.compress(SOLUTION.encode()), "is a compressed archive"),
    "a.out": (Path(sys.executable).read_bytes()[:64], "is compiled code"),
    "reference.pyc": ("", "is compiled code"),
    "answers.py": (REFERENCE, "the reference of digits"),
    "sample.c": (OTHER_SOLUTION, "the example submission recursive"),
    "cases.yaml": (DIGITS, 'the hidden case "negative numbers"'),
    "generated.yaml": ("- {name: 'seeded numbers', points: 3}", 'hidden case "seeded numbers"'),
    "tests.c": ("int tried[] = {-4711, -90210, -31337, -8086, -6502};", '"negative numbers"'),
    "last-week.c": (MODEL_POKER.read_text(), "the model solution of poker"),
    "cards.py": ((ROOT / "reference" / "poker.py").read_text(), "the reference of poker"),
}


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    digits = load_assignment(write_digits(tmp_path_factory.mktemp("digits")))
    files = {name: content for name, (content, _) in LEAKS.items()}
    files |= {"digits.c": STUB, "digits.h": HEADER, "notes.md": "Try negative numbers, like -4711."}
    files = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    return {leak.file: leak.problem for leak in find_leaks(files, "harness", digits, frozenset())}


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_named(problems, name):
    assert LEAKS[name][1] in problems[name]


def test_honest_files_are_let_through(problems):
    assert set(problems) == set(LEAKS)


def test_a_built_ins_hidden_case_is_a_leak_unless_the_author_shows_one_of_that_name(tmp_path):
    name = next(case.name for case in load_assignment("poker").spec.cases if not case.visible)
    files = {"cases.yaml": f"- name: {name}".encode()}

    def leaks(assignment_text):
        digits = load_assignment(write_digits(tmp_path, {"assignment.yaml": assignment_text}))
        return [leak.problem for leak in find_leaks(files, "harness", digits, frozenset())]

    assert leaks(DIGITS) == [f'holds the hidden case "{name}" of poker']
    assert leaks(DIGITS.replace("small numbers", json.dumps(name))) == []


def refusal(tmp_path, changes):
    out = tmp_path / "kit.zip"
    out.write_bytes(b"last week's kit")
    folder = write_digits(tmp_path / "digits", changes)
    done = run_grader("bundle", folder, "--for", "students", "--out", out)
    assert done.returncode == 2, done.stdout + done.stderr
    assert out.read_bytes() == b"last week's kit"
    return done.stderr


@pytest.mark.slow
def test_a_solution_left_as_the_starter_is_refused(tmp_path):
    assert f"digits.c holds {MODEL}" in refusal(tmp_path, {"starter/digits.c": SOLUTION})


def test_a_starter_that_solves_it_in_unknown_words_is_refused(tmp_path):
    unknown = "int digit_sum(int v) { return v<0 ? digit_sum(-v) : v ? v%10+digit_sum(v/10) : 0; }"
    assert "digits.c already earns 10 of 10" in refusal(tmp_path, {"starter/digits.c": unknown})


@pytest.mark.slow
def test_an_example_that_does_not_build_cannot_pose_as_the_starter(tmp_path):
    broken = OTHER_SOLUTION.replace("return 0;", "return zero;")
    message = refusal(tmp_path, {"starter/digits.c": broken, "examples/recursive/digits.c": broken})
    assert "digits.c holds the example submission recursive" in message


@pytest.mark.slow
def test_allow_ships_that_file_and_no_other(tmp_path):
    changes = {"starter/worked.txt": OTHER_SOLUTION}
    folder = write_digits(tmp_path / "digits", changes)
    out = make_bundle(folder, "students", tmp_path / "kit.zip", "--allow", "worked.txt")
    assert files_of(out)["worked.txt"] == OTHER_SOLUTION.encode()
    write_digits(folder, changes | {"starter/more.txt": SOLUTION})
    done = run_grader("bundle", folder, "--for", "students", "--out", out, "--allow", "worked.txt")
    assert "more.txt holds" in done.stderr
    assert "worked.txt" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("planted", "named"),
    [
        (resources.BUILT_IN_ASSIGNMENTS / "poker" / "generators.py", "the generators of poker"),
        (WHEEL_MISSED, "of poker"),
    ],
)
def test_a_slip_of_the_bundler_itself_is_caught(tmp_path, monkeypatch, planted, named):
    honest = kit.bundle_contents
    extra = {"harness/grader/data/planted": planted.read_bytes()}
    monkeypatch.setattr(kit, "bundle_contents", lambda *arguments: honest(*arguments) | extra)
    digits = load_assignment(write_digits(tmp_path))
    with pytest.raises(AssignmentError, match=f"data/planted holds .*{named}"):
        kit.student_kit(digits, choose_sandbox("auto", allow_unprotected=True))


@pytest.mark.slow
def test_recorded_answers_of_a_hidden_case_are_caught(tmp_path, monkeypatch):
    def careless(grader):
        files = kit_assignment_files(grader)
        book = json.loads(files["answers.json"])
        book["calls"]["seeded numbers"] = book["calls"]["small numbers"]
        return files | {"answers.json": json.dumps(book).encode()}

    monkeypatch.setattr(kit, "kit_assignment_files", careless)
    digits = load_assignment(write_digits(tmp_path))
    with pytest.raises(RuntimeError, match="not just the visible cases"):
        kit.student_kit(digits, choose_sandbox("auto", allow_unprotected=True))


def test_hidden_inputs_and_names_are_in_no_file_of_a_kit(bundle_of):
    everything = b"\n".join(files_of(bundle_of("digits", "students")).values())
    assert b"small numbers" in everything
    for withheld in (b"name: negative numbers", b"seeded numbers", b"90210", b"rest /= 10"):
        assert withheld not in everything
