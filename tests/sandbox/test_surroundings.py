"""Conformance: what courses' programs, builds and test frameworks count on finding."""

import re
from pathlib import Path

import pytest

from grader.sandbox.protocol import FORKS_IN_TURN, Command, Ending, Limits
from tests.sandbox.rig import build, new_marker
from tests.sandboxes import BACK_ENDS, sandbox_or_skip
from tests.support import needs

FRAMEWORKS = {p.name: p.read_bytes() for p in Path(__file__).with_name("frameworks").iterdir()}
ROOMY = Limits(cpu_seconds=60, memory_mb=1024)


def test_tmp_is_new_and_private_for_each_command(bench, public_folder):
    marker = new_marker()
    script = f"echo hello >/tmp/{marker} && cd /tmp && ls && cat $TMPDIR/{marker}"
    assert bench.shell(script).stdout.decode() == f"{marker}\nhello\n"
    assert bench.shell("ls -A /tmp/ && mkdir " + str(public_folder)).succeeded
    assert bench.shell("ls -A /tmp").stdout == b""
    assert not Path("/tmp", marker).exists()


def test_temporary_files_and_utf8_locales_work(bench):
    run = bench.run("./program", files={"program": build(bench.session, "temporary")})
    assert run.stdout.decode() == "\N{BLACK SPADE SUIT}"


def test_a_build_can_set_modes_and_times(bench):
    script = "echo 'echo ran' >s; chmod 755 s; ./s; touch -c -d 2001-01-01 s; date -r s +%Y"
    assert bench.shell(script).stdout == b"ran\n2001\n"


def test_forked_processes_take_turns(bench):
    more = {"files": {"forks": build(bench.session, "forks")}, "environment": FORKS_IN_TURN}
    assert {bench.run("./forks", **more).stdout for _ in range(5)} == {b"000111222444333555666777"}
    assert bench.run("./forks", "poll", **more).stdout == b"child parent"
    assert bench.run("./forks", "many", **more).ending is Ending.PROCESS_LIMIT
    again = bench.run("./forks", followed_by=(Command(("./forks",), **more),), **more)
    assert [run.stdout for run in again.followers] == [again.stdout]


@pytest.mark.slow
@needs("valgrind")
@pytest.mark.parametrize("back_end", ["bubblewrap", "docker"])
def test_valgrind_knows_the_c_librarys_symbols_but_not_its_lines(back_end):
    source = b'#include <stdio.h>\nint main(void) { int unset; return printf("%d", unset); }\n'
    script = "gcc -w -g a.c && valgrind -q ./a.out"
    with sandbox_or_skip(back_end).session() as session:
        report = session.run(Command(("sh", "-c", script), ROOMY, {"a.c": source})).stderr
    assert re.search(rb"__vfprintf_internal \(in \S+/libc\.so", report)
    assert b"main (a.c:2)" in report


@pytest.fixture(scope="module")
def gtest_program():
    argv = ("g++", "with_gtest.cpp", "-lgtest_main", "-lgtest", "-pthread")
    with sandbox_or_skip("process").session() as session:
        run = session.run(Command(argv, ROOMY, FRAMEWORKS, collect=("a.out",)))
    assert run.succeeded, run.stderr
    return run.files


@pytest.mark.slow
@pytest.mark.parametrize("name", BACK_ENDS)
def test_cmake_make_and_the_frameworks_own_runners_work(name, gtest_program):
    script = "cmake -B build && make -C build && ctest --test-dir build --verbose && ./a.out"
    with sandbox_or_skip(name).session() as session:
        run = session.run(Command(("sh", "-c", script), ROOMY, FRAMEWORKS | gtest_program))
    assert run.succeeded, (run.stdout + run.stderr).decode()
    for said in (b"Tested: 3 | Passing: 3", b"0 tests failed out of 3", b"PASSED  ] 2 tests"):
        assert said in run.stdout
