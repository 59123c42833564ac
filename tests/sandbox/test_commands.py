"""Conformance: what a well-behaved command can count on, in every sandbox."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest

from grader.sandbox.checkup import Health, check_toolchain
from grader.sandbox.protocol import Command, Ending, Limits
from tests.sandbox.rig import variant_or_skip
from tests.support import needs

EVERY_BYTE_PAIR = bytes(itertools.chain.from_iterable(itertools.product(range(256), repeat=2)))


def test_status_and_streams_come_back(bench):
    run = bench.shell("echo out; echo err >&2; exit 7")
    assert (run.ending, run.exit_status, run.signal_name) == (Ending.EXITED, 7, None)
    assert (run.stdout, run.stderr) == (b"out\n", b"err\n")


@pytest.mark.parametrize("name", ["SEGV", "ABRT", "BUS", "KILL", "PIPE", "INT", "TERM"])
def test_a_crash_names_its_signal_and_keeps_what_was_printed(bench, name):
    run = bench.shell(f"echo before; kill -{name} $$; echo after")
    assert (run.ending, run.signal_name, run.stdout) == (Ending.SIGNALED, f"SIG{name}", b"before\n")
    assert run.exit_status is None


def test_a_missing_program_is_not_an_exit_status(bench):
    assert bench.run("no-such-program").ending is Ending.NOT_FOUND
    assert bench.shell("no-such-program").exit_status == 127


def test_any_bytes_pass_through_unchanged(bench):
    data = EVERY_BYTE_PAIR + Random(1).randbytes(3 << 20)
    run = bench.run("cat", stdin=data, limits=Limits(output_bytes=len(data)))
    assert run.succeeded
    assert run.stdout == data


def test_input_that_is_never_read_does_no_harm(bench):
    assert bench.shell("exec <&-; echo done", stdin=bytes(3 << 20)).stdout == b"done\n"


def test_a_wait_on_stdin_meets_its_end(bench):
    assert bench.shell("cat; read more || echo ended", stdin=b"all ").stdout == b"all ended\n"


def test_input_that_is_held_open_leaves_a_reader_waiting(bench):
    run = bench.run("cat", stdin=b"so far", hold_stdin=True, limits=Limits(idle_seconds=0.05))
    assert (run.ending, run.stdout) == (Ending.STALLED, b"so far")


def test_stdin_is_a_pipe_and_the_streams_can_be_reopened(bench):
    run = bench.shell("test -p /dev/stdin && cat /dev/stdin >/dev/stderr 2>/dev/null", stdin=b"x")
    assert run.succeeded


def test_files_arrive_executable_and_come_back(bench):
    files = {"a/b/run me": b"#!/bin/sh\ncat a/*.txt >a/b/copy\n", "a/é.txt": b"\0\xff", "e": b""}
    run = bench.run("a/b/run me", files=files, collect=("a/b/copy", "e", "absent", "a/b"))
    assert run.files == {"a/b/copy": b"\0\xff", "e": b""}


def test_a_changed_file_is_whole_again_for_the_next_command(bench):
    files = {"large": Random(2).randbytes(100_000)}
    assert bench.shell("echo spoilt >large", files=files).succeeded
    assert bench.run("cat", "large", files=files).stdout == files["large"]


def test_each_command_has_a_new_folder_that_is_then_removed(bench):
    folder = bench.shell('touch left; test "$HOME" = "$PWD" && printf %s "$PWD"').stdout
    assert folder
    assert bench.shell(f"ls; test -e {folder.decode()} && echo kept").stdout == b"excess\nreach\n"


def test_the_environment_is_only_what_was_asked_for(bench):
    lines = bench.run("env", environment={"GIVEN": "a=b c"}).stdout.decode().splitlines()
    found = dict(line.split("=", 1) for line in lines)
    ours = {"PATH", "LC_ALL", "TZ", "HOME", "TMPDIR", "ASAN_OPTIONS", "LD_PRELOAD", "GRADER_TMP"}
    assert set(found) == {*ours, "GIVEN"}
    assert (found["GIVEN"], found["LC_ALL"]) == ("a=b c", "C.UTF-8")


def test_limits_signals_and_descriptors_are_not_inherited(bench):
    assert bench.shell("ulimit -s; ulimit -n; ulimit -c").stdout == b"8192\n1024\n0\n"
    masks = bench.run("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status").stdout.split()[1::2]
    # glibc keeps signals 32 and 33 to itself, and leaves them ignored in what make starts.
    assert [int(mask, 16) & ~(0b11 << 31) for mask in masks] == [0, 0]
    # The fourth is the listing's own.
    assert bench.run("ls", "/proc/self/fd").stdout.split() == [b"0", b"1", b"2", b"3"]


def test_what_is_built_can_be_run_at_once(bench):
    source = b'#include <stdlib.h>\nint main(void) { return system("echo hello") != 0; }'
    assert bench.shell("gcc a.c && ./a.out", files={"a.c": source}).stdout == b"hello\n"


def test_threads_each_get_their_own_reply(bench):
    inputs = [bytes([number]) * 70_000 for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda data: bench.run("cat", stdin=data), inputs))
    assert [run.stdout for run in runs] == inputs


@pytest.mark.parametrize("name", ["../up", "/absolute", "a//b", "a/./b", "", "nul\0", "x" * 256])
def test_a_name_that_is_not_a_plain_relative_path_is_refused(bench, name):
    with pytest.raises(ValueError, match="relative path"):
        bench.run("true", files={name: b""})
    with pytest.raises(ValueError, match="relative path"):
        bench.run("true", collect=(name,))


@pytest.mark.slow
@needs("clang", "gcc", "g++", "valgrind", "make", "cmake")
@pytest.mark.parametrize("name", ["docker", "bubblewrap", "process-as-user-old"])
def test_every_tool_works(name):
    with variant_or_skip(name).session() as session:
        checks = check_toolchain(session)
    assert [check for check in checks if check.health is not Health.WORKS] == []
    assert {"valgrind", "Criterion", "clang's sanitizers"} <= {check.name for check in checks}


def test_a_series_gives_each_command_a_folder_and_stops_at_a_limit(bench):
    def shell(script, **more):
        return Command(("sh", "-c", script), Limits(output_bytes=100), **more)

    followers = (
        shell("ls; cat; echo b >out", stdin=b"second", collect=("out",)),
        shell("kill -SEGV $$"),
        shell("yes"),
        shell("echo never"),
    )
    first = bench.session.run(shell("echo first; touch left", followed_by=followers))
    second, crash, flood = first.followers
    assert (first.stdout, second.stdout, second.files) == (b"first\n", b"second", {"out": b"b\n"})
    assert (crash.signal_name, flood.ending) == ("SIGSEGV", Ending.OUTPUT_LIMIT)


def test_no_command_of_a_series_is_charged_for_an_earlier_one(bench):
    busy = Command(("sh", "-c", "x=$(seq 3000000)"))
    slight = Command(("true",))
    small = Command(("true",), Limits(memory_mb=16))
    first = bench.session.run(replace(busy, followed_by=(slight, small)))
    # The series ends before a command whose limit the earlier peak could seem to break.
    [second] = first.followers
    assert first.succeeded
    assert second.succeeded
    assert second.cpu_seconds < first.cpu_seconds / 2


def test_a_series_leaves_its_later_commands_nothing(bench):
    command = Command(("sh", "-c", "sleep 9 & ls /proc/self/fd"), hold_stdin=True)
    first = bench.session.run(replace(command, followed_by=(command,) * 40))
    assert {run.stdout for run in first.followers} == {first.stdout}
    assert len(first.followers) == 40


def test_output_in_crumbs_comes_back_whole(bench):
    run = bench.shell("for n in $(seq 20000); do echo $n; echo $n >&2; done")
    assert run.stdout == run.stderr == "".join(f"{n}\n" for n in range(1, 20001)).encode()


def test_a_series_ends_early_when_its_replies_are_large(bench):
    command = Command(("head", "-c", "400000", "/dev/zero"))
    first = bench.session.run(replace(command, followed_by=(command,) * 5))
    assert [run.stdout for run in (first, *first.followers)] == [bytes(400_000)] * 3


def test_an_anticipated_command_is_taken_over_once_and_only_by_its_like(bench):
    script = "ls >/dev/null; read word; cat early $word"
    start = Command(("sh", "-c", script), Limits(idle_seconds=0.5), {"early": b"one "})
    bench.session.anticipate(start)
    whole = replace(start, files={"early": b"one ", "late": b"two"}, stdin=b"late\n")
    other = replace(whole, files={"early": b"three ", "late": b"four"})
    runs = [bench.session.run(command) for command in (other, whole, whole)]
    assert [run.stdout for run in runs] == [b"three four", b"one two", b"one two"]
    assert not bench.session._standing_by
    # One that is never taken over must not keep the session from closing.
    bench.session.anticipate(start)
