"""Each shortcut is really taken, and leads to what the plain commands lead to."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment import cache, loader
from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.languages.c.build.preambles import choose_preambles, leading_includes
from grader.languages.registry import select_submission
from grader.languages.shortcuts import Preamble
from grader.sandbox import supplies
from grader.sandbox.protocol import MAX_DISPOSABLE_SUPPLIES, Supply
from grader.sandbox.session import SupervisedSession
from tests.engine.library import YAML, source, write_library
from tests.support import host_sandbox, needs

GREETER = """
format: 1
name: greeter
title: Greeter
points: 1
build:
  cpp: {compiler: g++, flags: [-Wall, -std=gnu++17]}
  first_year_habits: true
parts:
  - name: All
    points: 1
    cases:
      - {name: greets, points: 1, runs: [{stdin: "2", stdout: "2\\n"}]}
"""
ECHO = "int main() { int n; std::cin >> n; std::cout << n << '\\n'; %s }\n"


@pytest.fixture
def commands(monkeypatch):
    """Each command that any session runs, with whether it succeeded."""
    seen, real = [], SupervisedSession.run

    def run(session, command):
        execution = real(session, command)
        seen.append((command.argv, execution.succeeded))
        return execution

    monkeypatch.setattr(SupervisedSession, "run", run)
    return seen


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("// me\n/* a\n */ #include <map> // x\n\n# include<stdio.h>\nint x;", ("map", "stdio.h")),
        ("#include <map>\nusing namespace std;\n#include <set>\n", ("map",)),
        ("#define NDEBUG\n#include <cassert>\n", ()),
        ('#include "own.h"\n#include <map>\n', ()),
        ("#include <map>\n#include <conio.h>\n#include <set>\n", ("map",)),
        ("// hidden \\\n#include <map>\n", ()),
        ("/* #include <map>\n*/", ()),
        ("#include <map> #include <set>\n", ()),
        ("#include <map>\n#include <given.h>\n#include <set>\n", ("map", "given.h", "set")),
    ],
)
def test_only_the_includes_that_come_first_count(text, headers):
    found = leading_includes("a.cpp", {"a.cpp": text.encode()}, provided=["given.h"])
    assert tuple(name[1:-1] for name in found) == headers


@pytest.mark.parametrize(
    ("path", "opening", "flags", "is_read"),
    [
        ("src/own.h", "#pragma once\n", "", True),
        ("src/own.h", "#ifndef OWN_H // x\n\n#define OWN_H\n", "", True),
        ("inc/own.h", "", "-I inc", True),
        ("inc/own.h", "", "-Iinc", True),
        ("inc/own.h", "", "", False),
        ("src/own.h", "#ifndef OWN_H\n#define OTHER_H\n", "", False),
        ("src/own.h", "#ifndef _GLIBCXX_SET_H\n#define _GLIBCXX_SET_H\n", "", False),
        ("src/own.h", "#ifndef OWN_H\n#define OWN_H\n", "-DOWN_H", False),
        ("src/own.h", "#ifndef TAKEN_H\n#define TAKEN_H\n", "", False),
        ("src/own.h", '#include "own.h"\n', "", False),
    ],
)
def test_a_header_of_the_units_own_is_looked_into(path, opening, flags, is_read):
    files = {
        "src/a.cpp": b'#include <map>\n#include "own.h"\n#include <list>\n',
        path: f"{opening}#include <set>\nint x;\n".encode(),
        "forced.h": b"#define TAKEN_H\n",
    }
    found = leading_includes("src/a.cpp", files, flags.split())
    assert found == (("<map>", "<set>") if is_read else ("<map>",))


@given(st.lists(st.sampled_from(["#include <map>\n", "/*", "*/", "//", "\\", "\n", " ", "x"])))
def test_what_follows_other_code_never_counts(pieces):
    text = "".join(pieces) + "\n*/ int x;\n#include <set>\n"
    assert "<set>" not in leading_includes("a.cpp", {"a.cpp": text.encode()})


def test_only_what_many_files_share_is_precompiled():
    def start(*names, flags=()):
        return Preamble(flags, tuple(f"<{name}>" for name in names))

    common = [start("iostream", "string")] * 4 + [start("iostream", "map")] * 4
    assert choose_preambles([*common, start("vector"), start()]) == (start("iostream"),)
    assert choose_preambles([*common[:4], *[start("iostream", flags=("-O2",))] * 4]) == ()
    assert choose_preambles(common[:3]) == ()
    assert choose_preambles([start("stdio.h", "cstdlib")] * 99) == ()


@pytest.mark.slow
@needs("g++")
def test_a_precompiled_header_changes_no_outcome(tmp_path, commands):
    (tmp_path / "assignment.yaml").write_text(GREETER)
    assignment = load_assignment(tmp_path)
    quick, plain = (Grader(assignment, host_sandbox(), shortcuts=on) for on in (True, False))

    def submitted(includes, statement="", **headers):
        files = {f"{name}.h": text.encode() for name, text in headers.items()}
        main = "".join(f"#include {name}\n" for name in includes.split()) + ECHO % statement
        return select_submission(assignment, {"main.cpp": main.encode(), **files})

    usual = [submitted("<iostream>"), submitted('"stdafx.h"')] * 8
    quick.sessions.prepare(quick.sessions.common_preambles(usual))
    for work, builds, uses in (
        (submitted("<iostream>", "int unused;"), True, [True]),
        (submitted("<iostream> <array>", "std::array<int, 1>{};"), True, [True]),
        (submitted("<cstdio>"), False, []),
        (submitted('"own.h"', own="#pragma once\n#include <iostream>\n"), True, [True]),
        (submitted('"stdafx.h"'), True, [True]),
        (submitted('"stdafx.h"', stdafx="int own;\n"), False, []),
    ):
        commands.clear()
        outcome = quick.examine(work, overlap=False)
        precompiled = (ok for argv, ok in commands if argv[-4:-3] and "/disposable/" in argv[-4])
        assert list(precompiled) == uses
        assert outcome.built == builds
        assert replace(outcome, seconds=0) == replace(plain.examine(work), seconds=0)


def test_only_the_newest_disposable_supplies_stay(tmp_path, monkeypatch):
    monkeypatch.setattr(supplies, "ROOT_FOLDER", tmp_path)
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    keys = [f"key-{number:02}" for number in range(MAX_DISPOSABLE_SUPPLIES + 2)]
    for number, key in enumerate(keys):
        folder = supplies.installed_folder(Supply(key, lambda _: None, disposable=True), "")
        os.utime(folder, (number, number))
    assert sorted(path.name for path in folder.parent.iterdir()) == keys[2:]


@pytest.mark.slow
@needs("clang", "valgrind")
def test_clang_links_directly_and_still_words_a_failure(tmp_path, commands):
    write_library(tmp_path, assignment_yaml=YAML.replace("compiler: gcc", "compiler: clang"))
    assignment = load_assignment(tmp_path)
    quick, plain = (Grader(assignment, host_sandbox(), shortcuts=on) for on in (True, False))
    quick.prepare()
    clash = source() + '__asm__(".text; movl $elsewhere, %eax");\n'
    for text, builds in ((source(), True), (clash, False)):
        work = select_submission(assignment, {"lib.c": text.encode()})
        commands.clear()
        outcome = quick.examine(work, overlap=False)
        links = [ok for argv, ok in commands if argv[0].endswith("ld")]
        assert links
        assert outcome.built == all(links) == builds
        assert replace(outcome, seconds=0) == replace(plain.examine(work), seconds=0)


@pytest.mark.slow
@needs("gcc", "valgrind")
def test_a_second_check_starts_valgrind_before_it_loads_the_assignment(tmp_path):
    write_library(tmp_path / "library")
    overrun = "int total(const int *v, int n) { int s; while (n--) s += v[n]; return s; }"
    (tmp_path / "lib.c").write_text(source(total=overrun))
    script = (
        "import sys; from grader.cli import main\n"
        "from grader.sandbox.session import SupervisedSession as S\n"
        "start = S._start\n"
        "def spy(self, command, **more):\n"
        "    if command.argv[0] == 'valgrind': print('typer' in sys.modules, file=sys.stderr)\n"
        "    return start(self, command, **more)\n"
        "S._start = spy; main()"
    )
    command = [sys.executable, "-c", script, "check", "library", "lib.c", "--only", "total memory"]
    command += ["--sandbox", host_sandbox().name]
    environment = {**os.environ, "GRADER_LOCATE": "0"}
    runs = [
        subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        for _ in range(2)
    ]
    assert runs[1].stderr.split() == ["False"]
    first, second = (run.stdout.rpartition("Seed")[0] for run in runs)
    assert first == second
    assert "never set" in second


def test_a_cached_assignment_follows_every_edit(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SETTLED_SECONDS", -1)
    write_library(tmp_path, assignment_yaml=YAML + "starter: starter\n")
    (tmp_path / "starter").mkdir()
    edits = {
        "starter/new.c": "int added;\n",
        "assignment.yaml": YAML + "starter: starter\nseed: 77\n",
        "driver.c": "/* another */\n",
    }
    for name, text in edits.items():
        cache.cached_assignment(str(tmp_path))
        (tmp_path / name).write_text(text)
        fresh = load_assignment(tmp_path)
        assert cache.cached_assignment(str(tmp_path)) == fresh
        with monkeypatch.context() as patch:
            patch.delattr(loader, "load_with_sources")
            stored = cache.cached_assignment(str(tmp_path))
        assert (stored, stored.behaviour_digest) == (fresh, fresh.behaviour_digest)
    (tmp_path / "driver.c").unlink()
    with pytest.raises(AssignmentError, match=r"there is no \"driver\.c\""):
        cache.cached_assignment(str(tmp_path))
