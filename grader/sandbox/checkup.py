"""Trying the tools of a sandbox for real: do they start, and do the memory tools see a fault?"""

from dataclasses import dataclass, replace
from enum import Enum

from grader.basics.text import printable
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Session

C_COMPILERS = ("clang", "gcc")
LIMITS = Limits(cpu_seconds=30)
# Many times what an empty program needs under the sanitizers.
START_LIMITS = Limits(cpu_seconds=3, idle_seconds=3)
FOUND_FAULT = 99
# Packages that only some assignments need.
OPTIONAL_PACKAGES = ("cmake", "criterion", "python3")
# A small job for each tool: its arguments and files.
TRIALS = {
    "make": ((), {"Makefile": b"all:\n\ttouch all\n"}),
    "cmake": (("-B", "build"), {"CMakeLists.txt": b"project(trial NONE)\n"}),
    "python3": (("-c", "import json, unittest"), {}),
}
# It is clean without an argument, and with one commits the fault that the argument names.
PLANTED = b"""
#include <stdlib.h>

int main(int argc, char **argv) {
    char fault = argc > 1 ? argv[1][0] : 0;
    char *block = malloc(8);
    block[fault == 'o' ? 8 : 7] = 1;
    if (fault != 'l')
        free(block);
    block = NULL;
    return 0;
}
"""


class Health(Enum):
    WORKS = "works"
    MISSING = "missing"
    BROKEN = "broken"


@dataclass(frozen=True)
class ToolCheck:
    name: str
    health: Health
    detail: str
    # The key of `install_hints.PACKAGES` that supplies it.
    package: str


def check_toolchain(session: Session) -> list[ToolCheck]:
    checks = [
        _check_compiler(session, "clang", "c"),
        _check_compiler(session, "gcc", "c"),
        _check_compiler(session, "g++", "c++"),
        *(_check_version(session, tool, "binutils") for tool in ("nm", "objdump", "addr2line")),
        *(_check_by_use(session, tool) for tool in TRIALS),
    ]
    compilers = [c.name for c in checks if c.name in C_COMPILERS and c.health is Health.WORKS]
    checks.append(_check_valgrind(session, compilers))
    checks += [_check_criterion(session, compiler) for compiler in compilers[:1]]
    return checks + [_prove_sanitizers(session, compiler) for compiler in compilers]


def why_sanitizers_failed(run: Execution) -> str:
    """The cause of a failed start, as a clause."""
    if run.ending in (Ending.TIMED_OUT, Ending.STALLED):
        return "they hang before main starts, as they do on a macOS that is newer than its Xcode"
    if b"ulimit" in run.stderr or b"ReserveShadowMemoryRange" in run.stderr:
        return "they cannot reserve their address space, which `ulimit -v` or `ulimit -d` limits"
    return "they missed a planted fault" if run.succeeded else _complaint(run).rstrip(".")


def _check_by_use(session: Session, tool: str) -> ToolCheck:
    check = _check_version(session, tool, tool)
    if check.health is not Health.WORKS:
        return check
    arguments, files = TRIALS[tool]
    run = session.run(Command((tool, *arguments), LIMITS, files))
    return check if run.succeeded else replace(check, health=Health.BROKEN, detail=_complaint(run))


def _check_version(session: Session, tool: str, package: str) -> ToolCheck:
    run = session.run(Command((tool, "--version"), LIMITS))
    if run.ending is Ending.NOT_FOUND:
        return ToolCheck(tool, Health.MISSING, "not installed", package)
    if not run.succeeded:
        return ToolCheck(tool, Health.BROKEN, _complaint(run), package)
    return ToolCheck(tool, Health.WORKS, printable(run.stdout).partition("\n")[0], package)


