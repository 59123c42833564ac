"""What the back ends without Docker take from this machine, and what they keep from it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.errors import SandboxError
from grader.sandbox import exposure
from grader.sandbox.choose import open_sandbox
from grader.sandbox.protocol import Command, Ending
from tests.sandboxes import sandbox_or_skip

HOST_BACK_ENDS = ("bubblewrap", "process")


def run_in(name, *argv):
    with open_sandbox(name).session() as session:
        return session.run(Command(argv))


def install(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def test_sources_in_the_current_folder_never_become_the_supervisor(tmp_path, monkeypatch):
    for name in ("main.c", "supervisor.h", "errno.h"):
        (tmp_path / name).write_text("#error a submission was compiled outside the sandbox\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CPATH", str(tmp_path))
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    assert run_in("none", "echo", "hello").stdout == b"hello\n"
    # The supervisor and the preloaded library were both built here.
    assert len(list((tmp_path / "cache/entries/supervisor").iterdir())) == 2


def test_a_python_without_memfd_create_will_do(monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert run_in("none", "echo", "hello").stdout == b"hello\n"


@pytest.mark.parametrize("name", HOST_BACK_ENDS)
def test_a_toolchain_elsewhere_is_shown_without_the_harness_inside_it(
    name, public_folder, monkeypatch
):
    sandbox_or_skip(name)
    prefix = public_folder / "toolchain"
    install(prefix / "bin/tool", "#!/bin/sh\necho found\n")
    header = install(prefix / "lib/python/header.h", "public\n")
    secret = install(prefix / "lib/python/grader/reference.c", "secret\n")
    (prefix / "lib/shortcut").symlink_to(secret.parent)
    monkeypatch.setattr(exposure, "SYSTEM_TOOLCHAIN", (*exposure.SYSTEM_TOOLCHAIN, f"{prefix}/lib"))
    monkeypatch.setattr(exposure, "PACKAGE", secret.parent)
    monkeypatch.setenv("GRADER_TOOL_PATH", f"{prefix}/bin:/usr/bin:/bin")
    script = f"tool; cat {header} {secret} {prefix}/lib/shortcut/reference.c"
    assert run_in(name, "sh", "-c", script).stdout == b"found\npublic\n"


def test_a_tool_folder_brings_its_prefix_unless_that_is_a_home(tmp_path, monkeypatch):
    for folder in ("home/bin", "llvm/bin"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    exposed = exposure.exposed_paths(f"{tmp_path}/home/bin:{tmp_path}/llvm/bin")
    own = {path for path in exposed if path.is_relative_to(tmp_path)}
    assert own == {tmp_path / "home/bin", tmp_path / "llvm"}


def test_a_relative_path_entry_cannot_find_a_submissions_file(monkeypatch):
    monkeypatch.setenv("PATH", ":.:/usr/bin:/bin")
    with open_sandbox("none").session() as session:
        run = session.run(Command(("planted",), files={"planted": b"#!/bin/sh\n"}))
    assert run.ending is Ending.NOT_FOUND


def test_the_fingerprint_follows_the_tools(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_TOOL_PATH", str(tmp_path))
    sandbox = open_sandbox("none")
    absent = sandbox.fingerprint(["tool"])
    install(tmp_path / "tool", "one")
    first = sandbox.fingerprint(["tool"])
    assert sandbox.fingerprint(["tool"]) == first
    install(tmp_path / "tool", "another")
    assert len({absent, first, sandbox.fingerprint(["tool"])}) == 3


def test_a_compiler_that_cannot_build_the_supervisor_is_a_machine_fault(tmp_path, monkeypatch):
    for name in ("cc", "gcc", "clang"):
        install(tmp_path / name, "#!/bin/sh\necho 'out of order' >&2; exit 1\n")
    monkeypatch.setenv("GRADER_TOOL_PATH", str(tmp_path))
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    with pytest.raises(SandboxError, match=r"(?s)could not build.*out of order"):
        open_sandbox("none")


def test_the_callers_limits_and_ignored_signals_do_not_reach_a_command():
    program = (
        "from tests.sandbox.test_host import run_in\n"
        "run = run_in('none', 'sh', '-c', 'ulimit -s; umask; kill -TERM $$')\n"
        "print(*run.stdout.decode().split(), run.signal_name)"
    )
    script = 'ulimit -Ss 1024; umask 0; trap "" TERM CHLD; exec "$0" -c "$1"'
    printed = subprocess.check_output(["bash", "-c", script, sys.executable, program], text=True)
    assert printed == "8192 0077 SIGTERM\n"


def test_a_folder_left_by_a_killed_supervisor_is_cleared_and_a_live_one_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with open_sandbox("none").session() as session:
        (live,) = tmp_path.iterdir()
        abandoned = install(tmp_path / "refgrader-session-killed/command/file", "").parents[1]
        for folder in (live, abandoned):
            os.utime(folder, (0, 0))
        open_sandbox("none")
        assert list(tmp_path.iterdir()) == [live]
        assert session.run(Command(("true",))).succeeded
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "argv", "message"),
    [
        ("size=4m", ("sh", "-c", "head -c 5000000 /dev/zero >big; rm big; exit 1"), "is full"),
        ("size=4k", ("true",), "No space left"),
        ("noexec", ("true",), "noexec"),
    ],
    ids=["filled by a tool", "full already", "noexec"],
)
def test_an_unfit_disk_is_a_machine_fault(public_folder, monkeypatch, options, argv, message):
    mount = ["mount", "-t", "tmpfs", "-o", options, "tmpfs", public_folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("a small disk cannot be mounted here")
    try:
        sandbox_or_skip("process")
        monkeypatch.setattr("tempfile.tempdir", str(public_folder))
        with pytest.raises(SandboxError, match=message), open_sandbox("process").session() as s:
            s.run(Command(argv, files={"source": bytes(10_000)}))
        assert list(Path(public_folder).iterdir()) == []
    finally:
        subprocess.run(["umount", public_folder], check=True)
