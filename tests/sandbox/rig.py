"""Sandboxes as other machines would have them, and ways to see what a session left behind."""

import functools
import os
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from grader.sandbox.bubblewrap import PROTECTIONS, BubblewrapSandbox, _surroundings
from grader.sandbox.docker.container import PROCESS_LABEL
from grader.sandbox.docker.discovery import engine_addresses
from grader.sandbox.docker.engine import find_engine
from grader.sandbox.host import ChildLink, ProcessSandbox, file_in_memory
from grader.sandbox.program import host_preload, host_supervisor
from grader.sandbox.protocol import Command, Limits
from grader.sandbox.session import SYSTEM_PATH, SupervisedSession
from tests.sandboxes import BACK_ENDS, sandbox_or_skip

PROGRAMS = Path(__file__).with_name("programs")
ORDINARY_USER = 60705
# An "old" kernel has no Landlock, and no lists of children in /proc.
VARIANTS = ("process-as-user", "process-old", "process-as-user-old", "bubblewrap-old")
_SLOW = (pytest.mark.slow,)
ALL_SANDBOXES = (
    *BACK_ENDS,
    *(pytest.param(name, marks=_SLOW) for name in VARIANTS),
)


def build(session, name):
    source = {"program.c": (PROGRAMS / f"{name}.c").read_bytes()}
    argv = ("gcc", "-w", "-pthread", "program.c", "-o", "program")
    run = session.run(Command(argv, files=source, collect=("program",)))
    assert run.succeeded, run.stderr
    return run.files["program"]


@functools.cache
def in_memory(program):
    """A descriptor through which any user can run it. It stays open until the tests end."""
    descriptor = file_in_memory("test-program")
    os.write(descriptor, program)
    return descriptor


@functools.cache
def without_landlock():
    with sandbox_or_skip("none").session() as session:
        return build(session, "without_landlock")


def connect_variant(sandbox, name, launcher=(), protections=()):
    old = name.endswith("-old")
    supervisor = host_supervisor(SYSTEM_PATH, ["-DWITHOUT_CHILD_LISTS"] if old else [])
    programs = [without_landlock()] * old + [supervisor, host_preload(SYSTEM_PATH)]
    descriptors = [in_memory(program) for program in programs]
    argv = [*launcher, *(f"/proc/self/fd/{number}" for number in descriptors), *sandbox._arguments]
    user = ORDINARY_USER if os.geteuid() == 0 and name != "process-old" else None
    return ChildLink(argv, SYSTEM_PATH, descriptors=descriptors, user=user, protections=protections)


def variant_or_skip(name):
    if name not in VARIANTS:
        return sandbox_or_skip(name)
    sandbox_or_skip(name.partition("-")[0])
    if name == "process-old" and os.geteuid() != 0:
        pytest.skip("this variant of the process sandbox needs root")
    if name.startswith("bubblewrap"):
        sandbox = BubblewrapSandbox()
        launcher = [sandbox._launcher, *_surroundings(sandbox._mounts)]
        sandbox._connect = lambda: connect_variant(sandbox, name, launcher, PROTECTIONS)
    else:
        sandbox = ProcessSandbox()
        sandbox._connect = lambda: connect_variant(sandbox, name)
    return sandbox


@dataclass
class Bench:
    """An open session with the test programs built."""

    name: str
    session: SupervisedSession
    programs: dict

    def run(self, *argv, limits=None, **more):
        files = self.programs | more.pop("files", {})
        return self.session.run(Command(argv, limits or Limits(), files=files, **more))

    def shell(self, script, **more):
        return self.run("sh", "-c", script, **more)

    def reach(self, what, target):
        """Without the preloaded library, which would hide whether the kernel refuses."""
        run = self.run("env", "-u", "LD_PRELOAD", "./reach", what, str(target))
        assert run.succeeded
        return run.stdout.decode()


def new_marker():
    """An argument or a name by which a test's own processes are known."""
    return f"mark{secrets.token_hex(5)}"


def processes_marked(marker):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (
                marker.encode()
                in (folder / "cmdline").read_bytes() + (folder / "comm").read_bytes()
            ):
                found.append(int(folder.name))
    return found


def engine_client():
    return find_engine(engine_addresses()).connect()


def containers_of(pid):
    with engine_client() as client:
        return client.containers(all=True, filters={"label": f"{PROCESS_LABEL}={pid}"})


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def eventually(condition):
    """Its first true value. The deadline only keeps a failing test from hanging."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
