"""64-bit Arm, as far as qemu-user goes: it has no seccomp or Landlock, and runs no memory tool."""

import subprocess
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from grader.assignment.loader import load_assignment
from grader.basics.resources import PACKAGE
from grader.engine.grader import Grader
from grader.sandbox.host import ChildLink, NoSandbox
from grader.sandbox.protocol import Command, Ending, Limits
from grader.sandbox.session import SYSTEM_PATH
from tests.engine.library import failures, report_on, source, write_library
from tests.sandbox.rig import PROGRAMS
from tests.support import needs

CROSS = "aarch64-linux-gnu-"
QEMU = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu")
pytestmark = [pytest.mark.slow, needs("qemu-aarch64", f"{CROSS}gcc")]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm")
    # The emulator refuses to make a subreaper, so the supervisor is told that it did.
    (folder / "prctl.c").write_text("int __wrap_prctl(void) { return 0; }\n")
    parts = {
        "supervisor": [
            *(PACKAGE / "sandbox/supervisor").glob("*.c"),
            "prctl.c",
            "-Wl,--wrap=prctl",
        ],
        "preload": [*(PACKAGE / "sandbox/preload").glob("*.c"), "-shared", "-fPIC"],
        "temporary": [PROGRAMS / "temporary.c"],
    }
    for name, arguments in parts.items():
        command = [f"{CROSS}gcc", "-Wall", "-Wextra", "-Werror", *arguments, "-o", name]
        subprocess.run(command, cwd=folder, check=True)
    return folder


class ArmSandbox(NoSandbox):
    """Builds with the cross tools, and emulates what was built. ASan would take minutes."""

    def fingerprint(self, tools):
        return super().fingerprint([CROSS + tool for tool in tools])

    @contextmanager
    def session(self):
        def run(command):
            program, *arguments = command.argv
            if "-fsanitize=address" in arguments:
                return session.run(Command(("false",)))
            is_built = program.startswith("./")
            start = (*QEMU, "-U", "LD_PRELOAD", program) if is_built else (CROSS + program,)
            return session.run(replace(command, argv=(*start, *arguments), followed_by=()))

        with super().session() as session:
            yield SimpleNamespace(run=run, protections=())


def test_the_supervisor_runs_commands_and_holds_them_to_limits(built):
    sandbox = NoSandbox()
    argv = [
        "env",
        f"PATH={SYSTEM_PATH}",
        *QEMU,
        str(built / "supervisor"),
        "-",
        *sandbox._arguments,
    ]
    sandbox._connect = lambda: ChildLink(argv, SYSTEM_PATH)
    with sandbox.session() as session:
        every_byte = bytes(range(256))
        assert session.run(Command(("cat",), stdin=every_byte)).stdout == every_byte
        spin = Command(("sh", "-c", "while :; do :; done"), Limits(cpu_seconds=0.1))
        assert session.run(spin).ending is Ending.TIMED_OUT
        assert session.run(Command(("sh", "-c", "kill -SEGV $$"))).signal_name == "SIGSEGV"


def test_the_preloaded_library_gives_a_private_tmp(built, tmp_path):
    settings = ("-E", f"LD_PRELOAD={built}/preload", "-E", f"GRADER_TMP={tmp_path}:{tmp_path}")
    argv = [*QEMU, *settings, "-E", "LC_ALL=C.UTF-8", built / "temporary"]
    assert subprocess.run(argv, capture_output=True).stdout.decode() == "\N{BLACK SPADE SUIT}"
    assert (tmp_path / "moved").stat().st_size == 3


def test_functions_get_the_verdicts_that_x86_gives(tmp_path):
    changes = [("memory: true,", "calls: [1 2],"), ("call_cpu_seconds: 0.5", "call_cpu_seconds: 5")]
    grader = Grader(load_assignment(write_library(tmp_path, *changes)), ArmSandbox())
    text = source(
        twice="int twice(int n) {\n"
        "    volatile char sign = -1;\n"
        "    volatile double tenth = 0.1;\n"
        "    return sign < 0 && tenth * 10 - 1 == 0 ? 2 * n : 0;\n"
        "}",
        box_get="int box_get(const box *b) { volatile int zero = 0; return b->value + 7 / zero; }",
    )
    assert failures(report_on(grader, text, feedback=False)) == {"a box keeps its value": "crashed"}
