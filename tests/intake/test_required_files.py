import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.languages.registry import select_submission
from tests.intake.assignments import HEADER, OTHER_WORK, PROGRAM, STARTER, WORK, library

LIBRARY = library()
CLEAN = {"twice.c": WORK.decode()}


def select(files, **options):
    return select_submission(LIBRARY, files, **options)


def test_a_plain_submission_has_no_notes():
    submission = select({"twice.c": WORK})
    assert (submission.sources, submission.units) == (CLEAN, ("twice.c",))
    assert (submission.notes, submission.problem) == ((), None)


@pytest.mark.parametrize(
    "path",
    [
        "hw3/src/twice.c",
        "Twice.C",
        "twice-1.c",
        "twice (1).c",
        "twice(2)-1.c",
        "twice 2.c",
        "twice - Copy.c",
        "twice.c.txt",
        "twice.c-1.txt",
        "twice.c.c",
        "twice-0a1b2c3d-0000-4000-8000-0123456789ab.c",
        "übung/mine.c",
        "twice.txt",
        "twice",
        "-rf.c",
    ],
)
def test_the_file_is_found_under_another_name_with_a_note(path):
    submission = select({path: WORK, "notes.txt": b"hello", "a.out": b"\x7fELF"})
    assert submission.sources == CLEAN
    assert submission.origins == {"twice.c": path}
    assert submission.notes == (f"{path} was taken as twice.c.",)


@pytest.mark.parametrize(
    "beside",
    [
        {"copy/twice.c": WORK},
        {"copy/twice.c": WORK.replace(b"\n", b"\r\n")},
        {"twice.c": STARTER},
        {"twice.c": STARTER.replace(b"\n", b"\r\n")},
        {"twice.c": b""},
        {"__MACOSX/twice.c": b"\0\5\26\7", "mine/._twice.c": b"\0\5\26\7"},
        {".grader/assignment/twice.c": OTHER_WORK},
        {"mine/twice_old.c": OTHER_WORK},
    ],
)
def test_copies_starters_and_clutter_do_not_block_real_work(beside):
    assert select({"mine/twice.c": WORK} | beside).sources == CLEAN


def test_work_under_another_name_wins_over_the_untouched_starter():
    assert select({"twice.c": STARTER, "mine.c": WORK}).sources == CLEAN


def test_the_starter_alone_is_graded_with_a_note():
    assert select({"twice.c": STARTER}).notes == ("twice.c is the starter file, unchanged.",)


@pytest.mark.parametrize(
    "names", [("twice.c", "old/twice.c"), ("twice.c", "twice-1.c"), ("a.c", "b.c")]
)
def test_two_different_files_are_ambiguous(names):
    submission = select(dict(zip(names, (WORK, OTHER_WORK), strict=True)))
    assert submission.problem.kind == "ambiguous"
    assert all(name in submission.problem.message for name in names)
    assert not submission.sources


def test_in_a_working_folder_the_file_at_the_top_is_meant():
    files = {"twice.c": WORK, "old/twice.c": OTHER_WORK}
    assert select(files, prefer_top=True).sources == CLEAN


def test_missing_says_what_was_expected_and_found():
    problem = select({"report.pdf": b"%PDF-", "lab2.c": PROGRAM}).problem
    assert problem.kind == "missing"
    assert problem.message == "Expected twice.c, and found lab2.c and report.pdf."
    assert select({}).problem.message == "Expected twice.c, and found no file."


def test_work_in_the_wrong_language_or_a_closed_archive_needs_a_human():
    assert select({"twice.cpp": WORK}).problem.kind == "ambiguous"
    assert select({"hw3.rar": b"Rar!"}).problem.kind == "refused"


def test_provided_files_are_ignored_and_noted_only_when_changed():
    quiet = {"twice.h": HEADER, "main.c": PROGRAM, "try.c": PROGRAM, "test_twice.c": PROGRAM}
    assert select({"twice.c": WORK, "verdict.yaml": b"score: 1"} | quiet).notes == ()
    submission = select({"twice.c": WORK, "twice.h": b"long twice();", "Makefile": b"x:"})
    assert submission.sources == CLEAN
    assert submission.notes == (
        "Makefile differs from the assignment's own Makefile, and was ignored.",
        "twice.h differs from the assignment's own twice.h, and was ignored.",
    )


def test_the_students_own_header_comes_along_and_an_unused_source_is_named():
    source = b'#include "../Twice.h"\n#include "inc/help.h"\n'
    submission = select({"twice.c": source, "inc/help.h": b"int x;", "more.c": b"int y;"})
    assert submission.sources == {
        "twice.c": '#include "twice.h"\n#include "help.h"\n',
        "help.h": "int x;",
    }
    assert submission.units == ("twice.c",)
    assert "Only twice.c is built, and not more.c." in submission.notes


def test_several_required_files_keep_their_folders_and_order():
    assignment = library(submission={"files": ["b/unit.c", "a/unit.c", "own.h"]})
    files = {"x/a/unit.c": b'#include "OWN.h"', "x/b/unit.c": b"int b;", "x/own-1.h": b"int h;"}
    submission = select_submission(assignment, files)
    assert submission.units == ("b/unit.c", "a/unit.c")
    assert submission.sources["a/unit.c"] == '#include "../own.h"'


TEXT = "/* café */\n" + WORK.decode()


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (codecs.BOM_UTF8 + TEXT.encode(), "byte-order mark"),
        (TEXT.replace("\n", "\r\n").encode(), "CRLF"),
        (TEXT.replace("\n", "\r\r\n").encode(), "CRLF"),
        (TEXT.replace("\n", "\r").encode(), "CR line"),
        (TEXT.encode("utf-16"), "UTF-16"),
        (TEXT.encode("utf-16-be"), "UTF-16"),
        (TEXT.encode("latin-1"), "Latin-1"),
        (TEXT.encode() + b"\x1a", "Ctrl-Z"),
    ],
)
def test_any_way_of_saving_gives_the_same_source(data, said):
    submission = select({"twice.c": data})
    assert submission.digest == select({"twice.c": TEXT.encode()}).digest
    assert said in submission.notes[0]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"%PDF-1.7 ...", "a PDF document"),
        (b"{\\rtf1\\ansi int twice", "Rich Text"),
        (b"\x7fELF\2\1\1", "a compiled program"),
        (b"<!DOCTYPE html><html>", "a web page"),
        (bytes(range(256)) * 4, "binary data"),
        (b"int x;\n" * 300_000, "limit of 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_source_is_refused_by_name(data, said):
    problem = select({"twice.c": data}).problem
    assert problem.kind == "refused"
    assert said in problem.message


@given(st.binary(max_size=200))
def test_any_bytes_give_clean_text_or_a_problem(data):
    submission = select({"twice.c": data})
    if submission.problem is None:
        assert b"\r" not in submission.sources["twice.c"].encode("utf-8")
    else:
        assert submission.problem.kind == "refused"
