"""The command that installs what is missing, for this system's package manager."""

import os
import shutil
import sys
from collections.abc import Iterable

INSTALLERS = {
    "apt-get": "apt-get install",
    "dnf": "dnf install",
    "pacman": "pacman -S",
    "brew": "brew install",
}
# In the order of INSTALLERS. Empty where that manager has no such package.
PACKAGES = {
    "clang": ("clang", "clang", "clang", "llvm"),
    "gcc": ("gcc libc6-dev", "gcc", "gcc", "gcc"),
    "g++": ("g++", "gcc-c++", "gcc", "gcc"),
    "binutils": ("binutils", "binutils", "binutils", "binutils"),
    "make": ("make", "make", "make", "make"),
    "cmake": ("cmake", "cmake", "cmake", "cmake"),
    "python3": ("python3", "python3", "python", "python"),
    "valgrind": ("valgrind", "valgrind", "valgrind", ""),
    "criterion": ("libcriterion-dev", "", "", "criterion"),
    "clang sanitizers": ("libclang-rt-dev", "compiler-rt", "compiler-rt", "llvm"),
    "gcc sanitizers": ("gcc", "libasan libubsan", "gcc", ""),
    "bubblewrap": ("bubblewrap", "bubblewrap", "bubblewrap", ""),
    "docker": ("docker.io", "moby-engine", "docker", "colima docker"),
}


def package_manager() -> str | None:
    if sys.platform == "darwin":
        return "brew"
    return next((manager for manager in INSTALLERS if shutil.which(manager)), None)


def install_command(manager: str, packages: Iterable[str]) -> str:
    sudo = "" if manager == "brew" or os.geteuid() == 0 else "sudo "
    return f"{sudo}{INSTALLERS[manager]} {' '.join(packages)}"


def install_advice(wanted: Iterable[str], manager: str | None) -> list[str]:
    """A command for what the manager has, and a line that names the rest."""
    column = list(INSTALLERS).index(manager) if manager else None
    packages = {need: "" if column is None else PACKAGES[need][column] for need in wanted}
    lines = []
    if manager and (names := dict.fromkeys(" ".join(packages.values()).split())):
        lines.append(install_command(manager, names))
    if rest := [need for need, package in packages.items() if not package]:
        lines.append(f"No package is known here for: {', '.join(rest)}.")
    return lines
