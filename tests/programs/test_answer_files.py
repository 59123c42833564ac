"""Folders of inputs and answers: as cases, in each sandbox, in a kit, and through the importer."""

import codecs
from pathlib import Path

import pytest

from grader.answers.answer_book import AnswerBook
from grader.answers.stated import stated_input, stated_output
from grader.assignment.answer_files import find_pairs
from grader.assignment.loader import load_assignment
from grader.author_tools.answer_folders.create import import_answer_files
from grader.author_tools.built_in_copy import copy_built_in
from grader.bundle.kit import student_kit
from grader.bundle.kit_assignment import kit_assignment_files
from grader.bundle.portable import portable_assignment_files
from grader.errors import AssignmentError, UsageError
from tests.engine.library import failures, grader_of, report_on
from tests.programs.course import C, assignment, grader_for, program, write
from tests.sandboxes import BACK_ENDS, sandbox_or_skip
from tests.support import host_sandbox, needs

pytestmark = needs("gcc")
# Copies its input, or the file that it is given.
CAT = program(
    'FILE *in = argc > 1 ? fopen(argv[1], "rb") : stdin;\n'
    "for (int c; (c = getc(in)) != EOF;) putchar(c);"
)
BYTES = bytes(range(256)) + b"\r\n"
FILES = {
    "tests/text.in": "one\n",
    "tests/text.out": "one\n",
    "tests/binary.in": BYTES,
    "tests/binary.out": BYTES,
    "tests/file/args": "a.bin",
    "tests/file/a.bin": BYTES,
    "tests/file/output": BYTES,
    "secret/1.in": "the hidden input has many words\n",
    "secret/1.ans": "the hidden input has many words\n",
}
PART = "answer_files: [tests, {folder: secret, visibility: hidden, points: 2}]"
DIALOGUE = {"echo": "dialogue: [{send: hi}, {expect: hi}, reject, eof, {exit: 0}]"}


def cat_grader(folder, files=None, top=C, **options):
    top += "limits: {idle_seconds: 0.3}\n"
    return grader_for(folder, DIALOGUE, FILES | (files or {}), top, PART, 6, **options)


@pytest.mark.parametrize(
    ("given", "answer", "name"),
    [
        ("01.in", "01.ans", "01"),
        ("a/exit_early.IN", "a/exit_early.OUT", "a/exit_early"),
        ("input1.txt", "output1.txt", "1"),
        ("in.7.2.txt", "out.7.2.txt", "7.2"),
        ("in.3", "out.3", "3"),
        ("t1_input.txt", "t1_expected_output.txt", "t1"),
        ("t1.in.txt", "t1.out.txt", "t1"),
        ("empty_input.in", "empty_input.expected", "empty_input"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("inputs/run_all.txt", "expected/run_all.txt", "run_all"),
        ("in/a.in", "out/a.out", "a"),
        ("a.in", "a.out", "a"),
        ("3/input", "3/output", "3"),
    ],
)
def test_the_usual_layouts_are_found(tmp_path, given, answer, name):
    others = ["README.md", "main.c", "output.c", "notes.txt", "Makefile.in", ".hidden.in"]
    [pair] = find_pairs(write(tmp_path, dict.fromkeys([given, answer, *others], "1")))
    assert (pair.name, pair.by_role) == (name, {"stdin": given, "stdout": answer})


def test_pairs_are_in_natural_order_and_ans_beats_out(tmp_path):
    names = ["10.in", "10.out", "2.in", "2.out", "2.ans"]
    pairs = find_pairs(write(tmp_path, dict.fromkeys(names, "")))
    assert [pair.by_role["stdout"] for pair in pairs] == ["2.ans", "10.out"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"t/1.in": "", "t/1.out": "", "t/2.in": ""}, "1 input has no answer file"),
        ({"t/notes.txt": ""}, "holds no answer files. Looked for"),
        ({}, 'there is no folder "t"'),
        ({"t/1/output": "", "t/1/run.sh": "./a | sort"}, "no shell runs here"),
        ({"t/1.out": "", "t/1.args": "'a"}, "cannot be read"),
        ({"t/1/output": "", "t/1/settings.yml": "weight: much"}, "must be a number"),
    ],
)
def test_a_folder_that_would_lose_a_test_is_refused(tmp_path, files, said):
    with pytest.raises(AssignmentError, match=said):
        assignment(tmp_path, {}, files, part="answer_files: [t]", points=1)


