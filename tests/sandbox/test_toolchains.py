"""The same score under another machine's compilers, or a provisional one that says why."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from grader.assignment.loader import load_assignment
from grader.assignment.spec import CompilerSpec
from grader.engine.grader import Grader
from grader.errors import SandboxError
from grader.languages.c.build.compiler import PATTERN_FLAG, describe_compiler
from grader.languages.c.build.identity import identify
from grader.sandbox import packages
from grader.sandbox.choose import open_sandbox
from tests.engine.library import failures, report_on, source, write_library
from tests.support import host_sandbox, needs

GCC = shutil.which("gcc")
WARNED = source(twice="int twice(int n) { int unused; return 2 * n; }")
SIGNED = source(twice="int twice(int n) { char sign = -1; return sign < 0 ? 2 * n : 0; }")
NO_MEMORY_CASES = ("memory: true, points: 2}", "calls: [1 2], points: 2}")
pytestmark = needs("gcc", "clang")


@pytest.fixture
def tools(public_folder, monkeypatch):
    """Puts scripts in place of this machine's compilers."""
    folder = public_folder / "bin"
    folder.mkdir()
    monkeypatch.setenv("GRADER_TOOL_PATH", f"{folder}:/usr/bin:/bin")

    def install(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return install


def posing_as(version):
    return f'exec {GCC} "$@" $(echo "$*" | grep -q -- -dM && echo -U__GNUC__ -D__GNUC__={version})'


def graded(folder, text, keys="", *replacements):
    write_library(folder, ("compiler: gcc,", f"compiler: gcc, {keys}"), *replacements)
    return report_on(Grader(load_assignment(folder), open_sandbox("process")), text, feedback=False)


def described(program, macros, **keys):
    def macros_under(flag):
        return b"" if flag in keys.get("optional_flags", ()) else macros

    return describe_compiler(program, "v", CompilerSpec(**keys), "build.c", macros_under)


def test_a_compiler_is_known_by_what_it_defines(tools):
    tools("g++", 'exec clang "$@"')
    with open_sandbox("process").session() as session:
        assert [identify(session.run, name).family for name in ("gcc", "g++")] == ["gcc", "clang"]
        assert identify(session.run, "absent") is None


@pytest.mark.parametrize(
    ("macros", "keys", "reason"),
    [
        (b"__GNUC__ 12", {"version": 12}, None),
        (b"__GNUC__ 13", {"version": 12}, "gcc is gcc 13 here, and the assignment's is gcc 12."),
        (b"__clang_major__ 12", {}, "gcc is clang 12 here, and the assignment's is gcc."),
        (b"__clang_major__ 17", {"family": "clang", "version": 17}, None),
        (b"__GNUC__ 15", {}, None),
        (b"__GNUC__ 12", {"flags": ["-Werror"]}, None),
        (b"__GNUC__ 15", {"flags": ["-Werror=vla"]}, "until staff set `build.c.version`."),
    ],
)
def test_only_the_assignments_family_and_version_are_its_own(macros, keys, reason):
    compiler = described("gcc", b"#define " + macros, compiler="gcc", **keys)
    assert compiler.is_own == (reason is None)
    assert [text.endswith(reason) for text in compiler.shortfalls] == [True] * bool(reason)


def test_a_dropped_flag_is_named():
    compiler = described("gcc", b"#define __GNUC__ 12", compiler="gcc", optional_flags=["-fnew"])
    assert compiler.version == "v, without -fnew"
    compiler = described(
        "gcc", b"#define __GNUC__ 11", compiler="gcc", optional_flags=[PATTERN_FLAG]
    )
    assert PATTERN_FLAG in compiler.shortfalls[0]


@pytest.mark.slow
def test_a_warning_costs_nothing_under_another_version(tools, tmp_path):
    tools("gcc", posing_as(40))
    report = graded(tmp_path, WARNED, "version: 41,", NO_MEMORY_CASES)
    assert (report.score, report.penalty) == (20, None)
    assert report.provisional == ("gcc is gcc 40 here, and the assignment's is gcc 41.",)


@pytest.mark.slow
def test_the_right_version_is_found_beside_the_default(tools, tmp_path):
    tools("gcc", posing_as(40))
    tools("gcc-41", posing_as(41))
    report = graded(tmp_path, WARNED, "version: 41,", NO_MEMORY_CASES)
    assert (report.score, report.score_before_penalty, report.provisional) == (0, 20, ())


@pytest.mark.slow
def test_char_is_signed_whatever_the_default(tools, tmp_path):
    tools("gcc", f'exec {GCC} -funsigned-char "$@"')
    assert failures(graded(tmp_path, SIGNED, "", NO_MEMORY_CASES)) == {}


@pytest.mark.slow
def test_sanitizers_that_hang_make_the_score_provisional(tools, public_folder, tmp_path):
    spin = public_folder / "spin.h"
    spin.write_text("__attribute__((constructor)) static void spin(void) { for (;;); }\n")
    tools("gcc", f'case "$*" in *-fsanitize=*) set -- -include {spin} "$@";; esac; exec {GCC} "$@"')
    report = graded(tmp_path, source())
    assert "hang before main" in report.provisional[0]
    assert set(failures(report).values()) == {"not_run"}


@pytest.mark.slow
def test_a_limit_on_address_space_is_named(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    folder = write_library(tmp_path)
    argv = [sys.executable, "-m", "grader", "check", folder, folder / "solution.c"]
    # Root could raise the limit again.
    drop = ["setpriv", "--bounding-set=-sys_resource"] if os.geteuid() == 0 else []
    argv = [*drop, *argv, "--sandbox", "process"]
    ran = subprocess.run(argv, preexec_fn=limit, capture_output=True, text=True)
    assert "`ulimit -v`" in " ".join(ran.stdout.split())
    assert "Score" in ran.stdout


def test_a_missing_package_is_the_machines_fault(monkeypatch):
    assert host_sandbox().with_packages(["make", "c-compiler"]).name == host_sandbox().name
    with pytest.raises(SandboxError, match="apt-get install no-such-package`"):
        host_sandbox().with_packages(["make", "no-such-package"])
    monkeypatch.setattr(packages, "SYSTEM_PATH", "")
    with pytest.raises(SandboxError, match=packages.ASSUME_VARIABLE):
        host_sandbox().with_packages(["make"])
    monkeypatch.setenv(packages.ASSUME_VARIABLE, "1")
    assert packages.require_packages(["make"]) == []