def _check_compiler(session: Session, compiler: str, language: str) -> ToolCheck:
    check = _check_version(session, compiler, compiler)
    if check.health is not Health.WORKS:
        return check
    source = b"#include <stdio.h>\nint main(void) { return 0; }\n"
    run = _build(session, (compiler, "-x", language), source)
    if run.succeeded:
        run = _run_built(session, run, "./program")
    return check if run.succeeded else ToolCheck(compiler, Health.BROKEN, _complaint(run), compiler)


def _check_criterion(session: Session, compiler: str) -> ToolCheck:
    source = b"#include <criterion/criterion.h>\nTest(suite, name) {}\n"
    built = _build(session, (compiler,), source, "-lcriterion")
    if not built.succeeded:
        return ToolCheck("Criterion", Health.MISSING, "not installed", "criterion")
    if (run := _run_built(session, built, "./program", "--jobs=1")).succeeded:
        return ToolCheck("Criterion", Health.WORKS, "its runner ran a test", "criterion")
    return ToolCheck("Criterion", Health.BROKEN, _complaint(run), "criterion")


def _check_valgrind(session: Session, compilers: list[str]) -> ToolCheck:
    check = _check_version(session, "valgrind", "valgrind")
    if check.health is not Health.WORKS or not compilers:
        return check
    built = _build(session, (compilers[0], "-gdwarf-4"), PLANTED)
    tool = ("valgrind", "-q", "--vgdb=no", "--leak-check=full", f"--error-exitcode={FOUND_FAULT}")
    health, detail = _prove(session, built, (*tool, "./program"), "leak", b"definitely lost")
    return replace(check, health=health, detail=f"{check.detail} {detail}")


def _prove_sanitizers(session: Session, compiler: str) -> ToolCheck:
    name, package = f"{compiler}'s sanitizers", f"{compiler} sanitizers"
    built = _build(session, (compiler, "-g", "-no-pie", "-fsanitize=address,undefined"), PLANTED)
    if built.ending is Ending.EXITED and not built.succeeded:
        return ToolCheck(name, Health.MISSING, "their libraries are not installed", package)
    if built.succeeded:
        started = _run_built(session, built, "./program", limits=START_LIMITS)
        if not started.succeeded:
            return ToolCheck(name, Health.BROKEN, why_sanitizers_failed(started), package)
    health, detail = _prove(session, built, ("./program",), "overflow", b"heap-buffer-overflow")
    return ToolCheck(name, health, detail, package)


def _prove(
    session: Session, built: Execution, argv: tuple[str, ...], fault: str, evidence: bytes
) -> tuple[Health, str]:
    clean = _run_built(session, built, *argv) if built.succeeded else built
    if not clean.succeeded:
        return Health.BROKEN, f"failed a clean program: {_complaint(clean)}"
    faulty = _run_built(session, built, *argv, fault)
    if faulty.exit_status != FOUND_FAULT or evidence not in faulty.stderr:
        return Health.BROKEN, f"missed a planted {fault}"
    return Health.WORKS, f"found a planted {fault}, and passed a clean program"


def _build(session: Session, compiler: tuple[str, ...], source: bytes, *flags: str) -> Execution:
    argv = (*compiler, "planted.c", "-o", "program", *flags)
    return session.run(Command(argv, LIMITS, {"planted.c": source}, collect=("program",)))


def _run_built(
    session: Session, built: Execution, *argv: str, limits: Limits = LIMITS
) -> Execution:
    # LeakSanitizer needs ptrace, which the sandboxes refuse. Leaks are valgrind's to find.
    environment = {"ASAN_OPTIONS": f"detect_leaks=0:symbolize=0:exitcode={FOUND_FAULT}"}
    return session.run(Command(argv, limits, built.files, environment=environment))


def _complaint(run: Execution) -> str:
    lines = [line for line in printable(run.stderr).splitlines() if line.strip("= ")]
    if lines:
        return lines[0][:200]
    if run.ending is Ending.EXITED:
        return f"it exited with status {run.exit_status}"
    return f"it ended with {run.signal_name or run.ending.value.replace('_', ' ')}"