def test_weights_arguments_and_statuses_are_read(tmp_path):
    files = {
        "t/a/output": "",
        "t/a/run.sh": "#!/bin/sh\r\n./fib 1 'b c'\r\n",
        "t/a/settings.yml": "weight: 3",
        "t/b.out": "",
        "t/b.rc": "2\n",
    }
    a, b = assignment(tmp_path, {}, files, part="answer_files: t", points=8).spec.cases
    assert (a.name, a.points, a.runs[0].args) == ("t/a", 6, ("1", "b c"))
    assert (b.name, b.points, b.runs[0].exit_status) == ("t/b", 2, 2)


@pytest.mark.parametrize(
    "saved",
    [b"\xc3\xa9\r\n", b"\xc3\xa9\r", codecs.BOM_UTF8 + b"\xc3\xa9\n", "é\r\n".encode("utf-16")],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, saved):
    files = {"t/1.in": saved, "t/1.out": saved}
    loaded = assignment(tmp_path, {}, files, part="answer_files: [t]", points=1)
    [run] = loaded.spec.cases[0].runs
    assert stated_input(loaded, run).stdin == stated_output(loaded, run).stdout.decode() == "é\n"


@pytest.mark.parametrize("back_end", BACK_ENDS)
@pytest.mark.slow
def test_answer_files_and_dialogues_run_in_each_sandbox(tmp_path, back_end):
    grader = cat_grader(tmp_path, sandbox=sandbox_or_skip(back_end))
    assert report_on(grader, CAT, "cat.c").score == 6
    report = report_on(
        grader,
        CAT.replace("int c", "char c").replace("putchar(c)", "putchar(c == 'i' ? 0 : c)"),
        "cat.c",
    )
    assert set(failures(report)) == {"echo", "tests/binary", "tests/file", "secret/1"}


def test_a_portable_copy_grades_alike(tmp_path):
    files = portable_assignment_files(cat_grader(tmp_path / "a").assignment)
    assert report_on(grader_of(write(tmp_path / "b", files)), CAT, "cat.c").score == 6


def test_a_kit_holds_binary_files_and_nothing_hidden(tmp_path):
    extra = {"private.txt": "hidden notes", "public.txt": "for all"}
    top = C + "data: [private.txt]\nkit_data: [public.txt]\n"
    files = kit_assignment_files(cat_grader(tmp_path / "a", extra, top))
    assert "public.txt" in files
    assert not [name for name, content in files.items() if b"hidden" in content or "secret" in name]
    assert report_on(grader_of(write(tmp_path / "b", files)), CAT, "cat.c").score == 4


def test_a_kit_judges_results_as_the_staff_do(tmp_path):
    cases = {
        "shown": "compare: results, runs: [{args: [5], stdout: 5 is odd}]",
        "kept": "visibility: hidden, compare: results, runs: [{args: [6], stdout: 6 is even}]",
    }
    files = kit_assignment_files(grader_for(tmp_path / "a", cases))
    assert not any(b"even" in content for content in files.values())
    report = report_on(grader_of(write(tmp_path / "b", files)), program('puts("5 is even");'))
    assert failures(report) == {"shown": "wrong_answer"}


@pytest.mark.slow
def test_a_hidden_answer_left_in_the_starter_stops_the_kit(tmp_path):
    files = {"starter/example.txt": FILES["secret/1.ans"]}
    grader = cat_grader(tmp_path, files, C + "starter: starter\n")
    with pytest.raises(AssignmentError, match=r"example\.txt holds secret/1"):
        student_kit(grader.assignment, host_sandbox())


def test_stored_answers_of_format_2_still_open():
    book = AnswerBook.model_validate_json(Path(__file__).with_name("answers-2.json").read_bytes())
    [run] = book.runs["tests/binary"]
    assert run.given.stdin.encode("utf-8", "surrogateescape") == run.output.stdout == BYTES
    assert (run.output.exit_status, book.wording.learnt) == (None, True)


def test_a_course_folder_is_imported_without_a_solution(tmp_path):
    told = import_answer_files(tmp_path / "hw", write(tmp_path / "old", FILES), [], host_sandbox())
    assert "4 cases (1 hidden)" in told
    assert report_on(grader_of(tmp_path / "hw"), CAT, "any.c").score == 100


def test_the_importer_finds_data_files_and_a_match_that_the_solution_passes(tmp_path):
    solution = CAT.replace("stdin", 'fopen("table.txt", "r")')
    old = write(tmp_path / "old", {"t/1.out": "a b\n", "table.txt": "a  b\n", "s.c": solution})
    told = import_answer_files(tmp_path / "hw", old, [old / "s.c"], host_sandbox())
    assert "compared by tokens" in told
    assert "given table.txt" in told


