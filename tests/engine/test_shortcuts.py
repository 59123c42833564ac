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
from grader.languages.c.build.precompiled import choose_preambles, leading_includes
from grader.languages.registry import select_submission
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
    ],
)
def test_only_the_includes_that_come_first_count(text, headers):
    assert leading_includes(text) == headers


@given(st.lists(st.sampled_from(["#include <map>\n", "/*", "*/", "//", "\\", "\n", " ", "x"])))
def test_what_follows_other_code_never_counts(pieces):
    assert "set" not in leading_includes("".join(pieces) + "\n*/ int x;\n#include <set>\n")


def test_only_what_many_files_share_is_precompiled():
    common = [("iostream", "string")] * 4 + [("iostream", "map")] * 4
    assert choose_preambles([*common, ("vector",), ()]) == (("iostream",),)
    assert choose_preambles(common[:3]) == choose_preambles([("stdio.h", "cstdlib")] * 99) == ()


@pytest.mark.slow
@needs("g++")
def test_a_precompiled_header_changes_no_outcome(tmp_path, commands):
    (tmp_path / "assignment.yaml").write_text(GREETER)
    assignment = load_assignment(tmp_path)
    quick, plain = (Grader(assignment, host_sandbox(), shortcuts=on) for on in (True, False))
    quick.sessions.prepare([("iostream",)])
    texts = {
        "#include <iostream>\n" + ECHO % "int unused;": (True, [True]),
        "#include <iostream>\n#include <array>\n" + ECHO % "std::array<int, 1>{};": (True, [True]),
        "#include <cstdio>\n" + ECHO % "": (False, []),
    }
    for text, (builds, uses) in texts.items():
        work = select_submission(assignment, {"main.cpp": text.encode()})
        commands.clear()
        outcome = quick.examine(work, overlap=False)
        assert [ok for argv, ok in commands if "preamble.h" in " ".join(argv)] == uses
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
