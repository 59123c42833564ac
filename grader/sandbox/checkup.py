"""Trying the tools of a sandbox for real: do they start, and do the memory tools see a fault?"""

from dataclasses import dataclass
from enum import Enum

from grader.basics.text import printable
from grader.sandbox.protocol import Command, Ending, Execution, Limits, Session

C_COMPILERS = ("clang", "gcc")
LIMITS = Limits(cpu_seconds=30)
FOUND_FAULT = 99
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
        _check_version(session, "make", "make"),
        valgrind := _check_version(session, "valgrind", "valgrind"),
    ]
    compilers = [c.name for c in checks if c.name in C_COMPILERS and c.health is Health.WORKS]
    if compilers:
        checks.append(_check_criterion(session, compilers[0]))
        if valgrind.health is Health.WORKS:
            checks.append(_prove_valgrind(session, compilers[0]))
    return checks + [_prove_sanitizers(session, compiler) for compiler in compilers]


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
    if _build(session, (compiler,), source, "-lcriterion").succeeded:
        return ToolCheck("Criterion", Health.WORKS, "a test links", "criterion")
    return ToolCheck(
        "Criterion", Health.MISSING, "not installed; only `make test` needs it", "criterion"
    )


def _prove_valgrind(session: Session, compiler: str) -> ToolCheck:
    built = _build(session, (compiler, "-gdwarf-4"), PLANTED)
    tool = ("valgrind", "-q", "--vgdb=no", "--leak-check=full", f"--error-exitcode={FOUND_FAULT}")
    health, detail = _prove(session, built, (*tool, "./program"), "leak", b"definitely lost")
    return ToolCheck("valgrind's proof", health, detail, "valgrind")


def _prove_sanitizers(session: Session, compiler: str) -> ToolCheck:
    name, package = f"{compiler}'s sanitizers", f"{compiler} sanitizers"
    built = _build(session, (compiler, "-g", "-no-pie", "-fsanitize=address,undefined"), PLANTED)
    if built.ending is Ending.EXITED and not built.succeeded:
        return ToolCheck(name, Health.MISSING, "their libraries are not installed", package)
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


def _run_built(session: Session, built: Execution, *argv: str) -> Execution:
    # LeakSanitizer needs ptrace, which the sandboxes refuse. Leaks are valgrind's to find.
    environment = {"ASAN_OPTIONS": f"detect_leaks=0:symbolize=0:exitcode={FOUND_FAULT}"}
    return session.run(Command(argv, LIMITS, built.files, environment=environment))


def _complaint(run: Execution) -> str:
    lines = [line for line in printable(run.stderr).splitlines() if line.strip("= ")]
    if lines:
        return lines[0][:200]
    if run.ending is Ending.EXITED:
        return f"it exited with status {run.exit_status}"
    return f"it ended with {run.signal_name or run.ending.value.replace('_', ' ')}"
