import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.languages.c.select.outline import defines_main, functions_of, includes_of
from grader.languages.registry import select_submission
from tests.intake.assignments import PROGRAM, make_assignment
from tests.support import needs

ANY = make_assignment()
MAIN = b'#include "hand.h"\nint main() { return points(); }\n'
HAND = b'#include "hand.h"\nint points() { return 7; }\n'
HEADER = b"int points();\n"


def select(files, **options):
    return select_submission(ANY, files, **options)


@needs("g++")
@pytest.mark.parametrize(
    "files",
    [
        {"src/main.cpp": MAIN, "src/hand.cpp": HAND, "include/hand.h": HEADER},
        {"Main.CPP": MAIN, "Hand.cxx": HAND, "HAND.H": HEADER},
        {"main-1.cpp": MAIN, "hand-1.cc": HAND, "hand-1.h": HEADER},
        {"m.cpp": MAIN.replace(b'"hand.h"', b'"inc\\hand.h"'), "h.C": HAND, "inc/hand.h": HEADER},
        {"m.cpp": MAIN.replace(b'"hand.h"', b"<hand.h>"), "h.cpp": HAND, "hand.h": HEADER},
        {"m.cpp": MAIN.replace(b"hand.h", b"hand.cpp"), "hand.cpp": HAND, "hand.h": HEADER},
        {"a/x.cpp": MAIN, "b/x.cpp": HAND, "hand.h": HEADER},
        {"-o.cpp": MAIN, "@args.cpp": HAND, "hand.h": HEADER},
        {"m.cpp": b"int points(); int main() { return points(); }", "h.cpp": HAND[18:]},
        {"m.cpp": b"extern int n; int main() { return n; }", "n.cpp": b"int n = 7; void f() {}"},
        {"m.cpp": MAIN, "h.cpp": HAND, "hand.h": HEADER, "scratch.cpp": b"void f() { oops }"},
        {"m.cpp": MAIN, "h.cpp": HAND + b"#ifdef T\nint main() {}\n#endif\n", "hand.h": HEADER},
        {"m.cpp": MAIN, "h.cpp": HAND, "hand.h": HEADER, "tests/t.cpp": PROGRAM},
        {"m.cpp": MAIN, "h.cpp": HAND, "hand.h": HEADER, "b/CMakeFiles/id.cpp": PROGRAM},
        {
            "m.cpp": b"namespace n { int f(); } int main() { return n::f(); }",
            "n.cpp": b"void unused() {} namespace n { int f() { return 7; } }",
        },
        {"test.cpp": MAIN, "h.cpp": HAND, "hand.h": HEADER},
    ],
    ids=lambda files: "+".join(files),
)
def test_the_units_build_into_the_students_program(files, tmp_path):
    submission = select(files)
    for name, text in submission.sources.items():
        (tmp_path / name).write_text(text)
    subprocess.run(["g++", *submission.units, "-o", "program"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "program"]).returncode == 7


@pytest.mark.parametrize(
    ("path", "data", "name"),
    [
        ("bridge.c", PROGRAM, "bridge.c"),
        ("bridge.C", PROGRAM, "bridge.cpp"),
        ("BRIDGE.C", PROGRAM, "BRIDGE.c"),
        ("BRIDGE.C", b"#include <iostream.h>\nvoid main() {}", "BRIDGE.cpp"),
        ("bridge.c", b"#include <iostream>\nint main() {}", "bridge.cpp"),
        ("bridge.cpp.txt", PROGRAM, "bridge.cpp"),
        ("answer.txt", b"#include <iostream>\nint main() {}", "answer.cpp"),
        ("my brïdge (1).cpp", PROGRAM, "my_bridge_1_.cpp"),
    ],
)
def test_the_name_that_is_built_tells_the_language(path, data, name):
    assert select({path: data, "bridge.txt": b"N 4H TD"}).units == (name,)


@pytest.mark.parametrize(
    "files",
    [
        {"a.cpp": PROGRAM, "b.cpp": PROGRAM + b"int x;"},
        {"m.cpp": MAIN, "hand.cpp": HAND, "old.cpp": HAND.replace(b"7", b"6"), "hand.h": HEADER},
        {"a/m.cpp": MAIN, "a/hand.h": HEADER, "b/m.cpp": MAIN, "b/hand.h": HEADER + b"int x;"},
        {"m.cpp": MAIN, "a/hand.h": HEADER, "b/hand.h": HEADER + b"int x;"},
    ],
    ids=["two-mains", "two-modules", "same-main-other-header", "two-headers"],
)
def test_rival_versions_are_ambiguous(files):
    assert select(files).problem.kind == "ambiguous"


def test_a_whole_copy_of_the_project_is_not_a_rival():
    project = {"m.cpp": MAIN, "hand.cpp": HAND, "hand.h": HEADER}
    twice = project | {f"backup/{name}": data for name, data in project.items()}
    assert select(twice).digest == select(project).digest


def test_the_starters_source_is_the_students_to_change_and_no_rival_if_untouched():
    assignment = make_assignment({"starter/bridge.c": PROGRAM}, starter="starter")
    changed = PROGRAM + b"int x;"
    assert select_submission(assignment, {"bridge.c": changed}).units == ("bridge.c",)
    assert select_submission(assignment, {"bridge.c": PROGRAM, "b.c": changed}).units == ("b.c",)


def test_in_a_working_folder_the_program_at_the_top_is_meant():
    files = {"m.cpp": MAIN, "hand.cpp": HAND, "hand.h": HEADER, "lab1/x.cpp": PROGRAM}
    assert select(files, prefer_top=True).units == ("m.cpp", "hand.cpp")


def test_a_standard_header_is_never_the_students():
    source = b"#include <string.h>\nint main() {}"
    assert list(select({"m.cpp": source, "String.h": b"class String;"}).sources) == ["m.cpp"]


def test_no_source_is_missing():
    problem = select({"bridge.exe": b"MZ", "bridge.txt": b"N 4H"}).problem
    assert problem.kind == "missing"
    assert problem.message.startswith("Expected a C or C++ source file, and found bridge.exe")


def test_too_many_sources_are_refused():
    problem = select({f"{number}.c": b"int x%d;" % number for number in range(201)}).problem
    assert "limit of 200 files" in problem.message


def test_the_outline_reads_past_comments_strings_and_dead_code():
    text = (
        '// #include "a.h"\n#include "b.h" /* int main() { */\n#if 0\nint main() {}\n#endif\n'
        'const char *s = "int main() {"; static int own() {}\nint Hand::size(int n) const { }'
    )
    assert [include.name for include in includes_of(text)] == ["b.h"]
    assert not defines_main(text)
    assert functions_of(text) == {("Hand::size", "intn")}


@given(st.lists(st.text(min_size=1, max_size=12), min_size=1, max_size=4, unique=True))
def test_names_are_always_safe_and_distinct(stems):
    files = {f"x{stem}x/{stem}.c": b"int x%d;" % number for number, stem in enumerate(stems)}
    submission = select(files)
    assert all(re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]*", name) for name in submission.sources)
    assert len({name.lower() for name in submission.units}) == len(submission.units)
    assert all(files[submission.origins[n]].decode() == t for n, t in submission.sources.items())
