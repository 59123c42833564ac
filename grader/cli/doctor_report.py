"""`grader doctor`: which sandboxes and tools work here, and how to get the others."""

import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from grader.basics.text import printable
from grader.errors import SandboxError
from grader.sandbox.checkup import (
    C_COMPILERS,
    OPTIONAL_PACKAGES,
    Health,
    ToolCheck,
    check_toolchain,
)
from grader.sandbox.choose import STRONGEST_FIRST, gaps_in, open_sandbox
from grader.sandbox.install_hints import install_advice, package_manager
from grader.sandbox.protocol import Command, Sandbox
from grader.sandbox.wire import Protection

STYLES = {"works": "green", "partial": "yellow", "missing": "yellow", "broken": "red", "no": "dim"}
LAUNCHERS = {"docker": ("docker", "podman"), "bubblewrap": ("bwrap",)}
USER_NAMESPACE_REMEDY = (
    "On Ubuntu 24.04, allow bubblewrap its namespaces with: "
    "sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
)


@dataclass(frozen=True)
class SandboxProbe:
    """What came of opening one sandbox."""

    sandbox: Sandbox | None
    detail: str
    protects: bool = False
    # Not enough for other people's code, yet better than nothing for one's own.
    partly_protects: bool = False


def examine_machine(choice: str, console: Console) -> bool:
    """Print the findings. Returns whether grading can be trusted to work."""
    names = STRONGEST_FIRST if choice == "auto" else (choice,)
    trials = {name: _try_sandbox(name) for name in names}
    _print_table(console, "Sandboxes", (_sandbox_row(*item) for item in trials.items()))
    usable = [name for name, trial in trials.items() if _is_usable(name, trial, choice)]
    wanted = [
        name
        for name, launchers in LAUNCHERS.items()
        if name in trials and name not in usable and not any(map(shutil.which, launchers))
    ]
    toolchains = {}
    for name in _one_for_each_toolchain(usable):
        sandbox = trials[name].sandbox
        assert sandbox is not None
        with sandbox.session() as session:
            toolchains[name] = check_toolchain(session)
        place = "in the Docker image" if name == "docker" else f"on this machine (sandbox: {name})"
        rows = ((check.name, check.health.value, check.detail) for check in toolchains[name])
        _print_table(console, f"Tools {place}", rows)
        if name != "docker":
            wanted += [c.package for c in toolchains[name] if c.health is Health.MISSING]
    if not usable and not any(map(shutil.which, C_COMPILERS)):
        wanted += ["clang", "gcc", "g++", "make", "valgrind"]
    _print_remedies(console, wanted, trials)
    healthy, conclusion = _conclude(usable, trials, toolchains, choice)
    console.print(Text(conclusion, style="bold"))
    return healthy


def _try_sandbox(name: str) -> SandboxProbe:
    try:
        sandbox = open_sandbox(name)
        with sandbox.session() as session:
            if not session.run(Command(("/bin/sh", "-c", ":"))).succeeded:
                return SandboxProbe(None, "It starts, but cannot run /bin/sh.")
    except SandboxError as error:
        # Its first sentence gives the cause. The second sends the reader here.
        cause, _, remedy = str(error).rpartition(". ")
        return SandboxProbe(
            None, f"{cause}." if cause and "grader doctor" in remedy else str(error)
        )
    detail = "; ".join(session.protections)
    if name == "none":
        return SandboxProbe(sandbox, f"No protection, only {detail}. For your own code.")
    if name == "process" and (gaps := gaps_in(session.flags)):
        detail += f". A submission could {' and '.join(gaps)}."
        return SandboxProbe(sandbox, detail, partly_protects=Protection.OWN_USER in session.flags)
    return SandboxProbe(sandbox, detail, protects=True)


def _is_usable(name: str, trial: SandboxProbe, choice: str) -> bool:
    chosen = name in (choice, "none")
    return trial.sandbox is not None and (chosen or trial.protects or trial.partly_protects)


def _one_for_each_toolchain(usable: list[str]) -> list[str]:
    return usable[:2] if usable[:1] == ["docker"] else usable[:1]


def _sandbox_row(name: str, trial: SandboxProbe) -> tuple[str, str, str]:
    if trial.sandbox is None:
        return name, "no", trial.detail
    return name, "works" if trial.protects or name == "none" else "partial", trial.detail


def _print_table(console: Console, title: str, rows: Iterable[tuple[str, str, str]]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for name, status, detail in rows:
        table.add_row(Text(name), Text(status, style=STYLES[status]), Text(printable(detail)))
    console.print(Text(title, style="bold"))
    console.print(Padding(table, (0, 0, 1, 2), expand=False))


def _print_remedies(
    console: Console, wanted: list[str], trials: Mapping[str, SandboxProbe]
) -> None:
    lines = install_advice(wanted, package_manager())
    refusal = trials["bubblewrap"].detail if "bubblewrap" in trials else ""
    if "uid map" in refusal or "RTM_NEWADDR" in refusal:
        lines.append(USER_NAMESPACE_REMEDY)
    if lines:
        console.print(Text("To get what is missing", style="bold"))
        for line in (*lines, ""):
            console.print(Text(f"  {line}".rstrip()), soft_wrap=True)


def _conclude(
    usable: list[str],
    trials: Mapping[str, SandboxProbe],
    toolchains: Mapping[str, list[ToolCheck]],
    choice: str,
) -> tuple[bool, str]:
    if not usable:
        which = "no sandbox starts" if choice == "auto" else f"the {choice} sandbox does not start"
        return False, f"Nothing can be graded: {which}."
    name = usable[0]
    checks = toolchains[name]
    if broken := [check.name for check in checks if check.health is Health.BROKEN]:
        return False, f"Repair or remove before grading: {', '.join(broken)}."
    if not any(check.name in C_COMPILERS and check.health is Health.WORKS for check in checks):
        return False, "Nothing can be graded: there is no C compiler."
    if choice != "auto":
        text = f"Ready to grade with --sandbox {name}."
    elif trials[name].protects:
        text = f"Ready to grade. `auto` takes {name}."
    else:
        text = "Ready to check your own code. `grader batch` needs Docker or bubblewrap."
    if any(
        check.health is Health.MISSING and check.package not in OPTIONAL_PACKAGES
        for check in checks
    ):
        text += " A score is provisional if its assignment needs a missing tool."
    return True, text