def test_nothing_is_written_if_the_solution_fails(tmp_path):
    old = write(tmp_path / "old", {"1.in": "a", "1.out": "b", "s.c": CAT})
    with pytest.raises(UsageError, match="fails 1 case"):
        import_answer_files(tmp_path / "hw", old, [old / "s.c"], host_sandbox())
    assert not (tmp_path / "hw").exists()


@pytest.mark.slow
def test_a_kattis_problem_keeps_its_flags_groups_and_verdicts(tmp_path):
    files = {
        "problem.yaml": "name: {en: Echo}\nvalidator_flags: float_tolerance 0.1",
        "data/secret/a/testdata.yaml": "accept_score: 40\ngrader_flags: min",
        "submissions/accepted/cat.c": CAT,
        "submissions/run_time_error/status.c": CAT.replace("putchar(c);", "putchar(c); return 1;"),
    }
    for name in ("sample/1", "secret/a/1", "secret/a/2"):
        files |= {f"data/{name}.in": "Yes 1.05", f"data/{name}.ans": "YES 1"}
    told = import_answer_files(tmp_path / "hw", write(tmp_path / "old", files), [], host_sandbox())
    assert "2 of 2 filed submissions" in told
    cases = load_assignment(tmp_path / "hw").spec.cases
    assert [(c.points, c.visible, len(c.runs)) for c in cases] == [(0, True, 1), (40, False, 2)]


VALIDATORS = {
    "output_validators/factor/v.c": """\
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int number, factor;
    char path[99];
    fscanf(fopen(argv[1], "r"), "%d", &number);
    if (scanf("%d", &factor) != 1) return 1;
    if (factor >= atoi(argv[5]) && number % factor == 0) return 42;
    sprintf(path, "%sjudgemessage.txt", argv[3]);
    fprintf(fopen(path, "w"), "%d is no factor", factor);
    return 43;
}""",
    "output_validator/v.py": """\
import sys
number, factor = int(open(sys.argv[1]).read()), int(input())
if factor >= int(sys.argv[5]) and number % factor == 0:
    sys.exit(42)
open(sys.argv[3] + "judgemessage.txt", "w").write(f"{factor} is no factor")
sys.exit(43)
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("validator", VALIDATORS)
def test_a_problems_own_validator_judges(tmp_path, validator):
    files = {
        "problem.yaml": "validation: custom\nvalidator_flags: least 2",
        validator: VALIDATORS[validator],
        "data/sample/1.in": "15",
        "data/sample/1.ans": "composite",
    }
    import_answer_files(tmp_path / "hw", write(tmp_path / "old", files), [], host_sandbox())
    grader = grader_of(tmp_path / "hw")
    outcomes = [
        report_on(grader, program(f'puts("{said}");'), "main.c", feedback=False).cases[0].outcome
        for said in ("5", "1", "five")
    ]
    assert [each.verdict.value for each in outcomes] == ["passed", "wrong_answer", "needs_review"]
    assert "1 is no factor" in outcomes[1].summary


def test_a_problem_whose_validator_cannot_be_run_is_refused(tmp_path):
    files = {"problem.yaml": "validation: custom", "output_validators/V.java": ""}
    source = write(tmp_path / "old", files | {"data/sample/1.in": "", "data/sample/1.ans": "1"})
    with pytest.raises(UsageError, match=r"just one in C, C\+\+ or Python"):
        import_answer_files(tmp_path / "hw", source, [], host_sandbox())
    assert not (tmp_path / "hw").exists()


@pytest.mark.parametrize("name", ["poker", "bridge"])
def test_a_copy_of_a_built_in_is_whole_and_keeps_its_comments(tmp_path, name):
    copy_built_in(name, tmp_path / "own")
    copy, original = load_assignment(tmp_path / "own"), load_assignment(name)
    assert copy.spec.parts == original.spec.parts
    assert sorted(copy.files.values()) == sorted(original.files.values())
    texts = [(each.folder / "assignment.yaml").read_text() for each in (copy, original)]
    assert texts[0] == texts[1].replace("../../", "")
    assert (copy.folder / copy.spec.examples).is_dir()
    with pytest.raises(UsageError, match="never overwritten"):
        copy_built_in(name, tmp_path / "own")
