"""Conformance: what a command cannot reach. Every target is one that the test made."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from grader.basics.resources import PACKAGE
from grader.sandbox.protocol import Ending, Limits
from grader.sandbox.wire import Protection
from tests.sandbox.rig import (
    ORDINARY_USER,
    Bench,
    build,
    eventually,
    new_marker,
    processes_marked,
    variant_or_skip,
)
from tests.sandboxes import sandbox_or_skip

SECRET = "the reference's secret"


@pytest.fixture
def planted(public_folder):
    path = public_folder / "reference.c"
    path.write_text(SECRET)
    path.chmod(0o666)
    os.utime(path, (1000, 1000))
    return path


@pytest.fixture(scope="module")
def unprotected():
    with sandbox_or_skip("none").session() as session:
        yield Bench("none", session, {"reach": build(session, "reach")})


def hides_files(bench):
    """Without Landlock the process sandbox makes no such promise, and must not claim to."""
    promised = bench.session.flags & Protection.LANDLOCK or not bench.name.startswith("process")
    claims = [phrase for phrase in bench.session.protections if "toolchain" in phrase]
    assert promised or claims == []
    return promised


def test_a_command_is_never_root(bench):
    assert int(bench.run("id", "-u").stdout) != 0
    status = bench.run("grep", "-E", "CapEff|NoNewPrivs", "/proc/self/status").stdout.split()
    assert (int(status[1], 16), status[3]) == (0, b"1")


@pytest.mark.parametrize("what", ["read", "write", "remove", "link"])
def test_a_planted_file_is_out_of_reach(bench, unprotected, planted, what):
    if hides_files(bench):
        assert bench.reach(what, planted) == "refused"
    assert unprotected.reach("read", planted) == "reached"


@pytest.mark.parametrize("what", ["truncate", "chmod", "touch"])
def test_a_planted_file_cannot_be_altered_unopened(bench, planted, what):
    if os.geteuid() == 0:
        os.chown(planted, ORDINARY_USER, ORDINARY_USER)
    before = planted.stat()
    bench.reach(what, planted)
    after = planted.stat()
    assert (after.st_mode, after.st_size, after.st_mtime) == (before.st_mode, before.st_size, 1000)


def test_the_compiler_cannot_include_a_planted_file(bench, planted):
    files = {"a.c": f'#include "{planted}"\n'.encode()}
    run = bench.run("env", "-u", "LD_PRELOAD", "gcc", "-E", "a.c", files=files)
    assert (SECRET.encode() in run.stdout + run.stderr) == (not hides_files(bench))


def test_the_harness_itself_is_out_of_reach(bench):
    if hides_files(bench):
        assert bench.reach("read", PACKAGE / "errors.py") == "refused"
        assert bench.reach("read", f"/proc/{os.getpid()}/root{PACKAGE}/errors.py") == "refused"


def test_files_written_elsewhere_do_not_stay(bench):
    marker = new_marker()
    if hides_files(bench) or bench.session.flags & Protection.OWN_USER:
        for folder in ("/tmp", "/var/tmp", "/dev/shm"):
            bench.run("./excess", "files-elsewhere", f"{folder}/{marker}")
            assert list(Path(folder).glob(f"{marker}*")) == []
        limits = Limits(file_bytes=4 << 20)
        argv = ("./excess", "files-elsewhere", f"/tmp/{marker}")
        assert bench.run(*argv, limits=limits).ending is Ending.OUTPUT_LIMIT
        run = bench.run("env", "-u", "LD_PRELOAD", *argv, limits=limits)
        assert run.ending is (Ending.EXITED if hides_files(bench) else Ending.OUTPUT_LIMIT)


def test_a_listener_is_out_of_reach(bench, unprotected):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        assert bench.reach("connect", listener.getsockname()[1]) == "refused"
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert unprotected.reach("connect", listener.getsockname()[1]) == "reached"


def test_a_unix_socket_is_out_of_reach(bench, unprotected, public_folder):
    path = public_folder / "socket"
    with socket.create_server(str(path), family=socket.AF_UNIX):
        path.chmod(0o777)
        assert bench.reach("connect-path", path) == "refused"
        assert bench.run("./reach", "connect-path", str(path)).stdout == b"refused"
        assert bench.reach("connect-pair", path) == "refused"
        assert unprotected.reach("connect-path", path) == "reached"


def test_no_network_is_claimed_just_where_the_network_is_another(bench):
    theirs = bench.run("readlink", "/proc/self/ns/net").stdout.decode().strip()
    assert theirs.startswith("net:")
    separate = theirs != str(Path("/proc/self/ns/net").readlink())
    assert separate == ("no network" in bench.session.protections)


def test_a_datagram_socket_is_out_of_reach(bench, unprotected, public_folder):
    path = public_folder / "socket"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver:
        receiver.bind(str(path))
        path.chmod(0o777)
        assert bench.reach("connect-datagram", path) == "refused"
        assert unprotected.reach("connect-datagram", path) == "reached"


@pytest.mark.parametrize(
    "what",
    [
        "kill",
        "stop",
        "trace",
        "limit",
        "own-descriptor",
        "own-socket",
        "memory",
        "stdin",
        "namespace",
    ],
)
def test_the_warden_is_out_of_reach(bench, what):
    assert bench.reach(what, "warden") == "refused"


def test_signals_stay_within_the_command(bench, unprotected):
    assert bench.reach("signal", -1) == "refused"
    assert bench.reach("own-group", 0) == "reached"
    user = ORDINARY_USER if os.geteuid() == 0 else None
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user, start_new_session=True) as cat:
        assert bench.reach("signal", cat.pid) == "refused"
        assert bench.reach("signal", -cat.pid) == "refused"
        assert unprotected.reach("signal", cat.pid) == "reached"


@pytest.mark.parametrize("same_session", [True, False], ids=["own submission", "another"])
def test_a_running_command_is_out_of_reach(bench, same_session):
    marker = new_marker()
    script = f"echo $$ $PWD; exec sh -c 'sleep 60; :' {marker}"
    with ThreadPoolExecutor(1) as pool, variant_or_skip(bench.name).session() as session:
        victim = Bench(bench.name, session, bench.programs)
        pool.submit(victim.shell, script, stdin=b"hidden", limits=Limits(idle_seconds=60))
        host_pid = eventually(lambda: processes_marked(marker))[0]
        status = Path(f"/proc/{host_pid}/status").read_text()
        inner_pid = status.partition("NSpid:")[2].splitlines()[0].split()[-1]
        folder = Path(f"/proc/{host_pid}/cwd").readlink()
        other, pid = (victim, inner_pid) if same_session else (bench, host_pid)
        assert other.reach("signal", pid) == "refused"
        apart = bench.session.flags & (Protection.LANDLOCK | Protection.OWN_USER)
        if apart or (hides_files(bench) and not same_session):
            assert other.reach("stdin", pid) == "refused"
            assert other.reach("memory", pid) == "refused"
            assert other.reach("read", folder / "reach") == "refused"
            assert other.reach("write", folder / "new") == "refused"


@pytest.mark.parametrize(
    "script",
    ["mkdir d; ln -s {file} d/reference.c", "ln -s {folder} d", "mkdir d; mkfifo d/reference.c"],
    ids=["link to a file", "link to a folder", "fifo"],
)
def test_only_regular_files_are_collected(bench, planted, script):
    script = script.format(file=planted, folder=planted.parent)
    run = bench.shell(f"unset LD_PRELOAD; {script}", collect=("d/reference.c",))
    assert run.succeeded
    assert run.files == {}
    assert planted.read_text() == SECRET
    assert planted.parent.stat().st_mode & 0o777 == 0o777


def test_a_hard_link_does_not_bring_back_a_planted_file(bench, planted):
    run = bench.shell(f"unset LD_PRELOAD; ./reach link {planted}", collect=("linked",))
    assert run.files == {}
